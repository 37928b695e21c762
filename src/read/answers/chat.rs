//! The assistant's words in a chat, in the forms that the usual APIs and libraries save.
//!
//! A *message* is an object with a speaker and some content, which is a text or a list of *parts*,
//! such as text, images and thinking. A *record* is any other object, such as
//! `{"prompt": "...", "response": "..."}`.

use std::borrow::Cow;

use super::json_value::{Item, Value, member};
use super::replies::Reply;
use crate::read::{Object, json_text};

/// The keys under which a message has its speaker.
const ROLE_KEYS: [&str; 2] = ["role", "from"];
/// The keys under which a message has its text.
const CONTENT_KEYS: [&str; 3] = ["content", "value", "parts"];
const ASSISTANT_ROLES: [&str; 4] = ["assistant", "model", "gpt", "ai"];
const OTHER_ROLES: [&str; 4] = ["user", "human", "system", "tool"];
/// The keys under which a record has words that are no reply.
const OTHER_WORDS_KEYS: [&str; 2] = ["prompt", "reasoning_content"];
/// The keys under which a record with such words has its reply.
const REPLY_KEYS: [&str; 6] = [
    "completion",
    "response",
    "reply",
    "content",
    "output",
    "generated_text",
];
/// The keys under which a record or a choice of an API's response wraps its reply.
const WRAPPER_KEYS: [&str; 3] = ["messages", "message", "text"];

/// The reply that one JSON value is.
pub(super) fn reply_in(json: &[u8]) -> Reply<'static> {
    let text = json_text(json);
    // A chat may itself be stored as a string.
    let spoken = match Value::parse(&text) {
        Some(Value::List(items)) => reply_in_list(&items),
        Some(Value::Object(object)) => reply_in_object(&object),
        None => None,
    };
    spoken.unwrap_or_else(|| Reply::as_written(text.into_owned().into()))
}

/// The reply in a message, or in a record that wraps one. `None` for any other object.
pub(super) fn reply_in_object(object: &Object) -> Option<Reply<'static>> {
    if role_of(object).is_some() {
        return Some(assistants_messages(std::slice::from_ref(object)));
    }
    let wrapped = member(object, &WRAPPER_KEYS);
    if member(object, &OTHER_WORDS_KEYS).is_none() {
        return wrapped.map(reply_in);
    }
    match member(object, &REPLY_KEYS).or(wrapped) {
        Some(reply) => Some(reply_in(reply)),
        None => Some(without_other_words(object)),
    }
}

/// The reply in a list of messages, or in a list of one message's parts. `None` for any other list.
pub(super) fn reply_in_list(items: &[Item]) -> Option<Reply<'static>> {
    let objects: Vec<Object> = items
        .iter()
        .filter_map(|item| item.as_object().or_else(|| message_in_pair(item)))
        .collect();
    if objects.iter().any(|object| role_of(object).is_some()) {
        return Some(assistants_messages(&objects));
    }
    let are_parts = objects.iter().all(|part| member(part, &["type"]).is_some());
    if are_parts && objects.iter().any(|part| text_of(part).is_some()) {
        return Some(Reply::Text(joined_parts(items).into()));
    }
    None
}

/// A record as JSON text, without its prompt and its reasoning. This stands for the reply of a
/// record that has it under none of the known keys.
fn without_other_words(record: &Object) -> Reply<'static> {
    let mut members = Vec::new();
    for (key, value) in &record.members {
        if !OTHER_WORDS_KEYS.contains(&key.as_ref()) {
            members.push([format!("{key:?}: ").as_bytes(), value].concat());
        }
    }
    let members = members.join(b", ".as_slice());
    let json = [b"{", members.as_slice(), b"}"].concat();
    Reply::as_written(json.into())
}

/// The message that a pair such as `["user", "Solve it."]` is.
fn message_in_pair<'a>(item: &Item<'a>) -> Option<Object<'a>> {
    let [role, content] = item.as_pair()?;
    if !is_known_role(role.json) {
        return None;
    }
    let members = vec![("role".into(), role.json), ("content".into(), content.json)];
    Some(Object { members })
}

fn is_known_role(json: &[u8]) -> bool {
    let role = json_text(json);
    is_one_of(&role, &ASSISTANT_ROLES) || is_one_of(&role, &OTHER_ROLES)
}

fn is_one_of(role: &[u8], names: &[&str]) -> bool {
    names
        .iter()
        .any(|name| role.eq_ignore_ascii_case(name.as_bytes()))
}

/// Who speaks a message. `None` if the object is no message.
fn role_of<'a>(object: &Object<'a>) -> Option<Cow<'a, [u8]>> {
    // A move may be an object with `from` too, but has no content.
    if member(object, &["role"]).is_none() && member(object, &CONTENT_KEYS).is_none() {
        return None;
    }
    let role = match member(object, &ROLE_KEYS) {
        Some(role) => role,
        // LangChain has the speaker under `type`, where a part of a message has its kind.
        None => member(object, &["type"]).filter(|kind| is_known_role(kind))?,
    };
    let is_string = role.starts_with(b"\"");
    is_string.then(|| json_text(role))
}

fn is_of_assistant(message: &Object) -> bool {
    role_of(message).is_some_and(|role| is_one_of(role.trim_ascii(), &ASSISTANT_ROLES))
}

/// What the assistant has said in these messages.
fn assistants_messages(messages: &[Object]) -> Reply<'static> {
    let spoken = messages.iter().filter(|message| is_of_assistant(message));
    Reply::Chat(spoken.map(content_of).collect())
}

/// The text of a message, if it has any content.
fn content_of(message: &Object) -> Option<Vec<u8>> {
    let content = member(message, &CONTENT_KEYS)?;
    Some(match Value::parse(content) {
        Some(Value::List(parts)) => joined_parts(&parts),
        Some(Value::Object(part)) => json_text(text_of(&part).unwrap_or(content)).into_owned(),
        None => json_text(content).into_owned(),
    })
}

/// The text of a part, as JSON, unless it is an image, a tool's call or the model's thinking.
fn text_of<'a>(part: &Object<'a>) -> Option<&'a [u8]> {
    let kind = member(part, &["type"]).map(json_text).unwrap_or_default();
    let is_thinking = kind.starts_with(b"think")
        || kind.starts_with(b"reason")
        || member(part, &["thought"]) == Some(b"true");
    if is_thinking {
        return None;
    }
    member(part, &["text"])
}

/// The texts of a message's parts, each on a line of its own.
fn joined_parts(parts: &[Item]) -> Vec<u8> {
    let mut texts = Vec::new();
    for part in parts {
        let json = match part.as_object() {
            Some(object) => text_of(&object),
            None => Some(part.json),
        };
        if let Some(json) = json {
            texts.push(json_text(json));
        }
    }
    texts.join(&b'\n')
}
