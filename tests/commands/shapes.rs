//! Shapes, sizes and headings that an input states, and judges that it only looks like.

use crate::sandbox::{Sandbox, lines, run};

/// One step from the goal as 2x8, and unsolvable as 4x4.
const LONG: &str = "1 2 3 4 5 6 7 0 9 10 11 12 13 14 15 8";
/// A board of the eleven puzzle that needs 28 steps, which is over the limit of its judges.
const FAR_DIAMOND: &str = "4\n0 1 3\n9 2 7 8 11\n5 6 0\n10\n";

/// The steps for an input in which the word `LONG` stands for that board.
#[track_caller]
fn steps(options: &str, text: &str) -> Vec<String> {
    run(&format!("solve {options}"), text.replace("LONG", LONG))
        .ok()
        .column("steps")
}

#[test]
fn a_flat_board_takes_the_shape_that_its_row_states() {
    assert_eq!(
        steps(
            "",
            "puzzle,board\n2x8,LONG\n4x4,LONG\n,LONG\n2x3,1 2 0 4 5 3\n"
        ),
        ["1", "", "", "1"]
    );
    for table in [
        "Rows,Cols,board\n2,8,LONG\n",
        "width,height,x\n8.0,2.0,LONG\n",
        "puzzle,at\n3x2,1 2 3 0 5 4\n",
        "puzzle,board\n2x3,123405\n",
        "puzzle,goal,board\n2x3,first,3 1 2 0 4 5\n",
        "rows,cols,c0,c1,c2,c3,c4,c5\n2,3,1,2,0,4,5,3\n",
        "rows,cols,board\n1,4,1 2 0 3\n",
        r#"{"meta": {"height": 2, "width": 8, "board": "LONG"}}"#,
    ] {
        assert_eq!(steps("", table), ["1"], "{table}");
    }
    assert_eq!(
        steps("--goal '0 1 2 3 4 5'", "puzzle,board\n2x3,3 1 2 0 4 5\n"),
        ["1"]
    );
}

