//! Goals that differ only in what their tiles are called.
//!
//! Distances do not depend on the tiles' names. So a board of one goal can be renamed into a board
//! of any other goal with the same [`Layout`], and be solved with that goal's tables.

use std::sync::Arc;

use super::{MAX_SEARCHED_CELLS, Metric, Puzzle, Shape, Step, blank_cells};

/// All that distances depend on: a shape that is small enough to search, the cells that hold
/// blanks, those that hold alike tiles, and the metric.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    shape: Arc<Shape>,
    blanks: BlankCells,
    /// The tiles, [in order of appearance](in_order_of_appearance). It is empty if they all differ.
    colours: Vec<u32>,
    metric: Metric,
}

impl Layout {
    /// The layout of a board of `puzzle`, such as its goal.
    pub(crate) fn new(puzzle: &Puzzle, tiles: &[u32]) -> Self {
        let mut colours = Vec::new();
        if puzzle.has_repeated_tiles() {
            colours = in_order_of_appearance(tiles);
        }
        Self {
            shape: puzzle.0.shape.clone(),
            blanks: BlankCells::of(tiles),
            colours,
            metric: puzzle.metric(),
        }
    }
}

/// A searchable board with its tiles renumbered from 1, in the order in which they first appear.
pub(crate) fn in_order_of_appearance(tiles: &[u32]) -> Vec<u32> {
    let mut numbers = [0; MAX_SEARCHED_CELLS];
    let mut count = 0;
    let mut renumbered = Vec::with_capacity(tiles.len());
    for &tile in tiles {
        let number = &mut numbers[tile as usize];
        if tile != 0 && *number == 0 {
            count += 1;
            *number = count;
        }
        renumbered.push(*number);
    }
    renumbered
}

/// A bit for each cell that holds a blank, on a board of at most 256 cells. Each word has 64 cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct BlankCells(u64, u64, u64, u64);

impl BlankCells {
    #[inline]
    pub(crate) fn of(tiles: &[u32]) -> Self {
        let mut chunks = tiles.chunks(64);
        let mut next_word = || chunks.next().map_or(0, blank_cells);
        Self(next_word(), next_word(), next_word(), next_word())
    }
}

/// The new number of each tile, indexed by its old number. A blank stays 0.
#[derive(Clone)]
pub(crate) struct Renaming([u8; MAX_SEARCHED_CELLS]);

impl Renaming {
    /// The renaming that turns one goal into another of the same layout.
    pub(crate) fn new(from: &Puzzle, to: &Puzzle) -> Self {
        let mut numbers = [0; MAX_SEARCHED_CELLS];
        for (&old, &new) in from.goal_numbers().iter().zip(to.goal_numbers()) {
            numbers[old as usize] = new as u8;
        }
        Self(numbers)
    }

    /// A tile's new number.
    #[inline(always)]
    pub(crate) fn tile(&self, number: u8) -> u8 {
        self.0[usize::from(number)]
    }

    /// A board with its tiles renamed.
    pub(crate) fn board(&self, tiles: &[u32]) -> Vec<u8> {
        tiles.iter().map(|&tile| self.tile(tile as u8)).collect()
    }

    /// Renames the tile of each move of a path.
    pub(crate) fn apply_to(&self, path: &mut [Step]) {
        for step in path {
            *step = Step::new(self.tile(step.tile() as u8).into(), step.direction());
        }
    }
}
