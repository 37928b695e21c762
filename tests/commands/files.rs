//! Other marks for the blank, JSON documents, and the options that settle what detection cannot.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, lines, run};

#[track_caller]
fn moves(options: &str, input: &str) -> Vec<String> {
    run(&format!("solve --to csv {options}"), input)
        .ok()
        .column("moves")
}

#[test]
fn a_board_with_no_zero_may_mark_its_blank_in_other_ways() {
    for mark in ["9", "-1", "-", "__", "*", "B", "null", "None"] {
        assert_eq!(
            moves("", &format!("1 2 3/4 {mark} 6/7 5 8")),
            ["DR"],
            "{mark}"
        );
        assert_eq!(
            moves("", &format!("1 2 3\n4 {mark} 6\n7 5 8\n")),
            ["DR"],
            "{mark}"
        );
        assert_eq!(
            moves("", &format!("a,b,c,d,e,f,g,h,i\n1,2,3,4,{mark},6,7,5,8\n")),
            ["DR"],
            "{mark}"
        );
    }
}

#[test]
fn a_damaged_board_is_not_taken_for_one_with_another_blank() {
    for board in [
        "1 2 3/4 - 6/7 - 8",
        "1 2 3/4 0 6/7 - 8",
        "1 2 3/4 9 6/7 9 8",
        "1 2 3/4 9 6/7 0 8",
    ] {
        let ran = run("solve --from lines", board).exits(1);
        assert_eq!(ran.column("status"), ["invalid"], "{board}");
    }
    let cells = "a,b,c,d,e,f,g,h,i\n1,2,3,4,S,6,7,8,0\n1,2,3,4,5,6,7,0,8\n1,2,3,4,5,6,0,7,8\n";
    let ran = run("solve", cells).exits(1);
    assert_eq!(ran.column("status"), ["invalid", "solved", "solved"]);
    run("solve --from lines", "1 2 3/4 ? 6/7 5 8")
        .exits(1)
        .says("--blank");
}

#[test]
fn a_named_blank_keeps_the_files_names_for_the_tiles() {
    let ran = run("solve --blank 8 --notation numbered", "0 1 2/3 8 5/6 4 7").ok();
    assert_eq!(
        ran.out,
        "case,board,status,steps,moves\n1,0 1 2/3 8 5/6 4 7,solved,2,4U 7L\n"
    );
    assert_eq!(
        moves("--blank '#'", "1 2 3/4 # 6/7 5 8\n# 1 3/4 2 5/7 8 6\n"),
        ["DR", "RDRD"]
    );
    let answers = "board,moves\n0 1 2/3 8 5/6 4 7,4U 7L\n";
    let ran = run("verify --blank 8 --notation numbered", answers).ok();
    assert_eq!(ran.column("verdict"), ["correct"]);
}

#[test]
fn characters_and_headings_are_read_as_people_mean_them() {
    assert_eq!(moves("", "123456789abcde0f\n"), ["R"]);
    assert_eq!(moves("", "123\n406\n758\n"), ["DR"]);
    let grids = "Test 1:\n1 2 3\n4 0 6\n7 5 8\n// near\nTest 2:\n1 2 3\n4 5 6\n7 0 8\n";
    assert_eq!(moves("", grids), ["DR", "R"]);
}

#[test]
fn a_number_before_or_after_a_board_is_no_tile() {
    assert_eq!(
        moves("", "1 2 3 4 0 6 7 5 8 2\n1 2 3 4 5 6 7 0 8 1\n"),
        ["DR", "R"]
    );
    assert_eq!(
        moves("", "1 1 2 3 4 0 6 7 5 8 2\n2 1 2 3 4 5 6 7 0 8 1\n"),
        ["DR", "R"]
    );
}

#[test]
fn each_grid_may_follow_its_own_size() {
    let rectangles = "2 3\n1 2 3\n4 0 5\n3 2\n2 1\n3 4\n5 0\n0 0\n";
    assert_eq!(run("solvable --to judge", rectangles).ok().out, "YES\nNO\n");
}

#[test]
fn every_kind_of_json_document_gives_its_boards() {
    let board = "[1,2,3,4,0,6,7,5,8]";
    for document in [
        format!(r#"[{{"board": {board}}}]"#),
        format!("[\n  {{\n    \"note\": \"]}},\",\n    \"board\": {board}\n  }}\n]\n"),
        format!("{{\n  \"board\": {board}\n}}"),
        format!(r#"{{"metadata": {{"puzzle": {board}}}}}"#),
        format!("[\n{board}\n]"),
        r#"["123406758"]"#.into(),
    ] {
        assert_eq!(moves("", &document), ["DR"], "{document}");
    }
}

#[test]
fn two_boards_in_one_object_need_a_choice() {
    let board = "[1,2,3,4,0,6,7,5,8]";
    let two = format!(r#"{{"a": {{"x": {board}, "y": [1,2,3,4,5,6,7,0,8]}}}}"#);
    run("solve", &two).exits(2).says("--board-column");
    assert_eq!(moves("--board-column a.y", &two), ["R"]);
}

#[test]
fn a_json_array_that_is_cut_short_or_broken_is_an_error() {
    let item = r#"{"board": "123406758"}"#;
    // The document, and words of the error.
    for (document, cause) in [
        (format!("[{item}, {item}"), "cut short"),
        (format!("[{item} {item}]"), "comma"),
        (format!("[{item}] {item}"), "more text"),
    ] {
        run("solve", document).exits(2).says(cause);
    }
}

#[test]
fn header_and_delimiter_overrule_detection() {
    let cells = "0,1,2,3,4,5,6,7,8\n1,2,3,4,0,6,7,5,8\n";
    assert_eq!(moves("--header yes", cells), ["DR"]);
    assert_eq!(moves("--header no", cells).len(), 2);
    assert_eq!(
        moves("--delimiter :", "id:board\n1:1,2,3,4,0,6,7,5,8\n"),
        ["DR"]
    );
}

#[test]
fn tsv_and_json_are_written_as_their_names_say() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", lines(["123406758", "213456780"]));
    sandbox.out("solve cases --columns case,moves -o a.tsv");
    assert_eq!(sandbox.read("a.tsv"), "case\tmoves\n1\tDR\n2\t\n");
    let expected = json!([{"case": 1, "moves": "DR"}, {"case": 2, "moves": null}]);
    sandbox.out("solve cases --columns case,moves -o a.json");
    let written: Value = serde_json::from_str(&sandbox.read("a.json")).unwrap();
    assert_eq!(written, expected);
}

#[test]
fn no_cases_are_an_empty_json_array_which_reads_back_as_no_cases() {
    let written = run("solve --to json", "").ok().out;
    assert_eq!(written, "[]\n");
    assert!(run("solve --to json", written).ok().json().is_empty());
}
