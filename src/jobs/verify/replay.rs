//! Reads moves in any usual spelling, and makes them on a board of any size.

use super::{Grade, Verdict};
use crate::format::quoted;
use crate::puzzle::{Board, Direction, Step};
use crate::{Notation, Puzzle};

/// By [`Direction`].
const WORDS: [&str; 4] = ["up", "down", "left", "right"];
/// The direction whose word starts with each byte, in either case.
const WAYS: [Option<Direction>; 256] = {
    let (mut table, mut way) = ([None; 256], 0);
    while way < WORDS.len() {
        let letter = WORDS[way].as_bytes()[0];
        table[letter as usize] = Some(Direction::ALL[way]);
        table[letter.to_ascii_uppercase() as usize] = Some(Direction::ALL[way]);
        way += 1;
    }
    table
};

/// A move as it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stroke {
    /// The tile's label, in numbered notation.
    label: Option<u32>,
    way: Direction,
    times: u32,
}

impl Stroke {
    fn of(step: Step, puzzle: &Puzzle, notation: Notation) -> Self {
        let label = (notation == Notation::Numbered).then(|| puzzle.label(step.tile()));
        Self {
            label,
            way: if notation == Notation::Blank { step.direction().opposite() } else { step.direction() },
            times: 1,
        }
    }

    fn name(self) -> String {
        let label = self.label.map(|label| label.to_string()).unwrap_or_default();
        format!("{label}{}", char::from(b"UDLR"[self.way as usize]))
    }
}

/// Takes a direction off the front of `text`: a whole word, or else its first letter.
#[inline]
fn take_way(text: &mut &[u8]) -> Option<Direction> {
    let way = WAYS[usize::from(*text.first()?)]?;
    let word = WORDS[way as usize].as_bytes();
    let is_word = text.get(..word.len()).is_some_and(|start| start[1..].eq_ignore_ascii_case(&word[1..]));
    *text = &text[if is_word { word.len() } else { 1 }..];
    Some(way)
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

/// Replaces `strokes` with those of `text`. The error is the text from the first that is none.
fn read<'t>(mut text: &'t [u8], notation: Notation, strokes: &mut Vec<Stroke>) -> Result<(), &'t [u8]> {
    strokes.clear();
    // Bare letters are by far the most common, and need no branch that depends on them.
    if notation != Notation::Numbered && text.iter().all(|&byte| WAYS[usize::from(byte)].is_some()) {
        let way = |byte: u8| WAYS[usize::from(byte)].unwrap_or_default();
        strokes.extend(text.iter().map(|&byte| Stroke { label: None, way: way(byte), times: 1 }));
        return Ok(());
    }
    loop {
        skip_gap(&mut text);
        let start = text;
        strokes.push(match notation {
            _ if text.is_empty() => return Ok(()),
            Notation::Numbered => {
                let label = Some(take_number(&mut text).ok_or(start)?);
                skip_gap(&mut text);
                Stroke { label, way: take_way(&mut text).ok_or(start)?, times: 1 }
            }
            _ => {
                let way = take_way(&mut text).ok_or(start)?;
                Stroke { label: None, way, times: take_number(&mut text).unwrap_or(1) }
            }
        });
    }
}

#[inline]
fn neighbour(puzzle: &Puzzle, cell: usize, way: Direction) -> Option<usize> {
    match puzzle.links().get(cell) {
        Some(links) => Some(usize::from(links[way as usize])).filter(|&next| next != cell),
        None => puzzle.shape().neighbour(cell, way),
    }
}

/// The working space for one board at a time.
#[derive(Default)]
pub(super) struct Replay {
    strokes: Vec<Stroke>,
    /// The board where the last moves ended.
    pub(super) tiles: Vec<u32>,
    /// The cell of each tile.
    cells: Vec<usize>,
}

