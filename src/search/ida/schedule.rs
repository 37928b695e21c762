//! Keeps the lanes of every thread busy: with whole cases, or with the subtrees of a long one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::lane::{Ending, Engine, Lane, Node, Verdict};
use super::{Case, Estimate, Outcome, Searcher};
use crate::cpu::accelerated;
use crate::puzzle::Move;
use crate::sync::lock;
use crate::{Observer, Result};

/// Lanes on each thread: enough that a read from memory is done before its lane's next turn.
const LANES: usize = 8;
/// Turns of each lane between looks at the clock.
const ROUNDS: usize = 256;
/// A long case is cut into about one subtree for this many of the nodes it has cost so far.
const NODES_PER_SUBTREE: u64 = 256;
const MAX_SUBTREES_PER_THREAD: usize = 4096;

/// Hands one thread's lanes their searches, and takes their results.
trait Source<S, const CELLS: usize> {
    /// What a lane is working on.
    type Job;

    /// Begins a search in an idle lane, if any is left.
    fn fill(&mut self, lane: &mut Lane<S, CELLS>) -> Option<Self::Job>;

    /// A search has ended. Returns the job if it goes on with another in the same lane.
    fn finish(&mut self, job: Self::Job, lane: &mut Lane<S, CELLS>, ending: Ending) -> Option<Self::Job>;

    /// Called now and then for each of the `busy` lanes. Returns whether it should go on.
    fn review(&mut self, job: &mut Self::Job, lane: &mut Lane<S, CELLS>, busy: usize) -> bool;
}

impl<E: Estimate, const CELLS: usize> Engine<'_, E, CELLS> {
    #[inline(always)]
    fn drive<T: Source<E::State, CELLS>>(&self, source: &mut T) {
        let mut lanes: Vec<_> = (0..LANES).map(|_| (Lane::new(), None::<T::Job>)).collect();
        let mut is_dry = false;
        while !lanes.is_empty() {
            for _ in 0..ROUNDS {
                for (lane, job) in &mut lanes {
                    if job.is_some() {
                        if let Some(ending) = lane.turn(self) {
                            *job = job.take().and_then(|job| source.finish(job, lane, ending));
                        }
                    } else if !is_dry {
                        *job = source.fill(lane);
                        is_dry = job.is_none();
                    }
                }
            }
            let busy = lanes.iter().filter(|(_, job)| job.is_some()).count();
            for (lane, job) in &mut lanes {
                job.take_if(|job| !source.review(job, lane, busy));
            }
            lanes.retain(|(_, job)| job.is_some() || !is_dry);
        }
    }

    /// The root of a case, whose bound is raised to the estimate. `None` if that is over its limit.
    #[inline(always)]
    fn take_up(&self, case: &mut Case) -> Option<Node<E::State, CELLS>> {
        let (mut root, mut estimate) = self.root(&case.tiles);
        // The inverse board is as far from the goal, and the higher estimate means less search.
        if let Some(inverse) = self.inverse(&case.tiles).filter(|_| !case.is_canonical) {
            let other = self.root(&inverse);
            if other.1 > estimate {
                (root, estimate) = other;
            }
        }
        case.raise(estimate.max(case.bound + (case.bound + estimate) % 2)).then_some(root)
    }

    /// The board that undoes this one's permutation, if the blanks are home.
    fn inverse(&self, tiles: &[u8]) -> Option<Vec<u8>> {
        let pairs = || tiles.iter().zip(self.puzzle.goal());
        pairs().all(|(&tile, &wanted)| (tile == 0) == (wanted == 0)).then(|| {
            let mut renamed = [0; 256];
            pairs().for_each(|(&tile, &wanted)| renamed[usize::from(tile)] = wanted as u8);
            self.puzzle.goal().iter().map(|&tile| renamed[tile as usize]).collect()
        })
    }

    /// Cuts the tree below `root` into at least `count` subtrees, if it has so many, in canonical order.
    fn split(
        &self,
        root: Node<E::State, CELLS>,
        case: &mut Case,
        count: usize,
    ) -> Vec<Subtree<E::State, CELLS>> {
        let (mut subtrees, mut children, mut moves) = (vec![(root, Vec::new())], Vec::new(), Vec::new());
        while (1..count).contains(&subtrees.len()) {
            let mut deeper = Vec::new();
            for (mut node, prefix) in subtrees {
                case.nodes += 1;
                match self.judge(&mut node, case.bound) {
                    Verdict::Dead => {}
                    Verdict::Open => self.expand(&node, &mut children, &mut moves),
                    Verdict::Home => {
                        // Nothing later in canonical order can matter.
                        deeper.push((node, prefix));
                        return deeper;
                    }
                }
                deeper.extend(
                    children.drain(..).rev().map(|child| (child, [&prefix[..], &[child.step]].concat())),
                );
            }
            subtrees = deeper;
        }
        subtrees
    }
}

