//! The columns of `generate`, for boards that were made in memory.

use std::ops::Range;

use super::{GeneratedColumns, Prompt, RecordBatch};
use crate::base::Result;
use crate::engine::generate::{DrawnBoards, Generated, Recipe};

impl Recipe {
    /// The columns that the command would write for some `rows` of the boards that this recipe has
    /// `made`, with any `prompt`.
    #[doc(hidden)]
    pub fn to_batch(
        &self,
        made: &Generated,
        rows: Range<usize>,
        prompt: Option<&Prompt>,
    ) -> Result<RecordBatch> {
        let cells = self.puzzle.shape().cells();
        let labels = &made.tiles[rows.start * cells..rows.end * cells];
        let mut tiles = Vec::with_capacity(labels.len());
        // `made` has the labels that the user sees, but the columns are written from the engine's
        // tile numbers.
        if self.puzzle.has_own_labels() {
            for board in labels.chunks(cells) {
                tiles.extend(self.puzzle.numbers_of(board)?);
            }
        } else {
            tiles.extend_from_slice(labels);
        }
        let lengths = if self.walks.is_empty() {
            &made.steps
        } else {
            &made.walks
        };
        let places: Vec<usize> = (0..rows.len()).collect();
        let drawn = DrawnBoards {
            tiles,
            lengths: lengths[rows].to_vec(),
        };
        let is_table = true;
        let columns = GeneratedColumns::new(self, is_table).with_prompt(prompt)?;
        Ok(columns.batch(&drawn, &places))
    }
}
