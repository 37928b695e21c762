//! JSON Lines. Values are kept as they were written, so no number loses a digit.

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

/// Adds the object at `span` of `text`. A line that is no object is marked as a fault.
pub(super) fn parse(text: &[u8], span: &Range<usize>, header: &Header, records: &mut Records) {
    let line = &text[span.clone()];
    let object = match Object::read(line) {
        Ok(object) => object,
        Err(cause) => {
            records.push(span.clone(), b"", std::iter::empty());
            return records.mark_fault(cause);
        }
    };
    let mut fields = Vec::with_capacity(object.members.len());
    for (key, value) in object.members {
        // A value borrows from the line, so its address tells where it is.
        let start = value.as_ptr().addr() - line.as_ptr().addr();
        match header.find_exact(key.as_bytes()) {
            Some(column) => fields.push((column, start..start + value.len())),
            None => records.mark_new_key(key.into()),
        }
    }
    records.push(span.clone(), line, fields.into_iter());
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
    match value.starts_with(b"\"").then(|| serde_json::from_slice(value)) {
        Some(Ok(Text(Cow::Borrowed(text)))) => text.as_bytes().into(),
        Some(Ok(Text(Cow::Owned(text)))) => text.into_bytes().into(),
        _ if value == b"null" => Cow::default(),
        _ => value.into(),
    }
}
