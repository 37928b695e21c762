//! A catalogue of pattern databases, and the sums that they give.
//!
//! A table counts the moves of its own tiles only. So tables that cover each tile once, which are a
//! *partition*, add up to a lower bound. A symmetric goal has a second view, which gives a second
//! sum from the same tables. One table in one view is a *term*, and several sums may share it.
//!
//! A *view* is a mirror image of the board, with the tiles renamed to match. A table's *pattern* is
//! the set of its tiles, which is given as a bit for the goal cell of each.

use std::array;
use std::sync::Arc;

use crate::engine::puzzle::ones;
use crate::engine::search::{Table, View};

const MAX_VIEWS: usize = 2;

/// Some tables, with the terms and the sums that they give.
pub(crate) struct PatternDatabases {
    tables: Vec<Arc<Table>>,
    /// By table, and then by view.
    pub(super) terms: Vec<Term>,
    /// For each sum, a bit for each of its terms.
    pub(super) sums: Vec<u32>,
}

/// One table in one view.
pub(super) struct Term {
    pub(super) table: Arc<Table>,
    pub(super) view: View,
    /// Each tile's rank in the table's pattern, if it is in it.
    pub(super) slots: [Option<u8>; 64],
}

impl Term {
    fn new(table: &Arc<Table>, view: &View) -> Self {
        let pattern = table.space().pattern();
        Self {
            table: table.clone(),
            view: view.clone(),
            slots: array::from_fn(|tile| pattern.slot(view, tile)),
        }
    }
}

impl PatternDatabases {
    /// The most tables in a catalogue.
    pub(crate) const MAX_LEN: usize = 16;
    /// The most partitions that are used.
    const MAX_PARTITIONS: usize = 8;

    /// Makes a term of each table in each view, and a sum of each partition in each view. Some of
    /// the tables must be a partition.
    pub(crate) fn new(tables: Vec<Arc<Table>>, views: &[View]) -> Self {
        let views = &views[..views.len().min(MAX_VIEWS)];
        let mut terms = Vec::new();
        for table in &tables {
            for view in views {
                terms.push(Term::new(table, view));
            }
        }

        let patterns: Vec<u64> = tables
            .iter()
            .map(|table| table.space().pattern().goal_cells())
            .collect();
        let all_cells = patterns.iter().fold(0, |all, cells| all | cells);
        let mut partitions = exact_covers(&patterns, all_cells);
        partitions.truncate(Self::MAX_PARTITIONS);
        let mut sums = Vec::new();
        for partition in partitions {
            for view in 0..views.len() {
                let term_bits = ones(partition).map(|table| 1_u32 << (table * views.len() + view));
                sums.push(term_bits.sum());
            }
        }
        Self {
            tables,
            terms,
            sums,
        }
    }

    pub(crate) fn tables(&self) -> &[Arc<Table>] {
        &self.tables
    }
}

/// Each way to cover `cells` with patterns that do not overlap, as a bit for each pattern.
fn exact_covers(patterns: &[u64], cells: u64) -> Vec<u64> {
    let Some(first_cell) = ones(cells).next() else {
        // The only way to cover nothing is with no patterns.
        return vec![0];
    };
    let mut covers = Vec::new();
    for (index, &pattern) in patterns.iter().enumerate() {
        let has_first_cell = pattern >> first_cell & 1 == 1;
        let is_within = pattern & !cells == 0;
        if has_first_cell && is_within {
            for cover_of_rest in exact_covers(patterns, cells ^ pattern) {
                covers.push(cover_of_rest | 1 << index);
            }
        }
    }
    covers
}
