//! JSON objects. Values are kept as they were written, so no number loses a digit.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Header, Records};
use crate::io::board::{MAX_DEPTH, too_deep};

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
    pub(crate) fn read(line: &'a [u8]) -> Result<Self, String> {
        if is_too_deep(line) {
            return Err(too_deep());
        }
        serde_json::from_slice(line).map_err(|error| {
            let cause = error.to_string();
            let cause: String =
                cause.rsplit_once(" at line").map_or(&*cause, |(cause, _)| cause).chars().take(80).collect();
            format!("not a JSON object: {cause}, at column {}", error.column())
        })
    }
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
        match header.find_exact(key.as_bytes()) {
            Some(column) => fields.push((column, place_in(line, value))),
            None => records.mark_new_key(key.to_string()),
        }
        find_nested(&key, value, line, header, &mut fields);
    }
    records.push(span.clone(), line, fields.into_iter());
}

/// A value borrows from its line, so its address tells where it is.
fn place_in(line: &[u8], value: &[u8]) -> Range<usize> {
    let start = value.as_ptr().addr() - line.as_ptr().addr();
    start..start + value.len()
}

/// Visits each field that is nested in the value called `name`, with its own name, such as `name.key`.
pub(super) fn visit_nested(name: &str, value: &[u8], visit: &mut dyn FnMut(&str, &[u8])) {
    let object = value.starts_with(b"{").then(|| Object::read(value).ok()).flatten();
    for (key, value) in object.unwrap_or_default().members {
        let name = format!("{name}.{key}");
        if value.starts_with(b"{") { visit_nested(&name, value, visit) } else { visit(&name, value) }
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
    if header.is_nested(header.len().saturating_sub(1)) {
        visit_nested(name, value, &mut |name, value| {
            let column = header.find_exact(name.as_bytes()).filter(|&column| header.is_nested(column));
            fields.extend(column.map(|column| (column, place_in(line, value))));
        });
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
    line.len() > MAX_DEPTH && line.iter().any(deepens)
}

/// A JSON value as text: a string's content, nothing for `null`, and anything else as written.
pub(crate) fn json_text(value: &[u8]) -> Cow<'_, [u8]> {
    if let [b'"', text @ .., b'"'] = value
        && !text.contains(&b'\\')
    {
        return text.into();
    }
    match value.starts_with(b"\"").then(|| serde_json::from_slice(value)) {
        Some(Ok(Text(Cow::Borrowed(text)))) => text.as_bytes().into(),
        Some(Ok(Text(Cow::Owned(text)))) => text.into_bytes().into(),
        _ if value == b"null" => Cow::default(),
        _ => value.into(),
    }
}
