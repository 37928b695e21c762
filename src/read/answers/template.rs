//! Answers that are written by a template.
//!
//! A template is text with columns in braces, such as `Case {case}: {steps}`. Each of its lines
//! becomes a regular expression, with a named group for each column. A *form* is those for the
//! lines of one of its two texts.

use regex::bytes::{Captures, Regex};

use crate::base::error::AnswersError;
use crate::base::text::{number, quoted};
use crate::columns::{Column, Piece, Pieces, Template};
use crate::engine::grade::{Claim, Statement, Wording};
use crate::engine::solver::Job;

/// Reads answers that are written by a template.
#[derive(Clone)]
pub(crate) struct TemplateReader {
    /// The form for a case that has a solution. It has at least one line.
    answer: Vec<Regex>,
    /// The form for a case that has none. It has no lines if the template has no such text.
    otherwise: Vec<Regex>,
    /// The question that the answers are to.
    pub(crate) job: Job,
    /// Whether an empty line may say something, as `{moves}` does for a solved board. If not, empty
    /// lines are no part of an answer or of a form.
    pub(super) keeps_empty_lines: bool,
}

/// How far the lines of one answer have been taken.
pub(super) struct LinesTaken<'a> {
    reader: &'a TemplateReader,
    pub(super) count: usize,
    /// Whether they are the start of the form for no solution.
    may_deny: bool,
}

impl LinesTaken<'_> {
    /// Whether no further line can belong to the answer.
    pub(super) fn is_whole(&self) -> bool {
        if self.may_deny {
            self.count == self.reader.otherwise.len()
        } else {
            self.count >= self.reader.answer.len()
        }
    }

    /// Takes the next `line`, unless it turns out to start the next answer. The answer must not be
    /// whole.
    pub(super) fn take(&mut self, line: &[u8]) -> bool {
        self.may_deny =
            self.may_deny && self.reader.otherwise[self.count].is_match(line.trim_ascii());
        if self.is_whole() {
            return false;
        }
        self.count += 1;
        true
    }
}

impl TemplateReader {
    /// With an exact `wording`, moves must be spelled as slidemill writes them.
    pub(crate) fn new(template: &Template, wording: Wording) -> Result<Self, AnswersError> {
        let mut answer = form_of(&template.answer, wording)?;
        let mut otherwise = match &template.otherwise {
            Some(text) => form_of(text, wording)?,
            None => Vec::new(),
        };
        let keeps_empty_lines = needs_empty_lines(&answer) || needs_empty_lines(&otherwise);
        if !keeps_empty_lines {
            answer.retain(|line| !line.is_match(b""));
            otherwise.retain(|line| !line.is_match(b""));
        }
        Ok(Self {
            answer,
            otherwise,
            job: template.job(),
            keeps_empty_lines,
        })
    }

    /// The start of an answer, with none of its lines taken yet.
    pub(super) fn start_answer(&self) -> LinesTaken<'_> {
        LinesTaken {
            reader: self,
            count: 0,
            // If both forms have one line, an answer's end does not depend on which it has.
            may_deny: !self.otherwise.is_empty() && self.answer.len().max(self.otherwise.len()) > 1,
        }
    }

    /// Reads the answer to case number `case`, which has line feeds between its lines.
    pub(crate) fn claim<'a>(&self, case: u64, text: &'a [u8]) -> Claim<'a> {
        // The form for no solution is tried first, because its words could pass for moves.
        let denial = match_form(&self.otherwise, text);
        let mut denies = denial.is_some();
        let Some(lines) = denial.or_else(|| match_form(&self.answer, text)) else {
            if text.trim_ascii().is_empty() {
                return Claim::NOTHING;
            }
            let text = quoted(text.trim_ascii());
            return Claim::unreadable(format!("{text} is not in the form of the template"));
        };
        let field = |name| {
            lines
                .iter()
                .find_map(|line| line.name(name))
                .map(|found| found.as_bytes())
        };
        // A status overrules which of the two forms has matched.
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
            let text = quoted(text.trim_ascii());
            return Claim::unreadable(format!("{text} is not the answer to case {case}"));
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
}

/// The fields of each line of `text`, if it has this `form`. Empty lines at its end may be missing,
/// as they are once an editor has trimmed a file.
fn match_form<'a>(form: &[Regex], text: &'a [u8]) -> Option<Vec<Captures<'a>>> {
    let mut lines = text.split(|&byte| byte == b'\n');
    let mut fields = Vec::with_capacity(form.len());
    for pattern in form {
        fields.push(pattern.captures(lines.next().unwrap_or_default().trim_ascii())?);
    }
    lines.next().is_none().then_some(fields)
}

/// Whether a `form` says something with an empty line: a line with a column may be empty, or all
/// its lines are.
fn needs_empty_lines(form: &[Regex]) -> bool {
    let empty: Vec<&Regex> = form.iter().filter(|line| line.is_match(b"")).collect();
    // Group 0 is the whole line.
    let has_column = |line: &&Regex| line.captures_len() > 1;
    empty.iter().any(has_column) || (!form.is_empty() && empty.len() == form.len())
}

/// The pattern for each line of a `text`. It is an error if that has a column twice.
fn form_of(text: &Pieces, wording: Wording) -> Result<Vec<Regex>, AnswersError> {
    let mut form = Vec::new();
    let mut fields = Vec::new();
    for line in text.lines() {
        let mut pattern = String::from("^");
        for piece in line.0 {
            if let Piece::Text(text) = &piece {
                pattern.push_str(&text_pattern(text));
            } else if fields.contains(&piece) {
                return Err(AnswersError::RepeatedInTemplate);
            } else {
                pattern.push_str(field_pattern(&piece, wording)?);
                fields.push(piece);
            }
        }
        pattern.push('$');
        form.push(Regex::new(&pattern).map_err(|_| AnswersError::TemplateTooLong)?);
    }
    Ok(form)
}

/// A group that has the name of a `field`.
fn field_pattern(field: &Piece, wording: Wording) -> Result<&'static str, AnswersError> {
    match (field, wording) {
        (Piece::Column(Column::Case), _) => Ok("(?<case>[1-9][0-9]*)"),
        (Piece::Column(Column::Steps), _) => Ok("(?<steps>0|[1-9][0-9]*)"),
        (Piece::Column(Column::Status), _) => Ok("(?<status>[a-z_]+)"),
        (Piece::Column(Column::Moves), Wording::Free) => Ok("(?<moves>.*?)"),
        // Either bare letters, or tiles with spaces between them.
        (Piece::Column(Column::Moves), Wording::Exact) => {
            Ok("(?<moves>[UDLR]*|[0-9]+[UDLR]?(?: [0-9]+[UDLR]?)*)")
        }
        _ => Err(AnswersError::UngradedInTemplate {
            column: field.name().unwrap_or_default().into(),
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
