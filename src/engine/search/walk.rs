//! Walks boards to the goal through a table of distances, each time by a move that leads nearer.

use crate::base::cpu::accelerated;
use crate::engine::puzzle::{CloserMoves, Packed, Puzzle, Renaming, Slide, ones};

/// A table that can tell a nearer neighbour from a farther one.
pub(crate) trait DistanceTable {
    /// Where a board's entry is.
    type Entry: Copy;

    /// The entry of `board` after `step`, given its entry before.
    fn entry_after(&self, entry: &Self::Entry, board: Packed, step: Slide) -> Self::Entry;

    /// Starts to load an entry from memory. A prefetch that misses the TLB delays all that follows it,
    /// so call this for many entries in a row.
    fn prefetch(&self, entry: &Self::Entry);

    /// Whether the entry's board is at `depth`, given that it is there or two steps farther.
    fn is_at(&self, entry: &Self::Entry, depth: u32) -> bool;
}

/// The order in which a walker tries its moves. It takes the first that leads nearer.
#[derive(Clone, Copy)]
pub(crate) enum MoveOrder<'a> {
    Canonical,
    /// The canonical order once the tiles are renamed, by the entry at the walker's id. It is only
    /// for several blanks, as with one the order ignores the tiles.
    Renamed(&'a [Renaming]),
    /// Moves that bring a tile nearer its goal cell come first. That saves reads where any shortest
    /// path will do.
    CloserFirst(&'a CloserMoves),
}

/// A board that is being walked to the goal.
#[derive(Clone, Copy)]
pub(crate) struct Walker<M> {
    /// The caller's name for it.
    pub(crate) id: usize,
    pub(crate) board: Packed,
    /// Its distance from the goal. A table that needs only the lowest bits lets it wrap.
    pub(crate) depth: u32,
    /// How many steps it has made.
    pub(crate) steps: u32,
    pub(crate) entry: M,
    /// The moves not tried yet, and the one being tried.
    untried: u64,
    trial: (Slide, M),
    /// The moves to try before the others.
    preferred: u64,
}

impl<M: Copy> Walker<M> {
    #[inline(always)]
    pub(crate) fn new(id: usize, board: Packed, depth: u32, entry: M) -> Self {
        Self {
            id,
            board,
            depth,
            steps: 0,
            entry,
            untried: 0,
            preferred: 0,
            trial: (Slide::default(), entry),
        }
    }

    #[inline(always)]
    fn try_next(
        &mut self,
        puzzle: &Puzzle,
        table: &impl DistanceTable<Entry = M>,
        order: MoveOrder,
    ) {
        assert_ne!(
            self.untried, 0,
            "a table has no move that leads nearer the goal"
        );
        let likely = self.untried & self.preferred;
        let bit =
            match order {
                MoveOrder::Renamed(renamings) => first_renamed(self.untried, &renamings[self.id]),
                _ => std::hint::select_unpredictable(likely != 0, likely, self.untried)
                    .trailing_zeros() as usize,
            };
        let step = puzzle.move_of_bit(self.board, bit);
        self.untried ^= 1 << bit;
        self.trial = (step, table.entry_after(&self.entry, self.board, step));
    }
}

/// The bit of the first move in a set, once the tiles are renamed.
#[inline(never)]
fn first_renamed(moves: u64, renaming: &Renaming) -> usize {
    ones(moves)
        .min_by_key(|bit| renaming.tile((bit / 4) as u8))
        .unwrap_or(0)
}

/// Walks each board until it is the goal or `should_pause` is true of its new depth, and tells `record`
/// of each step. It leaves `walkers` in any order.
///
/// They take turns, one table read each, so that the reads overlap.
pub(crate) fn walk<G: DistanceTable>(
    puzzle: &Puzzle,
    table: &G,
    order: MoveOrder,
    walkers: &mut [Walker<G::Entry>],
    should_pause: impl Fn(u32) -> bool,
    mut record: impl FnMut(usize, Slide),
) {
    let goal = Packed::new(puzzle.goal_numbers());
    let closer = if let MoveOrder::CloserFirst(closer) = order {
        Some(closer)
    } else {
        None
    };
    accelerated(
        #[inline(always)]
        || {
            let mut active = 0;
            for at in 0..walkers.len() {
                let walker = &mut walkers[at];
                if walker.board != goal {
                    if let Some(closer) = closer.filter(|_| walker.steps == 0) {
                        walker.preferred = closer.moves(walker.board);
                    }
                    walker.untried = puzzle.move_set(walker.board);
                    walkers.swap(at, active);
                    active += 1;
                }
            }
            while active > 0 {
                // This loop has no branch that could be mispredicted, so its reads of the index overlap.
                for walker in &mut walkers[..active] {
                    walker.try_next(puzzle, table, order);
                }
                walkers[..active]
                    .iter()
                    .for_each(|walker| table.prefetch(&walker.trial.1));
                let mut at = 0;
                while at < active {
                    let walker = &mut walkers[at];
                    let (step, entry) = walker.trial;
                    let nearer = walker.depth.wrapping_sub(1);
                    // The last move left must lead nearer, so its entry need not be read.
                    if walker.untried == 0 || table.is_at(&entry, nearer) {
                        record(walker.id, step);
                        (walker.board, walker.entry, walker.depth) =
                            (walker.board.after(step), entry, nearer);
                        walker.steps += 1;
                        walker.preferred =
                            closer.map_or(0, |closer| closer.moves_after(walker.preferred, step));
                        if walker.board == goal || should_pause(nearer) {
                            active -= 1;
                            walkers.swap(at, active);
                            continue;
                        }
                        walker.untried = puzzle.move_set(walker.board)
                            & !(1 << puzzle.canonical_rank(step.reversed()));
                    }
                    at += 1;
                }
            }
        },
    );
}
