//! Tells a sentence that claims there is no solution from one that only talks of it.
//!
//! A *denial* is a statement that the puzzle has no solution. Patterns match in any letter case,
//! except within `(?-i:...)`.

use regex::bytes::Regex;

use crate::base::patterns::patterns;
use crate::base::text::number;

// The words of a denial, and the parts of its sentence.
patterns! {
    SENTENCE_END = r"[.!?][*_)]*\s+|\n";
    /// Any words that may say that there is no solution.
    DENIAL = concat!(
        r"unsolvable|insoluble|impossible|infeasible|unreachable",
        // `not solvable`, `can't be reached`
        r"|(not|n't|n’t)[*_]* [*_]*(be )?(solv|reach|possible)",
        // `no valid solution`
        r"|\bno (\w+ ){0,3}(solution|path|sequence|way)",
        // `doesn't have a solution`
        r"|(not|n't) (have )?(a|any) solution",
    );
    /// A denial in words that can only be about the puzzle.
    PLAIN_DENIAL = concat!(
        r"unsolvable|insoluble|(not|n't|n’t)[*_]* [*_]*solvable",
        r"|(puzzle|board|configuration) (cannot|can't|can not) be solved",
    );
    /// A denial as a field of JSON or of a form, such as `"solvable": false`.
    NOT_SOLVABLE_FIELD = r#"\bsolvable["*]*:[ *]*(false|no)\b"#;
    /// A first clause that gives a reason or concedes something, such as `Since it is odd,`.
    OPENING_CLAUSE = r"\A\s*((al)?though|since|because)\b[^,]*,";
    /// The start of the reason that follows a denial.
    REASON = r"\b(since|because|due to|no matter)\b|, as |: .*\w \w";
}

// Signs that a sentence with those words is about something else.
patterns! {
    /// The sentence is about the writer or about a single move.
    OTHER_SUBJECT = concat!(
        // `Sorry, it is impossible for me to tell`
        r"\b(sorry|for me|I (can|could|found|am|have)\w*|to (know|tell|say|verify|check)",
        r"|determine|without (running|a)|doubt|need",
        // `That move is impossible`, `Moving up is impossible`
        r"|(my|that|this) move is",
        r"|(up|down|left|right) (is|move)|(mov(e|ing)|go) (up|down|left|right))\b",
    );
    /// The sentence denies only that there is a better solution.
    COMPARISON = concat!(
        r"\b(short\w*|fewer|better|fast\w*|quick\w*|simpler|easier|cheaper",
        r"|other|alternative|else|less|more|further|improve\w*|beat\w*",
        // `in just one move`, `a one-move solution is`
        r"|(in|with) (just |only )?(1|one|a single) (move|step)",
        r"|(1|one|single)[ -](move|step) \w+ is)\b",
    );
    /// The sentence denies only a solution of some length.
    LENGTH = concat!(
        // `within 20 moves`, or `in two` at the end of the clause
        r"\b(?:in|with|within|under|of length) (?:just |only |exactly |at most )?",
        r"(?<steps>\d+|two|three|four|five)",
        r"(?: (?:move|step)s?\b|\W*\z)",
        // `a 3-move solution`
        r"|\b(\d+)-(?:move|step) ",
    );
    /// The sentence tells of a search that has not ended.
    UNFINISHED = concat!(
        r"\byet\W*\z",
        r"|\b(so far|time ?out|timed out|no solution (was )?(provided|given|returned))\b",
    );
    /// The sentence is about puzzles in general, unless it also points to this one.
    GENERAL = concat!(
        r"\A\W*(half of|many|some|most|an? (puzzle|board) with)\b",
        r"|\bunsolvable (puzzles|boards|ones)\b",
    );
    THIS_PUZZLE = r"\b(this|yours?)\b";
    /// The sentence supposes or doubts.
    DOUBT = concat!(
        r"\b(if|whether|when|unless|wrong to|(seem|appear)s? .* but|otherwise",
        r"|would|may|might|maybe|perhaps|false|(al)?though",
        // It tells of a first impression.
        r"|look(s|ed)|seemed|appeared|thought|at first|initially",
        r"|not sure|I (can't|cannot|do not|don't|doubt))\b",
    );
    /// The sentence denies the denial.
    NEGATION = concat!(
        // `not actually unsolvable`
        r"(\bnot|n't|n’t|\bnever|\bno longer|\bfar from|\bhardly|\bby no means)[*_]* (\w+ )?[*_]*",
        r"(unsolvable|insoluble|impossible|infeasible|unreachable)",
        // `Unsolvable: no`
        r"|(unsolvable|impossible)[*_]* *[:=][*_ ]*no\b",
    );
}

