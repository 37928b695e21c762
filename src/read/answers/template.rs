//! Answers that are a template's lines.
//!
//! A template is text with columns in braces, such as `Case {case}: {steps}`. Each of its lines
//! becomes a regular expression, with a named group for each column.

use regex::bytes::{Captures, Regex};

use crate::base::error::AnswersError;
use crate::base::text::{number, quoted};
use crate::columns::{Column, Piece, Template};
use crate::engine::grade::{Claim, Statement, Wording};
use crate::engine::solver::Job;

/// Reads answers that are written by a template.
#[derive(Clone)]
pub(crate) struct TemplateReader {
    /// The line for a case that has a solution. It has a group for each of its columns.
    answer: Regex,
    /// The line for a case that has none, if that is another.
    otherwise: Option<Regex>,
    /// The question that the answers are to.
    pub(crate) job: Job,
    /// Whether an empty line is an answer, as it is for a solved board if the template is
    /// `{moves}`.
    pub(super) may_be_empty: bool,
}

impl TemplateReader {
    /// With an exact `wording`, moves must be spelled as slidemill writes them.
    pub(crate) fn new(template: &Template, wording: Wording) -> Result<Self, AnswersError> {
        let answer = line_pattern(&template.answer, wording)?;
        let otherwise = match &template.otherwise {
            Some(pieces) => Some(line_pattern(pieces, wording)?),
            None => None,
        };
        let may_be_empty =
            answer.is_match(b"") || otherwise.as_ref().is_some_and(|line| line.is_match(b""));
        let job = if template.has(Column::Steps) || template.has(Column::Moves) {
            Job::Solve
        } else {
            Job::Solvable
        };
        Ok(Self {
            answer,
            otherwise,
            job,
            may_be_empty,
        })
    }

    /// Reads the answer to case number `case`.
    pub(crate) fn claim<'a>(&self, case: u64, line: &'a [u8]) -> Claim<'a> {
        let line = line.trim_ascii();
        let Some(Line { fields, mut denies }) = self.match_line(line) else {
            if line.is_empty() {
                return Claim::NOTHING;
            }
            let line = quoted(line);
            return Claim::unreadable(format!("{line} is not in the form of the template"));
        };
        let field = |name| fields.name(name).map(|found| found.as_bytes());
        // A status overrules which of the two lines has matched.
        match field("status") {
            Some(b"unsolvable" | b"over_limit") => denies = true,
            Some(b"solved" | b"solvable" | b"approximate") => denies = false,
            Some(other) => {
                return Claim::unreadable(format!("{} is no status of an answer", quoted(other)));
            }
            None => {}
        }
        if let Some(digits) = field("case")
            && digits != itoa::Buffer::new().format(case).as_bytes()
        {
            let line = quoted(line);
            return Claim::unreadable(format!("{line} is not the answer to case {case}"));
        }
        if denies {
            return Claim::no_solution();
        }
        // The pattern lets only digits through, so a count that cannot be read is too large.
        let steps = field("steps").map(|digits| number(digits).unwrap_or(u32::MAX));
        Claim(match (field("moves"), steps) {
            (Some(moves), steps) => Statement::Moves(moves.into(), steps),
            (None, Some(steps)) => Statement::Steps(steps),
            (None, None) if self.job == Job::Solvable => Statement::Solvable,
            (None, None) => Statement::Nothing,
        })
    }

    /// The fields of a `line`, if it has the form of either of the template's lines. That for no
    /// solution is tried first, because its words could pass for moves.
    fn match_line<'a>(&self, line: &'a [u8]) -> Option<Line<'a>> {
        if let Some(otherwise) = &self.otherwise
            && let Some(fields) = otherwise.captures(line)
        {
            return Some(Line {
                fields,
                denies: true,
            });
        }
        Some(Line {
            fields: self.answer.captures(line)?,
            denies: false,
        })
    }
}

/// A line that is in the form of the template.
struct Line<'a> {
    fields: Captures<'a>,
    /// Whether it is the line for a case with no solution.
    denies: bool,
}

/// The pattern for a whole line that has these `pieces`.
fn line_pattern(pieces: &[Piece], wording: Wording) -> Result<Regex, AnswersError> {
    let mut pattern = String::from("^");
    for piece in pieces {
        match piece {
            Piece::Text(text) => pattern.push_str(&text_pattern(text)),
            Piece::Column(column) => pattern.push_str(column_pattern(*column, wording)?),
        }
    }
    pattern.push('$');
    // The text is escaped, so the only fault can be two groups of one name.
    Regex::new(&pattern).map_err(|_| AnswersError::RepeatedInTemplate)
}

/// A group that has the name of its `column`.
fn column_pattern(column: Column, wording: Wording) -> Result<&'static str, AnswersError> {
    match (column, wording) {
        (Column::Case, _) => Ok("(?<case>[1-9][0-9]*)"),
        (Column::Steps, _) => Ok("(?<steps>0|[1-9][0-9]*)"),
        (Column::Status, _) => Ok("(?<status>[a-z_]+)"),
        (Column::Moves, Wording::Free) => Ok("(?<moves>.*?)"),
        // Either bare letters, or tiles with spaces between them.
        (Column::Moves, Wording::Exact) => Ok("(?<moves>[UDLR]*|[0-9]+[UDLR]?(?: [0-9]+[UDLR]?)*)"),
        _ => Err(AnswersError::UngradedInTemplate {
            column: column.name(),
        }),
    }
}

/// A pattern for the literal text of a template. Each run of spaces or tabs matches any such run,
/// or nothing at an end of the line, because lines are trimmed.
fn text_pattern(text: &str) -> String {
    let mut letters: Vec<char> = text.replace('\t', " ").chars().collect();
    letters.dedup_by(|one, other| *one == ' ' && *other == ' ');
    let single_spaced: String = letters.into_iter().collect();
    regex::escape(&single_spaced).replace(' ', r"(?:[ \t]+|^|$)")
}
