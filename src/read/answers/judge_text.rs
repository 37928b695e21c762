//! Answers in a judge's exact text.

use crate::base::text::{number, quoted};
use crate::contest::{AnswerForm, JUDGES, Judge, uva10085};
use crate::engine::grade::{Claim, Statement, Wording};
use crate::engine::solver::Job;

impl Judge {
    /// Reads the answer to case number `case`. Only the judge's own words say that there is no
    /// solution.
    pub(crate) fn claim<'a>(&self, case: u64, text: &'a [u8], wording: Wording) -> Claim<'a> {
        let text = text.trim_ascii();
        let statement = self.statement_in(case, text);
        if wording == Wording::Exact
            && let Some(wanted) = self.unmet_wording(&statement, text)
        {
            return Claim::unreadable(format!("{} must have {wanted}", quoted(text)));
        }
        Claim(statement)
    }

    /// What some text says, with its moves and numbers in any usual spelling.
    fn statement_in<'a>(&self, case: u64, text: &'a [u8]) -> Statement<'a> {
        if text.is_empty() && !self.asks_for_moves() {
            return Statement::Nothing;
        }
        let denial = self.no_solution;
        // The judge's words for no solution count however they are spaced.
        let is_denial = words(text).eq(words(denial.as_bytes()));
        let neither = |other| {
            let cause = format!("{} is neither {other} nor {denial}", quoted(text));
            Statement::Unreadable(cause.into())
        };
        match self.answer {
            AnswerForm::Farthest => match uva10085::read_answer(case, text) {
                Ok(statement) => statement,
                Err(cause) => Statement::Unreadable(cause.into()),
            },
            _ if is_denial => Statement::NoSolution,
            AnswerForm::Word(word) if text == word.as_bytes() => Statement::Solvable,
            AnswerForm::Word(word) => neither(word),
            AnswerForm::Moves { .. } => Statement::Moves(text.into(), None),
            AnswerForm::Steps { .. } => match number(text) {
                Some(steps) => Statement::Steps(steps),
                None => neither("a step count"),
            },
        }
    }

    /// The rule of spelling that an answer breaks, if any, in words that follow "must have".
    /// `statement` is what its `text` says.
    fn unmet_wording(&self, statement: &Statement, text: &[u8]) -> Option<String> {
        let letters = self.answer.letters();
        let is_bare = |moves: &[u8]| {
            let mut bytes = moves.trim_ascii().iter();
            bytes.all(|byte| letters.as_bytes().contains(byte))
        };
        if let Statement::Moves(moves, _) = statement
            && !is_bare(moves)
        {
            return Some(format!("only the letters {letters}"));
        }
        if let Statement::Farthest(_, moves) = statement
            && !is_bare(moves)
        {
            return Some(format!("moves of only the letters {letters}"));
        }
        // Such as `+5` or `05`.
        let is_signed_or_padded = |word: &[u8]| matches!(word, [b'+', ..] | [b'0', _, ..]);
        if words(text).any(is_signed_or_padded) {
            return Some("plain numbers".into());
        }
        None
    }

    /// Whether a line is the first of an answer that takes several.
    pub(crate) fn is_heading(&self, line: &[u8]) -> bool {
        self.answer == AnswerForm::Farthest
            && line.trim_ascii_start().starts_with(uva10085::HEADING)
    }

    /// The question that some judge text seems to answer. It tells apart judges whose cases look
    /// alike.
    pub(crate) fn job_answered_by(text: &[u8]) -> Job {
        let text = text.trim_ascii_start();
        for judge in JUDGES {
            if judge.has_own_words_at_start(text) {
                return judge.job();
            }
        }
        Job::Solve
    }

    /// Whether some text starts with words that only this judge's answers have.
    fn has_own_words_at_start(&self, text: &[u8]) -> bool {
        match self.answer {
            AnswerForm::Word(word) => {
                text.starts_with(word.as_bytes()) || text.starts_with(self.no_solution.as_bytes())
            }
            _ => self.is_heading(text),
        }
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}
