//! A depth-first search at one bound, which expands a batch of nodes at a time.
//!
//! Table reads miss the cache, and each node's depend on its parent's. So a *dive* takes several
//! nodes off its stack and fetches the entries of all their children together. Children go back on
//! in order, so the stack is always sorted, with the first in canonical order on top. A solution
//! makes all below it moot, and is the canonical one once all above it has been searched.

use super::Estimate;
use super::engine::{Engine, Node, Verdict};
use super::leads::Leads;
use super::pruning::Trail;
use super::tracks::{Track, Tracks};
use crate::cpu::accelerated;
use crate::puzzle::Move;

/// The nodes of a batch, at most 64. More overlap more reads, but search further past the solution.
const WIDTH: usize = 24;
/// Batches between two looks at the clock.
const BATCHES: usize = 64;

/// How a dive ended: with the path to a home node, or with none.
pub(super) type Ending = Option<Vec<Move>>;

/// A node, and the path to it.
pub(super) type Subtree<S, const CELLS: usize> = (Node<S, CELLS>, Vec<Move>);

/// A node that is not made until its estimate has let it live.
struct Child {
    parent: u32,
    left: u32,
    step: Move,
    trail: Trail,
}

pub(super) struct Dive<'a, E: Estimate, const CELLS: usize> {
    engine: &'a Engine<'a, E, CELLS>,
    stack: Vec<Node<E::State, CELLS>>,
    tracks: Tracks,
    leads: Leads<E::State, CELLS>,
    /// The batch in hand, with the first probes of all children and the second of some. For each
    /// child that no probe has cut off, `living` has its place and that of its latest probe.
    parents: Vec<Node<E::State, CELLS>>,
    children: Vec<Child>,
    probes: [Vec<E::Probe>; 2],
    living: Vec<(u32, u32)>,
    moves: Vec<Move>,
    is_canonical: bool,
    /// The earliest solution so far.
    found: Ending,
    /// How many nodes it has generated since it was last asked.
    nodes: u64,
}

impl<'a, E: Estimate, const CELLS: usize> Dive<'a, E, CELLS> {
    pub(super) fn new(engine: &'a Engine<'a, E, CELLS>) -> Self {
        Self {
            engine,
            stack: Vec::new(),
            tracks: Tracks::default(),
            leads: Leads::new(),
            parents: Vec::new(),
            children: Vec::new(),
            probes: Default::default(),
            living: Vec::new(),
            moves: Vec::new(),
            is_canonical: false,
            found: None,
            nodes: 0,
        }
    }

    /// Begins to search below `node`, which `prefix` leads to.
    pub(super) fn begin(&mut self, node: Node<E::State, CELLS>, prefix: &[Move], is_canonical: bool) {
        self.leads.clear();
        self.stack.clear();
        (self.is_canonical, self.found) = (is_canonical, None);
        self.stack.push(Node { track: self.tracks.restart(prefix), ..node });
        self.judge_top();
        self.nodes += 1;
    }

    /// Begins again at the `root` of the dive that has just failed, which has two more steps left.
    pub(super) fn begin_again(&mut self, root: Node<E::State, CELLS>) {
        let leads = self.leads.take_best();
        self.begin(root, &[], self.is_canonical);
        let raised = |lead: &Node<_, CELLS>| Node { left: lead.left + 2, track: Track::START, ..*lead };
        self.stack.extend(leads.iter().rev().map(raised));
    }

