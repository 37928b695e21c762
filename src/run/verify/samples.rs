//! The column `sample`, which tells apart the rows of one answer's replies.

use super::VerifyRun;
use crate::base::{Error, Result};
use crate::columns::GradeColumn;
use crate::engine::grade::Grade;
use crate::run::checkpoint::Progress;

/// The name of the count of rows that were written with the column.
const SAMPLES: &str = "samples";

/// Whether a run writes the column, and why.
#[derive(Clone, Copy)]
pub(super) struct SampleColumn {
    is_written: bool,
    /// Whether the user has chosen the columns.
    is_chosen: bool,
    is_shard: bool,
}

impl SampleColumn {
    /// `columns` are those that the run writes.
    pub(super) fn new(run: &VerifyRun, columns: &[GradeColumn]) -> Self {
        Self {
            is_written: columns.contains(&GradeColumn::Sample),
            is_chosen: !run.columns.is_empty(),
            is_shard: run.destination.shard.is_some(),
        }
    }

    /// Refuses a list of replies, in the answer with this `number` in `file`, if its rows need the column.
    pub(super) fn admit_list(self, file: &str, number: u64) -> Result<()> {
        if self.is_written || (self.is_chosen && !self.is_shard) {
            return Ok(());
        }
        let advice = if self.is_chosen {
            "merge needs their numbers: add sample to --columns"
        } else {
            "the first answers had none, so there is no column for their numbers: give \
             --columns sample,verdict,steps,optimal_steps,detail"
        };
        Err(Error::Usage(format!(
            "{file}: answer {number} is a list of replies, and {advice}"
        )))
    }

    /// What some rows add to the run's counts.
    pub(super) fn count(self, grades: &[Grade]) -> (&'static str, u64) {
        (
            SAMPLES,
            if self.is_written {
                grades.len() as u64
            } else {
                0
            },
        )
    }

    /// Refuses to go on from rows that lack the column, as those of release 0.1 do. Its identity cannot show
    /// that, because the column comes from the data.
    pub(super) fn check_resumed(self, progress: &Progress) -> Result<()> {
        if self.is_written && progress.rows > 0 && !progress.counts.contains_key(SAMPLES) {
            return Err(Error::Usage(
                "cannot resume: the earlier run graded each list of replies as one answer; --restart discards it"
                    .into(),
            ));
        }
        Ok(())
    }
}
