//! Raises a case's bound until it is solved.

use super::dfs::{BatchedDfs, Found};
use super::node::{IdaStar, Node};
use super::{Case, CaseSearch, Heuristic, Outcome, Position, Searcher};
use crate::base::{Observer, Result};

/// Once a case has cost one thread this many nodes, its next bound is left for all threads to share.
const LONG_NODES: u64 = 1 << 19;

impl<H: Heuristic, const CELLS: usize> IdaStar<'_, H, CELLS> {
    /// Searches a case on this thread until it ends, proves long, or `should_stop`.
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
        let before = case.nodes;
        loop {
            let found = dfs.run(&mut should_stop);
            case.position.nodes[0] = dfs.take_nodes();
            case.nodes += case.position.nodes[0];
            if !found.is_some_and(|found| case.conclude(found)) || case.nodes - before >= LONG_NODES
            {
                return;
            }
            root.steps_left = case.bound;
            dfs.begin_again(root, case);
        }
    }

    /// Raises a case's bound to the heuristic, and returns its root. `None` if that is over its limit.
    fn root_of_case(&self, case: &mut Case) -> Option<Node<H::State, CELLS>> {
        let mut root = self.root(&case.tiles);
        // The inverse board is as far from the goal, and the one with the higher heuristic needs less
        // search. A bound that has been begun must go on with the same one.
        if !case.is_canonical
            && let Some(inverse) = self.inverse(&case.tiles)
        {
            let (
                inverse,
                Position {
                    path, is_inverse, ..
                },
            ) = (self.root(&inverse), &mut case.position);
            *is_inverse = if path.is_empty() {
                inverse.steps_left > root.steps_left
            } else {
                *is_inverse
            };
            root = if *is_inverse { inverse } else { root };
        }
        root.steps_left = root
            .steps_left
            .max(case.bound + (case.bound + root.steps_left) % 2);
        case.raise(root.steps_left).then_some(root)
    }

    /// The board that undoes this one's permutation, if the blanks are on their goal cells.
    fn inverse(&self, tiles: &[u8]) -> Option<Vec<u8>> {
        let pairs = || tiles.iter().zip(self.puzzle.goal_numbers());
        pairs()
            .all(|(&tile, &wanted)| (tile == 0) == (wanted == 0))
            .then(|| {
                let mut renamed = [0; 256];
                pairs().for_each(|(&tile, &wanted)| renamed[usize::from(tile)] = wanted as u8);
                self.puzzle
                    .goal_numbers()
                    .iter()
                    .map(|&tile| renamed[tile as usize])
                    .collect()
            })
    }
}

impl Case {
    /// Takes a lower bound. If it is higher than the case's, the search begins again there.
    pub(crate) fn raise_to(&mut self, bound: u32) {
        if bound > self.bound {
            let [now, last, _] = self.position.nodes;
            self.position = Position {
                path: Vec::new(),
                nodes: [0, now, last],
                ..self.position
            };
            self.bound = bound;
        }
    }

    /// Raises the bound. Returns whether the search goes on.
    fn raise(&mut self, bound: u32) -> bool {
        self.raise_to(bound);
        self.outcome = (bound > self.max_steps).then_some(Outcome::OverLimit);
        self.outcome.is_none()
    }

    /// Takes the result of a search at the current bound. Returns whether another is needed.
    pub(super) fn conclude(&mut self, found: Found) -> bool {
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

    fn on_all_threads(&self, case: &mut Case, seconds: f64, observer: &dyn Observer) -> Result<()> {
        let time = case.time.clone();
        let stopwatch = time.start();
        let root = self.root_of_case(case);
        stopwatch.stop();
        root.inspect(|&root| self.search_shared(root, case, seconds, observer));
        observer.check()
    }
}
