//! The columns of `census`.

use super::{CaseRows, RecordBatch, Values};
use crate::base::Result;
use crate::engine::puzzle::Puzzle;
use crate::engine::solver::Census;

impl Census {
    /// The columns `depth` and `states`: how many boards are at each distance from the goal.
    pub fn to_batch(&self) -> RecordBatch {
        let depths = Values::integers((0..self.counts.len() as u64).map(Some));
        RecordBatch::from_iter([
            ("depth", depths),
            (
                "states",
                Values::integers(self.counts.iter().copied().map(Some)),
            ),
        ])
    }

    /// The columns `depth` and `board`: each board of the last level. `puzzle` is the census's own.
    /// It is an error if they were too many to list.
    pub fn farthest_to_batch(&self, puzzle: &Puzzle) -> Result<RecordBatch> {
        let boards = self.farthest_boards(puzzle)?;
        let indices = Vec::from_iter(0..boards.len());
        let depths = Values::integers(indices.iter().map(|_| Some(self.counts.len() as u64 - 1)));
        Ok(RecordBatch::from_iter([
            ("depth", depths),
            ("board", CaseRows::in_memory(&boards, &indices).boards()),
        ]))
    }
}
