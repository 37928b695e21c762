//! Reads moves in any usual spelling, and makes them on a board of any size.

use super::{Grade, Verdict};
use crate::puzzle::{Board, Direction, Replay, Step};
use crate::text::quoted;
use crate::{Notation, Puzzle};

/// The word for each [`Direction`].
pub(super) const WORDS: [&str; 4] = ["up", "down", "left", "right"];
/// The direction whose word starts with each byte, in either case.
const DIRECTIONS: [Option<Direction>; 256] = {
    let (mut table, mut direction) = ([None; 256], 0);
    while direction < WORDS.len() {
        let letter = WORDS[direction].as_bytes()[0];
        table[letter as usize] = Some(Direction::ALL[direction]);
        table[letter.to_ascii_uppercase() as usize] = Some(Direction::ALL[direction]);
        direction += 1;
    }
    table
};

/// A move as it is written, such as `R`, `R3` or `10U`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WrittenMove {
    /// The tile's label, in numbered notation.
    label: Option<u32>,
    direction: Direction,
    times: u32,
}

impl WrittenMove {
    fn of(step: Step, puzzle: &Puzzle, notation: Notation) -> Self {
        let label = (notation == Notation::Numbered).then(|| puzzle.label(step.tile()));
        let direction =
            if notation == Notation::Blank { step.direction().opposite() } else { step.direction() };
        Self { label, direction, times: 1 }
    }

    fn name(self) -> String {
        let label = self.label.map(|label| label.to_string()).unwrap_or_default();
        format!("{label}{}", char::from(b"UDLR"[self.direction as usize]))
    }
}

/// Takes a direction off the front of `text`: a whole word, or else its first letter.
#[inline]
fn take_direction(text: &mut &[u8]) -> Option<Direction> {
    let direction = DIRECTIONS[usize::from(*text.first()?)]?;
    let word = WORDS[direction as usize].as_bytes();
    let is_word = text.get(..word.len()).is_some_and(|start| start[1..].eq_ignore_ascii_case(&word[1..]));
    *text = &text[if is_word { word.len() } else { 1 }..];
    Some(direction)
}

/// Takes a number above 0 off the front of `text`.
#[inline]
fn take_number(text: &mut &[u8]) -> Option<u32> {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let add = |value: u32, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
    let number = digits.iter().try_fold(0, add).filter(|&number| number > 0)?;
    *text = rest;
    Some(number)
}

/// Takes spaces, and the punctuation of lists, off the front of `text`.
#[inline]
fn skip_gap(text: &mut &[u8]) {
    while let [..=b' ' | b',' | b';' | b'.' | b'-' | b'>' | b'|' | b'/' | b'"' | b'\'' | b'`', rest @ ..]
    | [b'[' | b']' | b'(' | b')', rest @ ..]
    | [0xC2, 0xA0, rest @ ..] = *text
    {
        *text = rest;
    }
}

/// Replaces `moves` with those of `text`. The error is the text from the first word that is no move.
pub(super) fn read_moves<'t>(
    text: &'t [u8],
    notation: Notation,
    moves: &mut Vec<WrittenMove>,
) -> Result<(), &'t [u8]> {
    moves.clear();
    // Bare letters are by far the most common, and need no branch that depends on them.
    if notation != Notation::Numbered && text.iter().all(|&byte| DIRECTIONS[usize::from(byte)].is_some()) {
        let direction = |byte: u8| DIRECTIONS[usize::from(byte)].unwrap_or_default();
        moves.extend(text.iter().map(|&byte| WrittenMove {
            label: None,
            direction: direction(byte),
            times: 1,
        }));
        return Ok(());
    }
    let mut rest = text;
    loop {
        skip_gap(&mut rest);
        if rest.is_empty() {
            return Ok(());
        }
        let start = text.len() - rest.len();
        moves.push(take_move(&mut rest, notation).ok_or_else(|| &text[word_start(text, start)..])?);
    }
}

fn take_move(text: &mut &[u8], notation: Notation) -> Option<WrittenMove> {
    if notation != Notation::Numbered {
        return Some(WrittenMove {
            label: None,
            direction: take_direction(text)?,
            times: take_number(text).unwrap_or(1),
        });
    }
    let label = Some(take_number(text)?);
    skip_gap(text);
    Some(WrittenMove { label, direction: take_direction(text)?, times: 1 })
}

/// Where the word at `offset` starts. Its first letters may have passed for moves, as in `Let`. In a
/// long run of moves, the offset itself says more.
fn word_start(text: &[u8], offset: usize) -> usize {
    let before = text[..offset].iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    if before < 16 { offset - before } else { offset }
}

