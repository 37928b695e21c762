//! A benchmark from its boards to its chart: the key, partial credit, accuracy and labels.

use std::collections::BTreeMap;

use serde_json::json;

use crate::plain::{Board, Levels, spelled};
use crate::replies::graded;
use crate::sandbox::{Sandbox, assert_has, lines, run};

pub const BOARD: &str = "0 1 3/4 2 5/7 8 6";

#[test]
fn a_key_is_not_graded_beside_a_column_of_a_models_or_a_students_own() {
    for columns in [
        "steps,model_steps",
        "steps,steps_y",
        "steps,gpt4",
        "steps,estimate",
    ] {
        run("verify", format!("board,{columns}\n{BOARD},4,6\n"))
            .exits(2)
            .says("--steps-column");
    }
    run(
        "verify",
        format!("board,moves,student\n{BOARD},RDRD,DRRD\n"),
    )
    .exits(2)
    .says("--moves-column");
    run(
        "verify",
        format!("board,steps,manhattan_estimate,answer_model\n{BOARD},4,4,gpt-4\n"),
    )
    .ok();
    run(
        "verify",
        format!("board,moves,student,model\n{BOARD},RDRD,LR,r1\n"),
    )
    .ok();
}

#[test]
fn a_reply_cannot_choose_its_own_goal() {
    for goal in ["first", "1 0 3/4 2 5/7 8 6"] {
        let row =
            json!({"board": BOARD, "reply": {"goal": goal, "puzzle": "4x4", "moves": "RDRD"}});
        assert_eq!(
            run("verify --moves-column reply.moves", row.to_string())
                .ok()
                .column("verdict"),
            ["correct"]
        );
    }
}

#[test]
fn the_id_of_a_reply_is_not_that_of_its_case() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases.csv",
        format!("task_id,board\nq1,{BOARD}\nq2,123456708\n"),
    );
    std::fs::create_dir(sandbox.path("replies")).unwrap();
    sandbox.write(
        "replies/a.csv",
        "task_id,id,moves\nq2,c1,R\nq1,c2,RDRD\nq1,c3,R\nq2,c4,U\n",
    );
    sandbox.refuses("verify cases.csv replies/a.csv", "--id-column task_id");
    sandbox
        .run(
            "verify cases.csv replies --id-column task_id -o grades.csv",
            "",
        )
        .exits(1);
    let table = sandbox
        .run(
            "report grades.csv --by answer_file --pass-at 2 --to csv",
            "",
        )
        .ok();
    assert_eq!(
        [table.column("accuracy"), table.column("pass@2")],
        [["0.500000"], ["1.000000"]]
    );
}

#[test]
fn partial_credit_agrees_with_a_plain_search() {
    for goal in [Board::ordered(2, 4), Board::drawn("1 2 3/4 . 5/6 0 0")] {
        let (levels, mut rows, mut expected) =
            (Levels::around(&goal, usize::MAX), Vec::new(), Vec::new());
        for (at, board) in levels
            .boards
            .iter()
            .enumerate()
            .skip(1)
            .step_by(levels.boards.len() / 150 + 1)
        {
            let (mut here, mut moves, mut mistake) = (board.clone(), Vec::new(), None);
            for number in 1..=1 + at % 23 {
                let all = if (at + number) % 11 == 0 {
                    here.moves()
                } else {
                    levels.best_moves(&here)
                };
                let Some((name, after)) = all.last().cloned() else {
                    break;
                };
                mistake =
                    mistake.or((levels.depth(&after) > levels.depth(&here)).then_some(number));
                moves.push(name);
                here = after;
            }
            let legal = moves.len();
            if at % 3 == 0 {
                let is_illegal = |name: &&str| here.replay(name).is_none();
                let names = if moves[0].len() == 1 {
                    ["U", "D"]
                } else {
                    ["1U", "1D"]
                };
                moves.extend(names.into_iter().find(is_illegal).map(String::from));
                mistake = mistake.or((moves.len() > legal).then_some(legal + 1));
            }
            rows.push(format!("{board},{}", spelled(&moves)));
            let mistake = mistake.map(|number| number.to_string()).unwrap_or_default();
            expected.push(format!(
                "{},{legal},{here},{},{mistake}",
                rows[rows.len() - 1],
                levels.depth(&here)
            ));
        }
        let options = format!(
            "--goal '{}' --columns legal_steps,final_board,remaining_steps,first_mistake",
            goal.drawing()
        );
        for rule in ["optimal", "valid"] {
            let ran = run(
                &format!("verify {options} --require {rule}"),
                format!("board,moves\n{}", lines(&rows)),
            );
            assert_eq!(Vec::from_iter(ran.out.lines().skip(1)), expected);
        }
    }
    let columns = "--columns tiles_home,remaining_steps,first_mistake";
    assert_has(
        &graded("213456780", &["U", "hello"], columns).out,
        &["U,5,,1\n", "hello,,,\n"],
    );
}

