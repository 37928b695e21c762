//! Boards with a character for each cell, such as `123/456/780` and `123456789abcde0f`.

use std::ops::RangeInclusive;

use super::likeness::are_most_cells;
use crate::base::text::whole_part;
use crate::read::scan::tile;

/// How many bytes such a board may take, with the marks between its rows.
const LENGTHS: RangeInclusive<usize> = 3..=48;
/// Longer text with no letter among its tiles is not taken for a board.
const MAX_LENGTH_WITHOUT_LETTERS: usize = 16;
/// The characters that may be the blank besides 0, `x` and `_`, unless the user has named another.
const USUAL_BLANKS: &[u8] = b"-*B";

/// Text that has been found to spell a board with a character for each cell.
pub(super) struct CompactBoard<'t> {
    text: &'t [u8],
    cells: u32,
}

impl<'t> CompactBoard<'t> {
    /// The board that `text` spells in this way, if it does. `expected_cells` is how many cells
    /// it should have, if that is known.
    pub(super) fn of(
        text: &'t [u8],
        named_blank: Option<&str>,
        expected_cells: Option<usize>,
    ) -> Option<Self> {
        let text = without_spreadsheet_marks(text);
        if !LENGTHS.contains(&text.len()) {
            return None;
        }
        let cells = rows_in(text).flatten().count() as u32;
        let board = Self { text, cells };
        let is_board = board.has_letters_of_board()
            && board
                .characters()
                .all(|byte| board.is_cell(byte, named_blank))
            && board.rows().all(|row| !row.is_empty())
            && !board.is_one_column(expected_cells);
        is_board.then_some(board)
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &'t [u8]> {
        rows_in(self.text)
    }

    /// The character of each cell.
    pub(super) fn characters(&self) -> impl Iterator<Item = u8> {
        self.rows().flatten().copied()
    }

    /// The tile that a letter stands for, from `a` for 10, if the board is large enough to have it.
    pub(super) fn tile_of_letter(&self, byte: u8) -> Option<u32> {
        let tile = char::from(byte).to_digit(36)?;
        (10..=self.cells).contains(&tile).then_some(tile)
    }

    /// Whether it has about the letters that a board of its size has. Words and hashes repeat
    /// their letters, and a board repeats at most one, by a typo.
    fn has_letters_of_board(&self) -> bool {
        // It has a bit for each tile that has been seen as a letter.
        let mut seen = 0_u64;
        let mut letters = 0;
        for byte in self.characters() {
            if let Some(tile) = self.tile_of_letter(byte) {
                seen |= 1 << tile;
                letters += 1;
            }
        }
        if letters == 0 {
            return self.text.len() <= MAX_LENGTH_WITHOUT_LETTERS;
        }
        let distinct = seen.count_ones() as usize;
        // Those letters and the ten digits must be enough for most of the cells.
        letters <= distinct + 1 && are_most_cells(distinct + 10, self.cells as usize)
    }

    /// Whether a character is a tile of this board, or a blank.
    fn is_cell(&self, byte: u8, named_blank: Option<&str>) -> bool {
        let is_blank = match named_blank {
            Some(blank) => blank.as_bytes() == [byte],
            None => USUAL_BLANKS.contains(&byte),
        };
        self.tile_of_letter(byte).is_some() || tile(&[byte]).is_some() || is_blank
    }

    /// Whether each row is better read as one tile: all rows have one character, or there are as
    /// many rows as cells are expected, as in `10/21/0` for three.
    fn is_one_column(&self, expected_cells: Option<usize>) -> bool {
        self.rows().all(|row| row.len() == 1) || expected_cells == Some(self.rows().count())
    }
}

fn rows_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| matches!(byte, b'/' | b'\n'))
}

/// Text without what a spreadsheet may put around a number: `.0` after it, `'` before it, or
/// double quotes.
fn without_spreadsheet_marks(text: &[u8]) -> &[u8] {
    let text = whole_part(text.trim_ascii());
    match text.strip_prefix(b"'").unwrap_or(text) {
        [b'"', inside @ .., b'"'] => inside,
        unquoted => unquoted,
    }
}
