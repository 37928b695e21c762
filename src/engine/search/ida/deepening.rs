//! Raises a case's bound until it is solved.
//!
//! A *root* is the node at which a search starts. The *inverse board* is the inverse of the board's
//! permutation of the goal, and is as far from the goal as the board is.

use std::sync::Arc;

use super::case::LONG_NODES;
use super::dfs::{Dfs, Node, Stack, Subtrees};
use super::shared::search_shared;
use super::target::Target;
use super::{Case, CaseSearch, Position, Searcher};
use crate::base::{Observer, Result};

/// IDA* on the stacks that `new_stack` makes, one for each thread.
pub(super) struct IdaStar<'a, S> {
    pub(super) target: Target<'a>,
    pub(super) new_stack: Box<dyn Fn() -> S + Sync + 'a>,
}

impl<S: Stack> IdaStar<'_, S> {
    /// Searches a case on this thread, bound after bound, until it ends, has cost [`LONG_NODES`],
    /// or `should_stop`.
    fn search(&self, dfs: &mut Dfs<S>, case: &mut Case, mut should_stop: impl FnMut() -> bool) {
        let Some(mut root) = self.root_of_case(&dfs.stack, case) else {
            return;
        };
        // A solution below a leaf may not be the first in canonical order.
        dfs.state.wants_leaves = !case.is_canonical;
        let stride = self.target.stride();
        let nodes_before = case.nodes;
        let mut start = Subtrees::of_roots(vec![root]);
        loop {
            dfs.begin(&start, case);
            let is_finished = dfs.run(|_| should_stop());
            let nodes = dfs.take_node_count();
            case.position.nodes[Position::THIS_BOUND] = nodes;
            case.nodes += nodes;
            if !is_finished {
                return;
            }
            let solution = dfs.state.found.map(|path| {
                if case.wants_path {
                    let puzzle = self.target.puzzle;
                    dfs.state
                        .paths
                        .slides(path, puzzle, &case.searched_board(puzzle))
                } else {
                    Vec::new()
                }
            });
            case.conclude(solution, stride);
            if case.outcome.is_some() || case.nodes - nodes_before >= LONG_NODES {
                return;
            }
            root.allow_more_steps(stride);
            start.nodes = vec![root];
            for mut leaf in dfs.stack.take_best_leaves() {
                leaf.allow_more_steps(stride);
                start.nodes.push(leaf);
            }
            if case.wants_path && start.nodes.len() > 1 {
                start.paths = Arc::new(dfs.state.paths.clone());
            }
        }
    }

    /// Raises a case's bound to the heuristic, and returns its root. It is `None` if the case then
    /// has an outcome.
    fn root_of_case(&self, stack: &S, case: &mut Case) -> Option<S::Node> {
        let mut root = self.better_root(stack, case);
        // A new root has as many steps left as its heuristic.
        let heuristic = root.steps_left();
        // With single moves every solution has the parity of the heuristic, so the known bound is
        // rounded up to that.
        let stride = self.target.stride();
        let known_bound = case.bound + (case.bound + heuristic) % stride;
        case.raise_or_give_up(heuristic.max(known_bound));
        while case.outcome.is_none() && case.bound <= self.target.radius() {
            let is_solved = self.target.is_within(&case.tiles, case.bound);
            case.conclude(is_solved.then(Vec::new), stride);
        }
        if case.outcome.is_some() {
            return None;
        }
        root.allow_more_steps(case.bound - heuristic);
        Some(root)
    }

    /// The root of the case's board, or of the inverse board if that will do and needs less search.
    /// The choice is noted in the case's position.
    fn better_root(&self, stack: &S, case: &mut Case) -> S::Node {
        let Some(inverse) = case.inverse(self.target.puzzle) else {
            return stack.roots(&[&case.tiles])[0];
        };
        let roots = stack.roots(&[&case.tiles, &inverse]);
        // A bound that has been begun must go on with the same board. Otherwise the one with the
        // higher heuristic needs less search.
        if case.position.path.is_empty() {
            case.position.is_inverse = roots[1].steps_left() > roots[0].steps_left();
        }
        roots[usize::from(case.position.is_inverse)]
    }
}

impl<S: Stack> Searcher for IdaStar<'_, S> {
    fn on_one_thread(&self) -> CaseSearch<'_> {
        let mut dfs = Dfs::new((self.new_stack)());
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
        let root = self.root_of_case(&(self.new_stack)(), case);
        stopwatch.stop();
        if let Some(root) = root {
            search_shared(self, root, case, seconds, observer);
        }
        observer.check()
    }
}
