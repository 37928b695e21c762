//! The distance of every state of a pattern, at one bit each.
//!
//! A move changes the distance by exactly one. Of `d - 1` and `d + 1`, one has its second lowest
//! bit set and the other has not, so storing that bit tells a nearer neighbour from a farther one.
//! The lowest bit follows from the node's side. The whole distance is found by walking home, and
//! kept up to date from there.

use memmap2::Mmap;

use super::{Set, Space, Spot, Sweep, View, Word};
use crate::cpu::prefetch;
use crate::puzzle::{Packed, Slide};
use crate::search::Guide;
use crate::{Observer, Result};

pub(crate) struct Table {
    space: Space,
    bits: Mmap,
}

impl Table {
    /// `bits` must be what a [`Sweep`] of `space` left.
    pub(crate) fn new(space: Space, bits: Mmap) -> Self {
        assert_eq!(bits.len(), space.bytes());
        Self { space, bits }
    }

    pub(crate) fn build(space: Space, observer: &dyn Observer) -> Result<Self> {
        let mut sweep = Sweep::new(space, true, 0)?;
        sweep.run(u32::MAX, observer)?;
        Ok(sweep.into_table()?.expect("the sweep was started with a table"))
    }

    /// The stored bit of a state at `depth`.
    #[inline(always)]
    pub(crate) fn bit_for(depth: u32) -> bool {
        depth & 2 != 0
    }

    #[inline(always)]
    pub(crate) fn space(&self) -> &Space {
        &self.space
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bits
    }

    /// The byte that holds a state's bit, and the bit's place in it.
    #[inline(always)]
    pub(crate) fn entry(&self, spot: &Spot, set: &Set, blank: usize) -> (&u8, u8) {
        let (word, bit) = self.space.entry(spot, set, blank);
        (&self.bits[word * size_of::<Word>() + bit / 8], bit as u8 % 8)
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
    fn phase(&self, spot: Spot, index: usize) -> u32 {
        let is_odd = self.space.placements.side(spot.occupied ^ self.space.pattern.homes());
        is_odd as u32 + 2 * u32::from(self.is_at(index, 2))
    }

    /// The distance of a state. It is 0 for one that cannot reach the goal.
    #[inline(always)]
    pub(crate) fn distance(&self, mut spot: Spot, mut blank: usize) -> u32 {
        let (space, mut steps) = (&self.space, 0);
        let phase = self.phase(spot, space.index(spot, blank));
        let (goal, home) = (space.goal(), space.pattern.blank_home());
        let mut around = Vec::new();
        loop {
            let node = space.placements.node_with(spot.occupied, blank);
            if spot == goal && node.region >> home & 1 == 1 {
                return steps;
            }
            steps += 1;
            // All the neighbours are fetched before any is waited for.
            around.clear();
            for (from, to) in space.placements.moves(node) {
                let next = space.slide(spot, from, to);
                let index = space.index(next, from);
                self.fetch(index);
                around.push((next, from, index));
            }
            let nearer = around.iter().find(|(_, _, index)| self.is_at(*index, phase.wrapping_sub(steps)));
            let Some(&(next, from, _)) = nearer else { return 0 };
            (spot, blank) = (next, from);
        }
    }

    /// A complete table as a guide for the puzzle that `view` shows.
    pub(crate) fn seen_by<'a>(&'a self, view: &'a View) -> Viewed<'a> {
        let slots = view.home.map(|home| self.space.pattern.slot(home));
        Viewed { table: self, view, slots: std::array::from_fn(|tile| slots[tile].filter(|_| tile != 0)) }
    }
}

/// A complete table, in the cells and tiles of one puzzle.
pub(crate) struct Viewed<'a> {
    table: &'a Table,
    view: &'a View,
    slots: [Option<u8>; 16],
}

impl Viewed<'_> {
    /// The mark of a solvable board.
    #[inline(always)]
    pub(crate) fn mark(&self, tiles: impl Fn(usize) -> u8) -> (Spot, usize) {
        let space = &self.table.space;
        let spot = space.spot(|cell| self.slots[usize::from(tiles(self.view.source[cell].into()) % 16)]);
        let index = space.index(spot, spot.occupied.trailing_ones() as usize);
        (spot, index)
    }

    /// The distance of the marked board, modulo 4.
    #[inline(always)]
    pub(crate) fn phase(&self, &(spot, index): &(Spot, usize)) -> u32 {
        self.table.phase(spot, index)
    }
}

impl Guide for Viewed<'_> {
    type Mark = (Spot, usize);

    #[inline(always)]
    fn mark_after(&self, mark: &Self::Mark, _: Packed, step: Slide) -> Self::Mark {
        let [from, to] =
            [step.from, step.to].map(|cell| usize::from(self.view.image[usize::from(cell % 64)]));
        let spot = self.table.space.slide(mark.0, from, to);
        let index = self.table.space.index(spot, from);
        (spot, index)
    }

    #[inline(always)]
    fn prefetch(&self, mark: &Self::Mark) {
        self.table.fetch(mark.1);
    }

    #[inline(always)]
    fn is_at(&self, mark: &Self::Mark, depth: u32) -> bool {
        self.table.is_at(mark.1, depth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Puzzle;
    use crate::search::Pattern;
    use crate::testing::distances;

    #[test]
    fn complete_tables_agree_with_a_plain_search() {
        for drawing in
            ["1 2 3/4 5 6/7 8 0", "7 6 5 4/3 0 1 2", "3 0 1/2 4 0", "1 2 3/4 . 5/6 7 0", "1 2 0 3/4 5 6 0"]
        {
            let puzzle: Puzzle = drawing.parse().unwrap();
            let (frame, views) = View::all(&puzzle);
            let table = Table::build(Space::new(&Pattern::complete(&frame).unwrap(), None), &()).unwrap();
            let viewed = table.seen_by(views.last().unwrap());
            for (board, depth) in distances(&puzzle, u32::MAX) {
                let mark = viewed.mark(|cell| board[cell]);
                assert_eq!(viewed.phase(&mark), depth % 4);
                assert_eq!(
                    table.distance(mark.0, mark.0.occupied.trailing_ones() as usize),
                    depth,
                    "{board:?}"
                );
            }
        }
    }
}
