//! POJ 1077 and HDU 1043, "Eight": any solution of a 3x3 board, in lower case.

use super::{AnswerForm, CaseListEnd, CaseStyle, Judge};
use crate::engine::generate::TestPlan;

pub(super) const JUDGE: Judge = Judge {
    name: "poj1077",
    title: "Eight Tiles",
    rows: &[3; 3],
    case_list_end: CaseListEnd::SingleCase,
    case_style: CaseStyle {
        follows_empty_line: false,
        is_one_line: true,
    },
    answer: AnswerForm::Moves {
        is_lower_case: true,
        longest: None,
    },
    no_solution: "unsolvable",
    separates_answers: false,
    tests: TestPlan::Moves {
        side: 3,
        deepest: 31,
        drawn_per_depth: 40,
    },
};
