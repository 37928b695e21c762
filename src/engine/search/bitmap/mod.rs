//! Complete searches that use one bit for each state, and the tables that they leave.
//!
//! A *pattern* is a set of tiles. Its state is which cells they occupy (a *node*, see
//! [`placements`]) and the order they are in when those cells are read (see [`orders`]). The same
//! search serves the census and the complete table, where the pattern is every tile, and pattern
//! databases, where it is some of them and the rest move for free.
//!
//! A tile's *slot* is its rank among the pattern's tiles by goal cell, and its *place* is its rank
//! by the cell that it is on now. With one blank, a node also says which *region* of connected free
//! cells has the blank.

mod bfs;
mod descent;
mod joint_index;
mod level;
mod orders;
mod pattern;
mod pattern_table;
mod permutations;
mod placements;
mod shuffle;
mod table;
mod transpose;
mod view;

pub(crate) use bfs::BitmapBfs;
pub(crate) use descent::Descent;
pub(crate) use joint_index::JointIndex;
use orders::{Order, Orders};
pub(crate) use pattern::Pattern;
pub(crate) use pattern_table::PatternTable;
use placements::Placements;
pub(crate) use table::Table;
pub(crate) use view::View;

// The search uses bitmaps as words, while look-ups and files use them as bytes.
#[cfg(target_endian = "big")]
compile_error!("slidemill's tables need a little-endian processor");

/// A word of a bitmap. Its states differ only in the order of the *minor* tiles, which are the
/// first five of the pattern.
type Word = u128;
const WORD_BITS: usize = Word::BITS as usize;

/// The states of a pattern, and where each one's bit is.
#[derive(Clone)]
pub(crate) struct StateSpace {
    pattern: Pattern,
    placements: Placements,
    orders: Orders,
}

/// A state of a pattern, without the blank's region.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PatternState {
    /// A bit for each cell that has a tile of the pattern.
    occupied: u64,
    order: Order,
}

/// How many of the `occupied` cells come before `cell`.
#[inline(always)]
fn place_of(cell: usize, occupied: u64) -> usize {
    (occupied & ((1 << cell) - 1)).count_ones() as usize
}

impl StateSpace {
    /// The states of `pattern`. If a `sibling` on the same board has as many tiles, the two share
    /// the tables that number their states, which saves CPU cache.
    pub(crate) fn new(pattern: &Pattern, sibling: Option<&StateSpace>) -> Self {
        if let Some(sibling) = sibling
            && sibling.pattern.size() == pattern.size()
        {
            return Self {
                pattern: pattern.clone(),
                placements: sibling.placements.clone(),
                orders: sibling.orders.clone(),
            };
        }
        Self {
            pattern: pattern.clone(),
            placements: Placements::new(pattern),
            orders: Orders::new(pattern.size(), pattern.ignores_last_swap()),
        }
    }

    /// The size of one bitmap.
    pub(crate) fn bytes(&self) -> usize {
        self.placements.nodes() * self.orders.words() * size_of::<Word>()
    }

    pub(crate) fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    fn goal(&self) -> PatternState {
        PatternState {
            occupied: self.pattern.goal_cells(),
            order: self.orders.rank(0..self.pattern.size() as u8),
        }
    }

    /// The state of a board. `slot_on` gives the [slot](Pattern::slot) of the tile on a cell, if
    /// that tile is in the pattern.
    #[inline(always)]
    pub(crate) fn state(&self, slot_on: impl Fn(usize) -> Option<u8>) -> PatternState {
        let mut slots = [0; 16];
        let mut count = 0;
        let mut occupied = 0;
        // To need no branch, every cell writes a slot, but only the pattern's tiles keep theirs.
        for cell in 0..self.placements.cells() {
            let slot = slot_on(cell);
            slots[count % 16] = slot.unwrap_or(0);
            count += usize::from(slot.is_some());
            occupied |= u64::from(slot.is_some()) << cell;
        }
        PatternState {
            occupied,
            order: self.orders.rank(slots[..count].iter().copied()),
        }
    }

    /// The state after the tile on `from` has gone to the free cell `to`.
    #[inline(always)]
    pub(crate) fn slide(&self, state: PatternState, from: usize, to: usize) -> PatternState {
        let occupied = state.occupied ^ (1 << from | 1 << to);
        let old_place = place_of(from, state.occupied);
        let new_place = place_of(to, occupied);
        let order = self.orders.rotate(state.order, old_place, new_place);
        PatternState { occupied, order }
    }

    /// The index of a state's bit, with a blank on the cell `blank`.
    #[inline(always)]
    pub(crate) fn index(&self, state: PatternState, blank: usize) -> usize {
        let node = self.placements.index().node(state.occupied, blank);
        node * self.orders.words() * WORD_BITS + self.orders.number(&state.order)
    }

    /// The distance of a state modulo 4, given the bit that its table has for it.
    #[inline(always)]
    fn depth_mod_4(&self, state: PatternState, stored_bit: bool) -> u32 {
        // Each move changes the number of tiles on dark cells by one.
        let changed_cells = state.occupied ^ self.pattern.goal_cells();
        let lowest_bit = self.placements.parity(changed_cells) as u32;
        lowest_bit + 2 * u32::from(stored_bit)
    }
}
