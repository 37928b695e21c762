//! Keeps every thread busy: with whole cases, or with the subtrees of a long one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::dive::{Dive, Ending};
use super::engine::{Engine, Node};
use super::{Case, Estimate, Outcome, Searcher};
use crate::cpu::accelerated;
use crate::sync::lock;
use crate::{Observer, Result};

/// A case that has cost this many nodes leaves its wave before its next bound.
const LONG_NODES: u64 = 1 << 19;
/// How long a case may go on once its wave is over. Then its work at that bound is lost.
const GRACE: Duration = Duration::from_millis(2);
/// A long case is cut into about one subtree for this many of the nodes it has cost so far.
const NODES_PER_SUBTREE: u64 = 2048;
const SUBTREES_PER_THREAD: (usize, usize) = (16, 4096);

impl<E: Estimate, const CELLS: usize> Engine<'_, E, CELLS> {
    /// Searches a case on this thread until it ends, proves long, or `should_stop`.
    fn search(&self, dive: &mut Dive<E, CELLS>, case: &mut Case, should_stop: impl Fn() -> bool) {
        let Some(mut root) = self.take_up(case) else { return };
        dive.begin(root, &[], case.is_canonical);
        let before = case.nodes;
        loop {
            let ending = dive.run(&should_stop);
            case.nodes += dive.take_nodes();
            if !ending.is_some_and(|ending| case.conclude(ending)) || case.nodes - before >= LONG_NODES {
                return;
            }
            root.left = case.bound;
            dive.begin_again(root);
        }
    }

    /// The root of a case, whose bound is raised to the estimate. `None` if that is over its limit.
    fn take_up(&self, case: &mut Case) -> Option<Node<E::State, CELLS>> {
        let root_of = |tiles: &[u8]| {
            accelerated(
                #[inline(always)]
                || self.root(tiles),
            )
        };
        let mut root = root_of(&case.tiles);
        // The inverse board is as far from the goal, and the higher estimate means less search.
        if !case.is_canonical
            && let Some(inverse) = self.inverse(&case.tiles)
        {
            root = std::cmp::max_by_key(root_of(&inverse), root, |node| node.left);
        }
        root.left = root.left.max(case.bound + (case.bound + root.left) % 2);
        case.raise(root.left).then_some(root)
    }

    /// The board that undoes this one's permutation, if the blanks are home.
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
    fn conclude(&mut self, ending: Ending) -> bool {
        self.outcome = ending.map(|path| Outcome::Found(path.into_iter().map(Into::into).collect()));
        self.outcome.is_none() && self.raise(self.bound + 2)
    }
}

impl<E: Estimate, const CELLS: usize> Searcher for Engine<'_, E, CELLS> {
    fn wave(
        &self,
        cases: &mut (dyn Iterator<Item = &mut Case> + Send),
        until: Instant,
        observer: &dyn Observer,
    ) -> usize {
        let (cases, end) = (Mutex::new(cases), Mutex::new(until));
        let finished = rayon::broadcast(|_| {
            let (mut dive, mut finished, mut now) = (Dive::new(self), 0, Instant::now());
            while let Some(case) = { lock(&cases).next() } {
                self.search(&mut dive, case, || {
                    Instant::now() > *lock(&end) + GRACE || observer.should_stop()
                });
                let start = std::mem::replace(&mut now, Instant::now());
                case.seconds += (now - start).as_secs_f64();
                case.is_long = case.outcome.is_none();
                finished += usize::from(!case.is_long);
                if now > until || observer.should_stop() {
                    break;
                }
            }
            // This thread is idle from now on, and could share what others have left.
            let mut end = lock(&end);
            *end = now.min(*end);
            finished
        });
        finished.iter().sum()
    }

    fn deepen(&self, case: &mut Case, deadline: Option<Instant>, observer: &dyn Observer) -> Result<()> {
        let (start, threads, is_canonical) =
            (Instant::now(), rayon::current_num_threads(), case.is_canonical);
        let Some(root) = self.take_up(case) else { return Ok(()) };
        let (mut dive, count) = (Dive::new(self), (case.nodes / NODES_PER_SUBTREE) as usize);
        dive.begin(root, &[], is_canonical);
        let (subtrees, last) =
            dive.split(count.clamp(SUBTREES_PER_THREAD.0 * threads, SUBTREES_PER_THREAD.1 * threads));

        // Threads take the subtrees in order. Those from `end` on no longer matter.
        let end = AtomicUsize::new(if last.is_some() && !is_canonical { 0 } else { subtrees.len() });
        let (next, is_cut_short) = (AtomicUsize::new(0), AtomicBool::new(false));
        let found = Mutex::new(Vec::from_iter(last.map(|path| (subtrees.len(), path))));
        let is_moot = |at: usize| {
            let is_late = || deadline.is_some_and(|deadline| Instant::now() >= deadline);
            if at < end.load(Relaxed) && (is_late() || observer.should_stop()) {
                is_cut_short.store(true, Relaxed);
                end.store(0, Relaxed);
            }
            at >= end.load(Relaxed)
        };
        let nodes = rayon::broadcast(|_| {
            let mut dive = Dive::new(self);
            while let Some(at) = Some(next.fetch_add(1, Relaxed)).filter(|&at| !is_moot(at)) {
                let (node, prefix) = &subtrees[at];
                dive.begin(*node, prefix, is_canonical);
                if let Some(Some(path)) = dive.run(|| is_moot(at)) {
                    end.fetch_min(if is_canonical { at } else { 0 }, Relaxed);
                    lock(&found).push((at, path));
                }
            }
            dive.take_nodes()
        });
        case.nodes += dive.take_nodes() + nodes.iter().sum::<u64>();
        case.seconds += start.elapsed().as_secs_f64();
        if !is_cut_short.load(Relaxed) {
            case.conclude(lock(&found).drain(..).min_by_key(|(at, _)| *at).map(|(_, path)| path));
        }
        observer.check()
    }
}
