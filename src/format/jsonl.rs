//! JSON Lines. Values are kept as they were written, so no number loses a digit.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::board::{MAX_DEPTH, too_deep};
use super::cases::StrayKey;
use super::delimited::push_fields;
use super::lines::cut_lines;
use super::{Cases, Cut, Flaw, Pick, Reader};

pub(super) struct Jsonl {
    /// The keys that are columns.
    pub(super) keys: Vec<String>,
    /// The key of the board, or the keys of its cells, by their place in `keys`.
    pub(super) board: Vec<usize>,
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's keys and raw values, in order.
pub(crate) struct Object<'a>(pub(crate) Vec<(Cow<'a, str>, &'a [u8])>);

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Text(key), value)) = map.next_entry::<Text, &RawValue>()? {
            self.0.push((key, value.get().as_bytes()));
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

    /// The keys of some objects, in order of first sight.
    pub(crate) fn keys(objects: &[Self]) -> Vec<String> {
        let (members, mut known) =
            (objects.iter().flat_map(|object| &object.0), foldhash::HashSet::default());
        members.filter(|(key, _)| known.insert(&**key)).map(|(key, _)| key.to_string()).collect()
    }

    pub(crate) fn get(&self, key: &str) -> &'a [u8] {
        self.0.iter().rfind(|(name, _)| name == key).map_or(&[], |(_, value)| value)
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

/// A raw value as text: a string's content, nothing for `null`, and anything else as written.
pub(crate) fn json_text(value: &[u8]) -> Cow<'_, [u8]> {
    match value.starts_with(b"\"").then(|| serde_json::from_slice(value)) {
        Some(Ok(Text(Cow::Borrowed(text)))) => text.as_bytes().into(),
        Some(Ok(Text(Cow::Owned(text)))) => text.into_bytes().into(),
        _ if value == b"null" => Cow::default(),
        _ => value.into(),
    }
}

impl Reader for Jsonl {
    fn cut(&self, text: &[u8], _: bool) -> Result<Cut, Flaw> {
        cut_lines(text)
    }

    fn parse(&self, cut: &Cut, pick: Pick, cases: &mut Cases) {
        for span in pick.of(&cut.spans) {
            let line = &cases.text[span.clone()];
            let object = Object::read(line);
            cases.objects.push(if object.is_ok() { span.clone() } else { 0..0 });
            for key in &self.keys {
                cases.fields.push_field(object.as_ref().map_or(&[], |object| object.get(key)));
            }
            match object {
                Ok(object) => self.push(&object, span.start, cases),
                Err(cause) => cases.push_fault(cause, line, span.start),
            }
        }
    }
}

impl Jsonl {
    fn push(&self, object: &Object, offset: usize, cases: &mut Cases) {
        for (key, _) in object.0.iter().filter(|(key, _)| !self.keys.iter().any(|known| known == key)) {
            let stray =
                StrayKey { case: cases.boards.len(), line: cases.line_at(offset), key: key.to_string() };
            cases.stray_keys.push(stray);
        }
        let keys = || self.board.iter().map(|&column| &self.keys[column]);
        if let Some(key) = keys().find(|key| object.get(key).is_empty()) {
            return cases.push_fault(format!("the object has no {key:?}"), &[], offset);
        }
        let values: Vec<_> = keys().map(|key| json_text(object.get(key))).collect();
        push_fields(values.iter().map(AsRef::as_ref), offset, cases);
    }
}
