//! A proved lower bound that needs no tables, so that it is the same whatever the cache holds.

use super::distances::Distances;
use crate::engine::puzzle::{MAX_SEARCHED_CELLS, Puzzle};
use crate::engine::search::ida::LinearConflicts;

/// No solution of this solvable board is shorter. The bound has the parity of every solution.
///
/// Moves up and down are counted apart from the others, by the better of two bounds. One is Manhattan
/// distance with linear conflicts. The other is inversion distance, which is strong on thin boards: in
/// reading order, only a move up or down takes a tile past others, and past fewer than a row has. Where
/// there are walls, the tiles' ways around them are a third bound.
pub(crate) fn lower_bound(puzzle: &Puzzle, tiles: &[u32]) -> u32 {
    let (shape, conflicts) = (puzzle.shape(), LinearConflicts::new(puzzle).by_axis(tiles));
    let mut homes = vec![0; puzzle.tiles() + 1];
    puzzle
        .goal_numbers()
        .iter()
        .enumerate()
        .for_each(|(cell, &tile)| homes[tile as usize] = cell);
    let placed = || {
        tiles
            .iter()
            .enumerate()
            .filter(|(_, tile)| **tile != 0)
            .map(|(cell, &tile)| (cell, homes[tile as usize]))
    };
    let by_axis = [0, 1].map(|axis| {
        let (line_length, area) = (
            [shape.cols(), shape.rows()][axis],
            shape.rows() * shape.cols(),
        );
        let place = |cell| {
            let position = <[usize; 2]>::from(shape.position(cell));
            position[axis] * line_length + position[1 - axis]
        };
        let mut order = vec![None; area];
        placed().for_each(|(cell, home)| order[place(cell)] = Some(place(home)));
        let moves =
            inversions(order.into_iter().flatten(), area).div_ceil(line_length.max(2) as u32 - 1);
        conflicts[axis] + moves.saturating_sub(conflicts[axis]).next_multiple_of(2)
    });
    let distances = (!shape.is_rectangle() && tiles.len() <= MAX_SEARCHED_CELLS)
        .then(|| Distances::new(puzzle));
    let around_walls = distances.map(|distances| {
        placed()
            .map(|(cell, home)| distances.between(cell, home) as u32)
            .sum()
    });
    (by_axis[0] + by_axis[1]).max(around_walls.unwrap_or(0))
}

/// How many pairs of some distinct numbers below `bound` are out of order.
fn inversions(numbers: impl Iterator<Item = usize>, bound: usize) -> u32 {
    let mut seen = vec![0_u64; bound.div_ceil(64)];
    let greater_before = numbers.map(|number| {
        let (word, bit) = (number / 64, number % 64);
        let in_word = (seen[word] >> bit).count_ones();
        seen[word] |= 1 << bit;
        in_word
            + seen[word + 1..]
                .iter()
                .map(|word| word.count_ones())
                .sum::<u32>()
    });
    greater_before.sum()
}
