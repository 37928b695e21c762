//! HDU 3600, "Simple Puzzle": whether a square board of up to 300 a side is solvable.

use super::{AnswerForm, CaseListEnd, CaseStyle, Judge};
use crate::engine::generate::TestPlan;

pub(super) const JUDGE: Judge = Judge {
    name: "hdu3600",
    title: "Solvable Squares",
    rows: &[],
    case_list_end: CaseListEnd::EndMark("0"),
    case_style: CaseStyle::ROWS,
    answer: AnswerForm::Word("YES"),
    no_solution: "NO",
    separates_answers: false,
    tests: TestPlan::Solvable { max_side: 300 },
};
