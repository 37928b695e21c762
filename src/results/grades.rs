//! The columns of `verify`.

use super::{CaseRows, RecordBatch, Values};
use crate::names::named_enum;
use crate::{Boards, Grade, Verdict};

named_enum! {
    /// A column of grades.
    GradeColumn, "column" {
        /// The case's number, from 1.
        Case = "case",
        /// The board, or the text of an invalid one.
        Board = "board",
        /// The [`Verdict`].
        Verdict = "verdict",
        /// See [`Grade::steps`].
        Steps = "steps",
        /// See [`Grade::optimal_steps`].
        OptimalSteps = "optimal_steps",
        /// See [`Grade::excess`].
        Excess = "excess",
        /// See [`Grade::detail`].
        Detail = "detail",
        /// The name of the file of cases.
        File = "file",
        /// Where and why a case is invalid.
        Error = "error",
    }
}

impl GradeColumn {
    /// The columns that hold a grade, unless others are asked for. The command puts `case` before them.
    pub const USUAL: [Self; 4] = [Self::Verdict, Self::Steps, Self::OptimalSteps, Self::Detail];

    /// These columns for the `grades` of a batch, which has a board for each.
    pub fn to_batch(columns: &[Self], boards: &Boards, grades: &[Grade]) -> RecordBatch {
        grade_batch(columns, Some(CaseRows::in_memory(boards, &Vec::from_iter(0..boards.len()))), grades)
    }
}

/// `rows` is `None` for answers that belong to no case.
pub(crate) fn grade_batch<'a>(
    columns: &[GradeColumn],
    rows: Option<CaseRows<'a>>,
    grades: &[Grade],
) -> RecordBatch {
    let of_cases = |values: fn(&CaseRows<'a>) -> Values| {
        rows.as_ref().map_or_else(|| Values::empty(grades.len()), values)
    };
    let values = |column: GradeColumn| match column {
        GradeColumn::File => of_cases(CaseRows::files),
        GradeColumn::Case => of_cases(CaseRows::numbers),
        GradeColumn::Board => of_cases(CaseRows::boards),
        GradeColumn::Error => of_cases(CaseRows::errors),
        GradeColumn::Verdict => Values::Categories {
            names: Verdict::NAMES,
            codes: grades.iter().map(|grade| grade.verdict as u8).collect(),
        },
        GradeColumn::Steps => Values::integers(grades.iter().map(|grade| grade.steps)),
        GradeColumn::OptimalSteps => Values::integers(grades.iter().map(|grade| grade.optimal_steps)),
        GradeColumn::Excess => Values::integers(grades.iter().map(|grade| grade.excess)),
        GradeColumn::Detail => Values::user_texts(
            grades.iter().map(|grade| Some(&grade.detail).filter(|detail| !detail.is_empty())),
        ),
    };
    columns.iter().map(|&column| (column.name(), values(column))).collect()
}
