//! A line of the user's own text for each case, with result columns in braces.

use std::fmt;
use std::str::FromStr;

use super::{Column, RecordBatch, TextKind, Texts, Values};
use crate::base::error::{OptionsError, ValueError};
use crate::base::names::serialize_as_text;
use crate::base::{Error, OptionName, Result};
use crate::engine::solver::Status;

/// The line that is written for each case, such as `Case {case}: {steps}`.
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
    /// The line for a case that has an answer.
    pub(crate) answer: Vec<Piece>,
    /// The line for a case that is unsolvable or over the step limit.
    pub(crate) otherwise: Option<Vec<Piece>>,
    /// The lines as they were given, which is how a run's identity has them.
    source: String,
}

serialize_as_text!(Template);

/// A piece of a line: text that is copied, or a column whose cell is filled in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    Text(String),
    Column(Column),
}

impl Template {
    /// Both texts may have any result column in braces, and `{{` or `}}` for a brace. `otherwise`
    /// is for a case that is unsolvable or over the step limit. Without it, such a case is an
    /// error.
    pub fn new(answer: &str, otherwise: Option<&str>) -> Result<Self> {
        let template: Self = answer.parse()?;
        match otherwise {
            Some(line) => Ok(template.with_otherwise(&line.parse()?)),
            None => Ok(template),
        }
    }

    /// The template that two options make together, each of which has one line.
    pub(crate) fn of_options(
        answer: Option<&Self>,
        otherwise: Option<&Self>,
    ) -> Result<Option<Self>> {
        match (answer, otherwise) {
            (Some(answer), Some(line)) => Ok(Some(answer.clone().with_otherwise(line))),
            (answer, None) => Ok(answer.cloned()),
            (None, Some(_)) => Err(OptionsError::OtherwiseWithoutTemplate.into()),
        }
    }

    /// This template, with the one line of another as its `otherwise`.
    fn with_otherwise(self, line: &Self) -> Self {
        Self {
            answer: self.answer,
            otherwise: Some(line.answer.clone()),
            source: format!("{} {} {}", self.source, OptionName::Otherwise, line.source),
        }
    }

    /// The columns of both lines, in order.
    pub(crate) fn columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        for piece in self.answer.iter().chain(self.otherwise.iter().flatten()) {
            if let Piece::Column(column) = piece {
                columns.push(*column);
            }
        }
        columns
    }

    /// The columns that its lines are written from: those that they name, and then the status,
    /// which chooses the line.
    pub(crate) fn batch_columns(&self) -> Vec<Column> {
        let mut columns = self.columns();
        columns.push(Column::Status);
        columns
    }

    /// Whether the line for an answer has this column.
    pub(crate) fn has(&self, column: Column) -> bool {
        self.answer.contains(&Piece::Column(column))
    }

    /// The line for a case with this status, if there is one.
    pub(crate) fn line_for(&self, status: Status) -> Option<&[Piece]> {
        match status {
            Status::Solved | Status::Solvable => Some(&self.answer),
            // A line with neither moves nor status would make an approximate count look like the
            // fewest steps, so it is not written.
            Status::Approximate if self.has(Column::Moves) || self.has(Column::Status) => {
                Some(&self.answer)
            }
            Status::Unsolvable | Status::OverLimit => self.otherwise.as_deref(),
            _ => None,
        }
    }

    /// The line of each row, as a column. `batch` has the [`batch_columns`](Self::batch_columns).
    pub(crate) fn lines(&self, batch: &RecordBatch) -> Values {
        let write = |row, out: &mut Vec<u8>| self.write_line(batch, row, out);
        Values::Texts(Texts::build(TextKind::Escaped, 0..batch.rows(), write))
    }

    /// Appends the line of one row, with no line break. Returns `None` if there is no line for its
    /// status. `batch` has the [`batch_columns`](Self::batch_columns).
    pub(crate) fn write_line(
        &self,
        batch: &RecordBatch,
        row: usize,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let [columns @ .., Values::Categories { codes, .. }] = batch.values() else {
            unreachable!("the last column is the status");
        };
        let status = Status::ALL[usize::from(codes[row])];
        let mut column = 0;
        if matches!(status, Status::Unsolvable | Status::OverLimit) {
            // The columns of `otherwise` come after those of `answer`.
            column = self
                .answer
                .iter()
                .filter(|piece| matches!(piece, Piece::Column(_)))
                .count();
        }
        for piece in self.line_for(status)? {
            match piece {
                Piece::Text(text) => out.extend_from_slice(text.as_bytes()),
                Piece::Column(_) => {
                    columns[column].write_cell(row, out);
                    column += 1;
                }
            }
        }
        Some(())
    }
}

/// Reads the line for an answer. The template then has none for a case with no solution.
impl FromStr for Template {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        Ok(Self {
            answer: pieces(line)?,
            otherwise: None,
            source: line.into(),
        })
    }
}

impl fmt::Display for Template {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.source)
    }
}

/// Splits a line into its text and the columns in braces. A doubled brace is one brace of text.
fn pieces(mut text: &str) -> Result<Vec<Piece>> {
    if text.contains(|letter: char| letter.is_control() && letter != '\t') {
        return Err(ValueError::ControlInTemplate.into());
    }
    let mut pieces = Vec::new();
    while let Some(brace) = text.find(['{', '}']) {
        let (before, rest) = text.split_at(brace);
        pieces.push(Piece::Text(before.into()));
        if rest.starts_with("{{") || rest.starts_with("}}") {
            pieces.push(Piece::Text(rest[..1].into()));
            text = &rest[2..];
            continue;
        }
        let field = rest.strip_prefix('{').ok_or(ValueError::LoneBrace)?;
        let (name, rest) = field.split_once('}').ok_or(ValueError::LoneBrace)?;
        pieces.push(Piece::Column(name.parse()?));
        text = rest;
    }
    pieces.push(Piece::Text(text.into()));
    pieces.retain(|piece| *piece != Piece::Text(String::new()));
    Ok(pieces)
}
