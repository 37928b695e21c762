//! Cuts a reply down to what the model has said in the end: not its prompt, and not its thinking.

use std::borrow::Cow;

use crate::base::patterns::patterns;

patterns! {
    /// The tokens with which the usual templates of chats start the model's turn.
    MODEL_TURN = concat!(
        r"<\|im_start\|>assistant\b",
        r"|<\|start_header_id\|>assistant<\|end_header_id\|>",
        r"|<start_of_turn>model\b",
        r"|<\|assistant\|>",
        r"|\[/INST\]",
        r"|<\|channel\|>final<\|message\|>",
    );
    /// The tokens with which the usual templates of chats start the user's turn.
    USER_TURN = concat!(
        r"<\|im_start\|>user\b",
        r"|<\|start_header_id\|>user<",
        r"|<start_of_turn>user\b",
        r"|<\|user\|>",
        r"|\[INST\]",
    );
    /// The end of a model's thinking. Its start is often part of the prompt, and so not in the
    /// reply.
    END_OF_THINKING = r"</think>|\[/think\]|◁/think▷";
    /// The start of a reply that begins by thinking.
    START_OF_THINKING = r"\A\s*<think>";
    /// Thoughts in a pair of tags, which may be anywhere in a reply.
    THOUGHTS = concat!(
        r"(?s)<(thinking|reasoning|thoughts?|scratchpad)>",
        r".*?",
        r"</(thinking|reasoning|thoughts?|scratchpad)>",
    );
    ANSWER_TAG = r"<answer>";
}

/// Each of the model's turns, if the reply is a whole chat in the text of its template. Any other
/// reply is one turn.
pub(super) fn model_turns(reply: &[u8]) -> Vec<&[u8]> {
    let mut turns: Vec<&[u8]> = MODEL_TURN.split(reply).skip(1).collect();
    if turns.is_empty() {
        turns.push(reply);
    }
    for turn in &mut turns {
        if let Some(other) = USER_TURN.find(turn) {
            *turn = &turn[..other.start()];
        }
    }
    turns
}

/// The last of the [`model_turns`].
pub(super) fn last_turn(reply: &[u8]) -> &[u8] {
    model_turns(reply).pop().unwrap_or_default()
}

/// A reply without the model's thinking, which may have drafts of an answer. If the thinking has
/// ended and nothing else was said, the whole reply is kept. If it never ends and has no
/// `<answer>`, nothing is.
pub(super) fn without_thinking(reply: &[u8]) -> Cow<'_, [u8]> {
    let after_thinking = match END_OF_THINKING.find_iter(reply).last() {
        Some(end) => &reply[end.end()..],
        // The reply was cut off while it was thinking, so all that it has are drafts.
        None if START_OF_THINKING.is_match(reply) && !ANSWER_TAG.is_match(reply) => {
            return Cow::default();
        }
        None => reply,
    };
    let spoken = without_thoughts(after_thinking);
    if spoken.trim_ascii().is_empty() {
        reply.into()
    } else {
        spoken
    }
}

/// Some text without its thoughts in tags, unless those have its only `<answer>`.
fn without_thoughts(text: &[u8]) -> Cow<'_, [u8]> {
    let outside = THOUGHTS.replace_all(text, b"\n");
    if ANSWER_TAG.is_match(text) && !ANSWER_TAG.is_match(&outside) {
        text.into()
    } else {
        outside
    }
}
