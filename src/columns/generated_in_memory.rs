//! The columns of `generate`, for boards that were made in memory.

use std::ops::Range;

use super::{GeneratedColumns, RecordBatch};
use crate::base::Result;
use crate::engine::generate::{DrawnBoards, Generated};

impl GeneratedColumns {
    /// The columns that the command would write for some `rows` of the boards that their recipe has
    /// `made`.
    pub fn of_rows(&self, made: &Generated, rows: Range<usize>) -> Result<RecordBatch> {
        let puzzle = self.puzzle();
        let cells = puzzle.cells();
        let labels = &made.tiles[rows.start * cells..rows.end * cells];
        let mut tiles = Vec::with_capacity(labels.len());
        // `made` has the labels that the user sees, but the columns are written from the engine's
        // tile numbers.
        if puzzle.has_own_labels() {
            for board in labels.chunks(cells) {
                tiles.extend(puzzle.numbers_of(board)?);
            }
        } else {
            tiles.extend_from_slice(labels);
        }
        let mut scrambles = Vec::new();
        for moves in made.scrambles.get(rows.clone()).unwrap_or_default() {
            scrambles.push(puzzle.steps_of(moves)?);
        }
        let lengths = if made.walks.is_empty() {
            &made.steps
        } else {
            &made.walks
        };
        let places: Vec<usize> = (0..rows.len()).collect();
        let drawn = DrawnBoards {
            tiles,
            lengths: lengths[rows].to_vec(),
            scrambles,
        };
        Ok(self.batch(&drawn, &places))
    }
}
