//! Encodings, compression, damaged files and control characters.

use std::fs::{self, File};
use std::io::{Read, Write};

use flate2::read::MultiGzDecoder;
#[cfg(target_os = "linux")]
use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

use crate::input::CLEAN;
use crate::sandbox::{Sandbox, gzip, run, utf16le};

#[test]
fn damaged_input_is_an_error_and_never_a_shorter_result() {
    let text = CLEAN.to_owned() + &"3,1 2 3/4 5 6/7 8 0\n".repeat(20_000);
    let gz = gzip(text.as_bytes());
    let zst = zstd::encode_all(text.as_bytes(), 0).unwrap();
    let sandbox = Sandbox::new();
    // The input, and words of the error.
    for (bytes, cause) in [
        (&gz[..gz.len() - 5], "truncated"),
        (&zst[..zst.len() - 5], "truncated"),
        (
            format!("{text}\"4,123456780\n5,123456780\n").as_bytes(),
            "stdin:20004: a quote",
        ),
        (
            format!("{CLEAN}{}", "7".repeat(17 << 20)).as_bytes(),
            "16 MiB",
        ),
    ] {
        sandbox.run("solve -o out.csv", bytes).exits(2).says(cause);
        assert!(!sandbox.path("out.csv").exists());
        sandbox.run("solve -o out.csv --restart", CLEAN).ok();
        fs::remove_file(sandbox.path("out.csv")).unwrap();
    }
}

#[test]
fn the_output_name_chooses_format_and_compression() {
    let sandbox = Sandbox::new();
    let open = |name: &str| {
        sandbox.run(&format!("solve -o {name}"), CLEAN).ok();
        File::open(sandbox.path(name)).unwrap()
    };
    let mut text = String::new();
    MultiGzDecoder::new(open("a.csv.gz"))
        .read_to_string(&mut text)
        .unwrap();
    assert_eq!(text, run("solve", CLEAN).out);
    assert_eq!(
        zstd::decode_all(open("a.jsonl.zst")).unwrap(),
        run("solve --to jsonl", CLEAN).out.as_bytes()
    );
}

#[test]
fn what_is_no_text_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.csv", CLEAN);
    // What the error calls the file, and its first bytes.
    for (name, start) in [
        ("Parquet", &b"PAR1\x15\x04"[..]),
        ("zip", b"PK\x03\x04\x14\x00"),
        ("binary", b"\x01\x02\x00\x00\x00\x07"),
    ] {
        sandbox.write(
            "data",
            [start, &[0, 0, 0, 9, 200, 0, 0, 1][..], b"\n123456708\n"].concat(),
        );
        for command in [
            "solve data",
            "generate -p 3x3 -n 1 --exclude data",
            "verify boards.csv data",
            "report data",
        ] {
            sandbox.refuses(command, name);
        }
    }
}

#[test]
fn an_output_named_like_a_spreadsheet_needs_its_format_given() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.csv", CLEAN);
    for command in ["solve boards.csv", "census -p 2x2", "generate -p 2x2 -n 1"] {
        sandbox.refuses(&format!("{command} -o out.XLSX"), ".xlsx");
        sandbox.out(&format!("{command} -o out.xlsx --to csv"));
    }
}

#[test]
fn padded_gzip_and_long_zstd_windows_are_read() {
    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(31).unwrap();
    long.write_all(CLEAN.as_bytes()).unwrap();
    long.flush().unwrap();
    for bytes in [
        [gzip(CLEAN.as_bytes()), vec![0; 512]].concat(),
        long.finish().unwrap(),
    ] {
        assert_eq!(run("solve", bytes).ok().column("steps"), ["1", "4"]);
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("a\x1b[2J.txt", "123456708\n1 2 3 4 5 6 7 8 \x07\n");
    for command in [
        "solve 'a\x1b[2J.txt'",
        "solve 'absent\x1b'",
        "solve --from '\x1b]0;'",
        "solve --\x1b",
    ] {
        let said = sandbox.run(command, "").err;
        assert!(
            said.contains("\\u{1b}") && !said.contains(['\x1b', '\x07']),
            "{said}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn own_columns_are_escaped_on_a_terminal_and_nowhere_else() {
    let sandbox = Sandbox::new();
    sandbox.write("cases.csv", "note,board\n\x1b[2J\té,123456708\n");
    let solve = "solve cases.csv -q --columns steps";
    assert_eq!(
        sandbox.out(solve),
        "note,board,steps\n\x1b[2J\té,123456708,1\n"
    );

    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    unlockpt(&screen).unwrap();
    let name = ptsname(&screen, Vec::new()).unwrap();
    let terminal = File::options()
        .write(true)
        .open(name.to_str().unwrap())
        .unwrap();
    let status = sandbox.command(solve).stdout(terminal).status().unwrap();
    assert!(status.success());
    let mut shown = Vec::new();
    // Reading a terminal that was closed ends in an error.
    File::from(screen).read_to_end(&mut shown).ok();
    assert_eq!(
        String::from_utf8(shown).unwrap(),
        "note,board,steps\r\n\\u{1b}[2J\té,123456708,1\r\n"
    );
}

#[test]
fn a_bad_lines_control_characters_are_escaped_in_its_row() {
    let ran = run("solve --from lines", "1 2 \x1b[2J 0").exits(1);
    assert_eq!(ran.column("board"), ["1 2 \\u{1b}[2J 0"]);
}

#[test]
fn text_is_never_decoded_by_a_guess() {
    let sandbox = Sandbox::new();
    // The name is three Chinese characters in GBK.
    let name = b"\xb0\xcb\xca\xfd\xc2\xeb";
    sandbox.write(
        "gbk.csv",
        [b"name,board\n", &name[..], b",123456708\n"].concat(),
    );
    sandbox
        .run("solve gbk.csv --columns steps -o out.csv", "")
        .ok();
    let passed = [b"name,board,steps\n", &name[..], b",123456708,1\n"].concat();
    assert_eq!(sandbox.bytes("out.csv"), passed);
    sandbox
        .run("solve gbk.csv --to jsonl", "")
        .exits(2)
        .says("gbk.csv:2:")
        .says("--encoding");
    let ran = sandbox
        .run("solve gbk.csv --to json --encoding GBK", "")
        .ok();
    assert_eq!(ran.json()[0]["name"], "八数码");
}

#[test]
fn a_header_or_json_that_is_no_utf8_needs_its_encoding() {
    run("solve --to jsonl", b"\xe9,board\n1,123456708\n")
        .exits(2)
        .says("--encoding");
    let object = b"{\"name\": \"\xe9\", \"board\": \"123456708\"}";
    run("solve", object).exits(2).says("--encoding");
    let ran = run("solve --encoding windows-1252", object).ok();
    assert_eq!(ran.column("name"), ["é"]);
}

#[test]
fn utf16_without_a_byte_order_mark_needs_its_encoding() {
    for text in ["123456708\n", "2\n1 2\n0 3\n"] {
        let unmarked = utf16le(text);
        run("solve", &unmarked).exits(2).says("--encoding");
        let ran = run("solve --encoding utf-16le", &unmarked).ok();
        assert_eq!(ran.column("moves"), ["R"]);
    }
}

#[test]
fn a_byte_order_mark_overrules_the_encoding_that_is_given() {
    let ran = run("solve --encoding gbk", "\u{feff}é,board\n1,123456708\n").ok();
    assert_eq!(ran.column("é"), ["1"]);
}

#[test]
fn an_unknown_encoding_is_refused() {
    run("solve --encoding klingon", "")
        .exits(2)
        .says("not a known encoding");
}
