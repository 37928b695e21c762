//! Grades someone's answers, in memory.
//!
//! A claim is first held against the rules alone: its moves are replayed, and its board's
//! solvability is looked at. Only what that leaves open is searched for.

mod answer_reader;
mod claim;
mod credit;
mod denial;
mod extraction;
mod farthest;
mod final_words;
mod grader;
mod moves;
mod numbered_list;
mod remarks;

use std::time::Duration;

use foldhash::HashMap;

pub use claim::Claim;
pub(crate) use claim::{CaseClaim, Statement};
pub use credit::{CreditWanted, PartialCredit};
pub use extraction::Extraction;
pub(crate) use grader::{Graded, Grader, Optima};
pub(crate) use moves::{is_moves, is_one_move};

use crate::base::Message;
use crate::base::names::named_enum;
use crate::base::{Error, Event, Observer, Result};
use crate::engine::puzzle::{Boards, Notation};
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

named_enum! {
    /// The outcome of grading one answer.
    Verdict, "verdict" {
        /// It meets the requirement.
        Correct = "correct",
        /// The moves solve the board, but are too many.
        NotOptimal = "not_optimal",
        /// The moves are an optimal solution, but not the canonical one.
        NotCanonical = "not_canonical",
        /// A move cannot be made.
        IllegalMove = "illegal_move",
        /// The moves end elsewhere, a step count or a claim of no solution is false, or without an
        /// [`Extraction`], the answer cannot be read.
        Wrong = "wrong",
        /// There is no answer.
        Missing = "missing",
        /// The case is not a board of its puzzle.
        Invalid = "invalid",
        /// The verdict depends on an optimum that was not found.
        GaveUp = "gave_up",
        /// An [`Extraction`] found no answer that can be read.
        Unreadable = "unreadable",
    }
}

/// The verdict on one answer, and its grounds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// The verdict.
    pub verdict: Verdict,
    /// How many moves the answer has, or else the steps that it claims.
    pub steps: Option<u32>,
    /// The optimal number of steps, if it was searched for and found.
    pub optimal_steps: Option<u32>,
    /// How many steps more than that, if the answer is a solution.
    pub excess: Option<u32>,
    /// What is wrong, for people; empty if nothing is.
    pub detail: Message,
    /// How far the answer's moves get, if it has any and [`Rubric::credit`] asks for that.
    pub credit: Option<Box<PartialCredit>>,
    /// Its number, from 1, in a list of replies to one case. It is 1 for a reply that is in no list, and
    /// `None` if a file has no answer for the case.
    pub sample: Option<u32>,
    /// Another notation, in which the moves would solve the board.
    pub(crate) fitting_notation: Option<Notation>,
    /// Whether the answer is wrong because it could not be read.
    pub(crate) is_unreadable: bool,
}

impl Grade {
    pub(crate) fn new(verdict: Verdict, steps: Option<u32>, detail: impl Into<Message>) -> Self {
        let detail = detail.into();
        Self {
            verdict,
            steps,
            optimal_steps: None,
            excess: None,
            detail,
            credit: None,
            sample: None,
            fitting_notation: None,
            is_unreadable: false,
        }
    }

    /// Whether something could be read as an answer.
    fn has_answer(&self) -> bool {
        !self.is_unreadable && self.verdict != Verdict::Missing
    }

    fn correct(steps: Option<u32>) -> Self {
        Self::new(Verdict::Correct, steps, String::new())
    }

    fn unreadable(cause: impl Into<Message>) -> Self {
        Self {
            is_unreadable: true,
            ..Self::new(Verdict::Wrong, None, cause)
        }
    }
}

/// How answers are graded.
///
/// ```
/// use slidemill::{Boards, Claim, Rubric, Solver, Verdict};
///
/// let (puzzle, mut boards) = ("1 2 3/4 5 6/7 8 0".parse()?, Boards::new());
/// boards.push(&puzzle, &[0, 1, 3, 4, 2, 5, 7, 8, 6]);
/// let claim = Claim::new("right, left, right, down, right, down", "");
/// let grades = Rubric::default().grade(&Solver::default(), &boards, &[claim], &())?;
/// assert_eq!((grades[0].verdict, grades[0].excess), (Verdict::NotOptimal, Some(2)));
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
}

impl Default for Rubric {
    fn default() -> Self {
        let time_limit = Query::default().time_limit;
        Self {
            require: Requirement::Optimal,
            notation: None,
            max_steps: None,
            time_limit,
            extract: None,
            credit: CreditWanted::default(),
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
            return Err(Error::Usage(format!(
                "there are {} boards, but {} answers",
                boards.len(),
                claims.len()
            )));
        }
        let placed = claims
            .iter()
            .enumerate()
            .map(|(case, claim)| CaseClaim::only(case, claim.clone()));
        self.grade_claims(solver, boards, placed.collect(), observer)
    }

    /// The same for any number of claims about each board, which come in the order of the boards.
    pub(crate) fn grade_claims(
        &self,
        solver: &Solver,
        boards: &Boards,
        mut claims: Vec<CaseClaim>,
        observer: &dyn Observer,
    ) -> Result<Vec<Grade>> {
        let mut first_places = HashMap::default();
        for claim in &mut claims {
            let key = boards
                .case(claim.case)
                .map(|board| (board.puzzle_index, board.tiles))
                .map_err(|_| claim.case);
            claim.case = *first_places.entry(key).or_insert(claim.case);
        }
        let expected = Some(claims.len() as u64);
        let mut grades = Vec::new();
        let mut add = |more: Vec<Grade>| {
            grades.extend(more);
            observer.notice(Event::Progress {
                cases: grades.len() as u64,
                expected,
            });
        };
        let grader = Grader::new(self.clone());
        if first_places.len() < boards.len() {
            add(grader.grade_in_any_order(
                solver,
                boards,
                &mut Optima::default(),
                claims,
                observer,
            )?);
        } else {
            grader.grade(
                solver,
                boards,
                claims,
                Context::alone(observer),
                &mut |_, more| add(more),
            )?;
        }
        Ok(grades)
    }
}
