//! Tries to beat a claimed solution before anything is proved of it.
//!
//! On a large board the proof of the optimum may never end, but most solutions that are not optimal
//! are beaten at once. A *challenge* is such a try, by the quickest approximate search. One that
//! fails is followed by a search that tries harder while it works on the proof.
//!
//! Whether a grade has the optimum must not depend on which of those came first. So past 16 cells,
//! a solution that is not optimal gets it only if its board is *easy*, or the rubric needs it.

use super::finding::{Assertion, Finding};
use super::{CaseClaim, Grader, Optima};
use crate::base::Result;
use crate::engine::puzzle::{Board, Boards, KnownSolution, Metric, Step};
use crate::engine::search::approximate::lower_bound;
use crate::engine::solver::{Context, Query, Solver, Status, emit_nothing};

/// On a board of up to 16 cells, the search for a longer solution than this starts from it. A
/// shorter one has its proof too soon to gain by that.
const MIN_STEPS_TO_START_FROM: u32 = 40;

/// What is known of a solution that has been challenged.
#[derive(Clone, Copy)]
pub(super) struct Challenge {
    /// The length of the shortest solution that the challenge has found. It may be the claim's own.
    pub(super) shortest: u32,
    /// Whether its grade has the optimum even if it is not optimal.
    pub(super) reports_optimum: bool,
}

/// The solutions of a batch that are to be challenged.
#[derive(Default)]
pub(super) struct Challenges {
    /// Their boards, each with its claim's solution.
    boards: Boards,
    /// The place of each among the batch's claims.
    places: Vec<usize>,
}

/// Whether the optimum of a board that has a solution of so many `steps` is sure to be found in a
/// moment, even with no tables.
fn is_easy(board: Board, steps: u32) -> bool {
    // With several blanks, a board has far more moves.
    let (max_steps, max_gap) = if board.puzzle.blanks() == 1 {
        (60, 12)
    } else {
        (20, 4)
    };
    board.puzzle.is_packable()
        || (steps <= max_steps && steps <= lower_bound(board.puzzle, board.tiles) + max_gap)
}

impl Challenges {
    /// Takes a solution that must be optimal, which is the claim at `place` about this `case`. It
    /// is to be challenged, unless its board is easy and the optimum is asked for straight away.
    pub(super) fn add(
        &mut self,
        place: usize,
        case: usize,
        board: Board,
        path: &[Step],
        optima: &mut Optima,
    ) {
        // The approximate search counts single moves, so it is of no use in the other metric.
        if board.puzzle.metric() == Metric::Multi {
            return optima.ask_for(case, None);
        }
        let steps = path.len() as u32;
        let known = || KnownSolution::to_shorten(path.to_vec());
        if !is_easy(board, steps) {
            self.boards.push_numbers(board.puzzle, board.tiles);
            self.boards.set_solution(self.places.len(), known());
            self.places.push(place);
        } else if board.puzzle.is_packable() && steps <= MIN_STEPS_TO_START_FROM {
            optima.ask_for(case, None);
        } else {
            optima.ask_for(case, Some(known()));
        }
    }
}

impl Grader {
    /// Runs the `challenges`, and adds each one's result to its finding. It asks for the searches
    /// that are still needed.
    pub(super) fn challenge(
        &self,
        solver: &Solver,
        challenges: Challenges,
        claims: &[CaseClaim],
        findings: &mut [Finding],
        optima: &mut Optima,
        context: Context,
    ) -> Result<()> {
        let Challenges { boards, places } = challenges;
        if places.is_empty() {
            return Ok(());
        }
        let mut query = Query::approximate(self.rubric.challenge_effort);
        query.time_limit = self.rubric.time_limit;
        let answers = solver.solve_in(&boards, &query, context, &mut emit_nothing)?;
        for (answer, place) in answers.iter().zip(places) {
            let Finding::Open(Assertion::Solution {
                steps, challenge, ..
            }) = &mut findings[place]
            else {
                unreachable!("only a solution is challenged");
            };
            let board = answer.board().expect("only a valid board is challenged");
            let path = answer.step_path().expect("a known solution is never lost");
            let shortest = path.len() as u32;
            // Beyond the limit on steps, the verdict depends on whether any solution is within it.
            let is_over_limit = self.rubric.max_steps.is_some_and(|most| shortest > most);
            let reports_optimum = self.rubric.needs_optimum
                || is_over_limit
                || answer.status() == Status::Solved
                || is_easy(board, shortest);
            *challenge = Some(Challenge {
                shortest,
                reports_optimum,
            });
            if reports_optimum || shortest == *steps {
                let known = KnownSolution {
                    path: path.to_vec(),
                    is_only_to_beat: !reports_optimum,
                };
                optima.ask_for(claims[place].case, Some(known));
            }
        }
        Ok(())
    }
}
