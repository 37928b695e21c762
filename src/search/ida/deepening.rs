//! Raises a case's bound until it is solved: on one thread, or with its subtrees shared among all.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::dfs::{BatchedDfs, Found};
use super::node::{IdaStar, Node};
use super::{Case, CaseSearch, Heuristic, Outcome, Searcher};
use crate::cpu::accelerated;
use crate::sync::lock;
use crate::{Observer, Result};

/// Once a case has cost one thread this many nodes, its next bound is left for all threads to share.
const LONG_NODES: u64 = 1 << 19;
/// A long case is cut into about one subtree for this many of the nodes it has cost so far.
const NODES_PER_SUBTREE: u64 = 2048;
/// The fewest and the most subtrees for each thread.
const SUBTREES_PER_THREAD: (usize, usize) = (16, 4096);

impl<H: Heuristic, const CELLS: usize> IdaStar<'_, H, CELLS> {
    /// Searches a case on this thread until it ends, proves long, or `should_stop`.
    fn search(&self, dfs: &mut BatchedDfs<H, CELLS>, case: &mut Case, mut should_stop: impl FnMut() -> bool) {
        let Some(mut root) = self.root_of_case(case) else { return };
        dfs.begin(root, &[], case);
        let before = case.nodes;
        loop {
            let found = dfs.run(&mut should_stop);
            case.nodes += dfs.take_nodes();
            if !found.is_some_and(|found| case.conclude(found)) || case.nodes - before >= LONG_NODES {
                return;
            }
            root.steps_left = case.bound;
            dfs.begin_again(root, case);
        }
    }

    /// Raises a case's bound to the heuristic, and returns its root. `None` if that is over its limit.
    fn root_of_case(&self, case: &mut Case) -> Option<Node<H::State, CELLS>> {
        let root_of = |tiles: &[u8]| {
            accelerated(
                #[inline(always)]
                || self.root(tiles),
            )
        };
        let mut root = root_of(&case.tiles);
        // The inverse board is as far from the goal, and the one with the higher heuristic needs less
        // search.
        if !case.is_canonical
            && let Some(inverse) = self.inverse(&case.tiles)
        {
            root = std::cmp::max_by_key(root_of(&inverse), root, |node| node.steps_left);
        }
        root.steps_left = root.steps_left.max(case.bound + (case.bound + root.steps_left) % 2);
        case.raise(root.steps_left).then_some(root)
    }

    /// The board that undoes this one's permutation, if the blanks are on their goal cells.
    fn inverse(&self, tiles: &[u8]) -> Option<Vec<u8>> {
        let pairs = || tiles.iter().zip(self.puzzle.goal_numbers());
        pairs().all(|(&tile, &wanted)| (tile == 0) == (wanted == 0)).then(|| {
            let mut renamed = [0; 256];
            pairs().for_each(|(&tile, &wanted)| renamed[usize::from(tile)] = wanted as u8);
            self.puzzle.goal_numbers().iter().map(|&tile| renamed[tile as usize]).collect()
        })
    }
}

impl Case {
    /// Raises the bound. Returns whether the search goes on.
    fn raise(&mut self, bound: u32) -> bool {
        self.bound = bound;
        self.outcome = (bound > self.max_steps).then_some(Outcome::OverLimit);
        self.outcome.is_none()
    }

    /// Takes the result of a search at the current bound. Returns whether another is needed.
    fn conclude(&mut self, found: Found) -> bool {
        self.outcome = found.map(|path| Outcome::Found(path.into_iter().map(Into::into).collect()));
        self.outcome.is_none() && self.raise(self.bound + 2)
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

    fn on_all_threads(&self, case: &mut Case, observer: &dyn Observer) -> Result<()> {
        let (time, threads, is_canonical) =
            (case.time.clone(), rayon::current_num_threads(), case.is_canonical);
        let stopwatch = time.start();
        let Some(root) = self.root_of_case(case) else { return Ok(()) };
        let (mut dfs, count) = (BatchedDfs::new(self), (case.nodes / NODES_PER_SUBTREE) as usize);
        dfs.begin(root, &[], case);
        let (subtrees, last) =
            dfs.split(count.clamp(SUBTREES_PER_THREAD.0 * threads, SUBTREES_PER_THREAD.1 * threads));
        stopwatch.stop();

        // Threads take the subtrees in order. Those from `end` on no longer matter.
        let end = AtomicUsize::new(if last.is_some() && !is_canonical { 0 } else { subtrees.len() });
        let (next, is_cut_short) = (AtomicUsize::new(0), AtomicBool::new(false));
        let found = Mutex::new(Vec::from_iter(last.map(|path| (subtrees.len(), path))));
        let nodes = rayon::broadcast(|_| {
            let (mut stopwatch, mut dfs) = (time.start(), BatchedDfs::new(self));
            let mut is_cancelled = |at: usize| {
                if (stopwatch.is_up() || observer.should_stop()) && at < end.load(Relaxed) {
                    is_cut_short.store(true, Relaxed);
                    end.store(0, Relaxed);
                }
                at >= end.load(Relaxed)
            };
            while let Some(at) = Some(next.fetch_add(1, Relaxed)).filter(|&at| !is_cancelled(at)) {
                let (node, prefix) = &subtrees[at];
                dfs.begin(*node, prefix, case);
                if let Some(Some(path)) = dfs.run(|| is_cancelled(at)) {
                    end.fetch_min(if is_canonical { at } else { 0 }, Relaxed);
                    lock(&found).push((at, path));
                }
            }
            dfs.take_nodes()
        });
        case.nodes += dfs.take_nodes() + nodes.iter().sum::<u64>();
        if !is_cut_short.load(Relaxed) {
            case.conclude(lock(&found).drain(..).min_by_key(|(at, _)| *at).map(|(_, path)| path));
        }
        observer.check()
    }
}
