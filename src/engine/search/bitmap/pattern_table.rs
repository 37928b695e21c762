//! A table as IDA* reads it.
//!
//! IDA* makes several look-ups for each node, and the instructions that find an entry cost it as
//! much as the wait for memory. So all that they need is at hand here, and a state is one word.
//!
//! A state is the cells that the pattern's tiles occupy, and their *order* when those cells are
//! read. A tile's *place* is its index in that order. The cells and the blank pick a *node*, which
//! is a run of words in the table. The order picks one of those words, and a bit in it. That bit is
//! called `minor`, as it depends only on the order of the first five, *minor* tiles.

use super::placements::NodeIndex;
use super::{CellSet, PatternState, Table, Word, place_of};
use crate::base::cpu::prefetch;

/// No state has more moves than this, as each of ten tiles has at most four.
const MAX_MOVES: usize = 40;

/// A state of a pattern of up to ten tiles.
///
/// | Bits | Content |
/// |---|---|
/// | 28 to 63 | the occupied cells |
/// | 12 to 27 | the order's word |
/// | 8 to 11 | the lowest bits of the distance |
/// | 0 to 7 | the order's bit in its word |
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry(u64);

impl Entry {
    /// The bits that hold the distance.
    const DISTANCE: u64 = 0xf << 8;

    /// An entry with a distance of 0.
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
        Self((self.0 & !Self::DISTANCE) | ((distance << 8) & Self::DISTANCE))
    }

    /// Reads the bit of a state that a move has led to, which is in `byte`. The entry must still
    /// have the distance from before the move. Returns whether the distance has risen, and the
    /// entry with its new distance.
    #[inline(always)]
    pub(crate) fn read(self, byte: u8) -> (bool, Self) {
        // The fields above the distance come along, but only the lowest bits are used.
        let distance = self.0 >> 8;
        // The entry's lowest three bits say which bit of the byte is the state's.
        let stored_bit = u32::from(byte) >> (self.0 % 8) & 1 == 1;
        let has_risen = stored_bit == Table::bit_for(distance as u32 + 1);
        // This adds or subtracts one without a branch.
        let new_distance = (distance + 2 * u64::from(has_risen)).wrapping_sub(1);
        (has_risen, self.with_distance(new_distance))
    }
}

/// A table, with the parts of its index that a look-up reads.
#[derive(Clone, Copy)]
pub(crate) struct PatternTable<'a> {
    table: &'a Table,
    bits: &'a [u8],
    nodes: NodeIndex<'a>,
    /// By an order's word and the place moved from, and then by the place moved to.
    word_rotations: &'a [[u32; 16]],
    minor_rotations: &'a [[u8; 128]; 32],
    /// How many tiles the pattern has.
    size: usize,
    words_per_node: usize,
}

/// A state that one move leads to, whose bit has not been read yet.
#[derive(Clone, Copy)]
struct Neighbour<'a> {
    entry: Entry,
    blank: usize,
    byte: &'a u8,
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
            words_per_node: space.orders.words(),
        }
    }

    /// The entry after the tile on `from` has gone to `to`. Its distance is still that before the
    /// move.
    #[inline(always)]
    pub(crate) fn slide(&self, entry: Entry, from: usize, to: usize) -> Entry {
        let occupied = entry.occupied() ^ (1 << from) ^ (1 << to);
        let old_place = place_of(from, entry.occupied());
        let new_place = place_of(to, occupied);
        let rotations = &self.word_rotations[entry.word() * self.size + old_place];
        // This has the new word above its low byte, and the rotation of the minor tiles in it.
        let rotated = rotations[new_place % 16] as usize;
        let minor = self.minor_rotations[rotated % 32][entry.minor()];
        let next = Entry::new(occupied, rotated >> 8, minor);
        Entry(next.0 | (entry.0 & Entry::DISTANCE))
    }

    /// The record of an entry's occupied cells.
    #[inline(always)]
    pub(crate) fn set(&self, entry: Entry) -> &'a CellSet {
        self.nodes.set(entry.occupied())
    }

    /// The byte that holds an entry's bit, given its set and the cell of a blank.
    #[inline(always)]
    pub(crate) fn byte(&self, entry: Entry, set: &CellSet, blank: usize) -> &'a u8 {
        let word = self.nodes.node_in(set, blank) * self.words_per_node + entry.word();
        &self.bits[word * size_of::<Word>() + entry.minor() / 8]
    }

    #[inline(always)]
    fn entry_of(&self, state: PatternState) -> Entry {
        let word = self.table.space().orders.word(&state.order);
        Entry::new(state.occupied, word, state.order.minor as u8)
    }

    /// The entry of a state, and its distance. The distance is 0 if it cannot reach the goal.
    #[inline(always)]
    pub(crate) fn look_up(&self, state: PatternState, blank: usize) -> (Entry, u32) {
        let index = self.table.space().index(state, blank);
        let depth_mod_4 = self.table.depth_mod_4(state, index);
        let entry = self.entry_of(state).with_distance(depth_mod_4.into());
        (entry, self.steps_to_goal(entry, blank).unwrap_or(0))
    }

    /// Walks to the goal by moves that lead nearer, and counts them. It is `None` if there is no
    /// such move.
    #[inline(always)]
    fn steps_to_goal(&self, mut entry: Entry, mut blank: usize) -> Option<u32> {
        let space = self.table.space();
        let goal = self.entry_of(space.goal());
        let blank_goal_cell = space.pattern.blank_goal_cell();
        // These are only fillers, which are overwritten before they are read.
        let mut neighbours = [Neighbour {
            entry,
            blank,
            byte: &0,
        }; MAX_MOVES];
        let mut steps = 0;
        loop {
            let node = space.placements.node_with(entry.occupied(), blank);
            let are_tiles_home = entry.with_distance(0).0 == goal.0;
            if are_tiles_home && node.region >> blank_goal_cell & 1 == 1 {
                return Some(steps);
            }
            let mut count = 0;
            for (from, to) in space.placements.moves(node) {
                let next = self.slide(entry, from, to);
                neighbours[count] = Neighbour {
                    entry: next,
                    blank: from,
                    byte: self.byte(next, self.set(next), from),
                };
                count += 1;
            }
            // All the neighbours are fetched before any is waited for.
            for neighbour in &neighbours[..count] {
                prefetch(neighbour.byte);
            }
            let nearer = first_nearer(&neighbours[..count])?;
            entry = nearer.entry;
            blank = nearer.blank;
            steps += 1;
        }
    }
}

/// The first neighbour that is nearer the goal, with its new distance in its entry.
#[inline(always)]
fn first_nearer<'a>(neighbours: &[Neighbour<'a>]) -> Option<Neighbour<'a>> {
    for neighbour in neighbours {
        let (has_risen, entry) = neighbour.entry.read(*neighbour.byte);
        if !has_risen {
            return Some(Neighbour {
                entry,
                ..*neighbour
            });
        }
    }
    None
}
