//! Files as people really have them.

use crate::sandbox::{Sandbox, gzip, lines, run, utf16le};

/// Two boards, whose solutions are `R` and `RDRD`.
pub const CLEAN: &str = "id,board\n1,1 2 3/4 5 6/7 0 8\n2,0 1 3/4 2 5/7 8 6\n";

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
    let marked = format!("\u{feff}{CLEAN}");
    let utf16be = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let (head, tail) = CLEAN.as_bytes().split_at(20);
    let encoded = [
        utf16le(&marked),
        utf16be,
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
    let tiles: Vec<_> = (1..=144).map(|tile| format!("{:3}", tile % 144)).collect();
    let rows: Vec<_> = tiles.chunks(18).map(|row| row.join(" ")).collect();
    let evenly = format!("[{}]", rows.join("\n "));
    // The cell, the puzzle that it is read as, and its status.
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
        assert_eq!(ran.column("puzzle"), [puzzle], "{board}");
        assert_eq!(ran.column("status"), [status], "{board}");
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
    let ran = run("solve --to jsonl", format!("{own}}}\n")).ok();
    assert_eq!(ran.out, answered);
}

#[test]
fn text_that_slidemill_brings_into_csv_is_no_formula() {
    let ran = run("solve", "{\"name\":\"=A1\",\"board\":\"123456780\"}").ok();
    assert_eq!(ran.column("name"), ["'=A1"]);
    let ran = run("solve --from lines", "@SUM(A1)").exits(1);
    assert_eq!(ran.column("board"), ["'@SUM(A1)"]);
    let texts = ["-5", "+1.5e3", "-inf", "-1+cmd"];
    let objects = lines(texts.map(|text| format!(r#"{{"n": "{text}", "board": "123456780"}}"#)));
    let ran = run("solve", objects).ok();
    assert_eq!(ran.column("n"), ["-5", "+1.5e3", "-inf", "'-1+cmd"]);
}

#[test]
fn what_is_ambiguous_names_the_option_that_settles_it() {
    run("solve", "1 2 3 4 0 5\n").exits(1).says("--puzzle");
    let ran = run("solve -p 2x3", "1 2 3 4 0 5\n").ok();
    assert_eq!(ran.column("moves"), ["R"]);
    let table = "a,b\n123456708,123456078\n";
    run("solve", table).exits(2).says("--board-column");
    let ran = run("solve --board-column B", table).ok();
    assert_eq!(ran.column("moves"), ["RR"]);
}

#[test]
fn a_board_is_never_bent_to_fit() {
    // The options, the input, and words of the fault.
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
    let ran = run("solve --goal '1 2 3/4 . 5/6 7 0'", "1 2 3/4 . 5/6 0 7").ok();
    assert_eq!(ran.column("moves"), ["R"]);
    run("solve", "board,end\n1 2 3 4 0 5,1 2 3/4 5 0\n")
        .exits(2)
        .says("--board-column");
}

#[test]
fn numbered_cells_are_read_by_their_numbers() {
    let ran = run("solve", "c4,c3,c2,c1\n3,0,2,1\n").ok();
    assert_eq!(ran.column("moves"), ["R"]);
    let table = "c0,c1,c10,c11,c12,c13,c14,c15,c2,c3,c4,c5,c6,c7,c8,c9\n1,2,11,12,13,14,0,15,3,4,5,6,7,8,9,10\n";
    assert_eq!(run("solve", table).ok().column("moves"), ["R"]);
}

#[test]
fn json_that_is_nested_too_deeply_is_an_invalid_case() {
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
    sandbox.refuses("solve a b", "different headers");
}

#[test]
fn a_goal_takes_every_spelling_that_a_board_does() {
    let spellings = [
        "1 2 3 8 0 4 7 6 5",
        "1,2,3,8,0,4,7,6,5",
        "123804765",
        "123/804/765",
        "1 2 3 8 x 4 7 6 5",
        "[1, 2, 3, 8, 0, 4, 7, 6, 5]",
        "[[1,2,3],[8,_,4],[7,6,5]]",
        "SNAIL",
    ];
    for goal in spellings {
        let ran = run(&format!("solve --goal '{goal}'"), "2 8 3 1 6 4 7 0 5").ok();
        assert_eq!(ran.column("steps"), ["5"], "{goal}");
    }
}

#[test]
fn a_flat_goal_takes_a_shape_as_a_flat_board_does() {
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
    // A mistyped line, and a sound one in the same form.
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
    // Each object lacks its closing brace, so that the answer can be added.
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
fn a_board_in_place_of_a_file_gets_advice() {
    run("solve 867254301", "")
        .exits(2)
        .says("echo '867254301' | slidemill solve");
    run("solve absent.csv", "").exits(2).never_says("echo");
}

#[test]
fn the_values_of_options_may_be_in_any_letter_case() {
    let options = "--notation TILE --from LINES --to CSV --columns Moves --max-steps None --progress NEVER -p 3X3";
    let ran = run(&format!("solve {options} --time-limit NONE"), "123456708").ok();
    assert_eq!(ran.out, "moves\nL\n");
}
