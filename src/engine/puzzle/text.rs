//! Boards and moves as text. Neither needs quoting in CSV or escaping in JSON, unless the tiles have
//! names.
//!
//! A *tile* is a piece that slides. Boards and moves hold its *number*, which is its rank from 1
//! among the goal's tiles, or 0 for a blank. Text shows its *label*, which is what the user calls
//! it. The two are the same unless the puzzle has labels of its own, as the goal `10 20/30 0` does.
//! A *word* is the text of one cell or one move.
//!
//! The `write_` functions append to a vector. The `put` functions write into a slice, in which the
//! caller must have left room.

use super::{Metric, Notation, Puzzle, Step};
use crate::base::digits::write_number;

/// The decimal digits of each number below 256, padded with zero bytes to three. The fourth byte
/// says how many digits there are.
const DIGITS: [[u8; 4]; 256] = {
    let mut table = [[0; 4]; 256];
    let mut number = 0;
    while number < 256 {
        let high = b'0' + (number / 100) as u8;
        let middle = b'0' + (number / 10 % 10) as u8;
        let low = b'0' + (number % 10) as u8;
        table[number] = match number {
            ..10 => [low, 0, 0, 1],
            10..100 => [middle, low, 0, 2],
            _ => [high, middle, low, 3],
        };
        number += 1;
    }
    table
};

/// The most bytes that a label takes, with a letter and a space after it.
const MAX_WORD: usize = 12;
/// The most bytes that a label in [`DIGITS`] takes, with a letter and a space after it.
const MAX_SHORT_WORD: usize = 5;

/// Appends what `write` puts in a scratch space of at least `room` bytes, up to the length it
/// returns. That is several times faster than growing the vector a byte at a time.
#[inline(always)]
fn append(out: &mut Vec<u8>, room: usize, write: impl FnOnce(&mut [u8]) -> usize) {
    let start = out.len();
    // Adding a fixed number of zeros takes a few instructions, where `resize` calls `memset`.
    if room <= 128 {
        out.extend_from_slice(&[0; 128]);
    } else {
        out.resize(start + room, 0);
    }
    let length = write(&mut out[start..]);
    out.truncate(start + length);
}

impl Puzzle {
    /// Whether each tile's label is just its number, and all the numbers are in [`DIGITS`]. Then
    /// [`put_short`] can write any tile.
    #[inline(always)]
    fn has_short_labels(&self) -> bool {
        !self.has_own_labels() && self.names().is_none() && self.colours() < DIGITS.len()
    }

    /// The most bytes that this many tiles or moves take as text.
    #[inline(always)]
    fn room_for(&self, words: usize) -> usize {
        if self.has_short_labels() {
            words * MAX_SHORT_WORD
        } else if let Some(names) = self.names() {
            words * (names.longest() + "U ".len())
        } else {
            words * MAX_WORD
        }
    }

    /// Writes the name or the label of the tile with this `number` at `at`, and returns where it
    /// ends.
    fn put_label(&self, text: &mut [u8], at: usize, number: u32) -> usize {
        let mut buffer = itoa::Buffer::new();
        let word = match (self.name(number), self.label(number)) {
            (Some(name), _) => name,
            (None, Self::BLANK_AS_X) => "x",
            (None, label) => buffer.format(label),
        };
        text[at..at + word.len()].copy_from_slice(word.as_bytes());
        at + word.len()
    }

    /// Appends a board, with spaces between its cells and `between_rows` between its rows.
    #[inline(always)]
    pub(crate) fn write_board<T: Copy + Into<u32>>(
        &self,
        tiles: &[T],
        between_rows: u8,
        out: &mut Vec<u8>,
    ) {
        let has_single_digits = self.has_short_labels() && self.colours() < 10;
        append(
            out,
            self.room_for(tiles.len()),
            #[inline(always)]
            |text| {
                if has_single_digits {
                    self.put_board_of_digits(text, tiles, between_rows)
                } else {
                    self.put_board(text, tiles, between_rows)
                }
            },
        );
    }

    /// A board with `/` between its rows, and `.` wherever its shape has no cell.
    pub(crate) fn drawing_of(&self, tiles: &[u32]) -> String {
        self.shape().draw(|cell| self.word(tiles[cell]))
    }

    /// Appends the drawing of a board, with a line for each row.
    pub(crate) fn write_grid(&self, tiles: &[u32], out: &mut Vec<u8>) {
        if self.shape().is_rectangle() {
            self.write_board(tiles, b'\n', out);
        } else {
            out.extend(self.drawing_of(tiles).replace('/', "\n").bytes());
        }
    }

