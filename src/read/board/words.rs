//! Splits the text of a board into rows and words.
//!
//! A *word* is the text of one cell, such as `12` or `x`.

/// The word that marks a place with no cell.
pub(crate) const HOLE: &[u8] = b".";

/// What a byte means in the text of a board.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    /// It is a part of a word.
    Word,
    /// It stands between the words of a row.
    Gap,
    RowEnd,
    /// It is an opening bracket.
    Open,
    /// It is a closing bracket, which also ends a row.
    Close,
}

/// The class of each byte.
const CLASSES: [Class; 256] = {
    let mut classes = [Class::Word; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b',' | b'"' | b'\'' => Class::Gap,
            b'/' | b'|' | b';' | b'\n' | b'\r' => Class::RowEnd,
            b'[' | b'(' | b'{' => Class::Open,
            b']' | b')' | b'}' => Class::Close,
            _ => Class::Word,
        };
        byte += 1;
    }
    classes
};

impl Class {
    #[inline(always)]
    pub(super) fn of(byte: u8) -> Self {
        CLASSES[usize::from(byte)]
    }
}

#[inline(always)]
pub(super) fn is_in_word(byte: u8) -> bool {
    Class::of(byte) == Class::Word
}

/// The words of some text, without any [`HOLE`].
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    drawn_cells(text).filter(|&word| word != HOLE)
}

/// The words of some text, with each [`HOLE`] among them.
pub(crate) fn drawn_cells(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !is_in_word(byte))
        .filter(|word| !word.is_empty())
}

/// The words of each row of a board, with each [`HOLE`] among them.
pub(crate) fn drawn_rows(text: &[u8]) -> impl Iterator<Item = Vec<&[u8]>> {
    text.split(|&byte| matches!(Class::of(byte), Class::RowEnd | Class::Close))
        .map(|row| drawn_cells(row).collect::<Vec<_>>())
        .filter(|row| !row.is_empty())
}

/// `text` without the running index in front of its board, such as `12` or `12:`, if it has one.
pub(crate) fn without_index(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii_start();
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if digits == 0 {
        return None;
    }
    let after_digits = &text[digits..];
    match after_digits {
        // The point is that of a tile such as `1.0`.
        [b'.', next, ..] if !next.is_ascii_whitespace() => None,
        [b'.' | b':' | b')', board @ ..] => Some(board),
        [b' ' | b'\t' | b',' | b';', ..] => Some(after_digits),
        _ => None,
    }
}

/// `text` without a number that follows its board after a space, if it has one.
pub(crate) fn without_last_number(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii_end();
    let before_number = text.iter().rposition(|byte| !byte.is_ascii_digit())?;
    let board = text[..=before_number].strip_suffix(b" ")?;
    match board.trim_ascii_end().last()? {
        // After a comma or a semicolon, the number is a column of a table.
        b',' | b';' => None,
        _ => Some(board),
    }
}
