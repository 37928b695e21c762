//! What a reply says about its own answer: remarks that close it, and words that take it back.

use super::denial::split_after;
use crate::base::patterns::patterns;

patterns! {
    /// A last sentence that gives other moves than the answer's.
    ASIDE = r"(^|[.!]\s)[^.!\n]{0,20}\b((alternative|wrong|tile) (answer|moves|solution)[*_]*:|fewer moves: (impossible|no))[^.\n]*\W*\z";
    /// Words that take back all that came before.
    RETRACTION = r"(^|[.!]\s)[\s*_]*((wait|but|no|hmm)[,.!]? )*((that|this)('s| is| was) (wrong|incorrect)|that fails|correction|oops|I miscounted|I made (a mistake|an error)|scratch that|actually,? no)\b[\s.,:!*_]*(it should be\b)?";
    HESITATION = r"(^|[.!]\s)[\s*_]*(wait|actually)\b,?";
    SOLVABILITY = r"\b(it|this|puzzle|board)('s| is) (actually |in fact )?(un|not )?solvable";
    CLAUSE_END = r"[.!?][*_)]*\s+|\n|[,;] | \(";
    /// A whole clause that follows an answer and takes nothing back.
    CLOSING_REMARK = r"(?x) \A[\s*_(]* (and\ |so\ )? (
        (there('s|\ is|\ are)\ )? no\ (faster|shorter|quicker|better|other) (\ [a-z]+){1,4}
        | (a|any)\ (faster|shorter|quicker|better)\ [a-z]+\ is\ (impossible|not\ possible)
        | (it('s|\ is)\ (impossible|not\ possible)\ to | (it|this|the\ puzzle|you)\ (cannot|can't)) (\ [a-z]+){1,4}
            \ (better | faster | (fewer|less)(\ than\ \d+)?\ (moves|steps) | (1|one)\ (move|step))
        | anything\ (shorter|faster)\ is\ (impossible|not\ possible)
        | (there('s|\ is)\ )? no\ solution\ (with|in)\ \d+\ (move|step)s?
        | (total|total\ number\ of|number\ of)\ (moves|steps) [*_]*:[\ *_]* \d+
        | done
        | (this|that|it|which|the) (\ solution|\ sequence|\ path)? ('s|\ is)
            \ (optimal | minimal | (the|an)\ (optimal|shortest|fastest)(\ [a-z]+){0,2})
        | (this|that|which|these\ moves) (\ sequence)?\ (will\ )?solves?\ (it|the\ puzzle) (\ in\ \d+\ (move|step)s?)?
        | the\ puzzle\ is\ (now\ )?solved
        | (I\ )?hope\ (this|that)\ helps
        | let\ me\ know\ if\ [a-z'\ ]+
    ) [\s*_.,;!()]*\z";
    DIRECTION = r"\b(up|down|left|right|(?-i:[UDLR]+))\b";
}

/// What follows the last words such as `Correction:`, if there are any.
pub(super) fn after_retraction(reply: &[u8]) -> Option<&[u8]> {
    Some(&reply[RETRACTION.find_iter(reply).last()?.end()..])
}

/// What follows the last `Wait` or `Actually`, if that says whether the puzzle is solvable.
pub(super) fn after_change_of_mind(reply: &[u8]) -> Option<&[u8]> {
    let rest = &reply[HESITATION.find_iter(reply).last()?.end()..];
    SOLVABILITY.is_match(rest).then_some(rest)
}

/// What comes before a last sentence such as `Alternative solution: DR`, if there is one.
pub(super) fn before_aside(reply: &[u8]) -> Option<&[u8]> {
    Some(&reply[..ASIDE.find(reply)?.start()])
}

/// Some text without last clauses such as `There is no faster way.`, unless it has no others.
pub(super) fn without_closing_remarks(text: &[u8]) -> &[u8] {
    let mut end = text.len();
    for clause in split_after(text, &CLAUSE_END).into_iter().rev() {
        // A remark may end in moves, as in `This is the shortest down right`.
        let is_remark = CLOSING_REMARK.is_match(clause) && !DIRECTION.is_match(clause);
        if !is_remark && !clause.trim_ascii().is_empty() {
            return &text[..end];
        }
        end -= clause.len();
    }
    text
}
