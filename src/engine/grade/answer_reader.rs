//! Reads the answer in some of a reply's text: in a fenced block, after a label, or in its last
//! lines.
//!
//! A *reply* is all that a model wrote, and its *answer* is the moves or the step count within
//! that. A *label* is words such as `Final answer:`, and a *marker* is a sign such as `=>` between
//! a label and its answer. A *denial* is a claim that there is no solution. Methods give `None` if
//! their text holds no answer.

use super::Statement;
use super::claim::denies_solution;
use super::denial::claims_no_solution;
use super::finding::is_at_goal;
use super::label::{Label, only_labelled_move};
use super::markup::{self, is_item, is_only_markup};
use super::moves::MoveReader;
use super::numbered_list::{first_list, item_number, last_list};
use super::player::MovePlayer;
use super::remarks::{
    after_change_of_mind, after_retraction, before_aside, is_cut_off_repeat,
    without_closing_remarks,
};
use crate::base::patterns::patterns;
use crate::base::text::{number, whole_part};
use crate::engine::puzzle::{Board, Notation};

patterns! {
    /// What may stand between a label and its list.
    MARKER = concat!(
        r"\A[\s*_`]*(?<marker>",
        // `/moves/`, `<moves>`, `[moves]` or `#moves#`, which may come again to close the list.
        r"/\w+/|<\w+>|\[\w+\]|#+\w+#+",
        // An arrow, or the start of an assignment such as `moves =`.
        r"|=+>|👉|\w+ *=",
        r"|as follows|the following( \w+)?",
        r")[ *_]*:?",
    );
    /// The end of a sentence that has another after it in its line.
    SENTENCE_END = r"[.!][*_]* ";
    /// The start of the next member of a JSON object.
    NEXT_KEY = r#",\s*"\w+"\s*:"#;
    /// With these, the rest of an answer's line may go on with it or correct it.
    AFTERTHOUGHT = concat!(
        r"\b(up|down|left|right|(?-i:[UDLR]+)|then|wait|actually|wrong|but|or|no,)\b",
        // It starts with a number, which may be a tile.
        r"|\A[\W_]*\d",
    );
}