// What the sentences around a denial may have against it.
patterns! {
    /// Words that take a denial back.
    RETRACTION = concat!(
        r"\b(it|this|puzzle|board)('s| is) (actually |indeed |in fact )?solvable",
        r"|\b(it|this|puzzle|board) can be solved",
        r"|\bbut it( is not|'s not| isn't)\b",
        r"|\bwait\b",
    );
    /// A sign that a sentence states a rule about puzzles in general, and takes nothing back.
    RULE = r"\b(if|when|only)\b";
    /// Several moves within prose.
    MOVES = concat!(
        // `RD` or `R -> D`
        r"(?-i:\b[UDLR]([ ,>-]*[UDLR])+\b)",
        // `right and then down`
        r"|\b(up|down|left|right)([ ,>-]|and|then)+(up|down|left|right)\b",
        // `[5, 8] works`
        r"|\[\d+(, *\d+)*\] *(work|solv)",
    );
    /// All four directions, as a reply lists them when it restates the rules. They are no moves.
    DIRECTION_NAMES = r"\b(U, D, L,? (or |and )?R|up, down, left,? (or |and )?right)\b";
    /// A sentence that gives moves, and says nothing against them.
    ONLY_MOVES = concat!(
        // They start the sentence, or follow a colon or `is`.
        r"(\A|:|\bis )",
        // Any moves, with punctuation and the words that join them.
        r#"([\s*_`"',.>\[\]-]|\b((?-i:[UDLR]+)|up|down|left|right|and|then)\b)*"#,
        r"\b(?<last_move>(?-i:[UDLR]+)|up|down|left|right)\b",
        // Nothing follows but punctuation, and perhaps `solves it`.
        r#"[\s*_`"'.!\]]*((work|solve)s( it)?[.!\s]*)?\z"#,
    );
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

/// Whether a reply's final `answer` says that there is no solution, or none within `max_steps`. One
/// of its sentences must be a denial that nothing around it speaks against. `line_before` is the
/// line before the answer.
pub(super) fn claims_no_solution(
    answer: &[u8],
    line_before: &[u8],
    max_steps: Option<u32>,
) -> bool {
    // A list of the four directions must not pass for moves, and `"solvable": false` must pass for
    // a denial, so both are reworded first.
    let answer = DIRECTION_NAMES.replace_all(answer, b"moves");
    let answer = NOT_SOLVABLE_FIELD.replace_all(&answer, b"unsolvable");
    let sentences = split_after(&answer, &SENTENCE_END);
    let first_denial = sentences
        .iter()
        .position(|sentence| is_denial(sentence, max_steps));
    let Some(at) = first_denial else {
        return false;
    };
    let previous = match at {
        0 => line_before,
        _ => sentences[at - 1],
    };
    // In `Is there a shorter one? Impossible.`, the denial answers another question.
    if previous.trim_ascii_end().ends_with(b"?") && is_about_length(previous, max_steps) {
        return false;
    }
    // A reply that has just given moves does not claim that there are none.
    if ONLY_MOVES.is_match(previous) {
        return false;
    }
    !sentences[at..].iter().any(|later| takes_denial_back(later))
}

/// Whether a sentence gives moves, or says that the puzzle can be solved after all.
fn takes_denial_back(sentence: &[u8]) -> bool {
    MOVES.is_match(sentence) || (RETRACTION.is_match(sentence) && !RULE.is_match(sentence))
}

/// Whether a clause is only about short solutions, as `no shorter way` and `impossible in 3 moves`
/// are. A length that is at least `max_steps` does not count, as it covers every solution that is
/// allowed.
fn is_about_length(clause: &[u8], max_steps: Option<u32>) -> bool {
    let Some(length) = LENGTH.captures(clause) else {
        return COMPARISON.is_match(clause);
    };
    if let Some(word) = length.name("steps")
        && let Some(steps) = number(word.as_bytes())
        && let Some(limit) = max_steps
    {
        return steps < limit;
    }
    true
}

/// Whether one sentence states that this puzzle has no solution.
fn is_denial(sentence: &[u8], max_steps: Option<u32>) -> bool {
    let sentence = OPENING_CLAUSE.replace(sentence, b"");
    let Some(denial) = DENIAL.find(&sentence) else {
        return false;
    };
    // A reason may have any words, so only the clause before it is looked at.
    let clause = match REASON.find_at(&sentence, denial.end()) {
        Some(reason) => &sentence[..reason.start()],
        None => &sentence[..],
    };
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
