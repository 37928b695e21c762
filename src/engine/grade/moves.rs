//! Reads moves in any usual spelling, and makes them on a board of any size.

use super::claim::denies_solution;
use super::{Grade, Verdict};
use crate::base::text::quoted;
use crate::engine::puzzle::{Board, Direction, Notation, Puzzle, Replay, Step};

/// The word for each [`Direction`].
const WORDS: [&str; 4] = ["up", "down", "left", "right"];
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

/// A move as it is written, such as `R`, `R3`, `10U` or `10`. Its notation says which parts it has.
#[derive(Clone, Copy, Debug, PartialEq)]
struct WrittenMove {
    label: Option<u32>,
    direction: Option<Direction>,
    times: u32,
}

impl WrittenMove {
    fn name(self) -> String {
        let mut name = self
            .label
            .map(|label| label.to_string())
            .unwrap_or_default();
        name.extend(
            self.direction
                .map(|direction| char::from(b"UDLR"[direction as usize])),
        );
        name
    }
}

/// Takes a direction off the front of `text`: a whole word, or else its first letter.
#[inline]
fn take_direction(text: &mut &[u8]) -> Option<Direction> {
    let direction = DIRECTIONS[usize::from(*text.first()?)]?;
    let word = WORDS[direction as usize].as_bytes();
    let is_word = text
        .get(..word.len())
        .is_some_and(|start| start[1..].eq_ignore_ascii_case(&word[1..]));
    *text = &text[if is_word { word.len() } else { 1 }..];
    Some(direction)
}

/// Takes a number off the front of `text`, unless it is the `excluded` one.
#[inline]
fn take_number(text: &mut &[u8], excluded: u32) -> Option<u32> {
    let (digits, rest) =
        text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let add = |value: u32, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
    let number = digits
        .iter()
        .try_fold(0, add)
        .filter(|&number| number != excluded && !digits.is_empty())?;
    *text = rest;
    Some(number)
}

/// Takes spaces, and the punctuation of lists, off the front of `text`.
#[inline]
fn skip_gap(text: &mut &[u8]) {
    while let [
        ..=b' ' | b',' | b';' | b'.' | b'-' | b'>' | b'|' | b'/' | b'"' | b'\'' | b'`',
        rest @ ..,
    ]
    | [b'[' | b']' | b'(' | b')', rest @ ..]
    | [0xC2, 0xA0, rest @ ..] = *text
    {
        *text = rest;
    }
}

/// Reads the moves of one answer after another.
#[derive(Default, PartialEq)]
pub(super) struct MoveReader(Vec<WrittenMove>);

impl MoveReader {
    /// `blank` is the label that names no tile. The error is the text from the first word that is no move.
    pub(super) fn read<'t>(
        &mut self,
        text: &'t [u8],
        blank: u32,
        notation: Notation,
    ) -> Result<(), &'t [u8]> {
        self.0.clear();
        // Bare letters are by far the most common, and need no branch that depends on them.
        if !notation.has_tiles()
            && text
                .iter()
                .all(|&byte| DIRECTIONS[usize::from(byte)].is_some())
        {
            let letter = |&byte| WrittenMove {
                label: None,
                direction: DIRECTIONS[usize::from(byte)],
                times: 1,
            };
            self.0.extend(text.iter().map(letter));
            return Ok(());
        }
        let mut rest = text;
        loop {
            skip_gap(&mut rest);
            if rest.is_empty() {
                return Ok(());
            }
            let start = text.len() - rest.len();
            self.0.push(
                take_move(&mut rest, blank, notation)
                    .ok_or_else(|| &text[word_start(text, start)..])?,
            );
        }
    }

    /// How many moves it has read. One with a count is one.
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn one_by_one(&self) -> impl Iterator<Item = WrittenMove> {
        self.0
            .iter()
            .flat_map(|&written| std::iter::repeat_n(written, written.times as usize))
    }
}

/// How many moves some text is in a notation, whatever the board. One with a count is one.
fn count_moves(text: &[u8], notation: Notation) -> usize {
    let mut reader = MoveReader::default();
    // Which label is the blank's depends on the board, so none is excluded.
    if reader.read(text, u32::MAX, notation).is_ok() {
        reader.0.len()
    } else {
        0
    }
}

/// Whether some text is exactly one move in any notation, with or without a count.
pub(crate) fn is_one_move(text: &[u8]) -> bool {
    !denies_solution(text)
        && Notation::ALL
            .into_iter()
            .any(|notation| count_moves(text, notation) == 1)
}

/// Whether some text is moves that have directions. Numbers alone could be anything.
pub(crate) fn is_moves(text: &[u8]) -> bool {
    count_moves(text, Notation::Blank) > 0 || count_moves(text, Notation::Numbered) > 0
}

