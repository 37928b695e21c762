//! A pattern's table as IDA* holds and reads it.
//!
//! IDA* gives a state as the cells that the pattern's tiles occupy, the cell of a blank, and the
//! *code* of the order that the tiles are in. A tile's *slot* is its number in the pattern. For
//! each two slots whose cells are in the opposite order, the code has the factorial of the greater
//! slot. Every order then has its own code, which takes nothing but comparisons to work out.

use memmap2::Mmap;

use super::placements::NodeIndex;
use super::transpose::{row_bits, transpose};
use super::{CellSet, PatternState, StateSpace, Table, WORD_BITS};
use crate::base::Result;

/// The bits of a [`Table`], either as they were built or [transposed](super::transpose).
pub(crate) struct PatternTable {
    space: StateSpace,
    bits: Mmap,
    is_transposed: bool,
}

impl From<Table> for PatternTable {
    fn from(Table { space, bits }: Table) -> Self {
        assert!(space.pattern.size() <= Self::MAX_TILES);
        Self {
            space,
            bits,
            is_transposed: false,
        }
    }
}

impl PatternTable {
    /// The most tiles in a pattern.
    pub(crate) const MAX_TILES: usize = 10;

    pub(crate) fn space(&self) -> &StateSpace {
        &self.space
    }

    pub(crate) fn is_transposed(&self) -> bool {
        self.is_transposed
    }

    /// A transposed copy of a table that is not transposed yet.
    pub(crate) fn transposed(&self) -> Result<Self> {
        assert!(!self.is_transposed);
        let old_nodes = &self.space.placements.clusters().old_nodes;
        Ok(Self {
            space: self.space.clone(),
            bits: transpose(&self.bits, old_nodes)?,
            is_transposed: true,
        })
    }

    pub(crate) fn reader(&self) -> TableReader<'_> {
        let StateSpace {
            placements, orders, ..
        } = &self.space;
        let mut reader = TableReader {
            space: &self.space,
            bits: &self.bits,
            nodes: placements.index(),
            node_stride: orders.words() * WORD_BITS,
            orders: orders.by_code(),
            order_stride: 1,
        };
        if self.is_transposed {
            reader.nodes = placements.clustered_index();
            reader.node_stride = 1;
            reader.order_stride = row_bits(placements.nodes());
        }
        reader
    }
}

/// All that a look-up in a [`PatternTable`] needs, at hand.
#[derive(Clone, Copy)]
pub(crate) struct TableReader<'a> {
    pub(super) space: &'a StateSpace,
    bits: &'a [u8],
    pub(super) nodes: NodeIndex<'a>,
    /// The number of the order that has each code.
    orders: &'a [u32],
    /// How many bits it is from one node to the next, and from one order to the next.
    node_stride: usize,
    order_stride: usize,
}

impl<'a> TableReader<'a> {
    /// The record of some occupied cells.
    #[inline(always)]
    pub(crate) fn set(&self, occupied: u64) -> &'a CellSet {
        self.nodes.set(occupied)
    }

    /// The index of a state's bit.
    #[inline(always)]
    pub(crate) fn bit_index(&self, set: &CellSet, blank: u32, order_code: u32) -> usize {
        let node = self.nodes.node_in(set, blank as usize);
        let order = self.orders[order_code as usize] as usize;
        node * self.node_stride + order * self.order_stride
    }

    /// The same index, for a state whose order is numbered already.
    #[inline(always)]
    pub(super) fn index_of(&self, state: PatternState, blank: usize) -> usize {
        let node = self.nodes.node(state.occupied, blank);
        let order = self.space.orders.number(&state.order);
        node * self.node_stride + order * self.order_stride
    }

    /// The byte that has the bit at an index.
    #[inline(always)]
    pub(crate) fn byte(&self, bit_index: usize) -> &'a u8 {
        &self.bits[bit_index / 8]
    }

    #[inline(always)]
    pub(super) fn bit(&self, bit_index: usize) -> bool {
        self.byte(bit_index) >> (bit_index % 8) & 1 == 1
    }
}
