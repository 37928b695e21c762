//! Iterative-deepening A*: depth-first searches in canonical move order, each cut off where an
//! estimate shows that the goal is beyond its bound.
//!
//! The first path found is therefore the canonical one, whatever the estimate. Every step flips
//! the parity of the distance, and every estimate has that parity, so bounds rise by two.

mod automaton;
mod conflicts;
mod dive;
mod engine;
mod leads;
mod patterns;
mod pruning;
mod schedule;
mod tracks;

use std::time::Instant;

use conflicts::Conflicts;
use engine::Engine;
pub(crate) use patterns::Patterns;
use patterns::Sum;
pub(crate) use pruning::Pruning;

use super::Ball;
use crate::puzzle::{Puzzle, Slide, Step};
use crate::{Observer, Result};

/// A lower bound on the distance to the goal that is 0 only there, and is kept up move by move.
///
/// It may be the greater of two bounds. The one that is greater before a move is probed first, as
/// it cuts most moves off, and those need no second probe.
trait Estimate: Sync {
    type State: Copy + Send + Sync;
    /// One bound after a move, which can be read once it is fetched.
    type Probe: Copy + Default;

    fn probes_twice(&self) -> bool;

    fn start(&self, tiles: &[u8]) -> Self::State;

    fn bound(state: &Self::State) -> u32;

    /// Aims `probe` at `step`, which is about to be made on `tiles`.
    fn aim(&self, probe: &mut Self::Probe, state: &Self::State, tiles: &[u8], step: &Slide, is_second: bool);

    /// Finds the entries of a batch of probes, and starts them on their way from memory.
    fn fetch(&self, _probes: &mut [Self::Probe]) {}

    /// The bound that a probe has found. Call it once.
    fn read(probe: &mut Self::Probe) -> u32;

    /// Takes the state past the move, once it is given each of the move's probes.
    fn apply(state: &mut Self::State, probe: &Self::Probe);
}

/// A board being searched for, with all that is known of it.
pub(crate) struct Case {
    pub(crate) tiles: Vec<u8>,
    /// No solution is shorter.
    pub(crate) bound: u32,
    /// No longer solution is wanted.
    pub(crate) max_steps: u32,
    /// Whether the path must be the canonical one. If not, only its length means anything.
    pub(crate) is_canonical: bool,
    pub(crate) nodes: u64,
    pub(crate) seconds: f64,
    /// Whether it proved long enough for all threads to share.
    pub(crate) is_long: bool,
    pub(crate) outcome: Option<Outcome>,
}

impl Case {
    pub(crate) fn new(tiles: Vec<u8>, bound: u32, max_steps: u32, is_canonical: bool) -> Self {
        Self { tiles, bound, max_steps, is_canonical, nodes: 0, seconds: 0.0, is_long: false, outcome: None }
    }
}

pub(crate) enum Outcome {
    /// The goal is `bound` steps away. The path stops where it enters the ball, if there is one.
    Found(Vec<Step>),
    OverLimit,
}

/// IDA* with one estimate, on the current rayon pool.
pub(crate) trait Searcher: Sync {
    /// Takes up cases in order until `until`, one at a time on each thread. Those it takes up and
    /// does not finish are marked long. Returns how many it finished.
    fn wave(
        &self,
        cases: &mut (dyn Iterator<Item = &mut Case> + Send),
        until: Instant,
        observer: &dyn Observer,
    ) -> usize;

    /// Searches one case at its bound on all threads, unless `deadline` comes first.
    fn deepen(&self, case: &mut Case, deadline: Option<Instant>, observer: &dyn Observer) -> Result<()>;
}

