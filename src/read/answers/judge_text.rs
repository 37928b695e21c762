//! Answers in a judge's exact text.

use crate::base::text::{number, quoted};
use crate::contest::{AnswerForm, JUDGES, Judge, uva10085};
use crate::engine::grade::{Claim, Statement};
use crate::engine::solver::Job;

impl Judge {
    /// Reads the answer to case number `case`. Only the judge's own words say that there is no solution.
    /// If it `is_strict`, moves and numbers must be spelled as the judge's statement says.
    pub(crate) fn read_answer<'a>(&self, case: u64, text: &'a [u8], is_strict: bool) -> Claim<'a> {
        let Claim(statement) = self.read_leniently(case, text);
        if !is_strict {
            return Claim(statement);
        }
        let letters = self.answer.letters();
        let is_bare = |moves: &[u8]| {
            moves
                .trim_ascii()
                .iter()
                .all(|letter| letters.as_bytes().contains(letter))
        };
        let is_signed_or_padded = |word: &[u8]| matches!(word, [b'+', ..] | [b'0', _, ..]);
        let cause = match &statement {
            Statement::Moves(moves, _) if !is_bare(moves) => {
                format!("only the letters {letters}")
            }
            Statement::Farthest(_, moves) if !is_bare(moves) => {
                format!("moves of only the letters {letters}")
            }
            _ if text.split(u8::is_ascii_whitespace).any(is_signed_or_padded) => {
                "plain numbers".into()
            }
            _ => return Claim(statement),
        };
        Claim(Statement::Unreadable(format!(
            "{} must have {cause}",
            quoted(text.trim_ascii())
        )))
    }

    fn read_leniently<'a>(&self, case: u64, text: &'a [u8]) -> Claim<'a> {
        let words = |text: &'a [u8]| {
            text.split(u8::is_ascii_whitespace)
                .filter(|word| !word.is_empty())
        };
        let (text, denial) = (text.trim_ascii(), self.no_solution);
        let neither = |other| {
            Statement::Unreadable(format!("{} is neither {other} nor {denial}", quoted(text)))
        };
        Claim(match self.answer {
            _ if text.is_empty() && !self.asks_for_moves() => Statement::Nothing,
            AnswerForm::Farthest => {
                uva10085::read_answer(case, text).unwrap_or_else(Statement::Unreadable)
            }
            _ if words(text).eq(words(denial.as_bytes())) => Statement::NoSolution,
            AnswerForm::Word(word) if text == word.as_bytes() => Statement::Solvable,
            AnswerForm::Word(word) => neither(word),
            AnswerForm::Moves { .. } => Statement::Moves(text.into(), None),
            AnswerForm::Steps { .. } => {
                number(text).map_or_else(|| neither("a step count"), Statement::Steps)
            }
        })
    }

    /// Whether a line is the first of an answer that takes several.
    pub(crate) fn is_heading(&self, line: &[u8]) -> bool {
        self.answer == AnswerForm::Farthest
            && line.trim_ascii_start().starts_with(uva10085::HEADING)
    }

    /// The question that some judge text seems to answer. It tells apart judges whose cases look alike.
    pub(crate) fn job_answered_by(text: &[u8]) -> Job {
        let text = text.trim_ascii_start();
        let starts_text = |judge: &&Judge| match judge.answer {
            AnswerForm::Word(word) => [word, judge.no_solution]
                .iter()
                .any(|word| text.starts_with(word.as_bytes())),
            _ => judge.is_heading(text),
        };
        JUDGES
            .into_iter()
            .find(starts_text)
            .map_or(Job::Solve, Judge::job)
    }
}
