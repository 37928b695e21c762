//! A line of the user's own text for each case, with result columns in braces.

use super::{Column, RecordBatch, TextKind, Texts, Values};
use crate::base::{Error, Result};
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
#[derive(Clone, Debug)]
pub struct Template {
    pub(crate) answer: Vec<Piece>,
    pub(crate) otherwise: Option<Vec<Piece>>,
    /// Both lines as they were given.
    pub(crate) source: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    Text(String),
    Column(Column),
}

fn pieces(option: &str, mut text: &str) -> Result<Vec<Piece>> {
    let refuse = |cause: String| Error::Usage(format!("in {option}: {cause}"));
    if text.contains(|letter: char| letter.is_control() && letter != '\t') {
        return Err(refuse(
            "it must be one line, with no control characters".into(),
        ));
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
        let field = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (name, rest) = field.ok_or_else(|| {
            refuse("a brace has no partner: write {{ or }} for one that is text".into())
        })?;
        pieces.push(Piece::Column(
            name.parse()
                .map_err(|error: Error| refuse(error.to_string()))?,
        ));
        text = rest;
    }
    pieces.push(Piece::Text(text.into()));
    pieces.retain(|piece| *piece != Piece::Text(String::new()));
    Ok(pieces)
}

impl Template {
    /// Both texts may have any result column in braces, and `{{` or `}}` for a brace. `otherwise` is for a case
    /// that is unsolvable or over the step limit. Without it, such a case is an error.
    pub fn new(answer: &str, otherwise: Option<&str>) -> Result<Self> {
        Ok(Self {
            answer: pieces("--template", answer)?,
            otherwise: otherwise
                .map(|text| pieces("--otherwise", text))
                .transpose()?,
            source: otherwise.map_or(answer.into(), |otherwise| {
                format!("{answer} --otherwise {otherwise}")
            }),
        })
    }

    /// The columns of both lines, in order.
    pub(crate) fn columns(&self) -> Vec<Column> {
        let pieces = self.answer.iter().chain(self.otherwise.iter().flatten());
        pieces
            .filter_map(|piece| {
                if let Piece::Column(column) = piece {
                    Some(*column)
                } else {
                    None
                }
            })
            .collect()
    }

    pub(crate) fn has(&self, column: Column) -> bool {
        self.answer.contains(&Piece::Column(column))
    }

    /// The line for a case with this status, if there is one. An approximate count alone would pass for the fewest.
    pub(crate) fn line_for(&self, status: Status) -> Option<&[Piece]> {
        match status {
            Status::Solved | Status::Solvable => Some(&self.answer),
            Status::Approximate if self.has(Column::Moves) || self.has(Column::Status) => {
                Some(&self.answer)
            }
            Status::Unsolvable | Status::OverLimit => self.otherwise.as_deref(),
            _ => None,
        }
    }

    /// The text of a batch that has its [columns](Self::columns), and only statuses that it has lines for.
    pub(crate) fn write(&self, batch: &RecordBatch, statuses: &[Status]) -> Vec<u8> {
        let mut out = Vec::new();
        for (row, &status) in statuses.iter().enumerate() {
            self.write_line(batch, row, status, &mut out);
            out.push(b'\n');
        }
        out
    }

    /// The lines for a batch that has its [columns](Self::columns), as a column.
    pub(crate) fn lines(&self, batch: &RecordBatch, statuses: &[Status]) -> Values {
        let write = |(row, &status), out: &mut Vec<u8>| self.write_line(batch, row, status, out);
        Values::Texts(Texts::build(
            TextKind::Escaped,
            statuses.iter().enumerate(),
            write,
        ))
    }

    /// Returns `None` if there is no line for this status.
    fn write_line(
        &self,
        batch: &RecordBatch,
        row: usize,
        status: Status,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let skipped = match status {
            Status::Unsolvable | Status::OverLimit => self
                .answer
                .iter()
                .filter(|piece| matches!(piece, Piece::Column(_)))
                .count(),
            _ => 0,
        };
        let mut columns = batch.values()[skipped..].iter();
        for piece in self.line_for(status)? {
            match piece {
                Piece::Text(text) => out.extend_from_slice(text.as_bytes()),
                Piece::Column(_) => columns
                    .next()
                    .expect("the batch has its columns")
                    .write_cell(row, out),
            }
        }
        Some(())
    }
}
