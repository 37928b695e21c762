//! Boards and moves as text. Neither ever needs quoting in CSV or escaping in JSON.

use super::{Notation, Puzzle, Step};

/// The digits of each number below 256. The last byte says how many there are.
const DIGITS: [[u8; 4]; 256] = {
    let mut table = [[0; 4]; 256];
    let mut number = 0;
    while number < 256 {
        let [high, middle, low] = [
            b'0' + (number / 100) as u8,
            b'0' + (number / 10 % 10) as u8,
            b'0' + (number % 10) as u8,
        ];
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

/// Appends what `write` puts in a scratch space of `words` words, up to the length it returns.
/// That is several times faster than growing the vector a byte at a time.
#[inline(always)]
fn append(
    out: &mut Vec<u8>,
    words: usize,
    has_short_labels: bool,
    write: impl FnOnce(&mut [u8]) -> usize,
) {
    let (start, room) = (
        out.len(),
        words * if has_short_labels { 5 } else { MAX_WORD },
    );
    // A fixed size is cleared without a call.
    if room <= 128 {
        out.extend_from_slice(&[0; 128])
    } else {
        out.resize(start + room, 0)
    }
    let length = write(&mut out[start..]);
    out.truncate(start + length);
}

impl Puzzle {
    /// Whether every tile is its own label, and in [`DIGITS`].
    #[inline(always)]
    fn has_short_labels(&self) -> bool {
        !self.has_own_labels() && self.tiles() < DIGITS.len()
    }

    /// Writes a tile's label at `at`, and returns where it ends.
    fn put_label(&self, text: &mut [u8], at: usize, number: u32) -> usize {
        let mut buffer = itoa::Buffer::new();
        let digits = match self.label(number) {
            Self::BLANK_AS_X => b"x",
            label => buffer.format(label).as_bytes(),
        };
        text[at..at + digits.len()].copy_from_slice(digits);
        at + digits.len()
    }

    /// Appends a board, with spaces between its cells and `between_rows` between its rows.
    #[inline(always)]
    pub(crate) fn write_board<T: Copy + Into<u32>>(
        &self,
        tiles: &[T],
        between_rows: u8,
        out: &mut Vec<u8>,
    ) {
        let is_short = self.has_short_labels();
        let has_single_digits = is_short && self.tiles() < 10;
        append(
            out,
            tiles.len(),
            is_short,
            #[inline(always)]
            |text| {
                // With one digit for each cell, no write has to wait for the length of the one before.
                if has_single_digits {
                    for (word, &tile) in text.as_chunks_mut().0.iter_mut().zip(tiles) {
                        *word = [b'0' + tile.into() as u8, b' '];
                    }
                    let mut end = 0;
                    for &width in self.shape().widths() {
                        end += 2 * width;
                        text[end - 1] = between_rows;
                    }
                    return end - 1;
                }
                let (mut rest, mut at) = (tiles, 0);
                for &width in self.shape().widths() {
                    let row;
                    (row, rest) = rest.split_at(width);
                    for &tile in row {
                        at = if is_short {
                            put_short(text, at, tile.into() as u8, b' ')
                        } else {
                            let end = self.put_label(text, at, tile.into());
                            put(text, end, b' ')
                        };
                    }
                    text[at - 1] = between_rows;
                }
                at - 1
            },
        );
    }

    /// A path as text.
    pub(crate) fn spell_moves(&self, moves: &[Step], notation: Notation) -> String {
        let mut text = Vec::new();
        self.write_moves(moves, notation, false, &mut text);
        String::from_utf8_lossy(&text).into()
    }

    /// Appends a path. With `spaced` there are spaces between the moves in every notation, as a list of
    /// first moves needs.
    #[inline(always)]
    pub(crate) fn write_moves(
        &self,
        moves: &[Step],
        notation: Notation,
        spaced: bool,
        out: &mut Vec<u8>,
    ) {
        let letters = u32::from_le_bytes(if notation == Notation::Blank {
            *b"DURL"
        } else {
            *b"UDLR"
        });
        let letter = |step: &Step| (letters >> (8 * step.direction() as u32)) as u8;
        let is_short = self.has_short_labels();
        if !notation.has_tiles() && !spaced {
            return out.extend(moves.iter().map(letter));
        }
        append(
            out,
            moves.len(),
            is_short,
            #[inline(always)]
            |text| {
                let mut at = 0;
                for step in moves {
                    at = match (notation, is_short) {
                        (Notation::Numbered, true) => {
                            put_short(text, at, step.tile() as u8, letter(step))
                        }
                        (Notation::Numbered, false) => {
                            let end = self.put_label(text, at, step.tile());
                            put(text, end, letter(step))
                        }
                        (Notation::Number, _) => self.put_label(text, at, step.tile()),
                        _ => put(text, at, letter(step)),
                    };
                    at = put(text, at, b' ');
                }
                at.saturating_sub(1)
            },
        );
    }
}

#[inline(always)]
fn put(text: &mut [u8], at: usize, byte: u8) -> usize {
    text[at] = byte;
    at + 1
}

/// Writes a number and a byte after it at `at`, and returns where they end.
#[inline(always)]
fn put_short(text: &mut [u8], at: usize, number: u8, suffix: u8) -> usize {
    let [first, second, third, length] = DIGITS[usize::from(number)];
    let word = u32::from_le_bytes([first, second, third, 0]) | u32::from(suffix) << (8 * length);
    text[at..at + 4].copy_from_slice(&word.to_le_bytes());
    at + usize::from(length) + 1
}