/// A node, and the path to it.
type Subtree<S, const CELLS: usize> = (Node<S, CELLS>, Vec<Move>);

impl Case {
    /// Raises the bound. Returns whether the search goes on.
    fn raise(&mut self, bound: u32) -> bool {
        self.bound = bound;
        self.outcome = (bound > self.max_steps).then_some(Outcome::OverLimit);
        self.outcome.is_none()
    }

    /// Takes the result of a search at the current bound. Returns whether another is needed.
    fn conclude(&mut self, ending: Ending) -> bool {
        self.outcome = ending.map(Outcome::Found);
        self.outcome.is_none() && self.raise(self.bound + 2)
    }
}

/// One thread's part in a wave: each lane has a case of its own.
struct Wave<'a, 'c, E, I, const CELLS: usize> {
    engine: &'a Engine<'a, E, CELLS>,
    cases: &'a Mutex<I>,
    observer: &'a dyn Observer,
    /// The time at the last review, when to take up no more cases, and when to drop them all.
    now: Instant,
    until: Instant,
    cutoff: Instant,
    is_dry: bool,
    /// The cases that have left their lanes, each with the nodes it cost here.
    left: Vec<(&'c mut Case, u64)>,
}

struct WaveJob<'c, S, const CELLS: usize> {
    case: Option<&'c mut Case>,
    root: Node<S, CELLS>,
}

impl<'c, E: Estimate, I, const CELLS: usize> Source<E::State, CELLS> for Wave<'_, 'c, E, I, CELLS>
where
    I: Iterator<Item = &'c mut Case>,
{
    type Job = WaveJob<'c, E::State, CELLS>;

    #[inline(always)]
    fn fill(&mut self, lane: &mut Lane<E::State, CELLS>) -> Option<Self::Job> {
        while self.now <= self.until {
            let Some(case) = lock(self.cases).next() else { break };
            if let Some(root) = self.engine.take_up(case) {
                lane.begin(root, &[], case.bound);
                return Some(WaveJob { case: Some(case), root });
            }
            self.left.push((case, 1));
        }
        self.is_dry = true;
        None
    }

    fn finish(
        &mut self,
        mut job: Self::Job,
        lane: &mut Lane<E::State, CELLS>,
        ending: Ending,
    ) -> Option<Self::Job> {
        let case = job.case.as_mut()?;
        if case.conclude(ending) {
            lane.begin(job.root, &[], case.bound);
            return Some(job);
        }
        self.left.push((job.case?, lane.take_nodes()));
        None
    }

    fn review(&mut self, job: &mut Self::Job, lane: &mut Lane<E::State, CELLS>, busy: usize) -> bool {
        self.now = Instant::now();
        if self.is_dry && busy <= LANES / 4 {
            // So few lanes hide no latency, and other threads may be idle.
            self.cutoff = self.cutoff.min(self.now + Duration::from_millis(1));
        }
        let goes_on = self.now < self.cutoff && !self.observer.should_stop();
        if let Some(case) = job.case.take_if(|_| !goes_on) {
            case.is_long = true;
            self.left.push((case, lane.take_nodes()));
        }
        goes_on
    }
}

