//! Tells a sentence that claims there is no solution from one that only talks of it.

use regex::bytes::Regex;

use crate::base::patterns::patterns;
use crate::base::text::number;

patterns! {
    SENTENCE_END = r"[.!?][*_)]*\s+|\n";
    DENIAL = r"unsolvable|insoluble|impossible|infeasible|unreachable|(not|n't|n’t)[*_]* [*_]*(be )?(solv|reach|possible)|\bno (\w+ ){0,3}(solution|path|sequence|way)|(not|n't) (have )?(a|any) solution";
    /// A denial in words that can only be about the puzzle.
    PLAIN_DENIAL = r"unsolvable|insoluble|(not|n't|n’t)[*_]* [*_]*solvable|(puzzle|board|configuration) (cannot|can't|can not) be solved";
    /// The same as a field of JSON or of a form.
    NOT_SOLVABLE_FIELD = r#"\bsolvable["*]*:[ *]*(false|no)\b"#;
    /// With these, other words of denial are about the writer or about a single move.
    OTHER_SUBJECT = r"\b(sorry|for me|I (can|could|found|am|have)\w*|to (know|tell|say|verify|check)|determine|without (running|a)|doubt|need|(up|down|left|right) (is|move)|(mov(e|ing)|go) (up|down|left|right))\b";
    /// The sentence denies only that there is a better solution.
    COMPARISON = r"\b(short\w*|fewer|better|fast\w*|quick\w*|simpler|easier|cheaper|other|alternative|else|less|more|further|improve\w*|beat\w*|(in|with) (just |only )?(1|one|a single) (move|step)|(1|one|single)[ -](move|step) \w+ is)\b";
    /// The sentence denies only a solution of some length.
    LENGTH = r"\b(?:in|with|within|under|of length) (?:just |only |exactly |at most )?(\d+|two|three|four|five)(?: (?:move|step)s?\b|\W*\z)|\b(\d+)-(?:move|step) ";
    /// The sentence tells of a search that has not ended.
    UNFINISHED = r"\byet\W*\z|\b(so far|time ?out|timed out|no solution (was )?(provided|given|returned))\b";
    /// The sentence is about puzzles in general, unless it also points to this one.
    GENERAL = r"\A\W*(half of|many|some|most|an? (puzzle|board) with)\b|\bunsolvable (puzzles|boards|ones)\b";
    THIS_PUZZLE = r"\b(this|yours?)\b";
    /// The sentence supposes or doubts.
    DOUBT = r"\b(if|whether|when|unless|wrong to|(seem|appear)s? .* but|otherwise|would|may|might|maybe|perhaps|false|(al)?though|look(s|ed)|seemed|appeared|thought|at first|initially|not sure|I (can't|cannot|do not|don't|doubt))\b";
    NEGATION = r"(\bnot|n't|n’t|\bnever|\bno longer|\bfar from|\bhardly|\bby no means)[*_]* (\w+ )?[*_]*(unsolvable|insoluble|impossible|infeasible|unreachable)|(unsolvable|impossible)[*_]* *[:=][*_ ]*no\b";
    /// The clauses around a denial that give its reason, or concede something.
    OPENING_CLAUSE = r"\A\s*((al)?though|since|because)\b[^,]*,";
    REASON = r"\b(since|because|due to|no matter)\b|, as |: .*\w \w";
    /// All four directions, as a reply lists them when it restates the rules.
    DIRECTION_NAMES = r"\b(U, D, L,? (or |and )?R|up, down, left,? (or |and )?right)\b";
    /// After a denial, these take it back, unless they are part of a rule about puzzles in general.
    RETRACTION = r"\b(it|this|puzzle|board)('s| is) (actually |indeed |in fact )?solvable|\b(it|this|puzzle|board) can be solved|\bbut it( is not|'s not| isn't)\b|\bwait\b";
    RULE = r"\b(if|when|only)\b";
    /// Moves within prose.
    MOVES = r"(?-i:\b[UDLR]([ ,>-]*[UDLR])+\b)|\b(up|down|left|right)([ ,>-]|and|then)+(up|down|left|right)\b|\[\d+(, *\d+)*\] *(work|solv)";
    /// A sentence that gives moves, and says nothing against them.
    ONLY_MOVES = r#"(\A|:|\bis )([\s*_`"',.>\[\]-]|\b((?-i:[UDLR]+)|up|down|left|right|and|then)\b)*\b((?-i:[UDLR]+)|up|down|left|right)\b[\s*_`"'.!\]]*((work|solve)s( it)?[.!\s]*)?\z"#;
}

/// Some text, cut after each match of `ends`.
pub(super) fn split_after<'t>(text: &'t [u8], ends: &Regex) -> Vec<&'t [u8]> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for end in ends.find_iter(text) {
        pieces.push(&text[start..end.end()]);
        start = end.end();
    }
    pieces.push(&text[start..]);
    pieces
}

/// Whether a reply's final `answer` says that there is no solution, or none within `max_steps`. `line_before` is what
/// it follows.
pub(super) fn claims_no_solution(
    answer: &[u8],
    line_before: &[u8],
    max_steps: Option<u32>,
) -> bool {
    let answer = DIRECTION_NAMES.replace_all(answer, b"moves");
    let answer = NOT_SOLVABLE_FIELD.replace_all(&answer, b"unsolvable");
    let sentences = split_after(&answer, &SENTENCE_END);
    let Some(at) = sentences
        .iter()
        .position(|sentence| is_denial(sentence, max_steps))
    else {
        return false;
    };
    let previous = if at == 0 {
        line_before
    } else {
        sentences[at - 1]
    };
    let answers_other_question =
        previous.trim_ascii_end().ends_with(b"?") && is_about_length(previous, max_steps);
    if answers_other_question {
        return false;
    }
    let is_taken_back = |sentence: &&[u8]| {
        MOVES.is_match(sentence) || (RETRACTION.is_match(sentence) && !RULE.is_match(sentence))
    };
    !ONLY_MOVES.is_match(previous) && !sentences[at..].iter().any(is_taken_back)
}

/// Whether a clause is about solutions that are short, or shorter than another, and not about all within `max_steps`.
fn is_about_length(clause: &[u8], max_steps: Option<u32>) -> bool {
    let Some(length) = LENGTH.captures(clause) else {
        return COMPARISON.is_match(clause);
    };
    let steps = length.get(1).and_then(|steps| number(steps.as_bytes()));
    let covers_limit = steps
        .zip(max_steps)
        .is_some_and(|(steps, limit)| steps >= limit);
    !covers_limit
}

fn is_denial(sentence: &[u8], max_steps: Option<u32>) -> bool {
    let sentence = OPENING_CLAUSE.replace(sentence, b"");
    let Some(denial) = DENIAL.find(&sentence) else {
        return false;
    };
    let end = REASON
        .find_at(&sentence, denial.end())
        .map_or(sentence.len(), |reason| reason.start());
    let clause = &sentence[..end];
    let is_about_puzzle = PLAIN_DENIAL.is_match(clause) || !OTHER_SUBJECT.is_match(clause);
    let is_question = sentence.contains(&b'?');
    let is_general = GENERAL.is_match(clause) && !THIS_PUZZLE.is_match(&sentence);
    is_about_puzzle
        && !is_question
        && !is_about_length(clause, max_steps)
        && !is_general
        && !UNFINISHED.is_match(clause)
        && !DOUBT.is_match(clause)
        && !NEGATION.is_match(clause)
}