/// The search that makes the most of these tables.
pub(crate) fn searcher<'a>(
    puzzle: &'a Puzzle,
    patterns: Option<&'a Patterns>,
    pruning: &'a Pruning,
    ball: Option<&'a Ball>,
) -> Box<dyn Searcher + 'a> {
    // Nodes are copied, so each size of board and partition gets a node that just holds it.
    macro_rules! engine {
        ($cells:literal, $estimate:expr) => {
            Box::new(Engine::<_, $cells> { puzzle, estimate: $estimate, pruning, ball })
        };
    }
    match (patterns, puzzle.cells()) {
        (Some(patterns), ..=16) if patterns.len() <= 2 => engine!(16, Sum::<4>::new(patterns)),
        (Some(patterns), ..=32) if patterns.len() <= 4 => engine!(32, Sum::<8>::new(patterns)),
        (Some(patterns), _) => engine!(64, Sum::<{ 2 * Patterns::MAX_LEN }>::new(patterns)),
        (None, ..=32) => engine!(32, Conflicts::new(puzzle)),
        (None, _) => engine!(256, Conflicts::new(puzzle)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Pattern, Space, Table, View};
    use crate::testing::distances;

    /// On every board: never above the distance, of its parity, and the same when kept up by moves.
    fn assert_admissible<E: Estimate>(puzzle: &Puzzle, estimate: &E) {
        let mut moves = Vec::new();
        for (board, depth) in distances(puzzle, u32::MAX) {
            let mut state = estimate.start(&board);
            let bound = E::bound(&state);
            assert!(bound <= depth && bound % 2 == depth % 2 && (bound == 0) == (depth == 0), "{board:?}");
            puzzle.legal_slides(&board, &mut moves);
            let (step, mut next) = (moves[usize::from(board[0]) % moves.len()], board.clone());
            let mut probes = vec![E::Probe::default(); 1 + usize::from(estimate.probes_twice())];
            for (probe, is_second) in probes.iter_mut().zip([false, true]) {
                estimate.aim(probe, &state, &board, &step, is_second);
            }
            estimate.fetch(&mut probes);
            let read = probes.iter_mut().map(E::read).max();
            probes.iter().for_each(|probe| E::apply(&mut state, probe));
            step.apply(&mut next);
            let fresh = E::bound(&estimate.start(&next));
            assert_eq!((E::bound(&state), read), (fresh, Some(fresh)), "{board:?} then {step:?}");
        }
    }

    const SMALL: [&str; 5] = [
        "1 2 3/4 5 6/7 8 0",
        "1 2 3 4/0 7 6 5",
        "0 1 2 3/4 5 6 0",
        "1 2 . ./3 0 4 5/. . 6 0",
        "1 2 3/4 . 5/6 7 0",
    ];

    #[test]
    fn conflicts_never_overestimate() {
        for drawing in SMALL {
            let puzzle = drawing.parse().unwrap();
            assert_admissible(&puzzle, &Conflicts::new(&puzzle));
        }
    }

    #[test]
    fn three_tiles_in_reverse_cost_four_extra_steps_not_six() {
        let puzzle = SMALL[0].parse().unwrap();
        assert_eq!(Conflicts::new(&puzzle).start(&[8, 7, 0, 6, 5, 4, 3, 2, 1]), 26);
    }

    #[test]
    fn a_heuristic_of_zero_is_not_taken_for_the_goal() {
        let puzzle: Puzzle = "1 2 3 4 0 0".parse().unwrap();
        let (frame, views) = View::all(&puzzle);
        let all = Pattern::complete(&frame).unwrap();
        let table = Table::build(Space::new(&all, None), &()).unwrap();
        let patterns = Patterns::new(&[all], vec![table], &views);
        let searcher = searcher(&puzzle, Some(&patterns), &Pruning::Sleep, None);
        for is_canonical in [false, true] {
            let mut case = Case::new(vec![2, 1, 3, 4, 0, 0], 0, 20, is_canonical);
            while case.outcome.is_none() {
                searcher.deepen(&mut case, None, &()).unwrap();
            }
            assert!(matches!(case.outcome, Some(Outcome::OverLimit)));
        }
    }

    #[test]
    fn patterns_never_overestimate() {
        for (drawing, first_part) in SMALL.into_iter().zip([6, 4, 3, 2, 5]) {
            let puzzle = drawing.parse().unwrap();
            let (frame, views) = View::all(&puzzle);
            let all = Pattern::complete(&frame).unwrap().homes();
            let first = crate::puzzle::ones(all).take(first_part).map(|cell| 1 << cell).sum();
            let parts = [first, all ^ first].map(|homes| Pattern::new(&frame, homes));
            let tables =
                parts.iter().map(|part| Table::build(Space::new(part, None), &()).unwrap()).collect();
            assert_admissible(&puzzle, &Sum::<4>::new(&Patterns::new(&parts, tables, &views)));
        }
    }
}