    /// Writes a board with one digit for each cell, and returns its length. Each word has a fixed
    /// place, so no write has to wait for the length of the one before.
    #[inline(always)]
    fn put_board_of_digits<T: Copy + Into<u32>>(
        &self,
        text: &mut [u8],
        tiles: &[T],
        between_rows: u8,
    ) -> usize {
        // Each word is two bytes: a digit and a space.
        let (words, _) = text.as_chunks_mut();
        for (word, &tile) in words.iter_mut().zip(tiles) {
            *word = [b'0' + tile.into() as u8, b' '];
        }
        // The space that ends each row becomes `between_rows`. The last is left out of the length.
        let mut end = 0;
        for &width in self.shape().widths() {
            end += 2 * width;
            text[end - 1] = between_rows;
        }
        end - 1
    }

    /// Writes a board with any labels, and returns its length.
    #[inline(always)]
    fn put_board<T: Copy + Into<u32>>(
        &self,
        text: &mut [u8],
        tiles: &[T],
        between_rows: u8,
    ) -> usize {
        let is_short = self.has_short_labels();
        let mut unwritten = tiles;
        let mut at = 0;
        for &width in self.shape().widths() {
            let (row, later_rows) = unwritten.split_at(width);
            for &tile in row {
                if is_short {
                    at = put_short(text, at, tile.into() as u8, b' ');
                } else {
                    at = self.put_label(text, at, tile.into());
                    at = put(text, at, b' ');
                }
            }
            // This replaces the space that ends the row. The last is left out of the length.
            text[at - 1] = between_rows;
            unwritten = later_rows;
        }
        at - 1
    }

    /// A path as text.
    pub(crate) fn spell_moves(&self, moves: &[Step], notation: Notation) -> String {
        let mut text = Vec::new();
        self.write_moves(moves, notation, false, &mut text);
        String::from_utf8_lossy(&text).into()
    }

    /// Moves as text with spaces between them, whatever the notation is.
    pub(crate) fn spell_spaced_moves(&self, moves: &[Step], notation: Notation) -> String {
        let mut text = Vec::new();
        self.write_moves(moves, notation, true, &mut text);
        String::from_utf8_lossy(&text).into()
    }

    /// Appends a path in a notation that has only directions. A run of moves in one direction is
    /// its letter and its length.
    pub(super) fn write_runs(&self, moves: &[Step], notation: Notation, out: &mut Vec<u8>) {
        for run in Metric::Multi.steps(moves) {
            self.write_moves(&run[..1], notation, false, out);
            if run.len() > 1 {
                write_number(run.len() as u64, out);
            }
        }
    }

    /// Appends a path. With `spaced` there are spaces between the moves in every notation, as a
    /// list of first moves needs.
    #[inline(always)]
    pub(crate) fn write_moves(
        &self,
        moves: &[Step],
        notation: Notation,
        spaced: bool,
        out: &mut Vec<u8>,
    ) {
        // Byte `d` of `letters` is the letter for a tile that goes in direction `d`. The blank goes
        // the opposite way.
        let letters = match notation {
            Notation::Blank => u32::from_le_bytes(*b"DURL"),
            _ => u32::from_le_bytes(*b"UDLR"),
        };
        let letter = |step: &Step| (letters >> (8 * step.direction() as u32)) as u8;
        let is_short = self.has_short_labels();
        if !notation.has_tiles() && !spaced {
            out.extend(moves.iter().map(letter));
            return;
        }
        append(
            out,
            self.room_for(moves.len()),
            #[inline(always)]
            |text| {
                let mut at = 0;
                for step in moves {
                    at = match notation {
                        Notation::Numbered if is_short => {
                            put_short(text, at, step.tile() as u8, letter(step))
                        }
                        Notation::Numbered => {
                            let end = self.put_label(text, at, step.tile());
                            put(text, end, letter(step))
                        }
                        Notation::Number => self.put_label(text, at, step.tile()),
                        Notation::Blank | Notation::Tile => put(text, at, letter(step)),
                    };
                    at = put(text, at, b' ');
                }
                // The last move has no space after it.
                at.saturating_sub(1)
            },
        );
    }
}

/// Writes a byte at `at`, and returns where it ends.
#[inline(always)]
fn put(text: &mut [u8], at: usize, byte: u8) -> usize {
    text[at] = byte;
    at + 1
}

/// Writes the digits of `number` and then `suffix` at `at`, and returns where they end.
///
/// It always writes 4 bytes, however few digits there are, so the caller must leave room for 4. The
/// bytes past the returned end are zeros, which the caller overwrites or cuts off.
#[inline(always)]
fn put_short(text: &mut [u8], at: usize, number: u8, suffix: u8) -> usize {
    let [first, second, third, length] = DIGITS[usize::from(number)];
    let digits = u32::from_le_bytes([first, second, third, 0]);
    // The shift moves the suffix to byte `length`, the first zero byte after the digits.
    let bytes = digits | u32::from(suffix) << (8 * length);
    text[at..at + 4].copy_from_slice(&bytes.to_le_bytes());
    at + usize::from(length) + 1
}
