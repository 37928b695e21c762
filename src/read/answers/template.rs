//! Answers that are a template's lines.

use std::borrow::Cow;

use regex::bytes::Regex;

use crate::base::text::{number, quoted};
use crate::base::{Error, Result};
use crate::columns::{Column, Piece, Template};
use crate::engine::grade::{Claim, Statement};
use crate::engine::solver::Job;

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
