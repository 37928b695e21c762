//! Headings, which are the lines that stand between boards, such as `Depth 4` and `Goal:`.

use crate::engine::puzzle::Vocabulary;
use crate::read::board::{is_compact_board, may_be_cell};
use crate::read::goal_label::GoalLabel;

/// Whether a line is one word and a number, as `Depth 4`, `Depth: 4` and `Case #4:` are. A row such
/// as `x 4` is not, nor is a name beside a board, such as `hard 867254301`. Nor is one that starts
/// with a word of the `vocabulary`.
#[inline]
pub(super) fn is_numbered_heading(line: &[u8], vocabulary: &Vocabulary) -> bool {
    let line = line.trim_ascii();
    // This is asked of every line, and nearly all of them start with a digit.
    if !line.first().is_some_and(|&first| is_letter(first)) {
        return false;
    }
    let (word, after_word) = split_while(line, is_letter);
    let (gap, after_gap) = split_while(after_word, |byte| b" \t:#".contains(&byte));
    let number = after_gap.strip_suffix(b":").unwrap_or(after_gap);
    let is_number = !number.is_empty() && number.iter().all(u8::is_ascii_digit);
    !gap.is_empty()
        && is_number
        && !may_be_cell(word, vocabulary)
        && is_word(word)
        && !is_compact_board(number)
}

/// The first bytes of some text that all pass `test`, and the rest.
fn split_while(text: &[u8], test: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|&&byte| test(byte)).count())
}

/// Whether a byte may be a part of a letter, in any encoding.
fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

/// Whether some bytes are all letters. Bytes that are not UTF-8 count as letters of another
/// encoding, but a no-break space does not count.
fn is_word(word: &[u8]) -> bool {
    String::from_utf8_lossy(word)
        .chars()
        .all(|letter| letter.is_alphabetic() || letter == char::REPLACEMENT_CHARACTER)
}

/// Whether a line is a heading of any kind: a numbered one, or one that ends in a colon.
#[inline]
pub(super) fn is_heading(line: &[u8], vocabulary: &Vocabulary) -> bool {
    line.trim_ascii_end().ends_with(b":") || is_numbered_heading(line, vocabulary)
}

/// Whether a heading says that a goal follows.
pub(super) fn announces_goal(heading: &[u8]) -> bool {
    GoalLabel::of(heading) == GoalLabel::Goal
}
