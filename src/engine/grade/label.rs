//! The labels that may come before an answer in a reply, such as `Final answer:`.

use regex::bytes::Regex;

use super::markup::is_only_markup;
use crate::base::patterns::patterns;

patterns! {
    /// A label that stands apart from its sentence.
    LABEL = concat!(
        // A tag that is never closed, as a stop sequence leaves it.
        r"<(final_)?(answer|solution)>",
        // A heading or a bold line, such as `## Final answer`.
        r"|^[#* ]+(final )?answer[* \r]*$",
        // A noun and a colon, such as `Moves:`. The word before the noun is taken too if it can
        // show that the label is not the answer's.
        r"|\b(?<qualifier>",
        r"of |total |minimum |other |shorter |faster |fewer |possible |legal |available |allowed ",
        r"|wrong |incorrect |invalid |illegal |alternative |tile |reverse the |\d+ |\d+-move ",
        r")?",
        r"(?<noun>answer|moves|steps|solution|sequence|path|actions)",
        r#"[\])*_"' ]{0,4}(:|：)"#,
    );
    /// A label that is part of a sentence, such as `the solution is`.
    LABEL_IN_SENTENCE = concat!(
        r"\b(?<qualifier>of |total |other |shorter |faster |possible |legal |available |allowed )?",
        r"(?<noun>answer|moves|steps|solution|sequence|path)",
        r" (is|are)\b:?",
    );

    /// Words that bring in a single move, as a turn of a game has them.
    ONE_MOVE_LABEL = concat!(
        // `Move:` at the start of a line, or `my next move is`
        r"(^\W*|\b(my|next|best|correct|optimal|final) )(move|action)",
        r#"([\])*_"' ]{0,4}:| (is|would be|will be)\b:?)"#,
        // `I'll move`
        r"|\bI('ll|’ll| will)? (move|choose|play)\b",
    );
    /// The start of the reason for a move.
    REASON = r",? (which|because|since|so that)\b";

    /// The start of the label of a count, as in `Number of moves:`.
    COUNT_LABEL = r"\A(of|total) ";
    /// The start of the label of moves that are no answer, as in `Legal moves:`.
    OTHER_MOVES_LABEL = concat!(
        r"\A(wrong|incorrect|invalid|illegal",
        r"|(possible|legal|available|allowed) (moves|actions))\b",
    );
    /// The start of a label such as `Alternative solution:`.
    REMARK_LABEL = r"\A(alternative|other|tile|reverse)";
    /// The start of a label about another length, as in `Fewer moves:` or `3-move solution:`.
    LENGTH_LABEL = r"\A(other|shorter|faster|fewer|\d)";
    /// The words after a label that say there is no such thing.
    NONE = r"\A[ *_]*(impossible|not possible|none|no\b)";
    /// A number that has the rest of its line to itself.
    LONE_NUMBER = r"\A[* ]*\d+[*. \r]*$";
}

/// The nouns that label either moves or the count of them.
const NOUNS_OF_COUNTS: [&str; 4] = ["moves", "steps", "solution", "sequence"];

/// The words of a move that a reply brings in as its only one, and the reason that follows them in
/// their line. `None` if it brings in none, or several.
pub(super) fn only_labelled_move(reply: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut labels = ONE_MOVE_LABEL.find_iter(reply);
    let label = labels.next()?;
    if labels.next().is_some() {
        return None;
    }
    let mut lines = reply[label.end()..].split(|&byte| byte == b'\n');
    let line = lines.find(|line| !is_only_markup(line.trim_ascii()))?;
    let reason = REASON
        .find(line)
        .map_or(line.len(), |reason| reason.start());
    Some(line.split_at(reason))
}

/// A label in some text.
#[derive(Clone, Copy)]
pub(super) struct Label<'t> {
    /// The label itself. It starts with its qualifier if it has one, as `legal moves:` does.
    words: &'t [u8],
    /// All the text after it.
    pub(super) rest: &'t [u8],
}

impl<'t> Label<'t> {
    /// Each label that stands apart from its sentence, such as `Answer:`.
    pub(super) fn all_apart(text: &'t [u8]) -> impl Iterator<Item = Self> {
        Self::all(&LABEL, text)
    }

    /// Each label that is part of a sentence, such as `the answer is`.
    pub(super) fn all_in_sentences(text: &'t [u8]) -> impl Iterator<Item = Self> {
        Self::all(&LABEL_IN_SENTENCE, text)
    }

    fn all(pattern: &'static Regex, text: &'t [u8]) -> impl Iterator<Item = Self> {
        pattern.find_iter(text).map(|found| Self {
            words: found.as_bytes(),
            rest: &text[found.end()..],
        })
    }

    /// The text from this label's end to the start of a `later` one in the same text.
    pub(super) fn text_until(self, later: Self) -> &'t [u8] {
        // Both rests run to the end of that text.
        let length = self.rest.len() - later.rest.len() - later.words.len();
        &self.rest[..length]
    }

    /// Whether it is the word `answer`, with no qualifier.
    pub(super) fn says_answer(self) -> bool {
        self.starts_with("answer")
    }

    /// Whether it labels something that is never the answer, as `Legal moves: U, L` and
    /// `Fewer moves: impossible` do.
    pub(super) fn is_for_other_moves(self) -> bool {
        let denies_shorter = LENGTH_LABEL.is_match(self.words) && NONE.is_match(self.rest);
        denies_shorter || OTHER_MOVES_LABEL.is_match(self.words)
    }

    /// Whether it labels a count of moves, as `Number of moves: 4` does. `Steps: 4` could be the
    /// move of a tile, so it is a count only if there is an `earlier` label.
    pub(super) fn is_for_count(self, earlier: Option<Self>) -> bool {
        if COUNT_LABEL.is_match(self.words) {
            return true;
        }
        let has_noun = NOUNS_OF_COUNTS.iter().any(|noun| self.starts_with(noun));
        let may_be_count = self.starts_with("minimum") || (has_noun && earlier.is_some());
        may_be_count && LONE_NUMBER.is_match(self.rest)
    }

    /// Whether it is one such as `Alternative solution:`, which only adds a remark if the answer
    /// has been given already.
    pub(super) fn may_be_for_remark(self) -> bool {
        REMARK_LABEL.is_match(self.words)
    }

    fn starts_with(self, word: &str) -> bool {
        let start = self.words.get(..word.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
    }
}
