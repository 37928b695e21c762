//! The heuristic from [pattern databases](crate::engine::search::ida::databases), for a vector of
//! nodes at once.
//!
//! A move changes one term of each sum, by one. A table's bit tells whether that is up or down,
//! given the two lowest bits of the distance before. So those two bits are all that a node keeps of
//! a term, and the index of the term's bit is worked out afresh from the cells of the tiles.

use super::node::{
    Fields, HIGH_BITS, LOW_BITS, Layout, MAX_FIELDS, PATH, SPARE_SHIFT, STANDINGS, STEPS, UNREAD,
    place_tiles,
};
use super::standings;
use crate::base::lanes::Lanes;
use crate::engine::puzzle::ones;
use crate::engine::search::bitmap::PatternTable;
use crate::engine::search::ida::PatternDatabases;
use crate::engine::search::ida::databases::VIEWS;
use crate::engine::search::ida::path_tree::BLANK_BITS;

/// How many words it takes to give a byte to each tile of a pattern.
const SLOT_WORDS: usize = PatternTable::MAX_TILES.div_ceil(4);
/// The bit that marks a slot beyond the end of a pattern. It puts that slot beyond every cell.
const NO_TILE: u8 = 64;
/// A word with 1 in each byte.
pub(super) const EACH_BYTE: u32 = 0x0101_0101;

/// The pattern databases, as small tables that a vector can look up.
pub(super) struct Heuristic<'a> {
    databases: &'a PatternDatabases,

    /// How many tiles the largest pattern has.
    slots: usize,
    /// By term, a byte for each slot of its pattern. It is the index of that tile's byte in a node.
    slot_tiles: [[u32; 64]; SLOT_WORDS],
    /// For each view, the image of each cell.
    images: [[u8; 64]; VIEWS],
    /// By term, the sums that it is in, in every place of a word of the standings.
    sums_of_term: [u32; 64],
    /// By the index of a tile's byte in a node, the terms that have the tile.
    terms_of_tile: [u32; 64],
    /// For each four sums, the terms that are in any of those that have a bit in the index.
    terms_of_sums: [[u32; 64]; 4],
}

/// The state of one term of each node, from which its table can work out the index of its bit.
pub(super) struct TermStates<V> {
    /// A bit for each cell that has a tile of the pattern, as the low and the high word.
    pub(super) occupied: [V; 2],
    pub(super) blank: V,
    /// The code of the tiles' order, as a [`JointIndex`](crate::engine::search::bitmap::JointIndex)
    /// takes it.
    pub(super) order_code: V,
}

impl<'a> Heuristic<'a> {
    pub(super) fn new<L: Layout>(databases: &'a PatternDatabases) -> Self {
        let tables = databases.tables();
        let sizes = tables.iter().map(|table| table.space().pattern().size());
        let mut heuristic = Self {
            databases,
            slots: sizes.max().unwrap_or(0),
            slot_tiles: [[0; 64]; SLOT_WORDS],
            images: databases.views.each_ref().map(|view| view.image),
            sums_of_term: [0; 64],
            terms_of_tile: [0; 64],
            terms_of_sums: [[0; 64]; 4],
        };
        for (term, tiles) in databases.term_tiles.iter().enumerate() {
            heuristic.add_term(term, tiles);
        }
        for (sum, &terms) in databases.sums.iter().enumerate() {
            heuristic.add_sum::<L>(sum, terms);
        }
        heuristic
    }

    fn add_term(&mut self, term: usize, tiles: &[u8]) {
        let mut slot_tiles = [[NO_TILE; 4]; SLOT_WORDS];
        for (slot, &tile) in tiles.iter().enumerate() {
            slot_tiles[slot / 4][slot % 4] = tile - 1;
            self.terms_of_tile[usize::from(tile - 1)] |= 1 << term;
        }
        for (by_term, bytes) in self.slot_tiles.iter_mut().zip(slot_tiles) {
            by_term[term] = u32::from_le_bytes(bytes);
        }
    }

    fn add_sum<L: Layout>(&mut self, sum: usize, terms: u32) {
        for term in ones(terms.into()) {
            self.sums_of_term[term] |= standings::in_every_place::<L>(1 << sum);
        }
        for four_sums in 0..16 {
            if four_sums >> (sum % 4) & 1 == 1 {
                self.terms_of_sums[sum / 4][four_sums] |= terms;
            }
        }
    }

    /// The node of each board, with as many steps left as its greatest sum, and no path yet.
    pub(super) fn roots<L: Layout>(&self, boards: &[&[u8]]) -> Vec<Fields<u32>> {
        let mut roots = Vec::new();
        for (board, distances) in boards.iter().zip(self.databases.distances(boards)) {
            let mut root = [0; MAX_FIELDS];
            place_tiles::<L>(&mut root, board);
            for (term, distance) in distances.iter().enumerate() {
                root[LOW_BITS] |= (distance & 1) << term;
                root[HIGH_BITS] |= (distance >> 1 & 1) << term;
            }
            let value_of =
                |&sum: &u32| -> u32 { ones(sum.into()).map(|term| distances[term]).sum() };
            let values = self.databases.sums.iter().map(value_of);
            let greatest = values.clone().max().unwrap_or(0);
            for (sum, value) in values.enumerate() {
                let place = (greatest - value) as usize / 2;
                standings::put::<L>(&mut root[STANDINGS..], place, 1 << sum);
            }
            root[STEPS] = greatest;
            roots.push(root);
        }
        roots
    }

