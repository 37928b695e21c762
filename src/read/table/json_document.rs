//! One JSON document, cut into its records as it streams by.
//!
//! serde_json cannot stop within an array and go on later, so the end of each value is found here
//! by its brackets and quotes alone. Whether the value is valid is left to the worker that parses
//! it.
//!
//! `is_last` says that the input ends with `text`, so that an unfinished value is a flaw.

use std::ops::Range;

use super::json_cases::is_record;
use super::shared::json_string;
use crate::base::error::JsonError;
use crate::read::chunk::{Cut, Flaw};
use crate::read::scan::is_filler;

/// Where a value is, or `None` if there is no more or more text must be seen.
type NextValue = Result<Option<Range<usize>>, Flaw>;

/// The length of the string that `text` starts with, if it ends there.
fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        // The backslash is passed over with the byte that it escapes.
        at += 2;
    }
}

/// The length of the value that `text` starts with, if it ends there.
pub(super) fn value_length(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    let mut depth = 0_usize;
    loop {
        match *text.get(at)? {
            // This goes to the closing quote, and the end of the loop steps past it.
            b'"' => at += string_length(&text[at..])? - 1,
            b'[' | b'{' => depth += 1,
            // A value with no brackets ends before whatever follows it.
            b']' | b'}' | b',' | ..=b' ' if depth == 0 => return Some(at),
            b']' | b'}' if depth == 1 => return Some(at + 1),
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

/// Where the text from `at` on has something other than spaces.
pub(super) fn skip_spaces(text: &[u8], at: usize) -> usize {
    text.len() - text[at..].trim_ascii_start().len()
}

/// The value at `start`, or `None` if more text must be seen.
fn value_at(text: &[u8], start: usize, is_last: bool) -> NextValue {
    match value_length(&text[start..]) {
        Some(0) => Err(Flaw::at(start, JsonError::MissingValue)),
        Some(length) => Ok(Some(start..start + length)),
        None if is_last => Err(Flaw::at(start.min(text.len() - 1), JsonError::CutShort)),
        None => Ok(None),
    }
}

/// Cuts one value after another, until `next_from` finds no more. That is given the place of the
/// first byte after the last value that is no space.
fn cut(text: &[u8], next_from: impl Fn(usize) -> NextValue) -> Result<Cut, Flaw> {
    let mut spans = Vec::new();
    let mut end = 0;
    loop {
        match next_from(skip_spaces(text, end)) {
            Ok(Some(span)) => {
                end = span.end;
                spans.push(span);
            }
            Ok(None) => break,
            // The values before a flaw are taken first.
            Err(_) if !spans.is_empty() => break,
            Err(flaw) => return Err(flaw),
        }
    }
    // An unfinished value is held to the limit on length only when no whole one precedes it.
    let measured = if end > 0 { &text[..end] } else { text };
    Cut::of_spans(spans, end).within_limit(measured)
}

/// Finds the whole values that follow each other.
pub(super) fn cut_values(text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
    cut(text, |at| {
        if at == text.len() {
            return Ok(None);
        }
        value_at(text, at, is_last)
    })
}

/// Finds the whole items of an array. The cut ends right after an item, so the next text starts
/// with its `,` or with the `]`. The `]` is never cut, so the last text of an input shows whether
/// the array is closed.
pub(super) fn cut_items(text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
    cut(text, |at| next_item(text, at, is_last))
}

/// The item of an array that follows the `[` or `,` at `at`.
fn next_item(text: &[u8], at: usize, is_last: bool) -> NextValue {
    let has_separator = matches!(text.get(at), Some(b'[' | b','));
    let start = skip_spaces(text, at + usize::from(has_separator));
    let is_padding = |&byte: &u8| byte.is_ascii_whitespace() || is_filler(byte);
    match &text[start..] {
        [b']', rest @ ..] if rest.iter().all(is_padding) => Ok(None),
        [b']', ..] => Err(Flaw::at(start, JsonError::TextAfterArray)),
        [_, ..] if !has_separator => Err(Flaw::at(start, JsonError::MissingComma)),
        _ => value_at(text, start, is_last),
    }
}

/// Finds the whole members of an object that are records, each with its key. The object is known to
/// be valid.
pub(super) fn cut_records(text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
    let members = cut(text, |at| next_member(text, at, is_last))?;
    Ok(members.retain(text, |member| {
        split_member(member).is_some_and(|(key, value)| is_record(key, value))
    }))
}

/// The member of an object that follows the `{` or `,` at `at`, from its key to its value's end.
fn next_member(text: &[u8], at: usize, is_last: bool) -> NextValue {
    let has_separator = matches!(text.get(at), Some(b'{' | b','));
    let start = skip_spaces(text, at + usize::from(has_separator));
    let Some((_, from_value)) = split_member(&text[start..]) else {
        return Ok(None);
    };
    let value = value_at(text, text.len() - from_value.len(), is_last)?;
    Ok(value.map(|value| start..value.end))
}

/// The key that some text starts with, as it is written, and the text from its value on.
fn split_member(text: &[u8]) -> Option<(&[u8], &[u8])> {
    if !text.starts_with(b"\"") {
        return None;
    }
    let (key, after_key) = text.split_at(string_length(text)?);
    let after_colon = after_key.trim_ascii_start().strip_prefix(b":")?;
    Some((key, after_colon.trim_ascii_start()))
}

/// A member whose value is an object, as that object on one line, which is made in `object`. The
/// member's key becomes the first field, which is called `name_column`. So `"a": {"n": 1}` may
/// become `{"key":"a","n": 1}`.
pub(super) fn as_named_object<'a>(
    member: &[u8],
    name_column: &str,
    object: &'a mut Vec<u8>,
) -> &'a [u8] {
    let (key, value) = split_member(member).expect("the member was cut with its key");
    let after_opening_brace = &as_object(value, object)[1..];
    let is_empty = after_opening_brace.trim_ascii() == b"}";
    let mut name_field = json_string(name_column);
    name_field.push(b':');
    name_field.extend_from_slice(key);
    if !is_empty {
        name_field.push(b',');
    }
    // The new field goes right after the opening brace.
    object.splice(1..1, name_field);
    object
}

/// A value as an object on one line, which is made in `object`. A value that is no object is taken
/// for a board.
pub(super) fn as_object<'a>(value: &[u8], object: &'a mut Vec<u8>) -> &'a [u8] {
    object.clear();
    if value.is_empty() || value.starts_with(b"{") {
        write_on_one_line(value, object);
    } else {
        object.extend_from_slice(br#"{"board":"#);
        write_on_one_line(value, object);
        object.push(b'}');
    }
    object
}

/// Appends a value without its line breaks and the spaces around them. That changes no string,
/// because JSON allows only escaped line breaks there.
pub(super) fn write_on_one_line(value: &[u8], out: &mut Vec<u8>) {
    let mut rest = value;
    while let Some(end) = memchr::memchr2(b'\n', b'\r', rest) {
        out.extend_from_slice(rest[..end].trim_ascii_end());
        rest = rest[end..].trim_ascii_start();
        // Two numbers with no comma between them must not become one.
        let is_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
        if is_word(out.last()) && is_word(rest.first()) {
            out.push(b' ');
        }
    }
    out.extend_from_slice(rest);
}
