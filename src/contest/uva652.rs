//! UVa 652, "Eight": the question of POJ 1077, for many boards with empty lines between them.

use super::{CaseListEnd, CaseStyle, Judge, poj1077};

pub(super) const JUDGE: Judge = Judge {
    name: "uva652",
    case_list_end: CaseListEnd::Count,
    case_style: CaseStyle {
        follows_empty_line: true,
        is_one_line: true,
    },
    separates_answers: true,
    ..poj1077::JUDGE
};
