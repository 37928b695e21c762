//! JSON objects. Values are kept as they were written, so no number loses a digit.
//!
//! A *path* names a value by the keys and indices that lead to it, as `choices.0.text` does. A
//! header's *own* columns are the keys at the top that are written to the output. Its *nested*
//! columns are other paths, which are only read.

use std::borrow::Cow;
use std::ops::Range;
use std::{fmt, iter};

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::python_json::as_strict_json;
use super::{Header, Records};
use crate::read::board::{MAX_DEPTH, too_deep};

/// How many characters of serde_json's message are shown. It may quote a long value.
const MAX_CAUSE_LENGTH: usize = 80;

/// A JSON string, which is borrowed unless it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// A JSON object whose values have been checked, but not parsed.
#[derive(Default)]
pub(crate) struct Object<'a> {
    /// Each key with its value as it is written, in order.
    pub(crate) members: Vec<(Cow<'a, str>, &'a [u8])>,
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object::default())
    }
}

/// An empty object is its own visitor, and collects the members that it is shown.
impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Text(key), value)) = map.next_entry::<Text, &RawValue>()? {
            self.members.push((key, value.get().as_bytes()));
        }
        Ok(self)
    }
}

impl<'a> Object<'a> {
    /// Reads an object, which may have Python's `NaN`, `Infinity` and lone surrogates.
    pub(crate) fn read(text: &'a [u8]) -> Result<Self, String> {
        if is_too_deep(text) {
            return Err(too_deep());
        }
        if let Ok(object) = serde_json::from_slice(text) {
            return Ok(object);
        }
        let strict = as_strict_json(text);
        let object: Object = serde_json::from_slice(&strict).map_err(not_an_object)?;
        // The values are taken from the text as it was written, and not from the strict copy.
        let mut members = Vec::with_capacity(object.members.len());
        for (key, value) in object.members {
            members.push((key.into_owned().into(), &text[place_in(&strict, value)]));
        }
        Ok(Self { members })
    }
}

fn not_an_object(error: serde_json::Error) -> String {
    let message = error.to_string();
    // serde_json counts lines within the object, and those are not the lines of the file.
    let cause = match message.rsplit_once(" at line") {
        Some((cause, _)) => cause,
        None => &message,
    };
    let cause: String = cause.chars().take(MAX_CAUSE_LENGTH).collect();
    format!("not a JSON object: {cause}, at column {}", error.column())
}

/// The items of a JSON array, as they are written. `None` if the text is no array.
pub(crate) fn json_items(text: &[u8]) -> Option<Vec<&[u8]>> {
    if !text.trim_ascii_start().starts_with(b"[") || is_too_deep(text) {
        return None;
    }
    let strict = as_strict_json(text);
    let items: Vec<&RawValue> = serde_json::from_slice(&strict).ok()?;
    let as_written = |item: &RawValue| &text[place_in(&strict, item.get().as_bytes())];
    Some(items.into_iter().map(as_written).collect())
}

/// Adds the object in `line`, which was at `span` in its chunk. A line that is no object is marked
/// as a fault.
pub(super) fn parse(line: &[u8], span: &Range<usize>, header: &Header, records: &mut Records) {
    let object = match Object::read(line) {
        Ok(object) => object,
        Err(cause) => {
            records.push(span.clone(), b"", iter::empty());
            records.mark_fault(cause);
            return;
        }
    };
    let mut fields = Vec::with_capacity(object.members.len());
    for (key, value) in object.members {
        let mut has_own_column = false;
        if let Some(column) = header.column_of_path(&key) {
            fields.push((column, place_in(line, value)));
            // A key that matched a nested column, or an own one in another letter case, is read
            // into that column. It still counts as a new key.
            has_own_column = !header.is_nested(column) && header.names()[column] == key.as_bytes();
        }
        if !has_own_column {
            records.mark_new_key(key.to_string());
        }
        find_nested(&key, value, line, header, &mut fields);
    }
    records.push(span.clone(), line, fields.into_iter());
}

