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
use crate::base::cpu::accelerated;
use crate::engine::puzzle::{Renaming, Slide, ones};

/// The most parents in a batch. More of them overlap more reads, but search further past the solution.
const MAX_PARENTS: usize = 40;
/// The most children in a batch. No board has more moves than this.
const MAX_CHILDREN: usize = 512;
/// How many batches are searched between two checks for a stop.
pub(super) const BATCHES_PER_POLL: usize = 64;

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
    probes: [P; MAX_CHILDREN],
    /// The children that are within the bound after their probes, and their moves.
    kept: [u16; MAX_CHILDREN],
    steps: [Slide; MAX_CHILDREN],
    /// Scratch space for completing their heuristics.
    more_probes: Vec<P>,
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
    /// Whether it keeps its best leaves for the next bound.
    pub(super) keeps_leaves: bool,
    own_numbers: Option<Box<Renaming>>,
    /// The earliest solution so far.
    pub(super) found: Found,
    /// How many nodes it has generated since it was last asked.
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
                steps: [Slide::default(); MAX_CHILDREN],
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
    pub(super) fn begin(&mut self, node: Node<H::State, CELLS>, prefix: &[Slide], case: &Case) {
        self.best_leaves.clear();
        self.stack.clear();
        (self.is_canonical, self.found) = (case.is_canonical, None);
        self.own_numbers.clone_from(&case.own_numbers);
        self.stack.push(Node {
            path_id: self.paths.restart(prefix),
            ..node
        });
        self.classify(0);
        self.nodes += 1;
    }

    /// Begins the next bound at the `root` of the search that has just failed. The best leaves of that
    /// search go on top of the stack, each with two more steps left.
    pub(super) fn begin_again(&mut self, root: Node<H::State, CELLS>, case: &Case) {
        let best_leaves = self.best_leaves.take_best();
        self.begin(root, &[], case);
        let raised = |leaf: &Node<_, CELLS>| Node {
            steps_left: leaf.steps_left + 2,
            path_id: PathId::START,
            ..*leaf
        };
        self.stack.extend(best_leaves.iter().rev().map(raised));
    }

    pub(super) fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes)
    }

    /// Searches to the end. Returns `None` if `should_stop`, which is asked now and then, is true
    /// first.
    pub(super) fn run(&mut self, mut should_stop: impl FnMut() -> bool) -> Option<Found> {
        while self.advance(BATCHES_PER_POLL) {
            if should_stop() {
                return None;
            }
        }
        Some(self.found.take())
    }

    /// Searches up to this many batches. Returns whether there is more to search.
    pub(super) fn advance(&mut self, batches: usize) -> bool {
        let goes_on =
            |dfs: &Self| !dfs.stack.is_empty() && (dfs.found.is_none() || dfs.is_canonical);
        for _ in 0..batches {
            if !goes_on(self) {
                break;
            }
            if self.paths.needs_compaction() {
                self.paths
                    .compact(self.stack.iter_mut().map(|node| &mut node.path_id));
            }
            self.search_batch();
        }
        goes_on(self)
    }

    /// Takes out the subtrees that are still to be searched.
    pub(super) fn take_rest(&mut self) -> impl Iterator<Item = Subtree<H::State, CELLS>> {
        let open = self.stack.drain(..).filter(|node| node.steps_left > 0);
        open.map(|node| (node, self.paths.path(node.path_id)))
    }

    /// Replaces the nodes on top of the stack by those of their children that are within the bound.
    fn search_batch(&mut self) {
        accelerated(
            #[inline(always)]
            || {
                self.pop_parents();
                let (generated, first_child) = (self.expand(), self.stack.len());
                let survivors = self.keep_within_bound(generated);
                self.push(survivors);
                let ChildBatch {
                    steps, more_probes, ..
                } = &mut *self.batch;
                self.ida
                    .heuristic
                    .complete(&mut self.stack[first_child..], steps, more_probes);
                let with_children = self.classify(first_child);
                self.nodes += generated as u64;
                if self.keeps_leaves {
                    self.best_leaves
                        .consider(&self.parents, with_children, generated);
                }
            },
        );
    }

    #[inline(always)]
    fn pop_parents(&mut self) {
        let rest = self.stack.len().saturating_sub(self.max_parents);
        self.parents.clear();
        self.parents.extend_from_slice(&self.stack[rest..]);
        self.stack.truncate(rest);
    }

    /// Lists the children, and prepares their probes. Returns how many there are.
    #[inline(always)]
    fn expand(&mut self) -> usize {
        let (ida, batch, mut count) = (self.ida, &mut *self.batch, 0);
        let open = self
            .parents
            .iter()
            .rev()
            .fold(0, |bits, node| bits << 1 | u64::from(node.steps_left > 0));
        for parent in ones(open) {
            let (node, parent) = (&self.parents[parent], parent as u8);
            ida.for_each_move(
                node,
                self.own_numbers.as_deref(),
                &mut self.moves,
                #[inline(always)]
                |step, pruning_state| {
                    batch.children[count] = Child {
                        pruning_state,
                        step,
                        steps_left: node.steps_left - 1,
                        parent,
                    };
                    ida.heuristic.prepare(
                        &mut batch.probes[count],
                        &node.heuristic,
                        &node.tiles,
                        &step,
                    );
                    count += 1;
                },
            );
        }
        count
    }

    /// Probes `count` children, and keeps those that may be within the bound. Returns how many it kept.
    #[inline(always)]
    fn keep_within_bound(&mut self, count: usize) -> usize {
        let (
            ChildBatch {
                children,
                probes,
                kept,
                ..
            },
            mut survivors,
        ) = (&mut *self.batch, 0);
        self.ida.heuristic.fetch(&mut probes[..count]);
        // A branch on whether a child is kept would be mispredicted too often.
        for (at, probe) in probes[..count].iter_mut().enumerate() {
            kept[survivors % MAX_CHILDREN] = at as u16;
            survivors += usize::from(H::read(probe) <= children[at].steps_left);
        }
        survivors
    }

    /// Makes a node of each child that was kept.
    #[inline(always)]
    fn push(&mut self, survivors: usize) {
        let ChildBatch {
            children,
            probes,
            kept,
            steps,
            ..
        } = &mut *self.batch;
        for (&at, step) in kept[..survivors].iter().zip(steps) {
            let at = usize::from(at) % MAX_CHILDREN;
            let (child, top) = (&children[at], self.stack.len());
            self.ida.pruning.prefetch(child.pruning_state);
            self.stack.extend_from_slice(std::slice::from_ref(
                &self.parents[usize::from(child.parent)],
            ));
            let node = &mut self.stack[top];
            self.ida.heuristic.apply(&mut node.heuristic, &probes[at]);
            node.tiles[usize::from(child.step.to) % CELLS] = child.step.tile;
            node.tiles[usize::from(child.step.from) % CELLS] = 0;
            (node.pruning_state, node.steps_left, node.blank, node.parent) = (
                child.pruning_state,
                child.steps_left,
                child.step.from,
                child.parent,
            );
            node.path_id = self.paths.extend(node.path_id, child.step);
            *step = child.step;
        }
    }

    /// Cuts off those nodes from `first` up that lead to no solution, and takes any that is one. Returns a
    /// bit for the parent of each that is left.
    #[inline(always)]
    fn classify(&mut self, first: usize) -> u64 {
        let (mut with_children, mut solution) = (0, None);
        for (node, at) in self.stack[first..].iter_mut().zip(first..) {
            let mut is_open = H::bound(&node.heuristic) <= node.steps_left;
            if self.ida.is_near_goal(node) {
                let kind = self.ida.classify(node);
                solution = if matches!(kind, NodeKind::Solution) {
                    Some(at)
                } else {
                    solution
                };
                is_open = matches!(kind, NodeKind::Open);
            }
            node.steps_left *= u32::from(is_open);
            with_children |= u64::from(is_open) << node.parent;
        }
        if let Some(at) = solution {
            self.found = Some(self.paths.path(self.stack[at].path_id));
            self.stack.drain(..=at);
        }
        with_children
    }
}
