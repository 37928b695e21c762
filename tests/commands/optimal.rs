//! `solve` on puzzles that need a search.

use crate::plain::{Board, spelled};
use crate::sandbox::{Sandbox, lines, run};

/// A 4x4 board that needs 80 steps to the goal `first`, which is the most that any does.
const HARDEST: &str = "15 14 8 12/10 11 9 13/2 6 5 1/3 7 4 0";
const REVERSED_5X5: &str = "0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1";

/// Compares `solve` with a plain search, on the ends of twelve walks from `goal`.
fn assert_canonical_paths(goal: &Board, goal_name: &str, walk_steps: usize) {
    let boards = goal.walks(12, walk_steps);
    let paths: Vec<_> = boards.iter().map(|board| board.path_to(goal)).collect();
    let solve = format!("solve --goal '{goal_name}'");

    let moves: Vec<_> = paths.iter().map(|path| spelled(path)).collect();
    let ran = run(&solve, lines(&boards)).ok();
    assert_eq!(ran.column("moves"), moves, "{goal}");

    let steps: Vec<_> = paths.iter().map(Vec::len).collect();
    let ran = run(&format!("{solve} --columns steps"), lines(&boards)).ok();
    assert_eq!(ran.numbers("steps"), steps, "{goal}");
}

#[test]
fn paths_are_canonical_on_boards_of_any_size() {
    for (rows, cols) in [(4, 4), (3, 5), (5, 5), (6, 6), (10, 10), (2, 40)] {
        assert_canonical_paths(&Board::ordered(rows, cols), "last", 18);
    }
    let drawing = "1 2 3 4 5/6 . 7 8 9/10 11 12 0 13/14 15 16 17 0";
    assert_canonical_paths(&Board::drawn(drawing), drawing, 12);
}

#[test]
fn tables_and_threads_change_no_answer() {
    let sandbox = Sandbox::new();
    let goal = Board::ordered(4, 4);
    let boards = goal.walks(150, 44);
    let solve = |options| {
        sandbox
            .run(
                &format!("solve --columns steps,moves,best_moves {options}"),
                lines(&boards),
            )
            .ok()
    };
    let bare = solve("-j 1 --memory 100K");
    for (board, path) in boards.iter().zip(bare.column("moves")) {
        assert!(board.after(&path) == goal);
    }
    for options in ["-j 1", "-j 7"] {
        assert_eq!(solve(options).out, bare.out);
    }
    let ran = sandbox.run("solve --columns steps", lines(&boards)).ok();
    assert_eq!(ran.column("steps"), bare.column("steps"));
}

#[test]
fn the_first_of_korfs_hundred_have_their_published_lengths() {
    let boards =
        "1 14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3\n2 13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6\n";
    let one = run("solve --goal first -j 1", boards).ok();
    let many = run("solve --goal first -j 5", boards).ok();
    assert_eq!(one.column("steps"), ["57", "55"]);
    assert_eq!(one.out, many.out);
}

#[test]
fn limits_end_a_case_with_its_lower_bound_and_the_batch_goes_on() {
    let columns = "--columns status,steps,lower_bound";
    let ran = run(
        &format!("solve --goal first --max-steps 60 {columns}"),
        format!("{HARDEST}\n1 0/2 3\n"),
    )
    .ok();
    assert_eq!(ran.column("status"), ["over_limit", "solved"]);
    assert!((61..=80).contains(&ran.numbers("lower_bound")[0]));

    let cases = format!("{REVERSED_5X5}\n1 2/0 3\n");
    let ran = run(
        &format!("solve --time-limit 0.05 --memory 1M {columns}"),
        cases,
    )
    .exits(1);
    assert_eq!(ran.column("status"), ["gave_up", "solved"]);
    assert!(ran.numbers("lower_bound")[0] >= 112);
}
