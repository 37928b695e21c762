//! A pattern's table as IDA* reads it, with all that a look-up needs at hand.
//!
//! IDA* gives a state as the cells that the pattern's tiles occupy, the cell of a blank, and the
//! *code* of the order that the tiles are in. A tile's *slot* is its number in the pattern. For
//! each two slots whose cells are in the opposite order, the code has the factorial of the greater
//! slot. Every order then has its own code, which takes nothing but comparisons to work out.

use super::placements::NodeIndex;
use super::{CellSet, Table, WORD_BITS};

#[derive(Clone, Copy)]
pub(crate) struct PatternTable<'a> {
    pub(super) table: &'a Table,
    bits: &'a [u8],
    pub(super) nodes: NodeIndex<'a>,
    /// For each code, the index of its order's bit among those of a node.
    orders: &'a [u32],
    bits_per_node: usize,
}

impl<'a> PatternTable<'a> {
    /// The most tiles in a pattern.
    pub(crate) const MAX_TILES: usize = 10;

    pub(crate) fn new(table: &'a Table) -> Self {
        let space = table.space();
        assert!(space.pattern.size() <= Self::MAX_TILES);
        Self {
            table,
            bits: table.bytes(),
            nodes: space.placements.index(),
            orders: space.orders.by_code(),
            bits_per_node: space.orders.words() * WORD_BITS,
        }
    }

    /// The record of some occupied cells.
    #[inline(always)]
    pub(crate) fn set(&self, occupied: u64) -> &'a CellSet {
        self.nodes.set(occupied)
    }

    /// The index of a state's bit.
    #[inline(always)]
    pub(crate) fn bit_index(&self, set: &CellSet, blank: u32, order_code: u32) -> usize {
        let node = self.nodes.node_in(set, blank as usize);
        node * self.bits_per_node + self.orders[order_code as usize] as usize
    }

    /// The byte that has the bit at an index.
    #[inline(always)]
    pub(crate) fn byte(&self, bit_index: usize) -> &'a u8 {
        &self.bits[bit_index / 8]
    }
}
