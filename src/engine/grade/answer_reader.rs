//! Reads the answer in some of a reply's text: in a fenced block, after a label, or in its last lines.

use std::borrow::Cow;

use regex::bytes::{Match, Regex};

use super::Statement;
use super::claim::denies_solution;
use super::denial::claims_no_solution;
use super::moves::{MovePlayer, MoveReader};
use super::numbered_list::{first_list, item_number, last_list};
use super::remarks::{
    after_change_of_mind, after_retraction, before_aside, without_closing_remarks,
};
use crate::base::patterns::patterns;
use crate::base::text::{number, whole_part};
use crate::engine::puzzle::{Board, Notation};

patterns! {
    /// A tag that is never closed is a label too, as a stop sequence leaves it.
    LABEL = r#"<(final_)?(answer|solution)>|^[#* ]+(final )?answer[* \r]*$|\b(of |total |minimum |other |shorter |faster |fewer |possible |legal |available |allowed |wrong |incorrect |invalid |illegal |alternative |tile |reverse the |\d+ |\d+-move )?(answer|moves|steps|solution|sequence|path|actions)[\])*_"' ]{0,4}(:|：)"#;
    LABEL_IN_SENTENCE = r"\b(of |total |other |shorter |faster |possible |legal |available |allowed )?(answer|moves|steps|solution|sequence|path) (is|are)\b:?";
    /// The start of a label of something else than the answer, as in `Number of moves:` and `Legal moves:`.
    COUNT_LABEL = r"\A(of|total) ";
    OTHER_LABEL = r"\A(wrong|incorrect|invalid|illegal|(possible|legal|available|allowed) (moves|actions))\b";
    /// The start of a label that may be the answer's, but is a remark if an answer has come after `Answer:`.
    REMARK_LABEL = r"\A(alternative|other|tile|reverse)";
    /// The two halves of a remark such as `Fewer moves: impossible`.
    LENGTH_LABEL = r"\A(other|shorter|faster|fewer|\d)";
    NONE = r"\A[ *_]*(impossible|not possible|none|no\b)";
    /// What may stand between a label and its list, such as `/moves/` or `as follows:`.
    MARKER = r"\A[\s*_`]*(/\w+/|<\w+>|\[\w+\]|#+\w+#+|=+>|👉|\w+ *=|as follows|the following( \w+)?)[ *_]*:?";
    /// Where an answer may end within its line: before another sentence, or before the next key of JSON.
    SENTENCE_END = r"[.!][*_]* ";
    NEXT_KEY = r#",\s*"\w+"\s*:"#;
    /// With these, the rest of an answer's line may go on with it or correct it.
    AFTERTHOUGHT = r"\b(up|down|left|right|(?-i:[UDLR]+)|then|wait|actually|wrong|but|or|no,)\b|\A[\W_]*\d";
    /// The marker of an item in a list.
    ITEM = r"^[ \t]*(\**((step|move) *)?\d+\**[.):]\**|[-*+]|•)[ \t]+";
    /// Markdown, LaTeX, and the words that join moves.
    MARKUP = r"^#+ |\\(rightarrow|to\b|quad|(boxed|text[a-z]*|math[a-z]*) *\{|[ ,;()\[\]\\])|[*`${}!]|__|→|“|”|‘|’|✅|✓|\b(and|then|move)\b|</[a-z_]+>|\[/[a-z]+\]|<\|\w+\|>";
    /// A remark beside moves that adds none.
    REMARK = r"( -|—|–) ?\d+ (move|step)s?|\((\d+ (move|step)s?|optimal|shortest|(swap|slid|mov)[a-z]* [^()\n]{0,60})\)|\b(which takes|in) \d+ (move|step)s?";
    LONE_NUMBER = r"\A[* ]*\d+[*. \r]*$";
    THE_BLANK = r"\b(the )?(blank|empty)( (tile|space|cell))?\b";
    /// A direction as a word, and a run of moves in capital letters.
    DIRECTION_WORD = r"\b(up|down|left|right)\b";
    LETTERS = r"\b(?-i:[UDLR]+)\b";
    UNIT = r"\b(move|step)s?\b";
}

/// The kind of answer that a reply should have.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    /// Moves. `count` is the step count that came beside the reply.
    Moves {
        notation: Notation,
        count: Option<u32>,
    },
    Steps,
}

/// Reads a piece of a reply as an answer of the kind that is wanted.
pub(super) struct AnswerReader<'a> {
    pub(super) board: Board<'a>,
    pub(super) wanted: Wanted,
    /// A board that needs more steps than this counts as having no solution.
    pub(super) max_steps: Option<u32>,
}

