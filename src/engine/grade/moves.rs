//! Reads moves in any usual spelling.
//!
//! A tile's *label* is the number that the user writes for it, or that its name stands for. A move's *count* says how often it
//! is made, as the 3 in `R3` does.

use std::iter::repeat_n;

use super::claim::denies_solution;
use crate::engine::puzzle::{Direction, Metric, Notation, Puzzle, TileNames};

/// The word for each [`Direction`].
const WORDS: [&str; 4] = ["up", "down", "left", "right"];
/// The direction whose word starts with each byte, in either case.
const DIRECTIONS: [Option<Direction>; 256] = {
    let mut table = [None; 256];
    let mut direction = 0;
    while direction < WORDS.len() {
        let letter = WORDS[direction].as_bytes()[0];
        table[letter as usize] = Some(Direction::ALL[direction]);
        table[letter.to_ascii_uppercase() as usize] = Some(Direction::ALL[direction]);
        direction += 1;
    }
    table
};
/// A run of so many letters and digits is taken for moves, and not for a word.
const LONGEST_WORD: usize = 16;

/// A move as it is written, such as `R`, `R3`, `10U` or `10`. Its notation says which parts it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WrittenMove {
    /// The label of the tile that moves.
    pub(super) label: Option<u32>,
    pub(super) direction: Option<Direction>,
    /// How many times it is made.
    times: u32,
}

impl WrittenMove {
    /// The move for a message, without its count.
    pub(super) fn name(self, puzzle: &Puzzle) -> String {
        let mut name = String::new();
        if let Some(label) = self.label {
            match puzzle.name(label) {
                Some(word) => name += word,
                None => name += &label.to_string(),
            }
        }
        if let Some(direction) = self.direction {
            name.push(char::from(b"UDLR"[direction as usize]));
        }
        name
    }
}

/// Reads the moves of one answer after another, and holds the last of them.
#[derive(Default, PartialEq)]
pub(super) struct MoveReader {
    moves: Vec<WrittenMove>,
}

/// What moves may call a tile.
#[derive(Clone, Copy)]
enum Tiles<'a> {
    /// Any number but the blank's label.
    Numbers {
        blank: u32,
    },
    Names(&'a TileNames),
}

impl MoveReader {
    /// Reads the moves of a `puzzle` in `text`, in place of those that it held. The error is the
    /// text from the first word that is no move.
    pub(super) fn read<'t>(
        &mut self,
        text: &'t [u8],
        puzzle: &Puzzle,
        notation: Notation,
    ) -> Result<(), &'t [u8]> {
        let tiles = match puzzle.names() {
            Some(names) if notation.has_tiles() => Tiles::Names(names),
            _ => Tiles::Numbers {
                blank: puzzle.label(0),
            },
        };
        self.read_with(text, tiles, notation)
    }

    fn read_with<'t>(
        &mut self,
        text: &'t [u8],
        tiles: Tiles,
        notation: Notation,
    ) -> Result<(), &'t [u8]> {
        self.moves.clear();
        // Bare letters are by far the most common, and need no branch that depends on them.
        let is_letter = |&byte: &u8| DIRECTIONS[usize::from(byte)].is_some();
        if !notation.has_tiles() && text.iter().all(is_letter) {
            self.moves.extend(text.iter().map(|&byte| WrittenMove {
                label: None,
                direction: DIRECTIONS[usize::from(byte)],
                times: 1,
            }));
            return Ok(());
        }
        let mut rest = text;
        loop {
            skip_gap(&mut rest, tiles);
            if rest.is_empty() {
                return Ok(());
            }
            let start = text.len() - rest.len();
            match take_move(&mut rest, tiles, notation) {
                Some(written) => self.moves.push(written),
                None => return Err(&text[word_start(text, start)..]),
            }
        }
    }

    /// How many moves are written. One with a count is one.
    pub(super) fn len(&self) -> usize {
        self.moves.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// How many steps the moves take, up to the most that can be counted. A move that has no
    /// direction is a step by itself.
    pub(super) fn steps(&self, metric: Metric) -> u32 {
        if metric == Metric::Single {
            let counts = self.moves.iter().map(|written| written.times);
            return counts.fold(0, u32::saturating_add);
        }
        let are_one_run = |one: &WrittenMove, next: &WrittenMove| {
            one.direction.is_some() && one.direction == next.direction
        };
        u32::try_from(self.moves.chunk_by(are_one_run).count()).unwrap_or(u32::MAX)
    }

    /// Each move, as many times as it is made.
    pub(super) fn one_by_one(&self) -> impl Iterator<Item = WrittenMove> {
        self.moves
            .iter()
            .flat_map(|&written| repeat_n(written, written.times as usize))
    }
}

/// Whether some text is exactly one move in any notation, with or without a count.
pub(crate) fn is_one_move(text: &[u8]) -> bool {
    !denies_solution(text)
        && Notation::ALL
            .into_iter()
            .any(|notation| count_moves(text, notation) == 1)
}

/// Whether some text is one word, with or without a direction after it, and so may be the move of a
/// tile that has a name.
pub(crate) fn may_be_named_move(text: &[u8]) -> bool {
    let mut words = text
        .split(|byte| b" \t,\"'[]".contains(byte))
        .filter(|word| !word.is_empty());
    let is_name = words.next().is_some_and(|word| !word[0].is_ascii_digit());
    let rest: Vec<&[u8]> = words.collect();
    let has_only_direction = rest.is_empty() || count_moves(&rest.join(&b' '), Notation::Tile) == 1;
    is_name && has_only_direction && !is_moves(text) && !denies_solution(text)
}

