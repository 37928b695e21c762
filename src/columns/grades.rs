//! The columns of `verify`.

use std::iter::repeat_n;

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
    /// Whether its value for a solution that is not optimal depends on the optimum.
    pub(crate) fn needs_optimum(self) -> bool {
        matches!(self, Self::OptimalSteps | Self::Excess | Self::FirstMistake)
    }
    /// The columns that hold a grade, unless others are asked for. The command puts `case` before
    /// them.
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

    /// Whether any of these columns shows the name of a case's file.
    pub(crate) fn name_case_files(columns: &[Self]) -> bool {
        columns.contains(&Self::File) || columns.contains(&Self::Error)
    }
}

/// Some `columns`, with a row for each grade. `cases` is `None` for answers that belong to no case.
/// `answer_file` is the file that has all these answers, if one does. Options are named with this
/// `spelling`.
pub(crate) fn grade_batch(
    columns: &[GradeColumn],
    cases: Option<CaseRows>,
    answer_file: Option<&str>,
    grades: &[Grade],
    spelling: Spelling,
) -> RecordBatch {
    let rows = GradeRows {
        cases,
        answer_file,
        grades,
        spelling,
    };
    columns
        .iter()
        .map(|&column| (column.name(), rows.values(column)))
        .collect()
}

/// All that the columns of some grades are made from.
struct GradeRows<'a> {
    cases: Option<CaseRows<'a>>,
    answer_file: Option<&'a str>,
    grades: &'a [Grade],
    spelling: Spelling,
}

impl GradeRows<'_> {
    fn values(&self, column: GradeColumn) -> Values {
        match column {
            GradeColumn::Case => self.of_cases(|cases| cases.numbers()),
            GradeColumn::Board => self.of_cases(|cases| cases.boards()),
            GradeColumn::Verdict => self.verdicts(),
            GradeColumn::Steps => self.of_grades(|grade| grade.steps),
            GradeColumn::OptimalSteps => self.of_grades(|grade| grade.optimal_steps),
            GradeColumn::Excess => self.of_grades(|grade| grade.excess),
            GradeColumn::Detail => self.details(),
            GradeColumn::File => self.of_cases(|cases| cases.files()),
            GradeColumn::Error => self.of_cases(|cases| cases.errors(self.spelling)),
            GradeColumn::LegalSteps => self.of_credit(|credit| Some(credit.legal_steps)),
            GradeColumn::FinalBoard => self.final_boards(),
            GradeColumn::TilesHome => self.of_credit(|credit| Some(credit.tiles_home)),
            GradeColumn::RemainingSteps => self.of_credit(|credit| credit.remaining_steps),
            GradeColumn::FirstMistake => self.of_credit(|credit| credit.first_mistake),
            GradeColumn::Sample => self.of_grades(|grade| grade.sample),
            GradeColumn::AnswerFile => {
                Values::user_texts(repeat_n(self.answer_file, self.grades.len()))
            }
        }
    }

    /// A column that describes the cases. It is empty if the rows have none.
    fn of_cases(&self, values: impl Fn(&CaseRows) -> Values) -> Values {
        match &self.cases {
            Some(cases) => values(cases),
            None => Values::Empty(self.grades.len()),
        }
    }

    /// A column with a number from each grade.
    fn of_grades(&self, number: impl Fn(&Grade) -> Option<u32>) -> Values {
        Values::integers(self.grades.iter().map(number))
    }

    /// A number from each grade's partial credit, where it has any.
    fn of_credit(&self, number: impl Fn(&PartialCredit) -> Option<u32>) -> Values {
        self.of_grades(|grade| number(grade.credit.as_ref()?))
    }

    fn verdicts(&self) -> Values {
        let codes = self.grades.iter().map(|grade| grade.verdict as u8);
        Values::Categories {
            names: Verdict::NAMES,
            codes: codes.collect(),
        }
    }

    fn details(&self) -> Values {
        Values::user_texts(self.grades.iter().map(|grade| {
            if grade.detail.is_empty() {
                None
            } else {
                Some(grade.detail.spelled(self.spelling))
            }
        }))
    }

    /// The board that each answer's moves lead to, where its grade has partial credit.
    fn final_boards(&self) -> Values {
        let puzzles = self.cases.map_or(&[][..], |cases| cases.boards.puzzles());
        Values::of_tiles(
            puzzles,
            self.grades.iter().enumerate(),
            |(row, grade), out| {
                let credit = grade.credit.as_ref()?;
                let cases = self.cases?;
                let puzzle = cases.boards.case(cases.indices[row]).ok()?.puzzle;
                // The credit has the user's labels, but a board is written from tile numbers.
                let tiles = puzzle.numbers_of(&credit.final_board).ok()?;
                puzzle.write_board(&tiles, b'/', out);
                Some(())
            },
        )
    }
}