/// One bound of a long case, whose subtrees all threads take in order.
struct Split<'a, S, const CELLS: usize> {
    subtrees: Vec<Subtree<S, CELLS>>,
    bound: u32,
    is_canonical: bool,
    deadline: Option<Instant>,
    observer: &'a dyn Observer,
    next: AtomicUsize,
    /// Subtrees from this one on no longer matter.
    end: AtomicUsize,
    /// The earliest solution so far, with its subtree.
    found: Mutex<Option<(usize, Vec<Move>)>>,
    is_cut_short: AtomicBool,
    nodes: AtomicU64,
}

impl<S: Copy, const CELLS: usize> Source<S, CELLS> for &Split<'_, S, CELLS> {
    type Job = usize;

    fn fill(&mut self, lane: &mut Lane<S, CELLS>) -> Option<usize> {
        let at = Some(self.next.fetch_add(1, Relaxed)).filter(|&at| at < self.end.load(Relaxed))?;
        let (node, prefix) = &self.subtrees[at];
        lane.begin(*node, prefix, self.bound);
        Some(at)
    }

    fn finish(&mut self, at: usize, lane: &mut Lane<S, CELLS>, ending: Ending) -> Option<usize> {
        self.nodes.fetch_add(lane.take_nodes(), Relaxed);
        let path = ending?;
        self.end.fetch_min(if self.is_canonical { at } else { 0 }, Relaxed);
        let mut found = lock(&self.found);
        if found.as_ref().is_none_or(|(earliest, _)| at < *earliest) {
            *found = Some((at, path));
        }
        None
    }

    fn review(&mut self, at: &mut usize, lane: &mut Lane<S, CELLS>, _: usize) -> bool {
        self.nodes.fetch_add(lane.take_nodes(), Relaxed);
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if *at < self.end.load(Relaxed) && (is_late || self.observer.should_stop()) {
            self.is_cut_short.store(true, Relaxed);
            self.end.store(0, Relaxed);
        }
        *at < self.end.load(Relaxed)
    }
}

impl<E: Estimate, const CELLS: usize> Searcher for Engine<'_, E, CELLS> {
    fn wave(
        &self,
        cases: &mut (dyn Iterator<Item = &mut Case> + Send),
        until: Instant,
        observer: &dyn Observer,
    ) -> usize {
        let (cases, start) = (&Mutex::new(cases), Instant::now());
        let until = until.max(start);
        let cutoff = until + (until - start) / 4;
        let finished = rayon::broadcast(|_| {
            let mut wave = Wave {
                engine: self,
                cases,
                observer,
                now: start,
                until,
                cutoff,
                is_dry: false,
                left: Vec::new(),
            };
            accelerated(
                #[inline(always)]
                || self.drive(&mut wave),
            );
            // Lanes share the thread, so each case is charged by its nodes.
            let nodes: u64 = wave.left.iter().map(|(_, nodes)| nodes).sum();
            let seconds_per_node = start.elapsed().as_secs_f64() / nodes.max(1) as f64;
            for (case, nodes) in &mut wave.left {
                case.nodes += *nodes;
                case.seconds += *nodes as f64 * seconds_per_node;
            }
            wave.left.iter().filter(|(case, _)| case.outcome.is_some()).count()
        });
        finished.iter().sum()
    }

    fn deepen(&self, case: &mut Case, deadline: Option<Instant>, observer: &dyn Observer) -> Result<()> {
        let start = Instant::now();
        let Some(root) = self.take_up(case) else { return Ok(()) };
        let threads = rayon::current_num_threads();
        let count = (case.nodes / NODES_PER_SUBTREE) as usize;
        let subtrees =
            self.split(root, case, count.clamp(4 * LANES * threads, MAX_SUBTREES_PER_THREAD * threads));
        let split = Split {
            end: subtrees.len().into(),
            subtrees,
            bound: case.bound,
            is_canonical: case.is_canonical,
            deadline,
            observer,
            next: 0.into(),
            found: None.into(),
            is_cut_short: false.into(),
            nodes: 0.into(),
        };
        rayon::broadcast(|_| {
            accelerated(
                #[inline(always)]
                || self.drive(&mut &split),
            );
        });
        case.nodes += split.nodes.load(Relaxed);
        case.seconds += start.elapsed().as_secs_f64();
        if !split.is_cut_short.load(Relaxed) {
            case.conclude(lock(&split.found).take().map(|(_, path)| path));
        }
        observer.check()
    }
}
