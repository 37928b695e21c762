//! The distance of every state of a pattern, at one bit each.
//!
//! A move changes the distance by exactly one. Of `d - 1` and `d + 1`, one has its second lowest
//! bit set and the other has not, so storing that bit tells a nearer neighbour from a farther one.
//! The lowest bit follows from how many of the pattern's tiles are on dark cells. The whole
//! distance is found by walking to the goal once, and is then updated move by move.

use std::array;

use memmap2::Mmap;

use super::{BitmapBfs, PatternState, StateSpace, View};
use crate::base::cpu::prefetch;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Packed, Slide};
use crate::engine::search::{Bfs, DistanceTable};

/// A bit for each state of a pattern: the second lowest of its distance from the goal.
pub(crate) struct Table {
    pub(super) space: StateSpace,
    pub(super) bits: Mmap,
}

impl Table {
    /// `bits` must be what a [`BitmapBfs`] of `space` left.
    pub(crate) fn new(space: StateSpace, bits: Mmap) -> Self {
        assert_eq!(bits.len(), space.bytes());
        Self { space, bits }
    }

    /// Searches all of `space`.
    pub(crate) fn build(space: StateSpace, observer: &dyn Observer) -> Result<Self> {
        let mut bfs = BitmapBfs::for_table(space)?;
        bfs.run_to(u32::MAX, observer)?;
        let table = bfs.into_table()?;
        Ok(table.expect("the search was started with a table"))
    }

    pub(crate) fn into_bits(self) -> Mmap {
        self.bits
    }

    /// The stored bit of a state at `depth`.
    #[inline(always)]
    pub(crate) fn bit_for(depth: u32) -> bool {
        depth & 2 != 0
    }

    #[inline(always)]
    pub(crate) fn space(&self) -> &StateSpace {
        &self.space
    }

    #[cfg(test)]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bits
    }

    #[inline(always)]
    fn stored_bit(&self, index: usize) -> bool {
        self.bits[index / 8] >> (index % 8) & 1 == 1
    }

    /// A complete table as it applies to the puzzle that `view` shows.
    pub(crate) fn through<'a>(&'a self, view: &'a View) -> ViewedTable<'a> {
        ViewedTable {
            table: self,
            view,
            slots: array::from_fn(|tile| self.space.pattern.slot(view, tile)),
        }
    }
}

/// A complete table, in the cells and tiles of one puzzle.
pub(crate) struct ViewedTable<'a> {
    table: &'a Table,
    view: &'a View,
    /// Each tile's [slot](super::Pattern::slot) in the table's pattern.
    slots: [Option<u8>; 16],
}

/// A board's state, and the index of that state's bit.
#[derive(Clone, Copy, Default)]
pub(crate) struct IndexedState {
    state: PatternState,
    index: usize,
}

impl ViewedTable<'_> {
    /// The entry of a solvable board, which has `tile_on(cell)` on each cell.
    #[inline(always)]
    pub(crate) fn entry_of(&self, tile_on: impl Fn(usize) -> u8) -> IndexedState {
        let space = &self.table.space;
        let state = space.state(|standard_cell| {
            let tile = tile_on(self.view.source[standard_cell].into());
            self.slots[usize::from(tile % 16)]
        });
        // The pattern has every tile, so the first cell that is not occupied is blank.
        let first_blank = state.occupied.trailing_ones() as usize;
        let index = space.index(state, first_blank);
        IndexedState { state, index }
    }

    /// The distance of the entry's board, modulo 4.
    #[inline(always)]
    pub(crate) fn depth_mod_4(&self, entry: &IndexedState) -> u32 {
        let stored_bit = self.table.stored_bit(entry.index);
        self.table.space.depth_mod_4(entry.state, stored_bit)
    }
}

impl DistanceTable for ViewedTable<'_> {
    type Entry = IndexedState;

    #[inline(always)]
    fn entry_after(&self, entry: &IndexedState, _: Packed, slide: Slide) -> IndexedState {
        let from = usize::from(self.view.image[usize::from(slide.from % 64)]);
        let to = usize::from(self.view.image[usize::from(slide.to % 64)]);
        let state = self.table.space.slide(entry.state, from, to);
        let index = self.table.space.index(state, from);
        IndexedState { state, index }
    }

    #[inline(always)]
    fn prefetch(&self, entry: &IndexedState) {
        prefetch(&self.table.bits[entry.index / 8]);
    }

    #[inline(always)]
    fn is_at(&self, entry: &IndexedState, depth: u32) -> bool {
        self.table.stored_bit(entry.index) == Table::bit_for(depth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::puzzle::Puzzle;
    use crate::engine::search::Pattern;
    use crate::engine::testing::distances;

    #[test]
    fn complete_tables_agree_with_a_plain_search() {
        for drawing in [
            "1 2 3/4 5 6/7 8 0",
            "7 6 5 4/3 0 1 2",
            "3 0 1/2 4 0",
            "1 2 3/4 . 5/6 7 0",
            "1 2 0 3/4 5 6 0",
        ] {
            let puzzle: Puzzle = drawing.parse().unwrap();
            let (standard, views) = View::all(&puzzle);
            let pattern = Pattern::complete(&standard).unwrap();
            let table = Table::build(StateSpace::new(&pattern, None), &()).unwrap();
            let view = views.last().unwrap();
            let viewed = table.through(view);
            for (board, depth) in distances(&puzzle, u32::MAX) {
                let entry = viewed.entry_of(|cell| board[cell]);
                assert_eq!(viewed.depth_mod_4(&entry), depth % 4, "{board:?}");
            }
        }
    }
}
