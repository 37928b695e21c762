//! The rows for answers that go with the cases by their order. Both files are streamed.

use std::sync::OnceLock;

use super::grade_writer::GradeWriter;
use super::task::{AnswerHead, PairedChunk, Task};
use super::{RowLabels, Verification};
use crate::base::{Observer, Result};
use crate::engine::grade::Verdict;
use crate::engine::solver::Job;
use crate::read::{AnswerFile, CaseFile, Cases};
use crate::run::output::{Emit, JobOutput, OutputChunk};
use crate::run::pairing::GradedRows;
use crate::write::OwnRows;

impl Verification<'_> {
    /// Grades each case with the answer in its position, and writes the rows. `answers` is `None`
    /// if they are columns of the cases' table.
    pub(super) fn write_in_order(
        &self,
        answers: Option<AnswerFile>,
        output: &mut JobOutput,
    ) -> Result<()> {
        let head = answers.as_ref().map(AnswerHead::of);
        let progress = output.progress().clone();
        let first_table_has_lists = OnceLock::new();
        // The reader calls this for each file of cases. It gives the file's task, and the frame,
        // which is what the output has before and after its rows.
        let prepare = |file: &CaseFile| {
            let grading = self.file_grading(file, head.as_ref())?;
            // The columns of the file that the output repeats, if it has any.
            let own_columns = file.layout().own_columns();
            let mut has_lists = grading.has_lists();
            // Lists of replies add the column `sample`. All rows must fit the header that the first
            // table sets, so that table decides for any later ones.
            if own_columns.is_some() {
                has_lists = *first_table_has_lists.get_or_init(|| has_lists);
            }
            let labels = RowLabels {
                case: file.layout().table().is_none(),
                sample: has_lists,
            };
            let writer = GradeWriter::new(&self.plan, own_columns.into(), labels, &progress)?;
            let frame = writer.frame();
            Ok((Task { grading, writer }, frame))
        };
        let mut reader = self.pair_reader(answers, &prepare)?;
        reader.start_at(progress.clone(), self.plan.options.destination.shard);
        output.run(
            |observer| reader.next(observer),
            |chunk, observer, emit| {
                let answer_file = match &head {
                    Some(head) => &head.name,
                    None => &chunk.cases.input.name,
                };
                self.write_chunk(&chunk, answer_file, observer, emit)
            },
        )
    }

    /// Grades a chunk, and gives `emit` its rows as they are finished.
    fn write_chunk(
        &self,
        chunk: &PairedChunk<GradeWriter>,
        answer_file: &str,
        observer: &dyn Observer,
        emit: Emit,
    ) -> Result<()> {
        let Task { grading, writer } = chunk.task();
        let parsed = chunk.parse()?;
        let cases = &parsed.cases;
        chunk.cases.check_own_columns(cases, writer.table())?;
        let sheet = self.gradesheet(chunk, &parsed)?;
        if let Some(place) = sheet.first_with_several_replies() {
            writer.check_list_is_allowed(answer_file, chunk.cases.case(place))?;
        }
        self.grade_chunk(chunk, &parsed, sheet, observer, &mut |graded| {
            emit(output_for(chunk, cases, answer_file, &graded));
        })?;
        if grading.grader.job == Job::Solve {
            self.goal_hint.see(&cases.boards);
        }
        Ok(())
    }
}

/// The output for some `graded` rows of a chunk, which has these `cases`.
fn output_for(
    chunk: &PairedChunk<GradeWriter>,
    cases: &Cases,
    answer_file: &str,
    GradedRows { pairs, grades }: &GradedRows,
) -> OutputChunk {
    let Task { grading, writer } = chunk.task();
    let places: Vec<usize> = pairs.iter().filter_map(|pair| pair.case()).collect();
    let own = OwnRows::Of {
        records: &cases.records,
        places: &places,
    };
    let case_rows = chunk.cases.rows(cases, &places);
    let invalid = grades
        .iter()
        .filter(|grade| grade.verdict == Verdict::Invalid)
        .count();
    // There is at least one row, and a case has several if its answer is a list of replies.
    let done = places[0]..places[places.len() - 1] + 1;
    OutputChunk {
        text: writer.rows(own, Some(case_rows), Some(answer_file), grades),
        rows: grades.len() as u64,
        counts: writer.counts(grades, &grading.grader),
        ..chunk.cases.output_for(cases, done, invalid)
    }
}
