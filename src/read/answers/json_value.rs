//! The JSON in a cell of answers. Lists within lists are taken apart in one pass, so the time does
//! not grow with their depth.

use crate::read::{Object, json_items};

/// A JSON list or object, with its parts as they are written.
pub(super) enum Value<'a> {
    List(Vec<Item<'a>>),
    Object(Object<'a>),
}

/// An item of a list.
pub(super) struct Item<'a> {
    pub(super) json: &'a [u8],
    /// Its own items, if it is a list too.
    pub(super) items: Option<Vec<Item<'a>>>,
}

impl<'a> Value<'a> {
    /// `None` for a value of any other kind, and for text that is no JSON.
    pub(super) fn parse(json: &'a [u8]) -> Option<Self> {
        match json.first()? {
            b'[' => {
                let items = json_items(json)?.into_iter().map(Item::of);
                Some(Self::List(items.collect()))
            }
            b'{' => Object::read(json).ok().map(Self::Object),
            _ => None,
        }
    }
}

impl<'a> Item<'a> {
    /// The item that some `json` is, with any lists within it taken apart. It must be valid, and
    /// within the parser's limit on depth, as `take_list` checks nothing and recurses.
    fn of(mut json: &'a [u8]) -> Self {
        if json.starts_with(b"[") {
            return take_list(&mut json);
        }
        Self { json, items: None }
    }

    /// Its two items, if it is a list of two.
    pub(super) fn as_pair(&self) -> Option<&[Self; 2]> {
        self.items.as_deref()?.try_into().ok()
    }

    pub(super) fn as_object(&self) -> Option<Object<'a>> {
        if !self.json.starts_with(b"{") {
            return None;
        }
        Object::read(self.json).ok()
    }
}

/// Takes the list off the front of some valid JSON.
fn take_list<'a>(rest: &mut &'a [u8]) -> Item<'a> {
    let start = *rest;
    *rest = &rest[1..];
    let mut items = Vec::new();
    loop {
        *rest = rest.trim_ascii_start();
        match rest[0] {
            b']' => break,
            b',' => *rest = &rest[1..],
            b'[' => items.push(take_list(rest)),
            _ => {
                let (json, after) = rest.split_at(item_length(rest));
                *rest = after;
                items.push(Item {
                    json: json.trim_ascii_end(),
                    items: None,
                });
            }
        }
    }
    *rest = &rest[1..];
    Item {
        json: &start[..start.len() - rest.len()],
        items: Some(items),
    }
}

/// How many bytes come before the comma or bracket that ends the first item of some valid JSON.
fn item_length(json: &[u8]) -> usize {
    let mut depth = 0;
    let mut is_in_string = false;
    let mut at = 0;
    loop {
        match json[at] {
            // The next byte is escaped, and may be a quote.
            b'\\' => at += 1,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b',' | b']' if depth == 0 => return at,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

/// The value under the first of these keys that has one. Parquet gives `null` for a key that an
/// object lacks.
pub(super) fn member<'a>(object: &Object<'a>, keys: &[&str]) -> Option<&'a [u8]> {
    for wanted in keys {
        // Of a repeated key, the last value counts.
        if let Some(&(_, value)) = object.members.iter().rfind(|(key, _)| key == wanted)
            && value != b"null"
        {
            return Some(value);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asserts that each list within an item has the items that the JSON parser finds in its text.
    fn assert_split_as_json(item: &Item) {
        let Some(items) = &item.items else {
            assert_eq!(json_items(item.json), None);
            return;
        };
        let texts = items.iter().map(|item| item.json).collect();
        assert_eq!(json_items(item.json), Some(texts));
        for item in items {
            assert_split_as_json(item);
        }
    }

    #[test]
    fn lists_within_lists_have_the_items_of_their_text() {
        let deep = format!("{}1{}", "[[], ".repeat(100), "]".repeat(100));
        for json in [
            "[]",
            "[ [ ] ,\n[\t1 , -2.5e3 ] ]",
            r#"[["a], [b", "\"]", "\\"], [[null, NaN], true]]"#,
            r#"[[{"a": [1, {"b": "}]"}], "c": 2} , {}], "\ud83d"]"#,
            &deep,
        ] {
            assert_split_as_json(&Item::of(json.as_bytes()));
        }
    }
}
