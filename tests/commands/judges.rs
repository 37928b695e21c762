//! The judges' problems, in their own formats.

use std::fs;

use crate::plain::{Board, ELEVEN, Levels, spelled};
use crate::sandbox::{Sandbox, lines, run};

/// The boards as a judge's input: their count, and then a line for each row.
fn counted(boards: &[Board]) -> String {
    format!("{}\n{}", boards.len(), lines(boards).replace('/', "\n"))
}

#[test]
fn the_samples_give_their_answers_named_or_detected() {
    // The command, the sample's name in `data`, and its judge.
    for (job, name, format) in [
        ("solve", "eleven", "hdu3095"),
        ("farthest", "farthest", "uva10085"),
        ("solvable", "solvable", "hdu3600"),
    ] {
        let cases = fs::read_to_string(format!("data/{name}.in")).unwrap();
        let answers = fs::read_to_string(format!("data/{name}.ans")).unwrap();
        assert_eq!(run(&format!("{job} --to judge"), &cases).ok().out, answers);
        let ran = run(
            &format!("{job} --to judge --from {format}"),
            cases.replace('\n', " "),
        )
        .ok();
        assert_eq!(ran.out, answers);
    }
}

#[test]
fn the_published_samples_give_the_published_answers() {
    let eleven =
        "2 1 0 3 4 5 6 7 8 9 0 11 10  0 1 2 3 4 5 6 7 8 9 10 11 0  0 11 10 9 8 7 6 5 4 3 2 1 0  -1";
    let ran = run("solve --from aoj0190 --to judge", eleven).ok();
    assert_eq!(ran.out, "2\n0\nNA\n");
    let ran = run("farthest", "2 6 4/1 3 7/0 5 8").ok();
    assert_eq!(ran.column("farthest"), ["8 1 5/7 3 6/4 0 2"]);
    let squares = "2  2 1 3 0\n3  0 1 3 4 2 5 7 8 6\n1 0\n0\n";
    let ran = run("solvable --from hdu3600 --to judge", squares).ok();
    assert_eq!(ran.out, "NO\nYES\nYES\n");
}

#[test]
fn the_other_judges_get_their_own_words() {
    let boards = "1 2 3 4 5 6 x 7 8\n2 1 3 4 5 6 7 8 x\n";
    let ran = run("solve --from poj1077 --to judge", boards).ok();
    assert_eq!(ran.out, "rr\nunsolvable\n");
    let ran = run("solve --to judge", format!("2\n\n{boards}")).ok();
    assert_eq!(ran.out, "rr\n\nunsolvable\n");
    let fifteens =
        "2\n1 2 3 4 5 6 7 8 9 10 11 0 13 14 15 12\n1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0\n";
    let ran = run("solve --to judge", fifteens).ok();
    assert_eq!(ran.out, "D\nThis puzzle is not solvable.\n");
}

#[test]
fn every_eleven_board_to_depth_twelve_gets_its_canonical_path() {
    let levels = Levels::around(&Board::drawn(ELEVEN), 12);
    // Small batches search, and large ones look up.
    for stride in [1, 997] {
        let boards: Vec<_> = levels.boards.iter().step_by(stride).cloned().collect();
        let ran = run("solve", counted(&boards)).ok();
        let steps: Vec<_> = boards.iter().map(|board| levels.depth(board)).collect();
        assert_eq!(ran.numbers("steps"), steps);
        let moves: Vec<_> = boards
            .iter()
            .map(|board| spelled(&levels.path(board)))
            .collect();
        assert_eq!(ran.column("moves"), moves);
    }
}

/// The distance of a board that is at most nine steps outside `near_goal`, by meeting in the
/// middle.
fn distance(near_goal: &Levels, board: &Board) -> usize {
    let near_board = Levels::around(board, 9);
    let mut lengths = Vec::new();
    for middle in &near_board.boards {
        if let Some(rest) = near_goal.depth_if_found(middle) {
            lengths.push(near_board.depth(middle) + rest);
        }
    }
    lengths.into_iter().min().unwrap()
}