fn counts(cells: Vec<String>) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::new();
    cells
        .into_iter()
        .for_each(|cell| *counts.entry(cell).or_default() += 1);
    counts.into_iter().collect()
}

#[test]
fn lists_of_depths_get_equal_shares_or_all_that_they_have() {
    let generate = |options: &str| run(&format!("generate -p 3x3 {options}"), "");
    let named = |pairs: &[(&str, usize)]| {
        Vec::from_iter(pairs.iter().map(|&(depth, count)| (depth.into(), count)))
    };
    assert_eq!(
        generate("-n 9 --depth 7,5..6").ok().out,
        generate("-n 9 --depth 5..7").out
    );
    let made = generate("-n 40 --depth 1,3,30..32 --unique --at-most")
        .ok()
        .says("2 boards at depth 31");
    assert_eq!(
        counts(made.column("steps")),
        named(&[("1", 2), ("3", 8), ("30", 8), ("31", 2)])
    );
    assert_eq!(counts(made.column("board")).len(), 20);
    assert!(
        generate("-n 40 --depth 1 --unique --at-most --to uva652")
            .out
            .starts_with("2\n")
    );
    generate("-n 40 --depth 1 --at-most")
        .exits(2)
        .says("--unique");
}

#[test]
fn an_id_depends_on_the_board_and_the_goal_alone() {
    let ids = |options: &str| {
        counts(
            run(
                &format!("generate -p 2x2 -n 12 --unique --id {options}"),
                "",
            )
            .ok()
            .column("id"),
        )
    };
    assert_eq!(ids("--seed 1").len(), 12);
    assert_eq!(ids("--seed 1"), ids("--seed 2"));
    assert!(
        ids("--goal '0 1/3 2'")
            .iter()
            .all(|id| !ids("").contains(id))
    );
    run("generate -p 2x2 -n 1 --id --to lines", "")
        .exits(2)
        .says("--id");
}

#[test]
fn a_walk_never_steps_straight_back_and_a_disguised_board_is_one_swap_from_its_depth() {
    let levels = Levels::around(&Board::ordered(3, 3), 10);
    let made = run("generate -p 3x3 -n 300 --walk 2..5", "").ok();
    for (board, walk) in made.column("board").iter().zip(made.column("walk")) {
        assert_eq!(levels.depth(&Board::drawn(board)).to_string(), walk);
    }
    let large = run("generate -p 30x30 -n 3 --walk 1000", "").ok();
    assert_eq!(run("solvable", large.out).column("status"), ["solvable"; 3]);

    let made = run(
        "generate -p 3x3 -n 100 --depth 8,10 --unsolvable 0.5 --disguise --unique",
        "",
    )
    .ok();
    let disguised = made
        .column("board")
        .into_iter()
        .zip(made.column("steps"))
        .filter(|(_, steps)| steps.is_empty());
    let is_one_swap_away = |(board, _): &(String, _)| {
        let pairs = (0..9).flat_map(|cell| [(cell, cell + 1), (cell, cell + 3)]);
        pairs
            .filter(|&(one, other)| other < 9 && (other == one + 3 || other % 3 > 0))
            .any(|(one, other)| {
                let mut text = board.clone().into_bytes();
                text.swap(2 * one, 2 * other);
                let facts = levels
                    .facts
                    .get(&Board::drawn(str::from_utf8(&text).unwrap()));
                text[2 * one] != b'0'
                    && text[2 * other] != b'0'
                    && matches!(facts, Some((8 | 10, _)))
            })
    };
    assert_eq!(disguised.filter(is_one_swap_away).count(), 50);
}

