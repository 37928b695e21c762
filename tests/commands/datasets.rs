//! Boards and labels for a data set: lists of depths, ids, walks and a row for each step.

use crate::generate::counts;
use crate::plain::{Board, ELEVEN, Levels};
use crate::sandbox::{Sandbox, lines, run, table_extensions};

#[test]
fn lists_of_depths_get_equal_shares_or_all_that_they_have() {
    let generate = |options: &str| run(&format!("generate -p 3x3 {options}"), "");

    assert_eq!(
        generate("-n 9 --depth 7,5..6").ok().out,
        generate("-n 9 --depth 5..7").out
    );
    let made = generate("-n 40 --depth 1,3,30..32 --unique --at-most")
        .ok()
        .says("2 boards at depth 31");
    assert_eq!(
        counts(made.numbers("steps")),
        [(1, 2), (3, 8), (30, 8), (31, 2)].into()
    );
    assert_eq!(counts(made.column("board")).len(), 20);
    let counted = generate("-n 40 --depth 1 --unique --at-most --to uva652");
    assert!(counted.out.starts_with("2\n"));
    generate("-n 40 --depth 1 --at-most")
        .exits(2)
        .says("--unique");
}

#[test]
fn an_id_depends_on_the_board_and_the_goal_alone() {
    let ids = |options: &str| {
        let made = run(
            &format!("generate -p 2x2 -n 12 --unique --id {options}"),
            "",
        );
        counts(made.ok().column("id"))
    };
    assert_eq!(ids("--seed 1").len(), 12);
    assert_eq!(ids("--seed 1"), ids("--seed 2"));
    let usual = ids("");
    for id in ids("--goal '0 1/3 2'").keys() {
        assert!(!usual.contains_key(id), "{id}");
    }
    run("generate -p 2x2 -n 1 --id --to lines", "")
        .exits(2)
        .says("--id");
}

#[test]
fn a_walk_never_steps_straight_back() {
    let levels = Levels::around(&Board::ordered(3, 3), 10);
    let made = run("generate -p 3x3 -n 300 --walk 2..5", "").ok();
    for (board, walk) in made.column("board").iter().zip(made.column("walk")) {
        assert_eq!(levels.depth(&Board::drawn(board)).to_string(), walk);
    }
    let large = run("generate -p 30x30 -n 3 --walk 1000", "").ok();
    assert_eq!(run("solvable", large.out).column("status"), ["solvable"; 3]);
}

/// The boards that a swap of two neighbouring tiles makes of a 3x3 board.
fn one_swap_away(board: &str) -> Vec<Board> {
    let mut pairs = Vec::new();
    for cell in 0..9 {
        if cell % 3 < 2 {
            pairs.push((cell, cell + 1));
        }
        if cell / 3 < 2 {
            pairs.push((cell, cell + 3));
        }
    }
    let mut boards = Vec::new();
    for (one, other) in pairs {
        // Each cell is one digit, and one separator follows it.
        let mut text = board.as_bytes().to_vec();
        if text[2 * one] != b'0' && text[2 * other] != b'0' {
            text.swap(2 * one, 2 * other);
            boards.push(Board::drawn(str::from_utf8(&text).unwrap()));
        }
    }
    boards
}

#[test]
fn a_disguised_board_is_one_swap_from_its_depth() {
    let levels = Levels::around(&Board::ordered(3, 3), 10);
    let made = run(
        "generate -p 3x3 -n 100 --depth 8,10 --unsolvable 0.5 --disguise --unique",
        "",
    )
    .ok();
    let has_asked_depth = |board: &Board| matches!(levels.depth_if_found(board), Some(8 | 10));
    let mut disguised = 0;
    for (board, steps) in made.column("board").iter().zip(made.column("steps")) {
        if steps.is_empty() && one_swap_away(board).iter().any(has_asked_depth) {
            disguised += 1;
        }
    }
    assert_eq!(disguised, 50);
}

#[test]
fn each_step_is_answered_as_a_case_would_be() {
    let columns = "--columns board,status,steps,moves,best_moves,solutions";
    for goal in [Board::ordered(4, 4), Board::drawn(ELEVEN)] {
        let options = format!("--goal '{}' {columns}", goal.drawing());
        let steps = run(
            &format!("solve --each-step {options}"),
            lines(goal.walks(6, 18)),
        )
        .ok();
        let at_goal = counts(steps.column("steps"))["0"];
        assert_eq!(at_goal, 6);
        assert_eq!(
            steps.out,
            run(&format!("solve {options}"), lines(steps.column("board"))).out
        );
    }
}

#[test]
fn each_step_repeats_its_own_columns_and_a_case_with_no_solution_has_one_row() {
    let ran = run(
        "solve --each-step --columns case,status",
        "id,board\na,123456708\nb,213456780\nc,1\n",
    );
    let rows =
        "a,123456708,1,solved\na,123456708,1,solved\nb,213456780,2,unsolvable\nc,1,3,invalid\n";
    assert_eq!(ran.exits(1).out, format!("id,board,case,status\n{rows}"));
}

#[test]
fn each_step_of_an_approximate_solution_has_the_rest_of_its_moves() {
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
    for end in table_extensions() {
        sandbox.out(&format!("solve cases --each-step -o whole.{end}"));
        for shard in 1..=3 {
            sandbox.out(&format!(
                "solve cases --each-step --shard {shard}/3 -o {shard}.{end}"
            ));
        }
        sandbox.out(&format!("merge 1.{end} 2.{end} 3.{end} -o merged.{end}"));
        let whole = sandbox.bytes(&format!("whole.{end}"));
        let merged = sandbox.bytes(&format!("merged.{end}"));
        assert!(whole == merged, "{end}");
    }
    sandbox.refuses(
        "solve cases --each-step --columns board --shard 1/2 -o part.csv",
        "add steps",
    );
}
