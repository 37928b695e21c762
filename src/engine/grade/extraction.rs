//! Finds the answer in a model's reply. Each pattern makes one pass, so the time is linear in the
//! reply.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use regex::bytes::Regex;

use super::answer_reader::{AnswerReader, Wanted};
use super::final_words::{last_turn, without_thinking};
use super::{Claim, Statement};
use crate::base::error::ValueError;
use crate::base::patterns::patterns;
use crate::base::text::quoted;
use crate::base::{Error, OptionName, Result, message};
use crate::engine::puzzle::{Board, Notation};

patterns! {
    /// `<answer>` or `</answer>`.
    TAG = r"</?answer>";
    /// What stands between the tags where a reply only names them, as its prompt does.
    NAMED_TAGS = r"\A[\s`'\x22]*and[\s`'\x22]*\z";
    /// The start of `\boxed{`, or any other brace.
    BRACE = r"\\boxed *\{|[{}]";
}

/// How the answer is found in a longer reply. It parses from `auto` or from a regular expression.
///
/// `auto` takes the last `<answer>` tag or `\boxed{}`, or else the last fenced block, or else what
/// follows the last label such as `Answer:`, or else the last line. An expression takes the first
/// group of its last match.
///
/// ```
/// use slidemill::{Boards, Claim, Rubric, Solver, Verdict};
///
/// let mut boards = Boards::new();
/// boards.push(&"1 2 3/4 5 6/7 8 0".parse()?, &[1, 2, 3, 4, 0, 6, 7, 5, 8]);
/// let mut rubric = Rubric::default();
/// rubric.extract = Some("auto".parse()?);
/// let reply = Claim::moves("The 5 must go up.\nFinal answer: **down, right**.");
/// let grades = rubric.grade(&Solver::default(), &boards, &[reply], &())?;
/// assert_eq!(grades[0].verdict, Verdict::Correct);
/// # Ok::<(), slidemill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Extraction(Method);

#[derive(Clone, Debug)]
enum Method {
    Auto,
    Pattern(Regex),
}

impl FromStr for Extraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("auto") {
            return Ok(Self(Method::Auto));
        }
        let pattern = Regex::new(text).map_err(|error| ValueError::NotExtraction {
            text: text.into(),
            cause: cause_of(&error),
        })?;
        Ok(Self(Method::Pattern(pattern)))
    }
}

/// The last line of an expression's error. The lines before it only draw the expression.
fn cause_of(error: &regex::Error) -> String {
    let report = error.to_string();
    let last_line = report.lines().last().unwrap_or_default();
    last_line.trim_start_matches("error: ").into()
}

impl fmt::Display for Extraction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match &self.0 {
            Method::Auto => "auto",
            Method::Pattern(pattern) => pattern.as_str(),
        })
    }
}

impl Extraction {
    /// The claim that the answer within a reply makes. A claim that has no text to look through is
    /// returned as it is.
    pub(super) fn answer_in<'c>(
        &self,
        claim: &Claim<'c>,
        board: Board,
        notation: Notation,
        max_steps: Option<u32>,
    ) -> Claim<'c> {
        let (reply, wanted): (&[u8], Wanted) = match claim {
            Claim(Statement::Moves(reply, count)) if !reply.is_empty() => {
                let count = *count;
                (reply, Wanted::Moves { notation, count })
            }
            // A reply in a column of step counts has been read as something that is no count.
            Claim(Statement::NotACount(reply)) => (reply, Wanted::Steps),
            _ => return claim.clone(),
        };
        let reader = AnswerReader {
            board,
            wanted,
            max_steps,
        };
        let turn = last_turn(reply);
        match &self.0 {
            Method::Auto => read_any_answer(&reader, &without_thinking(turn)),
            Method::Pattern(pattern) => match last_group(pattern, turn) {
                Some(marked) => read_marked(&reader, marked),
                None => Claim::unreadable(message!(
                    "nothing in the reply matches ",
                    OptionName::Extract
                )),
            },
        }
    }
}

/// The claim in the last tag or box of a reply, or else in its prose. This is the method `auto`.
fn read_any_answer(reader: &AnswerReader, reply: &[u8]) -> Claim<'static> {
    if let Some(marked) = last_marked(reply) {
        return read_marked(reader, marked);
    }
    match reader.final_answer(reply) {
        Some(statement) => Claim(statement),
        None => Claim::unreadable("no answer was found in the reply"),
    }
}

/// The claim in the text that a tag, a box or the user's expression has `marked` as the answer.
fn read_marked(reader: &AnswerReader, marked: &[u8]) -> Claim<'static> {
    match reader.marked_answer(marked) {
        Some(statement) => Claim(statement),
        None => {
            let answer = quoted(marked.trim_ascii());
            Claim::unreadable(format!("the answer {answer} cannot be read"))
        }
    }
}

/// The first group that took part in the last match, or all of that match if there are no groups.
/// A match of nothing does not count, as a pattern such as `([UDLR]*)` has one at the end of any
/// text.
fn last_group<'t>(pattern: &Regex, text: &'t [u8]) -> Option<&'t [u8]> {
    let last = pattern
        .find_iter(text)
        .filter(|found| !found.as_bytes().trim_ascii().is_empty())
        .last()?;
    let groups = pattern.captures_at(text, last.start())?;
    // Group 0 is the whole match.
    let first = if groups.len() > 1 { 1 } else { 0 };
    let group = groups.iter().skip(first).flatten().next()?;
    Some(group.as_bytes())
}

/// What the last `<answer>` tag or `\boxed{}` holds, whichever starts later.
fn last_marked(text: &[u8]) -> Option<&[u8]> {
    let spans = [last_tagged(text), last_boxed(text)];
    let last = spans.into_iter().flatten().max_by_key(|span| span.start)?;
    Some(&text[last])
}

/// Where the content of the last whole pair of `<answer>` tags is.
fn last_tagged(text: &[u8]) -> Option<Range<usize>> {
    let mut last = None;
    let mut open_at = None;
    for tag in TAG.find_iter(text) {
        if !tag.as_bytes().starts_with(b"</") {
            open_at = Some(tag.end());
        } else if let Some(start) = open_at.take()
            && !NAMED_TAGS.is_match(&text[start..tag.start()])
        {
            last = Some(start..tag.start());
        }
    }
    last
}

/// A brace that has not been closed yet.
enum OpenBrace {
    Plain,
    Boxed { start: usize },
}

/// Where the content of the last `\boxed{}` to be closed is. It may have braces of its own.
fn last_boxed(text: &[u8]) -> Option<Range<usize>> {
    let mut last = None;
    let mut open = Vec::new();
    for brace in BRACE.find_iter(text) {
        match brace.as_bytes() {
            b"{" => open.push(OpenBrace::Plain),
            b"}" => {
                if let Some(OpenBrace::Boxed { start }) = open.pop() {
                    last = Some(start..brace.start());
                }
            }
            _ => open.push(OpenBrace::Boxed { start: brace.end() }),
        }
    }
    last
}
