//! JSON objects that hold their cases, folders of files, and JSON as Python writes it.

use std::fs;

use crate::sandbox::{Sandbox, lines, run};

const NEAR: &str = "1 2 3/4 0 6/7 5 8";
const NEXT: &str = "1 2 3/4 5 6/7 0 8";

/// Replaces the words `NEAR` and `NEXT` with those boards, as JSON strings.
fn filled_in(text: &str) -> String {
    text.replace("NEAR", &format!("{NEAR:?}"))
        .replace("NEXT", &format!("{NEXT:?}"))
}

#[track_caller]
fn steps(options: &str, text: &str) -> Vec<String> {
    run(&format!("solve {options}"), filled_in(text))
        .ok()
        .column("steps")
}

#[test]
fn every_case_of_an_object_is_answered() {
    for document in [
        r#"{"cases": [{"board": NEAR}, {"board": NEXT}]}"#,
        "{\n \"name\": \"set\",\n \"cases\": [\n  {\"at\": NEAR},\n  {\"at\": NEXT}\n ],\n \"more\": [1,\n 2]\n}\n",
        r#"{"data": {"version": 2, "puzzles": [{"x": {"start": NEAR}}, {"x": {"start": NEXT}}]}, "by": "me"}"#,
        r#"{"boards": [NEAR, NEXT]}"#,
        r#"{"a": {"init": NEAR}, "version": 1, "b": {"init": NEXT, "path": [{"init": NEXT}]}}"#,
        r#"{"sets": {"a": {"init": NEAR}, "b": {"init": NEXT}}}"#,
    ] {
        for options in ["", "--from json", "--from jsonl"] {
            assert_eq!(steps(options, document), ["2", "1"], "{options} {document}");
        }
    }
}

#[test]
fn the_other_fields_of_an_object_are_columns_of_each_case() {
    let document = r#"{"rows": 2, "cases": [{"start": [1,0,2,3,4,5]}, {"start": [1,2,3,4,0,5], "goal": "last"}],
        "cols": 3, "goal": "first"}"#;
    let expected =
        "start,rows,cols,goal,steps\n\"[1,0,2,3,4,5]\",2,3,first,1\n\"[1,2,3,4,0,5]\",2,3,last,1\n";
    assert_eq!(run("solve --columns steps", document).ok().out, expected);
}

