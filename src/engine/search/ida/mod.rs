//! Iterative-deepening A*: depth-first searches in canonical move order, each cut off where a
//! heuristic shows that the goal is beyond its bound.
//!
//! The first path found is therefore the canonical one, whatever the heuristic. Every step flips
//! the parity of the distance, and every heuristic has that parity, so bounds rise by two.

mod automaton;
mod best_leaves;
mod blank_path;
mod case;
mod conflicts;
mod databases;
mod deepening;
mod dfs;
mod node;
mod path_tree;
mod patterns;
mod pruning;
mod shared;
mod standings;
#[cfg(test)]
mod tests;

pub(crate) use case::{Case, Outcome, Position};
pub(super) use conflicts::LinearConflicts;
pub(crate) use databases::PatternDatabases;
use node::{IdaStar, Node};
use patterns::Additive;
pub(crate) use pruning::Pruning;

use super::Perimeter;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Puzzle, Slide};

/// A lower bound on the distance to the goal, which is updated move by move. Among solvable boards
/// it is 0 only at the goal, but it may be 0 on an unsolvable one.
///
/// Each move is first *probed*, by `prepare`, `fetch` and `read`, which cuts most moves off. Only
/// the others get a whole new state, by `apply` and `complete`.
trait Heuristic: Sync {
    /// What it keeps in each node.
    type State: Copy + Send + Sync;
    /// A lower bound on the heuristic after a move, which can be read once it is fetched.
    type Probe: Copy + Default;

    /// The state of a board, worked out afresh.
    fn start(&self, tiles: &[u8]) -> Self::State;

    /// The lower bound on the steps to the goal that a state gives.
    fn bound(state: &Self::State) -> u32;

    /// Sets `probe` up to look up the board after `slide`, which is about to be made on `tiles`.
    fn prepare(&self, probe: &mut Self::Probe, state: &Self::State, tiles: &[u8], slide: &Slide);

    /// Finds the table entries of a batch of probes, and starts to load them from memory.
    fn fetch(&self, _probes: &mut [Self::Probe]) {}

    /// The bound that a probe has found. Call it once for each probe.
    fn read(probe: &mut Self::Probe) -> u32;

    /// Begins to update a state for the move that `probe` has read.
    fn apply(&self, state: &mut Self::State, probe: &Self::Probe);

    /// Finishes the update of the states of `nodes`. Each node was made by the move at the same
    /// index of `slides`. `probes` is scratch space.
    fn complete<const CELLS: usize>(
        &self,
        _nodes: &mut [Node<Self::State, CELLS>],
        _slides: &[Slide],
        _probes: &mut Vec<Self::Probe>,
    ) {
    }
}

/// Searches a case until it ends, proves long enough for all threads to share, or the second
/// argument returns true to stop it. Returns the seconds it took.
pub(crate) type CaseSearch<'a> = Box<dyn FnMut(&mut Case, &dyn Fn() -> bool) -> f64 + 'a>;

/// IDA* with one heuristic.
pub(crate) trait Searcher: Sync {
    /// A search for the calling thread, which keeps its memory from one case to the next.
    fn on_one_thread(&self) -> CaseSearch<'_>;

    /// Searches one case at its bound on all threads of the current rayon pool. After about
    /// `seconds`, or when the case's time runs out, it stops at a position from which any searcher
    /// can go on.
    fn on_all_threads(&self, case: &mut Case, seconds: f64, observer: &dyn Observer) -> Result<()>;
}

/// The fastest search that these tables allow.
pub(crate) fn searcher<'a>(
    puzzle: &'a Puzzle,
    patterns: Option<&'a PatternDatabases>,
    pruning: &'a Pruning,
    perimeter: Option<&'a Perimeter>,
) -> Box<dyn Searcher + 'a> {
    // Nodes are copied, so each size of board and partition gets the smallest node that holds it.
    macro_rules! ida {
        (cells: $cells:literal, $heuristic:expr) => {
            Box::new(IdaStar::<_, $cells> {
                puzzle,
                heuristic: $heuristic,
                pruning,
                perimeter,
            })
        };
    }
    let cells = puzzle.cells();
    match patterns {
        // A *term* is one table in one view of the board. `Additive::<N>` has room for `N` terms.
        Some(patterns) => match (cells, patterns.terms.len()) {
            (..=16, ..=4) => ida!(cells: 16, Additive::<4>::new(patterns)),
            (..=32, ..=8) => ida!(cells: 32, Additive::<8>::new(patterns)),
            (..=32, _) => ida!(cells: 32, Additive::<32>::new(patterns)),
            _ => ida!(cells: 64, Additive::<32>::new(patterns)),
        },
        None => match cells {
            ..=32 => ida!(cells: 32, LinearConflicts::new(puzzle)),
            _ => ida!(cells: 256, LinearConflicts::new(puzzle)),
        },
    }
}
