//! Which moves a depth-first search may skip, as it reaches the same boards by earlier paths.

use super::automaton::Automaton;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Puzzle, Slide};

/// A way to skip moves.
pub(crate) enum Pruning {
    /// An automaton that rejects redundant paths, for one blank.
    Automaton(Automaton),
    /// Sleep sets, for several blanks. Moves on four different cells can be made in either order,
    /// so a move that was tried before a sibling *sleeps* below that sibling, until a move touches
    /// its cells. So does the move that would take the sibling back.
    Sleep,
}

/// What pruning remembers of the path to a node. That is the automaton's state, or else up to four
/// sleeping moves, latest first. Forgetting a sleeping move costs only time.
#[derive(Clone, Copy, Default)]
pub(super) struct PruningState(u64);

/// The cells that a sleeping move goes from and to.
type SleepingMove = [u8; 2];
const NO_MOVE: SleepingMove = [0, 0];

impl Pruning {
    /// The pruning that takes no search to set up. With one blank it only rules out taking a step
    /// back.
    pub(crate) fn basic(puzzle: &Puzzle) -> Self {
        if puzzle.blanks() == 1 {
            Self::Automaton(Automaton::without_steps_back(puzzle))
        } else {
            Self::Sleep
        }
    }

    /// The pruning that skips redundant paths of up to `length` moves if there is one blank. With
    /// several it is the same as [`Self::basic`].
    pub(crate) fn new(puzzle: &Puzzle, length: usize, observer: &dyn Observer) -> Result<Self> {
        if puzzle.blanks() == 1 {
            Ok(Self::Automaton(Automaton::new(puzzle, length, observer)?))
        } else {
            Ok(Self::Sleep)
        }
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Automaton(automaton) => automaton.bytes(),
            Self::Sleep => 0,
        }
    }

    /// Starts to load what is needed to list the moves of a node in this state.
    #[inline(always)]
    pub(super) fn prefetch(&self, pruning_state: PruningState) {
        if let Self::Automaton(automaton) = self {
            automaton.prefetch(pruning_state.automaton_state());
        }
    }
}

impl PruningState {
    /// The state of a root, with a blank on the cell `blank`.
    pub(super) fn start(pruning: &Pruning, blank: usize) -> Self {
        match pruning {
            Pruning::Automaton(automaton) => Self::of_automaton(automaton.start(blank)),
            Pruning::Sleep => Self(0),
        }
    }

    #[inline(always)]
    pub(super) fn of_automaton(state: u32) -> Self {
        Self(state.into())
    }

    #[inline(always)]
    pub(super) fn automaton_state(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn asleep(self) -> [SleepingMove; 4] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    pub(super) fn is_asleep(self, slide: Slide) -> bool {
        self.asleep().contains(&[slide.from, slide.to])
    }

    /// The sleeping moves below `slide`, whose siblings `earlier` are searched before it.
    #[inline(always)]
    pub(super) fn after(self, slide: Slide, earlier: &[Slide]) -> Self {
        // The step back always sleeps. The other three slots go to the earlier siblings and then to
        // the moves that slept before, unless `slide` touches their cells.
        let step_back = [slide.to, slide.from];
        let mut asleep = [step_back, NO_MOVE, NO_MOVE, NO_MOVE];
        let siblings = earlier.iter().map(|sibling| [sibling.from, sibling.to]);
        let untouched = siblings
            .chain(self.asleep())
            .filter(|cells| !cells.contains(&slide.from) && !cells.contains(&slide.to));
        for (slot, cells) in asleep[1..].iter_mut().zip(untouched) {
            *slot = cells;
        }
        Self(bytemuck::cast(asleep))
    }
}
