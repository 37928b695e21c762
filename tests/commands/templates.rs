//! Templates of several lines, and with the input's own columns.

use serde_json::json;

use crate::grading::BOARD;
use crate::plain::Board;
use crate::sandbox::{Sandbox, lines, run, table_extensions};

/// One step from the goal, unsolvable, at the goal, and two steps from it.
const CASES: &str = "123456708\n213456780\n123456780\n123406758\n";

#[test]
fn a_backslash_breaks_a_line_only_before_an_n() {
    let ran = run(r"solve --template '\boxed{{{steps}}}\n\\n\\{grid}'", BOARD).ok();
    assert_eq!(ran.out, "\\boxed{4}\n\\n\\\\0 1 3\n4 2 5\n7 8 6\n");
    assert_eq!(run("solve --template 'a\nb'", BOARD).ok().out, "a\nb\n");
    run("solve --template 'a\u{1b}'", BOARD)
        .exits(2)
        .says("control");
}

#[test]
fn a_grid_shows_the_walls_and_reads_back() {
    let goal = "--goal '10 20 30/40 . 50/60 70 0'";
    let ran = run(
        &format!("solvable {goal} --template {{grid}}"),
        "10 20 30 40 50 60 0 70",
    )
    .ok();
    assert_eq!(ran.out, "10 20 30\n40 . 50\n60 0 70\n");
    assert_eq!(
        run(&format!("solve {goal}"), ran.out).ok().column("moves"),
        ["R"]
    );
}

#[test]
fn own_columns_are_filled_in_from_any_table_and_a_result_wins() {
    let sandbox = Sandbox::new();
    let rows = [
        json!({"My Id": "=é, \"x\"", "board": BOARD, "steps": 99, "grid": "?"}),
        json!({"My Id": null, "board": "213456780", "steps": 7, "grid": "?"}),
    ];
    sandbox.write("cases.jsonl", lines(rows));
    for extension in table_extensions() {
        sandbox.out(&format!(
            "solvable cases.jsonl --columns status -o cases.{extension}"
        ));
        // CSV has a mark before what would be a formula, and that is then a part of the cell.
        let mark = if extension == "csv" { "'" } else { "" };
        let form = "--template '{my id}: {steps}' --otherwise '[{My Id}] {status}'";
        let text = sandbox.out(&format!("solve cases.{extension} {form}"));
        assert_eq!(text, format!("{mark}=é, \"x\": 4\n[] unsolvable\n"));
    }
    // `solvable` has no result of that name.
    let text = sandbox.out("solvable cases.jsonl --template {steps} --otherwise -{steps}");
    assert_eq!(text, "99\n-7\n");
}

#[test]
fn each_input_has_the_columns_in_its_own_places() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("all/set=a")).unwrap();
    sandbox.write("all/set=a/1.csv", format!("id,board\nx,{BOARD}\n"));
    sandbox.write("all/set=a/2.csv", "");
    sandbox.write("all/set=a/3.csv", format!("board,id\n{BOARD},y\n"));
    assert_eq!(sandbox.out("solve all --template {set}.{id}"), "a.x\na.y\n");
}

#[test]
fn a_column_that_is_missing_or_is_no_text_is_refused() {
    run("solve --template {name}", format!("id,board\n1,{BOARD}\n"))
        .exits(2)
        .says(r#"the name "name""#)
        .says(r#"it has "id", "board""#);
    let table = [b"id,note,board\n1,caf\xe9,", BOARD.as_bytes()].concat();
    assert_eq!(run("solve --template {id}", &table).ok().out, "1\n");
    run("solve --template {note}", &table)
        .exits(2)
        .says("--encoding");
    let decoded = run("solve --template {note} --encoding windows-1252", &table);
    assert_eq!(decoded.ok().out, "café\n");
}

#[test]
fn shards_of_several_lines_merge_or_are_refused() {
    let sandbox = Sandbox::new();
    let boards = Board::ordered(2, 3).walks(7, 9);
    let rows = boards
        .iter()
        .enumerate()
        .map(|(id, board)| format!("{id},\"a\nb\",{board}"));
    sandbox.write("cases.csv", format!("id,note,board\n{}", lines(rows)));
    let job = r"solve cases.csv -p 2x3 --template '{id}\n{grid}\n\n{moves}'";
    for shard in 1..=2 {
        sandbox.out(&format!("{job} --shard {shard}/2 -o {shard}.txt"));
    }
    assert_eq!(sandbox.out("merge 2.txt 1.txt"), sandbox.out(job));

    for (form, cause) in [
        ("--template {grid}", "--puzzle"),
        (r"--template 'a\nb' --otherwise c", "equally many"),
        (
            "--template {note}",
            "cases.csv:2: the column \"note\" has a line break",
        ),
    ] {
        sandbox.refuses(
            &format!("solve cases.csv {form} --shard 1/2 -o part.txt --restart"),
            cause,
        );
    }
}

#[test]
fn what_a_template_of_several_lines_writes_is_graded_correct() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", CASES);
    for (template, otherwise) in [
        (r"{steps}\n{moves}", "-1"),
        (r"{moves}\n", r"unsolvable\n"),
        (r"Case {case}:\n\n{steps}\n", r"Case {case}:\nimpossible"),
        (r"#{case}\n{steps}", r"#{case}\nno\nway"),
        ("{moves}", r"no\nway"),
        ("{steps}", ""),
    ] {
        let form = format!("--template '{template}' --otherwise '{otherwise}'");
        let answers = sandbox.out(&format!("solve cases {form}"));
        for saved in [
            answers.clone(),
            answers.replace('\n', " \r\n"),
            answers.trim_end().into(),
        ] {
            let ran = sandbox.run(&format!("verify cases - {form}"), &saved);
            assert_eq!(ran.ok().column("verdict"), ["correct"; 4], "{saved:?}");
        }
    }
}

#[test]
fn one_bad_answer_of_several_lines_does_not_shift_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", CASES);
    let verify = r"verify cases - --template '{steps}\n{moves}' --otherwise -1";
    let ran = sandbox.run(verify, "one\nR\n-1\n0\n\n2\n").exits(1);
    assert_eq!(
        ran.column("verdict"),
        ["wrong", "correct", "correct", "missing"]
    );
    sandbox.refuses(
        r"verify cases cases --template '{steps}\n{steps}'",
        "only once",
    );
    sandbox.refuses(
        "verify cases cases --template '{id} {steps}'",
        "cannot grade {id}",
    );
    sandbox.refuses(
        r"generate --package mine -p 2x2 --template '{steps}\n'",
        "one line",
    );
}
