//! AOJ 0190, "Eleven Puzzle": the question of HDU 3095, with an end mark and other words.

use super::{CaseListEnd, Judge, hdu3095};
use crate::Format;

pub(super) const JUDGE: Judge = Judge {
    format: Format::Aoj0190,
    case_list_end: CaseListEnd::EndMark("-1"),
    no_solution: "NA",
    ..hdu3095::JUDGE
};
