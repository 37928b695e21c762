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

use crate::engine::puzzle::{Puzzle, ones};
use crate::engine::search::View;
use crate::engine::search::bitmap::{Descent, JointIndex, PatternTable};

/// A term's number is that of its table times this, plus that of its view.
pub(super) const VIEWS: usize = 2;

/// Some tables, with the terms and the sums that they give.
pub(crate) struct PatternDatabases {
    tables: Vec<Arc<PatternTable>>,
    pub(super) index: JointIndex,
    /// A puzzle with only one view has it twice, and its terms in the second are in no sum.
    pub(super) views: [View; VIEWS],
    /// For each term, the tile in each slot of its pattern. It is empty for a term that is in no
    /// sum for lack of a view.
    pub(super) term_tiles: Vec<Vec<u8>>,
    /// For each sum, a bit for each of its terms.
    pub(super) sums: Vec<u32>,
}

impl PatternDatabases {
    /// The most tables in a catalogue.
    pub(crate) const MAX_LEN: usize = 16;
    /// The most partitions that are used.
    const MAX_PARTITIONS: usize = 8;

    /// Makes a term of each table in each view, and a sum of each partition in each view. Some of
    /// the tables must be a partition.
    pub(crate) fn new(puzzle: &Puzzle, tables: Vec<Arc<PatternTable>>, views: &[View]) -> Self {
        let views = &views[..views.len().min(VIEWS)];
        let mut term_tiles = vec![Vec::new(); VIEWS * tables.len()];
        for (index, table) in tables.iter().enumerate() {
            let pattern = table.space().pattern();
            for (number, view) in views.iter().enumerate() {
                let tile_of =
                    |cell: usize| puzzle.goal_numbers()[usize::from(view.source[cell])] as u8;
                term_tiles[VIEWS * index + number] =
                    ones(pattern.goal_cells()).map(tile_of).collect();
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
                let term_bits = ones(partition).map(|table| 1_u32 << (VIEWS * table + view));
                sums.push(term_bits.sum());
            }
        }
        Self {
            index: JointIndex::new(&tables),
            tables,
            views: array::from_fn(|number| views[number % views.len()].clone()),
            term_tiles,
            sums,
        }
    }

    pub(crate) fn tables(&self) -> &[Arc<PatternTable>] {
        &self.tables
    }

    /// The distance of each term, for each of some boards.
    pub(super) fn distances(&self, boards: &[&[u8]]) -> Vec<Vec<u32>> {
        let mut descents = Vec::with_capacity(boards.len() * self.term_tiles.len());
        for board in boards {
            let mut cell_of_tile = [0; 64];
            for (cell, &tile) in board.iter().enumerate() {
                cell_of_tile[usize::from(tile)] = cell;
            }
            for (term, tiles) in self.term_tiles.iter().enumerate() {
                let table = &self.tables[term / VIEWS];
                let image_of =
                    |tile: u8| self.views[term % VIEWS].image[cell_of_tile[usize::from(tile)]];
                let cells = tiles.iter().map(|&tile| image_of(tile));
                let nodes = self.index.nodes(term / VIEWS);
                descents.push(Descent::new(table, nodes, cells, image_of(0)));
            }
        }
        let distances = Descent::finish_all(&mut descents);
        distances
            .chunks(self.term_tiles.len())
            .map(<[u32]>::to_vec)
            .collect()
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
