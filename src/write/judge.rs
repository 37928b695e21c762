//! Answers in a judge's exact text.

use super::{Framing, OwnRows, Writer, write_rows};
use crate::base::digits::{NUMBERS, ShortText, write_number};
use crate::columns::{RecordBatch, Texts, Values};
use crate::contest::{AnswerForm, Judge, uva10085};
use crate::engine::solver::Status;

/// The results must be the judge's [`columns`](Judge::columns).
impl Writer for &Judge {
    fn rows(&self, _: OwnRows, results: &RecordBatch) -> Vec<u8> {
        match (self.answer, results.values()) {
            (AnswerForm::Steps { .. }, [Values::Integers(steps)]) => {
                self.write_steps(results, steps)
            }
            (AnswerForm::Word(word), [Values::Categories { codes, .. }]) => {
                self.write_words(results, word, codes)
            }
            (AnswerForm::Moves { is_lower_case, .. }, [Values::Texts(moves)]) => {
                self.write_moves(results, moves, is_lower_case)
            }
            (
                AnswerForm::Farthest,
                [
                    Values::Integers(cases),
                    Values::Texts(boards),
                    Values::Texts(moves),
                ],
            ) => self.write_each(
                results,
                #[inline(always)]
                |row, out| {
                    let case = cases[row].unwrap_or_default();
                    let board = boards.bytes(row).unwrap_or_default();
                    let moves = moves.bytes(row).unwrap_or_default();
                    uva10085::write_answer(case, board, moves, out);
                },
            ),
            _ => unreachable!("the results are the judge's columns"),
        }
    }

    fn framing(&self) -> Framing {
        Framing::Lines {
            lines: self.lines_per_answer(),
            separated: self.separates_answers,
        }
    }

    fn has_words_for(&self, status: Status, steps: Option<u32>) -> bool {
        match status {
            Status::Solved | Status::Solvable | Status::Unsolvable => true,
            Status::OverLimit => self.max_steps().is_some(),
            // Such an answer will do only if the judge would accept it.
            Status::Approximate => {
                let is_short_enough = self
                    .longest_solution()
                    .is_none_or(|longest| steps <= Some(longest));
                self.asks_for_moves() && is_short_enough
            }
            Status::GaveUp | Status::Invalid => false,
        }
    }
}

impl Judge {
    fn write_steps(&self, results: &RecordBatch, steps: &[Option<u64>]) -> Vec<u8> {
        // Cases with and without a solution mix unpredictably. A pass of its own turns that choice
        // into a place in a table, and so keeps the compiler from branching on it.
        let places: Vec<u32> = steps
            .iter()
            .map(|steps| steps.map_or(0, |steps| steps as u32 + 1))
            .collect();
        let no_solution = ShortText::new(self.no_solution.as_bytes());
        let texts = [&[no_solution], &NUMBERS[..]].concat();
        self.write_each(
            results,
            #[inline(always)]
            |row, out| match texts.get(places[row] as usize) {
                Some(text) => text.write(out),
                None => write_number(u64::from(places[row]) - 1, out),
            },
        )
    }

    /// `word` is the answer for a solvable board.
    fn write_words(&self, results: &RecordBatch, word: &str, statuses: &[u8]) -> Vec<u8> {
        self.write_each(results, |row, out| {
            let is_solvable = statuses[row] == Status::Solvable as u8;
            let answer = if is_solvable { word } else { self.no_solution };
            out.extend_from_slice(answer.as_bytes());
        })
    }

    fn write_moves(&self, results: &RecordBatch, moves: &Texts, is_lower_case: bool) -> Vec<u8> {
        self.write_each(results, |row, out| match moves.bytes(row) {
            Some(moves) if is_lower_case => out.extend(moves.iter().map(u8::to_ascii_lowercase)),
            Some(moves) => out.extend_from_slice(moves),
            None => out.extend_from_slice(self.no_solution.as_bytes()),
        })
    }

    /// The text of some `results`. `write_answer` appends a row's answer without its last line
    /// break.
    #[inline(always)]
    fn write_each(
        &self,
        results: &RecordBatch,
        write_answer: impl Fn(usize, &mut Vec<u8>),
    ) -> Vec<u8> {
        let rows = results.rows();
        let is_separated = self.separates_answers;
        write_rows(
            rows,
            results.values(),
            8 * rows,
            #[inline(always)]
            |row, out| {
                if is_separated && row > 0 {
                    out.push(b'\n');
                }
                write_answer(row, out);
                out.push(b'\n');
            },
        )
    }
}
