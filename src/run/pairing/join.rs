//! The join of answers to cases by an id. The cases are all held, and the answers may come in batches.

use foldhash::HashMap;

use super::key::{CaseKey, Key, KeyColumn};
use crate::base::text::quoted;
use crate::base::{Observer, Result};
use crate::engine::grade::{CaseClaim, Grade, Grader, Optima, Verdict};
use crate::engine::puzzle::Catalog;
use crate::engine::solver::Solver;
use crate::read::{AnswerColumns, Cases, Record, Records};

/// A case and an answer, by their places. It has at least one of them.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub(crate) case: Option<usize>,
    pub(crate) answer: Option<usize>,
}

/// Two cases, by their numbers, that a join cannot tell apart.
#[derive(Debug, thiserror::Error)]
#[error(
    "cases {earlier} and {later} have the same {key}, so --id-column cannot tell their answers apart"
)]
pub(crate) struct RepeatedId {
    earlier: usize,
    later: usize,
    key: String,
}

/// The grades of some pairs. A pair comes once for each reply that its answer holds.
#[derive(Default)]
pub(crate) struct JoinedGrades {
    pub(crate) pairs: Vec<Pair>,
    pub(crate) grades: Vec<Grade>,
}

#[derive(Default)]
pub(crate) struct IdJoin {
    places: HashMap<Key, usize>,
    is_answered: Vec<bool>,
    /// How far the search for cases without an answer has come.
    next_unanswered: usize,
    optima: Optima,
}

impl IdJoin {
    /// Takes in those of `cases` that it has not seen yet. Later calls must pass the same cases, with any more
    /// at their end.
    pub(crate) fn index(&mut self, cases: &Cases, key: CaseKey) -> Result<(), RepeatedId> {
        for index in self.is_answered.len()..cases.boards.len() {
            self.is_answered.push(false);
            let Some(id) = key.of(cases, index) else {
                continue;
            };
            if let Some(earlier) = self.places.get(&id) {
                let key = match id {
                    Key::Text(id) => format!("id {}", quoted(&id)),
                    Key::Board(..) => "board".into(),
                };
                return Err(RepeatedId {
                    earlier: earlier + 1,
                    later: index + 1,
                    key,
                });
            }
            self.places.insert(id, index);
        }
        Ok(())
    }

    /// A pair for each of `answers`, which has no case if its id is unknown. `catalog` is that of the cases.
    pub(crate) fn look_up(
        &mut self,
        answers: &Records,
        key: KeyColumn,
        catalog: &Catalog,
    ) -> Vec<Pair> {
        let mut pairs = Vec::with_capacity(answers.len());
        for (index, answer) in answers.iter().enumerate() {
            let case = key
                .of_answer(answer, catalog)
                .and_then(|id| self.places.get(&id).copied());
            if let Some(case) = case {
                self.is_answered[case] = true;
            }
            pairs.push(Pair {
                case,
                answer: Some(index),
            });
        }
        pairs
    }

    /// Once every answer has been looked up: the next cases that have had none, up to `limit` of them.
    pub(crate) fn take_unanswered(&mut self, limit: usize) -> Vec<Pair> {
        let mut pairs = Vec::new();
        while pairs.len() < limit && self.next_unanswered < self.is_answered.len() {
            if !self.is_answered[self.next_unanswered] {
                pairs.push(Pair {
                    case: Some(self.next_unanswered),
                    answer: None,
                });
            }
            self.next_unanswered += 1;
        }
        pairs
    }

    /// Grades some pairs, whose answers are among those of `batch`. No case is ever searched twice.
    pub(crate) fn grade(
        &mut self,
        cases: &Cases,
        pairs: &[Pair],
        batch: AnswerBatch,
        grader: &Grader,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<JoinedGrades> {
        let mut joined = JoinedGrades::default();
        let mut claims = Vec::new();
        for &pair in pairs {
            let before = claims.len();
            match (pair.case, pair.answer) {
                (Some(case), Some(answer)) => {
                    batch
                        .columns
                        .push_claims(batch.records.get(answer), case, &mut claims)
                }
                (Some(case), None) => claims.push(CaseClaim::none(case)),
                (None, _) => joined.pairs.push(pair),
            }
            joined
                .pairs
                .extend(std::iter::repeat_n(pair, claims.len() - before));
        }
        let mut grades = grader
            .grade_in_any_order(solver, &cases.boards, &mut self.optima, claims, observer)?
            .into_iter();
        for pair in &joined.pairs {
            match (pair.case, pair.answer) {
                (None, Some(answer)) => joined
                    .grades
                    .push(unknown_id(batch.records.get(answer), batch.key)),
                _ => joined.grades.extend(grades.next()),
            }
        }
        Ok(joined)
    }
}

/// Some answers, with where they have their ids and their claims.
#[derive(Clone, Copy)]
pub(crate) struct AnswerBatch<'a> {
    pub(crate) records: &'a Records,
    pub(crate) key: KeyColumn,
    pub(crate) columns: AnswerColumns,
}

/// The grade of an answer that belongs to no case.
fn unknown_id(answer: Record, key: KeyColumn) -> Grade {
    let detail = match answer.fault() {
        Some(cause) => cause.into(),
        None => format!(
            "no case has the id {}",
            quoted(&answer.text(key.in_answers))
        ),
    };
    Grade::new(Verdict::Invalid, None, detail)
}
