//! The search of one bound, shared among all threads.
//!
//! The subtrees that are still to be searched wait in canonical order. A thread takes the first, searches a
//! limited number of nodes, and puts back what is left of it. So the threads stay close together at the
//! front, however large the tree is. Little is searched past a solution, and the path of the first waiting
//! subtree says nearly all that has been done.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::dfs::{BATCHES_PER_POLL, BatchedDfs, Subtree};
use super::node::{IdaStar, Node};
use super::{Case, Heuristic};
use crate::base::Observer;
use crate::base::sync::lock;
use crate::engine::puzzle::Slide;

/// The most nodes in one turn, which is about a tenth of a second.
const MAX_TURN_NODES: u64 = 1 << 20;

/// The canonical rank of each move of a path.
type Ranks = Vec<u16>;

struct Work<S, const CELLS: usize> {
    waiting: BTreeMap<Ranks, Subtree<S, CELLS>>,
    /// How many threads are searching, and how many nodes they have generated.
    busy: usize,
    nodes: u64,
    /// The earliest solution so far.
    found: Option<(Ranks, Vec<Slide>)>,
    is_paused: bool,
}

impl<H: Heuristic, const CELLS: usize> IdaStar<'_, H, CELLS> {
    /// Goes on from the case's position, until its bound is concluded or about `seconds` have passed.
    pub(super) fn search_shared(
        &self,
        root: Node<H::State, CELLS>,
        case: &mut Case,
        seconds: f64,
        observer: &dyn Observer,
    ) {
        let waiting = BTreeMap::from([(Vec::new(), (root, Vec::new()))]);
        let work = Mutex::new(Work {
            waiting,
            busy: 0,
            nodes: 0,
            found: None,
            is_paused: false,
        });
        let (changed, until) = (
            Condvar::new(),
            Instant::now() + Duration::from_secs_f64(seconds),
        );
        rayon::broadcast(|_| self.take_turns(&work, &changed, case, until, observer));

        let Work {
            waiting,
            nodes,
            found,
            ..
        } = work.into_inner().unwrap_or_else(PoisonError::into_inner);
        case.nodes += nodes;
        case.position.nodes[0] += nodes;
        match waiting.into_keys().next() {
            Some(first) => case.position.path = first.max(std::mem::take(&mut case.position.path)),
            None => _ = case.conclude(found.map(|(_, path)| path)),
        }
    }

    fn take_turns(
        &self,
        work: &Mutex<Work<H::State, CELLS>>,
        changed: &Condvar,
        case: &Case,
        until: Instant,
        observer: &dyn Observer,
    ) {
        let ranks = |path: &[Slide]| {
            Vec::from_iter(
                path.iter()
                    .map(|&step| self.rank(step, case.own_numbers.as_deref())),
            )
        };
        let (mut stopwatch, mut dfs, start) = (
            case.time.start(),
            BatchedDfs::new(self),
            &case.position.path,
        );
        let mut state = lock(work);
        loop {
            let must_wait = |state: &mut Work<_, CELLS>| state.waiting.is_empty() && state.busy > 0;
            state = changed
                .wait_while(state, must_wait)
                .unwrap_or_else(PoisonError::into_inner);
            let next = if state.is_paused {
                None
            } else {
                state.waiting.pop_first()
            };
            let Some((key, (node, prefix))) = next else {
                return;
            };
            // A subtree on the way to the start is partly done, and is only split. So is one that other
            // threads wait for.
            let is_split =
                key < *start || state.waiting.len() + state.busy < rayon::current_num_threads();
            let turn_nodes = ((case.nodes + state.nodes) / 32).min(MAX_TURN_NODES);
            state.busy += 1;
            drop(state);

            dfs.begin(node, &prefix, case);
            let mut must_stop = false;
            while dfs.advance(if is_split { 1 } else { BATCHES_PER_POLL }) && !is_split {
                must_stop = stopwatch.is_up() || observer.should_stop();
                if must_stop || dfs.nodes >= turn_nodes {
                    break;
                }
            }
            must_stop |= stopwatch.is_up();
            let rest = dfs.take_rest().map(|subtree| (ranks(&subtree.1), subtree));
            let rest =
                Vec::from_iter(rest.filter(|(key, _)| key >= start || start.starts_with(key)));
            let found = dfs.found.take().map(|path| (ranks(&path), path));

            state = lock(work);
            let Work {
                waiting,
                found: first,
                ..
            } = &mut *state;
            waiting.extend(rest);
            *first = first
                .take()
                .into_iter()
                .chain(found)
                .min_by(|one, other| one.0.cmp(&other.0));
            if let Some((key, _)) = first {
                waiting.split_off(if case.is_canonical { &key[..] } else { &[] });
            }
            // A solution is not given up for a pause, as what comes before it is nearly done.
            state.is_paused |=
                must_stop || (state.found.is_none() && key >= *start && Instant::now() >= until);
            (state.busy, state.nodes) = (state.busy - 1, state.nodes + dfs.take_nodes());
            changed.notify_all();
        }
    }
}
