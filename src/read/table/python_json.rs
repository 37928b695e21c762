//! The JSON that Python writes, which has three things that the standard forbids: `NaN`, `Infinity`
//! and lone surrogates. A *lone surrogate* is an escape such as `\ud83d` without the other half of
//! its pair.

use std::borrow::Cow;
use std::ops::RangeInclusive;

/// Python's words for numbers, each with a number of the same length. `-Infinity` keeps its sign.
const NUMBER_WORDS: [(&[u8], &[u8]); 2] = [(b"NaN", b"0.0"), (b"Infinity", b"0.000000")];
const HIGH_SURROGATES: RangeInclusive<u16> = 0xD800..=0xDBFF;
const LOW_SURROGATES: RangeInclusive<u16> = 0xDC00..=0xDFFF;
/// The escape that stands for a lone surrogate.
const REPLACEMENT: &[u8] = br"\ufffd";
const ESCAPE_LENGTH: usize = REPLACEMENT.len();

/// The text with a number for each `NaN` and `Infinity`, and U+FFFD for each lone surrogate.
/// Nothing changes its length, so a value is in the same place in both texts.
pub(super) fn as_strict_json(text: &[u8]) -> Cow<'_, [u8]> {
    let mut strict = Cow::Borrowed(text);
    let mut is_in_string = false;
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        let rest = &text[at..];
        let mut length = 1;
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if starts_with_surrogate_pair(rest) => length = 2 * ESCAPE_LENGTH,
            b'\\' if starts_with_surrogate(rest) => {
                length = ESCAPE_LENGTH;
                strict.to_mut()[at..at + length].copy_from_slice(REPLACEMENT);
            }
            // The escaped byte is passed over, as it may be a quote.
            b'\\' => length = 2,
            b'N' | b'I' if !is_in_string => {
                if let Some(number) = number_for_word(rest) {
                    length = number.len();
                    strict.to_mut()[at..at + length].copy_from_slice(number);
                }
            }
            _ => {}
        }
        at += length;
    }
    strict
}

/// The number that stands for one of the [`NUMBER_WORDS`], if the text starts with one.
fn number_for_word(text: &[u8]) -> Option<&'static [u8]> {
    let (_, number) = NUMBER_WORDS
        .iter()
        .find(|(word, _)| text.starts_with(word))?;
    Some(number)
}

fn starts_with_surrogate(text: &[u8]) -> bool {
    starts_with_escape(text, HIGH_SURROGATES) || starts_with_escape(text, LOW_SURROGATES)
}

fn starts_with_surrogate_pair(text: &[u8]) -> bool {
    starts_with_escape(text, HIGH_SURROGATES)
        && starts_with_escape(&text[ESCAPE_LENGTH..], LOW_SURROGATES)
}

/// Whether the text starts with an escape such as `\ud83d`, whose code unit is one of `units`.
fn starts_with_escape(text: &[u8], units: RangeInclusive<u16>) -> bool {
    let Some([b'\\', b'u', digits @ ..]) = text.first_chunk::<ESCAPE_LENGTH>() else {
        return false;
    };
    let Ok(digits) = str::from_utf8(digits) else {
        return false;
    };
    u16::from_str_radix(digits, 16).is_ok_and(|unit| units.contains(&unit))
}
