//! Which moves a depth-first search may skip, as it reaches the same boards by earlier paths.

use super::automaton::Automaton;
use crate::puzzle::{Move, Puzzle};
use crate::{Observer, Result};

pub(crate) enum Pruning {
    /// For one blank.
    Automaton(Automaton),
    /// For several. Moves on four different cells can be made in either order, so a move that was
    /// tried before a sibling *sleeps* below that sibling, until something touches its cells. So
    /// does the move that would take the sibling back.
    Sleep,
}

/// What pruning remembers of the path to a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Trail {
    /// The automaton's state.
    pub(super) state: u32,
    /// The cells of sleeping moves, latest first; `[0, 0]` is none. To forget one costs only time.
    asleep: [[u8; 2]; 4],
}

impl Pruning {
    /// With one blank, redundant paths of up to `length` moves are skipped.
    pub(crate) fn new(puzzle: &Puzzle, length: usize, observer: &dyn Observer) -> Result<Self> {
        if puzzle.blanks() == 1 {
            Automaton::new(puzzle, length, observer).map(Self::Automaton)
        } else {
            Ok(Self::Sleep)
        }
    }
}

impl Trail {
    pub(super) fn start(blank: usize) -> Self {
        Self { state: blank as u32, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn is_asleep(&self, step: Move) -> bool {
        self.asleep.contains(&[step.from, step.to])
    }

    /// The trail below `step`, whose siblings `earlier` are searched before it.
    #[inline(always)]
    pub(super) fn after(&self, step: Move, earlier: &[Move]) -> Self {
        let mut asleep = [[step.to, step.from], [0, 0], [0, 0], [0, 0]];
        let candidates = earlier.iter().map(|other| [other.from, other.to]).chain(self.asleep);
        let untouched = candidates.filter(|cells| !cells.contains(&step.from) && !cells.contains(&step.to));
        asleep[1..].iter_mut().zip(untouched).for_each(|(slot, cells)| *slot = cells);
        Self { state: 0, asleep }
    }
}
