//! The tables that a puzzle could have, and the memory that they take.
//!
//! A *pattern* is a set of tiles that has a table, and a *partition* is a list of patterns that has
//! each tile once. Those are for a classic puzzle. One with repeated tiles, or in the multi-tile
//! metric, has the tables of *colourings* instead.

use super::colourings::coarse_colourings;
use super::partitions::{catalogue, packable_complete_pattern, partitions};
use crate::engine::puzzle::Puzzle;
use crate::engine::search::{Colouring, Pattern};

/// The tables that a puzzle could have.
#[derive(Default)]
pub(super) struct Candidates {
    /// The pattern of all the tiles, if a table can hold it.
    pub(super) complete: Option<Pattern>,
    /// The ways to split the tiles into patterns, weakest first.
    pub(super) partitions: Vec<Vec<Pattern>>,
    /// The patterns of the last partition, followed by those of some further partitions. It is
    /// empty if the puzzle has no catalogue.
    pub(super) catalogue: Vec<Pattern>,
    /// The colouring whose table has every board's own distance, if a table can hold it.
    pub(super) exact: Option<Colouring>,
    /// The sets of colourings that give lower bounds, weakest first.
    pub(super) colourings: Vec<Vec<Colouring>>,
}

impl Candidates {
    /// The tables for a classic puzzle in standard form.
    pub(super) fn of_patterns(standard: &Puzzle) -> Self {
        let partitions = partitions(standard);
        let catalogue = match partitions.last() {
            Some(strongest) => catalogue(strongest),
            None => Vec::new(),
        };
        Self {
            complete: packable_complete_pattern(standard),
            partitions,
            catalogue,
            ..Self::default()
        }
    }

    /// The tables for a puzzle that is not classic.
    pub(super) fn of_colourings(puzzle: &Puzzle) -> Self {
        Self {
            exact: Colouring::exact(puzzle),
            colourings: coarse_colourings(puzzle),
            ..Self::default()
        }
    }
}

/// The memory that the tables of these patterns take. Each has a bitmap and an index, and those of
/// as many tiles share their index.
pub(super) fn held_bytes(patterns: &[Pattern]) -> f64 {
    let mut bytes = 0.0;
    for (at, pattern) in patterns.iter().enumerate() {
        let shares_index = patterns[..at]
            .iter()
            .any(|other| other.size() == pattern.size());
        let index_bytes = if shares_index {
            0.0
        } else {
            pattern.index_bytes()
        };
        bytes += pattern.bitmap_bytes() + index_bytes;
    }
    bytes
}

/// The most memory that building these tables takes at once. The search for a table needs a second
/// bitmap of its size.
pub(super) fn peak_bytes(patterns: &[Pattern]) -> f64 {
    let largest = patterns
        .iter()
        .map(Pattern::bitmap_bytes)
        .fold(0.0, f64::max);
    held_bytes(patterns) + largest
}

/// The memory that the tables of these colourings take.
pub(super) fn held_colour_bytes(colourings: &[Colouring]) -> f64 {
    colourings.iter().map(Colouring::boards).sum()
}

/// The most memory that building the tables of these colourings takes at once.
pub(super) fn peak_colour_bytes(colourings: &[Colouring]) -> f64 {
    let searches = colourings.iter().map(Colouring::search_bytes);
    held_colour_bytes(colourings) + searches.fold(0.0, f64::max)
}
