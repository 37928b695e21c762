//! Vectorised scans of text: tokens, the numbers they spell, and lines.
//!
//! A token is a run of bytes above the space, and any other byte is a gap. A token counts once a
//! gap that ends it has been seen.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod lines;

use std::ops::Range;

pub(super) use lines::{
    count_lines, first_content, has_content, is_filler, lines, uncommented, whole_lines,
};

#[cfg(target_arch = "x86_64")]
use crate::base::cpu::has_avx2;
use crate::base::text::whole_part;

/// The value of a token that is no number.
pub(super) const NOT_A_NUMBER: u32 = u32::MAX;
/// The value of the token `-1`. Every tile is below it.
pub(super) const MINUS_ONE: u32 = u32::MAX - 1;

/// Whether a word is one of the letters that are always a blank.
#[inline]
pub(super) fn is_blank_letter(word: &[u8]) -> bool {
    matches!(word, b"x" | b"X" | b"_")
}

/// The tile that a word names: a whole number, perhaps written `+3`, `03`, `3.0` or `3.0e+00`. It
/// is 0, the blank, for `x`, `X` and `_`.
pub(super) fn tile(word: &[u8]) -> Option<u32> {
    if is_blank_letter(word) {
        return Some(0);
    }
    let digits = whole_part(word.strip_prefix(b"+").unwrap_or(word));
    if digits.is_empty() {
        return None;
    }
    let number = decimal_number(digits).or_else(|| number_with_exponent(word))?;
    (number < MINUS_ONE).then_some(number)
}

/// The number that some decimal digits spell, unless there are other bytes or it is too large.
#[inline]
fn decimal_number(digits: &[u8]) -> Option<u32> {
    let mut number = 0_u32;
    for &byte in digits {
        let digit = char::from(byte).to_digit(10)?;
        number = number.checked_mul(10)?.checked_add(digit)?;
    }
    Some(number)
}

/// A whole number as `numpy.savetxt` writes it. The exponent must have its sign, because `1e2` may
/// be three cells.
#[cold]
fn number_with_exponent(word: &[u8]) -> Option<u32> {
    let text = str::from_utf8(word).ok()?;
    if !text.contains("e+") && !text.contains("E+") {
        return None;
    }
    let number: f64 = text.parse().ok()?;
    let whole = number as u32;
    (f64::from(whole) == number).then_some(whole)
}

/// The tile that a token names, or else [`MINUS_ONE`] or [`NOT_A_NUMBER`].
pub(super) fn token_value(token: &[u8]) -> u32 {
    match tile(token) {
        Some(tile) => tile,
        None if token == b"-1" => MINUS_ONE,
        None => NOT_A_NUMBER,
    }
}

/// The first token at or after `from`. It is `None` if there is none, or if no gap ends it.
pub(super) fn next_token(text: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + text[from..].iter().position(|&byte| byte > b' ')?;
    let length = text[start..].iter().position(|&byte| byte <= b' ')?;
    Some(start..start + length)
}

/// Where the token that ends at `end` starts.
pub(super) fn token_start(text: &[u8], end: usize) -> usize {
    let last_gap = text[..end].iter().rposition(|&byte| byte <= b' ');
    last_gap.map_or(0, |gap| gap + 1)
}

/// Passes over up to `limit` tokens. Returns how many, and where the last of them ends.
pub(super) fn skip_tokens(text: &[u8], limit: usize) -> (usize, usize) {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        // SAFETY: `has_avx2` found every feature that the function enables.
        #[allow(unsafe_code)]
        return unsafe { avx2::skip_tokens(text, limit) };
    }
    skip_tokens_from(text, 0, (0, 0), limit)
}

/// Does the work of [`skip_tokens`] a byte at a time, from the byte `from` on. `so_far` is the
/// result for the text before that.
fn skip_tokens_from(
    text: &[u8],
    from: usize,
    so_far: (usize, usize),
    limit: usize,
) -> (usize, usize) {
    let (mut count, mut last_end) = so_far;
    for (pair, end) in text[from..].windows(2).zip(from + 1..) {
        if count == limit {
            break;
        }
        // A token ends between these two bytes.
        if (pair[0] > b' ') & (pair[1] <= b' ') {
            count += 1;
            last_end = end;
        }
    }
    (count, last_end)
}

/// The [`token_value`] of every token, where the end of `text` ends a token too.
pub(super) fn token_values(text: &[u8]) -> Vec<u32> {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        // SAFETY: `has_avx2` found every feature that the function enables.
        #[allow(unsafe_code)]
        return unsafe { avx2::token_values(text) };
    }
    token_values_portable(text).collect()
}

fn token_values_portable(text: &[u8]) -> impl Iterator<Item = u32> {
    text.split(|&byte| byte <= b' ')
        .filter(|token| !token.is_empty())
        .map(token_value)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::testing::seeded;

    /// Text with only short numbers, with words and gaps of all kinds, or with any bytes.
    fn text() -> impl Strategy<Value = Vec<u8>> {
        let word = prop_oneof![
            30 => "[0-9]{1,2}",
            2 => "[0-9]{3,11}",
            1 => "[0-9x_+./:é-]{1,9}",
            1 => "[0-9]{40}",
        ];
        let words = prop::collection::vec((word, "[ \n]|[ \t\r\n\0]{1,70}?"), 0..200);
        let short = "([0-9]{1,2}[ \n]){0,400}[0-9]?".prop_map(String::into_bytes);
        let mixed = words.prop_map(|words| {
            words
                .into_iter()
                .flat_map(|(word, gap)| (word + &gap).into_bytes())
                .collect()
        });
        prop_oneof![short, mixed, prop::collection::vec(any::<u8>(), 0..300)]
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn the_vector_paths_agree_with_the_portable_ones(text in text(), limit in 0..300_usize) {
            prop_assert_eq!(token_values(&text), token_values_portable(&text).collect::<Vec<_>>());
            prop_assert_eq!(skip_tokens(&text, limit), skip_tokens_from(&text, 0, (0, 0), limit));
        }

        #[test]
        fn numbers_are_read_as_the_standard_library_reads_them(word in "[0-9]{1,12}") {
            let expected = word.parse().ok().filter(|&value| value < MINUS_ONE);
            prop_assert_eq!(tile(word.as_bytes()), expected);
        }
    }
}
