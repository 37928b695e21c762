//! A depth-first search at one bound, which expands a batch of nodes at a time.
//!
//! Table reads miss the cache, and each node's reads depend on its parent's. So this search takes
//! several nodes off its stack and fetches the entries of all their children together. Children go back
//! on in order, so the stack is always sorted, with the first in canonical order on top. A solution
//! makes everything below it on the stack irrelevant, and is the canonical one once everything above it
//! has been searched.

use super::best_leaves::BestLeaves;
use super::node::{IdaStar, Node, NodeKind};
use super::path_tree::{PathId, PathTree};
use super::pruning::PruningState;
use super::{Case, Heuristic};
use crate::cpu::accelerated;
use crate::puzzle::{Renaming, Slide};

/// The most parents in a batch. More of them overlap more reads, but search further past the solution.
const MAX_PARENTS: usize = 32;
/// The most children in a batch. No board has more moves than this.
const MAX_CHILDREN: usize = 512;
/// How many batches are searched between two checks for a stop.
const BATCHES_PER_POLL: usize = 64;

/// The path to a solution, if a search found one.
pub(super) type Found = Option<Vec<Slide>>;

/// A node, and the path to it.
pub(super) type Subtree<S, const CELLS: usize> = (Node<S, CELLS>, Vec<Slide>);

/// A child, whose node is made only if its heuristic is within the bound.
#[derive(Clone, Copy, Default)]
struct Child {
    pruning_state: PruningState,
    step: Slide,
    steps_left: u32,
    parent: u8,
}

/// The children of one batch, in arrays that need no bounds checks.
struct ChildBatch<P> {
    children: [Child; MAX_CHILDREN],
    /// The first probes of all children, and the second of some.
    probes: [[P; MAX_CHILDREN]; 2],
    /// After each probe, the children that are still within the bound. Each is given as its index in
    /// the list before.
    kept: [[u16; MAX_CHILDREN]; 2],
}

pub(super) struct BatchedDfs<'a, H: Heuristic, const CELLS: usize> {
    ida: &'a IdaStar<'a, H, CELLS>,
    stack: Vec<Node<H::State, CELLS>>,
    paths: PathTree,
    best_leaves: BestLeaves<H::State, CELLS>,
    /// The parents of the current batch, its children, and how many parents a batch may have.
    parents: Vec<Node<H::State, CELLS>>,
    batch: Box<ChildBatch<H::Probe>>,
    max_parents: usize,
    moves: Vec<Slide>,
    is_canonical: bool,
    own_numbers: Option<Box<Renaming>>,
    /// The earliest solution so far.
    found: Found,
    /// How many nodes it has generated since it was last asked.
    nodes: u64,
}

impl<'a, H: Heuristic, const CELLS: usize> BatchedDfs<'a, H, CELLS> {
    pub(super) fn new(ida: &'a IdaStar<'a, H, CELLS>) -> Self {
        Self {
            ida,
            stack: Vec::new(),
            paths: PathTree::default(),
            best_leaves: BestLeaves::new(),
            parents: Vec::new(),
            batch: Box::new(ChildBatch {
                children: [Child::default(); MAX_CHILDREN],
                probes: [[H::Probe::default(); MAX_CHILDREN]; 2],
                kept: [[0; MAX_CHILDREN]; 2],
            }),
            max_parents: (MAX_CHILDREN / ida.puzzle.max_moves()).clamp(1, MAX_PARENTS),
            moves: Vec::new(),
            is_canonical: false,
            own_numbers: None,
            found: None,
            nodes: 0,
        }
    }

    /// Begins to search below `node`, which `prefix` leads to.
    pub(super) fn begin(&mut self, node: Node<H::State, CELLS>, prefix: &[Slide], case: &Case) {
        self.best_leaves.clear();
        self.stack.clear();
        (self.is_canonical, self.found) = (case.is_canonical, None);
        self.own_numbers.clone_from(&case.own_numbers);
        self.stack.push(Node { path_id: self.paths.restart(prefix), ..node });
        self.classify_top();
        self.nodes += 1;
    }

    /// Begins the next bound at the `root` of the search that has just failed. The best leaves of that
    /// search go on top of the stack, each with two more steps left.
    pub(super) fn begin_again(&mut self, root: Node<H::State, CELLS>, case: &Case) {
        let best_leaves = self.best_leaves.take_best();
        self.begin(root, &[], case);
        let raised =
            |leaf: &Node<_, CELLS>| Node { steps_left: leaf.steps_left + 2, path_id: PathId::START, ..*leaf };
        self.stack.extend(best_leaves.iter().rev().map(raised));
    }

