//! A pattern's table as IDA* holds it.

use memmap2::Mmap;

use super::placements::NodeIndex;
use super::transpose::{row_bytes, transpose};
use super::{StateSpace, Table, Word};
use crate::base::Result;

/// The bits of a [`Table`], as a matrix. It has a row for each node and a column for each order of
/// the tiles, or the other way round if it is [transposed](super::transpose).
pub(crate) struct PatternTable {
    space: StateSpace,
    bits: Mmap,
    row_bytes: usize,
    is_transposed: bool,
}

impl From<Table> for PatternTable {
    fn from(Table { space, bits }: Table) -> Self {
        assert!(space.pattern.size() <= Self::MAX_TILES);
        Self {
            row_bytes: space.orders.words() * size_of::<Word>(),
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

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bits
    }

    pub(crate) fn is_transposed(&self) -> bool {
        self.is_transposed
    }

    pub(crate) fn row_bytes(&self) -> usize {
        self.row_bytes
    }

    /// A transposed copy of a table that is not transposed yet.
    pub(crate) fn transposed(&self) -> Result<Self> {
        assert!(!self.is_transposed);
        let old_nodes = &self.space.placements.clusters().old_nodes;
        Ok(Self {
            space: self.space.clone(),
            bits: transpose(&self.bits, old_nodes)?,
            row_bytes: row_bytes(old_nodes.len()),
            is_transposed: true,
        })
    }

    /// The tables that give a node the number of its row, or of its column.
    pub(super) fn nodes(&self) -> NodeIndex<'_> {
        if self.is_transposed {
            self.space.placements.clustered_index()
        } else {
            self.space.placements.index()
        }
    }

    /// The index of the bit of the node and the order with these numbers.
    #[inline(always)]
    pub(super) fn index(&self, node: usize, order: usize) -> usize {
        let (row, column) = if self.is_transposed {
            (order, node)
        } else {
            (node, order)
        };
        row * self.row_bytes * 8 + column
    }

    #[inline(always)]
    pub(super) fn bit(&self, index: usize) -> bool {
        self.bits[index / 8] >> (index % 8) & 1 == 1
    }
}