#[test]
fn a_stated_shape_is_used_however_late_it_appears() {
    let late = lines([r#"{"board": "123456708"}"#]).repeat(50_000)
        + r#"{"board": "LONG", "Puzzle": "2x8"}"#;
    let answered = run(
        "solve --to jsonl --columns steps",
        late.replace("LONG", LONG),
    )
    .ok()
    .out;
    assert!(answered.ends_with("\"2x8\",\"steps\":1}\n"));
}

#[test]
fn columns_that_do_not_fit_a_board_give_it_no_shape() {
    assert_eq!(steps("", "width,height,board\n640,480,123456708\n"), ["1"]);
    assert_eq!(steps("", "puzzle,board\neasy,123456708\n"), ["1"]);
    assert_eq!(steps("", "rows,cols,board\n3,2,1 2 0/4 5 3\n"), ["1"]);
    assert_eq!(
        steps(
            "",
            "puzzle,board,goal\n3x3,1 2 3 4 5 6 0 7,1 2 3/4 . 5/6 7 0\n"
        ),
        ["1"]
    );
}

#[test]
fn a_stated_shape_that_something_contradicts_makes_its_case_invalid() {
    // The options, the input, and words of the fault.
    for (options, table, cause) in [
        ("-p 4x4", "puzzle,board\n2x8,LONG\n", "--puzzle is 4x4"),
        ("", "puzzle,board\n3x3,LONG\n", "says 3x3"),
        (
            "",
            "puzzle,rows,cols,board\n2x8,8,2,LONG\n",
            "others say 8x2",
        ),
    ] {
        let ran = run(&format!("solve {options}"), table.replace("LONG", LONG))
            .exits(1)
            .says(cause);
        assert_eq!(ran.column("status"), ["invalid"]);
    }
}

#[test]
fn a_board_of_one_row_is_no_square() {
    for text in [
        r#"{"board": [[1, 0, 2, 3]]}"#,
        "1 0 2 3/\n",
        "1 4\n1 0 2 3\n",
    ] {
        assert_eq!(run("solve", text).ok().column("moves"), ["RR"], "{text}");
    }
    let ran = run("solvable", "[[1, 2, 3, 4, 5, 6, 7, 0, 8]]").ok();
    assert_eq!(ran.column("puzzle"), ["3x3"]);
}

#[test]
fn sizes_and_headings_are_read_as_people_write_them() {
    // The options, the input, and the steps of its cases.
    for (options, text, expected) in [
        ("", "2 8\nLONG\n2 3\n1 2 0 4 5 3\n", &["1", "1"][..]),
        ("", "3\n1 2 3 4 5 6 7 0 8\n2\n1 2 0 3\n", &["1", "1"]),
        ("", "3 2\n1 2\n3 6\n5 4\n2 2\n0 2\n1 3\n", &["1", "2"]),
        ("", "3 2\n1 0\n1 2\n0 3\n", &["", "1"]),
        ("-p 2x2", "2 2\n1 2 0 3\n", &["1"]),
        (
            "--goal next",
            "2 2\n1 2 0 3\n1 2 3 0\n2 3\n3 1 2 0 4 5\n0 1 2 3 4 5\n",
            &["1", "1"],
        ),
        (
            "",
            "2\n3\n1 2 3\n4 5 6\n7 0 8\n2 3\n1 2 3\n0 4 5\n",
            &["1", "2"],
        ),
        ("-p 3x3", "3\n1 2 3\n4 5 6\n7 0 8\n", &["1"]),
        ("", "Depth 1\n123456708\nDepth 2\n123406758\n", &["1", "2"]),
        (
            "",
            "Case #1\n1 2 3\n4 5 6\n7 0 8\nCase #2:\n1 2 3\n4 0 6\n7 5 8\n",
            &["1", "2"],
        ),
        ("", "Depth: 1\n1 2\nx 3\n", &["1"]),
        ("--blank E", "1 2\nE 3\n", &["1"]),
        ("", "1.000e+00 2.000e+00\n0.000e+00 3.000e+00\n", &["1"]),
    ] {
        assert_eq!(steps(options, text), expected, "{text}");
    }
    run("solve", "2\n3\n1 2 3\n4 5 6\n7 0 8\n")
        .exits(1)
        .says("the count is 2");
}

#[test]
fn a_count_before_boards_of_another_shape_is_not_guessed_to_be_a_judges() {
    let text = "1\n1 2 3 4 5 6 7 0\n9 10 11 12 13 14 15 8\n";
    run("solve", text).exits(2).says("--puzzle 2x8");
    assert_eq!(steps("-p 2x8", text), ["1"]);
    assert_eq!(steps("--from uva10181", text), [""]);
}

#[test]
fn a_guessed_judge_lends_its_limit_only_with_a_count_or_an_end_mark_that_fits() {
    assert_eq!(steps("", FAR_DIAMOND), ["28"]);
    let ran = run("solve", format!("2\n{FAR_DIAMOND}")).exits(1);
    assert_eq!(ran.column("steps"), ["28"]);
    // The options, and an input that has the limit of a judge.
    for (options, text) in [
        ("", format!("1\n{FAR_DIAMOND}")),
        ("", format!("{FAR_DIAMOND}-1\n")),
        ("--from aoj0190", FAR_DIAMOND.into()),
    ] {
        let ran = run(&format!("solve {options}"), text).ok();
        assert_eq!(ran.column("status"), ["over_limit"]);
    }
    assert_eq!(run("solve --to judge", FAR_DIAMOND).ok().out, "NA\n");
}

#[test]
fn a_long_input_lends_what_a_short_one_would_or_is_refused() {
    let sandbox = Sandbox::new();
    let boards = FAR_DIAMOND.to_owned() + &"0\n1 2 3\n4 5 6 7 8\n9 10 11\n0\n".repeat(50_000);
    // The input, the exit code for it as a file, the status of its first case, and whether a reader
    // of a pipe can tell that status before the end.
    for (text, code, status, is_known_early) in [
        (boards.clone(), 0, "solved", true),
        (format!("{boards}-1\n"), 0, "over_limit", false),
        (format!("50001\n{boards}"), 0, "over_limit", true),
        (format!("50002\n{boards}"), 1, "solved", false),
    ] {
        sandbox.write("cases", &text);
        let ran = sandbox.run("solve cases --columns status", "").exits(code);
        assert_eq!(ran.column("status")[0], status);
        let piped = sandbox.run("solve --columns status", &text);
        if is_known_early {
            assert_eq!(piped.ok().column("status")[0], status);
        } else {
            piped.exits(2).says("--from");
        }
    }
}

#[test]
fn verify_reads_cases_as_solve_does() {
    let sandbox = Sandbox::new();
    sandbox.write("sized", "3\n0 1 3\n4 2 5\n7 8 6\n");
    sandbox.run("verify sized -", "RDRDUD\n").exits(2);
    sandbox.write(
        "miscounted",
        "2\n0 1 3 4 2 5 7 8 6\n0 1 3 4 2 5 7 8 6\n0 1 3 4 2 5 7 8 6\n",
    );
    let ran = sandbox
        .run("verify miscounted - --from uva652", "rdrdud\n")
        .exits(1);
    assert_eq!(ran.column("verdict")[0], "correct");
    sandbox.write("diamond", FAR_DIAMOND);
    let ran = sandbox.run("verify diamond -", "28\n").ok();
    assert_eq!(ran.column("verdict"), ["correct"]);
    sandbox.write("line", "x 1 3 4 2 5 7 8 6\n");
    let ran = sandbox.run("verify line -", "rdrdud\n").ok();
    assert_eq!(ran.column("verdict"), ["correct"]);
}

#[test]
fn a_name_beside_a_board_is_no_heading() {
    for options in ["", "--from csv"] {
        assert_eq!(
            steps(options, "easy\t123456708\nhard\t867254301\n"),
            ["1", "31"]
        );
        assert_eq!(
            steps(options, "easy,123456708\nhard,867254301\n"),
            ["1", "31"]
        );
    }
    let ran = run("solve", "123456708\nhard 867254301\n123456078\n").exits(1);
    assert_eq!(ran.column("steps"), ["1", "", "2"]);
    let ran = run("solve", "a,123456788\n").exits(1);
    assert_eq!(ran.column("status"), ["invalid"]);
    assert_eq!(steps("", "Date 20261111\n123456708\n"), ["1"]);
}

#[test]
fn what_may_be_read_in_two_ways_is_refused() {
    // The input, and words of the error.
    for (text, cause) in [
        ("123456708 123456780\n867254301 123456780\n", "two boards"),
        ("2 8 LONG\n", "a size"),
        ("3 2\n1 2 0\n4 5 3\n", "written as 2x3"),
        (
            "8 2\n1 2 3 4 5 6 7 0\n9 10 11 12 13 14 15 8\n",
            "written as 2x8",
        ),
        ("Size 2x8\nLONG\n", "--puzzle"),
        ("# 2x8 boards\nLONG\n", "--puzzle"),
        ("0\n123456708\n123456078\n", "--header"),
        (",0\n0,123456708\n1,123456078\n", "--header"),
        ("0,1\n123456708,1\n123456078,2\n", "--header"),
        ("easy 1203\nhard 0312\n", "heading"),
        (
            r#"[["a","1 0 2/3 4 5/6 7 8"],["b","1 2 0/3 4 5/6 7 8"]]"#,
            "neither boards nor objects",
        ),
    ] {
        run("solve", text.replace("LONG", LONG))
            .exits(2)
            .says(cause);
    }
}

#[test]
fn what_has_one_reading_or_an_option_that_settles_it_is_read() {
    assert_eq!(
        steps("", "2 3\n1 0\n\n1 2\n0 3\n\n1 2\n3 0\n"),
        ["4", "1", "0"]
    );
    assert_eq!(steps("", "1 4\n3 2\n5 0\n"), [""]);
    assert_eq!(
        steps("--header yes", "0\n123456708\n123456078\n"),
        ["1", "2"]
    );
    assert_eq!(steps("-p 2x8", "# 2x8 boards\nLONG\n"), ["1"]);
    assert_eq!(steps("", "# 1x9 vectors\n123456708\n"), ["1"]);
}

#[test]
fn a_shape_may_be_stated_within_another_object() {
    assert_eq!(
        steps("", r#"{"meta": {"puzzle": "2x8"}, "board": "LONG"}"#),
        ["1"]
    );
    assert_eq!(
        steps(
            "",
            r#"{"config": {"rows": 2, "cols": 8}, "boards": ["LONG", "LONG"]}"#
        ),
        ["1", "1"]
    );
}
