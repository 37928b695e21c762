//! A proved lower bound that needs no tables, so that it is the same whatever the cache holds.

use super::MAX_SIDE;
use super::distances::Distances;
use crate::engine::puzzle::{MAX_SEARCHED_CELLS, Measure, Measurer, Puzzle, Shape};
use crate::engine::search::ida::LinearConflicts;

/// The cell of a tile, and its goal cell.
#[derive(Clone, Copy)]
struct Journey {
    cell: usize,
    home: usize,
}

/// No solution of this solvable board is shorter. The bound has the parity of every solution.
///
/// Moves up and down are counted apart from the others, by the better of two bounds: Manhattan
/// distance with linear conflicts, and inversion distance. Where there are walls, the tiles' ways
/// around them are a third bound. Only the first is for repeated tiles.
pub(crate) fn lower_bound(puzzle: &Puzzle, tiles: &[u32]) -> u32 {
    let shape = puzzle.shape();
    // The stronger bounds would take too long.
    if shape.rows().max(shape.cols()) > MAX_SIDE {
        return manhattan_distance(puzzle, tiles);
    }
    let by_conflicts = LinearConflicts::new(puzzle).by_axis(tiles);
    if puzzle.has_repeated_tiles() {
        return by_conflicts.iter().sum();
    }
    let journeys = journeys(puzzle, tiles);
    let mut bound = 0;
    for (axis, moves) in by_conflicts.into_iter().enumerate() {
        // The moves along an axis have the parity of the Manhattan distance, so any more come in
        // pairs.
        let more_moves = inversion_distance(shape, &journeys, axis).saturating_sub(moves);
        bound += moves + more_moves.next_multiple_of(2);
    }
    if !shape.is_rectangle() && tiles.len() <= MAX_SEARCHED_CELLS {
        let distances = Distances::new(puzzle);
        let around_walls: usize = journeys
            .iter()
            .map(|journey| distances.between(journey.cell, journey.home))
            .sum();
        bound = bound.max(around_walls as u32);
    }
    bound
}

/// The journey of each tile of a board. Blanks have none.
fn journeys(puzzle: &Puzzle, tiles: &[u32]) -> Vec<Journey> {
    let mut homes = vec![0; puzzle.tiles() + 1];
    for (cell, &tile) in puzzle.goal_numbers().iter().enumerate() {
        homes[tile as usize] = cell;
    }
    let mut journeys = Vec::with_capacity(puzzle.tiles());
    for (cell, &tile) in tiles.iter().enumerate() {
        if tile != 0 {
            journeys.push(Journey {
                cell,
                home: homes[tile as usize],
            });
        }
    }
    journeys
}

/// The sum of the rows and columns that the tiles have to go, or if that is too great for the type,
/// a lower number of the same parity.
fn manhattan_distance(puzzle: &Puzzle, tiles: &[u32]) -> u32 {
    if puzzle.has_repeated_tiles() {
        // Only the blank has one goal cell, so its own distance must do.
        let position = |board: &[u32]| {
            let blank = board.iter().position(|&tile| tile == 0);
            puzzle.shape().position(blank.unwrap_or(0))
        };
        let (row, col) = position(tiles);
        let (goal_row, goal_col) = position(puzzle.goal_numbers());
        return (row.abs_diff(goal_row) + col.abs_diff(goal_col)) as u32;
    }
    let sum = Measurer::new(puzzle).measure(Measure::Manhattan, tiles);
    sum.min((1 << 31) + sum % 2) as u32
}

/// A bound on the moves up and down (`axis` 0) or sideways (1), which is strong on thin boards.
///
/// An *inversion* is two tiles that are in the other order than in the goal, when the board is read
/// by rows. Only a move up or down takes a tile past others, and past fewer than a row has, so it
/// undoes only so many inversions. Reading by columns says as much of the moves sideways.
fn inversion_distance(shape: &Shape, journeys: &[Journey], axis: usize) -> u32 {
    let area = shape.rows() * shape.cols();
    let line_length = if axis == 0 {
        shape.cols()
    } else {
        shape.rows()
    };
    let place_in_reading = |cell| {
        let (row, col) = shape.position(cell);
        if axis == 0 {
            row * line_length + col
        } else {
            col * line_length + row
        }
    };
    let mut homes = vec![None; area];
    for journey in journeys {
        homes[place_in_reading(journey.cell)] = Some(place_in_reading(journey.home));
    }
    let most_passed_by_a_move = line_length.max(2) as u32 - 1;
    inversions(homes.into_iter().flatten(), area).div_ceil(most_passed_by_a_move)
}

/// How many pairs of some distinct numbers below `limit` are out of order.
fn inversions(numbers: impl Iterator<Item = usize>, limit: usize) -> u32 {
    // This has a bit for each number so far. Each number is out of order with the greater of those.
    let mut seen = vec![0_u64; limit.div_ceil(64)];
    let mut count = 0;
    for number in numbers {
        let word = number / 64;
        let bit = number % 64;
        let in_same_word = (seen[word] >> bit).count_ones();
        let in_later_words: u32 = seen[word + 1..].iter().map(|word| word.count_ones()).sum();
        count += in_same_word + in_later_words;
        seen[word] |= 1 << bit;
    }
    count
}
