//! Finds the answer in a model's reply. Each pattern makes one pass, so the time is linear in the reply.

use std::fmt;
use std::str::FromStr;

use regex::bytes::Regex;

use super::answer_reader::AnswerReader;
use super::final_words::{last_turn, without_thinking};
use super::{Claim, Statement};
use crate::base::patterns::patterns;
use crate::base::text::quoted;
use crate::base::{Error, Result};
use crate::engine::puzzle::{Board, Notation};

/// How the answer is found in a longer reply. It parses from `auto` or from a regular expression.
///
/// `auto` takes the last `<answer>` tag or `\boxed{}`, or else the last fenced block, or else what follows
/// the last label such as `Answer:`, or else the last line. An expression takes the first group of its last
/// match.
///
/// ```
/// use slidemill::{Boards, Claim, Rubric, Solver, Verdict};
///
/// let mut boards = Boards::new();
/// boards.push(&"1 2 3/4 5 6/7 8 0".parse()?, &[1, 2, 3, 4, 0, 6, 7, 5, 8]);
/// let mut rubric = Rubric::default();
/// rubric.extract = Some("auto".parse()?);
/// let reply = Claim::new("The 5 must go up.\nFinal answer: **down, right**.", "");
/// assert_eq!(rubric.grade(&Solver::default(), &boards, &[reply], &())?[0].verdict, Verdict::Correct);
/// # Ok::<(), slidemill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Extraction(Option<Regex>);

impl FromStr for Extraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let pattern = (!text.eq_ignore_ascii_case("auto"))
            .then(|| Regex::new(text))
            .transpose();
        pattern.map(Self).map_err(|error| {
            let error = error.to_string();
            let cause = error
                .lines()
                .last()
                .unwrap_or_default()
                .trim_start_matches("error: ");
            Error::Usage(format!(
                "{text:?} is neither auto nor a regular expression: {cause}"
            ))
        })
    }
}

impl fmt::Display for Extraction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.as_ref().map_or("auto", Regex::as_str))
    }
}

patterns! {
    TAG = r"</?answer>";
    BRACE = r"\\boxed *\{|[{}]";
}

impl Extraction {
    /// The claim that the answer within a reply makes.
    pub(super) fn answer_in<'c>(
        &self,
        claim: &Claim<'c>,
        board: Board,
        notation: Notation,
        max_steps: Option<u32>,
    ) -> Claim<'c> {
        let (reply, notation, count) = match &claim.0 {
            Statement::Moves(reply, count) if !reply.is_empty() => {
                (&**reply, Some(notation), *count)
            }
            Statement::NotACount(reply) => (&**reply, None, None),
            _ => return claim.clone(),
        };
        let reader = AnswerReader {
            board,
            notation,
            count,
            max_steps,
        };
        let reply = last_turn(reply);
        let reply = if self.0.is_none() {
            without_thinking(reply)
        } else {
            reply.into()
        };
        let reply = &*reply;
        let marked = match &self.0 {
            Some(pattern) => last_group(pattern, reply),
            None => last_marked(reply),
        };
        let statement = match (marked, &self.0) {
            (Some(answer), _) => reader.marked_answer(answer).ok_or_else(|| {
                format!("the answer {} cannot be read", quoted(answer.trim_ascii()))
            }),
            (None, Some(_)) => Err("nothing in the reply matches --extract".into()),
            (None, None) => reader
                .final_answer(reply)
                .ok_or_else(|| "no answer was found in the reply".into()),
        };
        Claim(statement.unwrap_or_else(Statement::Unreadable))
    }
}

/// The first group that took part in the last match, or all of that match if there are no groups. A match of
/// nothing does not count, as a pattern such as `([UDLR]*)` has one at the end of any text.
fn last_group<'t>(pattern: &Regex, text: &'t [u8]) -> Option<&'t [u8]> {
    let last = pattern
        .find_iter(text)
        .filter(|found| !found.as_bytes().trim_ascii().is_empty())
        .last()?;
    let groups = pattern.captures_at(text, last.start())?;
    Some(
        groups
            .iter()
            .skip(usize::from(groups.len() > 1))
            .flatten()
            .next()?
            .as_bytes(),
    )
}

/// What the last `<answer>` tag or `\boxed{}` holds.
fn last_marked(text: &[u8]) -> Option<&[u8]> {
    let (mut tagged, mut open) = (None, None);
    for tag in TAG.find_iter(text) {
        match tag.as_bytes() {
            [b'<', b'/', ..] => tagged = open.take().map(|start| start..tag.start()).or(tagged),
            _ => open = Some(tag.end()),
        }
    }
    let (mut boxed, mut open) = (None, Vec::new());
    for brace in BRACE.find_iter(text) {
        match brace.as_bytes() {
            b"}" => {
                boxed = open
                    .pop()
                    .flatten()
                    .map(|start| start..brace.start())
                    .or(boxed)
            }
            opening => open.push((opening != b"{").then_some(brace.end())),
        }
    }
    tagged
        .into_iter()
        .chain(boxed)
        .max_by_key(|span| span.start)
        .map(|span| &text[span])
}
