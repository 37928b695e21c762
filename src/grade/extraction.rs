//! Finds the answer in a model's reply. Each pattern makes one pass, so the time is linear in the reply.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use regex::bytes::Regex;

use super::claim::denies_solution;
use super::denial::{claims_no_solution, split_after};
use super::moves::MoveReader;
use super::{Claim, Statement};
use crate::patterns::patterns;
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

patterns! {
    TAG = r"</?answer>";
    BRACE = r"\\boxed *\{|[{}]";
    /// A tag that is never closed is a label too, as a stop sequence leaves it.
    LABEL = r#"<answer>|^[#* ]+(final )?answer[* \r]*$|\b(of |total |other |shorter |faster )?(answer|moves|steps|solution|sequence|path|actions)[\]*_"' ]{0,4}:"#;
    LABEL_IN_SENTENCE = r"\b(of |total |other |shorter |faster )?(answer|moves|steps|solution|sequence|path) (is|are)\b:?";
    /// The start of a label of something else than the answer, as in `Number of moves:`.
    COUNT_LABEL = r"\A(of|total) ";
    COMPARISON_LABEL = r"\A(other|shorter|faster) ";
    /// What may stand between a label and its list, such as `/moves/` or `as follows:`.
    MARKER = r"\A[\s*_`]*(/\w+/|<\w+>|\[\w+\]|#+\w+#+|\w+ *=|as follows|the following( \w+)?)[ *_]*:?";
    CLAUSE_END = r"[.!?][*_)]*\s+|\n|[,;] | \(";
    /// A whole clause that follows an answer and takes nothing back.
    CLOSING_REMARK = r"(?x) \A[\s*_(]* (and\ |so\ )? (
        (there('s|\ is|\ are)\ )? no\ (faster|shorter|quicker|better|other) (\ [a-z]+){1,4}
        | (a|any)\ (faster|shorter|quicker|better)\ [a-z]+\ is\ (impossible|not\ possible)
        | (it('s|\ is)\ (impossible|not\ possible)\ to | (it|this|the\ puzzle|you)\ (cannot|can't)) (\ [a-z]+){1,4}
            \ (better | faster | (fewer|less)(\ than\ \d+)?\ (moves|steps) | (1|one)\ (move|step))
        | (this|that|it|which) (\ solution|\ sequence|\ path)? ('s|\ is)
            \ (optimal | minimal | (the|an)\ (optimal|shortest|fastest)(\ [a-z]+){0,2})
        | (this|that|which|these\ moves) (\ sequence)?\ (will\ )?solves?\ (it|the\ puzzle) (\ in\ \d+\ (move|step)s?)?
        | the\ puzzle\ is\ (now\ )?solved
        | (I\ )?hope\ (this|that)\ helps
        | let\ me\ know\ if\ [a-z'\ ]+
    ) [\s*_.,;!()]*\z";
    /// Where an answer may end within its line: before another sentence, or before the next key of JSON.
    SENTENCE_END = r"[.!][*_]* ";
    NEXT_KEY = r#",\s*"\w+"\s*:"#;
    /// With these, the rest of an answer's line may go on with it or correct it.
    AFTERTHOUGHT = r"\b(up|down|left|right|(?-i:[UDLR]+)|then|wait|actually|wrong|but|or|no,)\b|\A[\W_]*\d";
    /// The marker of an item in a list.
    ITEM = r"^[ \t]*(\**((step|move) *)?\d+\**[.):]\**|[-*+]|•)[ \t]+";
    /// Markdown, LaTeX, and the words that join moves.
    MARKUP = r"^#+ |\\(rightarrow|to\b|quad|(boxed|text[a-z]*|math[a-z]*) *\{|[ ,;()\[\]\\])|[*`${}!]|__|→|“|”|‘|’|✅|✓|\b(and|then|move)\b|</[a-z]+>|\[/[a-z]+\]|<\|\w+\|>";
    /// A remark beside moves that adds none.
    REMARK = r"\((\d+ (move|step)s?|(swap|slid|mov)[a-z]* [^()\n]{0,60})\)|\b(which takes|in) \d+ (move|step)s?";
    LONE_NUMBER = r"\A[* ]*\d+[*. \r]*$";
    DIRECTION = r"\b(up|down|left|right|(?-i:[UDLR]+))\b";
    UNIT = r"\b(move|step)s?\b";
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
                .or_else(|| reader.read(without_closing_remarks(answer)))
                .or_else(|| denial(answer, b""))
                .ok_or_else(|| format!("the answer {} cannot be read", quoted(answer.trim_ascii()))),
            (None, Some(_)) => Err("nothing in the reply matches --extract".into()),
            (None, None) => reader
                .find(reply)
                .or_else(|| reader.read_last_lines(without_closing_remarks(reply)))
                .ok_or_else(|| "no answer was found in the reply".into()),
        };
        Claim(statement.unwrap_or_else(Statement::Unreadable))
    }
}

impl AnswerReader<'_> {
    /// The answer in the last fenced block, or else after the last label. A block that holds no answer is
    /// passed over, because replies draw their boards in such blocks.
    fn find(&self, text: &[u8]) -> Option<Statement<'static>> {
        if let Some(block) = last_fenced(text) {
            let is_one_line = filled_lines(block).nth(1).is_none();
            let answer = self.read(block).or_else(|| denial(block, b"").filter(|_| is_one_line));
            if answer.is_some() {
                return answer;
            }
        }
        let text = without_closing_remarks(text);
        if let Some((_, rest)) = self.last_label(&LABEL, text)
            && let Some(answer) = self.read_after_label(rest)
        {
            return Some(answer);
        }
        let (label, rest) = self.last_label(&LABEL_IN_SENTENCE, text)?;
        let answer = self.read_after_label(rest)?;
        // `A solution is impossible` is a claim only if its whole sentence is one.
        let is_part_of_sentence =
            matches!(answer, Statement::NoSolution) && !starts_with_word(label, "answer");
        (!is_part_of_sentence).then_some(answer)
    }

    /// The last label, and what follows it. A count of the moves, such as `Number of moves: 4`, or `Steps: 4`
    /// after another label, is passed over.
    fn last_label<'t>(&self, labels: &Regex, text: &'t [u8]) -> Option<(&'t [u8], &'t [u8])> {
        let mut last = None;
        for found in labels.find_iter(text) {
            let label = found.as_bytes();
            let rest = &text[found.end()..];
            let may_be_count =
                ["moves", "steps", "solution", "sequence"].iter().any(|word| starts_with_word(label, word));
            let is_count =
                COUNT_LABEL.is_match(label) || (may_be_count && last.is_some() && LONE_NUMBER.is_match(rest));
            let is_passed_over = COMPARISON_LABEL.is_match(label) || (is_count && self.notation.is_some());
            if !is_passed_over {
                last = Some((label, rest));
            }
        }
        last
    }

    /// The answer that follows a label, after any marker.
    fn read_after_label(&self, text: &[u8]) -> Option<Statement<'static>> {
        if let Some(answer) = self.read_first_lines(text) {
            return Some(answer);
        }
        let marker = MARKER.captures(text)?;
        // In `[R] [D] oops`, the first move is no marker.
        if self.read(&marker[1]).is_some() {
            return None;
        }
        let list = &text[marker[0].len()..];
        let end = memchr::memmem::find(list, &marker[1]).unwrap_or(list.len());
        self.read_first_lines(&list[..end])
    }

    /// The answer that some text starts with. Prose may follow it on later lines, but if the next line goes
    /// on with a list, part of the answer would be lost, so none is read.
    fn read_first_lines(&self, text: &[u8]) -> Option<Statement<'static>> {
        let lines = Vec::from_iter(filled_lines(text).skip_while(|line| is_only_markup(line)));
        let readable = lines.iter().take_while(|line| self.read(line).is_some()).count();
        match lines.get(readable) {
            Some(line) if readable == 0 => self.read_start(line).or_else(|| denial(line, b"")),
            None if readable == 0 => None,
            Some(next) if ITEM.is_match(next) && ITEM.is_match(lines[readable - 1]) => None,
            _ => self.read(&lines[..readable].join(&b'\n')),
        }
    }

    /// The answer that a line starts with, if what follows is another matter.
    fn read_start(&self, line: &[u8]) -> Option<Statement<'static>> {
        if let Some(key) = NEXT_KEY.find(line) {
            return self.read(&line[..key.start()]);
        }
        let end = SENTENCE_END.find(line)?;
        let answer = self.read(&line[..end.start()])?;
        let is_whole = !ITEM.is_match(line) && !AFTERTHOUGHT.is_match(&line[end.end()..]);
        is_whole.then_some(answer)
    }

    /// The last line, with those before it if they are all one list of moves.
    fn read_last_lines(&self, text: &[u8]) -> Option<Statement<'static>> {
        let lines = Vec::from_iter(filled_lines(text).filter(|line| !is_only_markup(line)));
        let (last, earlier) = lines.split_last()?;
        let items = lines.iter().rev().take_while(|line| ITEM.is_match(line)).count();
        let is_list = || {
            lines.len() > 1 && self.notation.is_some() && lines.iter().all(|line| self.read(line).is_some())
        };
        let taken = if is_list() { lines.len() } else { items.max(1) };
        let answer = self.read(&lines[lines.len() - taken..].join(&b'\n'));
        answer.or_else(|| denial(last, earlier.last().copied().unwrap_or_default()))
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

fn starts_with_word(text: &[u8], word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

fn denial(answer: &[u8], line_before: &[u8]) -> Option<Statement<'static>> {
    claims_no_solution(answer, line_before).then_some(Statement::NoSolution)
}

/// Some text without last clauses such as `There is no faster way.`, unless it has no others.
fn without_closing_remarks(text: &[u8]) -> &[u8] {
    let mut end = text.len();
    for clause in split_after(text, &CLAUSE_END).into_iter().rev() {
        // A remark may end in moves, as in `This is the shortest down right`.
        let is_remark = CLOSING_REMARK.is_match(clause) && !DIRECTION.is_match(clause);
        if !is_remark && !clause.trim_ascii().is_empty() {
            return &text[..end];
        }
        end -= clause.len();
    }
    text
}

/// The first group that took part in the last match, or all of that match if there are no groups. A match of
/// nothing does not count, as a pattern such as `([UDLR]*)` has one at the end of any text.
fn last_group<'t>(pattern: &Regex, text: &'t [u8]) -> Option<&'t [u8]> {
    let last = pattern.find_iter(text).filter(|found| !found.as_bytes().trim_ascii().is_empty()).last()?;
    let groups = pattern.captures_at(text, last.start())?;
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
