//! The columns of `census`.

use super::{CaseRows, RecordBatch, Values};
use crate::base::Result;
use crate::engine::puzzle::Puzzle;
use crate::engine::solver::Census;

impl Census {
    pub(crate) const COLUMNS: [&str; 2] = ["depth", "states"];
    pub(crate) const FARTHEST_COLUMNS: [&str; 2] = ["depth", "board"];

    /// The columns `depth` and `states`: how many boards are at each distance from the goal.
    pub fn to_batch(&self) -> RecordBatch {
        let depths = Values::integers((0..self.counts.len() as u64).map(Some));
        let states = Values::integers(self.counts.iter().copied().map(Some));
        Self::COLUMNS.into_iter().zip([depths, states]).collect()
    }

    /// The columns `depth` and `board`: each board of the last level. `puzzle` is the one that was
    /// counted. It is an error if they were too many to list.
    pub fn farthest_to_batch(&self, puzzle: &Puzzle) -> Result<RecordBatch> {
        let farthest = self.farthest_boards(puzzle)?;
        let places: Vec<usize> = (0..farthest.len()).collect();
        let depth = self.counts.len() as u64 - 1;
        let depths = Values::Integers(vec![Some(depth); farthest.len()]);
        let boards = CaseRows::in_memory(&farthest, &places).boards();
        Ok(Self::FARTHEST_COLUMNS
            .into_iter()
            .zip([depths, boards])
            .collect())
    }
}