impl Replay {
    /// Makes the moves, and returns how many they are. The error is the grade of any that cannot
    /// be read or made.
    pub(super) fn play(&mut self, board: Board, text: &[u8], notation: Notation) -> Result<u32, Grade> {
        read(text, notation, &mut self.strokes).map_err(|rest| {
            Grade::unreadable(format!("{} is no move in {} notation", quoted(rest), notation.name()))
        })?;
        let steps = self.strokes.iter().fold(0_u32, |steps, stroke| steps.saturating_add(stroke.times));
        board.tiles.clone_into(&mut self.tiles);
        let made = match notation {
            Notation::Numbered => self.move_tiles(board.puzzle),
            _ => self.move_blank(board.puzzle, notation),
        };
        made.map(|()| steps).map_err(|(number, stroke, cause)| {
            Grade::new(
                Verdict::IllegalMove,
                Some(steps),
                format!("move {number} ({}) {cause}", stroke.name()),
            )
        })
    }

    fn move_blank(&mut self, puzzle: &Puzzle, notation: Notation) -> Result<(), (u64, Stroke, &'static str)> {
        let (mut blank, mut number) = (self.tiles.iter().position(|&tile| tile == 0).unwrap_or_default(), 0);
        for &stroke in &self.strokes {
            let (way, cause) = match notation {
                Notation::Blank => (stroke.way, "takes the blank off the board"),
                _ => (stroke.way.opposite(), "has no tile to move"),
            };
            for _ in 0..stroke.times {
                number += 1;
                let next = neighbour(puzzle, blank, way).ok_or((number, stroke, cause))?;
                self.tiles.swap(std::mem::replace(&mut blank, next), next);
            }
        }
        Ok(())
    }

    fn move_tiles(&mut self, puzzle: &Puzzle) -> Result<(), (u64, Stroke, &'static str)> {
        self.cells.resize(puzzle.tiles() + 1, 0);
        self.tiles.iter().enumerate().for_each(|(cell, &tile)| self.cells[tile as usize] = cell);
        for (&stroke, number) in self.strokes.iter().zip(1..) {
            let tile = stroke.label.and_then(|label| puzzle.number(label));
            let cell = &mut self.cells[tile.ok_or((number, stroke, "names no tile"))? as usize];
            let next = neighbour(puzzle, *cell, stroke.way).filter(|&next| self.tiles[next] == 0);
            let next = next.ok_or((number, stroke, "has no blank to move into"))?;
            self.tiles.swap(std::mem::replace(cell, next), next);
        }
        Ok(())
    }

    /// Where moves that [`Self::play`] has taken first leave the canonical `path`, if they do.
    pub(super) fn departure(
        &mut self,
        board: Board,
        text: &[u8],
        notation: Notation,
        path: &[Step],
    ) -> Option<String> {
        read(text, notation, &mut self.strokes).ok()?;
        let singly =
            |stroke: &Stroke| std::iter::repeat_n(Stroke { times: 1, ..*stroke }, stroke.times as usize);
        let canonical = path.iter().map(|&step| Stroke::of(step, board.puzzle, notation));
        let mut pairs = self.strokes.iter().flat_map(singly).zip(canonical).zip(1..);
        let ((theirs, ours), number) = pairs.find(|((theirs, ours), _)| theirs != ours)?;
        Some(format!("move {number} is {} where the canonical solution has {}", theirs.name(), ours.name()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str, notation: Notation) -> Result<String, String> {
        let mut strokes = Vec::new();
        read(text.as_bytes(), notation, &mut strokes).map_err(|rest| String::from_utf8_lossy(rest))?;
        Ok(strokes.iter().map(|stroke| stroke.name().repeat(stroke.times as usize)).collect())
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
        for (text, rest) in
            [("R 2D", "2D"), ("D0", "0"), ("D99999999999", "99999999999"), ("go up", "go up"), ("dow", "ow")]
        {
            assert_eq!(spelled(text, Notation::Tile), Err(rest.into()));
        }
        for (text, rest) in [("2D U", "U"), ("2D 10", "10"), ("0U", "0U")] {
            assert_eq!(spelled(text, Notation::Numbered), Err(rest.into()));
        }
    }
}
