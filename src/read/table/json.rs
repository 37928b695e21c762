//! JSON objects. Values are kept as they were written, so no number loses a digit.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::python_json::as_strict_json;
use super::{Header, Records};
use crate::read::board::{MAX_DEPTH, too_deep};

/// A JSON string, which is borrowed unless it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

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
        let as_written = |(key, value): (Cow<str>, &[u8])| {
            (key.into_owned().into(), &text[place_in(&strict, value)])
        };
        Ok(Self {
            members: object.members.into_iter().map(as_written).collect(),
        })
    }
}

fn not_an_object(error: serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message
        .rsplit_once(" at line")
        .map_or(&*message, |(cause, _)| cause);
    let cause: String = cause.chars().take(80).collect();
    format!("not a JSON object: {cause}, at column {}", error.column())
}

/// The items of a JSON array, as they are written. `None` if the text is no array.
pub(crate) fn json_items(text: &[u8]) -> Option<Vec<&[u8]>> {
    if !text.trim_ascii_start().starts_with(b"[") || is_too_deep(text) {
        return None;
    }
    let strict = as_strict_json(text);
    let items: Vec<&RawValue> = serde_json::from_slice(&strict).ok()?;
    Some(
        items
            .iter()
            .map(|item| &text[place_in(&strict, item.get().as_bytes())])
            .collect(),
    )
}

/// Adds the object in `line`, which was at `span` in its chunk. A line that is no object is marked as a fault.
pub(super) fn parse(line: &[u8], span: &Range<usize>, header: &Header, records: &mut Records) {
    let object = match Object::read(line) {
        Ok(object) => object,
        Err(cause) => {
            records.push(span.clone(), b"", std::iter::empty());
            return records.mark_fault(cause);
        }
    };
    let mut fields = Vec::with_capacity(object.members.len());
    for (key, value) in object.members {
        let column = header.column_of_path(&key);
        if let Some(column) = column {
            fields.push((column, place_in(line, value)));
        }
        if column.is_none_or(|column| {
            header.is_nested(column) || header.names()[column] != key.as_bytes()
        }) {
            records.mark_new_key(key.to_string());
        }
        find_nested(&key, value, line, header, &mut fields);
    }
    records.push(span.clone(), line, fields.into_iter());
}

/// A value borrows from its line, so its address tells where it is.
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
    match path.strip_prefix(name) {
        Some("") => true,
        Some(rest) if rest.starts_with('.') => children(value)
            .iter()
            .any(|(key, child)| has_path(key, child, &rest[1..])),
        _ => false,
    }
}

/// Visits each field that is nested in the value called `name`, with its own name, such as `name.key`.
/// An array is one field.
pub(super) fn visit_nested(name: &str, value: &[u8], visit: &mut dyn FnMut(&str, &[u8])) {
    if !value.starts_with(b"{") {
        return;
    }
    for (key, value) in children(value) {
        let name = format!("{name}.{key}");
        if value.starts_with(b"{") {
            visit_nested(&name, value, visit)
        } else {
            visit(&name, value)
        }
    }
}

/// Adds the column, and the place in `line`, of each field that is nested in a value and is in the header.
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

/// serde_json sets no limit on the nesting inside a raw value.
fn is_too_deep(line: &[u8]) -> bool {
    let (mut depth, mut is_in_string, mut is_escaped) = (0_usize, false, false);
    let deepens = |&byte: &u8| {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            b'[' | b'{' if !is_in_string => depth += 1,
            b']' | b'}' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_DEPTH
    };
    // Counting the brackets is far quicker than following the strings.
    let has_many_brackets = || {
        memchr::memchr2_iter(b'[', b'{', line)
            .nth(MAX_DEPTH)
            .is_some()
    };
    line.len() > MAX_DEPTH && has_many_brackets() && line.iter().any(deepens)
}

/// A JSON value as text: a string's content, nothing for `null`, and anything else as written. A lone surrogate
/// becomes U+FFFD.
pub(crate) fn json_text(value: &[u8]) -> Cow<'_, [u8]> {
    match value {
        b"null" => Cow::default(),
        [b'"', text @ .., b'"'] if !text.contains(&b'\\') => text.into(),
        [b'"', ..] => {
            let text = serde_json::from_slice::<String>(value);
            match text.or_else(|_| serde_json::from_slice(&as_strict_json(value))) {
                Ok(text) => text.into_bytes().into(),
                Err(_) => value.into(),
            }
        }
        _ => value.into(),
    }
}
