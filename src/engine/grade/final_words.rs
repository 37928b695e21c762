//! Cuts a reply down to what the model has said in the end: not its prompt, and not its thinking.

use std::borrow::Cow;

use crate::base::patterns::patterns;

patterns! {
    /// Where a chat's template starts the model's turn, and where it starts the user's.
    OWN_TURN = r"<\|im_start\|>assistant\b|<\|start_header_id\|>assistant<\|end_header_id\|>|<start_of_turn>model\b|<\|assistant\|>|\[/INST\]|<\|channel\|>final<\|message\|>";
    OTHER_TURN = r"<\|im_start\|>user\b|<\|start_header_id\|>user<|<start_of_turn>user\b|<\|user\|>|\[INST\]";
    /// The start of this thinking is often part of the prompt, and so not in the reply.
    END_OF_THINKING = r"</think>|\[/think\]|◁/think▷";
    UNFINISHED_THINKING = r"\A\s*<think>";
    THOUGHTS = r"(?s)<(thinking|reasoning|thoughts?|scratchpad)>.*?</(thinking|reasoning|thoughts?|scratchpad)>";
    ANSWER_TAG = r"<answer>";
}

/// The model's last turn, if the reply is a whole chat in the text of its template.
pub(super) fn last_turn(reply: &[u8]) -> &[u8] {
    let turn = match OWN_TURN.find_iter(reply).last() {
        Some(start) => &reply[start.end()..],
        None => reply,
    };
    match OTHER_TURN.find(turn) {
        Some(other) => &turn[..other.start()],
        None => turn,
    }
}

/// A reply without the drafts in its thinking, unless it has finished that and said nothing else.
pub(super) fn without_thinking(reply: &[u8]) -> Cow<'_, [u8]> {
    let spoken = match END_OF_THINKING.find_iter(reply).last() {
        Some(end) => &reply[end.end()..],
        None if UNFINISHED_THINKING.is_match(reply) && !ANSWER_TAG.is_match(reply) => {
            return Cow::default();
        }
        None => reply,
    };
    let outside = THOUGHTS.replace_all(spoken, b"\n");
    let loses_only_tag = ANSWER_TAG.is_match(spoken) && !ANSWER_TAG.is_match(&outside);
    let spoken = if loses_only_tag {
        spoken.into()
    } else {
        outside
    };
    if spoken.trim_ascii().is_empty() {
        reply.into()
    } else {
        spoken
    }
}
