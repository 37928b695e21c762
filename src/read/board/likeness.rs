//! Whether some text is meant as a board, though it may be no valid one.

use super::words::words;
use crate::engine::puzzle::TileNames;
use crate::read::scan::tile;

/// From here on, a number is more likely a year than a tile.
const UNLIKELY_TILE: u32 = 1000;

/// Whether at least three quarters of `all` the cells are `good`, of a board with four or more.
pub(crate) fn are_most_cells(good: usize, all: usize) -> bool {
    all >= 4 && good >= all - all / 4
}

/// Whether text is a board, or would be one but for a typo or two.
pub(crate) fn is_nearly_board(text: &[u8]) -> bool {
    has_mostly_tiles(text) || has_digit_for_most_cells(text)
}

/// Whether most words of some text are among these `names` or are blanks.
pub(crate) fn has_mostly_names(text: &[u8], names: &TileNames) -> bool {
    let is_cell = |word: &&[u8]| TileNames::is_blank(word) || names.number(word).is_some();
    let cells = words(text).filter(is_cell).count();
    cells >= 2 && 2 * cells > words(text).count()
}

/// Whether a word is nearly a board of 3x3 or more, with a character for each cell. Eight
/// characters are enough, as a spreadsheet drops a leading zero.
pub(crate) fn is_compact_board(word: &[u8]) -> bool {
    word.len() >= 8 && is_nearly_board(word)
}

/// Whether at least three words are tiles, and at least two for each word that is no number. A
/// number that is an unlikely tile counts as neither.
fn has_mostly_tiles(text: &[u8]) -> bool {
    let mut tiles = 0_usize;
    let mut others = 0_usize;
    for word in words(text) {
        match tile(word) {
            Some(..UNLIKELY_TILE) => tiles += 1,
            Some(_) => {}
            None => others += 1,
        }
    }
    tiles >= 3 && tiles >= 2 * others
}

/// Whether text has no spaces, and most of its characters are digits that a board with so many
/// cells has. Each digit counts once, so that a date does not pass.
fn has_digit_for_most_cells(text: &[u8]) -> bool {
    if text.trim_ascii().contains(&b' ') {
        return false;
    }
    let cells = words(text).flatten().count();
    let digits_of_board = (b'0'..=b'9').take(cells);
    let found = digits_of_board.filter(|digit| text.contains(digit)).count();
    are_most_cells(found, cells)
}
