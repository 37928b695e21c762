//! Beam searches beside a long optimal one. If only the length is wanted, a solution that is as
//! short as the bound saves the search of that bound, which would take longer than all before it.

use crate::base::Observer;
use crate::engine::puzzle::{Puzzle, Replay, Step};
use crate::engine::search::approximate::{Meter, beam_bytes, beam_solution};
use crate::engine::search::{Case, Outcome};

/// A beam's width is the nodes that each thread of the optimal search has generated, divided by
/// this and by the bound. The beam then takes about half as long as those nodes did.
const NODES_PER_BEAM_NODE: u64 = 8;
/// No beam is run until it can be this wide.
const MIN_WIDTH: usize = 500;
const MAX_WIDTH: usize = 300_000;

/// What the beams have found for one case.
#[derive(Default)]
pub(super) struct UpperBound {
    shortest: Option<Vec<Step>>,
    /// The case's bound when beams were last run.
    last_bound: u32,
}

impl UpperBound {
    /// Gives the case its outcome if a beam has found a solution as short as its bound. It runs
    /// beams at most once for each bound, and only if they fit in `memory` bytes.
    pub(super) fn try_to_meet(
        &mut self,
        puzzle: &Puzzle,
        case: &mut Case,
        memory: u64,
        observer: &dyn Observer,
    ) {
        let width = beam_width(case);
        let is_beam_due = self.last_bound < case.bound
            && width >= MIN_WIDTH
            && 2 * beam_bytes(puzzle, width) <= memory;
        if is_beam_due && !self.meets_bound(case) {
            self.run_beams(puzzle, case, width, observer);
        }
        case.outcome = if self.meets_bound(case) {
            self.shortest.take().map(Outcome::Found)
        } else {
            None
        };
    }

    /// Whether the shortest solution so far is optimal, and is within the step limit.
    fn meets_bound(&self, case: &Case) -> bool {
        let Some(path) = &self.shortest else {
            return false;
        };
        path.len() == case.bound as usize && case.bound <= case.max_steps
    }

    /// Runs a beam each way, and keeps the shortest solution so far. The two ways fail on different
    /// boards, so together they do as well as one beam that is several times as wide.
    fn run_beams(&mut self, puzzle: &Puzzle, case: &Case, width: usize, observer: &dyn Observer) {
        let (forward, backward) = rayon::join(
            || run_beam(puzzle, case, width, false, observer),
            || run_beam(puzzle, case, width, true, observer),
        );
        let solutions = [self.shortest.take(), forward, backward];
        self.shortest = solutions.into_iter().flatten().min_by_key(Vec::len);
        self.last_bound = case.bound;
    }
}

/// The solution that one beam finds for a case, if any.
fn run_beam(
    puzzle: &Puzzle,
    case: &Case,
    width: usize,
    backwards: bool,
    observer: &dyn Observer,
) -> Option<Vec<Step>> {
    // The zeros are a case's number and its lower bound, which only reports of progress use.
    let mut meter = Meter::new(observer, case.time.start(), 0, 0);
    let solution = beam_solution(puzzle, &case.tiles, width, backwards, &mut meter);
    meter.stop();
    let path = solution.ok()??;
    let start: Vec<u32> = case.tiles.iter().map(|&tile| tile.into()).collect();
    Replay::default()
        .solves(puzzle, &start, &path)
        .then_some(path)
}

/// How wide a beam the optimal search of a case has paid for so far.
fn beam_width(case: &Case) -> usize {
    let nodes = case.nodes.max(case.position.nodes_so_far());
    // One thread has to run both beams, so it gets those of two.
    let threads = rayon::current_num_threads().max(2) as u64;
    let width = nodes / threads / NODES_PER_BEAM_NODE / u64::from(case.bound.max(1));
    (width as usize).min(MAX_WIDTH)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::search::TimeBudget;

    #[test]
    fn a_beam_ends_a_search_only_at_its_own_length() {
        let puzzle: Puzzle = "1 2 3/4 5 6/7 8 0".parse().unwrap();
        // This board is known to be 31 steps from the goal.
        let board = vec![8, 6, 7, 2, 5, 4, 3, 0, 1];
        let mut case = Case::new(board, 29, 99, TimeBudget::new(None, 0.0).into());
        let mut upper_bound = UpperBound::default();
        case.nodes = (1 << 21) * rayon::current_num_threads().max(2) as u64;
        upper_bound.try_to_meet(&puzzle, &mut case, u64::MAX, &());
        assert!(case.outcome.is_none());
        case.raise_to(31);
        upper_bound.try_to_meet(&puzzle, &mut case, u64::MAX, &());
        assert!(matches!(case.outcome, Some(Outcome::Found(path)) if path.len() == 31));
    }
}