impl AnswerReader<'_> {
    fn notation(&self) -> Option<Notation> {
        match self.wanted {
            Wanted::Moves { notation, .. } => Some(notation),
            Wanted::Steps => None,
        }
    }

    fn count(&self) -> Option<u32> {
        match self.wanted {
            Wanted::Moves { count, .. } => count,
            Wanted::Steps => None,
        }
    }

    /// The answer in what a tag, a box or the user's pattern marks.
    pub(super) fn marked_answer(&self, text: &[u8]) -> Option<Statement<'static>> {
        self.read(text)
            .or_else(|| self.find(text))
            .or_else(|| self.read(without_closing_remarks(text)))
            .or_else(|| self.denial(text, b""))
    }

    /// The answer in a reply that has no tag, or the one that replaces it if it is taken back.
    pub(super) fn final_answer(&self, reply: &[u8]) -> Option<Statement<'static>> {
        let answer_in = |text| {
            self.find(text)
                .or_else(|| self.read_last_lines(without_closing_remarks(text)))
        };
        if let Some(corrected) = after_retraction(reply).and_then(answer_in) {
            return Some(corrected);
        }
        let answer = before_aside(reply)
            .and_then(answer_in)
            .or_else(|| answer_in(reply))?;
        // Other moves after a mere `Wait` may be part of a check.
        let is_denial = |statement: &Statement| matches!(statement, Statement::NoSolution);
        let reversal = after_change_of_mind(reply)
            .and_then(answer_in)
            .filter(|later| is_denial(later) != is_denial(&answer));
        Some(reversal.unwrap_or(answer))
    }

    /// The answer in the last fenced block, or else after the last label. A block that holds no answer is
    /// passed over, because replies draw their boards in such blocks.
    fn find(&self, text: &[u8]) -> Option<Statement<'static>> {
        if let Some(block) = last_fenced(text) {
            let is_one_line = filled_lines(block).nth(1).is_none();
            let answer = self
                .read(block)
                .or_else(|| self.denial(block, b"").filter(|_| is_one_line));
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

    /// The last label, and what follows it. That of a remark is passed over, and so is a count of the moves, such as
    /// `Number of moves: 4`, or `Steps: 4` after another label.
    fn last_label<'t>(&self, labels: &Regex, text: &'t [u8]) -> Option<(&'t [u8], &'t [u8])> {
        let mut last: Option<Match> = None;
        // This is found out once for each label, which keeps the time linear.
        let mut is_answered = false;
        for found in labels.find_iter(text) {
            let label = found.as_bytes();
            let rest = &text[found.end()..];
            let may_be_count = ["moves", "steps", "solution", "sequence"]
                .iter()
                .any(|word| starts_with_word(label, word));
            let may_be_count =
                (may_be_count && last.is_some()) || starts_with_word(label, "minimum");
            let is_count =
                COUNT_LABEL.is_match(label) || (may_be_count && LONE_NUMBER.is_match(rest));
            let denies_shorter = LENGTH_LABEL.is_match(label) && NONE.is_match(rest);
            if OTHER_LABEL.is_match(label)
                || denies_shorter
                || (is_count && self.notation().is_some())
            {
                continue;
            }
            if REMARK_LABEL.is_match(label)
                && let Some(earlier) =
                    last.filter(|earlier| starts_with_word(earlier.as_bytes(), "answer"))
            {
                is_answered = is_answered
                    || self
                        .read_after_label(&text[earlier.end()..found.start()])
                        .is_some();
                if is_answered {
                    continue;
                }
            }
            last = Some(found);
            is_answered = false;
        }
        last.map(|label| (label.as_bytes(), &text[label.end()..]))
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
        let readable = lines
            .iter()
            .take_while(|line| self.read(line).is_some())
            .count();
        if readable > 0 && item_number(lines[0]).is_some() {
            let items = first_list(&lines);
            // Numbered remarks may follow the moves, but an item with a move in it must not be lost.
            let with_moves = items
                .iter()
                .rposition(|item| self.may_have_move(item))
                .map_or(0, |last| last + 1);
            if with_moves > 1 {
                return self.read(&items[..with_moves].join(&b'\n'));
            }
        }
        let readable = (1..readable)
            .find(|&at| self.starts_with_goal(&lines[at..]))
            .unwrap_or(readable);
        match lines.get(readable) {
            Some(line) if readable == 0 => self.read_start(line).or_else(|| self.denial(line, b"")),
            None if readable == 0 => None,
            Some(next) if ITEM.is_match(next) && ITEM.is_match(lines[readable - 1]) => None,
            _ => self.read_lines(&lines[..readable]),
        }
    }

    /// Whether an item of a list is a move or names a direction, and so is more than a step of reasoning.
    fn may_have_move(&self, item: &[u8]) -> bool {
        DIRECTION_WORD.is_match(item) || LETTERS.is_match(item) || self.read(item).is_some()
    }

    /// Whether some lines start by drawing the solved board, whose first rows could pass for tiles to move.
    fn starts_with_goal(&self, lines: &[&[u8]]) -> bool {
        let puzzle = self.board.puzzle;
        let words = lines
            .iter()
            .flat_map(|line| line.split(u8::is_ascii_whitespace));
        let cells = words
            .filter(|word| !word.is_empty())
            .map(|word| number(word).unwrap_or(puzzle.label(0)));
        cells
            .take(puzzle.cells())
            .eq(puzzle.goal_numbers().iter().map(|&tile| puzzle.label(tile)))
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
        let items = lines
            .iter()
            .rev()
            .take_while(|line| ITEM.is_match(line))
            .count();
        let is_list = || {
            lines.len() > 1
                && self.notation().is_some()
                && lines.iter().all(|line| self.read(line).is_some())
        };
        let taken = if is_list() { lines.len() } else { items.max(1) };
        let taken = &lines[lines.len() - taken..];
        let answer = match item_number(taken[0]) {
            Some(2..) => last_list(&lines).and_then(|items| {
                let first = items.iter().position(|item| self.may_have_move(item))?;
                self.read(&items[first..].join(&b'\n'))
            }),
            _ => self.read_lines(taken),
        };
        answer.or_else(|| self.denial(last, earlier.last().copied().unwrap_or_default()))
    }

    /// The answer that some lines are together. If those fail, and a first or last line only repeats
    /// the others, its moves count once.
    fn read_lines(&self, lines: &[&[u8]]) -> Option<Statement<'static>> {
        let read = |lines: &[&[u8]]| self.read(&lines.join(&b'\n'));
        let whole = read(lines);
        let Some(notation) = self.notation().filter(|_| lines.len() > 1) else {
            return whole;
        };
        let mut player = MovePlayer::default();
        if let Some(Statement::Moves(text, _)) = &whole
            && player.play(self.board, text, notation).is_ok()
            && player.tiles() == self.board.puzzle.goal_numbers()
        {
            return whole;
        }
        let spelled = |lines: &[&[u8]]| {
            let Statement::Moves(text, _) = read(lines)? else {
                return None;
            };
            let mut reader = MoveReader::default();
            reader
                .read(&text, self.board.puzzle.label(0), notation)
                .ok()?;
            Some(reader).filter(|reader| reader.len() > 1)
        };
        for split in [1, lines.len() - 1] {
            let (first, rest) = lines.split_at(split);
            if spelled(first).is_some_and(|moves| Some(moves) == spelled(rest)) {
                return read(first);
            }
        }
        whole
    }

    fn denial(&self, answer: &[u8], line_before: &[u8]) -> Option<Statement<'static>> {
        claims_no_solution(answer, line_before, self.max_steps).then_some(Statement::NoSolution)
    }

    /// The answer that all of some text is, but for its markup.
    fn read(&self, text: &[u8]) -> Option<Statement<'static>> {
        let text = ITEM.replace_all(text.trim_ascii(), b"");
        let text = if self.notation().is_some() {
            REMARK.replace_all(&text, b" ")
        } else {
            Cow::Borrowed(&*text)
        };
        let text = MARKUP.replace_all(&text, b" ");
        if denies_solution(&text) {
            return Some(Statement::NoSolution);
        }
        let Some(notation) = self.notation() else {
            let text = UNIT.replace(&text, b"");
            let text = text.trim_ascii();
            return number(whole_part(
                text.strip_suffix(b".").unwrap_or(text).trim_ascii(),
            ))
            .map(Statement::Steps);
        };
        let text = without_restatement(&text);
        let text = if notation == Notation::Blank {
            THE_BLANK.replace_all(&text, b" ")
        } else {
            Cow::Borrowed(&*text)
        };
        let mut reader = MoveReader::default();
        reader
            .read(&text, self.board.puzzle.label(0), notation)
            .ok()?;
        let is_answer = !reader.is_empty() || self.board.tiles == self.board.puzzle.goal_numbers();
        is_answer.then(|| Statement::Moves(Cow::Owned(text.into()), self.count()))
    }
}

fn filled_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| matches!(byte, b'\n' | b'\r'))
        .filter(|line| !line.trim_ascii().is_empty())
}

/// Whether a line is a rule, a fence or the end of some bold text.
fn is_only_markup(line: &[u8]) -> bool {
    line.iter().all(|byte| b"*_-`$\\ \t".contains(byte))
}

fn starts_with_word(text: &[u8], word: &str) -> bool {
    text.get(..word.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

/// Moves that are given both as words and as letters, as in `RD (right, down)`, without the words.
fn without_restatement(text: &[u8]) -> Cow<'_, [u8]> {
    let initials = DIRECTION_WORD
        .find_iter(text)
        .map(|word| word.as_bytes()[0].to_ascii_uppercase());
    let letters = LETTERS
        .find_iter(text)
        .flat_map(|run| run.as_bytes())
        .copied();
    // `R, right` is two moves.
    let is_set_apart = text.iter().any(|byte| b"(\n".contains(byte));
    if is_set_apart && initials.eq(letters) {
        DIRECTION_WORD.replace_all(text, b" ")
    } else {
        text.into()
    }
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
