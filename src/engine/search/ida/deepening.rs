//! Raises a case's bound until it is solved.
//!
//! A *root* is the node at which a search starts. The *inverse board* is the inverse of the board's
//! permutation of the goal, and is as far from the goal as the board is.

use super::dfs::BatchedDfs;
use super::node::{IdaStar, Node};
use super::{Case, CaseSearch, Heuristic, Position, Searcher};
use crate::base::{Observer, Result};

/// Once a case has cost one thread this many nodes, its next bound is left for all threads to
/// share.
const LONG_NODES: u64 = 1 << 19;

impl<H: Heuristic, const CELLS: usize> IdaStar<'_, H, CELLS> {
    /// Searches a case on this thread, bound after bound, until it ends, has cost [`LONG_NODES`],
    /// or `should_stop`.
    fn search(
        &self,
        dfs: &mut BatchedDfs<H, CELLS>,
        case: &mut Case,
        mut should_stop: impl FnMut() -> bool,
    ) {
        let Some(mut root) = self.root_of_case(case) else {
            return;
        };
        dfs.keeps_leaves = !case.is_canonical;
        dfs.begin(root, &[], case);
        let nodes_before = case.nodes;
        loop {
            let is_finished = dfs.run(&mut should_stop);
            let nodes = dfs.take_nodes();
            case.position.nodes[Position::THIS_BOUND] = nodes;
            case.nodes += nodes;
            if !is_finished {
                return;
            }
            case.conclude(dfs.found.take());
            if case.outcome.is_some() || case.nodes - nodes_before >= LONG_NODES {
                return;
            }
            root.steps_left = case.bound;
            dfs.begin_again(root, case);
        }
    }

    /// Raises a case's bound to the heuristic, and returns its root. It is `None` if that bound is
    /// over the case's limit.
    fn root_of_case(&self, case: &mut Case) -> Option<Node<H::State, CELLS>> {
        let mut root = self.better_root(case);
        // A new root has as many steps left as its heuristic.
        let heuristic = root.steps_left;
        // Every solution has the parity of the heuristic, so the known bound is rounded up to that.
        let known_bound = case.bound + (case.bound + heuristic) % 2;
        root.steps_left = heuristic.max(known_bound);
        case.raise_or_give_up(root.steps_left);
        if case.outcome.is_some() {
            return None;
        }
        Some(root)
    }

    /// The root of the case's board, or of the inverse board if that will do and needs less search.
    /// The choice is noted in the case's position.
    fn better_root(&self, case: &mut Case) -> Node<H::State, CELLS> {
        let root = self.root(&case.tiles);
        // The inverse board is solved by other moves, so it will only do for a length.
        if case.is_canonical {
            return root;
        }
        let Some(inverse) = self.inverse(&case.tiles) else {
            return root;
        };
        let inverse_root = self.root(&inverse);
        // A bound that has been begun must go on with the same board. Otherwise the one with the
        // higher heuristic needs less search.
        if case.position.path.is_empty() {
            case.position.is_inverse = inverse_root.steps_left > root.steps_left;
        }
        if case.position.is_inverse {
            inverse_root
        } else {
            root
        }
    }

    /// The board that undoes this one's permutation, if the blanks are on their goal cells.
    fn inverse(&self, tiles: &[u8]) -> Option<Vec<u8>> {
        let goal = self.puzzle.goal_numbers();
        // The renaming that turns this board into the goal turns the goal into the inverse.
        let mut renamed = [0; 256];
        for (&tile, &wanted) in tiles.iter().zip(goal) {
            if (tile == 0) != (wanted == 0) {
                return None;
            }
            renamed[usize::from(tile)] = wanted as u8;
        }
        Some(goal.iter().map(|&tile| renamed[tile as usize]).collect())
    }
}

impl<H: Heuristic, const CELLS: usize> Searcher for IdaStar<'_, H, CELLS> {
    fn on_one_thread(&self) -> CaseSearch<'_> {
        let mut dfs = BatchedDfs::new(self);
        Box::new(move |case, should_stop| {
            let time = case.time.clone();
            let mut stopwatch = time.start();
            self.search(&mut dfs, case, || stopwatch.is_up() || should_stop());
            case.is_long = case.outcome.is_none();
            stopwatch.stop()
        })
    }

    fn on_all_threads(&self, case: &mut Case, seconds: f64, observer: &dyn Observer) -> Result<()> {
        // Only the root is timed here, as each thread of the search has a stopwatch of its own.
        let time = case.time.clone();
        let stopwatch = time.start();
        let root = self.root_of_case(case);
        stopwatch.stop();
        if let Some(root) = root {
            self.search_shared(root, case, seconds, observer);
        }
        observer.check()
    }
}
