//! A catalogue of pattern databases, and the sums that they give.
//!
//! A table counts the moves of its own tiles only. So tables that cover each tile once, which are a
//! *partition*, add up to a lower bound. A symmetric goal has a second view, which gives a second sum from
//! the same tables. One table in one view is a *term*, and several sums may share it.

use std::sync::Arc;

use crate::engine::puzzle::ones;
use crate::engine::search::{Table, View};

const MAX_VIEWS: usize = 2;

pub(crate) struct PatternDatabases {
    tables: Vec<Arc<Table>>,
    pub(super) terms: Vec<Term>,
    /// A bit for each term of each sum.
    pub(super) sums: Vec<u32>,
}

pub(super) struct Term {
    pub(super) table: Arc<Table>,
    pub(super) view: View,
    /// Each tile's rank in the table's pattern, if it is in it.
    pub(super) slots: [Option<u8>; 64],
}

impl PatternDatabases {
    /// The most tables in a catalogue, and the most partitions of them that are used.
    pub(crate) const MAX_LEN: usize = 16;
    const MAX_PARTITIONS: usize = 8;

    /// Some of the tables must be a partition.
    pub(crate) fn new(tables: Vec<Arc<Table>>, views: &[View]) -> Self {
        let patterns = Vec::from_iter(
            tables
                .iter()
                .map(|table| table.space().pattern().goal_cells()),
        );
        let mut partitions =
            exact_covers(&patterns, patterns.iter().fold(0, |all, cells| all | cells));
        partitions.truncate(Self::MAX_PARTITIONS);
        let views = &views[..views.len().min(MAX_VIEWS)];
        let term = |table: &Arc<Table>, view: &View| {
            let slot = |tile: usize| {
                table
                    .space()
                    .pattern()
                    .slot(view.goal_cell[tile])
                    .filter(|_| tile != 0)
            };
            Term {
                table: table.clone(),
                view: view.clone(),
                slots: std::array::from_fn(slot),
            }
        };
        let terms = tables
            .iter()
            .flat_map(|table| views.iter().map(|view| term(table, view)))
            .collect();
        let sum = |partition: u64, view| {
            ones(partition)
                .map(|table| 1_u32 << (table * views.len() + view))
                .sum::<u32>()
        };
        let sums = partitions
            .iter()
            .flat_map(|&partition| (0..views.len()).map(move |view| sum(partition, view)));
        Self {
            sums: sums.collect(),
            terms,
            tables,
        }
    }

    pub(crate) fn tables(&self) -> &[Arc<Table>] {
        &self.tables
    }
}

/// Each way to cover `cells` with patterns that do not overlap, as a bit for each pattern.
fn exact_covers(patterns: &[u64], cells: u64) -> Vec<u64> {
    let Some(first) = ones(cells).next() else {
        return vec![0];
    };
    let fitting = (0..patterns.len())
        .filter(|&at| patterns[at] >> first & 1 == 1 && patterns[at] & !cells == 0);
    let with = |at: usize| {
        exact_covers(patterns, cells ^ patterns[at])
            .into_iter()
            .map(move |rest| rest | 1 << at)
    };
    fitting.flat_map(with).collect()
}
