//! Finds the answer in a model's reply. Each pattern makes one pass, so the time is linear in the reply.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::claim::denies_solution;
use super::moves::MoveReader;
use super::{Claim, Statement};
use crate::puzzle::Board;
use crate::text::{number, quoted, whole_part};
use crate::{Error, Notation, Result};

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
        let pattern = (!text.eq_ignore_ascii_case("auto")).then(|| Regex::new(text)).transpose();
        pattern.map(Self).map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::Usage(format!("{text:?} is neither auto nor a regular expression: {cause}"))
        })
    }
}

impl fmt::Display for Extraction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.as_ref().map_or("auto", Regex::as_str))
    }
}

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $text:expr;)*) => {
        $($(#[$doc])*
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(&["(?im-u)", $text].concat()).expect("the pattern is valid"));)*
    };
}

patterns! {
    TAG = r"</?answer>";
    BRACE = r"\\boxed *\{|[{}]";
    /// A tag that is never closed is a label too, as a stop sequence leaves it.
    LABEL = r#"<answer>|^[#* ]+(final )?answer[* \r]*$|\b(of |total )?(answer|moves|steps|solution|sequence|path|actions)[\]*_"' ]{0,4}:"#;
    LABEL_IN_SENTENCE = r"\b(of |total )?(answer|moves|steps|solution|sequence|path) (is|are)\b:?";
    /// The marker of an item in a list.
    ITEM = r"^[ \t]*(\**((step|move) *)?\d+\**[.):]\**|[-*+]|•)[ \t]+";
    /// Markdown, LaTeX, and the words that join moves.
    MARKUP = r"\\(rightarrow|to\b|quad|(boxed|text[a-z]*|math[a-z]*) *\{|[ ,;()\[\]\\])|[*`${}!]|__|→|“|”|‘|’|✅|✓|\b(and|then|move)\b";
    /// A remark beside moves that adds none.
    REMARK = r"\((\d+ (move|step)s?|(swap|slid|mov)[a-z]* [^()\n]{0,60})\)|\b(which takes|in) \d+ (move|step)s?";
    LONE_NUMBER = r"\A[* ]*\d+[*. \r]*$";
    UNIT = r"\b(move|step)s?\b";
    DENIAL = r"unsolvable|insoluble|impossible|infeasible|unreachable|(not|n't|n’t)[*_]* [*_]*(be )?(solv|reach|possible)|\bno (\w+ ){0,3}(solution|path|sequence|way)|(not|n't) have (a|any) solution";
    /// With one of these words, a sentence does not simply deny that there is a solution.
    QUALIFIER = r"\b(short\w*|fewer|better|other|less|if|whether|not (unsolvable|impossible)|may|might|false|sorry|for me|determine|I (can|could|found|am)\w*)\b|\?";
}

/// Reads a piece of a reply as an answer of the kind that is wanted.
struct AnswerReader<'a> {
    board: Board<'a>,
    /// `None` if the answer is a step count.
    notation: Option<Notation>,
    /// The step count that came beside the reply.
    count: Option<u32>,
}

impl Extraction {
    /// The claim that the answer within a reply makes.
    pub(super) fn answer_in<'c>(&self, claim: &Claim<'c>, board: Board, notation: Notation) -> Claim<'c> {
        let (reply, reader) = match &claim.0 {
            Statement::Moves(reply, count) if !reply.is_empty() => {
                (&**reply, AnswerReader { board, notation: Some(notation), count: *count })
            }
            Statement::NotACount(reply) => (&**reply, AnswerReader { board, notation: None, count: None }),
            _ => return claim.clone(),
        };
        // The drafts in a model's thinking are not its answer.
        let thought = memchr::memmem::rfind(reply, b"</think>").map(|at| at + "</think>".len());
        let after =
            thought.map(|end| &reply[end..]).filter(|rest| self.0.is_none() && !rest.trim_ascii().is_empty());
        let reply = after.unwrap_or(reply);
        let marked = match &self.0 {
            Some(pattern) => last_group(pattern, reply),
            None => last_marked(reply),
        };
        let statement = match (marked, &self.0) {
            (Some(answer), _) => reader
                .read(answer)
                .or_else(|| reader.find(answer))
                .or_else(|| denial(answer))
                .ok_or_else(|| format!("the answer {} cannot be read", quoted(answer.trim_ascii()))),
            (None, Some(_)) => Err("nothing in the reply matches --extract".into()),
            (None, None) => reader
                .find(reply)
                .or_else(|| reader.read_last_lines(reply))
                .ok_or_else(|| "no answer was found in the reply".into()),
        };
        Claim(statement.unwrap_or_else(Statement::Unreadable))
    }
}

