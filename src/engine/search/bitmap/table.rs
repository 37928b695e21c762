//! The distance of every state of a pattern, at one bit each.
//!
//! A move changes the distance by exactly one. Of `d - 1` and `d + 1`, one has its second lowest bit
//! set and the other has not, so storing that bit tells a nearer neighbour from a farther one. The
//! lowest bit follows from the node's parity. The whole distance is found by walking to the goal once,
//! and is then updated move by move.

use memmap2::Mmap;

use super::{BitmapBfs, PatternState, StateSpace, View};
use crate::base::cpu::prefetch;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Packed, Slide};
use crate::engine::search::DistanceTable;

pub(crate) struct Table {
    space: StateSpace,
    bits: Mmap,
}

impl Table {
    /// `bits` must be what a [`BitmapBfs`] of `space` left.
    pub(crate) fn new(space: StateSpace, bits: Mmap) -> Self {
        assert_eq!(bits.len(), space.bytes());
        Self { space, bits }
    }

    pub(crate) fn build(space: StateSpace, observer: &dyn Observer) -> Result<Self> {
        let mut bfs = BitmapBfs::new(space, true, 0)?;
        bfs.run_to(u32::MAX, observer)?;
        Ok(bfs
            .into_table()?
            .expect("the search was started with a table"))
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

    #[inline(always)]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bits
    }

    #[inline(always)]
    fn fetch(&self, index: usize) {
        prefetch(&self.bits[index / 8]);
    }

    /// Whether the state at `index` is at `depth`, given that it is there or two steps away.
    #[inline(always)]
    fn is_at(&self, index: usize, depth: u32) -> bool {
        (self.bits[index / 8] >> (index % 8) & 1 == 1) == Self::bit_for(depth)
    }

    /// A state's distance, modulo 4.
    #[inline(always)]
    pub(super) fn depth_mod_4(&self, state: PatternState, index: usize) -> u32 {
        let is_odd = self
            .space
            .placements
            .parity(state.occupied ^ self.space.pattern.goal_cells());
        is_odd as u32 + 2 * u32::from(self.is_at(index, 2))
    }

    /// A complete table as it applies to the puzzle that `view` shows.
    pub(crate) fn through<'a>(&'a self, view: &'a View) -> ViewedTable<'a> {
        let slot = |tile: usize| {
            self.space
                .pattern
                .slot(view.goal_cell[tile])
                .filter(|_| tile != 0)
        };
        ViewedTable {
            table: self,
            view,
            slots: std::array::from_fn(slot),
        }
    }
}

/// A complete table, in the cells and tiles of one puzzle.
pub(crate) struct ViewedTable<'a> {
    table: &'a Table,
    view: &'a View,
    slots: [Option<u8>; 16],
}

impl ViewedTable<'_> {
    /// The entry of a solvable board.
    #[inline(always)]
    pub(crate) fn entry_of(&self, tiles: impl Fn(usize) -> u8) -> (PatternState, usize) {
        let space = &self.table.space;
        let state =
            space.state(|cell| self.slots[usize::from(tiles(self.view.source[cell].into()) % 16)]);
        let index = space.index(state, state.occupied.trailing_ones() as usize);
        (state, index)
    }

    /// The distance of the entry's board, modulo 4.
    #[inline(always)]
    pub(crate) fn depth_mod_4(&self, &(state, index): &(PatternState, usize)) -> u32 {
        self.table.depth_mod_4(state, index)
    }
}

impl DistanceTable for ViewedTable<'_> {
    type Entry = (PatternState, usize);

    #[inline(always)]
    fn entry_after(&self, entry: &Self::Entry, _: Packed, step: Slide) -> Self::Entry {
        let [from, to] =
            [step.from, step.to].map(|cell| usize::from(self.view.image[usize::from(cell % 64)]));
        let state = self.table.space.slide(entry.0, from, to);
        let index = self.table.space.index(state, from);
        (state, index)
    }

    #[inline(always)]
    fn prefetch(&self, entry: &Self::Entry) {
        self.table.fetch(entry.1);
    }

    #[inline(always)]
    fn is_at(&self, entry: &Self::Entry, depth: u32) -> bool {
        self.table.is_at(entry.1, depth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::puzzle::Puzzle;
    use crate::engine::search::Pattern;
    use crate::engine::search::bitmap::PatternTable;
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
            let table = Table::build(
                StateSpace::new(&Pattern::complete(&standard).unwrap(), None),
                &(),
            )
            .unwrap();
            let viewed = table.through(views.last().unwrap());
            let whole = PatternTable::new(&table);
            for (board, depth) in distances(&puzzle, u32::MAX) {
                let entry = viewed.entry_of(|cell| board[cell]);
                assert_eq!(viewed.depth_mod_4(&entry), depth % 4);
                let blank = entry.0.occupied.trailing_ones() as usize;
                assert_eq!(whole.look_up(entry.0, blank).1, depth, "{board:?}");
            }
        }
    }
}
