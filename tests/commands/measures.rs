//! The columns `misplaced`, `manhattan` and `linear_conflict`.

use crate::plain::{Board, ELEVEN, Levels};
use crate::sandbox::{Sandbox, lines, run};

const MEASURES: &str = "misplaced,manhattan,linear_conflict";

/// A row and a column.
type Place = [usize; 2];

/// Where each tile of a drawing is, in the order of the tiles.
fn places(board: &Board) -> Vec<Place> {
    let mut found = Vec::new();
    for (row, words) in board.drawing().split('/').enumerate() {
        for (col, word) in words.split(' ').enumerate() {
            if let Ok(tile @ 1..) = word.parse::<usize>() {
                found.push((tile, [row, col]));
            }
        }
    }
    found.sort();
    found.into_iter().map(|(_, place)| place).collect()
}

/// The fewest of some numbers to take out so that the rest rise, by trying every choice.
fn fewest_to_leave(numbers: &[usize]) -> usize {
    let mut most_kept = 0;
    for choice in 0..1_u32 << numbers.len() {
        let kept = (0..numbers.len()).filter(|at| choice >> at & 1 == 1);
        if kept.map(|at| numbers[at]).is_sorted() {
            most_kept = most_kept.max(choice.count_ones() as usize);
        }
    }
    numbers.len() - most_kept
}

/// The three measures, straight from their definitions.
fn plain_measures(board: &Board, goal: &Board) -> [usize; 3] {
    let mut ways: Vec<(Place, Place)> = places(board).into_iter().zip(places(goal)).collect();
    ways.sort();
    let misplaced = ways.iter().filter(|(place, home)| place != home).count();
    let mut manhattan = 0;
    let mut leaving = 0;
    for axis in 0..2 {
        for (place, home) in &ways {
            manhattan += place[axis].abs_diff(home[axis]);
        }
        for line in 0..ways.len() {
            let staying = ways
                .iter()
                .filter(|(place, home)| place[axis] == line && home[axis] == line);
            let homes: Vec<usize> = staying.map(|(_, home)| home[1 - axis]).collect();
            leaving += fewest_to_leave(&homes);
        }
    }
    [misplaced, manhattan, manhattan + 2 * leaving]
}

#[test]
fn every_command_gives_the_measures_of_their_definitions() {
    let long = Board::ordered(3, 9).drawing();
    for drawing in ["1 2 3/8 0 4/7 6 5", "7 30 5/4 . 9/6 2 0", ELEVEN, &long] {
        let goal = Board::drawn(drawing);
        let options = format!("--goal '{drawing}' --columns board,{MEASURES}");
        let boards = goal.walks(40, 300);
        let expected = boards.iter().map(|board| plain_measures(board, &goal));
        let expected: Vec<[usize; 3]> = expected.collect();
        for command in ["solvable", "solve --max-steps 2", "solve --effort 1"] {
            let ran = run(&format!("{command} {options}"), lines(&boards)).ok();
            for (at, name) in MEASURES.split(',').enumerate() {
                let values: Vec<usize> = expected.iter().map(|measures| measures[at]).collect();
                assert_eq!(ran.numbers(name), values, "{command} {drawing} {name}");
            }
        }
        let made = run(&format!("generate -n 20 {options}"), "").ok();
        let measured = run(&format!("solvable {options}"), lines(made.column("board"))).ok();
        for name in MEASURES.split(',') {
            assert_eq!(made.numbers(name), measured.numbers(name));
        }
    }
}

#[test]
fn no_measure_is_above_the_distance() {
    let levels = Levels::around(&Board::ordered(2, 4), usize::MAX);
    let ran = run(
        &format!("solvable --columns {MEASURES}"),
        lines(&levels.boards),
    );
    let [misplaced, manhattan, conflict] =
        ["misplaced", "manhattan", "linear_conflict"].map(|name| ran.numbers(name));
    for (at, board) in levels.boards.iter().enumerate() {
        let depth = levels.depth(board);
        assert!([misplaced[at], manhattan[at], conflict[at], depth].is_sorted());
    }
}

#[test]
fn an_unsolvable_board_has_measures_and_an_invalid_one_has_none() {
    let ran = run(
        &format!("solve --columns status,{MEASURES}"),
        "3 2 1/4 5 6/7 8 0\n1 2 3/4 5 6/7 8 8\n",
    );
    assert_eq!(
        ran.exits(1).out,
        format!("status,{MEASURES}\nunsolvable,2,4,8\ninvalid,,,\n")
    );
}

#[test]
fn repeated_tiles_can_be_misplaced_but_have_no_one_home() {
    let options = "solvable --goal '1 1/2 0' --columns";
    let ran = run(&format!("{options} misplaced"), "1 1/0 2\n2 1/1 0\n");
    assert_eq!(ran.ok().numbers("misplaced"), [1, 2]);
    for name in ["manhattan", "linear_conflict"] {
        let refusal = format!("{name} cannot be used with a goal that has repeated tiles");
        Sandbox::new().refuses(&format!("{options} {name}"), &refusal);
    }
}
