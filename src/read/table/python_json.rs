//! The JSON that Python writes, which has three things that the standard forbids.

use std::borrow::Cow;
use std::ops::RangeInclusive;

/// Python's words for numbers, each with a number of the same length. `-Infinity` keeps its sign.
const NUMBER_WORDS: [(&[u8], &[u8]); 2] = [(b"NaN", b"0.0"), (b"Infinity", b"0.000000")];
const HIGH_SURROGATES: RangeInclusive<u16> = 0xD800..=0xDBFF;
const LOW_SURROGATES: RangeInclusive<u16> = 0xDC00..=0xDFFF;
const REPLACEMENT: &[u8] = br"\ufffd";

/// The text with a number for each `NaN` and `Infinity`, and U+FFFD for each lone surrogate. Nothing changes its
/// length, so a value is in the same place in both texts.
pub(super) fn as_strict_json(text: &[u8]) -> Cow<'_, [u8]> {
    let mut strict = Cow::Borrowed(text);
    let mut is_in_string = false;
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        let rest = &text[at..];
        let mut length = 1;
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_surrogate_pair(rest) => length = 2 * REPLACEMENT.len(),
            b'\\' if is_escape_of(HIGH_SURROGATES, rest) || is_escape_of(LOW_SURROGATES, rest) => {
                length = REPLACEMENT.len();
                strict.to_mut()[at..at + length].copy_from_slice(REPLACEMENT);
            }
            b'\\' => length = 2,
            b'N' | b'I' if !is_in_string => {
                if let Some((_, number)) =
                    NUMBER_WORDS.iter().find(|(word, _)| rest.starts_with(word))
                {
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

/// Whether the text starts with an escape such as `\ud83d`, whose code unit is one of `units`.
fn is_escape_of(units: RangeInclusive<u16>, text: &[u8]) -> bool {
    let Some([b'\\', b'u', digits @ ..]) = text.first_chunk::<6>() else {
        return false;
    };
    let unit = str::from_utf8(digits)
        .ok()
        .and_then(|digits| u16::from_str_radix(digits, 16).ok());
    unit.is_some_and(|unit| units.contains(&unit))
}

fn is_surrogate_pair(text: &[u8]) -> bool {
    is_escape_of(HIGH_SURROGATES, text) && is_escape_of(LOW_SURROGATES, &text[REPLACEMENT.len()..])
}