fn take_move(text: &mut &[u8], blank: u32, notation: Notation) -> Option<WrittenMove> {
    if !notation.has_tiles() {
        let direction = Some(take_direction(text)?);
        return Some(WrittenMove {
            label: None,
            direction,
            times: take_number(text, 0).unwrap_or(1),
        });
    }
    let label = Some(take_number(text, blank)?);
    skip_gap(text);
    let direction = if notation == Notation::Numbered {
        Some(take_direction(text)?)
    } else {
        None
    };
    Some(WrittenMove {
        label,
        direction,
        times: 1,
    })
}

/// Where the word at `offset` starts. Its first letters may have passed for moves, as in `Let`. In a
/// long run of moves, the offset itself says more.
fn word_start(text: &[u8], offset: usize) -> usize {
    let before = text[..offset]
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count();
    if before < 16 { offset - before } else { offset }
}

/// Plays the moves of one answer after another.
#[derive(Default)]
pub(super) struct MovePlayer {
    reader: MoveReader,
    replay: Replay,
    path: Vec<Step>,
}

impl MovePlayer {
    /// The board where the last moves ended.
    pub(super) fn tiles(&self) -> &[u32] {
        self.replay.tiles()
    }

    /// The last moves, up to any that is illegal.
    pub(super) fn path(&self) -> &[Step] {
        &self.path
    }

    /// Makes the moves, and returns how many they are. The error is the grade of any that cannot
    /// be read or made.
    pub(super) fn play(
        &mut self,
        board: Board,
        text: &[u8],
        notation: Notation,
    ) -> Result<u32, Grade> {
        self.reader
            .read(text, board.puzzle.label(0), notation)
            .map_err(|rest| {
                Grade::unreadable(format!(
                    "{} is no move in {} notation",
                    quoted(rest),
                    notation.name()
                ))
            })?;
        let steps = self
            .reader
            .0
            .iter()
            .fold(0_u32, |steps, written| steps.saturating_add(written.times));
        self.replay.start(board.puzzle, board.tiles);
        self.path.clear();
        for written in self.reader.one_by_one() {
            let step =
                make(&mut self.replay, board.puzzle, written, notation).map_err(|cause| {
                    let detail =
                        format!("move {} ({}) {cause}", self.path.len() + 1, written.name());
                    Grade::new(Verdict::IllegalMove, Some(steps), detail)
                })?;
            self.path.push(step);
        }
        Ok(steps)
    }

    /// Where legal moves first leave the `canonical` path, if they do.
    pub(super) fn first_difference(
        &mut self,
        board: Board,
        text: &[u8],
        notation: Notation,
        canonical: &[Step],
    ) -> Option<String> {
        self.play(board, text, notation).ok()?;
        let at = self
            .path
            .iter()
            .zip(canonical)
            .position(|(theirs, ours)| theirs != ours)?;
        let [theirs, ours] = [&self.path[at], &canonical[at]]
            .map(|&step| board.puzzle.spell_moves(&[step], notation));
        Some(format!(
            "move {} is {theirs} where the canonical solution has {ours}",
            at + 1
        ))
    }
}

/// Makes one move. The error says why it is illegal.
#[inline]
fn make(
    replay: &mut Replay,
    puzzle: &Puzzle,
    WrittenMove {
        label, direction, ..
    }: WrittenMove,
    notation: Notation,
) -> Result<Step, &'static str> {
    match (label, direction) {
        (None, Some(way)) if notation == Notation::Blank => replay
            .move_blank(puzzle, way)
            .ok_or("takes the blank off the board"),
        (None, Some(way)) => replay
            .move_blank(puzzle, way.opposite())
            .ok_or("has no tile to move"),
        _ => {
            let tile = label
                .and_then(|label| puzzle.number(label))
                .ok_or("names no tile")?;
            let ways = if direction.is_some() {
                direction.as_slice()
            } else {
                &Direction::ALL
            };
            let mut steps = ways.iter().map(|&way| Step::new(tile, way));
            steps
                .find(|&step| replay.move_tile(puzzle, step).is_some())
                .ok_or("has no blank to move into")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str, notation: Notation) -> Result<String, String> {
        let mut reader = MoveReader::default();
        reader
            .read(text.as_bytes(), 0, notation)
            .map_err(|rest| String::from_utf8_lossy(rest))?;
        Ok(reader.one_by_one().map(WrittenMove::name).collect())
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
            assert_eq!(
                spelled(text, Notation::Blank).as_deref(),
                Ok("RDD"),
                "{text}"
            );
        }
        for text in [
            "2D 10U",
            "2d10u",
            "2 down, 10 up",
            r#"[[2, "D"], [10, "U"]]"#,
        ] {
            assert_eq!(
                spelled(text, Notation::Numbered).as_deref(),
                Ok("2D10U"),
                "{text}"
            );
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
