//! What a cell of answers holds: one reply, a chat, or a list of replies or chats.

use std::borrow::Cow;

use super::python_literal;
use crate::base::patterns::patterns;
use crate::engine::grade::is_one_move;
use crate::read::{Object, json_items, json_text};

/// The keys under which a message has its speaker and its text. The first of each is the usual one.
const ROLE_KEYS: [&str; 2] = ["role", "from"];
const CONTENT_KEYS: [&str; 3] = ["content", "value", "parts"];
const ASSISTANT_ROLES: [&str; 4] = ["assistant", "model", "gpt", "ai"];
const OTHER_ROLES: [&str; 4] = ["user", "human", "system", "tool"];
/// The keys under which a record has words that are no reply, and those under which it then has its reply.
const OTHER_WORDS_KEYS: [&str; 2] = ["prompt", "reasoning_content"];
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

patterns! {
    /// JSON, or what was meant to be, that has words of someone else than the assistant.
    OTHER_SPEAKER = r#"\A\s*[\[{](?s:.*)["']((role|from|type|speaker)["']\s*:\s*["']?(user|human|system)\b|prompt["']\s*:)"#;
}

/// One whole reply.
pub(super) enum Reply<'a> {
    Text(Cow<'a, [u8]>),
    /// A chat in which the assistant has not spoken.
    Absent,
    /// A chat that cannot be taken apart, so that the assistant's words cannot be told from the user's.
    BrokenChat,
}

impl<'a> Reply<'a> {
    /// The reply that some text is, in which no chat has been found.
    fn as_written(text: Cow<'a, [u8]>) -> Self {
        if OTHER_SPEAKER.is_match(&text) {
            Self::BrokenChat
        } else {
            Self::Text(text)
        }
    }
}

pub(super) enum Replies<'a> {
    One(Reply<'a>),
    /// There is at least one.
    List(Vec<Reply<'a>>),
}

/// What a column's answers are. A list of numbers is one answer as moves, and several as step counts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AnswerKind {
    Moves,
    Steps,
}

impl<'a> Replies<'a> {
    /// `cell` is a field as text. It is read alike in every format, so a change of format changes no grade.
    #[inline]
    pub(super) fn in_cell(cell: Cow<'a, [u8]>, kind: AnswerKind) -> Self {
        let text = cell.trim_ascii();
        if !matches!(text, [b'[' | b'{', ..]) {
            return Self::One(Reply::Text(cell));
        }
        let found = Value::parse(text)
            .map(|value| value.replies(kind))
            .or_else(|| {
                let json = python_literal::to_json(text);
                Value::parse(&json).map(|value| value.replies(kind))
            });
        found
            .flatten()
            .unwrap_or_else(|| Self::One(Reply::as_written(cell)))
    }

    pub(super) fn as_slice(&self) -> &[Reply<'a>] {
        match self {
            Self::One(reply) => std::slice::from_ref(reply),
            Self::List(replies) => replies,
        }
    }
}

/// A JSON array or object, with its parts as they are written.
enum Value<'a> {
    Array(Vec<&'a [u8]>),
    Object(Object<'a>),
}

impl<'a> Value<'a> {
    fn parse(json: &'a [u8]) -> Option<Self> {
        match json.first()? {
            b'[' => json_items(json).map(Self::Array),
            b'{' => Object::read(json).ok().map(Self::Object),
            _ => None,
        }
    }

    /// `None` if the value is an answer just as it is written, such as a list of moves.
    fn replies(&self, kind: AnswerKind) -> Option<Replies<'static>> {
        // A log may have the messages of a request beside the choices of its response.
        if let Self::Object(response) = self
            && let Some(choices) = member(response, &["choices"])
            && let Some(replies) = Value::parse(choices).and_then(|choices| choices.replies(kind))
        {
            return Some(replies);
        }
        if let Some(reply) = self.spoken_reply() {
            return Some(Replies::One(reply));
        }
        let Self::Array(items) = self else {
            return None;
        };
        if items.is_empty()
            || (kind == AnswerKind::Moves && items.iter().all(|item| is_move_item(item)))
        {
            return None;
        }
        let mut replies = Vec::new();
        for item in items {
            let inner_list = Value::parse(item).filter(|_| item.starts_with(b"["));
            match inner_list.and_then(|list| list.replies(kind)) {
                Some(Replies::List(inner)) => replies.extend(inner),
                _ => replies.push(reply_in(item)),
            }
        }
        Some(Replies::List(replies))
    }

    /// The reply in a chat, a message, or a message's list of parts. `None` for any other value.
    fn spoken_reply(&self) -> Option<Reply<'static>> {
        match self {
            Self::Object(message) if role_of(message).is_some() => {
                Some(last_of_assistant(std::slice::from_ref(message)))
            }
            Self::Object(record) if member(record, &OTHER_WORDS_KEYS).is_some() => {
                let reply = member(record, &REPLY_KEYS).or(member(record, &WRAPPER_KEYS));
                Some(reply.map_or_else(|| without_other_words(record), reply_in))
            }
            Self::Object(wrapper) => member(wrapper, &WRAPPER_KEYS).map(reply_in),
            Self::Array(items) => {
                let objects: Vec<Object> = items
                    .iter()
                    .filter_map(|item| object_in(item).or_else(|| message_in_pair(item)))
                    .collect();
                let is_part = |object: &Object| member(object, &["type"]).is_some();
                if objects.iter().any(|object| role_of(object).is_some()) {
                    Some(last_of_assistant(&objects))
                } else if objects.iter().all(is_part)
                    && objects.iter().any(|part| text_of(part).is_some())
                {
                    Some(Reply::Text(joined_parts(items).into()))
                } else {
                    None
                }
            }
        }
    }
}

