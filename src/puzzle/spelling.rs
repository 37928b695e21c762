//! Boards and moves as text. Neither ever needs quoting in CSV or escaping in JSON.

use super::{Move, Notation, Puzzle};

/// The digits of each number below 256, and how many there are in the last byte.
const DIGITS: [[u8; 4]; 256] = {
    let mut table = [[0; 4]; 256];
    let mut number = 0;
    while number < 256 {
        let [high, middle, low] =
            [b'0' + (number / 100) as u8, b'0' + (number / 10 % 10) as u8, b'0' + (number % 10) as u8];
        table[number] = match number {
            ..10 => [low, 0, 0, 1],
            10..100 => [middle, low, 0, 2],
            _ => [high, middle, low, 3],
        };
        number += 1;
    }
    table
};

/// The longest a label is, with a letter and a space after it.
const MAX_WORD: usize = 12;

/// Appends what `write` puts in a scratch space of `words` words, up to the length it returns.
/// That is several times faster than growing the vector a byte at a time.
#[inline(always)]
fn append(out: &mut Vec<u8>, words: usize, has_long_labels: bool, write: impl FnOnce(&mut [u8]) -> usize) {
    let start = out.len();
    out.resize(start + words * if has_long_labels { MAX_WORD } else { 5 }, 0);
    let length = write(&mut out[start..]);
    out.truncate(start + length);
}

impl Puzzle {
    fn has_long_labels(&self) -> bool {
        self.label(self.tiles() as u32) as usize >= DIGITS.len()
    }

    /// Writes a tile's label at `at`, and returns where it ends.
    #[inline(always)]
    fn put_label(&self, text: &mut [u8], at: usize, number: u32) -> usize {
        let label = self.label(number);
        if let Some(digits) = DIGITS.get(label as usize) {
            text[at..at + 4].copy_from_slice(digits);
            return at + usize::from(digits[3]);
        }
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(label).as_bytes();
        text[at..at + digits.len()].copy_from_slice(digits);
        at + digits.len()
    }

    /// Appends a board, with spaces between its cells and `between_rows` between its rows.
    #[inline]
    pub(crate) fn write_board<T: Copy + Into<u32>>(&self, tiles: &[T], between_rows: u8, out: &mut Vec<u8>) {
        append(out, tiles.len(), self.has_long_labels(), |text| {
            let (mut tiles, mut at) = (tiles.iter(), 0);
            for &width in self.shape().widths() {
                for &tile in tiles.by_ref().take(width) {
                    at = self.put_label(text, at, tile.into());
                    text[at] = b' ';
                    at += 1;
                }
                text[at - 1] = between_rows;
            }
            at - 1
        });
    }

    /// Appends a path, or with `spaced` a list of alternatives.
    #[inline]
    pub(crate) fn write_moves(&self, moves: &[Move], notation: Notation, spaced: bool, out: &mut Vec<u8>) {
        let letter =
            |step: &Move| if notation == Notation::Blank { step.way.opposite() } else { step.way }.letter();
        if notation != Notation::Numbered && !spaced {
            return out.extend(moves.iter().map(letter));
        }
        append(out, moves.len(), self.has_long_labels(), |text| {
            let mut at = 0;
            for step in moves {
                if notation == Notation::Numbered {
                    at = self.put_label(text, at, step.tile.into());
                }
                text[at..at + 2].copy_from_slice(&[letter(step), b' ']);
                at += 2;
            }
            at.saturating_sub(1)
        });
    }
}
