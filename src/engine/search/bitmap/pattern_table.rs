//! A table as IDA* reads it. That makes several look-ups for each node, and the instructions that find an
//! entry cost it as much as the wait for memory. So all that they need is at hand here, and a state is one
//! word.

use super::placements::NodeIndex;
use super::{CellSet, PatternState, Table, Word, place_of};
use crate::base::cpu::prefetch;

/// A state of a pattern of up to ten tiles. From the top, it has 36 bits for the occupied cells, 16 for the
/// order's word, 4 for the lowest bits of the distance, and 8 for the order's bit in its word.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry(u64);

impl Entry {
    const DISTANCE: u64 = 0xf << 8;

    #[inline(always)]
    fn new(occupied: u64, word: usize, minor: u8) -> Self {
        Self(occupied << 28 | (word as u64) << 12 | u64::from(minor))
    }

    #[inline(always)]
    fn occupied(self) -> u64 {
        self.0 >> 28
    }

    #[inline(always)]
    fn word(self) -> usize {
        usize::from((self.0 >> 12) as u16)
    }

    #[inline(always)]
    fn minor(self) -> usize {
        self.0 as usize % 128
    }

    #[inline(always)]
    fn with_distance(self, distance: u64) -> Self {
        Self(self.0 & !Self::DISTANCE | distance << 8 & Self::DISTANCE)
    }

    /// Reads the bit of a state that a move has led to, which is in `byte`. Returns whether the distance has
    /// risen, and the entry with its new distance.
    #[inline(always)]
    pub(crate) fn read(self, byte: u8) -> (bool, Self) {
        let distance = self.0 >> 8;
        let has_risen =
            (u32::from(byte) >> (self.0 % 8) & 1 == 1) == Table::bit_for(distance as u32 + 1);
        (
            has_risen,
            self.with_distance((distance + 2 * u64::from(has_risen)).wrapping_sub(1)),
        )
    }
}

#[derive(Clone, Copy)]
pub(crate) struct PatternTable<'a> {
    table: &'a Table,
    bits: &'a [u8],
    nodes: NodeIndex<'a>,
    word_rotations: &'a [[u32; 16]],
    minor_rotations: &'a [[u8; 128]; 32],
    size: usize,
    node_words: usize,
}

impl<'a> PatternTable<'a> {
    pub(crate) fn new(table: &'a Table) -> Self {
        let space = table.space();
        Self {
            table,
            bits: table.bytes(),
            nodes: space.placements.index(),
            word_rotations: space.orders.word_rotations().as_chunks().0,
            minor_rotations: space.orders.minor_rotations(),
            size: space.pattern.size(),
            node_words: space.orders.words(),
        }
    }

    /// The entry after the tile on `from` has gone to `to`. Its distance is still that before the move.
    #[inline(always)]
    pub(crate) fn slide(&self, entry: Entry, from: usize, to: usize) -> Entry {
        let occupied = entry.occupied() ^ (1 << from) ^ (1 << to);
        let rotations =
            &self.word_rotations[entry.word() * self.size + place_of(from, entry.occupied())];
        let word = rotations[place_of(to, occupied) % 16] as usize;
        let next = Entry::new(
            occupied,
            word >> 8,
            self.minor_rotations[word % 32][entry.minor()],
        );
        Entry(next.0 | entry.0 & Entry::DISTANCE)
    }

    #[inline(always)]
    pub(crate) fn set(&self, entry: Entry) -> &'a CellSet {
        self.nodes.set(entry.occupied())
    }

    /// The byte that holds an entry's bit, given its set and the cell of a blank.
    #[inline(always)]
    pub(crate) fn byte(&self, entry: Entry, set: &CellSet, blank: usize) -> &'a u8 {
        let word = self.nodes.node_in(set, blank) * self.node_words + entry.word();
        &self.bits[word * size_of::<Word>() + entry.minor() / 8]
    }

    /// The entry of a state, and its distance. That is 0 if it cannot reach the goal.
    #[inline(always)]
    pub(crate) fn look_up(&self, state: PatternState, blank: usize) -> (Entry, u32) {
        let space = self.table.space();
        let entry_of = |state: PatternState| {
            Entry::new(
                state.occupied,
                space.orders.word(&state.order),
                state.order.minor as u8,
            )
        };
        let start = entry_of(state).with_distance(
            self.table
                .depth_mod_4(state, space.index(state, blank))
                .into(),
        );
        let (goal, goal_cell) = (entry_of(space.goal()), space.pattern.blank_goal_cell());
        let (mut entry, mut blank, mut around) = (start, blank, [(start, 0, &0); 40]);
        for steps in 0.. {
            let (node, mut count) = (space.placements.node_with(entry.occupied(), blank), 0);
            if entry.with_distance(0).0 == goal.0 && node.region >> goal_cell & 1 == 1 {
                return (start, steps);
            }
            // All the neighbours are fetched before any is waited for.
            for (from, to) in space.placements.moves(node) {
                let next = self.slide(entry, from, to);
                (around[count], count) = (
                    (next, from, self.byte(next, self.set(next), from)),
                    count + 1,
                );
            }
            around[..count]
                .iter()
                .for_each(|(_, _, byte)| prefetch(*byte));
            let mut read = around[..count]
                .iter()
                .map(|&(next, from, byte)| (next.read(*byte), from));
            let Some(((_, next), from)) = read.find(|((has_risen, _), _)| !has_risen) else {
                break;
            };
            (entry, blank) = (next, from);
        }
        (start, 0)
    }
}
