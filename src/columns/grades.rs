//! The columns of `verify`.

use super::{CaseRows, RecordBatch, Values};
use crate::base::Spelling;
use crate::base::names::named_enum;
use crate::engine::grade::{CreditWanted, Grade, PartialCredit, Verdict};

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
        /// See [`PartialCredit::legal_steps`].
        LegalSteps = "legal_steps",
        /// See [`PartialCredit::final_board`].
        FinalBoard = "final_board",
        /// See [`PartialCredit::tiles_home`].
        TilesHome = "tiles_home",
        /// See [`PartialCredit::remaining_steps`].
        RemainingSteps = "remaining_steps",
        /// See [`PartialCredit::first_mistake`].
        FirstMistake = "first_mistake",
        /// See [`Grade::sample`].
        Sample = "sample",
        /// The name of the file of answers.
        AnswerFile = "answer_file",
    }
}

impl GradeColumn {
    /// The columns that hold a grade, unless others are asked for. The command puts `case` before them.
    pub const USUAL: [Self; 4] = [Self::Verdict, Self::Steps, Self::OptimalSteps, Self::Detail];

    /// The partial credit that these columns need.
    pub fn credit_for(columns: &[Self]) -> CreditWanted {
        let of_replay = [Self::LegalSteps, Self::FinalBoard, Self::TilesHome];
        CreditWanted {
            replay: of_replay.iter().any(|column| columns.contains(column)),
            remaining_steps: columns.contains(&Self::RemainingSteps),
            first_mistake: columns.contains(&Self::FirstMistake),
        }
    }
}

/// `rows` is `None` for answers that belong to no case. `answer_file` is the file that has all these answers,
/// if one does.
pub(crate) fn grade_batch<'a>(
    columns: &[GradeColumn],
    rows: Option<CaseRows<'a>>,
    answer_file: Option<&str>,
    grades: &[Grade],
    spelling: Spelling,
) -> RecordBatch {
    let of_cases = |values: fn(&CaseRows<'a>) -> Values| {
        rows.as_ref()
            .map_or_else(|| Values::Empty(grades.len()), values)
    };
    let of_credit = |value: fn(&PartialCredit) -> Option<u32>| {
        Values::integers(grades.iter().map(|grade| value(grade.credit.as_ref()?)))
    };
    let values =
        |column: GradeColumn| match column {
            GradeColumn::LegalSteps => of_credit(|credit| Some(credit.legal_steps)),
            GradeColumn::TilesHome => of_credit(|credit| Some(credit.tiles_home)),
            GradeColumn::RemainingSteps => of_credit(|credit| credit.remaining_steps),
            GradeColumn::FirstMistake => of_credit(|credit| credit.first_mistake),
            GradeColumn::FinalBoard => {
                Values::spelled(grades.iter().enumerate(), |(row, grade), out| {
                    let (credit, rows) = (grade.credit.as_ref()?, rows?);
                    let puzzle = rows.boards.case(rows.indices[row]).ok()?.puzzle;
                    puzzle.write_board(&puzzle.numbers_of(&credit.final_board).ok()?, b'/', out);
                    Some(())
                })
            }
            GradeColumn::Sample => Values::integers(grades.iter().map(|grade| grade.sample)),
            GradeColumn::AnswerFile => Values::user_texts(grades.iter().map(|_| answer_file)),
            GradeColumn::File => of_cases(CaseRows::files),
            GradeColumn::Case => of_cases(CaseRows::numbers),
            GradeColumn::Board => of_cases(CaseRows::boards),
            GradeColumn::Error => match rows {
                Some(rows) => rows.errors(spelling),
                None => Values::Empty(grades.len()),
            },
            GradeColumn::Verdict => Values::Categories {
                names: Verdict::NAMES,
                codes: grades.iter().map(|grade| grade.verdict as u8).collect(),
            },
            GradeColumn::Steps => Values::integers(grades.iter().map(|grade| grade.steps)),
            GradeColumn::OptimalSteps => {
                Values::integers(grades.iter().map(|grade| grade.optimal_steps))
            }
            GradeColumn::Excess => Values::integers(grades.iter().map(|grade| grade.excess)),
            GradeColumn::Detail => Values::user_texts(grades.iter().map(|grade| {
                Some(grade.detail.spelled(spelling)).filter(|detail| !detail.is_empty())
            })),
        };
    columns
        .iter()
        .map(|&column| (column.name(), values(column)))
        .collect()
}
