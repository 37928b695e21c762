//! AOJ 0190, "Eleven Puzzle": the question of HDU 3095, with an end mark and other words.

use super::{CaseListEnd, Judge, hdu3095};

pub(super) const JUDGE: Judge = Judge {
    name: "aoj0190",
    case_list_end: CaseListEnd::EndMark("-1"),
    no_solution: "NA",
    ..hdu3095::JUDGE
};
