//! Takes a batch of claims through the steps of grading.
//!
//! A *finding* is what the rules alone say of a claim, before any search. A case's *optimum* is
//! what the solver finds for it.

use std::sync::Once;
use std::vec;

use super::challenge::Challenges;
use super::credit::Distances;
use super::finding::{Assertion, Finding};
use super::player::MovePlayer;
use super::{CaseClaim, Grade, Optima, Requirement, Rubric};
use crate::base::Result;
use crate::engine::puzzle::Boards;
use crate::engine::solver::{Context, Job, Query, Solver};

/// Takes the grades of the next claims, as soon as they are finished. There is at least one. Claims
/// about one case that follow each other are never parted.
pub(crate) type Graded<'a> = &'a mut dyn FnMut(Vec<Grade>);

/// A rubric, and the question that is graded by it.
pub(crate) struct Grader {
    pub(super) rubric: Rubric,
    /// The question that the claims answer.
    pub(crate) job: Job,
    /// The most moves that a solution may have. It is the rubric's `max_steps`, unless a judge has
    /// a limit that only fails longer answers, and does not make a board count as having no
    /// solution.
    pub(super) longest: Option<u32>,
    /// The user is told only once that some partial credit could not be found.
    pub(super) credit_warning: Once,
}

/// The claims of a batch that have been examined, and have no grade yet.
struct Ungraded<'a> {
    grader: &'a Grader,
    boards: &'a Boards,
    claims: &'a [CaseClaim<'a>],
    /// A finding for each of the claims.
    findings: vec::IntoIter<Finding>,
    player: MovePlayer,
    distances: Distances<'a>,
}

impl Grader {
    /// A grader of solutions.
    pub(crate) fn new(rubric: Rubric) -> Self {
        Self::for_job(rubric, Job::Solve, None)
    }

    /// A grader of answers to the question `job`. `longest_solution` is the most moves that a judge
    /// accepts, if it has such a limit.
    pub(crate) fn for_job(rubric: Rubric, job: Job, longest_solution: Option<u32>) -> Self {
        Self {
            job,
            longest: longest_solution.or(rubric.max_steps),
            rubric,
            credit_warning: Once::new(),
        }
    }

    /// Whether every case's optimum is searched for.
    pub(crate) fn finds_every_optimum(&self) -> bool {
        self.job != Job::Solvable && self.rubric.require != Requirement::Valid
    }

    /// Grades any claims about `boards`, and gives `graded` their grades in the same order.
    ///
    /// `optima` must have been made for these boards. No case is searched whose optimum it has, and
    /// it keeps those that are found.
    pub(crate) fn grade(
        &self,
        solver: &Solver,
        boards: &Boards,
        mut claims: Vec<CaseClaim>,
        optima: &mut Optima,
        context: Context,
        graded: Graded,
    ) -> Result<()> {
        if self.job == Job::Farthest {
            let grades = self.grade_farthest(solver, boards, &claims, context)?;
            if !grades.is_empty() {
                graded(grades);
            }
            return Ok(());
        }

        let mut player = MovePlayer::default();
        let mut findings = Vec::with_capacity(claims.len());
        let mut challenges = Challenges::default();
        for (place, CaseClaim { case, claim, .. }) in claims.iter_mut().enumerate() {
            context.observer.check()?;
            let finding = match boards.case(*case) {
                Ok(board) => {
                    let finding = self.examine(board, claim, &mut player)?;
                    if self.must_be_shortest(&finding) {
                        challenges.add(place, *case, board, player.path(), optima);
                    } else if self.needs_optimum(&finding) {
                        optima.ask_for(*case, None);
                    }
                    finding
                }
                Err(fault) => Finding::Settled(Grade::invalid(&fault.cause)),
            };
            findings.push(finding);
        }
        self.challenge(solver, challenges, &claims, &mut findings, optima, context)?;

        let mut ungraded = Ungraded {
            grader: self,
            boards,
            claims: &claims,
            findings: findings.into_iter(),
            player,
            distances: Distances::new(solver, self.rubric.time_limit, context),
        };
        // The first claims may need no search, and then they do not wait for one.
        ungraded.grade_ready(optima, graded)?;
        optima.search(solver, boards, &self.query(), context, |optima| {
            ungraded.grade_ready(optima, graded)
        })
    }

    /// What the solver is asked about a case.
    fn query(&self) -> Query {
        Query {
            max_steps: self.rubric.max_steps,
            time_limit: self.rubric.time_limit,
            moves: self.rubric.require == Requirement::Canonical,
            ..Query::default()
        }
    }

    /// Whether a finding is of a solution whose verdict depends only on whether there is a shorter.
    fn must_be_shortest(&self, finding: &Finding) -> bool {
        let is_plain_solution = matches!(
            finding,
            Finding::Open(Assertion::Solution { count: None, .. })
        );
        is_plain_solution && self.finds_every_optimum()
    }

    /// Whether the grade for this finding is compared with its case's optimum, or reports it.
    fn needs_optimum(&self, finding: &Finding) -> bool {
        match finding {
            // A solution that its challenge has beaten is known not to be optimal.
            Finding::Open(Assertion::Solution {
                steps,
                challenge: Some(challenge),
                ..
            }) => challenge.reports_optimum || challenge.shortest == *steps,
            // A settled grade only reports the optimum, and a solution with no other step count
            // beside it can be valid without one.
            Finding::Settled(_) | Finding::Open(Assertion::Solution { count: None, .. }) => {
                self.finds_every_optimum()
            }
            // Only the optimum can tell if a step count, or a claim of no solution, is true.
            Finding::Open(_) => true,
        }
    }
}

impl Ungraded<'_> {
    /// Grades the first claims, up to one whose case still waits for its search.
    fn grade_ready(&mut self, optima: &Optima, graded: Graded) -> Result<()> {
        let ready = self
            .claims
            .iter()
            .take_while(|claim| !optima.is_pending(claim.case))
            .count();
        if ready == 0 {
            return Ok(());
        }
        let (claims, later) = self.claims.split_at(ready);
        self.claims = later;

        let grader = self.grader;
        let mut grades = Vec::with_capacity(ready);
        for (claim, finding) in claims.iter().zip(&mut self.findings) {
            // A grade must not depend on whether another claim had its case searched.
            let solved = if grader.needs_optimum(&finding) {
                optima.solved(self.boards, claim.case)
            } else {
                None
            };
            let mut grade = grader.conclude(finding, &claim.claim, solved, &mut self.player);
            grade.sample = claim.sample;
            grades.push(grade);
        }
        grader.add_credit(self.boards, claims, &mut grades, &mut self.distances)?;
        graded(grades);
        Ok(())
    }
}
