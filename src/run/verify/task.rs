//! What a worker does with a chunk of cases and the answers in the same places: it parses them,
//! reads their claims, and has those graded.
//!
//! A *place* is a position in a chunk, from 0. The answer at each place is for the case at that
//! place.

use super::Verification;
use super::answer_files::AnswerTable;
use super::plan::Author;
use crate::base::error::AnswersError;
use crate::base::{Observer, Result};
use crate::contest::Judge;
use crate::engine::grade::{Grader, Optima};
use crate::engine::solver::{Job, any_size};
use crate::read::{
    AnswerFile, CaseFile, CaseSide, Cases, Chunk, Layout, Records, Selection, Table,
    TemplateReader, head_records,
};
use crate::run::inputs::CaseChunk;
use crate::run::pairing::{AnswerRows, GradedRows, Gradesheet, OrderCheck, Pair};

/// How one file of cases is graded. `writer` makes its rows, unless the run is a checker's.
pub(super) struct Task<W> {
    pub(super) grading: FileGrading,
    pub(super) writer: W,
}

/// Where the answers to one file of cases are, and the rules for them.
pub(super) struct FileGrading {
    pub(super) grader: Grader,
    location: AnswerLocation,
}

/// Where the answers to a file of cases are, and in what form.
enum AnswerLocation {
    /// In the table of the cases.
    OwnColumns(AnswerTable),
    /// In a table of their own, whose ids and boards must be those of the cases.
    Table(AnswerTable, OrderCheck),
    /// In another file, as the cases' judge wants them written.
    JudgeText(&'static Judge),
    /// In another file, as the lines of the user's template.
    Template(TemplateReader),
    /// They are no table, and the cases have no judge. That is only right if one file is empty.
    Nowhere,
}

impl FileGrading {
    /// Whether any of the first answers is a list of replies.
    pub(super) fn has_lists(&self) -> bool {
        match &self.location {
            AnswerLocation::OwnColumns(answers) | AnswerLocation::Table(answers, _) => {
                answers.has_lists
            }
            AnswerLocation::JudgeText(_)
            | AnswerLocation::Template(_)
            | AnswerLocation::Nowhere => false,
        }
    }
}

/// What is known of a file of answers once its start has been read.
pub(super) struct AnswerHead {
    pub(super) name: String,
    table: Option<Table>,
    first_records: Records,
}

impl AnswerHead {
    pub(super) fn of(file: &AnswerFile) -> Self {
        Self {
            name: file.buffer().name().into(),
            table: file.table().cloned(),
            first_records: file.first_records.clone(),
        }
    }
}

/// A chunk of cases, and a record from the file of answers for each selected case.
pub(super) struct PairedChunk<W> {
    pub(super) cases: CaseChunk<Task<W>>,
    pub(super) answers: Chunk,
}

/// What a [`PairedChunk`] holds.
pub(super) struct Parsed {
    pub(super) cases: Cases,
    /// There are none unless the answers are a table of their own.
    answers: Records,
}

impl<W> PairedChunk<W> {
    pub(super) fn task(&self) -> &Task<W> {
        &self.cases.input.task
    }

    pub(super) fn parse(&self) -> Result<Parsed> {
        let cases = self.cases.parse(any_size)?;
        let answers = match &self.task().grading.location {
            AnswerLocation::Table(answers, _) => {
                answers.table.parse(&self.answers, Selection::ALL)?
            }
            _ => Records::default(),
        };
        Ok(Parsed { cases, answers })
    }
}

impl Verification<'_> {
    /// How a `file` of cases is graded. `answers` is `None` if they are its own columns.
    pub(super) fn file_grading(
        &self,
        file: &CaseFile,
        answers: Option<&AnswerHead>,
    ) -> Result<FileGrading> {
        let location = match answers {
            Some(answers) => self.location_in_other_file(file.layout(), answers)?,
            None => self.location_among_cases(file)?,
        };
        let job = match (&location, &self.plan.template) {
            (AnswerLocation::JudgeText(judge), _) => judge.job(),
            (_, Some(template)) => template.job,
            (_, None) => Job::Solve,
        };
        let grader = self
            .plan
            .grader(file.name(), file.layout(), job, self.observer);
        Ok(FileGrading { grader, location })
    }

    /// How to read the file of answers that starts with `head`, for cases with this layout.
    fn location_in_other_file(&self, cases: &Layout, head: &AnswerHead) -> Result<AnswerLocation> {
        if let Some(table) = &head.table {
            let case_header = cases.table().map(Table::header);
            let side = CaseSide::Apart(case_header);
            let answers = self.answer_table(&head.name, table, &head.first_records, side)?;
            let order = OrderCheck::new(case_header, cases.board_column(), table.header());
            Ok(AnswerLocation::Table(answers, order))
        } else if let Some(template) = &self.plan.template {
            Ok(AnswerLocation::Template(template.clone()))
        } else if let Some(judge) = cases.format.judge() {
            Ok(AnswerLocation::JudgeText(judge))
        } else {
            Ok(AnswerLocation::Nowhere)
        }
    }

