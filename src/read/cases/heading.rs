//! The lines that stand between boards and are none themselves.

use std::sync::Arc;

use crate::read::board::{is_compact_board, may_be_cell};
use crate::read::goal_label::GoalLabel;

/// Whether a line is one word and a number, as `Depth 4`, `Depth: 4` and `Case #4:` are. A row such as `x 4` is
/// not, nor is a name beside a board, such as `hard 867254301`. `blank` is the mark that the user has named.
#[inline]
pub(super) fn is_numbered_heading(line: &[u8], blank: Option<&Arc<str>>) -> bool {
    let line = line.trim_ascii();
    if !line.first().is_some_and(|&first| is_letter(first)) {
        return false;
    }
    let (word, rest) = line.split_at(line.iter().take_while(|&&byte| is_letter(byte)).count());
    let gap = rest
        .iter()
        .take_while(|byte| b" \t:#".contains(byte))
        .count();
    let number = rest[gap..].strip_suffix(b":").unwrap_or(&rest[gap..]);
    gap > 0
        && !number.is_empty()
        && number.iter().all(u8::is_ascii_digit)
        && !may_be_cell(word, blank)
        && is_word(word)
        && !is_compact_board(number)
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

/// Whether a word has only letters, in any encoding. A no-break space is none.
fn is_word(word: &[u8]) -> bool {
    String::from_utf8_lossy(word)
        .chars()
        .all(|letter| letter.is_alphabetic() || letter == char::REPLACEMENT_CHARACTER)
}

/// Whether a line is a heading of any kind: a numbered one, or one that ends in a colon.
#[inline]
pub(super) fn is_heading(line: &[u8], blank: Option<&Arc<str>>) -> bool {
    line.trim_ascii_end().ends_with(b":") || is_numbered_heading(line, blank)
}

/// Whether a heading says that a goal follows.
pub(super) fn announces_goal(heading: &[u8]) -> bool {
    GoalLabel::of(heading) == GoalLabel::Goal
}
