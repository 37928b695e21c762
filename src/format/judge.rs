//! Answers in the exact text that each judge expects.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::cells::write_number;
use super::snippet::{NUMBERS, Snippet};
use super::{Format, Job};
use crate::puzzle::Notation;
use crate::{Answer, Answers, Status};

impl Job {
    /// The first of the judges that ask this question.
    pub(super) fn usual_judge(self) -> Format {
        match self {
            Self::Solve => Format::Hdu3095,
            Self::Farthest => Format::Uva10085,
            Self::Solvable => Format::Hdu3600,
        }
    }
}

impl Format {
    /// The question that this format's judge asks, if it has one.
    pub(crate) fn judged_job(self) -> Option<Job> {
        match self {
            Self::Hdu3095 | Self::Aoj0190 | Self::Uva10181 | Self::Poj1077 | Self::Uva652 => Some(Job::Solve),
            Self::Uva10085 => Some(Job::Farthest),
            Self::Hdu3600 => Some(Job::Solvable),
            Self::Grid | Self::Lines | Self::Csv | Self::Jsonl => None,
        }
    }

    /// The step limit of the judges that ask for steps and not moves.
    pub(crate) fn judged_max_steps(self) -> Option<u32> {
        matches!(self, Self::Hdu3095 | Self::Aoj0190).then_some(20)
    }

    /// Whether its judge's answer is a line of moves, which is empty for a solved board.
    pub(crate) fn asks_for_moves(self) -> bool {
        self.judged_job() == Some(Job::Solve) && self.judged_max_steps().is_none()
    }

    /// The line for a board with no solution.
    #[inline(always)]
    pub(crate) fn no_solution(self) -> &'static str {
        match self {
            Self::Hdu3095 => "No solution!",
            Self::Aoj0190 => "NA",
            Self::Hdu3600 => "NO",
            Self::Uva10181 => "This puzzle is not solvable.",
            _ => "unsolvable",
        }
    }

    /// How many lines each answer takes.
    pub(crate) fn lines_per_answer(self) -> usize {
        if self == Self::Uva10085 { 6 } else { 1 }
    }

    /// Whether an empty line stands between answers.
    pub(crate) fn separates_answers(self) -> bool {
        self == Self::Uva652
    }

    /// Appends the answers in `range` for as long as they are of the commonest kind: a step count
    /// below 100, or no solution. Returns where it stopped.
    #[inline(always)]
    pub(super) fn write_counts(self, answers: &Answers, range: Range<usize>, out: &mut Vec<u8>) -> usize {
        if self.judged_max_steps().is_none() {
            return range.start;
        }
        let no_solution = Snippet::new(self.no_solution().as_bytes());
        for index in range.clone() {
            let answer = answers.get(index);
            let is_solved = answer.status() == Status::Solved;
            let steps = select_unpredictable(is_solved, answer.lower_bound().unwrap_or(u32::MAX), 0);
            if steps >= 100 || matches!(answer.status(), Status::GaveUp | Status::Invalid) {
                return index;
            }
            select_unpredictable(is_solved, &NUMBERS[steps as usize], &no_solution).write(out);
            out.push(b'\n');
        }
        range.end
    }

    /// Appends the answer to case `number`. Returns false if the judge has no words for it.
    #[inline(always)]
    pub(super) fn write_answer(
        self,
        number: u64,
        answer: &Answer,
        scratch: &mut Vec<u32>,
        out: &mut Vec<u8>,
    ) -> bool {
        let is_limited = self.judged_max_steps().is_some();
        match answer.status() {
            Status::Invalid | Status::GaveUp => return false,
            Status::OverLimit if !is_limited => return false,
            Status::Unsolvable | Status::OverLimit => out.extend_from_slice(self.no_solution().as_bytes()),
            Status::Solvable => out.extend_from_slice(b"YES"),
            Status::Solved if is_limited => write_number(answer.steps().unwrap_or(0).into(), out),
            Status::Solved => {
                let (Ok(board), Some(path)) = (answer.board(), answer.step_path()) else { return false };
                let start = out.len();
                if self == Self::Uva10085 {
                    out.extend_from_slice(b"Puzzle #");
                    write_number(number, out);
                    out.push(b'\n');
                    answer.end_numbers(scratch);
                    board.puzzle.write_board(scratch, b'\n', out);
                    out.push(b'\n');
                }
                board.puzzle.write_moves(path, Notation::Blank, false, out);
                match self {
                    Self::Uva10085 => out.push(b'\n'),
                    Self::Poj1077 | Self::Uva652 => out[start..].make_ascii_lowercase(),
                    _ => {}
                }
            }
        }
        out.push(b'\n');
        true
    }
}
