//! The levels of effort, and the passes that they are made of.

use std::fmt;

/// The narrowest beam over a whole board that is of any use.
const MIN_WIDTH: usize = 24;

/// How much work an approximate search does, from 1 to 9. Each level does all that the one before
/// does, and then tries again with wider beams. So it takes two to three times as long, and its
/// solution is never longer.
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
    pub const SOLUTIONS_SINCE: &str = "0.2.0";

    pub(crate) const LEAST: Self = Self(1);
    /// The level that suits most work.
    pub(crate) const USUAL: Self = Self(5);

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
}

impl fmt::Display for Effort {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// One try at a board, with beams of one width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pass {
    /// The width of its beams on boards from 6x6 to 10x10. The other widths follow from it.
    width: usize,
}

impl Pass {
    /// The passes of the levels. Level 5 runs the first five. The last is only for boards on which
    /// the others are in doubt.
    pub(super) const OF_LEVELS: [Self; 10] = [
        Self::FIRST,
        Self { width: 32 },
        Self { width: 90 },
        Self { width: 260 },
        Self { width: 750 },
        Self { width: 2100 },
        Self { width: 6000 },
        Self { width: 17_000 },
        Self { width: 50_000 },
        Self { width: 150_000 },
    ];
    /// The quickest pass. On a rectangle it searches only from the board.
    pub(crate) const FIRST: Self = Self { width: MIN_WIDTH };

    /// The widest pass that is of any use on a board of this many cells. On a large one, a pass
    /// beyond those of the levels takes many minutes and gains next to nothing.
    pub(crate) fn widest(cells: usize) -> Self {
        let width = if cells <= 64 { 1_500_000 } else { 50_000 };
        Self { width }
    }

    /// The pass that is this many times as wide.
    pub(crate) fn widened(self, times: f64) -> Self {
        Self {
            width: (self.width as f64 * times) as usize,
        }
    }

    /// The pass whose beams are about this wide on a small board of this many cells.
    pub(crate) fn with_beam_width(beam_width: usize, cells: usize) -> Self {
        Self {
            width: beam_width * 36 / cells.min(36),
        }
    }

    /// The width of a beam over a whole board of this many cells.
    pub(super) fn beam_width(self, cells: usize) -> usize {
        // A small board needs less width. A large one gets less, as its beam goes on for more
        // moves, and its nodes take longer to copy.
        let width = match cells {
            ..=36 => self.width * cells / 36,
            37..=100 => self.width,
            101..=256 => self.width * 100 / cells,
            _ => self.width * 50 / cells,
        };
        width.max(MIN_WIDTH)
    }

    /// The width of the beams that presort a large board and place its lines. They look only a few
    /// dozen moves ahead, and so gain little from being wide.
    pub(super) fn rolling_width(self) -> usize {
        if self == Self::FIRST {
            12
        } else {
            6 * self.width.isqrt()
        }
    }

    /// The width of the beams that solve stretches of a solution again.
    pub(super) fn stretch_width(self) -> usize {
        (self.width / 8).max(MIN_WIDTH)
    }
}
