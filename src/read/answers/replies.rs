//! What a cell of answers holds: one reply, a chat, or a list of replies or chats.
//!
//! A *reply* is all that a model said to one case. A *chat* is a list of messages, whose reply is
//! the assistant's last, unless it is a game that is played in turns. A list of replies holds
//! several tries at one case, each of which is graded.

use std::borrow::Cow;

use super::chat::{reply_in, reply_in_list, reply_in_object};
use super::json_value::{Item, Value, member};
use super::python_literal;
use crate::base::patterns::patterns;
use crate::engine::grade::{is_one_move, may_be_named_move};
use crate::read::{Object, json_text};

patterns! {
    /// JSON, or what was meant to be, that has words of someone else than the assistant.
    OTHER_SPEAKER = concat!(
        // It starts as a list or an object, and has a key somewhere.
        r#"\A\s*[\[{](?s:.*)["']("#,
        // `"role": "user"`
        r#"(role|from|type|speaker)["']\s*:\s*["']?(user|human|system)\b"#,
        // `"prompt":`
        r#"|prompt["']\s*:)"#,
    );
}

/// One whole reply.
pub(super) enum Reply<'a> {
    Text(Cow<'a, [u8]>),
    /// The text of each of the assistant's messages in a chat, or `None` for one that has none.
    Chat(Vec<Option<Vec<u8>>>),
    /// A chat that cannot be taken apart, so that the assistant's words cannot be told from the
    /// user's.
    BrokenChat,
}

impl<'a> Reply<'a> {
    /// The reply that some text is, in which no chat has been found. If it still seems to have a
    /// user's words, it is a broken chat.
    pub(super) fn as_written(text: Cow<'a, [u8]>) -> Self {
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

/// What a column's answers are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AnswerKind {
    Moves,
    Steps,
}

/// Which lists are one answer, as each of their items is a move.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MoveLists {
    Never,
    OfNumbersAndDirections,
    /// A word may be a move too, as it may name a tile.
    AlsoOfWords,
}

impl<'a> Replies<'a> {
    /// The replies in a `cell`, which is a field as text. It is read alike in every format, so a
    /// change of format changes no grade.
    #[inline]
    pub(super) fn in_cell(cell: Cow<'a, [u8]>, lists: MoveLists) -> Self {
        let text = cell.trim_ascii();
        if !matches!(text, [b'[' | b'{', ..]) {
            return Self::One(Reply::Text(cell));
        }
        match in_json_or_python(text, lists) {
            Some(replies) => replies,
            None => Self::One(Reply::as_written(cell)),
        }
    }

    pub(super) fn as_slice(&self) -> &[Reply<'a>] {
        match self {
            Self::One(reply) => std::slice::from_ref(reply),
            Self::List(replies) => replies,
        }
    }
}

/// The replies in a list or an object, which is JSON or else as Python prints it. `None` if the
/// text is neither, or is an answer just as it is written.
fn in_json_or_python(text: &[u8], lists: MoveLists) -> Option<Replies<'static>> {
    if let Some(value) = Value::parse(text) {
        return in_value(&value, lists);
    }
    let json = python_literal::to_json(text);
    in_value(&Value::parse(&json)?, lists)
}

/// The replies in a value. `None` if it is an answer just as it is written, such as a list of
/// moves.
fn in_value(value: &Value, lists: MoveLists) -> Option<Replies<'static>> {
    match value {
        Value::List(items) => in_list(items, lists),
        Value::Object(object) => in_object(object, lists),
    }
}

/// The replies among the `choices` of an API's response, or else the one reply in a message or a
/// record.
fn in_object(object: &Object, lists: MoveLists) -> Option<Replies<'static>> {
    // A log may have the messages of a request beside the choices of its response.
    if let Some(choices) = member(object, &["choices"])
        && let Some(choices) = Value::parse(choices)
        && let Some(replies) = in_value(&choices, lists)
    {
        return Some(replies);
    }
    reply_in_object(object).map(Replies::One)
}

/// The one reply of a chat, or else a reply for each item. Lists of replies within it are
/// flattened. `None` if the list is empty or is one answer, such as `["R", "D"]`.
fn in_list(items: &[Item], lists: MoveLists) -> Option<Replies<'static>> {
    if let Some(reply) = reply_in_list(items) {
        return Some(Replies::One(reply));
    }
    if items.is_empty() || items.iter().all(|item| is_move(item, lists)) {
        return None;
    }
    let mut replies = Vec::new();
    for item in items {
        if let Some(inner_items) = &item.items
            && let Some(Replies::List(inner)) = in_list(inner_items, lists)
        {
            replies.extend(inner);
        } else {
            replies.push(reply_in(item.json));
        }
    }
    Some(Replies::List(replies))
}

/// Whether an item of a list is one move. An item that is itself a list can be one only if it is a
/// pair, such as `[2, "D"]`. `["R"]` is a whole answer of one move.
fn is_move(item: &Item, lists: MoveLists) -> bool {
    let may_be_move = item.items.is_none() || item.as_pair().is_some();
    if !may_be_move || lists == MoveLists::Never {
        return false;
    }
    let text = json_text(item.json);
    let may_be_word = lists == MoveLists::AlsoOfWords && matches!(item.json, [b'"' | b'[', ..]);
    is_one_move(&text) || (may_be_word && may_be_named_move(&text))
}