    /// The terms that are in any of some `sums`.
    #[inline(always)]
    fn terms_of<V: Lanes, L: Layout>(&self, sums: V) -> V {
        let mut terms = V::splat(0);
        for part in 0..L::SUMS / 4 {
            let four_sums = sums >> (4 * part as u32) & 15;
            terms = terms | four_sums.look_up(&self.terms_of_sums[part], 16);
        }
        terms
    }

    /// The terms of the followed sums that a move changes, given the index of its `tile`'s byte.
    #[inline(always)]
    pub(super) fn changed_terms<V: Lanes, L: Layout>(&self, nodes: &Fields<V>, tile: V) -> V {
        let followed = self.terms_of::<V, L>(standings::followed::<V, L>(nodes));
        followed & tile.look_up(&self.terms_of_tile, L::CELLS - 1)
    }

    /// The term that each node should read next. That of a leader is likeliest to cut it off.
    #[inline(always)]
    pub(super) fn next_term<V: Lanes, L: Layout>(&self, nodes: &Fields<V>) -> V {
        let unread = nodes[UNREAD];
        let of_leaders = unread & self.terms_of::<V, L>(standings::leaders::<V, L>(nodes));
        V::select(of_leaders.is_zero(), unread, of_leaders).trailing_zeros()
    }

    /// The state of one `term` of each node.
    #[inline(always)]
    pub(super) fn states<V: Lanes, L: Layout>(&self, nodes: &Fields<V>, term: V) -> TermStates<V> {
        // The work grows with the square of the slots, and its loops must have constant lengths.
        match self.slots {
            ..=6 => self.states_in_slots::<V, L, 6>(nodes, term),
            7..=8 => self.states_in_slots::<V, L, 8>(nodes, term),
            _ => self.states_in_slots::<V, L, { PatternTable::MAX_TILES }>(nodes, term),
        }
    }

    #[inline(always)]
    fn states_in_slots<V: Lanes, L: Layout, const SLOTS: usize>(
        &self,
        nodes: &Fields<V>,
        term: V,
    ) -> TermStates<V> {
        let zero = V::splat(0);
        let is_first_view = (term & 1).is_zero();
        let mut cell_bytes = [zero; SLOT_WORDS];
        for word in 0..SLOTS.div_ceil(4) {
            let tiles = term.look_up(&self.slot_tiles[word], L::TERMS);
            let no_tiles = tiles & (u32::from(NO_TILE) * EACH_BYTE);
            let in_puzzle = (tiles ^ no_tiles).pick_bytes(&nodes[L::TILES..L::FIELDS]);
            cell_bytes[word] = self.image::<V, L>(in_puzzle, is_first_view) | no_tiles;
        }

        let mut cells = [zero; SLOTS];
        let mut occupied = [zero; 2];
        for slot in 0..SLOTS {
            cells[slot] = cell_bytes[slot / 4] >> (8 * (slot as u32 % 4)) & 0xff;
            occupied[0] = occupied[0] | V::splat(1) << cells[slot];
            occupied[1] = occupied[1] | V::splat(1) << (cells[slot] - 32);
        }

        let mut order_code = zero;
        let mut factorial = 1;
        for slot in 1..SLOTS {
            factorial *= slot as u32;
            let mut share = zero;
            for lesser_slot in 0..SLOTS {
                if lesser_slot < slot {
                    let is_reversed = cells[slot].is_less(cells[lesser_slot]);
                    share = share + V::select(is_reversed, V::splat(factorial), zero);
                }
            }
            order_code = order_code + share;
        }

        let blank = self.image::<V, L>(nodes[PATH] & BLANK_BITS, is_first_view) & BLANK_BITS;
        TermStates {
            occupied,
            blank,
            order_code,
        }
    }

    /// The images of four cells in each lane, in the first view or else in the second.
    #[inline(always)]
    fn image<V: Lanes, L: Layout>(&self, cells: V, is_first_view: V::Mask) -> V {
        let first = cells.look_up_bytes(&self.images[0], L::CELLS);
        let second = cells.look_up_bytes(&self.images[1], L::CELLS);
        V::select(is_first_view, first, second)
    }

    /// Updates each node for the `bit` that the table of its `term` has given.
    #[inline(always)]
    pub(super) fn take_in<V: Lanes, L: Layout>(&self, nodes: &mut Fields<V>, term: V, bit: V) {
        let term_bit = V::splat(1) << term;
        let new_high_bit = bit << term;
        // Adding one to a distance carries its low bit into its high one.
        let high_bit_if_risen = (nodes[HIGH_BITS] ^ nodes[LOW_BITS]) & term_bit;
        let has_risen = new_high_bit.equals(high_bit_if_risen);
        nodes[HIGH_BITS] = (nodes[HIGH_BITS] & (term_bit ^ u32::MAX)) | new_high_bit;
        nodes[LOW_BITS] = nodes[LOW_BITS] ^ term_bit;
        nodes[UNREAD] = nodes[UNREAD] ^ term_bit;

        let sums = term.look_up(&self.sums_of_term, L::TERMS);
        let risen = V::select(has_risen, sums, V::splat(0));
        let lost_pairs = standings::raise::<V, L>(nodes, risen);
        nodes[STEPS] = nodes[STEPS] - (lost_pairs << SPARE_SHIFT);
    }
}
