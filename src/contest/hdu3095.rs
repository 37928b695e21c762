//! HDU 3095, "Eleven puzzle": the fewest steps, if there are at most 20.

use super::{AnswerForm, CaseListEnd, CaseStyle, Judge};
use crate::engine::generate::TestPlan;
use crate::engine::puzzle::Shape;

const LIMIT: u32 = 20;

pub(super) const JUDGE: Judge = Judge {
    name: "hdu3095",
    title: "Eleven Tiles",
    rows: &Shape::DIAMOND_ROWS,
    case_list_end: CaseListEnd::Count,
    case_style: CaseStyle::ROWS,
    answer: AnswerForm::Steps { limit: LIMIT },
    no_solution: "No solution!",
    separates_answers: false,
    tests: TestPlan::Eleven { limit: LIMIT },
};
