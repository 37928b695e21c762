//! Which words may be the cell of a board, and why another is not.

use crate::base::text::quoted;
use crate::base::{Message, OptionName};
use crate::engine::puzzle::Vocabulary;
use crate::read::scan::tile;

/// The words that are a board's blank if it has no 0, and only one cell has any of them.
pub(super) const BLANK_WORDS: [&[u8]; 7] = [b"-1", b"-", b"__", b"*", b"B", b"null", b"None"];

/// Whether a word may be a cell: a number, a usual blank, or one of the `vocabulary`.
pub(crate) fn may_be_cell(word: &[u8], vocabulary: &Vocabulary) -> bool {
    let Vocabulary { blank, names } = vocabulary;
    tile(word).is_some()
        || BLANK_WORDS.contains(&word)
        || blank.as_ref().is_some_and(|blank| blank.as_bytes() == word)
        || names
            .as_ref()
            .is_some_and(|names| names.number(word).is_some())
}

/// Says that a word is no tile.
pub(crate) fn not_a_tile(word: &[u8]) -> Message {
    if word.is_empty() {
        return "a cell is empty: write a blank as 0".into();
    }
    format!("{} is not a tile", quoted(word)).into()
}

/// Says that a word is no tile and, if it looks like a blank, how to name it as one.
pub(super) fn not_a_tile_or_blank(word: &[u8]) -> Message {
    let mut cause = not_a_tile(word);
    let may_be_blank = (1..=5).contains(&word.len()) && !word.iter().any(u8::is_ascii_digit);
    if may_be_blank {
        cause.push("; if it is the blank, name it with ");
        cause.push(OptionName::Blank);
    }
    cause
}

/// Says that a word is none of those that the goal has for its tiles.
pub(super) fn not_a_name(word: &[u8]) -> Message {
    if word.is_empty() {
        return not_a_tile(word);
    }
    format!("the goal has no tile {}", quoted(word)).into()
}