/// The reply that one JSON value is.
fn reply_in(json: &[u8]) -> Reply<'static> {
    let text = json_text(json);
    // A chat may itself be stored as a string.
    match Value::parse(&text).and_then(|value| value.spoken_reply()) {
        Some(reply) => reply,
        None => Reply::as_written(text.into_owned().into()),
    }
}

/// The text of a record, which is all that is known of its reply, without its prompt.
fn without_other_words(record: &Object) -> Reply<'static> {
    let mut members = Vec::new();
    for (key, value) in &record.members {
        if !OTHER_WORDS_KEYS.contains(&&**key) {
            members.push([format!("{key:?}: ").as_bytes(), value].concat());
        }
    }
    Reply::as_written([b"{", &members.join(&b", "[..])[..], b"}"].concat().into())
}

/// Whether an item of a list is one move. Only a pair such as `[2, "D"]` is one as a list of its own, as
/// `["R"]` is a whole answer of one move.
fn is_move_item(item: &[u8]) -> bool {
    let is_pair = || json_items(item).is_some_and(|parts| parts.len() == 2);
    (!item.starts_with(b"[") || is_pair()) && is_one_move(&json_text(item))
}

fn object_in(json: &[u8]) -> Option<Object<'_>> {
    if json.starts_with(b"{") {
        Object::read(json).ok()
    } else {
        None
    }
}

/// The message that a pair such as `["user", "Solve it."]` is.
fn message_in_pair(json: &[u8]) -> Option<Object<'_>> {
    let [role, content] = json_items(json)?[..] else {
        return None;
    };
    is_known_role(role).then(|| Object {
        members: vec![("role".into(), role), ("content".into(), content)],
    })
}

fn is_known_role(json: &[u8]) -> bool {
    let role = json_text(json);
    ASSISTANT_ROLES
        .iter()
        .chain(&OTHER_ROLES)
        .any(|name| role.eq_ignore_ascii_case(name.as_bytes()))
}

/// The value under the first of these keys that has one. Parquet gives `null` for a key that an object lacks.
fn member<'a>(object: &Object<'a>, keys: &[&str]) -> Option<&'a [u8]> {
    keys.iter().find_map(|wanted| {
        let (_, value) = object.members.iter().rfind(|(key, _)| key == wanted)?;
        (*value != b"null").then_some(*value)
    })
}

/// Who speaks a message. `None` if the object is no message.
fn role_of<'a>(object: &Object<'a>) -> Option<Cow<'a, [u8]>> {
    // A move may be an object with `from` too.
    let is_message =
        member(object, &ROLE_KEYS[..1]).is_some() || member(object, &CONTENT_KEYS).is_some();
    // LangChain has the speaker under `type`, where a part of a message has its kind.
    let role =
        member(object, &ROLE_KEYS).or(member(object, &["type"]).filter(|kind| is_known_role(kind)));
    role.filter(|role| is_message && role.starts_with(b"\""))
        .map(json_text)
}

fn last_of_assistant(messages: &[Object]) -> Reply<'static> {
    let is_assistant = |message: &&Object| {
        let role = role_of(message).unwrap_or_default();
        ASSISTANT_ROLES
            .iter()
            .any(|name| role.trim_ascii().eq_ignore_ascii_case(name.as_bytes()))
    };
    let Some(message) = messages.iter().rfind(is_assistant) else {
        return Reply::Absent;
    };
    let Some(content) = member(message, &CONTENT_KEYS) else {
        return Reply::Absent;
    };
    let text = match Value::parse(content) {
        Some(Value::Array(parts)) => joined_parts(&parts),
        Some(Value::Object(part)) => json_text(text_of(&part).unwrap_or(content)).into_owned(),
        None => json_text(content).into_owned(),
    };
    Reply::Text(text.into())
}

/// The text of a part, unless it is an image, a tool's call or the model's thinking.
fn text_of<'a>(part: &Object<'a>) -> Option<&'a [u8]> {
    let kind = member(part, &["type"]).map(json_text).unwrap_or_default();
    let is_thinking = kind.starts_with(b"think")
        || kind.starts_with(b"reason")
        || member(part, &["thought"]) == Some(b"true");
    member(part, &["text"]).filter(|_| !is_thinking)
}

/// The texts of a message's parts, each on a line of its own.
fn joined_parts(parts: &[&[u8]]) -> Vec<u8> {
    let mut texts = Vec::new();
    for &part in parts {
        match object_in(part) {
            Some(part) => texts.extend(text_of(&part).map(json_text)),
            None => texts.push(json_text(part)),
        }
    }
    texts.join(&b'\n')
}
