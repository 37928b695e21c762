//! Which moves a depth-first search may skip, as it reaches the same boards by earlier paths.

use super::automaton::Automaton;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Puzzle, Slide};

pub(crate) enum Pruning {
    /// For one blank.
    Automaton(Automaton),
    /// Sleep sets, for several blanks. Moves on four different cells can be made in either order, so a
    /// move that was tried before a sibling *sleeps* below that sibling, until a move touches its
    /// cells. So does the move that would take the sibling back.
    Sleep,
}

/// What pruning remembers of the path to a node: the automaton's state, or the cells of up to four
/// sleeping moves, latest first. There `[0, 0]` is no move. Forgetting a sleeping move costs only time.
#[derive(Clone, Copy, Default)]
pub(super) struct PruningState(u64);

impl Pruning {
    /// The pruning that takes no search to set up. With one blank it only rules out taking a step back.
    pub(crate) fn basic(puzzle: &Puzzle) -> Self {
        if puzzle.blanks() == 1 {
            Self::Automaton(Automaton::without_steps_back(puzzle))
        } else {
            Self::Sleep
        }
    }

    /// With one blank, redundant paths of up to `length` moves are skipped.
    pub(crate) fn new(puzzle: &Puzzle, length: usize, observer: &dyn Observer) -> Result<Self> {
        if puzzle.blanks() == 1 {
            Automaton::new(puzzle, length, observer).map(Self::Automaton)
        } else {
            Ok(Self::Sleep)
        }
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        if let Self::Automaton(automaton) = self {
            automaton.bytes()
        } else {
            0
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, pruning_state: PruningState) {
        if let Self::Automaton(automaton) = self {
            automaton.prefetch(pruning_state.state());
        }
    }
}

impl PruningState {
    /// The state of a root, with a blank on the cell `blank`.
    pub(super) fn start(pruning: &Pruning, blank: usize) -> Self {
        match pruning {
            Pruning::Automaton(automaton) => Self::of_state(automaton.start(blank)),
            Pruning::Sleep => Self(0),
        }
    }

    #[inline(always)]
    pub(super) fn of_state(state: u32) -> Self {
        Self(state.into())
    }

    #[inline(always)]
    pub(super) fn state(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn asleep(self) -> [[u8; 2]; 4] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    pub(super) fn is_asleep(self, step: Slide) -> bool {
        self.asleep().contains(&[step.from, step.to])
    }

    /// The state below `step`, whose siblings `earlier` are searched before it.
    #[inline(always)]
    pub(super) fn after(self, step: Slide, earlier: &[Slide]) -> Self {
        let mut asleep = [[step.to, step.from], [0, 0], [0, 0], [0, 0]];
        let candidates = earlier
            .iter()
            .map(|other| [other.from, other.to])
            .chain(self.asleep());
        let untouched =
            candidates.filter(|cells| !cells.contains(&step.from) && !cells.contains(&step.to));
        asleep[1..]
            .iter_mut()
            .zip(untouched)
            .for_each(|(slot, cells)| *slot = cells);
        Self(bytemuck::cast(asleep))
    }
}