/// Where a `value` is in the `line` that it is a part of. Its address tells that.
pub(super) fn place_in(line: &[u8], value: &[u8]) -> Range<usize> {
    let start = value.as_ptr().addr() - line.as_ptr().addr();
    start..start + value.len()
}

/// The members of an object by their keys, or the items of an array by their indices.
fn children(value: &[u8]) -> Vec<(Cow<'_, str>, &[u8])> {
    if value.starts_with(b"{") {
        return Object::read(value).unwrap_or_default().members;
    }
    let items = json_items(value).unwrap_or_default();
    items
        .into_iter()
        .enumerate()
        .map(|(index, item)| (index.to_string().into(), item))
        .collect()
}

/// Whether the value called `name` has anything at `path`, which is a name such as `name.key.0`.
pub(super) fn has_path(name: &str, value: &[u8], path: &str) -> bool {
    if path == name {
        return true;
    }
    let after_name = path.strip_prefix(name);
    let Some(inner_path) = after_name.and_then(|rest| rest.strip_prefix('.')) else {
        return false;
    };
    children(value)
        .iter()
        .any(|(key, child)| has_path(key, child, inner_path))
}

/// Calls `visit` with the path and the value of each field within the `value` called `name`, such
/// as `name.key`. It goes into objects at any depth, but an array is one field.
pub(super) fn visit_nested(name: &str, value: &[u8], visit: &mut dyn FnMut(&str, &[u8])) {
    if !value.starts_with(b"{") {
        return;
    }
    for (key, child) in children(value) {
        let path = format!("{name}.{key}");
        if child.starts_with(b"{") {
            visit_nested(&path, child, visit);
        } else {
            visit(&path, child);
        }
    }
}

/// Adds to `fields` each nested column of the header that is within the `value` called `name`, with
/// the place of its text in `line`.
#[inline]
pub(super) fn find_nested(
    name: &str,
    value: &[u8],
    line: &[u8],
    header: &Header,
    fields: &mut Vec<(usize, Range<usize>)>,
) {
    if !header.has_fields_within(name) {
        return;
    }
    for (key, child) in children(value) {
        let path = format!("{name}.{key}");
        if let Some(column) = header.column_of_path(&path)
            && header.is_nested(column)
        {
            fields.push((column, place_in(line, child)));
        }
        find_nested(&path, child, line, header, fields);
    }
}

/// Whether brackets are nested more than [`MAX_DEPTH`] deep. serde_json sets no limit of its own
/// inside a raw value.
fn is_too_deep(text: &[u8]) -> bool {
    if text.len() <= MAX_DEPTH {
        return false;
    }
    // Counting the brackets is far quicker than following the strings.
    let mut brackets = memchr::memchr2_iter(b'[', b'{', text);
    if brackets.nth(MAX_DEPTH).is_none() {
        return false;
    }
    let mut depth = 0_usize;
    let mut is_in_string = false;
    let mut is_escaped = false;
    for &byte in text {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            b'[' | b'{' if !is_in_string => depth += 1,
            b']' | b'}' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return true;
        }
    }
    false
}

/// A JSON value as text: a string's content, nothing for `null`, and anything else as written. A
/// lone surrogate becomes U+FFFD.
pub(crate) fn json_text(value: &[u8]) -> Cow<'_, [u8]> {
    match value {
        b"null" => Cow::default(),
        [b'"', text @ .., b'"'] if !text.contains(&b'\\') => text.into(),
        [b'"', ..] => match unescaped(value) {
            Some(text) => text.into_bytes().into(),
            None => value.into(),
        },
        _ => value.into(),
    }
}

/// The content of a JSON string, if it is a valid one but for any lone surrogates.
fn unescaped(string: &[u8]) -> Option<String> {
    if let Ok(text) = serde_json::from_slice(string) {
        return Some(text);
    }
    serde_json::from_slice(&as_strict_json(string)).ok()
}
