//! The rules of each judge, which is a programming contest's problem with its own input and output.
//!
//! A judge is a file here that fills in a [`Judge`]. No other code names a judge, but for the rules
//! of format detection and the workloads of `bench`.

mod aoj0190;
mod hdu3095;
mod hdu3600;
mod poj1077;
pub(crate) mod uva10085;
mod uva10181;
mod uva652;

use crate::columns::Column;
use crate::engine::generate::TestPlan;
use crate::engine::grade::Requirement;
use crate::engine::puzzle::{Catalog, Shape};
use crate::engine::solver::Job;

pub(crate) const JUDGES: [&Judge; 7] = [
    &hdu3095::JUDGE,
    &aoj0190::JUDGE,
    &uva10085::JUDGE,
    &hdu3600::JUDGE,
    &uva10181::JUDGE,
    &poj1077::JUDGE,
    &uva652::JUDGE,
];

/// The rules of one problem: how its cases are written, what it asks, and how that is answered.
pub(crate) struct Judge {
    /// The site and the number of its problem, which also name the format of its input.
    pub(crate) name: &'static str,
    /// What a package calls its problem.
    pub(crate) title: &'static str,
    /// How many cells each row of a board has. If this is empty, each board is a square, and the
    /// length of its side comes before it in the input.
    pub(crate) rows: &'static [usize],
    pub(crate) case_list_end: CaseListEnd,
    /// How `generate` lays a case out. Reading ignores it, as line breaks mean nothing to a judge.
    pub(crate) case_style: CaseStyle,
    pub(crate) answer: AnswerForm,
    /// The answer for a board that has no solution. If the judge asks for step counts, this may
    /// have at most 16 bytes.
    pub(crate) no_solution: &'static str,
    /// Whether an empty line stands between answers.
    pub(crate) separates_answers: bool,
    /// The cases that a package tests programs with.
    pub(crate) tests: TestPlan,
}

/// How the input says where its cases end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CaseListEnd {
    /// Their count comes first.
    Count,
    /// This token follows the last.
    EndMark(&'static str),
    /// The judge's programs read one case. slidemill reads to the end of the input.
    SingleCase,
}

/// How a case is laid out in the judge's own input.
#[derive(Clone, Copy)]
pub(crate) struct CaseStyle {
    pub(crate) follows_empty_line: bool,
    /// Whether a board is one line with `x` for the blank, and not a line for each row.
    pub(crate) is_one_line: bool,
}

impl CaseStyle {
    /// A line for each row, with nothing between cases.
    pub(crate) const ROWS: Self = Self {
        follows_empty_line: false,
        is_one_line: false,
    };
}

/// What the judge wants for a board that has a solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AnswerForm {
    /// The fewest steps. A board that needs more than `limit` counts as having no solution.
    Steps { limit: u32 },
    /// The blank's moves on one line. Any solution will do, if it is no longer than `longest`.
    Moves {
        is_lower_case: bool,
        longest: Option<u32>,
    },
    /// This word.
    Word(&'static str),
    /// A most distant board and the moves that lead there, as [`uva10085`] lays them out.
    Farthest,
}

impl AnswerForm {
    /// How the blank's moves up, down, left and right are written.
    pub(crate) fn letters(self) -> &'static str {
        match self {
            Self::Moves { is_lower_case, .. } if is_lower_case => "udlr",
            _ => "UDLR",
        }
    }
}

impl Judge {
    /// The first of the judges that ask this question.
    pub(crate) fn asking(job: Job) -> &'static Self {
        JUDGES
            .into_iter()
            .find(|judge| judge.job() == job)
            .expect("every job has a judge")
    }

    /// The question that it asks.
    pub(crate) fn job(&self) -> Job {
        match self.answer {
            AnswerForm::Steps { .. } | AnswerForm::Moves { .. } => Job::Solve,
            AnswerForm::Word(_) => Job::Solvable,
            AnswerForm::Farthest => Job::Farthest,
        }
    }

    /// The result columns that its text is made of.
    pub(crate) fn columns(&self) -> &'static [Column] {
        match self.answer {
            AnswerForm::Steps { .. } => &[Column::Steps],
            AnswerForm::Moves { .. } => &[Column::Moves],
            AnswerForm::Word(_) => &[Column::Status],
            AnswerForm::Farthest => &[Column::Case, Column::Farthest, Column::Moves],
        }
    }

    /// Beyond this many steps, a board counts as having no solution.
    pub(crate) fn max_steps(&self) -> Option<u32> {
        match self.answer {
            AnswerForm::Steps { limit } => Some(limit),
            _ => None,
        }
    }

    /// The most moves that it accepts in a solution.
    pub(crate) fn longest_solution(&self) -> Option<u32> {
        match self.answer {
            AnswerForm::Moves { longest, .. } => longest,
            _ => None,
        }
    }

    /// What makes an answer correct.
    pub(crate) fn requirement(&self) -> Requirement {
        if self.asks_for_moves() {
            Requirement::Valid
        } else {
            Requirement::Optimal
        }
    }

    /// Whether its answer is a line of moves, which is empty for a solved board.
    pub(crate) fn asks_for_moves(&self) -> bool {
        matches!(self.answer, AnswerForm::Moves { .. })
    }

    pub(crate) fn lines_per_answer(&self) -> usize {
        if self.answer == AnswerForm::Farthest {
            uva10085::LINES_PER_ANSWER
        } else {
            1
        }
    }

    pub(crate) fn has_count(&self) -> bool {
        self.case_list_end == CaseListEnd::Count
    }

    /// Whether its programs read one case, so that each needs a file of its own.
    pub(crate) fn has_single_case(&self) -> bool {
        self.case_list_end == CaseListEnd::SingleCase
    }

    /// The token that follows its cases, if one does.
    pub(crate) fn end_mark(&self) -> Option<&'static str> {
        match self.case_list_end {
            CaseListEnd::EndMark(mark) => Some(mark),
            CaseListEnd::Count | CaseListEnd::SingleCase => None,
        }
    }

    /// The shape of all its boards. `None` if `rows` is empty, as each board then has its own size.
    pub(crate) fn shape(&self) -> Option<Shape> {
        let puzzle = Catalog::default().puzzle_for(self.rows).ok()?;
        Some(puzzle.shape().clone())
    }
}
