//! Tells a sentence that claims there is no solution from one that only talks of it.

use regex::bytes::Regex;

use crate::patterns::patterns;

patterns! {
    SENTENCE_END = r"[.!?][*_)]*\s+|\n";
    DENIAL = r"unsolvable|insoluble|impossible|infeasible|unreachable|(not|n't|n’t)[*_]* [*_]*(be )?(solv|reach|possible)|\bno (\w+ ){0,3}(solution|path|sequence|way)|(not|n't) have (a|any) solution";
    /// A denial in words that can only be about the puzzle.
    PLAIN_DENIAL = r"unsolvable|insoluble|(not|n't|n’t)[*_]* [*_]*solvable";
    /// With these, other words of denial are about the writer or about a single move.
    OTHER_SUBJECT = r"\b(sorry|for me|I (can|could|found|am|have)\w*|to (know|tell|say|verify|check)|determine|without (running|a)|doubt|need|(up|down|left|right) (is|move)|(mov(e|ing)|go) (up|down|left|right))\b";
    /// The sentence denies only that there is a better solution.
    COMPARISON = r"\b(short\w*|fewer|better|fast\w*|quick\w*|simpler|easier|cheaper|other|alternative|else|less|more|further|improve\w*|beat\w*|(in|with) (just |only )?(1|one|a single) (move|step)|(1|one|single)[ -](move|step) \w+ is)\b";
    /// The sentence supposes or doubts.
    DOUBT = r"\b(if|whether|when|unless|wrong to|(seem|appear)s? .* but|unsolvable (puzzles|boards|ones)|otherwise|would|may|might|maybe|perhaps|false|(al)?though|look(s|ed)|seemed|appeared|thought|at first|initially|not sure|I (can't|cannot|do not|don't|doubt))\b";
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

/// Whether a reply's final `answer` says that there is no solution. `line_before` is what it follows.
pub(super) fn claims_no_solution(answer: &[u8], line_before: &[u8]) -> bool {
    let answer = DIRECTION_NAMES.replace_all(answer, b"moves");
    let sentences = split_after(&answer, &SENTENCE_END);
    let Some(at) = sentences.iter().position(|sentence| is_denial(sentence)) else { return false };
    let previous = if at == 0 { line_before } else { sentences[at - 1] };
    let is_taken_back = |sentence: &&[u8]| {
        MOVES.is_match(sentence) || (RETRACTION.is_match(sentence) && !RULE.is_match(sentence))
    };
    !ONLY_MOVES.is_match(previous) && !sentences[at..].iter().any(is_taken_back)
}

fn is_denial(sentence: &[u8]) -> bool {
    let sentence = OPENING_CLAUSE.replace(sentence, b"");
    let Some(denial) = DENIAL.find(&sentence) else { return false };
    let end = REASON.find_at(&sentence, denial.end()).map_or(sentence.len(), |reason| reason.start());
    let clause = &sentence[..end];
    let is_about_puzzle = PLAIN_DENIAL.is_match(clause) || !OTHER_SUBJECT.is_match(clause);
    let is_question = sentence.contains(&b'?');
    is_about_puzzle
        && !is_question
        && !COMPARISON.is_match(clause)
        && !DOUBT.is_match(clause)
        && !NEGATION.is_match(clause)
}
