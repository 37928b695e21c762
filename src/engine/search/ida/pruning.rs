//! Which moves a depth-first search may skip, as it reaches the same boards by earlier paths.

use super::automaton::Automaton;
use super::path_tree::{BLANK_BITS, Path};
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Puzzle, Renaming, Slide};

/// A way to skip moves.
pub(crate) enum Pruning {
    /// An automaton that rejects redundant paths, for one blank.
    Automaton(Automaton),
    /// Sleep sets, for several blanks. Moves on four different cells can be made in either order,
    /// so a move that was tried before a sibling *sleeps* below that sibling, until a move touches
    /// its cells. So does the move that would take the sibling back.
    Sleep,
}

/// What pruning remembers of the path to a node. That is the automaton's state, or else a
/// [`SleepSet`].
pub(super) type PruningState = u32;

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

    /// The state of a root, whose `path` is empty.
    pub(super) fn start(&self, path: Path) -> PruningState {
        match self {
            Self::Automaton(automaton) => automaton.start((path & BLANK_BITS) as usize),
            Self::Sleep => 0,
        }
    }
}

/// A move's place in the canonical order, which a case's `own_numbers` for the tiles decide.
#[inline(always)]
pub(super) fn own_rank(puzzle: &Puzzle, mut slide: Slide, own_numbers: Option<&Renaming>) -> usize {
    if let Some(renaming) = own_numbers {
        slide.tile = renaming.tile(slide.tile);
    }
    puzzle.canonical_rank(slide)
}

/// Lists the moves of one node at a time.
pub(super) struct MoveLister<'a> {
    puzzle: &'a Puzzle,
    pub(super) pruning: &'a Pruning,
    /// Scratch space for the moves of one node.
    slides: Vec<Slide>,
}

impl<'a> MoveLister<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, pruning: &'a Pruning) -> Self {
        Self {
            puzzle,
            pruning,
            slides: Vec::new(),
        }
    }

    /// Visits the moves that pruning allows on the board `tiles`, each with the state after it.
    /// They come in reverse canonical order, so that the first ends up on top of a stack.
    /// `own_numbers` renames the tiles to the numbers that decide that order.
    #[inline(always)]
    pub(super) fn for_each_move(
        &mut self,
        tiles: &[u8],
        path: Path,
        state: PruningState,
        own_numbers: Option<&Renaming>,
        mut visit: impl FnMut(Slide, PruningState),
    ) {
        let puzzle = self.puzzle;
        if let Pruning::Automaton(automaton) = self.pruning {
            let blank = (path & BLANK_BITS) as u8;
            for (direction, next_state) in automaton.moves(state) {
                let from = puzzle.links()[usize::from(blank)][direction.opposite() as usize];
                let slide = Slide {
                    tile: tiles[usize::from(from)],
                    from,
                    to: blank,
                    direction,
                };
                visit(slide, next_state);
            }
            return;
        }

        let slides = &mut self.slides;
        let asleep = SleepSet::unpack(state, puzzle);
        puzzle.slides_by_blank(tiles, slides);
        slides.retain(|&slide| !asleep.contains(slide));
        slides.sort_unstable_by_key(|&slide| own_rank(puzzle, slide, own_numbers));
        for (at, &slide) in slides.iter().enumerate().rev() {
            visit(slide, asleep.after(slide, &slides[..at]));
        }
    }
}

/// The moves that sleep at a node, latest first. Forgetting one costs only time, so it has just as
/// many as fit a [`PruningState`].
struct SleepSet {
    moves: [SleepingMove; 4],
    /// How many bits of a state each move has.
    width: u32,
}

#[derive(Clone, Copy, Default)]
struct SleepingMove {
    /// The cell that it goes from times four, plus its direction. The first cell has none above it,
    /// so 0 is no move.
    code: u32,
    cells: [u8; 2],
}

impl SleepingMove {
    #[inline(always)]
    fn of(slide: Slide) -> Self {
        Self {
            code: 4 * u32::from(slide.from) + slide.direction as u32,
            cells: [slide.from, slide.to],
        }
    }
}

impl SleepSet {
    #[inline(always)]
    fn unpack(mut state: PruningState, puzzle: &Puzzle) -> Self {
        let width = if puzzle.cells() <= 64 { 8 } else { 10 };
        let mut moves = [SleepingMove::default(); 4];
        for sleeping in &mut moves {
            let code = state % (1 << width);
            let from = code as usize / 4;
            let to = puzzle.links()[from][code as usize % 4];
            *sleeping = SleepingMove {
                code,
                cells: [from as u8, to],
            };
            state >>= width;
        }
        Self { moves, width }
    }

    #[inline(always)]
    fn contains(&self, slide: Slide) -> bool {
        let codes = self.moves.map(|sleeping| sleeping.code);
        codes.contains(&SleepingMove::of(slide).code)
    }

    /// The state below `slide`, whose siblings `earlier` are searched before it.
    #[inline(always)]
    fn after(&self, slide: Slide, earlier: &[Slide]) -> PruningState {
        // The step back always sleeps. The rest of the room goes to the earlier siblings and then
        // to the moves that slept before, unless `slide` touches their cells.
        let mut state = SleepingMove::of(slide.reversed()).code;
        let mut used_bits = self.width;
        let siblings = earlier.iter().copied().map(SleepingMove::of);
        for SleepingMove { code, cells } in siblings.chain(self.moves) {
            let is_touched = cells.contains(&slide.from) || cells.contains(&slide.to);
            if !is_touched && used_bits + self.width <= PruningState::BITS {
                state |= code << used_bits;
                used_bits += self.width;
            }
        }
        state
    }
}
