//! The verdict on a claim, once any search that it needs has ended.
//!
//! A *finding* is what the rules alone have said of the claim. It is either settled, or leaves open
//! an *assertion*, such as that the optimum is 12 steps.

use super::challenge::Challenge;
use super::finding::{Assertion, Finding, false_count};
use super::optima::Solved;
use super::player::MovePlayer;
use super::{Claim, Grade, Grader, Requirement, Statement, Verdict};
use crate::base::text::counted;
use crate::base::{Message, OptionName, message};
use crate::engine::puzzle::{Board, Step};
use crate::engine::solver::{Status, searchable};

impl Grader {
    /// The grade of a claim with this finding. `solved` has its board and optimum, if the finding
    /// needs a search.
    pub(super) fn conclude(
        &self,
        finding: Finding,
        Claim(statement): &Claim,
        solved: Option<Solved>,
        player: &mut MovePlayer,
    ) -> Grade {
        if let Finding::Open(assertion) = finding
            && let Some(grade) = Self::beaten(assertion, solved)
        {
            return grade;
        }
        let mut grade = match (finding, solved) {
            (Finding::Settled(mut grade), _) => {
                // The verdict `Unreadable` is only for answers that are looked for within a reply.
                // Otherwise one that cannot be read is `Wrong`.
                if grade.is_unreadable && self.rubric.extract.is_some() {
                    grade.verdict = Verdict::Unreadable;
                }
                grade
            }
            // The only open assertion that may go without a search is that some moves are a
            // solution, and that always has its steps.
            (Finding::Open(assertion), None) => {
                self.by_length(assertion.steps().unwrap_or_default(), None)
            }
            (Finding::Open(assertion), Some(solved)) => {
                let mut grade = self.against_optimum(assertion, solved);
                if self.rubric.require == Requirement::Canonical
                    && grade.verdict == Verdict::Correct
                    && searchable(solved.board.puzzle).is_err()
                {
                    // A solution may meet its lower bound at any size, but need not be the
                    // canonical one.
                    grade = Grade::new(Verdict::GaveUp, grade.steps, why_unknown(solved.board));
                } else if let Statement::Moves(text, _) = statement {
                    let canonical = &solved.optimum.path;
                    self.require_canonical(&mut grade, solved.board, text, canonical, player);
                }
                grade
            }
        };
        grade.optimal_steps = solved.and_then(|solved| solved.optimum.steps());
        grade
    }

    /// The grade of a solution that a shorter one has been found for, if it is to go without the
    /// optimum.
    fn beaten(assertion: Assertion, solved: Option<Solved>) -> Option<Grade> {
        let Assertion::Solution {
            steps,
            count: None,
            challenge,
        } = assertion
        else {
            return None;
        };
        let optimum = solved.map(|solved| solved.optimum);
        let by_search = optimum.and_then(|optimum| optimum.shortest);
        let shortest = match challenge {
            Some(Challenge {
                shortest,
                reports_optimum: false,
            }) => {
                // How much a later search had gained when it ended is a matter of chance.
                let is_beaten_later = by_search.is_some_and(|found| found < steps);
                if is_beaten_later {
                    shortest.min(steps - 2)
                } else {
                    shortest
                }
            }
            _ if optimum?.status == Status::Approximate => by_search?,
            _ => return None,
        };
        if shortest >= steps {
            return None;
        }
        let detail = format!("at least {} steps more than optimal", steps - shortest);
        Some(Grade::new(Verdict::NotOptimal, Some(steps), detail))
    }

    /// The grade of an assertion, given what the search of its board has found.
    fn against_optimum(&self, assertion: Assertion, Solved { board, optimum }: Solved) -> Grade {
        if optimum.status == Status::OverLimit {
            if matches!(assertion, Assertion::NoSolution) {
                return Grade::correct(None);
            }
            let limit = counted(self.rubric.max_steps.unwrap_or_default(), "step");
            let detail = format!("there is no solution within {limit}");
            return Grade::wrong(assertion.steps(), detail);
        }
        let Some(best) = optimum.steps() else {
            return Grade::new(Verdict::GaveUp, assertion.steps(), why_unknown(board));
        };
        match assertion {
            Assertion::Solution { steps, count, .. } => match count {
                Some(count) if count != best => false_count(steps, count),
                _ => self.by_length(steps, Some(best)),
            },
            Assertion::Steps(steps) if steps == best => Grade {
                excess: Some(0),
                ..Grade::correct(Some(steps))
            },
            Assertion::Steps(_) | Assertion::NoSolution => {
                let detail = format!("the optimum is {}", counted(best, "step"));
                Grade::wrong(assertion.steps(), detail)
            }
        }
    }

    /// The grade of a solution of so many `steps`. It fails if it must be optimal and is longer
    /// than the `best`, or if it has more moves than are allowed. `best` is `None` if the optimum
    /// was not searched for.
    pub(super) fn by_length(&self, steps: u32, best: Option<u32>) -> Grade {
        let excess = best.map(|best| steps - best);
        let too_long = |detail| Grade::new(Verdict::NotOptimal, Some(steps), detail);
        let grade = if let Some(excess @ 1..) = excess
            && self.finds_every_optimum()
        {
            too_long(format!("{} more than optimal", counted(excess, "step")))
        } else if let Some(longest) = self.longest
            && steps > longest
        {
            too_long(format!("over the limit of {}", counted(longest, "step")))
        } else {
            Grade::correct(Some(steps))
        };
        Grade { excess, ..grade }
    }

    /// Fails moves that are otherwise correct, if they must be the `canonical` ones and are not.
    pub(super) fn require_canonical(
        &self,
        grade: &mut Grade,
        board: Board,
        moves: &[u8],
        canonical: &[Step],
        player: &mut MovePlayer,
    ) {
        if self.rubric.require == Requirement::Canonical
            && grade.verdict == Verdict::Correct
            && let Ok(notation) = board.puzzle.notation(self.rubric.notation)
            && let Some(detail) = player.first_difference(board, moves, notation, canonical)
        {
            grade.verdict = Verdict::NotCanonical;
            grade.detail = detail.into();
        }
    }
}

/// Why the solver has found no optimum for a solvable board.
pub(super) fn why_unknown(board: Board) -> Message {
    match searchable(board.puzzle) {
        Ok(()) => message!("the optimum was not found within ", OptionName::TimeLimit),
        Err(too_large) => message!(
            too_large,
            "; ",
            OptionName::Require.set_to("valid"),
            " grades moves without one"
        ),
    }
}
