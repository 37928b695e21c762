//! Writes rows of grades in the run's format, however their cases and answers were paired.
//!
//! An answer may be a *list* of several replies to one case. Each reply then has a row, and the
//! column `sample` has its number in the list.

use super::plan::{Plan, RowLabels};
use super::score::tally;
use crate::base::error::AnswersError;
use crate::base::{Result, Spelling};
use crate::columns::{CaseRows, GradeColumn, grade_batch};
use crate::engine::grade::{Grade, Grader};
use crate::run::checkpoint::Progress;
use crate::write::{Frame, OwnColumns, OwnRows, Writer};

/// The name under which a checkpoint counts the rows that were written with the column `sample`.
const SAMPLES: &str = "samples";

pub(super) struct GradeWriter {
    columns: Vec<GradeColumn>,
    samples: SampleColumn,
    table: Box<dyn Writer>,
}

/// Whether the output has the column `sample`, which tells apart the rows of one answer's replies.
#[derive(Clone, Copy, PartialEq)]
enum SampleColumn {
    Written,
    /// The user has chosen columns without it.
    Declined,
    /// The user has chosen columns without it for a shard, which `merge` cannot take with lists.
    DeclinedInShard,
    /// The usual columns lack it, because the first answers had no lists.
    Unforeseen,
}

impl GradeWriter {
    /// A writer of the user's `own` columns and then the grades, for a run that goes on from this
    /// `progress`.
    pub(super) fn new(
        plan: &Plan,
        own: OwnColumns,
        labels: RowLabels,
        progress: &Progress,
    ) -> Result<Self> {
        let run = &plan.options;
        let columns = run.columns_or_usual(labels);
        let samples = if columns.contains(&GradeColumn::Sample) {
            SampleColumn::Written
        } else if run.columns.is_empty() {
            SampleColumn::Unforeseen
        } else if run.destination.shard.is_some() {
            SampleColumn::DeclinedInShard
        } else {
            SampleColumn::Declined
        };
        let names: Vec<&str> = columns.iter().map(|column| column.name()).collect();
        let table = plan.format.table_writer(own, &names)?;

        // A resumed run must not add the column to rows that lack it, as all those of release 0.1
        // do. The run's identity cannot show that, because the data decide whether there is such a
        // column.
        let earlier_rows_lack_it = progress.rows > 0 && !progress.counts.contains_key(SAMPLES);
        if samples == SampleColumn::Written && earlier_rows_lack_it {
            return Err(AnswersError::ResumedWithoutSamples.into());
        }
        Ok(Self {
            columns,
            samples,
            table,
        })
    }

    /// The writer of the format.
    pub(super) fn table(&self) -> &dyn Writer {
        self.table.as_ref()
    }

    /// What the output has before and after its rows, such as a header.
    pub(super) fn frame(&self) -> Frame {
        Frame::of(self.table())
    }

    /// Whether a row depends on which file its case is from.
    pub(super) fn names_case_files(&self) -> bool {
        GradeColumn::name_case_files(&self.columns)
    }

    /// Refuses a list of replies if its rows need the column `sample`, and lack it. The list is the
    /// `answer` with this number in `file`.
    pub(super) fn check_list_is_allowed(
        &self,
        file: &str,
        answer: u64,
    ) -> Result<(), AnswersError> {
        let file = file.into();
        match self.samples {
            SampleColumn::Written | SampleColumn::Declined => Ok(()),
            SampleColumn::DeclinedInShard => Err(AnswersError::ShardNeedsSample { file, answer }),
            SampleColumn::Unforeseen => Err(AnswersError::LateList { file, answer }),
        }
    }

    /// The text of a row for each grade. `cases` is `None` for answers that belong to no case, and
    /// `answer_file` is `None` for cases that a join has found no answer for.
    pub(super) fn rows(
        &self,
        own: OwnRows,
        cases: Option<CaseRows>,
        answer_file: Option<&str>,
        grades: &[Grade],
    ) -> Vec<u8> {
        let results = grade_batch(&self.columns, cases, answer_file, grades, Spelling::Flags);
        self.table.rows(own, &results)
    }

    /// What the rows of some `grades` add to the run's counts.
    pub(super) fn counts(&self, grades: &[Grade], grader: &Grader) -> Vec<(&'static str, u64)> {
        let mut counts = tally(grades, grader);
        if self.samples == SampleColumn::Written {
            counts.push((SAMPLES, grades.len() as u64));
        }
        counts
    }
}
