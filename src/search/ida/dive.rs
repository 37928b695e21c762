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
use crate::puzzle::Slide;

/// The parents of a batch. More overlap more reads, but search further past the solution.
const WIDTH: usize = 32;
/// Room for their children. It is more than the moves of any one board.
const ROOM: usize = 512;
/// Batches between two looks at the clock.
const BATCHES: usize = 64;

/// How a dive ended: with the path to a home node, or with none.
pub(super) type Ending = Option<Vec<Slide>>;

/// A node, and the path to it.
pub(super) type Subtree<S, const CELLS: usize> = (Node<S, CELLS>, Vec<Slide>);

/// A node that is not made until its estimate has let it live.
#[derive(Clone, Copy, Default)]
struct Child {
    trail: Trail,
    step: Slide,
    left: u32,
    parent: u8,
}

/// The children of one step, in arrays that need no bounds checks.
struct Brood<P> {
    children: [Child; ROOM],
    /// The first probes of all children, and the second of some.
    probes: [[P; ROOM]; 2],
    /// After each probe, the children that it has spared. Each is given as its place in the list before.
    spared: [[u16; ROOM]; 2],
}

pub(super) struct Dive<'a, E: Estimate, const CELLS: usize> {
    engine: &'a Engine<'a, E, CELLS>,
    stack: Vec<Node<E::State, CELLS>>,
    tracks: Tracks,
    leads: Leads<E::State, CELLS>,
    /// The batch in hand, and how many parents it may have.
    parents: Vec<Node<E::State, CELLS>>,
    brood: Box<Brood<E::Probe>>,
    width: usize,
    moves: Vec<Slide>,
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
            brood: Box::new(Brood {
                children: [Child::default(); ROOM],
                probes: [[E::Probe::default(); ROOM]; 2],
                spared: [[0; ROOM]; 2],
            }),
            width: (ROOM / (4 * engine.puzzle.blanks().min(engine.puzzle.tiles()).max(1))).clamp(1, WIDTH),
            moves: Vec::new(),
            is_canonical: false,
            found: None,
            nodes: 0,
        }
    }

    /// Begins to search below `node`, which `prefix` leads to.
    pub(super) fn begin(&mut self, node: Node<E::State, CELLS>, prefix: &[Slide], is_canonical: bool) {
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
                if self.tracks.is_crowded() {
                    self.tracks.compact(self.stack.iter_mut().map(|node| &mut node.track));
                }
                let rest = self.stack.len().saturating_sub(self.width);
                self.parents.clear();
                self.parents.extend_from_slice(&self.stack[rest..]);
                self.stack.truncate(rest);
                self.step();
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
            for parents in std::mem::take(&mut self.stack).chunks(self.width) {
                parents.clone_into(&mut self.parents);
                self.step();
            }
        }
        let subtrees = self.stack.drain(..).rev().map(|node| (node, self.tracks.path(node.track)));
        (subtrees.collect(), self.found.take())
    }

    /// Pushes the living children of the parents.
    fn step(&mut self) {
        accelerated(
            #[inline(always)]
            || {
                let born = self.expand();
                let (mut living, probes_twice) =
                    (self.sift(born, false), self.engine.estimate.probes_twice());
                let fertile = if probes_twice {
                    living = self.probe_again(living);
                    self.push(living, true)
                } else {
                    self.push(living, false)
                };
                self.nodes += born as u64;
                if !self.is_canonical {
                    self.leads.consider(&self.parents, fertile, born);
                }
            },
        );
    }

    /// Lists the children, and aims their first probes. Returns how many they are.
    #[inline(always)]
    fn expand(&mut self) -> usize {
        let (engine, brood, mut count) = (self.engine, &mut *self.brood, 0);
        for (node, parent) in self.parents.iter().zip(0..) {
            engine.for_each_move(
                node,
                &mut self.moves,
                #[inline(always)]
                |step, trail| {
                    brood.children[count] = Child { trail, step, left: node.left - 1, parent };
                    engine.estimate.aim(
                        &mut brood.probes[0][count],
                        &node.estimate,
                        &node.tiles,
                        &step,
                        false,
                    );
                    count += 1;
                },
            );
        }
        count
    }

    #[inline(always)]
    fn probe_again(&mut self, count: usize) -> usize {
        let (estimate, parents) = (&self.engine.estimate, &self.parents[..]);
        let Brood { children, probes, spared } = &mut *self.brood;
        for (probe, &at) in probes[1].iter_mut().zip(&spared[0][..count]) {
            let child = &children[usize::from(at) % ROOM];
            let parent = &parents[usize::from(child.parent)];
            estimate.aim(probe, &parent.estimate, &parent.tiles, &child.step, true);
        }
        self.sift(count, true)
    }

    /// Reads `count` probes, and lists those that spare their child. Returns how many do.
    #[inline(always)]
    fn sift(&mut self, count: usize, is_second: bool) -> usize {
        let Brood { children, probes, spared } = &mut *self.brood;
        let (probes, mut living) = (&mut probes[usize::from(is_second)][..count], 0);
        self.engine.estimate.fetch(probes);
        // Whether a child lives is too even a bet for a branch.
        for (place, probe) in probes.iter_mut().enumerate() {
            let at = if is_second { usize::from(spared[0][place]) % ROOM } else { place };
            spared[usize::from(is_second)][living % ROOM] = place as u16;
            living += usize::from(E::read(probe) <= children[at].left);
        }
        living
    }

    /// Makes a node of each living child. Returns a bit for each parent that has one.
    #[inline(always)]
    fn push(&mut self, living: usize, probed_twice: bool) -> u64 {
        let mut fertile = 0;
        for place in 0..living.min(ROOM) {
            let Brood { children, probes, spared } = &*self.brood;
            let latest = usize::from(spared[usize::from(probed_twice)][place]) % ROOM;
            let at = if probed_twice { usize::from(spared[0][latest]) % ROOM } else { latest };
            let (child, top) = (&children[at], self.stack.len());
            self.engine.pruning.prefetch(child.trail);
            self.stack.extend_from_slice(std::slice::from_ref(&self.parents[usize::from(child.parent)]));
            let node = &mut self.stack[top];
            E::apply(&mut node.estimate, &probes[0][at]);
            if probed_twice {
                E::apply(&mut node.estimate, &probes[1][latest]);
            }
            node.tiles[usize::from(child.step.to) % CELLS] = child.step.tile;
            node.tiles[usize::from(child.step.from) % CELLS] = 0;
            (node.trail, node.left, node.blank) = (child.trail, child.left, child.step.from);
            node.track = self.tracks.extend(node.track, child.step);
            fertile |= 1 << child.parent;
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