    pub(super) fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes)
    }

    /// Searches to the end, unless `should_stop`, which is asked now and then.
    pub(super) fn run(&mut self, mut should_stop: impl FnMut() -> bool) -> Option<Ending> {
        loop {
            for _ in 0..BATCHES {
                if self.stack.is_empty() || (self.found.is_some() && !self.is_canonical) {
                    return Some(self.found.take());
                }
                let fertile = self.step(WIDTH);
                if !self.is_canonical {
                    self.leads.consider(&self.parents, fertile, self.children.len());
                }
            }
            if should_stop() {
                return None;
            }
        }
    }

    /// Searches breadth first until there are `count` subtrees, or none. Returns them in canonical
    /// order, and any solution that comes after them all.
    pub(super) fn split(&mut self, count: usize) -> (Vec<Subtree<E::State, CELLS>>, Ending) {
        while (1..count).contains(&self.stack.len()) {
            self.step(usize::MAX);
        }
        let subtrees = self.stack.drain(..).rev().map(|node| (node, self.tracks.path(node.track)));
        (subtrees.collect(), self.found.take())
    }

    /// Replaces the top `width` nodes with their living children. Returns a bit for each of the
    /// first 64 of those nodes that has one.
    fn step(&mut self, width: usize) -> u64 {
        accelerated(
            #[inline(always)]
            || {
                self.expand(width);
                self.sift(false);
                if self.engine.estimate.probes_twice() {
                    self.sift(true);
                }
                self.push_living()
            },
        )
    }

    /// Takes the top nodes as parents, and lists their children.
    #[inline(always)]
    fn expand(&mut self, width: usize) {
        if self.tracks.is_crowded() {
            self.tracks.compact(self.stack.iter_mut().map(|node| &mut node.track));
        }
        let rest = self.stack.len().saturating_sub(width);
        self.parents.clear();
        self.parents.extend_from_slice(&self.stack[rest..]);
        self.stack.truncate(rest);
        self.children.clear();
        for (node, parent) in self.parents.iter().zip(0..) {
            self.engine.for_each_move(
                node,
                &mut self.moves,
                #[inline(always)]
                |step, trail| self.children.push(Child { parent, left: node.left - 1, step, trail }),
            );
        }
        self.nodes += self.children.len() as u64;
        self.living.clear();
        self.living.extend((0..self.children.len() as u32).map(|at| (at, at)));
    }

    /// Probes the living children, and drops those that are cut off.
    #[inline(always)]
    fn sift(&mut self, is_second: bool) {
        let (parents, children, living) = (&self.parents[..], &self.children[..], &mut self.living[..]);
        let (estimate, probes) = (&self.engine.estimate, &mut self.probes[usize::from(is_second)]);
        probes.resize(probes.len().max(living.len()), Default::default());
        let probes = &mut probes[..living.len()];
        for (probe, &(at, _)) in probes.iter_mut().zip(&*living) {
            let child = &children[at as usize];
            let parent = &parents[child.parent as usize];
            *probe = estimate.probe(&parent.estimate, &parent.tiles, &child.step, is_second);
        }
        estimate.fetch(probes);
        // Whether a child lives is too even a bet for a branch.
        let mut count = 0;
        for (place, probe) in probes.iter().enumerate() {
            let (at, _) = living[place];
            living[count] = (at, place as u32);
            count += usize::from(E::read(probe) <= children[at as usize].left);
        }
        self.living.truncate(count);
    }

    #[inline(always)]
    fn push_living(&mut self) -> u64 {
        let (probes_twice, mut fertile) = (self.engine.estimate.probes_twice(), 0);
        for place in 0..self.living.len() {
            let (at, latest) = self.living[place];
            let (child, top) = (&self.children[at as usize], self.stack.len());
            self.stack.extend_from_slice(std::slice::from_ref(&self.parents[child.parent as usize]));
            let node = &mut self.stack[top];
            E::apply(&mut node.estimate, &self.probes[0][at as usize]);
            if probes_twice {
                E::apply(&mut node.estimate, &self.probes[1][latest as usize]);
            }
            child.step.apply(&mut node.tiles);
            (node.trail, node.left, node.blank) = (child.trail, child.left, child.step.from);
            node.track = self.tracks.extend(node.track, child.step);
            fertile |= 1 << (child.parent % u64::BITS);
            self.judge_top();
        }
        fertile
    }

    #[inline(always)]
    fn judge_top(&mut self) {
        let Some(node) = self.stack.last() else { return };
        match self.engine.judge(node) {
            Verdict::Open => {}
            Verdict::Dead => self.stack.truncate(self.stack.len() - 1),
            Verdict::Home => {
                self.found = Some(self.tracks.path(node.track));
                self.stack.clear();
            }
        }
    }
}