    pub(super) fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes)
    }

    /// Searches to the end. Returns `None` if `should_stop`, which is asked now and then, is true
    /// first.
    pub(super) fn run(&mut self, mut should_stop: impl FnMut() -> bool) -> Option<Found> {
        loop {
            for _ in 0..BATCHES_PER_POLL {
                if self.stack.is_empty() || (self.found.is_some() && !self.is_canonical) {
                    return Some(self.found.take());
                }
                if self.paths.needs_compaction() {
                    self.paths.compact(self.stack.iter_mut().map(|node| &mut node.path_id));
                }
                let rest = self.stack.len().saturating_sub(self.max_parents);
                self.parents.clear();
                self.parents.extend_from_slice(&self.stack[rest..]);
                self.stack.truncate(rest);
                self.search_batch();
            }
            if should_stop() {
                return None;
            }
        }
    }

    /// Searches breadth first until there are `count` subtrees, or none. Returns them in canonical
    /// order, and any solution that comes after them all.
    pub(super) fn split(&mut self, count: usize) -> (Vec<Subtree<H::State, CELLS>>, Found) {
        while (1..count).contains(&self.stack.len()) {
            for parents in std::mem::take(&mut self.stack).chunks(self.max_parents) {
                parents.clone_into(&mut self.parents);
                self.search_batch();
            }
        }
        let subtrees = self.stack.drain(..).rev().map(|node| (node, self.paths.path(node.path_id)));
        (subtrees.collect(), self.found.take())
    }

    /// Pushes those of the parents' children that are within the bound.
    fn search_batch(&mut self) {
        accelerated(
            #[inline(always)]
            || {
                let generated = self.expand();
                let (mut survivors, probes_twice) =
                    (self.keep_within_bound(generated, false), self.ida.heuristic.probes_twice());
                let with_children = if probes_twice {
                    survivors = self.probe_again(survivors);
                    self.push(survivors, true)
                } else {
                    self.push(survivors, false)
                };
                self.nodes += generated as u64;
                if !self.is_canonical {
                    self.best_leaves.consider(&self.parents, with_children, generated);
                }
            },
        );
    }

    /// Lists the children, and prepares their first probes. Returns how many there are.
    #[inline(always)]
    fn expand(&mut self) -> usize {
        let (ida, batch, mut count) = (self.ida, &mut *self.batch, 0);
        for (node, parent) in self.parents.iter().zip(0..) {
            ida.for_each_move(
                node,
                self.own_numbers.as_deref(),
                &mut self.moves,
                #[inline(always)]
                |step, pruning_state| {
                    batch.children[count] =
                        Child { pruning_state, step, steps_left: node.steps_left - 1, parent };
                    ida.heuristic.prepare(
                        &mut batch.probes[0][count],
                        &node.heuristic,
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
        let (heuristic, parents) = (&self.ida.heuristic, &self.parents[..]);
        let ChildBatch { children, probes, kept } = &mut *self.batch;
        for (probe, &at) in probes[1].iter_mut().zip(&kept[0][..count]) {
            let child = &children[usize::from(at) % MAX_CHILDREN];
            let parent = &parents[usize::from(child.parent)];
            heuristic.prepare(probe, &parent.heuristic, &parent.tiles, &child.step, true);
        }
        self.keep_within_bound(count, true)
    }

    /// Looks up the heuristic of `count` children, and keeps those that are within the bound. Returns
    /// how many it kept.
    #[inline(always)]
    fn keep_within_bound(&mut self, count: usize, is_second: bool) -> usize {
        let ChildBatch { children, probes, kept } = &mut *self.batch;
        let (probes, mut survivors) = (&mut probes[usize::from(is_second)][..count], 0);
        self.ida.heuristic.fetch(probes);
        // A branch on whether a child is kept would be mispredicted too often.
        for (place, probe) in probes.iter_mut().enumerate() {
            let at = if is_second { usize::from(kept[0][place]) % MAX_CHILDREN } else { place };
            kept[usize::from(is_second)][survivors % MAX_CHILDREN] = place as u16;
            survivors += usize::from(H::read(probe) <= children[at].steps_left);
        }
        survivors
    }

    /// Makes a node of each child that was kept. Returns a bit for each parent that has one.
    #[inline(always)]
    fn push(&mut self, survivors: usize, probed_twice: bool) -> u64 {
        let mut with_children = 0;
        for place in 0..survivors.min(MAX_CHILDREN) {
            let ChildBatch { children, probes, kept } = &*self.batch;
            let latest = usize::from(kept[usize::from(probed_twice)][place]) % MAX_CHILDREN;
            let at = if probed_twice { usize::from(kept[0][latest]) % MAX_CHILDREN } else { latest };
            let (child, top) = (&children[at], self.stack.len());
            self.ida.pruning.prefetch(child.pruning_state);
            self.stack.extend_from_slice(std::slice::from_ref(&self.parents[usize::from(child.parent)]));
            let node = &mut self.stack[top];
            H::apply(&mut node.heuristic, &probes[0][at]);
            if probed_twice {
                H::apply(&mut node.heuristic, &probes[1][latest]);
            }
            node.tiles[usize::from(child.step.to) % CELLS] = child.step.tile;
            node.tiles[usize::from(child.step.from) % CELLS] = 0;
            (node.pruning_state, node.steps_left, node.blank) =
                (child.pruning_state, child.steps_left, child.step.from);
            node.path_id = self.paths.extend(node.path_id, child.step);
            with_children |= 1 << child.parent;
            self.classify_top();
        }
        with_children
    }

    #[inline(always)]
    fn classify_top(&mut self) {
        let Some(node) = self.stack.last() else { return };
        match self.ida.classify(node) {
            NodeKind::Open => {}
            NodeKind::CutOff => self.stack.truncate(self.stack.len() - 1),
            NodeKind::Solution => {
                self.found = Some(self.paths.path(node.path_id));
                self.stack.clear();
            }
        }
    }
}