/// What was read as an answer, if anything was.
type Found = Option<Statement<'static>>;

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
    /// The answer in what a tag, a box or the user's pattern marks.
    pub(super) fn marked_answer(&self, text: &[u8]) -> Found {
        self.read_whole(text)
            .or_else(|| self.find_announced(text))
            .or_else(|| self.read_whole(without_closing_remarks(text)))
            .or_else(|| self.denial(text, b""))
    }

    /// The answer in a reply that has no tag or box. An answer after words such as `Correction:`
    /// comes first. Otherwise a last aside, such as `Alternative solution: DR`, is left out if it
    /// can be.
    pub(super) fn final_answer(&self, reply: &[u8]) -> Found {
        if let Some(correction) = after_retraction(reply)
            && let Some(corrected) = self.find_anywhere(correction)
        {
            return Some(corrected);
        }
        let answer = before_aside(reply)
            .and_then(|text| self.find_anywhere(text))
            .or_else(|| self.find_anywhere(reply))
            .or_else(|| self.find_only_move(reply))?;
        // Other moves after a mere `Wait` may be part of a check. So what follows it counts only if
        // it turns an answer into a denial, or a denial into an answer.
        let is_denial = |statement: &Statement| matches!(statement, Statement::NoSolution);
        if let Some(second_thoughts) = after_change_of_mind(reply)
            && let Some(later) = self.find_anywhere(second_thoughts)
            && is_denial(&later) != is_denial(&answer)
        {
            return Some(later);
        }
        Some(answer)
    }

    /// The moves after words such as `My move is`, unless the reason for them may change them.
    fn find_only_move(&self, reply: &[u8]) -> Found {
        let (words, reason) = only_labelled_move(reply)?;
        if AFTERTHOUGHT.is_match(reason) {
            return None;
        }
        let answer = self.read_whole(words).or_else(|| self.read_start(words))?;
        // `My move is impossible` says nothing about the board.
        matches!(answer, Statement::Moves(..)).then_some(answer)
    }

    /// The answer that some text announces, or else that in its last lines.
    fn find_anywhere(&self, text: &[u8]) -> Found {
        self.find_announced(text)
            .or_else(|| self.read_last_lines(without_closing_remarks(text)))
    }

    /// The answer in the last fenced block, or else after the last label such as `Answer:`, or else
    /// after one in a sentence, such as `the answer is`. A block that holds no answer is passed
    /// over, because replies draw their boards in such blocks.
    fn find_announced(&self, text: &[u8]) -> Found {
        if let Some(block) = markup::last_fenced(text)
            && let Some(answer) = self.read_block(block)
        {
            return Some(answer);
        }
        let text = without_closing_remarks(text);
        if let Some(label) = self.last_label(Label::all_apart(text))
            && let Some(answer) = self.read_after_label(label.rest)
        {
            return Some(answer);
        }
        let label = self.last_label(Label::all_in_sentences(text))?;
        let answer = self.read_after_label(label.rest)?;
        // `A solution is impossible` is a claim only if its whole sentence is one.
        if matches!(answer, Statement::NoSolution) && !label.says_answer() {
            return None;
        }
        Some(answer)
    }

    /// The answer that a fenced block is. One of a single line may be a sentence of denial.
    fn read_block(&self, block: &[u8]) -> Found {
        if let Some(answer) = self.read_whole(block) {
            return Some(answer);
        }
        if filled_lines(block).nth(1).is_some() {
            return None;
        }
        self.denial(block, b"")
    }

    /// The last of these `labels` that could be the answer's. Labels of other moves are passed
    /// over, as are those of counts if moves are wanted. So is one such as `Alternative solution:`,
    /// if it comes after an `Answer:` that has its answer.
    fn last_label<'t>(&self, labels: impl Iterator<Item = Label<'t>>) -> Option<Label<'t>> {
        let mut last: Option<Label> = None;
        // Whether an answer follows `last`. It is remembered, which keeps the time linear.
        let mut is_answered = false;
        for label in labels {
            if label.is_for_other_moves() || (self.wants_moves() && label.is_for_count(last)) {
                continue;
            }
            if let Some(earlier) = last
                && earlier.says_answer()
                && label.may_be_for_remark()
                && (is_answered || self.read_after_label(earlier.text_until(label)).is_some())
            {
                is_answered = true;
                continue;
            }
            last = Some(label);
            is_answered = false;
        }
        last
    }

    /// The answer that follows a label, after any marker.
    fn read_after_label(&self, text: &[u8]) -> Found {
        if let Some(answer) = self.read_first_lines(text) {
            return Some(answer);
        }
        let found = MARKER.captures(text)?;
        let marker = &found["marker"];
        // In `[R] [D] oops`, the first move is no marker.
        if self.is_answer(marker) {
            return None;
        }
        // The answer runs from the marker to its repeat, as in `/moves/ RD /moves/`, or to the end.
        let list = &text[found[0].len()..];
        let closing_marker = memchr::memmem::find(list, marker);
        self.read_first_lines(&list[..closing_marker.unwrap_or(list.len())])
    }

    /// The answer that some text starts with. Prose may follow it on later lines.
    fn read_first_lines(&self, text: &[u8]) -> Found {
        let lines: Vec<&[u8]> = filled_lines(text)
            .skip_while(|line| is_only_markup(line))
            .collect();
        let first = *lines.first()?;
        let readable = lines.iter().take_while(|line| self.is_answer(line)).count();
        if readable == 0 {
            return self.read_start(first).or_else(|| self.denial(first, b""));
        }
        if item_number(first).is_some() {
            let items = first_list(&lines);
            // Numbered remarks may follow the moves, but an item with a move in it must not be
            // lost.
            if let Some(last_move) = items.iter().rposition(|item| self.may_have_move(item))
                && last_move > 0
            {
                return self.read_joined(&items[..=last_move]);
            }
        }
        // A drawing of the solved board may follow the moves, and is no part of them.
        let goal_start = (1..readable).find(|&at| self.starts_with_goal(&lines[at..]));
        let end = goal_start.unwrap_or(readable);
        // If the next line goes on with a list, part of the answer would be lost, so none is read.
        if let Some(next) = lines.get(end)
            && is_item(next)
            && is_item(lines[end - 1])
        {
            return None;
        }
        self.read_lines(&lines[..end])
    }

    /// Whether an item of a list is a move or names a direction, and so is more than a step of
    /// reasoning.
    fn may_have_move(&self, item: &[u8]) -> bool {
        markup::names_direction(item) || self.is_answer(item)
    }

    /// Whether some lines start by drawing the solved board, whose first rows could pass for tiles
    /// to move. Any word that is no tile is taken for a blank.
    fn starts_with_goal(&self, lines: &[&[u8]]) -> bool {
        let puzzle = self.board.puzzle;
        let label_of = |word: &[u8]| match puzzle.names() {
            Some(names) => names.number(word),
            None => number(word),
        };
        let drawn = lines
            .iter()
            .flat_map(|line| line.split(u8::is_ascii_whitespace))
            .filter(|word| !word.is_empty())
            .map(|word| label_of(word).unwrap_or(puzzle.label(0)));
        let goal = puzzle.goal_numbers().iter().map(|&tile| puzzle.label(tile));
        drawn.take(puzzle.cells()).eq(goal)
    }

    /// The answer that a line starts with, if what follows is another matter: the next member of a
    /// JSON object, or a sentence that neither goes on with the answer nor corrects it.
    fn read_start(&self, line: &[u8]) -> Found {
        if let Some(key) = NEXT_KEY.find(line) {
            return self.read_whole(&line[..key.start()]);
        }
        let end = SENTENCE_END.find(line)?;
        let answer = self.read_whole(&line[..end.start()])?;
        if is_item(line) || AFTERTHOUGHT.is_match(&line[end.end()..]) {
            return None;
        }
        Some(answer)
    }

    /// The answer in the last line, with those before it if they are all one list of moves.
    fn read_last_lines(&self, text: &[u8]) -> Found {
        let lines: Vec<&[u8]> = filled_lines(text)
            .filter(|line| !is_only_markup(line))
            .collect();
        let (last, earlier) = lines.split_last()?;
        if is_cut_off_repeat(last, earlier) {
            return None;
        }
        let ending = self.ending_of(&lines);
        let answer = match item_number(ending[0]) {
            // The last items are numbered from 2 or more, so their list has started earlier, and
            // has other lines between its items.
            Some(2..) => self.read_last_list(&lines),
            _ => self.read_lines(ending),
        };
        let line_before = earlier.last().copied().unwrap_or_default();
        answer.or_else(|| self.denial(last, line_before))
    }

    /// The last of some `lines` that belong together: all of them if each is moves, or else the
    /// items of a list, or else only the last.
    fn ending_of<'l, 't>(&self, lines: &'l [&'t [u8]]) -> &'l [&'t [u8]] {
        if lines.len() > 1 && self.wants_moves() && lines.iter().all(|line| self.is_answer(line)) {
            return lines;
        }
        let items = lines.iter().rev().take_while(|line| is_item(line)).count();
        &lines[lines.len() - items.max(1)..]
    }

    /// The answer in the numbered list that some lines end with, from its first move on.
    fn read_last_list(&self, lines: &[&[u8]]) -> Found {
        let items = last_list(lines)?;
        let first = items.iter().position(|item| self.may_have_move(item))?;
        self.read_joined(&items[first..])
    }

    /// The answer that some lines are together. If that is no solution, and a first or last line
    /// only repeats the others, its moves count once.
    fn read_lines(&self, lines: &[&[u8]]) -> Found {
        let whole = self.read_joined(lines);
        let Wanted::Moves { notation, .. } = self.wanted else {
            return whole;
        };
        if lines.len() <= 1 || self.is_solution(&whole, notation) {
            return whole;
        }
        // The repeat may be the first line or the last, so the lines are split after the one and
        // before the other.
        for split in [1, lines.len() - 1] {
            let (first, rest) = lines.split_at(split);
            if let Some(moves) = self.moves_in(first, notation)
                && moves.len() > 1
                && self.moves_in(rest, notation) == Some(moves)
            {
                return self.read_joined(first);
            }
        }
        whole
    }

    /// Whether what was found is moves that solve the board.
    fn is_solution(&self, found: &Found, notation: Notation) -> bool {
        let Some(Statement::Moves(text, _)) = found else {
            return false;
        };
        let mut player = MovePlayer::default();
        player.play(self.board, text, notation).is_ok()
            && player.tiles() == self.board.puzzle.goal_numbers()
    }

    /// The moves that some lines are together, in a form that is the same however they are spelled.
    fn moves_in(&self, lines: &[&[u8]], notation: Notation) -> Option<MoveReader> {
        match self.read_joined(lines)? {
            Statement::Moves(text, _) => self.parse_moves(&text, notation),
            _ => None,
        }
    }

    /// The claim of no solution, if some prose makes it. `line_before` is the line before the
    /// prose, or is empty.
    fn denial(&self, prose: &[u8], line_before: &[u8]) -> Found {
        claims_no_solution(prose, line_before, self.max_steps).then_some(Statement::NoSolution)
    }

    fn wants_moves(&self) -> bool {
        matches!(self.wanted, Wanted::Moves { .. })
    }

    /// Whether all of some text can be read as an answer, right or wrong.
    fn is_answer(&self, text: &[u8]) -> bool {
        self.read_whole(text).is_some()
    }

    fn read_joined(&self, lines: &[&[u8]]) -> Found {
        self.read_whole(&lines.join(&b'\n'))
    }

    /// The answer that all of some text is, but for its markup.
    fn read_whole(&self, text: &[u8]) -> Found {
        let text = markup::without_item_markers(text);
        match self.wanted {
            Wanted::Moves { notation, count } => self.read_moves(&text, notation, count),
            Wanted::Steps => read_steps(&text),
        }
    }

    /// The moves, or the denial, that all of some text is once its remarks and markup are taken
    /// away. `count` is the step count that came beside the reply.
    fn read_moves(&self, text: &[u8], notation: Notation, count: Option<u32>) -> Found {
        let text = markup::without_remarks(text);
        let text = markup::without_markup(&text);
        if denies_solution(&text) {
            return Some(Statement::NoSolution);
        }
        let text = markup::without_restatement(&text);
        let text = if notation == Notation::Blank {
            markup::without_the_blank(&text)
        } else {
            text
        };
        let moves = self.parse_moves(&text, notation)?;
        // An empty list of moves is an answer only for a board that is already solved.
        if moves.is_empty() && !is_at_goal(self.board) {
            return None;
        }
        Some(Statement::Moves(text.into_owned().into(), count))
    }

    fn parse_moves(&self, text: &[u8], notation: Notation) -> Option<MoveReader> {
        let mut reader = MoveReader::default();
        reader.read(text, self.board.puzzle, notation).ok()?;
        Some(reader)
    }
}

/// The step count, or the claim of no solution, that some text is.
fn read_steps(text: &[u8]) -> Found {
    let text = markup::without_markup(text);
    if denies_solution(&text) {
        return Some(Statement::NoSolution);
    }
    let text = markup::without_unit(&text);
    let sentence = text.trim_ascii();
    let digits = sentence.strip_suffix(b".").unwrap_or(sentence).trim_ascii();
    number(whole_part(digits)).map(Statement::Steps)
}

/// The lines of some text that are not blank.
fn filled_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| matches!(byte, b'\n' | b'\r'))
        .filter(|line| !line.trim_ascii().is_empty())
}
