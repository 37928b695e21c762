//! Answers in a judge's exact text: written from a record batch, and read as claims.

use crate::base::cpu;
use crate::base::digits::{NUMBERS, ShortText, write_number};
use crate::base::text::{number, quoted};
use crate::columns::{RecordBatch, Values};
use crate::contest::{AnswerForm, JUDGES, Judge, uva10085};
use crate::engine::grade::{Claim, Statement};
use crate::engine::solver::{Job, Status};

impl Judge {
    /// Whether it has words for a case with this status. An approximate answer of some `steps` will do
    /// only if the judge would accept it.
    #[inline]
    pub(crate) fn can_write(&self, status: Status, steps: impl FnOnce() -> Option<u32>) -> bool {
        if status == Status::Approximate {
            return self.asks_for_moves()
                && self
                    .longest_solution()
                    .is_none_or(|longest| steps() <= Some(longest));
        }
        !matches!(status, Status::GaveUp | Status::Invalid)
            & (self.max_steps().is_some() | (status != Status::OverLimit))
    }

    /// The text of a batch that has its [columns](Self::columns), and only statuses that it has words for.
    /// `is_first` says whether the batch starts the output.
    pub(crate) fn write_answers(&self, batch: &RecordBatch, is_first: bool) -> Vec<u8> {
        let no_solution = self.no_solution.as_bytes();
        match (self.answer, batch.values()) {
            (AnswerForm::Steps { .. }, [Values::Integers(steps)]) => {
                // Cases with and without a solution mix unpredictably. A pass of its own turns that choice into
                // a place in a table, and so keeps the compiler from branching on it.
                let places = Vec::from_iter(
                    steps
                        .iter()
                        .map(|steps| steps.map_or(0, |steps| steps as u32 + 1)),
                );
                let texts = [&[ShortText::new(no_solution)], &NUMBERS[..]].concat();
                self.write_each(
                    batch,
                    is_first,
                    #[inline(always)]
                    |row, out| match texts.get(places[row] as usize) {
                        Some(text) => text.write(out),
                        None => write_number(u64::from(places[row]) - 1, out),
                    },
                )
            }
            (AnswerForm::Word(word), [Values::Categories { codes, .. }]) => {
                self.write_each(batch, is_first, |row, out| {
                    out.extend(if codes[row] == Status::Solvable as u8 {
                        word.as_bytes()
                    } else {
                        no_solution
                    })
                })
            }
            (AnswerForm::Moves { is_lower_case, .. }, [Values::Texts(moves)]) => {
                self.write_each(batch, is_first, |row, out| match moves.bytes(row) {
                    Some(moves) if is_lower_case => {
                        out.extend(moves.iter().map(u8::to_ascii_lowercase))
                    }
                    moves => out.extend_from_slice(moves.unwrap_or(no_solution)),
                })
            }
            (
                AnswerForm::Farthest,
                [
                    Values::Integers(cases),
                    Values::Texts(boards),
                    Values::Texts(moves),
                ],
            ) => self.write_each(
                batch,
                is_first,
                #[inline(always)]
                |row, out| {
                    let [board, moves] =
                        [boards, moves].map(|texts| texts.bytes(row).unwrap_or_default());
                    uva10085::write_answer(cases[row].unwrap_or_default(), board, moves, out)
                },
            ),
            _ => unreachable!("the batch has the judge's columns"),
        }
    }

    /// The text of a batch, for which `write` appends a row's answer without its last line break.
    #[inline(always)]
    fn write_each(
        &self,
        batch: &RecordBatch,
        is_first: bool,
        write: impl Fn(usize, &mut Vec<u8>),
    ) -> Vec<u8> {
        let (rows, is_separated) = (batch.rows(), self.separates_answers);
        let mut out = Vec::with_capacity(
            batch.values().iter().map(Values::text_bytes).sum::<usize>() + 8 * rows,
        );
        cpu::accelerated(
            #[inline(always)]
            || {
                for row in 0..rows {
                    if is_separated && (row > 0 || !is_first) {
                        out.push(b'\n');
                    }
                    write(row, &mut out);
                    out.push(b'\n');
                }
            },
        );
        out
    }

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
