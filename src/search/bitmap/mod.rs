//! Complete searches at one bit a state, and the tables they leave.
//!
//! A *pattern* is a set of tiles. Its state is which cells they occupy (a *node*, see
//! [`placements`]) and the order they are in when those cells are read (see [`orders`]). The same
//! search serves the census and the complete table, where the pattern is every tile, and pattern
//! databases, where it is some of them and the rest move for free.

mod orders;
mod pattern;
mod placements;
mod shuffle;
mod sweep;
mod table;

use orders::{Order, Orders};
pub(crate) use pattern::{Pattern, View};
use placements::Placements;
pub(crate) use placements::Set;
pub(crate) use sweep::Sweep;
pub(crate) use table::Table;

// Bitmaps are words to the search and bytes to look-ups and on disk.
#[cfg(target_endian = "big")]
compile_error!("slidemill's tables need a little-endian processor");

/// One bit for each order of the minor tiles.
type Word = u128;

/// The states of a pattern, and where each one's bit is.
pub(crate) struct Space {
    pattern: Pattern,
    placements: Placements,
    orders: Orders,
}

/// A state of a pattern, but for where the blank is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Spot {
    occupied: u64,
    order: Order,
}

/// How many of the `occupied` cells come before `cell`.
#[inline(always)]
fn place_of(cell: usize, occupied: u64) -> usize {
    (occupied & ((1 << cell) - 1)).count_ones() as usize
}

impl Space {
    /// A `sibling` on the same board lends its index if it has as many tiles, which saves cache.
    pub(crate) fn new(pattern: &Pattern, sibling: Option<&Space>) -> Self {
        let (placements, orders) = match sibling.filter(|sibling| sibling.pattern.size() == pattern.size()) {
            Some(sibling) => (sibling.placements.clone(), sibling.orders.clone()),
            None => (Placements::new(pattern), Orders::new(pattern.size(), pattern.has_twins())),
        };
        Self { pattern: pattern.clone(), placements, orders }
    }

    /// The size of one bitmap.
    pub(crate) fn bytes(&self) -> usize {
        self.placements.nodes() * self.orders.words() * size_of::<Word>()
    }

    fn goal(&self) -> Spot {
        Spot { occupied: self.pattern.homes(), order: self.orders.rank(0..self.pattern.size() as u8) }
    }

    /// The state with `slot_on(cell)` on each cell: the tile's rank in the pattern, if it is in it.
    #[inline(always)]
    pub(crate) fn spot(&self, slot_on: impl Fn(usize) -> Option<u8>) -> Spot {
        let (mut slots, mut count, mut occupied) = ([0; 16], 0, 0);
        for cell in 0..self.placements.cells() {
            let slot = slot_on(cell);
            slots[count % 16] = slot.unwrap_or(0);
            count += usize::from(slot.is_some());
            occupied |= u64::from(slot.is_some()) << cell;
        }
        Spot { occupied, order: self.orders.rank(slots[..count].iter().copied()) }
    }

    /// The state after the tile on `from` has gone to the free cell `to`.
    #[inline(always)]
    pub(crate) fn slide(&self, spot: Spot, from: usize, to: usize) -> Spot {
        let occupied = spot.occupied ^ (1 << from | 1 << to);
        let order = self.orders.turn(spot.order, place_of(from, spot.occupied), place_of(to, occupied));
        Spot { occupied, order }
    }

    /// The index of a state's bit, with a blank on the cell `blank`.
    #[inline(always)]
    pub(crate) fn index(&self, spot: Spot, blank: usize) -> usize {
        let (word, bit) = self.entry(&spot, self.set(&spot), blank);
        word * Word::BITS as usize + bit
    }

    /// The one part of the index that a look-up may not find in the cache.
    #[inline(always)]
    pub(crate) fn set(&self, spot: &Spot) -> &Set {
        self.placements.set(spot.occupied)
    }

    /// A state's word, and its bit there.
    #[inline(always)]
    fn entry(&self, spot: &Spot, set: &Set, blank: usize) -> (usize, usize) {
        (
            self.placements.node(set, blank) * self.orders.words() + self.orders.word(&spot.order),
            spot.order.minor as usize,
        )
    }
}
