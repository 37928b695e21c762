//! The rows of some paired cases and answers, before and after they are graded.
//!
//! An *answer* is what one record or text gives for a case. It is usually one *reply*, but may be a
//! list of them, as when a model is asked several times. Each reply makes one claim and gets one
//! row, and its number in the list, from 1, is its `sample`. A *stray* is an answer that has no
//! case.

use std::iter::{Peekable, repeat_n};
use std::vec;

use crate::base::Result;
use crate::base::text::quoted;
use crate::engine::grade::{CaseClaim, Claim, Grade, Grader, Optima};
use crate::engine::puzzle::Boards;
use crate::engine::solver::{Context, Solver};
use crate::read::{AnswerColumns, Records};

/// A case and its answer, by their places in their batches.
#[derive(Clone, Copy)]
pub(crate) enum Pair {
    Answered {
        case: usize,
        answer: usize,
    },
    Unanswered {
        case: usize,
    },
    /// An answer whose id is no case's.
    Stray {
        answer: usize,
    },
}

impl Pair {
    /// The case and the answer that are both at this `place`.
    pub(crate) fn in_order(place: usize) -> Self {
        Self::Answered {
            case: place,
            answer: place,
        }
    }

    pub(crate) fn case(self) -> Option<usize> {
        match self {
            Self::Answered { case, .. } | Self::Unanswered { case } => Some(case),
            Self::Stray { .. } => None,
        }
    }

    pub(crate) fn answer(self) -> Option<usize> {
        match self {
            Self::Answered { answer, .. } | Self::Stray { answer } => Some(answer),
            Self::Unanswered { .. } => None,
        }
    }
}

/// Some answers that are rows of a table.
#[derive(Clone, Copy)]
pub(crate) struct AnswerRows<'a> {
    pub(crate) records: &'a Records,
    pub(crate) columns: AnswerColumns,
    /// The column of their ids, if they are joined to the cases.
    pub(crate) id_column: Option<usize>,
}

impl AnswerRows<'_> {
    /// The grade of an answer that belongs to no case.
    fn stray_grade(self, answer: usize) -> Grade {
        let record = self.records.get(answer);
        if let Some(cause) = record.fault() {
            return Grade::invalid(cause);
        }
        let id_column = self.id_column.expect("only a join has stray answers");
        let id = quoted(&record.text(id_column));
        Grade::invalid(format!("no case has the id {id}"))
    }
}

/// Rows that wait for their grades. A pair has a row for each reply that its answer holds.
#[derive(Default)]
pub(crate) struct Gradesheet<'a> {
    /// The pair of each row.
    rows: Vec<Pair>,
    /// The claim of each row that has a case.
    claims: Vec<CaseClaim<'a>>,
    /// The grade of each row that has no case.
    stray_grades: Vec<Grade>,
}

impl<'a> Gradesheet<'a> {
    fn with_capacity(rows: usize) -> Self {
        Self {
            rows: Vec::with_capacity(rows),
            claims: Vec::with_capacity(rows),
            stray_grades: Vec::new(),
        }
    }

    /// The rows of some `pairs`, whose answers are in a table.
    pub(crate) fn of_table(pairs: impl IntoIterator<Item = Pair>, answers: AnswerRows<'a>) -> Self {
        let mut sheet = Self::with_capacity(answers.records.len());
        for pair in pairs {
            match pair {
                Pair::Answered { case, answer } => {
                    let record = answers.records.get(answer);
                    let earlier_claims = sheet.claims.len();
                    answers.columns.push_claims(record, case, &mut sheet.claims);
                    let replies = sheet.claims.len() - earlier_claims;
                    sheet.rows.extend(repeat_n(pair, replies));
                }
                Pair::Unanswered { case } => {
                    sheet.claims.push(CaseClaim::none(case));
                    sheet.rows.push(pair);
                }
                Pair::Stray { answer } => {
                    sheet.stray_grades.push(answers.stray_grade(answer));
                    sheet.rows.push(pair);
                }
            }
        }
        sheet
    }

    /// A row for each case in turn, whose answer is a text that makes one of these `claims`.
    pub(crate) fn of_claims(claims: impl Iterator<Item = Claim<'a>>) -> Self {
        let mut sheet = Self::with_capacity(claims.size_hint().0);
        for (case, claim) in claims.enumerate() {
            sheet.rows.push(Pair::in_order(case));
            sheet.claims.push(CaseClaim::only(case, claim));
        }
        sheet
    }

