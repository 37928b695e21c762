//! The rules by which answers are graded.

use std::time::Duration;

use super::{CaseClaim, Claim, CreditWanted, Extraction, Grade, Grader, Optima};
use crate::base::error::AnswersError;
use crate::base::names::named_enum;
use crate::base::{Event, Observer, Result};
use crate::engine::puzzle::{Boards, Notation};
use crate::engine::search::approximate::Effort;
use crate::engine::solver::{Context, Query, Solver};

named_enum! {
    /// What makes a solution correct.
    Requirement, "requirement" {
        /// It reaches the goal. This needs no search, so it works at any size.
        Valid = "valid",
        /// None is shorter.
        Optimal = "optimal",
        /// It is the one that `solve` gives.
        Canonical = "canonical",
    }
}

/// How answers are graded.
///
/// ```
/// use slidemill::{Boards, Claim, Rubric, Solver, Verdict};
///
/// let puzzle = "1 2 3/4 5 6/7 8 0".parse()?;
/// let mut boards = Boards::new();
/// boards.push(&puzzle, &[0, 1, 3, 4, 2, 5, 7, 8, 6]);
/// let claim = Claim::moves("right, left, right, down, right, down");
/// let grades = Rubric::default().grade(&Solver::default(), &boards, &[claim], &())?;
/// assert_eq!(grades[0].verdict, Verdict::NotOptimal);
/// assert_eq!(grades[0].excess, Some(2));
/// # Ok::<(), slidemill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rubric {
    /// What makes a solution correct. The default is [`Requirement::Optimal`].
    pub require: Requirement,
    /// How the moves are written; `None` for each puzzle's usual way.
    pub notation: Option<Notation>,
    /// Beyond this, "no solution" is the right answer. The default is no limit.
    pub max_steps: Option<u32>,
    /// The longest search for one case. The default is a minute.
    pub time_limit: Option<Duration>,
    /// How each answer is found in a longer reply; `None` if a claim is nothing but its answer.
    pub extract: Option<Extraction>,
    /// Which partial credit is worked out. The default is none.
    pub credit: CreditWanted,
    /// Whether a solution that is not optimal needs its `optimal_steps`, its `excess` and its first
    /// mistake on a board of any size. By default it does not, so that past 16 cells its verdict
    /// does not wait for a long proof.
    pub needs_optimum: bool,
    /// How hard a shorter solution is looked for before any proof is begun.
    pub(crate) challenge_effort: Effort,
}

impl Default for Rubric {
    fn default() -> Self {
        Self {
            require: Requirement::Optimal,
            notation: None,
            max_steps: None,
            time_limit: Query::default().time_limit,
            extract: None,
            credit: CreditWanted::default(),
            needs_optimum: false,
            challenge_effort: Effort::LEAST,
        }
    }
}

impl Rubric {
    /// Grades one claim for each board. A board that comes several times is solved once.
    pub fn grade(
        &self,
        solver: &Solver,
        boards: &Boards,
        claims: &[Claim],
        observer: &dyn Observer,
    ) -> Result<Vec<Grade>> {
        if boards.len() != claims.len() {
            return Err(AnswersError::UnequalCounts {
                boards: boards.len(),
                answers: claims.len(),
            }
            .into());
        }
        let case_claims = claims
            .iter()
            .enumerate()
            .map(|(case, claim)| CaseClaim::only(case, claim.clone()))
            .collect();
        let mut grades = Vec::with_capacity(claims.len());
        Grader::new(self.clone()).grade(
            solver,
            boards,
            case_claims,
            &mut Optima::shared_by_equal_boards(boards),
            Context::alone(observer),
            &mut |more| {
                grades.extend(more);
                observer.notice(Event::Progress {
                    cases: grades.len() as u64,
                    expected: Some(claims.len() as u64),
                });
            },
        )?;
        Ok(grades)
    }
}
