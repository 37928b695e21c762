//! The indexes of several pattern tables, joined end to end.
//!
//! A batch of IDA* reads many tables at once. With their indexes joined, each step of a look-up is
//! the same short loop for all of them.
//!
//! IDA* gives a state as the cells that the pattern's tiles occupy, the cell of a blank, and the
//! *code* of the order that the tiles are in. A tile's *slot* is its number in the pattern. For
//! each two slots whose cells are in the opposite order, the code has the factorial of the greater
//! slot. Every order then has its own code, which takes nothing but comparisons to work out.

use std::sync::Arc;

use super::PatternTable;
use super::placements::{CellSet, NodeIndex};

/// Its first five fields are those of [`Placements`](super::Placements).
#[derive(Default)]
pub(crate) struct JointIndex {
    pub(crate) low_cells: u32,
    pub(crate) low_ranks: Vec<u32>,
    pub(crate) high_ranks: Vec<u32>,
    pub(crate) sets: Vec<CellSet>,
    pub(crate) maps: Vec<u8>,
    /// The number of the order that has each code.
    pub(crate) orders: Vec<u32>,
    /// Where the part of each table starts.
    pub(crate) starts: Vec<Start>,
}

/// Where one table's entries start in a [`JointIndex`]. Those lead on to its others.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub(crate) high_ranks: u32,
    pub(crate) orders: u32,
}

impl JointIndex {
    /// The index of some tables of one puzzle.
    pub(crate) fn new(tables: &[Arc<PatternTable>]) -> Self {
        let mut index = Self::default();
        // Tables of one kind have the same index, and sharing it saves CPU cache.
        let kind = |table: &PatternTable| (table.space().pattern.size(), table.is_transposed());
        for (number, table) in tables.iter().enumerate() {
            let earlier = &tables[..number];
            let start = match earlier.iter().position(|other| kind(other) == kind(table)) {
                Some(sibling) => index.starts[sibling],
                None => index.append(table),
            };
            index.starts.push(start);
        }
        index
    }

    /// The part that numbers the nodes of one table.
    pub(crate) fn nodes(&self, table: usize) -> NodeIndex<'_> {
        NodeIndex {
            low_cells: self.low_cells,
            low_ranks: &self.low_ranks,
            high_ranks: &self.high_ranks[self.starts[table].high_ranks as usize..],
            sets: &self.sets,
            maps: &self.maps,
        }
    }

    fn append(&mut self, table: &PatternTable) -> Start {
        let start = Start {
            high_ranks: self.high_ranks.len() as u32,
            orders: self.orders.len() as u32,
        };
        let nodes = table.nodes();
        // These two depend only on the board.
        self.low_cells = nodes.low_cells;
        self.low_ranks = nodes.low_ranks.to_vec();

        let first_set = self.sets.len() as u32;
        for rank in nodes.high_ranks {
            self.high_ranks.push(rank.saturating_add(first_set));
        }
        for mut set in nodes.sets.iter().copied() {
            set.map_start += self.maps.len() as u32;
            self.sets.push(set);
        }
        self.maps.extend(nodes.maps);
        self.orders.extend(table.space().orders.by_code());
        start
    }
}
