//! A line of the user's own text for each case: written from a record batch, and read as a claim.

use std::borrow::Cow;

use regex::bytes::Regex;

use super::table::write_cell;
use crate::grade::Statement;
use crate::results::TextKind;
use crate::text::{number, quoted};
use crate::{Claim, Column, Error, Job, RecordBatch, Result, Status, Texts, Values};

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

    fn has(&self, column: Column) -> bool {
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
                Piece::Column(_) => {
                    write_cell(columns.next().expect("the batch has its columns"), row, out)
                }
            }
        }
        Some(())
    }
}

/// Reads answers that are written by a template.
#[derive(Clone)]
pub(crate) struct TemplateReader {
    answer: Regex,
    otherwise: Option<Regex>,
    /// The question that the answers are to.
    pub(crate) job: Job,
    /// Whether an empty line is an answer, as no moves are.
    pub(super) may_be_empty: bool,
}

/// A pattern for some text, in which each gap is any run of spaces, or nothing at an end of the line.
fn text_pattern(text: &str) -> String {
    let mut letters = Vec::from_iter(text.replace('\t', " ").chars());
    letters.dedup_by(|one, other| *one == ' ' && *other == ' ');
    regex::escape(&String::from_iter(letters)).replace(' ', r"(?:[ \t]+|^|$)")
}

impl TemplateReader {
    /// If it `is_strict`, moves must be spelled as slidemill writes them.
    pub(crate) fn new(template: &Template, is_strict: bool) -> Result<Self> {
        let pattern = |pieces: &[Piece]| {
            let part = |piece: &Piece| match piece {
                Piece::Text(text) => Ok(text_pattern(text)),
                Piece::Column(Column::Case) => Ok("(?<case>[1-9][0-9]*)".into()),
                Piece::Column(Column::Steps) => Ok("(?<steps>0|[1-9][0-9]*)".into()),
                Piece::Column(Column::Status) => Ok("(?<status>[a-z_]+)".into()),
                Piece::Column(Column::Moves) if is_strict => {
                    Ok("(?<moves>[UDLR]*|[0-9]+[UDLR]?(?: [0-9]+[UDLR]?)*)".into())
                }
                Piece::Column(Column::Moves) => Ok("(?<moves>.*?)".into()),
                Piece::Column(other) => Err(Error::Usage(format!(
                    "verify cannot grade {{{}}}: a template for it may have case, status, steps and moves",
                    other.name()
                ))),
            };
            let parts: String = pieces.iter().map(part).collect::<Result<_>>()?;
            Regex::new(&format!("^{parts}$")).map_err(|_| {
                Error::Usage("for verify, a template may have each column only once".into())
            })
        };
        let answer = pattern(&template.answer)?;
        let has_solution = template.has(Column::Steps) || template.has(Column::Moves);
        let otherwise = template.otherwise.as_deref().map(pattern).transpose()?;
        let may_be_empty = otherwise
            .iter()
            .chain([&answer])
            .any(|pattern| pattern.is_match(b""));
        Ok(Self {
            may_be_empty,
            answer,
            otherwise,
            job: if has_solution {
                Job::Solve
            } else {
                Job::Solvable
            },
        })
    }

    /// Reads the answer to case number `case`.
    pub(crate) fn claim<'a>(&self, case: u64, line: &'a [u8]) -> Claim<'a> {
        let line = line.trim_ascii();
        let denial = self
            .otherwise
            .as_ref()
            .and_then(|pattern| pattern.captures(line));
        let mut is_denial = denial.is_some();
        let Some(fields) = denial.or_else(|| self.answer.captures(line)) else {
            let cause = format!("{} is not in the form of the template", quoted(line));
            return Claim(if line.is_empty() {
                Statement::Nothing
            } else {
                Statement::Unreadable(cause)
            });
        };
        let field = |name| fields.name(name).map(|found| found.as_bytes());
        if let Some(status) = field("status") {
            is_denial = matches!(status, b"unsolvable" | b"over_limit");
            if !is_denial && !matches!(status, b"solved" | b"solvable" | b"approximate") {
                return Claim(Statement::Unreadable(format!(
                    "{} is no status of an answer",
                    quoted(status)
                )));
            }
        }
        let steps = field("steps").map(|digits| number(digits).unwrap_or(u32::MAX));
        Claim(match (field("moves"), steps) {
            _ if field("case")
                .is_some_and(|digits| digits != itoa::Buffer::new().format(case).as_bytes()) =>
            {
                Statement::Unreadable(format!("{} is not the answer to case {case}", quoted(line)))
            }
            _ if is_denial => Statement::NoSolution,
            (Some(moves), steps) => Statement::Moves(Cow::Borrowed(moves), steps),
            (None, Some(steps)) => Statement::Steps(steps),
            (None, None) if self.job == Job::Solvable => Statement::Solvable,
            (None, None) => Statement::Nothing,
        })
    }
}
