//! The user's own text for each case, with columns in braces.
//!
//! An *own column* is one that came with the cases, as opposed to a result.

use std::str::FromStr;
use std::{fmt, iter};

use super::{Column, Piece, Pieces, RecordBatch, TextKind, Texts, Values};
use crate::base::error::OptionsError;
use crate::base::names::serialize_as_text;
use crate::base::{Error, OptionName, Result};
use crate::engine::solver::{Job, Status};

/// The text that is written for each case, such as `Case {case}: {steps}`.
///
/// ```
/// use slidemill::{Job, Run, Solver, Template};
///
/// let mut run = Run::new(Job::Solve);
/// run.input.files.push("data/eleven.in".into());
/// run.template = Some(Template::new("#{case} {steps}", Some("#{case} -1"))?);
///
/// let mut text = Vec::new();
/// run.execute(&Solver::default(), &mut text, &())?;
/// assert_eq!(text, b"#1 2\n#2 0\n#3 -1\n");
/// # Ok::<(), slidemill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    /// The text for a case that has an answer.
    pub(crate) answer: Pieces,
    /// The text for a case that is unsolvable or over the step limit.
    pub(crate) otherwise: Option<Pieces>,
    /// The texts as they were given, which is how a run's identity has them.
    source: String,
}

serialize_as_text!(Template);

impl Template {
    /// Both texts may have columns in braces, `{{` or `}}` for a brace, and `\n` for a line break.
    /// A name is that of a result column, or else of one of the input's own. `otherwise` is for a
    /// case that is unsolvable or over the step limit. Without it, such a case is an error.
    pub fn new(answer: &str, otherwise: Option<&str>) -> Result<Self> {
        let template: Self = answer.parse()?;
        match otherwise {
            Some(text) => Ok(template.with_otherwise(&text.parse()?)),
            None => Ok(template),
        }
    }

    /// The template that two options make together, each of which has one text.
    pub(crate) fn of_options(
        answer: Option<&Self>,
        otherwise: Option<&Self>,
    ) -> Result<Option<Self>> {
        match (answer, otherwise) {
            (Some(answer), Some(other)) => Ok(Some(answer.clone().with_otherwise(other))),
            (answer, None) => Ok(answer.cloned()),
            (None, Some(_)) => Err(OptionsError::OtherwiseWithoutTemplate.into()),
        }
    }

    /// This template, with the one text of another as its `otherwise`.
    fn with_otherwise(self, other: &Self) -> Self {
        Self {
            answer: self.answer,
            otherwise: Some(other.answer.clone()),
            source: format!("{} {} {}", self.source, OptionName::Otherwise, other.source),
        }
    }

    /// This template for a `job`. A name that is only another job's result is then that of an own
    /// column, as `steps` is for `solvable`.
    pub(crate) fn for_job(mut self, job: Job) -> Self {
        for text in iter::once(&mut self.answer).chain(&mut self.otherwise) {
            for piece in &mut text.0 {
                if let Piece::Column(column) = piece
                    && !column.applies_to(job)
                {
                    *piece = Piece::Named(column.name().into());
                }
            }
        }
        self
    }

    /// The pieces of both texts, in order.
    fn pieces(&self) -> impl Iterator<Item = &Piece> {
        let texts = iter::once(&self.answer).chain(&self.otherwise);
        texts.flat_map(|text| &text.0)
    }

    /// The result columns of both texts, in order.
    pub(crate) fn columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        for piece in self.pieces() {
            if let Piece::Column(column) = piece {
                columns.push(*column);
            }
        }
        columns
    }

    /// The names of the own columns in both texts.
    pub(crate) fn own_names(&self) -> Vec<&str> {
        let named = self
            .pieces()
            .filter(|piece| matches!(piece, Piece::Named(_)));
        named.filter_map(Piece::name).collect()
    }

    /// The results that it is written from: those that it names, and then the status, which chooses
    /// the text.
    pub(crate) fn batch_columns(&self) -> Vec<Column> {
        let mut columns = self.columns();
        columns.push(Column::Status);
        columns
    }

    /// Whether the text for an answer has this column.
    pub(crate) fn has(&self, column: Column) -> bool {
        self.answer.0.contains(&Piece::Column(column))
    }

    /// The question that its answers are to.
    pub(crate) fn job(&self) -> Job {
        if self.has(Column::Steps) || self.has(Column::Moves) {
            Job::Solve
        } else {
            Job::Solvable
        }
    }

    /// Whether it was given with a `\n`.
    pub(crate) fn has_escapes(&self) -> bool {
        self.source.contains(r"\n")
    }

    /// How many lines it writes for a case, if that is the same for all. `board_rows` is how many
    /// rows every board has, if that is known. Own columns are taken to have no line breaks.
    pub(crate) fn lines_per_case(&self, board_rows: Option<usize>) -> Option<usize> {
        let count_lines = |text: &Pieces| {
            let mut lines = text.lines().len();
            for piece in &text.0 {
                if *piece == Piece::Column(Column::Grid) {
                    lines += board_rows? - 1;
                }
            }
            Some(lines)
        };
        let lines = count_lines(&self.answer)?;
        match &self.otherwise {
            Some(otherwise) if count_lines(otherwise)? != lines => None,
            _ => Some(lines),
        }
    }

    /// Whether it has a text for a case with this status.
    pub(crate) fn has_text_for(&self, status: Status) -> bool {
        match status {
            Status::Solved | Status::Solvable => true,
            // With neither moves nor status, an approximate count would look like the fewest steps.
            Status::Approximate => self.has(Column::Moves) || self.has(Column::Status),
            Status::Unsolvable | Status::OverLimit => self.otherwise.is_some(),
            Status::GaveUp | Status::Invalid => false,
        }
    }

    /// The text of each row, with no line break after it. A cell is empty if there is no text for
    /// the row's status. `results` has the [`batch_columns`](Self::batch_columns), and `own` has a
    /// column for each of the [`own_names`](Self::own_names).
    pub(crate) fn texts(&self, results: &RecordBatch, own: &RecordBatch) -> Texts {
        let Some(Values::Categories { codes, .. }) = results.values().last() else {
            unreachable!("the last column is the status");
        };
        let column = |name: &str| results.column(name).or_else(|| own.column(name));
        let answer = self.answer.with_cells(column);
        let otherwise = self.otherwise.as_ref().map(|text| text.with_cells(column));
        Texts::build(TextKind::Escaped, 0..results.rows(), |row, out| {
            match Status::ALL[usize::from(codes[row])] {
                Status::Unsolvable | Status::OverLimit => otherwise.as_ref()?.write(row, out),
                status if self.has_text_for(status) => answer.write(row, out),
                _ => return None,
            }
            Some(())
        })
    }
}

/// Reads the text for an answer. The template then has none for a case with no solution.
impl FromStr for Template {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self {
            answer: text.parse()?,
            otherwise: None,
            source: text.into(),
        })
    }
}

impl fmt::Display for Template {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.source)
    }
}