#[test]
fn twenty_steps_are_within_the_limit_and_twenty_one_are_not() {
    let goal = Board::drawn(ELEVEN);
    let near_goal = Levels::around(&goal, 13);
    let boards = [goal.walks(60, 20), goal.walks(60, 21), goal.walks(60, 22)].concat();
    let depths: Vec<_> = boards
        .iter()
        .map(|board| distance(&near_goal, board))
        .collect();
    assert!(depths.contains(&20) && depths.contains(&21));
    let key = lines(depths.iter().map(|&depth| {
        if depth > 20 {
            "No solution!".into()
        } else {
            depth.to_string()
        }
    }));
    for copies in [1, 2000] {
        let cases = format!(
            "{}\n{}",
            copies * boards.len(),
            lines(&boards).replace('/', "\n").repeat(copies)
        );
        assert!(run("solve --to judge", cases).ok().out == key.repeat(copies));
    }
    let paths = run("solve --max-steps 22", counted(&boards))
        .ok()
        .column("moves");
    for ((board, depth), path) in boards.iter().zip(depths).zip(paths) {
        assert!(board.after(&path) == goal, "{board}: {path}");
        assert_eq!(path.split_whitespace().count(), depth, "{board}: {path}");
    }
}

#[test]
fn the_farthest_board_is_the_one_with_the_last_canonical_path() {
    for goal in [
        "1 2 3/4 0 5/6 7 8",
        "1 2 3 4/5 6 7 0",
        "1 0 2/3 4 0",
        "1 2 . ./3 0 4 5/. . 6 0",
    ] {
        let start = Board::drawn(goal).walks(1, 9).remove(0);
        let levels = Levels::around(&start, usize::MAX);
        // In a breadth-first search in canonical order, that is the last board found.
        let last = levels.boards.last().unwrap();
        let ran = run(&format!("farthest --goal '{goal}'"), start.to_string()).ok();
        assert_eq!(ran.column("farthest"), [last.to_string()]);
        assert_eq!(ran.column("steps"), [levels.depth(last).to_string()]);
        assert!(start.after(&ran.column("moves")[0]) == *last);
    }
}

#[test]
fn one_swap_makes_a_square_of_any_size_unsolvable() {
    let mut cases = String::new();
    let mut key = String::new();
    for side in [2, 3, 4, 9, 64, 299, 300] {
        let mut tiles: Vec<_> = (1..side * side).chain([0]).collect();
        // The blank goes up a row, which keeps the board solvable.
        tiles.swap(side * side - 1, side * side - 1 - side);
        for answer in ["YES\n", "NO\n"] {
            cases += &format!("{side}\n{}", lines(&tiles));
            key += answer;
            tiles.swap(0, side * side - 1);
        }
    }
    assert_eq!(run("solvable --to judge", cases + "0\n").ok().out, key);
    run("solvable --from hdu3600", "4097 1 2 3")
        .exits(2)
        .says("4096");
}

#[test]
fn a_bad_case_gets_a_row_and_the_rest_are_answered() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.in",
        "3\n0 1 2 3 4 5 6 7 8 9 10 11 0\n0 1 2 3 4 5 6 7 8 9 10 10 0\n2 1 0 3 4 5 6 7 8 9 10 11 0\n",
    );
    let ran = sandbox
        .run("solve a.in", "")
        .exits(1)
        .says("a.in:3: tile 10 appears twice");
    assert_eq!(ran.column("status"), ["solved", "invalid", "solved"]);
    assert_eq!(ran.column("steps"), ["0", "", "1"]);

    sandbox.write("key", "older");
    sandbox.refuses("solve a.in --to judge -o key", "a.in:3");
    assert_eq!(sandbox.read("key"), "older");
    assert_eq!(sandbox.list("."), ["a.in", "key"]);
    sandbox.refuses("solve a.in -o a.in", "is an input");
}

#[test]
fn a_wrong_count_is_a_fault_but_loses_no_case() {
    for count in ["1", "99999999999"] {
        let cases = format!("{count}\n{}", "1 2 3\n4 5 6\n7 0 8\n".repeat(2));
        let ran = run("solve --from uva652", cases)
            .exits(1)
            .says("the count is");
        assert_eq!(ran.column("steps"), ["1", "1"]);
    }
}