/// Plays the moves of one answer after another.
#[derive(Default)]
pub(super) struct MovePlayer {
    moves: Vec<WrittenMove>,
    replay: Replay,
}

impl MovePlayer {
    /// The board where the last moves ended.
    pub(super) fn tiles(&self) -> &[u32] {
        self.replay.tiles()
    }

    /// Makes the moves, and returns how many they are. The error is the grade of any that cannot
    /// be read or made.
    pub(super) fn play(&mut self, board: Board, text: &[u8], notation: Notation) -> Result<u32, Grade> {
        read_moves(text, notation, &mut self.moves).map_err(|rest| {
            Grade::unreadable(format!("{} is no move in {} notation", quoted(rest), notation.name()))
        })?;
        let steps = self.moves.iter().fold(0_u32, |steps, written| steps.saturating_add(written.times));
        self.replay.start(board.puzzle, board.tiles);
        for (written, number) in one_by_one(&self.moves).zip(1_u64..) {
            make(&mut self.replay, board.puzzle, written, notation).map_err(|cause| {
                Grade::new(
                    Verdict::IllegalMove,
                    Some(steps),
                    format!("move {number} ({}) {cause}", written.name()),
                )
            })?;
        }
        Ok(steps)
    }

    /// Where moves that [`Self::play`] has taken first leave the canonical `path`, if they do.
    pub(super) fn first_difference(
        &mut self,
        board: Board,
        text: &[u8],
        notation: Notation,
        path: &[Step],
    ) -> Option<String> {
        read_moves(text, notation, &mut self.moves).ok()?;
        let canonical = path.iter().map(|&step| WrittenMove::of(step, board.puzzle, notation));
        let mut pairs = one_by_one(&self.moves).zip(canonical).zip(1..);
        let ((theirs, ours), number) = pairs.find(|((theirs, ours), _)| theirs != ours)?;
        Some(format!("move {number} is {} where the canonical solution has {}", theirs.name(), ours.name()))
    }
}

fn one_by_one(moves: &[WrittenMove]) -> impl Iterator<Item = WrittenMove> {
    moves
        .iter()
        .flat_map(|written| std::iter::repeat_n(WrittenMove { times: 1, ..*written }, written.times as usize))
}

/// Makes one move. The error says why it is illegal.
#[inline]
fn make(
    replay: &mut Replay,
    puzzle: &Puzzle,
    written: WrittenMove,
    notation: Notation,
) -> Result<(), &'static str> {
    let WrittenMove { label, direction, .. } = written;
    match notation {
        Notation::Blank => {
            replay.move_blank(puzzle, direction).map(drop).ok_or("takes the blank off the board")
        }
        Notation::Tile => {
            replay.move_blank(puzzle, direction.opposite()).map(drop).ok_or("has no tile to move")
        }
        Notation::Numbered => {
            let tile = label.and_then(|label| puzzle.number(label)).ok_or("names no tile")?;
            replay.move_tile(puzzle, Step::new(tile, direction)).map(drop).ok_or("has no blank to move into")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str, notation: Notation) -> Result<String, String> {
        let mut moves = Vec::new();
        read_moves(text.as_bytes(), notation, &mut moves).map_err(|rest| String::from_utf8_lossy(rest))?;
        Ok(one_by_one(&moves).map(WrittenMove::name).collect())
    }

    #[test]
    fn the_usual_spellings_are_the_same_moves() {
        for text in [
            "RDD",
            "r d d",
            "R D2",
            "R1D2",
            "right, down, down",
            "RightDownDown.",
            r#"["R", "D", "down"]"#,
            "('r', 'd', 'd')",
            "R -> D -> D",
            "\tR\r\nD\u{a0}D ",
        ] {
            assert_eq!(spelled(text, Notation::Blank).as_deref(), Ok("RDD"), "{text}");
        }
        for text in ["2D 10U", "2d10u", "2 down, 10 up", r#"[[2, "D"], [10, "U"]]"#] {
            assert_eq!(spelled(text, Notation::Numbered).as_deref(), Ok("2D10U"), "{text}");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        for (text, rest) in [
            ("R 2D", "2D"),
            ("D0", "D0"),
            ("D99999999999", "D99999999999"),
            ("go up", "go up"),
            ("up dow", "dow"),
            ("Let me think", "Let me think"),
            ("UDUDUDUDUDUDUDUDUDxUD", "xUD"),
        ] {
            assert_eq!(spelled(text, Notation::Tile), Err(rest.into()));
        }
        for (text, rest) in [("2D U", "U"), ("2D 10", "10"), ("0U", "0U")] {
            assert_eq!(spelled(text, Notation::Numbered), Err(rest.into()));
        }
    }
}
