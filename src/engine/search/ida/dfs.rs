//! A depth-first search at one bound, which expands a batch of nodes at a time.
//!
//! Table reads miss the cache, and each node's reads depend on its parent's. So this search takes
//! several nodes off its stack and fetches the entries of all their children together. Children go
//! back on in order, so the stack is always sorted, with the first in canonical order on top. A
//! solution makes everything below it on the stack irrelevant, and is the canonical one once
//! everything above it has been searched.
//!
//! A *probe* is a quick look at the heuristic after a move, which rules most children out before
//! they become nodes. A node is *open* if its children must be searched. One that is *cut off*
//! stays on the stack with no steps left, and is skipped when its turn comes.

use std::{mem, slice};

use super::best_leaves::BestLeaves;
use super::node::{IdaStar, Node, NodeKind};
use super::path_tree::{PathId, PathTree};
use super::pruning::PruningState;
use super::{Case, Heuristic};
use crate::base::cpu::accelerated;
use crate::engine::puzzle::{Renaming, Slide, ones};

/// The most parents in a batch. More of them overlap more reads, but search further past the
/// solution.
const MAX_PARENTS: usize = 40;
/// The most children in a batch. No board has more moves than this.
const MAX_CHILDREN: usize = 512;
/// How many batches are searched between two checks for a stop.
pub(super) const BATCHES_PER_POLL: usize = 64;

/// A node, and the path to it.
pub(super) struct Subtree<S, const CELLS: usize> {
    pub(super) node: Node<S, CELLS>,
    pub(super) path: Vec<Slide>,
}

/// A child, whose node is made only if its probe is within the bound.
#[derive(Clone, Copy, Default)]
struct Child {
    pruning_state: PruningState,
    slide: Slide,
    steps_left: u32,
    /// Its parent's place in the batch.
    parent: u8,
}

/// The children of one batch, in arrays that need no bounds checks.
struct ChildBatch<P> {
    children: [Child; MAX_CHILDREN],
    probes: [P; MAX_CHILDREN],
    /// The places of the children that are within the bound after their probes.
    kept: [u16; MAX_CHILDREN],
    /// The move that makes each child that is kept.
    kept_slides: [Slide; MAX_CHILDREN],
    /// Scratch space for completing the heuristics of those children.
    more_probes: Vec<P>,
}

