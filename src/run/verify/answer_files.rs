//! Opens the files of answers, and chooses their columns. Both depend on who wrote them.

use super::Verification;
use super::plan::Author;
use crate::base::error::AnswersError;
use crate::base::{Result, message};
use crate::read::{
    AnswerColumns, AnswerFile, CaseSide, CsvChoice, DataFile, Expected, Records, Strictness, Table,
};

/// A table that holds answers, whose columns have been chosen.
pub(super) struct AnswerTable {
    /// The name of its file.
    pub(super) name: String,
    pub(super) table: Table,
    pub(super) columns: AnswerColumns,
    /// Whether any of its first answers is a list of replies.
    pub(super) has_lists: bool,
}

impl Verification<'_> {
    /// Opens the first file of answers. It is `None` if the answers are columns of the cases'
    /// table.
    pub(super) fn open_first_answers(&self) -> Result<Option<AnswerFile>> {
        match self.plan.answer_files.first() {
            Some(file) => Ok(Some(self.open_answers(file)?)),
            None => Ok(None),
        }
    }

    /// Opens a file of answers. A contestant's text is read byte for byte, as a judge would read
    /// it. Any other file may be compressed, or in another encoding.
    pub(super) fn open_answers(&self, file: &DataFile) -> Result<AnswerFile> {
        let run = &self.plan.options;
        let expected = self.expected_answers();
        let is_contest_text = self.plan.author == Author::Contestant
            && !matches!(expected, Expected::TableOrText { .. });
        let strictness = if !is_contest_text {
            Strictness::Lenient(run.input.encoding)
        } else if run.skips_byte_order_mark {
            Strictness::PlainAfterMark
        } else {
            Strictness::Plain
        };
        let disk = &self.resources.disk;
        AnswerFile::open(file, expected, strictness, disk, self.observer)
    }

    /// What a file of answers may be.
    fn expected_answers(&self) -> Expected<'_> {
        let plan = &self.plan;
        if let Some(template) = &plan.template {
            return Expected::Template(template);
        }
        let input = &plan.options.input;
        let names_judge = input.format.is_some_and(|format| format.judge().is_some());
        if names_judge && matches!(plan.author, Author::Jury | Author::Contestant) {
            return Expected::JudgeText;
        }
        Expected::TableOrText {
            options: plan.answer_options(),
            id_column: plan.options.id_column.as_deref(),
            csv: CsvChoice {
                delimiter: input.delimiter.map(|letter| letter as u8),
                has_header: None,
            },
        }
    }

    /// Chooses the columns of the `table` in the file `name`.
    pub(super) fn answer_table(
        &self,
        name: &str,
        table: &Table,
        first_records: &Records,
        cases: CaseSide,
    ) -> Result<AnswerTable> {
        let header = table.header();
        let options = self.plan.answer_options();
        // Only a user can be asked which of two columns is meant.
        let chosen = if self.plan.author == Author::User {
            AnswerColumns::choose(header, first_records, options, cases)
        } else {
            AnswerColumns::find(header, options, cases)
        };
        let mut columns = chosen.map_err(|cause: AnswersError| cause.in_file(name))?;
        if let Some(warning) = columns.warning(header) {
            self.observer.warn(message!("{name}: ", warning));
        }
        // A solver that repeats every column of the cases may have copied their answer key with
        // them, so those columns are not graded.
        if self.plan.author == Author::TimedSolver
            && let CaseSide::Apart(Some(case_header)) = cases
            && header.includes(case_header)
        {
            let names = header.plain_names();
            let is_copied = |column: usize| case_header.find(&names[column]).is_some();
            columns = columns
                .without(is_copied)
                .ok_or_else(|| AnswersError::OnlyCopiedColumns { file: name.into() })?;
        }
        Ok(AnswerTable {
            name: name.into(),
            table: table.clone(),
            columns,
            has_lists: columns.has_lists(first_records),
        })
    }

    /// Refuses later `records` if one is a JSON object with a key that the header lacks, and that
    /// could hold the answers too. Only a user's answers are checked.
    pub(super) fn check_late_keys(&self, answers: &AnswerTable, records: &Records) -> Result<()> {
        if self.plan.author == Author::User {
            answers
                .columns
                .check_late_keys(answers.table.header(), records, self.plan.answer_options())
                .map_err(|cause| cause.in_file(&answers.name))?;
        }
        Ok(())
    }
}
