//! Walks boards to the goal through a table of distances, each time by a move that leads nearer.
//!
//! A board's *entry* says where the table has its distance. A set of moves is a word with a bit for
//! each, and a move's bit is its rank in the canonical order.

use std::hint::select_unpredictable;

use crate::base::cpu::accelerated;
use crate::engine::puzzle::{CloserMoves, Packed, Puzzle, Renaming, Slide, ones};

/// A table that can tell a nearer neighbour from a farther one.
pub(crate) trait DistanceTable {
    /// Where a board's entry is.
    type Entry: Copy;

    /// The entry of `board` after `slide`, given its entry before.
    fn entry_after(&self, entry: &Self::Entry, board: Packed, slide: Slide) -> Self::Entry;

    /// Starts to load an entry from memory. A prefetch that misses the TLB delays all that follows
    /// it, so call this for many entries in a row.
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

/// A board that is being walked to the goal. `E` is the type of its table's entries.
#[derive(Clone, Copy)]
pub(crate) struct Walker<E> {
    /// The caller's name for it.
    pub(crate) id: usize,
    pub(crate) board: Packed,
    /// Its distance from the goal. A table that needs only the lowest bits lets it wrap.
    pub(crate) depth: u32,
    /// How many steps it has made.
    pub(crate) steps: u32,
    pub(crate) entry: E,
    /// A bit for each move from this board that has not been tried yet.
    untried: u64,
    /// A bit for each move that is to be tried before the others.
    preferred: u64,
    trial: Trial<E>,
}

/// The move that a walker is trying, and the entry of the board that it leads to.
#[derive(Clone, Copy)]
struct Trial<E> {
    slide: Slide,
    entry: E,
}

impl<E: Copy> Walker<E> {
    #[inline(always)]
    pub(crate) fn new(id: usize, board: Packed, depth: u32, entry: E) -> Self {
        Self {
            id,
            board,
            depth,
            steps: 0,
            entry,
            untried: 0,
            preferred: 0,
            trial: Trial {
                slide: Slide::default(),
                entry,
            },
        }
    }

    /// Takes the first move in `order` out of the untried ones, and makes it the trial.
    #[inline(always)]
    fn try_next(
        &mut self,
        puzzle: &Puzzle,
        table: &impl DistanceTable<Entry = E>,
        order: MoveOrder,
    ) {
        assert_ne!(
            self.untried, 0,
            "a table has no move that leads nearer the goal"
        );
        let bit = if let MoveOrder::Renamed(renamings) = order {
            first_renamed(self.untried, &renamings[self.id])
        } else {
            let likely = self.untried & self.preferred;
            let choices = select_unpredictable(likely != 0, likely, self.untried);
            choices.trailing_zeros() as usize
        };
        let slide = puzzle.move_of_bit(self.board, bit);
        self.untried ^= 1 << bit;
        self.trial = Trial {
            slide,
            entry: table.entry_after(&self.entry, self.board, slide),
        };
    }

    #[inline(always)]
    fn trial_leads_nearer(&self, table: &impl DistanceTable<Entry = E>) -> bool {
        // The last move left must lead nearer, so its entry need not be read.
        self.untried == 0 || table.is_at(&self.trial.entry, self.depth.wrapping_sub(1))
    }

    /// Makes the move that is being tried.
    #[inline(always)]
    fn accept_trial(&mut self, closer: Option<&CloserMoves>) {
        let Trial { slide, entry } = self.trial;
        self.board = self.board.after(slide);
        self.entry = entry;
        self.depth = self.depth.wrapping_sub(1);
        self.steps += 1;
        self.preferred = match closer {
            Some(closer) => closer.moves_after(self.preferred, slide),
            None => 0,
        };
    }
}

/// The bit of the first move in a set, once the tiles are renamed. With several blanks, a move's
/// bit is four times its tile, plus its direction.
#[inline(never)]
fn first_renamed(moves: u64, renaming: &Renaming) -> usize {
    ones(moves)
        .min_by_key(|bit| renaming.tile((bit / 4) as u8))
        .unwrap_or(0)
}

/// Walks each board until it is the goal or `should_pause` is true of its new depth. It tells
/// `record` the walker's id at each step, and leaves `walkers` in any order.
///
/// The walkers take turns, one table read each, so that the reads overlap.
pub(crate) fn walk<T: DistanceTable>(
    puzzle: &Puzzle,
    table: &T,
    order: MoveOrder,
    walkers: &mut [Walker<T::Entry>],
    should_pause: impl Fn(u32) -> bool,
    mut record: impl FnMut(usize, Slide),
) {
    let goal = Packed::new(puzzle.goal_numbers());
    let closer = match order {
        MoveOrder::CloserFirst(closer) => Some(closer),
        MoveOrder::Canonical | MoveOrder::Renamed(_) => None,
    };
    accelerated(
        #[inline(always)]
        || {
            // The walkers that are still under way are always the first `active`.
            let mut active = start_walkers(puzzle, goal, closer, walkers);
            while active > 0 {
                // This loop has no branch to mispredict, so the reads that find the entries
                // overlap.
                for walker in &mut walkers[..active] {
                    walker.try_next(puzzle, table, order);
                }
                for walker in &walkers[..active] {
                    table.prefetch(&walker.trial.entry);
                }
                let mut at = 0;
                while at < active {
                    let walker = &mut walkers[at];
                    if walker.trial_leads_nearer(table) {
                        let slide = walker.trial.slide;
                        record(walker.id, slide);
                        walker.accept_trial(closer);
                        if walker.board == goal || should_pause(walker.depth) {
                            // The last active walker takes this one's place, and is looked at next.
                            active -= 1;
                            walkers.swap(at, active);
                            continue;
                        }
                        let step_back = 1 << puzzle.canonical_rank(slide.reversed());
                        walker.untried = puzzle.move_set(walker.board) & !step_back;
                    }
                    at += 1;
                }
            }
        },
    );
}

/// Gives each walker that is not at the goal its moves, and puts it before those that are. Returns
/// how many are not at the goal.
#[inline(always)]
fn start_walkers<E>(
    puzzle: &Puzzle,
    goal: Packed,
    closer: Option<&CloserMoves>,
    walkers: &mut [Walker<E>],
) -> usize {
    let mut active = 0;
    for at in 0..walkers.len() {
        let walker = &mut walkers[at];
        if walker.board == goal {
            continue;
        }
        // A walker that has only paused still knows its preferred moves.
        if let Some(closer) = closer
            && walker.steps == 0
        {
            walker.preferred = closer.moves(walker.board);
        }
        walker.untried = puzzle.move_set(walker.board);
        walkers.swap(at, active);
        active += 1;
    }
    active
}