/// Whether some text is moves that have directions. Numbers alone could be anything.
pub(crate) fn is_moves(text: &[u8]) -> bool {
    count_moves(text, Notation::Blank) > 0 || count_moves(text, Notation::Numbered) > 0
}

/// How many moves some text is in a notation, whatever the board. One with a count is one.
fn count_moves(text: &[u8], notation: Notation) -> usize {
    let mut reader = MoveReader::default();
    // Which label is the blank's depends on the board, so none is excluded.
    match reader.read_with(text, Tiles::Numbers { blank: u32::MAX }, notation) {
        Ok(()) => reader.len(),
        Err(_) => 0,
    }
}

/// Takes a move off the front of `text`.
fn take_move(text: &mut &[u8], tiles: Tiles, notation: Notation) -> Option<WrittenMove> {
    if !notation.has_tiles() {
        let direction = take_direction(text)?;
        // A count of 0 is not taken, so it is left to fail as the next move.
        let times = take_number(text, 0).unwrap_or(1);
        return Some(WrittenMove {
            label: None,
            direction: Some(direction),
            times,
        });
    }
    let names = match tiles {
        Tiles::Names(names) => names,
        Tiles::Numbers { blank } => {
            let label = take_number(text, blank)?;
            return take_rest_of_move(text, label, notation);
        }
    };
    // One name may be the start of another, so the move must end where a word does.
    for (label, mut rest) in names.at_start_of(text) {
        if let Some(written) = take_rest_of_move(&mut rest, label, notation)
            && !rest.first().is_some_and(u8::is_ascii_alphanumeric)
        {
            *text = rest;
            return Some(written);
        }
    }
    None
}

/// Takes any direction off the front of `text`, for the move of the tile with this `label`.
fn take_rest_of_move(text: &mut &[u8], label: u32, notation: Notation) -> Option<WrittenMove> {
    let mut direction = None;
    if notation == Notation::Numbered {
        while let Some(rest) = after_gap(text) {
            *text = rest;
        }
        direction = Some(take_direction(text)?);
    }
    Some(WrittenMove {
        label: Some(label),
        direction,
        times: 1,
    })
}

/// Takes a direction off the front of `text`: a whole word, or else its first letter.
#[inline]
fn take_direction(text: &mut &[u8]) -> Option<Direction> {
    let direction = DIRECTIONS[usize::from(*text.first()?)]?;
    let word = WORDS[direction as usize].as_bytes();
    let is_word = text
        .get(..word.len())
        .is_some_and(|start| start[1..].eq_ignore_ascii_case(&word[1..]));
    let length = if is_word { word.len() } else { 1 };
    *text = &text[length..];
    Some(direction)
}

/// Takes a number off the front of `text`, unless it is too large or is the `excluded` one.
#[inline]
fn take_number(text: &mut &[u8], excluded: u32) -> Option<u32> {
    let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (digits, rest) = text.split_at(length);
    let mut number: u32 = 0;
    for digit in digits {
        number = number.checked_mul(10)?.checked_add((digit - b'0').into())?;
    }
    if digits.is_empty() || number == excluded {
        return None;
    }
    *text = rest;
    Some(number)
}

/// Takes spaces, and the punctuation of lists, off the front of `text`. A name may start with such
/// punctuation, and stays.
#[inline]
fn skip_gap(text: &mut &[u8], tiles: Tiles) {
    while let Some(rest) = after_gap(text) {
        if let Tiles::Names(names) = tiles
            && names.at_start_of(text).next().is_some()
        {
            return;
        }
        *text = rest;
    }
}

/// What follows the first character of `text`, if that may stand between moves.
#[inline]
fn after_gap(text: &[u8]) -> Option<&[u8]> {
    match text {
        // `..=b' '` is the space and the control characters below it.
        [
            ..=b' ' | b',' | b';' | b'.' | b'-' | b'>' | b'|' | b'/',
            rest @ ..,
        ] => Some(rest),
        [b'"' | b'\'' | b'`' | b'[' | b']' | b'(' | b')', rest @ ..] => Some(rest),
        // A no-break space, in UTF-8.
        [0xC2, 0xA0, rest @ ..] => Some(rest),
        _ => None,
    }
}

/// Where to quote from, if `text` cannot be read at `offset`. That is the start of the word, whose
/// first letters may have passed for moves, as the `L` of `Let` does. In a long run of moves it is
/// the offset itself.
fn word_start(text: &[u8], offset: usize) -> usize {
    let letters_before = text[..offset]
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count();
    if letters_before < LONGEST_WORD {
        offset - letters_before
    } else {
        offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str, notation: Notation) -> Result<String, String> {
        spelled_on(&Puzzle::eleven(), text, notation)
    }

    fn spelled_on(puzzle: &Puzzle, text: &str, notation: Notation) -> Result<String, String> {
        let mut reader = MoveReader::default();
        reader
            .read(text.as_bytes(), puzzle, notation)
            .map_err(|rest| String::from_utf8_lossy(rest))?;
        Ok(reader
            .one_by_one()
            .map(|written| written.name(puzzle))
            .collect())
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
    fn a_name_is_read_whole_though_it_starts_another() {
        let puzzle = "a aU -b/up ad _".parse().unwrap();
        let read = |text, notation| spelled_on(&puzzle, text, notation);
        assert_eq!(read("aU aUL -bD", Notation::Numbered).unwrap(), "aUaUL-bD");
        assert_eq!(read("up up, a down", Notation::Numbered).unwrap(), "upUaD");
        assert_eq!(read("ad -> -b, a.", Notation::Number).unwrap(), "ad-ba");
        assert_eq!(read("a add", Notation::Number), Err("add".into()));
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
