//! Files as people really have them.

use std::io::{Read, Write};

use crate::sandbox::{Sandbox, lines, run};

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

const CLEAN: &str = "id,board\n1,1 2 3/4 5 6/7 0 8\n2,0 1 3/4 2 5/7 8 6\n";

#[test]
fn every_spelling_of_the_same_boards_gives_the_same_answers() {
    let cells = "1,2,3,4,5,6,7,0,8\n0,1,3,4,2,5,7,8,6\n";
    let texts = [
        CLEAN.into(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace("board", " BOARD "),
        format!(
            "Boards for week 3\n\n{}",
            CLEAN.replace("\n2,", "\n,\n\n2,")
        ),
        format!(",0,1,2,3,4,5,6,7,8\n0,{}", cells.replace("8\n0", "8\n1,0")),
        format!("c0,c1,c2,c3,c4,c5,c6,c7,c8\n{}", cells.replace(',', ".0,")),
        cells.into(),
        "\u{feff}123456708\n\u{feff}013425786\n".into(),
        "state\n123456708\n13425786\n".into(),
        "# two boards\n1 2 3 4 5 6 7 x 8 # near\n\n_ 1 3 4 2 5 7 8 6".into(),
        "1 1 2 3 4 5 6 7 0 8\n2 0 1 3 4 2 5 7 8 6\n".into(),
        "[[1,2,3],[4,5,6],[7,0,8]]\n[0, 1, 3, 4, 2, 5, 7, 8, 6]\n".into(),
        "3\n1 2 3\n4 5 6\n7 0 8\n\n# next\n3\n0 1 3\n4 2 5\n7 8 6\n".into(),
        "1 2 3\n4 5 6\n7 0 8\n\n0 1 3\n4 2 5\n7 8 6\n".into(),
        "{\"board\":\"123456708\"}\n{\"board\":[[0,1,3],[4,2,5],[7,8,6]]}\n".into(),
    ];
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let (head, tail) = CLEAN.as_bytes().split_at(20);
    let encoded = [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [gzip(head), gzip(tail)].concat(),
        zstd::encode_all(CLEAN.as_bytes(), 0).unwrap(),
    ];
    let sandbox = Sandbox::new();
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        sandbox.write("cases", &bytes);
        for ran in [sandbox.run("solve cases", ""), sandbox.run("solve", &bytes)] {
            assert_eq!(
                ran.ok().column("moves"),
                ["R", "RDRD"],
                "{:?}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn a_list_that_numpy_wrapped_is_one_flat_board() {
    let wrapped = "[ 1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23  0\n 24]";
    let tiles = Vec::from_iter((1..=144).map(|tile| format!("{:3}", tile % 144)));
    let evenly = format!(
        "[{}]",
        Vec::from_iter(tiles.chunks(18).map(|line| line.join(" "))).join("\n ")
    );
    for (board, puzzle, status) in [
        (&evenly[..], "12x12", "solvable"),
        (wrapped, "5x5", "solvable"),
        (&wrapped.replace('\n', "\r\n"), "5x5", "solvable"),
        ("[1 2 3\n4 5 6\n7 8 9\n10 11 0]", "4x3", "solvable"),
        ("[1 2 3 4; 5 6\n 7 0]", "2x4", "solvable"),
        ("[[1 2 3 4]\n [5 6 7]\n [8 0]]", "", "invalid"),
        ("[1 2 3 4/5 6 7/8 0]", "", "invalid"),
        ("1 2 3 4\n5 6 7\n8 0", "", "invalid"),
    ] {
        let ran = run("solvable", format!(",board\n0,\"{board}\"\n"));
        assert_eq!(
            [ran.column("puzzle"), ran.column("status")],
            [[puzzle], [status]],
            "{board}"
        );
    }
}

#[test]
fn own_columns_come_back_unchanged() {
    let table = "id,note,board,steps\n007,\"two\nlines, \"\"quoted\"\"\",123456708,=1+1\n";
    let answered = "id,note,board,steps,status,result_steps,moves\n\
        007,\"two\nlines, \"\"quoted\"\"\",123456708,=1+1,solved,1,R\n";
    assert_eq!(run("solve", table).ok().out, answered);

    let own = r#"{"id":123456789012345678901234567890.10,"x":{"y":[1e400]},"board":"213456780""#;
    let answered = format!("{own},\"status\":\"unsolvable\",\"steps\":null,\"moves\":null}}\n");
    assert_eq!(
        run("solve --to jsonl", format!("{own}}}\n")).ok().out,
        answered
    );
}

#[test]
fn text_that_slidemill_brings_into_csv_is_no_formula() {
    assert_eq!(
        run("solve", "{\"name\":\"=A1\",\"board\":\"123456780\"}")
            .ok()
            .column("name"),
        ["'=A1"]
    );
    assert_eq!(
        run("solve --from lines", "@SUM(A1)")
            .exits(1)
            .column("board"),
        ["'@SUM(A1)"]
    );
    let texts = ["-5", "+1.5e3", "-inf", "-1+cmd"];
    let objects = lines(texts.map(|text| format!(r#"{{"n": "{text}", "board": "123456780"}}"#)));
    assert_eq!(
        run("solve", objects).ok().column("n"),
        ["-5", "+1.5e3", "-inf", "'-1+cmd"]
    );
}

#[test]
fn what_is_ambiguous_names_the_option_that_settles_it() {
    run("solve", "1 2 3 4 0 5\n").exits(1).says("--puzzle");
    assert_eq!(
        run("solve -p 2x3", "1 2 3 4 0 5\n").ok().column("moves"),
        ["R"]
    );
    let table = "a,b\n123456708,123456078\n";
    run("solve", table).exits(2).says("--board-column");
    assert_eq!(
        run("solve --board-column B", table).ok().column("moves"),
        ["RR"]
    );
}

#[test]
fn a_board_is_never_bent_to_fit() {
    for (options, text, cause) in [
        ("-p 4x3", "1 2 3 4/5 6 7 0/9 10 11 8", "rows as written"),
        ("-p 3x2", "[[1,2,3],[4,0,5]]", "rows as written"),
        ("", "1 2/3 4 5 6/7 0 8", "rows differ"),
        (
            "--goal '1 2 3/4 . 5/6 7 0'",
            "1 2 3/4 5 ./6 0 7",
            "holes as written",
        ),
        ("", "a,b,c,d,e,f\n1,2,3,0,4,5\n1,2,3,0,5,4", "--puzzle"),
    ] {
        let statuses = run(&format!("solve {options}"), text)
            .exits(1)
            .says(cause)
            .column("status");
        assert!(statuses.iter().all(|status| status == "invalid"), "{text}");
    }
    assert_eq!(
        run("solve --goal '1 2 3/4 . 5/6 7 0'", "1 2 3/4 . 5/6 0 7")
            .ok()
            .column("moves"),
        ["R"]
    );
    run("solve", "board,end\n1 2 3 4 0 5,1 2 3/4 5 0\n")
        .exits(2)
        .says("--board-column");
}

#[test]
fn numbered_cells_are_read_by_their_numbers() {
    assert_eq!(
        run("solve", "c4,c3,c2,c1\n3,0,2,1\n").ok().column("moves"),
        ["R"]
    );
    let table = "c0,c1,c10,c11,c12,c13,c14,c15,c2,c3,c4,c5,c6,c7,c8,c9\n1,2,11,12,13,14,0,15,3,4,5,6,7,8,9,10\n";
    assert_eq!(run("solve", table).ok().column("moves"), ["R"]);
}

#[test]
fn damaged_input_is_an_error_and_never_a_shorter_result() {
    let text = CLEAN.to_owned() + &"3,1 2 3/4 5 6/7 8 0\n".repeat(20_000);
    let [gz, zst] = [
        gzip(text.as_bytes()),
        zstd::encode_all(text.as_bytes(), 0).unwrap(),
    ];
    let sandbox = Sandbox::new();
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
        std::fs::remove_file(sandbox.path("out.csv")).unwrap();
    }
    let nested = format!(
        "{{\"board\":\"123456780\"}}\n{{\"board\":{}{}}}\n",
        "[".repeat(200),
        "]".repeat(200)
    );
    run("solve", nested).exits(1).says("128 levels");
}

#[test]
fn several_inputs_share_one_count_and_must_share_a_header() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "123456708\n123456780\n");
    sandbox.write("b", "1 2\n0 3\n");
    let ran = sandbox.run("solve a b --columns file,case,steps", "").ok();
    assert_eq!(ran.out, "file,case,steps\na,1,1\na,2,0\nb,3,1\n");
    sandbox.write("a", CLEAN);
    sandbox.write("b", CLEAN.replace("id", "name"));
    sandbox
        .run("solve a b", "")
        .exits(2)
        .says("different headers");
}

#[test]
fn the_output_name_chooses_format_and_compression() {
    let sandbox = Sandbox::new();
    let open = |name: &str| {
        sandbox.run(&format!("solve -o {name}"), CLEAN).ok();
        std::fs::File::open(sandbox.path(name)).unwrap()
    };
    let mut text = String::new();
    flate2::read::MultiGzDecoder::new(open("a.csv.gz"))
        .read_to_string(&mut text)
        .unwrap();
    assert_eq!(text, run("solve", CLEAN).out);
    assert_eq!(
        zstd::decode_all(open("a.jsonl.zst")).unwrap(),
        run("solve --to jsonl", CLEAN).out.as_bytes()
    );
}

#[test]
fn a_goal_takes_every_spelling_that_a_board_does() {
    let spellings = [
        "1 2 3 8 0 4 7 6 5",
        "1,2,3,8,0,4,7,6,5",
        "123804765",
        "123/804/765",
        "1 2 3 8 x 4 7 6 5",
    ];
    for goal in spellings.into_iter().chain([
        "[1, 2, 3, 8, 0, 4, 7, 6, 5]",
        "[[1,2,3],[8,_,4],[7,6,5]]",
        "SNAIL",
    ]) {
        let ran = run(&format!("solve --goal '{goal}'"), "2 8 3 1 6 4 7 0 5").ok();
        assert_eq!(ran.column("steps"), ["5"], "{goal}");
    }
    let steps = |options: &str, board| run(&format!("solve {options}"), board).ok().column("steps");
    assert_eq!(
        steps(
            "--goal '0 1 2 3 4 5 6 7 8 9 10 11 0'",
            "2 1 0 3 4 5 6 7 8 9 0 11 10"
        ),
        ["2"]
    );
    assert_eq!(steps("--goal '1 2 3 4 5 0' -p 2x3", "1 2 0 4 5 3"), ["1"]);
    assert_eq!(steps("--goal '1 2 3 4 5 0'", "0 1 2 3 4 5"), ["5"]);
    assert_eq!(steps("--goal '1 2 3 0' -p 1x4", "0 1 2 3"), ["3"]);
}

#[test]
fn a_mistyped_first_line_is_an_invalid_case() {
    for (first, second) in [
        ("l 2 3 4 5 6 7 8 0", "1 2 3 4 5 6 7 0 8"),
        ("1,2,3,4,5,6,7,8,O", "1,2,3,4,5,6,7,0,8"),
        ("1 2 3/4 S 6/7 8 0", "1 2 3/4 5 6/7 0 8"),
        ("l23456780", "123456708"),
        ("l23/405", "123/405"),
        ("1,2,3,4,5,6,7,8,", "1,2,3,4,5,6,7,0,8"),
        ("1,2,3,4,5,6,7,8,blank", "1,2,3,4,5,6,7,0,8"),
        ("1,2,3,4,5,6,7,8,O,easy", "1,2,3,4,5,6,7,0,8,hard"),
        ("a,1,2,3,4,5,6,7,8,O", "b,1,2,3,4,5,6,7,0,8"),
        ("start,l 2 3 4 5 6 7 8 0", "next,1 2 3 4 5 6 7 0 8"),
    ] {
        let ran = run("solve", format!("{first}\n{second}\n{second}\n"))
            .exits(1)
            .says("stdin:1:");
        assert_eq!(
            ran.column("status"),
            ["invalid", "solved", "solved"],
            "{first}"
        );
    }
}

#[test]
fn a_header_of_numbers_is_told_from_a_first_case() {
    let steps = |text: String| run("solve", text).ok().column("steps");
    for header in [
        "id,0,1,2,3,4,5,6,7,8",
        "id,1,2,3,4,5,6,7,8,9",
        "n,11,12,13,21,22,23,31,32,33",
        "n,00,01,02,10,11,12,20,21,22",
    ] {
        assert_eq!(
            steps(format!("{header}\n1,1,2,3,4,0,6,7,5,8\n")),
            ["2"],
            "{header}"
        );
    }
    assert_eq!(
        steps("id,0,1,2,3,4,5,6,7,8,2024\n1,1,2,3,4,0,6,7,5,8,3\n".into()),
        ["2"]
    );
    assert_eq!(steps("id,0,1,2,3,4,5,6,7,8\n".into()).len(), 0);
    for title in ["2024/05/01", "20240501", "depths 1,2,3,4,5"] {
        assert_eq!(
            steps(format!("{title}\nc0,c1,c2,c3\n1,2,0,3\n")),
            ["1"],
            "{title}"
        );
    }
    assert_eq!(
        steps("1,2,3,4,5,6,7,8,x,easy\n1,2,3,4,x,6,7,5,8,hard\n".into()),
        ["0", "2"]
    );
    assert_eq!(
        steps("n,0,1,2,3,4,5,6,7,8\n1,1,2,3,4,0,6,7,5,8\n".into()),
        ["2"]
    );
    for text in [
        "a,0,1,2,3,4,5,6,7,8\nb,1,2,3,4,0,6,7,5,8\n",
        "0,1,2,3,4,5,6,7,8\n1,2,3,4,0,6,7,5,8\n",
    ] {
        run("solve", text).exits(2).says("--header");
        run("solve --from csv", text).exits(2).says("--header");
    }
}

#[test]
fn what_is_no_text_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.csv", CLEAN);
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
    for command in ["solve boards.csv", "census -p 2x2", "generate -p 2x2 -n 1"] {
        sandbox.refuses(&format!("{command} -o out.XLSX"), ".xlsx");
        sandbox.out(&format!("{command} -o out.xlsx --to csv"));
    }
}

#[test]
fn a_first_record_may_be_as_long_as_any_other() {
    let note = "a".repeat(3 << 20);
    let object = format!(r#"{{"note":"{note}","start":"123456708"}}"#);
    for text in [
        object,
        format!("note,start\n{note},123456708\n"),
        format!("note,start\n\"a\n{note}\",123456708\n"),
    ] {
        assert_eq!(run("solve", text).ok().column("steps"), ["1"]);
    }
    run(
        "solve",
        format!("note,board\n{},123456708\n", note.repeat(6)),
    )
    .exits(2)
    .says("16 MiB");
}

#[test]
fn json_objects_may_each_have_keys_of_their_own() {
    let objects = (0..5000).map(|key| format!(r#"{{"k{key}":1,"board":"123456708""#));
    let ran = run(
        "solve --to jsonl --columns steps",
        lines(objects.clone().map(|object| object + "}")),
    )
    .ok();
    assert_eq!(
        ran.out,
        lines(objects.map(|object| object + r#","steps":1}"#))
    );
}

#[test]
fn padded_gzip_and_long_zstd_windows_are_read() {
    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(31)
        .and_then(|()| long.write_all(CLEAN.as_bytes()))
        .and_then(|()| long.flush())
        .unwrap();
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
    use std::io::Read;

    use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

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
    let terminal = std::fs::File::options()
        .write(true)
        .open(name.to_str().unwrap())
        .unwrap();
    assert!(
        sandbox
            .command(solve)
            .stdout(terminal)
            .status()
            .unwrap()
            .success()
    );
    let mut shown = Vec::new();
    // Reading a terminal that was closed ends in an error.
    let _ = std::fs::File::from(screen).read_to_end(&mut shown);
    assert_eq!(
        String::from_utf8(shown).unwrap(),
        "note,board,steps\r\n\\u{1b}[2J\té,123456708,1\r\n"
    );
}

#[test]
fn a_bad_lines_control_characters_are_escaped_in_its_row() {
    assert_eq!(
        run("solve --from lines", "1 2 \x1b[2J 0")
            .exits(1)
            .column("board"),
        ["1 2 \\u{1b}[2J 0"]
    );
}

#[test]
fn a_board_in_place_of_a_file_gets_advice() {
    run("solve 867254301", "")
        .exits(2)
        .says("echo '867254301' | slidemill solve");
    assert!(!run("solve absent.csv", "").exits(2).err.contains("echo"));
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
    assert_eq!(std::fs::read(sandbox.path("out.csv")).unwrap(), passed);
    sandbox
        .run("solve gbk.csv --to jsonl", "")
        .exits(2)
        .says("gbk.csv:2:")
        .says("--encoding");
    assert_eq!(
        sandbox
            .run("solve gbk.csv --to json --encoding GBK", "")
            .ok()
            .json()[0]["name"],
        "八数码"
    );

    run("solve --to jsonl", b"\xe9,board\n1,123456708\n")
        .exits(2)
        .says("--encoding");
    let object = b"{\"name\": \"\xe9\", \"board\": \"123456708\"}";
    run("solve", object).exits(2).says("--encoding");
    assert_eq!(
        run("solve --encoding windows-1252", object)
            .ok()
            .column("name"),
        ["é"]
    );
    for text in ["123456708\n", "2\n1 2\n0 3\n"] {
        let unmarked = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        run("solve", &unmarked).exits(2).says("--encoding");
        assert_eq!(
            run("solve --encoding utf-16le", &unmarked)
                .ok()
                .column("moves"),
            ["R"]
        );
    }
    assert_eq!(
        run("solve --encoding gbk", "\u{feff}é,board\n1,123456708\n")
            .ok()
            .column("é"),
        ["1"]
    );
    run("solve --encoding klingon", "")
        .exits(2)
        .says("not a known encoding");
}

#[test]
fn the_values_of_options_may_be_in_any_letter_case() {
    let options = "--notation TILE --from LINES --to CSV --columns Moves --max-steps None --progress NEVER -p 3X3";
    assert_eq!(
        run(&format!("solve {options} --time-limit NONE"), "123456708")
            .ok()
            .out,
        "moves\nL\n"
    );
}
