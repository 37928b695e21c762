//! UVa 10181, "15-Puzzle Problem": any solution of at most 50 moves.

use super::{AnswerForm, CaseListEnd, CaseStyle, Judge};
use crate::engine::generate::TestPlan;

pub(super) const JUDGE: Judge = Judge {
    name: "uva10181",
    title: "Fifteen Tiles",
    rows: &[4; 4],
    case_list_end: CaseListEnd::Count,
    case_style: CaseStyle::ROWS,
    answer: AnswerForm::Moves {
        is_lower_case: false,
        longest: Some(50),
    },
    no_solution: "This puzzle is not solvable.",
    separates_answers: false,
    // The statement promises that no solvable case needs more than 45 steps.
    tests: TestPlan::Moves {
        side: 4,
        deepest: 45,
        drawn_per_depth: 12,
    },
};
