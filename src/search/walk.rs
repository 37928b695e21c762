//! Walks boards home through a table, each time by a move that leads nearer.

use crate::cpu::accelerated;
use crate::puzzle::{Compass, Packed, Puzzle, Slide};

/// A table that can tell a nearer neighbour from a farther one.
pub(crate) trait Guide {
    /// Where a board's entry is.
    type Mark: Copy;

    /// The mark of `board` after `step`, given its mark before.
    fn mark_after(&self, mark: &Self::Mark, board: Packed, step: Slide) -> Self::Mark;

    /// Starts an entry on its way from memory. One that misses the TLB holds up all behind it, so
    /// call this for many marks back to back.
    fn prefetch(&self, mark: &Self::Mark);

    /// Whether the marked board is at `depth`, given that it is there or two steps farther.
    fn is_at(&self, mark: &Self::Mark, depth: u32) -> bool;
}

/// A board on its way home.
#[derive(Clone, Copy)]
pub(crate) struct Walker<M> {
    /// The caller's name for it.
    pub(crate) id: usize,
    pub(crate) board: Packed,
    /// Its distance from the goal, or as much of that as the guide needs. It wraps.
    pub(crate) depth: u32,
    /// How many steps it has made.
    pub(crate) steps: u32,
    pub(crate) mark: M,
    /// The moves not tried yet, and the one being tried.
    untried: u64,
    trial: (Slide, M),
    /// The moves to try before the others.
    homeward: u64,
}

impl<M: Copy> Walker<M> {
    #[inline(always)]
    pub(crate) fn new(id: usize, board: Packed, depth: u32, mark: M) -> Self {
        Self { id, board, depth, steps: 0, mark, untried: 0, homeward: 0, trial: (Slide::default(), mark) }
    }

    #[inline(always)]
    fn try_next(&mut self, puzzle: &Puzzle, guide: &impl Guide<Mark = M>) {
        assert_ne!(self.untried, 0, "a table shows no way home");
        let likely = self.untried & self.homeward;
        let bit = std::hint::select_unpredictable(likely != 0, likely, self.untried).trailing_zeros();
        let step = puzzle.move_of_bit(self.board, bit as usize);
        self.untried ^= 1 << bit;
        self.trial = (step, guide.mark_after(&self.mark, self.board, step));
    }
}

/// Walks each board until it is home or `should_pause` says so of its new depth, and tells `record`
/// of each step. Their paths are canonical, unless a `compass` is given to save reads. The walkers
/// end in any order.
///
/// They take turns, one table read each, so that the reads overlap.
pub(crate) fn walk<G: Guide>(
    puzzle: &Puzzle,
    guide: &G,
    compass: Option<&Compass>,
    walkers: &mut [Walker<G::Mark>],
    should_pause: impl Fn(u32) -> bool,
    mut record: impl FnMut(usize, Slide),
) {
    let goal = Packed::new(puzzle.goal_numbers());
    accelerated(
        #[inline(always)]
        || {
            let mut active = 0;
            for at in 0..walkers.len() {
                let walker = &mut walkers[at];
                if walker.board != goal {
                    if let Some(compass) = compass.filter(|_| walker.steps == 0) {
                        walker.homeward = compass.moves(walker.board);
                    }
                    walker.untried = puzzle.move_set(walker.board);
                    walker.try_next(puzzle, guide);
                    walkers.swap(at, active);
                    active += 1;
                }
            }
            while active > 0 {
                walkers[..active].iter().for_each(|walker| guide.prefetch(&walker.trial.1));
                let mut at = 0;
                while at < active {
                    let walker = &mut walkers[at];
                    let (step, mark) = walker.trial;
                    let nearer = walker.depth.wrapping_sub(1);
                    // The last move left must be the one, so its entry need not be read.
                    if walker.untried == 0 || guide.is_at(&mark, nearer) {
                        record(walker.id, step);
                        (walker.board, walker.mark, walker.depth) = (walker.board.after(step), mark, nearer);
                        walker.steps += 1;
                        walker.homeward =
                            compass.map_or(0, |compass| compass.moves_after(walker.homeward, step));
                        if walker.board == goal || should_pause(nearer) {
                            active -= 1;
                            walkers.swap(at, active);
                            continue;
                        }
                        walker.untried =
                            puzzle.move_set(walker.board) & !(1 << puzzle.canonical_rank(step.reversed()));
                    }
                    walker.try_next(puzzle, guide);
                    at += 1;
                }
            }
        },
    );
}
