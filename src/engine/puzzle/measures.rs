//! Measures of a board that need no search: the heuristics of textbooks, exact at any size.
//!
//! A tile's *home* is its cell in the goal. A *line* is a row or a column.

use super::Puzzle;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    /// How many tiles are not at home.
    Misplaced,
    /// The sum of each tile's rows and columns from home.
    Manhattan,
    /// That sum, and two more for each tile that must leave its home's line to let others pass.
    LinearConflict,
}

/// A row and a column.
type Position = [u16; 2];

/// The blank's home, which is in no line.
const NOWHERE: Position = [u16::MAX; 2];

/// Measures the boards of one puzzle.
pub(crate) struct Measurer<'a> {
    puzzle: &'a Puzzle,
    /// The position of each cell, and of each tile's home.
    positions: Vec<Position>,
    homes: Vec<Position>,
    /// Scratch space: for each row and each column, the piles of [`stack_on`].
    piles: [Vec<Vec<u16>>; 2],
}

impl<'a> Measurer<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle) -> Self {
        let shape = puzzle.shape();
        let mut positions = Vec::with_capacity(puzzle.cells());
        let mut homes = vec![NOWHERE; puzzle.colours() + 1];
        for (cell, &tile) in puzzle.goal_numbers().iter().enumerate() {
            let (row, col) = shape.position(cell);
            positions.push([row as u16, col as u16]);
            if tile != 0 {
                homes[tile as usize] = positions[cell];
            }
        }
        Self {
            puzzle,
            positions,
            homes,
            piles: [shape.rows(), shape.cols()].map(|lines| vec![Vec::new(); lines]),
        }
    }

    pub(crate) fn puzzle(&self) -> &'a Puzzle {
        self.puzzle
    }

    #[inline]
    pub(crate) fn measure(&mut self, measure: Measure, tiles: &[u32]) -> u64 {
        match measure {
            Measure::Misplaced => self.puzzle.misplaced(tiles) as u64,
            Measure::Manhattan => self.manhattan(tiles),
            Measure::LinearConflict => self.manhattan(tiles) + 2 * self.conflicts(tiles),
        }
    }

    #[inline]
    fn manhattan(&self, tiles: &[u32]) -> u64 {
        let mut sum = 0;
        for (&tile, &[row, col]) in tiles.iter().zip(&self.positions) {
            let [home_row, home_col] = self.homes[tile as usize];
            let distance = u64::from(row.abs_diff(home_row)) + u64::from(col.abs_diff(home_col));
            sum += distance * u64::from(tile != 0);
        }
        sum
    }

    /// How many tiles must leave their lines. Those that stay in one are a longest subsequence that
    /// is in the goal's order.
    #[inline]
    fn conflicts(&mut self, tiles: &[u32]) -> u64 {
        for piles in self.piles.iter_mut().flatten() {
            piles.clear();
        }
        let mut conflicts = 0;
        // Reading order goes along each row, and also down each column.
        for (&tile, position) in tiles.iter().zip(&self.positions) {
            let home = self.homes[tile as usize];
            for axis in 0..2 {
                if home[axis] == position[axis] {
                    let piles = &mut self.piles[axis][usize::from(home[axis])];
                    conflicts += u64::from(stack_on(piles, home[1 - axis]));
                }
            }
        }
        conflicts
    }
}

/// A turn of patience sorting: `card` covers the lowest of the `tops` that is above it, or else
/// starts a pile. Returns whether it covers one. As many cards do as are outside a longest rising
/// subsequence.
#[inline]
fn stack_on(tops: &mut Vec<u16>, card: u16) -> bool {
    let pile = tops.partition_point(|&top| top < card);
    if pile == tops.len() {
        tops.push(card);
        return false;
    }
    tops[pile] = card;
    true
}

impl Puzzle {
    /// How many tiles of a board are not on a goal cell of theirs.
    #[inline]
    pub(crate) fn misplaced(&self, tiles: &[u32]) -> usize {
        let cells = tiles.iter().zip(self.goal_numbers());
        cells
            .filter(|&(&tile, &wanted)| tile != 0 && tile != wanted)
            .count()
    }
}