    /// A row for each of so many `cases`, none of which has an answer.
    pub(crate) fn unanswered(cases: usize) -> Self {
        Self {
            rows: (0..cases).map(|case| Pair::Unanswered { case }).collect(),
            claims: (0..cases).map(CaseClaim::none).collect(),
            stray_grades: Vec::new(),
        }
    }

    /// How many rows it has.
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    /// The place of the first answer that has a case, and more than one reply to it.
    pub(crate) fn first_with_several_replies(&self) -> Option<usize> {
        let is_later_reply = |claim: &CaseClaim| claim.sample.is_some_and(|sample| sample > 1);
        let place_of_claim = self.claims.iter().position(is_later_reply)?;
        // Strays have rows but no claims.
        let mut rows_with_claims = self.rows.iter().filter(|pair| pair.case().is_some());
        rows_with_claims.nth(place_of_claim)?.answer()
    }

    /// Grades the rows, and gives them to `emit` in order as they are finished. The rows of one
    /// pair come together. `optima` must have been made for `boards`, and keeps what is searched
    /// for.
    pub(crate) fn grade(
        self,
        grader: &Grader,
        solver: &Solver,
        boards: &Boards,
        optima: &mut Optima,
        context: Context,
        emit: &mut dyn FnMut(GradedRows),
    ) -> Result<()> {
        let mut waiting = WaitingRows {
            rows: self.rows.into_iter().peekable(),
            stray_grades: self.stray_grades.into_iter(),
        };
        grader.grade(solver, boards, self.claims, optima, context, &mut |more| {
            emit(waiting.take(more));
        })?;
        // Strays go out with the claims around them, so rows are left only if all are strays.
        if waiting.rows.peek().is_some() {
            emit(waiting.take(Vec::new()));
        }
        Ok(())
    }
}

/// The rows of a gradesheet that have not been emitted.
struct WaitingRows {
    rows: Peekable<vec::IntoIter<Pair>>,
    stray_grades: vec::IntoIter<Grade>,
}

impl WaitingRows {
    /// Takes the rows of the next claims, which have these `grades`, and any strays around them.
    fn take(&mut self, grades: Vec<Grade>) -> GradedRows {
        // Most sheets have no strays, and then the grades need not be copied.
        if self.stray_grades.len() == 0 {
            let pairs = self.rows.by_ref().take(grades.len()).collect();
            return GradedRows { pairs, grades };
        }
        let mut graded = GradedRows::default();
        let mut claim_grades = grades.into_iter();
        while let Some(&pair) = self.rows.peek() {
            let grade = match pair {
                Pair::Stray { .. } => self.stray_grades.next(),
                Pair::Answered { .. } | Pair::Unanswered { .. } => claim_grades.next(),
            };
            let Some(grade) = grade else {
                break;
            };
            graded.pairs.push(pair);
            graded.grades.push(grade);
            self.rows.next();
        }
        graded
    }
}

/// Some rows that follow each other, with a pair and a grade for each.
#[derive(Default)]
pub(crate) struct GradedRows {
    pub(crate) pairs: Vec<Pair>,
    pub(crate) grades: Vec<Grade>,
}

/// Some graded rows that all have a case or all lack one, and so can be one batch of columns.
pub(crate) struct AlikeRows<'a> {
    /// The place of each row's case, if they have cases.
    pub(crate) cases: Option<Vec<usize>>,
    /// The place of each row's answer, if they all have answers.
    pub(crate) answers: Option<Vec<usize>>,
    pub(crate) grades: &'a [Grade],
}

impl GradedRows {
    pub(crate) fn append(&mut self, mut more: Self) {
        self.pairs.append(&mut more.pairs);
        self.grades.append(&mut more.grades);
    }

    /// Cuts the rows into runs that can each be one batch of columns. A run ends where the rows
    /// start or stop having cases, and between two cases, given by their places, that are not
    /// `alike`.
    pub(crate) fn split(&self, alike: impl Fn(usize, usize) -> bool) -> Vec<AlikeRows<'_>> {
        let go_together = |one: &Pair, other: &Pair| match (one.case(), other.case()) {
            (Some(one), Some(other)) => alike(one, other),
            (None, None) => true,
            _ => false,
        };
        let mut pieces = Vec::new();
        let mut start = 0;
        for pairs in self.pairs.chunk_by(go_together) {
            let end = start + pairs.len();
            pieces.push(AlikeRows {
                cases: pairs.iter().map(|pair| pair.case()).collect(),
                answers: pairs.iter().map(|pair| pair.answer()).collect(),
                grades: &self.grades[start..end],
            });
            start = end;
        }
        pieces
    }
}
