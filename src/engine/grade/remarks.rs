//! What a reply says about its own answer: remarks that close it, and words that take it back.

use super::denial::split_after;
use crate::base::patterns::patterns;

patterns! {
    /// A last sentence that gives other moves than the answer's.
    ASIDE = concat!(
        // The start of a sentence, and perhaps a few words.
        r"(^|[.!]\s)[^.!\n]{0,20}\b",
        r"(?<label>(alternative|wrong|tile) (answer|moves|solution)[*_]*:",
        r"|fewer moves: (impossible|no))",
        // The rest of the sentence, which ends the reply.
        r"[^.\n]*\W*\z",
    );
    /// The start of a sentence that takes back all that came before.
    RETRACTION = concat!(
        r"(^|[.!]\s)[\s*_]*",
        r"(?<interjection>(wait|but|no|hmm)[,.!]? )*",
        r"(?<admission>(that|this)('s| is| was) (wrong|incorrect)|that fails|correction|oops",
        r"|I miscounted|I made (a mistake|an error)|scratch that|actually,? no)\b",
        // What leads on to the new answer.
        r"[\s.,:!*_]*(it should be\b)?",
    );
    /// The start of a sentence that may only begin a check.
    HESITATION = r"(^|[.!]\s)[\s*_]*(wait|actually)\b,?";
    /// Words that say whether the puzzle is solvable.
    SOLVABILITY = r"\b(it|this|puzzle|board)('s| is) (actually |in fact )?(un|not )?solvable";
    CLAUSE_END = r"[.!?][*_)]*\s+|\n|[,;] | \(";
    /// A whole clause that follows an answer and takes nothing back.
    CLOSING_REMARK = concat!(
        r"\A[\s*_(]*(and |so )?(?<remark>",
        // It says that nothing is shorter.
        r"(there('s| is| are) )?no (faster|shorter|quicker|better|other)( [a-z]+){1,4}",
        r"|(a|any) (faster|shorter|quicker|better) [a-z]+ is (impossible|not possible)",
        r"|(it('s| is) (impossible|not possible) to|(it|this|the puzzle|you) (cannot|can't))",
        r"( [a-z]+){1,4}",
        r" (better|faster|(fewer|less)( than \d+)? (moves|steps)|(1|one) (move|step))",
        r"|anything (shorter|faster) is (impossible|not possible)",
        r"|(there('s| is) )?no solution (with|in) \d+ (move|step)s?",
        // It counts the moves, or ends them.
        r"|(total|total number of|number of) (moves|steps)[*_]*:[ *_]*\d+",
        r"|done",
        // It says that they are optimal.
        r"|(this|that|it|which|the)( solution| sequence| path)?('s| is)",
        r" (optimal|minimal|(the|an) (optimal|shortest|fastest)( [a-z]+){0,2})",
        // It says that they work.
        r"|(this|that|which|these moves)( sequence)? (will )?solves? (it|the puzzle)",
        r"( in \d+ (move|step)s?)?",
        r"|the puzzle is (now )?solved",
        // It takes leave.
        r"|(I )?hope (this|that) helps",
        r"|let me know if [a-z' ]+",
        r")[\s*_.,;!()]*\z",
    );
    /// The rest of a sentence after its first word, as opposed to more moves.
    PROSE = r"\A [\w ]*\b(the|a|to|is)\b";
    /// A direction as a word, or a run of them in capital letters.
    DIRECTION = r"\b(up|down|left|right|(?-i:[UDLR]+))\b";
}

/// A reply that starts so many sentences with the same word is going round in circles.
const REPEATS_OF_A_LOOP: usize = 3;

/// Whether the `last` line of a reply is only the start of a sentence that its `earlier` lines keep
/// repeating, as `L` is of `L moves the blank.` A model that loops is cut off anywhere.
pub(super) fn is_cut_off_repeat(last: &[u8], earlier: &[&[u8]]) -> bool {
    let rests = earlier
        .iter()
        .filter_map(|line| line.strip_prefix(last.trim_ascii_end()));
    rests.filter(|rest| PROSE.is_match(rest)).count() >= REPEATS_OF_A_LOOP
}

/// What follows the last words such as `Correction:`, if there are any.
pub(super) fn after_retraction(reply: &[u8]) -> Option<&[u8]> {
    let retraction = RETRACTION.find_iter(reply).last()?;
    Some(&reply[retraction.end()..])
}

/// The text after the last `Wait` or `Actually` that starts a sentence, if that text says whether
/// the puzzle is solvable.
pub(super) fn after_change_of_mind(reply: &[u8]) -> Option<&[u8]> {
    let hesitation = HESITATION.find_iter(reply).last()?;
    let rest = &reply[hesitation.end()..];
    SOLVABILITY.is_match(rest).then_some(rest)
}

/// What comes before a last sentence such as `Alternative solution: DR`, if there is one.
pub(super) fn before_aside(reply: &[u8]) -> Option<&[u8]> {
    let aside = ASIDE.find(reply)?;
    Some(&reply[..aside.start()])
}

/// Some text without last clauses such as `There is no faster way.`, unless it has no others.
pub(super) fn without_closing_remarks(text: &[u8]) -> &[u8] {
    let mut end = text.len();
    for clause in split_after(text, &CLAUSE_END).into_iter().rev() {
        // A clause that names a direction is kept, as it may hold the answer:
        // `This is the shortest down right`.
        let is_remark = CLOSING_REMARK.is_match(clause) && !DIRECTION.is_match(clause);
        if !is_remark && !clause.trim_ascii().is_empty() {
            return &text[..end];
        }
        end -= clause.len();
    }
    text
}