#[test]
fn each_step_is_answered_as_a_case_would_be() {
    let columns = "--columns board,status,steps,moves,best_moves,solutions";
    for goal in [Board::ordered(4, 4), Board::drawn(crate::plain::ELEVEN)] {
        let options = format!("--goal '{}' {columns}", goal.drawing());
        let steps = run(
            &format!("solve --each-step {options}"),
            lines(goal.walks(6, 18)),
        )
        .ok();
        assert_eq!(
            steps
                .column("steps")
                .iter()
                .filter(|steps| *steps == "0")
                .count(),
            6
        );
        assert_eq!(
            steps.out,
            run(&format!("solve {options}"), lines(steps.column("board"))).out
        );
    }
    let ran = run(
        "solve --each-step --columns case,status",
        "id,board\na,123456708\nb,213456780\nc,1\n",
    );
    let rows =
        "a,123456708,1,solved\na,123456708,1,solved\nb,213456780,2,unsolvable\nc,1,3,invalid\n";
    assert_eq!(ran.exits(1).out, format!("id,board,case,status\n{rows}"));

    let goal = Board::ordered(6, 6);
    let steps = run("solve --each-step --effort 1", lines(goal.walks(1, 300))).ok();
    for (board, moves) in steps.column("board").iter().zip(steps.column("moves")) {
        assert!(Board::drawn(board).after(&moves) == goal);
    }
}

#[test]
fn shards_with_a_row_for_each_step_merge_to_the_single_run() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases",
        lines(Board::ordered(3, 3).walks(20, 14)) + "213456780\n123456780\n",
    );
    for end in ["csv", "json", "parquet"]
        .into_iter()
        .take(if cfg!(feature = "parquet") { 3 } else { 2 })
    {
        sandbox.out(&format!("solve cases --each-step -o whole.{end}"));
        (1..=3).for_each(|shard| {
            drop(sandbox.out(&format!(
                "solve cases --each-step --shard {shard}/3 -o {shard}.{end}"
            )))
        });
        sandbox.out(&format!("merge 1.{end} 2.{end} 3.{end} -o merged.{end}"));
        let [whole, merged] = ["whole", "merged"]
            .map(|name| std::fs::read(sandbox.path(&format!("{name}.{end}"))).unwrap());
        assert!(whole == merged, "{end}");
    }
    sandbox.refuses(
        "solve cases --each-step --columns board --shard 1/2 -o part.csv",
        "add steps",
    );
}

#[test]
fn accuracy_has_wilson_intervals_and_pass_at_k() {
    let rows = [
        "1,=a,correct",
        "1,=a,wrong",
        "1,=a,unreadable",
        "1,=a,wrong",
        "2,=a,correct",
        "3,,missing",
        "4,b,invalid",
    ];
    let grades = format!("id,model,verdict\n{}", lines(rows));
    let ran = run("report --by model --pass-at 2 --to csv", &grades)
        .ok()
        .says("1 row");
    // The ends p of an interval solve (2/5 - p)² = 1.96² p (1 - p) / 5. Case 1 passes in 3 of its 6 pairs.
    let table =
        "'=a,5,2,0.400000,0.117621,0.769276,0.750000\n,1,0,0.000000,0.000000,0.793451,0.000000\n";
    assert_eq!(
        ran.out,
        format!("model,answers,correct,accuracy,low,high,pass@2\n{table}")
    );
    assert_has(
        &run("report --by model", &grades).ok().out,
        &["pass@4", "40.0%", "no model"],
    );
    run("report --by size", &grades).exits(2).says("\"model\"");
    run("report --to csv", &grades).exits(2).says("--by");
}

#[test]
fn show_marks_a_first_mistake_and_a_plain_picture_tells_nothing() {
    let shown = run(&format!("show '{BOARD}' --moves RDLL"), "")
        .exits(1)
        .out;
    assert_has(
        &shown,
        &["illegal move", "move 4 (L) takes the blank off", "3. L !!"],
    );
    assert!(
        !run(
            &format!("show '{BOARD}' --moves 'Answer: RDRD' --extract auto"),
            ""
        )
        .ok()
        .out
        .contains("!!")
    );
    assert_eq!(
        run("show 213456780 --plain", "").ok().out,
        " 2  1  3\n 4  5  6\n 7  8  _\n"
    );
    let picture = run(&format!("show '{BOARD}' --plain --to svg"), "")
        .ok()
        .out;
    assert!(
        ["solv", "RDRD", "animate"]
            .iter()
            .all(|word| !picture.contains(word))
    );
}

#[test]
fn the_moves_of_a_key_never_stand_in_for_a_named_step_count() {
    let table = "board,moves,guess\n123456708,R,1\n123456708,R,\n123456708,R,3\n123456708,R,-1\n213456708,,-1\n";
    let verdicts = run("verify - --steps-column guess", table)
        .exits(1)
        .column("verdict");
    assert_eq!(
        verdicts,
        ["correct", "missing", "wrong", "wrong", "correct"]
    );
}
