//! Puzzles to test on. The tests compare the rules with plain searches.

mod exactness;
mod sampling;

use std::collections::BTreeSet;

use crate::engine::puzzle::{Puzzle, RandomStream, Shape, widen};
use crate::engine::testing::{Cells, outline, random_cells, random_colours};

/// The puzzle whose goal has the tiles in order, and then the blanks.
fn ordered(cells: &Cells, blanks: usize) -> Puzzle {
    let positions: Vec<(usize, usize)> = cells.iter().copied().collect();
    let mut goal: Vec<u32> = (1..=(cells.len() - blanks) as u32).collect();
    goal.resize(cells.len(), 0);
    Puzzle::assemble(Shape::of_cells(&positions).unwrap(), goal, None)
}

/// The puzzle with a random goal.
fn shuffled(cells: &Cells, blanks: usize, random: &mut RandomStream) -> Puzzle {
    let puzzle = ordered(cells, blanks);
    let mut goal = puzzle.goal_numbers().to_vec();
    random.shuffle(&mut goal);
    Puzzle::assemble(puzzle.shape().clone(), goal, None)
}

/// A puzzle as it is, and with the rule that it would have if it were large.
fn as_small_and_large(puzzle: &Puzzle) -> [Puzzle; 2] {
    let large = Puzzle::assemble(puzzle.shape().clone(), puzzle.goal_numbers().to_vec(), None);
    large.0.rule.get_or_init(|| large.find_rule(false).into());
    [puzzle.clone(), large]
}

/// A puzzle with one blank, whose tiles are drawn from so many `colours`.
fn coloured(cells: &Cells, colours: usize, random: &mut RandomStream) -> Puzzle {
    random_colours(ordered(cells, 1).shape().clone(), colours, random)
}

/// Every connected shape of `size` cells, one for each class of turns and reflections.
fn polyominoes(size: usize) -> BTreeSet<Cells> {
    if size == 1 {
        return BTreeSet::from([outline("#")]);
    }
    let mut shapes = BTreeSet::new();
    for smaller in polyominoes(size - 1) {
        // The shift leaves room for a new cell above and on the left.
        let cells: Cells = smaller
            .iter()
            .map(|&(row, col)| (row + 1, col + 1))
            .collect();
        for &(row, col) in &cells {
            for neighbour in [
                (row - 1, col),
                (row + 1, col),
                (row, col - 1),
                (row, col + 1),
            ] {
                let mut grown = cells.clone();
                if grown.insert(neighbour) {
                    shapes.insert(least_form(&grown));
                }
            }
        }
    }
    shapes
}

/// The least of a shape's turns and reflections. No row or column may be above its count of cells.
fn least_form(cells: &Cells) -> Cells {
    let size = cells.len();
    let mut forms = Vec::new();
    let mut turned = cells.clone();
    for _ in 0..4 {
        turned = turned.iter().map(|&(row, col)| (col, size - row)).collect();
        let mirrored = turned.iter().map(|&(row, col)| (col, row)).collect();
        forms.push(at_top_left(&turned));
        forms.push(at_top_left(&mirrored));
    }
    forms.into_iter().min().unwrap()
}

/// A shape, shifted until it touches the first row and the first column.
fn at_top_left(cells: &Cells) -> Cells {
    let top = cells.iter().map(|&(row, _)| row).min().unwrap();
    let left = cells.iter().map(|&(_, col)| col).min().unwrap();
    cells
        .iter()
        .map(|&(row, col)| (row - top, col - left))
        .collect()
}
