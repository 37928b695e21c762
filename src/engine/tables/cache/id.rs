//! What tells one stored table from another.

use xxhash_rust::xxh3::xxh3_64;

use super::PREFIX;
use crate::engine::puzzle::{Metric, Puzzle};
use crate::engine::search::{Colouring, Pattern};

/// The format version of a table with a bit for each state of a pattern.
pub(super) const PATTERN_VERSION: u32 = 1;
/// The format version of a table with a byte for each board of a colouring.
pub(super) const COLOURING_VERSION: u32 = 2;

/// A table, whether it is stored or not.
pub(in crate::engine::tables) struct TableId {
    pub(super) version: u32,
    /// Its pattern or its colouring, as its header has it.
    pub(super) drawing: String,
    /// The [`puzzle_name`] of its puzzle.
    puzzle: String,
    /// What it is called in messages.
    pub(super) title: String,
    /// About how long it takes one core to build.
    pub(in crate::engine::tables) seconds: f64,
}

impl TableId {
    pub(in crate::engine::tables) fn of_pattern(pattern: &Pattern) -> Self {
        let puzzle = puzzle_name(pattern.standard());
        let title = if pattern.is_complete() {
            format!("the complete {puzzle} table")
        } else {
            format!("a {puzzle} table of {} tiles", pattern.size())
        };
        Self {
            version: PATTERN_VERSION,
            drawing: pattern.to_string(),
            puzzle,
            title,
            seconds: pattern.seconds(),
        }
    }

    pub(in crate::engine::tables) fn of_colouring(colouring: &Colouring) -> Self {
        let puzzle = colouring.puzzle();
        Self {
            version: COLOURING_VERSION,
            drawing: colouring.to_string(),
            puzzle: puzzle_name(puzzle),
            title: format!("a {} table of {} colours", puzzle.shape(), puzzle.colours()),
            seconds: colouring.seconds(),
        }
    }

    pub(super) fn file_name(&self) -> String {
        let hash = xxh3_64(self.drawing.as_bytes());
        format!("{PREFIX}{}-{hash:016x}.table", self.puzzle)
    }
}

/// What the files of a puzzle's tables are named after, such as `4x4` or `4x4-multi`.
pub(crate) fn puzzle_name(puzzle: &Puzzle) -> String {
    match puzzle.metric() {
        Metric::Single => puzzle.shape().to_string(),
        Metric::Multi => format!("{}-multi", puzzle.shape()),
    }
}