#[test]
fn the_keys_of_cases_are_a_column_and_a_goal_among_them_is_no_case() {
    let keyed = filled_in(r#"{"a": {"init": NEAR}, "goal": {"tiles": NEXT}, "b": {"init": NEXT}}"#);
    let ran = run("solve --to json", keyed).ok();
    let found: Vec<_> = ran
        .json()
        .iter()
        .map(|case| format!("{} {}", case["key"], case["steps"]))
        .collect();
    assert_eq!(found, [r#""a" 1"#, r#""b" 0"#]);
}

#[test]
fn an_object_that_is_one_case_stays_one() {
    assert_eq!(
        steps(
            "",
            r#"{"board": NEAR, "solution": [{"tile": 5}, {"tile": 8}]}"#
        ),
        ["2"]
    );
    assert_eq!(steps("", r#"{"board": NEAR, "path": [NEAR, NEXT]}"#), ["2"]);
    assert_eq!(
        steps("", r#"{"start": {"tiles": NEAR}, "goal": {"tiles": NEXT}}"#),
        ["1"]
    );
    assert_eq!(
        steps("", r#"{"board": NEAR, "path": {"1": NEXT, "2": NEXT}}"#),
        ["2"]
    );
    let traced = r#"{"board": NEAR, "trace": [{"at": NEXT}]}"#;
    assert_eq!(steps("", &lines([traced, traced])), ["2", "2"]);
    run("solve", filled_in(traced))
        .exits(2)
        .says("--from jsonl");
    assert_eq!(steps("--from jsonl", traced), ["2"]);
    assert_eq!(steps("--from json --board-column at", traced), ["1"]);
}

#[test]
fn no_option_answers_only_some_cases_of_an_object() {
    // A path to only one of the cases, and the document.
    for (column, document) in [
        ("a.init", r#"{"a": {"init": NEAR}, "b": {"init": NEXT}}"#),
        (
            "cases.0.init",
            r#"{"cases": [{"init": NEAR}, {"init": NEXT}]}"#,
        ),
        (
            "train.0.init",
            r#"{"train": [{"init": NEAR}], "test": [{"init": NEXT}]}"#,
        ),
        (
            "x.a.init",
            r#"{"x": {"a": {"init": NEAR}, "b": {"init": NEXT}}, "y": [{"init": NEXT}]}"#,
        ),
    ] {
        run(
            &format!("solve --board-column {column}"),
            filled_in(document),
        )
        .exits(2);
    }
    run(
        "solve",
        filled_in(r#"{"starts": [NEAR, NEXT], "goals": [NEXT, NEAR]}"#),
    )
    .exits(2)
    .says("one list");
}

#[test]
fn a_record_is_a_case_despite_a_typo_or_a_word_in_its_name() {
    let named = r#"{"one_from_goal": {"board": NEXT}, "easy": {"board": NEAR}, "near_goal": {"board": NEXT}}"#;
    assert_eq!(steps("", named), ["1", "2", "1"]);
    let mistyped = r#"{"a": {"board": [1,2,3,4,5,6,7,0,8]}, "b": {"board": [1,2,3,4,5,6,7,8,8]}}"#;
    let ran = run("solve", mistyped).exits(1);
    assert_eq!(ran.column("status"), ["solved", "invalid"]);
}

#[test]
fn a_table_that_is_written_column_by_column_is_refused() {
    // The options, and the document.
    for (options, document) in [
        ("", r#"{"board": {"0": NEAR, "1": NEXT}}"#),
        (
            "--board-column board.a",
            r#"{"board": {"a": NEAR, "b": NEXT}}"#,
        ),
        ("", r#"{"board": [NEAR, NEXT], "goal": ["first", "last"]}"#),
        (
            "",
            r#"{"board": [NEAR, NEXT], "rows": [3, 3], "cols": [3, 3]}"#,
        ),
    ] {
        run(&format!("solve {options}"), filled_in(document))
            .exits(2)
            .says("column by column");
    }
}

#[test]
fn text_around_json_loses_no_case() {
    let document = r#"{"target": NEXT, "cases": [{"start": NEAR}, {"start": NEXT}]}"#;
    assert_eq!(
        steps("", &lines(["# easy ones", document, "# end"])),
        ["1", "0"]
    );
    run("solve", filled_in(&lines([document, document])))
        .exits(2)
        .says("more text follows");
    for json in [
        document,
        r#"{"id": 1, "board": NEAR}"#,
        r#"[{"board": [1, 2, 3, 4, 5, 6, 7, 0, 8]}]"#,
    ] {
        for before in ["// easy ones", "```json", "Easy ones"] {
            run("solve", filled_in(&lines([before, json])))
                .exits(2)
                .says("stdin:2: JSON starts here");
        }
    }
}

#[test]
fn json_in_a_cell_of_a_table_is_only_text() {
    assert_eq!(steps("", "note\tboard\n{\"by\": 1}\tNEAR\n"), ["2"]);
}

#[test]
fn a_long_object_has_its_goal_after_its_cases_and_can_be_sharded() {
    let sandbox = Sandbox::new();
    let note = "n".repeat(400);
    let cases: Vec<_> = (0..4000)
        .map(|_| format!("{{\"note\": \"{note}\", \"start\": {NEAR:?}}}"))
        .collect();
    sandbox.write(
        "set.json",
        format!(
            "{{\"cases\": [{},\n{{\"start\": 7}}], \"goal\": {NEXT:?}}}",
            cases.join(",\n")
        ),
    );
    let whole = sandbox
        .run("solve set.json", "")
        .exits(1)
        .says("set.json:4001:");
    assert!(whole.column("steps") == [vec!["1"; 4000], vec![""]].concat());
    sandbox
        .run("solve set.json --shard 1/2 -o 1.csv", "")
        .exits(1);
    sandbox.out("solve set.json --shard 2/2 -o 2.csv");
    assert!(sandbox.out("merge 1.csv 2.csv") == whole.out);
}

#[test]
fn pythons_numbers_and_lone_surrogates_are_read() {
    let own = r#"{"loss": NaN, "p": [-Infinity], "NaN": "NaN \ud83d \ud83d\ude00", "goal": NaN, "board": "123456708""#;
    let text = format!("{own}}}\n");
    let ran = run("solve --to jsonl --columns steps", &text).ok();
    assert_eq!(ran.out, format!("{own},\"steps\":1}}\n"));
    let ran = run("solve", &text).ok();
    assert_eq!(ran.column("loss"), ["NaN"]);
    assert_eq!(ran.column("NaN"), ["NaN \u{fffd} \u{1f600}"]);
    run(
        "solve",
        r#"{"board": "123456708"}"#.to_owned() + "\n" + r#"{"x": NaNa, "board": "123456708"}"#,
    )
    .exits(1);
}

#[test]
fn a_path_may_lead_into_a_list() {
    assert_eq!(
        steps(
            "--board-column turns.1.at",
            &lines([r#"{"turns": [{"at": NEAR}, {"at": NEXT}]}"#; 2])
        ),
        ["1", "1"]
    );
}

/// Writes a file of cases, and makes the folders above it.
fn write_deep(sandbox: &Sandbox, name: &str, text: &str) {
    fs::create_dir_all(sandbox.path(name).parent().unwrap()).unwrap();
    sandbox.write(name, filled_in(text));
}

#[test]
fn a_folder_stands_for_its_data_files_in_order() {
    // The texts of two files, whose boards need two steps and one.
    for (first, second) in [
        ("board\nNEAR\n", "board\nNEXT\n"),
        ("{\"board\": NEAR}\n", "[{\"board\": NEXT}]"),
        ("NEAR\n", "123456708\n"),
    ] {
        let sandbox = Sandbox::new();
        write_deep(&sandbox, "steps=9/set/seed=1230/lot=007/part.2", first);
        write_deep(&sandbox, "steps=9/set/seed=1230/lot=007/part.10", second);
        write_deep(
            &sandbox,
            "steps=9/set/seed=1302/lot=a%2Fb/deeper/part",
            first,
        );
        write_deep(
            &sandbox,
            "steps=9/set/seed=__HIVE_DEFAULT_PARTITION__/part",
            second,
        );
        for junk in ["_SUCCESS", ".hidden", "_temporary/part", "README.md"] {
            write_deep(&sandbox, &format!("steps=9/set/{junk}"), "junk");
        }
        let ran = sandbox.run("solve steps=9/set", "").ok();
        assert_eq!(ran.column("steps"), ["2", "1", "2", "1"], "{first}");
        assert_eq!(ran.column("lot"), ["007", "007", "a/b", ""], "{first}");
        assert_eq!(ran.column("seed"), ["1230", "1230", "1302", ""], "{first}");
        let ran = sandbox.run("solve steps=9/set --to json", "").ok();
        assert_eq!(ran.json()[0]["lot"], "007", "{first}");
    }
}

#[test]
fn a_folder_may_name_the_goal_and_the_shape() {
    for text in [
        "board\n1 0 2 3 4 5\n",
        "1 0 2 3 4 5\n",
        "{\"board\": [1, 0, 2, 3, 4, 5]}\n",
    ] {
        let sandbox = Sandbox::new();
        write_deep(&sandbox, "set/goal=first/puzzle=2x3/part", text);
        let ran = sandbox.run("solve set", "").ok();
        assert_eq!(ran.column("moves"), ["L"], "{text}");
    }
}

#[test]
fn the_files_of_a_folder_are_never_read_in_two_ways() {
    let sandbox = Sandbox::new();
    write_deep(&sandbox, "set/1.csv", "board,target\nNEAR,NEXT\n");
    write_deep(&sandbox, "set/2.csv", "board,target\nNEAR,\nNEAR,\n");
    sandbox.refuses("solve set", "--goal-column");
    fs::create_dir(sandbox.path("empty")).unwrap();
    sandbox.refuses("solve empty", "no data files");
}
