//! The levels of effort, and what each does.

use std::fmt;

use crate::engine::puzzle::MAX_SEARCHED_CELLS;

/// How much work an approximate search does, from 1 to 9. Each level takes two to three times as
/// long as the one before, and finds shorter solutions on the whole.
///
/// ```
/// use slidemill::Effort;
///
/// assert_eq!(Effort::new(5).map(Effort::level), Some(5));
/// assert_eq!(Effort::new(10), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Effort(u8);

impl Effort {
    /// The first release that finds the same solutions as this one. A run's identity has it, so
    /// that the rows of releases that find others are never mixed.
    pub const SOLUTIONS_SINCE: &str = "0.1.0";

    pub(super) const LEAST: Self = Self(1);

    /// The effort of this level, or `None` if it is not from 1 to 9.
    pub const fn new(level: u8) -> Option<Self> {
        if matches!(level, 1..=9) {
            Some(Self(level))
        } else {
            None
        }
    }

    /// Its level, from 1 to 9.
    pub fn level(self) -> u8 {
        self.0
    }

    /// This level's entry of a table that has one for each level.
    fn choose(self, by_level: [usize; 9]) -> usize {
        by_level[usize::from(self.0) - 1]
    }

    /// The width of a beam over a whole board of this many cells.
    pub(super) fn width(self, cells: usize) -> usize {
        let width = self.choose([24, 80, 256, 800, 2500, 7000, 20_000, 50_000, 140_000]);
        // A board below 6x6 needs less width. One above 10x10 gets less, as its beam goes on for
        // more moves.
        let for_small_board = width * cells / 36;
        let for_large_board = width * 100 / cells;
        width.min(for_small_board).min(for_large_board).max(24)
    }

    /// The most cells that a beam over a whole board solves reliably.
    pub(super) fn whole_board_cells(self) -> usize {
        if self.0 <= 2 { 144 } else { MAX_SEARCHED_CELLS }
    }

    /// The width of the beams that presort a large board and place its lines.
    pub(super) fn rolling_width(self) -> usize {
        self.choose([12, 32, 72, 160, 400, 1000, 2500, 6000, 15_000])
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
