//! A pattern's table as IDA* holds it.

use memmap2::Mmap;

use super::transpose::{row_bytes, transpose};
use super::{PatternState, StateSpace, Table, Word};
use crate::base::Result;

/// The bits of a [`Table`], as a matrix. It has a row for each node and a column for each order of
/// the tiles, or the other way round if it is [transposed](super::transpose).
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

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bits
    }

    pub(crate) fn is_transposed(&self) -> bool {
        self.is_transposed
    }

    #[inline(always)]
    pub(crate) fn row_bytes(&self) -> usize {
        if self.is_transposed {
            row_bytes(self.space.placements.nodes())
        } else {
            self.space.orders.words() * size_of::<Word>()
        }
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

    /// The tables that give a node the number of its row, or of its column.
    #[inline(always)]
    pub(super) fn nodes(&self) -> super::placements::NodeIndex<'_> {
        if self.is_transposed {
            self.space.placements.clustered_index()
        } else {
            self.space.placements.index()
        }
    }

    /// The index of a state's bit, with a blank on the cell `blank`.
    #[inline(always)]
    pub(super) fn index(&self, state: PatternState, blank: usize) -> usize {
        if !self.is_transposed {
            return self.space.index(state, blank);
        }
        let row = self.space.orders.number(&state.order);
        8 * row * self.row_bytes() + self.nodes().node(state.occupied, blank)
    }

    #[inline(always)]
    pub(super) fn bit(&self, index: usize) -> bool {
        self.bits[index / 8] >> (index % 8) & 1 == 1
    }
}
