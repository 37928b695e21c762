//! Puzzles to test on. The tests compare the rules with plain searches.

mod exactness;
mod sampling;

use std::collections::BTreeSet;

use crate::engine::puzzle::{Puzzle, RandomStream, Shape};
use crate::engine::testing::{Cells, outline, random_cells};

/// The puzzle whose goal has the tiles in order, and then the blanks.
fn ordered(cells: &Cells, blanks: usize) -> Puzzle {
    let mut goal = Vec::from_iter(1..=(cells.len() - blanks) as u32);
    goal.resize(cells.len(), 0);
    Puzzle::assemble(
        Shape::of_cells(&Vec::from_iter(cells.iter().copied())).unwrap(),
        goal,
        None,
    )
}

fn shuffled(cells: &Cells, blanks: usize, random: &mut RandomStream) -> Puzzle {
    let puzzle = ordered(cells, blanks);
    let mut goal = puzzle.goal_numbers().to_vec();
    random.shuffle(&mut goal);
    Puzzle::assemble(puzzle.shape().clone(), goal, None)
}

/// A puzzle as it is, and with the rule that it would have if it were large.
fn as_small_and_large(puzzle: &Puzzle) -> [Puzzle; 2] {
    let large = Puzzle::assemble(puzzle.shape().clone(), puzzle.goal_numbers().to_vec(), None);
    large.0.rule.get_or_init(|| large.find_rule(false));
    [puzzle.clone(), large]
}

fn widen(board: &[u8]) -> Vec<u32> {
    board.iter().map(|&tile| tile.into()).collect()
}

/// Every connected shape of `size` cells, one for each class of turns and reflections.
fn polyominoes(size: usize) -> BTreeSet<Cells> {
    if size == 1 {
        return BTreeSet::from([outline("#")]);
    }
    let least_form = |cells: Cells| {
        let form = |choice: u8| {
            let flip = |bit: u8, at: usize| if choice & bit == 0 { at } else { size - at };
            let flipped = cells.iter().map(|&(row, col)| (flip(1, row), flip(2, col)));
            let turned = flipped.map(|(row, col)| {
                if choice & 4 == 0 {
                    (row, col)
                } else {
                    (col, row)
                }
            });
            let (top, left) = turned
                .clone()
                .fold((size, size), |(r, c), (row, col)| (r.min(row), c.min(col)));
            Cells::from_iter(turned.map(|(row, col)| (row - top, col - left)))
        };
        (0..8).map(form).min().unwrap()
    };
    let mut shapes = BTreeSet::new();
    for smaller in polyominoes(size - 1) {
        let cells = Cells::from_iter(smaller.iter().map(|&(row, col)| (row + 1, col + 1)));
        let around = cells
            .iter()
            .flat_map(|&(r, c)| [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]);
        let grown = around
            .filter(|cell| !cells.contains(cell))
            .map(|cell| &cells | &Cells::from([cell]));
        shapes.extend(grown.map(least_form));
    }
    shapes
}