    /// Finds the answers among the columns of a `file` of cases. It is an error if that is no
    /// table, unless it is an empty file among several.
    fn location_among_cases(&self, file: &CaseFile) -> Result<AnswerLocation> {
        if let Some(table) = file.layout().table() {
            let first_records = head_records(table, file.buffer());
            let scramble_column = self.plan.options.input.scramble_column.as_deref();
            let side = CaseSide::SameTable { scramble_column };
            let answers = self.answer_table(file.name(), table, &first_records, side)?;
            return Ok(AnswerLocation::OwnColumns(answers));
        }
        if file.is_empty() && self.plan.paths.len() > 1 {
            return Ok(AnswerLocation::Nowhere);
        }
        Err(AnswersError::NoAnswers {
            file: file.name().into(),
            format: file.layout().format.name(),
        }
        .into())
    }

    /// Pairs the `parsed` cases and answers of a chunk, and reads their claims.
    pub(super) fn gradesheet<'c, W>(
        &self,
        chunk: &'c PairedChunk<W>,
        parsed: &'c Parsed,
    ) -> Result<Gradesheet<'c>> {
        let numbered_texts = || {
            let texts = chunk.answers.records().enumerate();
            texts.map(|(place, text)| (chunk.cases.case(place), text))
        };
        Ok(match &chunk.task().grading.location {
            AnswerLocation::OwnColumns(answers) => {
                let records = &parsed.cases.records;
                let pairs = (0..records.len()).map(Pair::in_order);
                Gradesheet::of_table(pairs, self.answer_rows(answers, records)?)
            }
            AnswerLocation::Table(answers, order) => {
                self.check_order(order, &answers.name, chunk, parsed)?;
                let pairs = pairs_in_order(&answers.table, &parsed.answers);
                Gradesheet::of_table(pairs, self.answer_rows(answers, &parsed.answers)?)
            }
            AnswerLocation::JudgeText(judge) => {
                let wording = self.plan.author.wording();
                let claims = numbered_texts().map(|(case, text)| judge.claim(case, text, wording));
                Gradesheet::of_claims(claims)
            }
            AnswerLocation::Template(template) => {
                let claims = numbered_texts().map(|(case, text)| template.claim(case, text));
                Gradesheet::of_claims(claims)
            }
            AnswerLocation::Nowhere => Gradesheet::unanswered(parsed.cases.boards.len()),
        })
    }

    /// Grades the `sheet` of a chunk, and gives `emit` its rows as they are finished.
    pub(super) fn grade_chunk<W>(
        &self,
        chunk: &PairedChunk<W>,
        parsed: &Parsed,
        sheet: Gradesheet,
        observer: &dyn Observer,
        emit: &mut dyn FnMut(GradedRows),
    ) -> Result<()> {
        let grader = &chunk.task().grading.grader;
        let boards = &parsed.cases.boards;
        let mut optima = Optima::new(boards);
        let context = chunk.cases.context(observer);
        sheet.grade(grader, self.solver, boards, &mut optima, context, emit)
    }

    /// Some `records` of a table of answers, with the columns to grade. It is an error if one is a
    /// JSON object with a new key that could hold the answers too.
    fn answer_rows<'r>(
        &self,
        answers: &AnswerTable,
        records: &'r Records,
    ) -> Result<AnswerRows<'r>> {
        self.check_late_keys(answers, records)?;
        Ok(AnswerRows {
            records,
            columns: answers.columns,
            id_column: None,
        })
    }

    /// Refuses the answers in `file` if one of them is for another case than that in its place.
    fn check_order<W>(
        &self,
        order: &OrderCheck,
        file: &str,
        chunk: &PairedChunk<W>,
        parsed: &Parsed,
    ) -> Result<(), AnswersError> {
        let catalog = chunk.cases.input.layout.catalog();
        let Err(misplaced) = order.check(&parsed.cases, &parsed.answers, catalog) else {
            return Ok(());
        };
        let number = chunk.cases.case(misplaced.place);
        if self.plan.author == Author::TimedSolver {
            Err(misplaced.into_timed_error(file, number))
        } else {
            Err(misplaced.into_error(Some(file), number))
        }
    }
}

/// A pair for each case, which has the record of `answers` that is in its place.
fn pairs_in_order(table: &Table, answers: &Records) -> impl Iterator<Item = Pair> {
    // The reader gives an empty record for a case beyond the last answer. In CSV with one column,
    // an empty answer looks just the same, so there it is taken for an answer.
    let can_tell_absence = table.is_json() || table.header().len() > 1;
    answers.iter().enumerate().map(move |(case, record)| {
        if can_tell_absence && record.span().is_empty() {
            Pair::Unanswered { case }
        } else {
            Pair::in_order(case)
        }
    })
}
