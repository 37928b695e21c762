//! Lists and dicts as Python prints them, which is how pandas saves them in CSV.

use regex::bytes::Captures;

use crate::base::patterns::patterns;

patterns! {
    /// One token of a literal.
    TOKEN = concat!(
        // A string in either kind of quotes.
        r#"(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*""#,
        // The start and the end of the wrapping of a NumPy array.
        r"|array\(|,\s*dtype=[^)]*\)",
        // A word or a number, or else any character but a space.
        r"|[\w.+-]+|\S",
    );
    /// What a string may hold that JSON spells differently: a character by its code, or a quote.
    /// Any other escape matches too, to be kept whole.
    ESCAPE = r#"(?s-i)\\x[0-9a-f]{2}|\\U[0-9a-f]{8}|\\.|""#;
}

/// The JSON for one of Python's values. If `literal` is no such value, the result is not valid
/// JSON.
pub(super) fn to_json(literal: &[u8]) -> Vec<u8> {
    let mut json = Vec::with_capacity(literal.len());
    for token in TOKEN.find_iter(literal) {
        let token = token.as_bytes();
        let is_wrapping = token == b"array(" || token.ends_with(b")");
        if is_wrapping {
            continue;
        }
        // NumPy prints no commas between the items of an array.
        let follows_value = json.last().is_some_and(|last| !b"[{,:".contains(last));
        let starts_value = !b"]},:".contains(&token[0]);
        if follows_value && starts_value {
            json.push(b',');
        }
        match token {
            [b'\'' | b'"', text @ .., _] => {
                json.push(b'"');
                json.extend_from_slice(&ESCAPE.replace_all(text, as_in_json));
                json.push(b'"');
            }
            b"None" | b"nan" => json.extend_from_slice(b"null"),
            b"True" => json.extend_from_slice(b"true"),
            b"False" => json.extend_from_slice(b"false"),
            _ => json.extend_from_slice(token),
        }
    }
    json
}

/// A match of [`ESCAPE`], as JSON spells it.
fn as_in_json(escape: &Captures) -> Vec<u8> {
    match &escape[0] {
        b"\"" => br#"\""#.to_vec(),
        br"\'" => b"'".to_vec(),
        [b'\\', b'x', digits @ ..] => [br"\u00", digits].concat(),
        // Python escapes only characters that cannot be printed, and those are no part of an
        // answer.
        [b'\\', b'U', ..] => br"\ufffd".to_vec(),
        other => other.to_vec(),
    }
}