impl AnswerReader<'_> {
    /// The answer in the last fenced block, or else after the last label. A block that holds no answer is
    /// passed over, because replies draw their boards in such blocks.
    fn find(&self, text: &[u8]) -> Option<Statement<'static>> {
        let in_block = |block: &[u8]| {
            self.read(block).or_else(|| filled_lines(block).nth(1).map_or_else(|| denial(block), |_| None))
        };
        last_fenced(text)
            .and_then(in_block)
            .or_else(|| self.read_first_lines(self.after_last(&LABEL, text)?))
            .or_else(|| self.read_first_lines(self.after_last(&LABEL_IN_SENTENCE, text)?))
    }

    /// What follows the last label. A count of the moves, such as `Number of moves: 4`, or `Steps: 4` after
    /// another label, is passed over.
    fn after_last<'t>(&self, label: &Regex, text: &'t [u8]) -> Option<&'t [u8]> {
        let mut last = None;
        for found in label.find_iter(text) {
            let (first, rest) = (found.as_bytes()[0].to_ascii_lowercase(), &text[found.end()..]);
            let is_count = b"ot".contains(&first)
                || (b"ms".contains(&first) && last.is_some() && LONE_NUMBER.is_match(rest));
            last = if is_count && self.notation.is_some() { last } else { Some(rest) };
        }
        last
    }

    /// The answer that some text starts with. Prose may follow it on later lines, but if the next line goes
    /// on with a list, part of the answer would be lost, so none is read.
    fn read_first_lines(&self, text: &[u8]) -> Option<Statement<'static>> {
        let lines = Vec::from_iter(filled_lines(text).skip_while(|line| is_only_markup(line)));
        let readable = lines.iter().take_while(|line| self.read(line).is_some()).count();
        match lines.get(readable) {
            _ if readable == 0 => denial(lines.first()?),
            Some(next) if ITEM.is_match(next) && ITEM.is_match(lines[readable - 1]) => None,
            _ => self.read(&lines[..readable].join(&b'\n')),
        }
    }

    /// The last line, with those before it if they are all one list of moves.
    fn read_last_lines(&self, text: &[u8]) -> Option<Statement<'static>> {
        let lines = Vec::from_iter(filled_lines(text).filter(|line| !is_only_markup(line)));
        let last = *lines.last()?;
        let items = lines.iter().rev().take_while(|line| ITEM.is_match(line)).count();
        let is_list = || {
            lines.len() > 1 && self.notation.is_some() && lines.iter().all(|line| self.read(line).is_some())
        };
        let taken = if is_list() { lines.len() } else { items.max(1) };
        self.read(&lines[lines.len() - taken..].join(&b'\n')).or_else(|| denial(last))
    }

    /// The answer that all of some text is, but for its markup.
    fn read(&self, text: &[u8]) -> Option<Statement<'static>> {
        let text = ITEM.replace_all(text.trim_ascii(), b"");
        let text =
            if self.notation.is_some() { REMARK.replace_all(&text, b" ") } else { Cow::Borrowed(&*text) };
        let text = MARKUP.replace_all(&text, b" ");
        if denies_solution(&text) {
            return Some(Statement::NoSolution);
        }
        let Some(notation) = self.notation else {
            let text = UNIT.replace(&text, b"");
            let text = text.trim_ascii();
            return number(whole_part(text.strip_suffix(b".").unwrap_or(text).trim_ascii()))
                .map(Statement::Steps);
        };
        let mut reader = MoveReader::default();
        reader.read(&text, self.board.puzzle.label(0), notation).ok()?;
        let is_answer = !reader.is_empty() || self.board.tiles == self.board.puzzle.goal_numbers();
        is_answer.then(|| Statement::Moves(Cow::Owned(text.into()), self.count))
    }
}

fn filled_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.trim_ascii().is_empty())
}

/// Whether a line is a rule, a fence or the end of some bold text.
fn is_only_markup(line: &[u8]) -> bool {
    line.iter().all(|byte| b"*_-`$\\ \t".contains(byte))
}

fn denial(sentence: &[u8]) -> Option<Statement<'static>> {
    (DENIAL.is_match(sentence) && !QUALIFIER.is_match(sentence)).then_some(Statement::NoSolution)
}

/// The first group that took part in the last match, or all of that match if there are no groups.
fn last_group<'t>(pattern: &Regex, text: &'t [u8]) -> Option<&'t [u8]> {
    let groups = pattern.captures_at(text, pattern.find_iter(text).last()?.start())?;
    Some(groups.iter().skip(usize::from(groups.len() > 1)).flatten().next()?.as_bytes())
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
            b"}" => boxed = open.pop().flatten().map(|start| start..brace.start()).or(boxed),
            opening => open.push((opening != b"{").then_some(brace.end())),
        }
    }
    tagged.into_iter().chain(boxed).max_by_key(|span| span.start).map(|span| &text[span])
}

/// What the last fenced block holds, without the name of its language.
fn last_fenced(text: &[u8]) -> Option<&[u8]> {
    let fences = Vec::from_iter(memchr::memmem::find_iter(text, "```"));
    let [open, close] = *fences.as_chunks().0.last()?;
    let block = &text[open + 3..close];
    let (language, rest) = block.split_at(memchr::memchr(b'\n', block).unwrap_or(block.len()));
    let has_language =
        language.trim_ascii().iter().all(u8::is_ascii_lowercase) && !rest.trim_ascii().is_empty();
    Some(if has_language { rest } else { block })
}