/// One thread's search. It keeps its memory from one subtree to the next.
pub(super) struct BatchedDfs<'a, H: Heuristic, const CELLS: usize> {
    ida: &'a IdaStar<'a, H, CELLS>,
    stack: Vec<Node<H::State, CELLS>>,
    paths: PathTree,
    best_leaves: BestLeaves<H::State, CELLS>,
    /// The parents of the current batch.
    parents: Vec<Node<H::State, CELLS>>,
    batch: Box<ChildBatch<H::Probe>>,
    /// How many parents a batch may have, so that their children fit.
    max_parents: usize,
    /// Scratch space for the moves of one node.
    moves: Vec<Slide>,
    /// Whether the solution must be the first in canonical order. If not, any will do.
    is_canonical: bool,
    /// Whether it keeps its best leaves for the next bound.
    pub(super) keeps_leaves: bool,
    /// The tile numbers that decide the canonical order, if they are not those of the nodes.
    own_numbers: Option<Box<Renaming>>,
    /// The path to the earliest solution so far.
    pub(super) found: Option<Vec<Slide>>,
    /// How many nodes it has generated since they were last taken.
    pub(super) nodes: u64,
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
                probes: [H::Probe::default(); MAX_CHILDREN],
                kept: [0; MAX_CHILDREN],
                kept_slides: [Slide::default(); MAX_CHILDREN],
                more_probes: Vec::new(),
            }),
            max_parents: (MAX_CHILDREN / ida.puzzle.max_moves()).clamp(1, MAX_PARENTS),
            moves: Vec::new(),
            is_canonical: false,
            keeps_leaves: false,
            own_numbers: None,
            found: None,
            nodes: 0,
        }
    }

    /// Begins to search below `node`, which `prefix` leads to.
    pub(super) fn begin(&mut self, mut node: Node<H::State, CELLS>, prefix: &[Slide], case: &Case) {
        self.best_leaves.clear();
        self.stack.clear();
        self.found = None;
        self.is_canonical = case.is_canonical;
        self.own_numbers.clone_from(&case.own_numbers);
        node.path_id = self.paths.restart(prefix);
        self.stack.push(node);
        self.classify_from(0);
        self.nodes += 1;
    }

    /// Begins the next bound at the `root` of the search that has just failed. The best leaves of
    /// that search go on top of the stack, each with two more steps left.
    pub(super) fn begin_again(&mut self, root: Node<H::State, CELLS>, case: &Case) {
        let best_leaves = self.best_leaves.take_best();
        self.begin(root, &[], case);
        for mut leaf in best_leaves.into_iter().rev() {
            leaf.steps_left += 2;
            // Leaves are only kept where the path does not matter.
            leaf.path_id = PathId::START;
            self.stack.push(leaf);
        }
    }

    /// Returns the count of generated nodes, and sets it back to 0.
    pub(super) fn take_nodes(&mut self) -> u64 {
        mem::take(&mut self.nodes)
    }

    /// Searches to the end, and asks `should_stop` now and then. Returns false if it was stopped.
    pub(super) fn run(&mut self, mut should_stop: impl FnMut() -> bool) -> bool {
        while self.advance(BATCHES_PER_POLL) {
            if should_stop() {
                return false;
            }
        }
        true
    }

    /// Searches up to this many batches. Returns whether there is more to search.
    pub(super) fn advance(&mut self, batches: usize) -> bool {
        for _ in 0..batches {
            if self.is_finished() {
                break;
            }
            if self.paths.needs_compaction() {
                let wanted = self.stack.iter_mut().map(|node| &mut node.path_id);
                self.paths.compact(wanted);
            }
            self.search_batch();
        }
        !self.is_finished()
    }

    /// Whether nothing is left to search, or a solution has been found and any will do.
    #[inline(always)]
    fn is_finished(&self) -> bool {
        self.stack.is_empty() || (self.found.is_some() && !self.is_canonical)
    }

    /// Takes out the subtrees that are still to be searched.
    pub(super) fn take_rest(&mut self) -> impl Iterator<Item = Subtree<H::State, CELLS>> {
        let open = self.stack.drain(..).filter(|node| node.steps_left > 0);
        open.map(|node| Subtree {
            node,
            path: self.paths.path(node.path_id),
        })
    }

    /// Replaces the nodes on top of the stack by those of their children that are within the bound.
    fn search_batch(&mut self) {
        accelerated(
            #[inline(always)]
            || {
                self.pop_parents();
                let generated = self.expand();
                let first_child = self.stack.len();
                let kept = self.keep_within_bound(generated);
                self.push_children(kept);
                let batch = &mut *self.batch;
                self.ida.heuristic.complete(
                    &mut self.stack[first_child..],
                    &batch.kept_slides,
                    &mut batch.more_probes,
                );
                let has_open_child = self.classify_from(first_child);
                self.nodes += generated as u64;
                if self.keeps_leaves {
                    self.best_leaves
                        .consider(&self.parents, has_open_child, generated);
                }
            },
        );
    }

    /// Moves the top of the stack to `parents`.
    #[inline(always)]
    fn pop_parents(&mut self) {
        let rest = self.stack.len().saturating_sub(self.max_parents);
        self.parents.clear();
        self.parents.extend_from_slice(&self.stack[rest..]);
        self.stack.truncate(rest);
    }

    /// Lists the parents' children, and prepares their probes. Returns how many there are.
    #[inline(always)]
    fn expand(&mut self) -> usize {
        let ida = self.ida;
        let batch = &mut *self.batch;
        // Bit `i` of this says whether parent `i` is open. The mask saves a branch on each parent.
        let mut open = 0;
        for node in self.parents.iter().rev() {
            open = open << 1 | u64::from(node.steps_left > 0);
        }
        let mut count = 0;
        for parent in ones(open) {
            let node = &self.parents[parent];
            ida.for_each_move(
                node,
                self.own_numbers.as_deref(),
                &mut self.moves,
                #[inline(always)]
                |slide, pruning_state| {
                    batch.children[count] = Child {
                        pruning_state,
                        slide,
                        steps_left: node.steps_left - 1,
                        parent: parent as u8,
                    };
                    let probe = &mut batch.probes[count];
                    ida.heuristic
                        .prepare(probe, &node.heuristic, &node.tiles, &slide);
                    count += 1;
                },
            );
        }
        count
    }

    /// Probes `count` children, and lists in `kept` those that may be within the bound. Returns how
    /// many it has listed.
    #[inline(always)]
    fn keep_within_bound(&mut self, count: usize) -> usize {
        let ChildBatch {
            children,
            probes,
            kept,
            ..
        } = &mut *self.batch;
        self.ida.heuristic.fetch(&mut probes[..count]);
        // A branch on whether a child is kept would be mispredicted too often. So each is written
        // down, and is overwritten by the next unless it is counted.
        let mut kept_count = 0;
        for (at, probe) in probes[..count].iter_mut().enumerate() {
            kept[kept_count % MAX_CHILDREN] = at as u16;
            kept_count += usize::from(H::read(probe) <= children[at].steps_left);
        }
        kept_count
    }

    /// Pushes a node on the stack for each child that was kept.
    #[inline(always)]
    fn push_children(&mut self, kept_count: usize) {
        let ChildBatch {
            children,
            probes,
            kept,
            kept_slides,
            ..
        } = &mut *self.batch;
        for (&at, kept_slide) in kept[..kept_count].iter().zip(kept_slides) {
            let at = usize::from(at) % MAX_CHILDREN;
            let child = &children[at];
            let top = self.stack.len();
            self.ida.pruning.prefetch(child.pruning_state);
            // The parent is copied straight to the stack, and is turned into the child there.
            let parent = &self.parents[usize::from(child.parent)];
            self.stack.extend_from_slice(slice::from_ref(parent));
            let node = &mut self.stack[top];
            self.ida.heuristic.apply(&mut node.heuristic, &probes[at]);
            node.tiles[usize::from(child.slide.to) % CELLS] = child.slide.tile;
            node.tiles[usize::from(child.slide.from) % CELLS] = 0;
            node.pruning_state = child.pruning_state;
            node.steps_left = child.steps_left;
            node.blank = child.slide.from;
            node.parent = child.parent;
            node.path_id = self.paths.extend(node.path_id, child.slide);
            *kept_slide = child.slide;
        }
    }

    /// Cuts off those nodes of the stack, from index `first` up, that lead to no solution. If any
    /// is a solution, the earliest becomes `found`, and it and all below it leave the stack.
    /// Returns a bit for each parent in the batch that has an open child.
    #[inline(always)]
    fn classify_from(&mut self, first: usize) -> u64 {
        let mut has_open_child = 0;
        let mut solution = None;
        for (node, at) in self.stack[first..].iter_mut().zip(first..) {
            let mut is_open = H::bound(&node.heuristic) <= node.steps_left;
            if self.ida.is_near_goal(node) {
                let kind = self.ida.classify(node);
                if kind == NodeKind::Solution {
                    // A node that is higher on the stack is earlier in canonical order.
                    solution = Some(at);
                }
                is_open = kind == NodeKind::Open;
            }
            // This leaves no steps to a node that is not open, without a branch.
            node.steps_left *= u32::from(is_open);
            has_open_child |= u64::from(is_open) << node.parent;
        }
        if let Some(at) = solution {
            self.found = Some(self.paths.path(self.stack[at].path_id));
            self.stack.drain(..=at);
        }
        has_open_child
    }
}
