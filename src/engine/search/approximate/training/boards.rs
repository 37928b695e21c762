//! The random puzzles and boards that the weights are fitted to.

use crate::engine::puzzle::{Goal, Puzzle, RandomStream, Shape, narrow};
use crate::engine::search::approximate::weights::Family;

/// A puzzle of the family, and a board of it that is not the goal.
pub(super) fn random_case(family: Family, random: &mut RandomStream) -> (Puzzle, Vec<u16>) {
    loop {
        let puzzle = random_puzzle(family, random);
        let tiles = random_board(&puzzle, random);
        if Family::of(&puzzle) == family && tiles != puzzle.small_goal() {
            return (puzzle, tiles.into_iter().map(u16::from).collect());
        }
    }
}

/// A number from `low` to `high`, both included.
fn between(low: usize, high: usize, random: &mut RandomStream) -> usize {
    low + random.below(high + 1 - low)
}

/// How many rows and columns a puzzle of the family spans.
fn random_sides(family: Family, random: &mut RandomStream) -> [usize; 2] {
    let is_thin = random.below(8) == 0;
    match family {
        Family::Small if is_thin => [between(2, 4, random), between(5, 14, random)],
        Family::Small => [between(5, 7, random), between(5, 8, random)],
        Family::Large if is_thin => [between(3, 7, random), between(12, 24, random)],
        Family::Large => [between(8, 13, random), between(9, 13, random)],
        Family::Other => [between(3, 6, random), between(4, 7, random)],
    }
}

/// A puzzle that is usually of the family, but may turn out to be of another.
fn random_puzzle(family: Family, random: &mut RandomStream) -> Puzzle {
    let [rows, cols] = random_sides(family, random);
    let may_have_several_blanks = random.below(4) == 0;
    let mut walls = 0;
    let mut blanks = 1;
    if family == Family::Other {
        if may_have_several_blanks {
            walls = between(0, 3, random);
            blanks = between(2, 4, random);
        } else {
            walls = between(1, rows * cols / 6, random);
        }
    }
    let mut cells: Vec<(usize, usize)> = (0..rows * cols)
        .map(|place| (place / cols, place % cols))
        .collect();
    for _ in 0..walls {
        cells.remove(random.below(cells.len()));
    }
    // Most goals have their blanks last.
    let mut blank_cells: Vec<usize> = (0..cells.len()).rev().collect();
    if random.below(4) == 0 {
        random.shuffle(&mut blank_cells);
    }
    let shape = Shape::of_cells(&cells).unwrap();
    let puzzle = Puzzle::new(shape, &Goal::Last).unwrap();
    puzzle.with_blanks_at(&blank_cells[..blanks])
}

/// A solvable board that is either uniform, or a long random walk from the goal.
fn random_board(puzzle: &Puzzle, random: &mut RandomStream) -> Vec<u8> {
    let is_uniform = random.below(2) == 0;
    if is_uniform {
        let mut tiles = puzzle.goal();
        puzzle.draw(true, random, &mut tiles);
        return narrow(&tiles);
    }
    let mut tiles = puzzle.small_goal();
    let steps = tiles.len().pow(2) * between(1, 16, random) / 8;
    puzzle.random_walk(steps as u32, random, &mut tiles);
    tiles
}
