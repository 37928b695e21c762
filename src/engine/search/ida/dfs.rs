//! A depth-first search at one bound, over any kind of stack.
//!
//! The stack is always sorted, with the first node in canonical order on top. A stack may search
//! several nodes at once, so it can come on a solution early. That makes everything below the
//! solution irrelevant, and it is the canonical one once everything above it has been searched.

use std::mem;
use std::sync::Arc;

use super::Case;
use super::path_tree::{Path, PathTree};
use crate::engine::puzzle::Renaming;

/// How many nodes are searched between two checks for a stop.
const NODES_PER_POLL: u64 = 1 << 13;

/// A board in the search.
pub(super) trait Node: Copy + Send {
    /// The steps that the bound still allows.
    fn steps_left(&self) -> u32;

    /// Raises the steps that are left by a multiple of the metric's stride.
    fn allow_more_steps(&mut self, steps: u32);

    fn path(&mut self) -> &mut Path;
}

/// The nodes that wait to be searched, with a heuristic and a way to search them.
pub(super) trait Stack {
    type Node: Node;

    /// The node of each board, with as many steps left as its heuristic. That is a lower bound on
    /// the steps to the goal, and with single moves has their parity.
    fn roots(&self, boards: &[&[u8]]) -> Vec<Self::Node>;

    fn len(&self) -> usize;

    /// Replaces all that is on the stack. The last of the `nodes` goes on top.
    fn begin(&mut self, nodes: &[Self::Node], state: &mut SearchState);

    /// Gets a little further with the nodes on top. It drops those that cannot reach the goal in
    /// their steps, and replaces others by their children. If one is a solution, it becomes
    /// `state.found`, and all below it are dropped.
    fn search_top(&mut self, state: &mut SearchState);

    /// The path of each node, and of each leaf that has kept its own.
    fn paths(&mut self) -> impl Iterator<Item = &mut Path>;

    /// Takes all the nodes off. The last was on top.
    fn take_all(&mut self) -> Vec<Self::Node>;

    /// Some nodes that were cut off, and below which the next bound's solution is likely to be. The
    /// likeliest is last.
    fn take_best_leaves(&mut self) -> Vec<Self::Node> {
        Vec::new()
    }
}

/// What a search keeps beside its stack.
pub(super) struct SearchState {
    pub(super) paths: PathTree,
    /// The earliest solution so far.
    pub(super) found: Option<Path>,
    /// How many nodes have been generated since the count was last taken.
    pub(super) nodes: u64,
    /// How many the case had cost when this search began.
    pub(super) earlier_nodes: u64,
    /// Whether [`Stack::take_best_leaves`] will be asked.
    pub(super) wants_leaves: bool,
    /// Whether the path of a solution is wanted, so that those leaves must keep theirs.
    pub(super) wants_path: bool,
    /// The tile numbers that decide the canonical order, if they are not those of the nodes.
    pub(super) own_numbers: Option<Box<Renaming>>,
}

/// Some nodes that were next to each other on a stack, and the tree that holds their paths.
pub(super) struct Subtrees<N> {
    pub(super) nodes: Vec<N>,
    pub(super) paths: Arc<PathTree>,
}

impl<N> Subtrees<N> {
    /// Nodes whose paths are empty.
    pub(super) fn of_roots(nodes: Vec<N>) -> Self {
        Self {
            nodes,
            paths: Arc::new(PathTree::new()),
        }
    }
}

/// One thread's search. It keeps its memory from one use to the next.
pub(super) struct Dfs<S> {
    pub(super) stack: S,
    pub(super) state: SearchState,
    /// Whether the solution must be the first in canonical order. If not, any will do.
    is_canonical: bool,
}

impl<S: Stack> Dfs<S> {
    pub(super) fn new(stack: S) -> Self {
        let state = SearchState {
            paths: PathTree::new(),
            found: None,
            nodes: 0,
            earlier_nodes: 0,
            wants_leaves: false,
            wants_path: false,
            own_numbers: None,
        };
        Self {
            stack,
            state,
            is_canonical: false,
        }
    }

    /// Begins to search some subtrees of a case.
    pub(super) fn begin(&mut self, subtrees: &Subtrees<S::Node>, case: &Case) {
        self.is_canonical = case.is_canonical;
        self.state.paths.copy_from(&subtrees.paths);
        self.state.found = None;
        self.state.wants_path = case.wants_path;
        self.state.earlier_nodes = case.nodes;
        self.state.own_numbers.clone_from(&case.own_numbers);
        self.stack.begin(&subtrees.nodes, &mut self.state);
    }

    /// Returns the count of generated nodes, and sets it back to 0.
    pub(super) fn take_node_count(&mut self) -> u64 {
        mem::take(&mut self.state.nodes)
    }

    /// Searches to the end, and now and then asks `should_stop`, which is told the count of nodes.
    /// Returns false if it was stopped.
    pub(super) fn run(&mut self, mut should_stop: impl FnMut(u64) -> bool) -> bool {
        let mut next_poll = self.state.nodes + NODES_PER_POLL;
        while !self.is_finished() {
            if self.state.nodes >= next_poll {
                if should_stop(self.state.nodes) {
                    return false;
                }
                next_poll = self.state.nodes + NODES_PER_POLL;
            }
            if self.state.paths.needs_compaction() {
                self.compact_paths();
            }
            self.stack.search_top(&mut self.state);
        }
        true
    }

    /// Searches only until the stack has several nodes.
    pub(super) fn split(&mut self) {
        while !self.is_finished() && self.stack.len() == 1 {
            self.stack.search_top(&mut self.state);
        }
    }

    /// Whether nothing is left to search, or a solution has been found and any will do.
    fn is_finished(&self) -> bool {
        self.stack.len() == 0 || (self.state.found.is_some() && !self.is_canonical)
    }

    fn compact_paths(&mut self) {
        let wanted = self.stack.paths().chain(&mut self.state.found);
        self.state.paths.compact(wanted);
    }

    /// Takes out what is still to be searched, in parts of at most `part_size` nodes.
    pub(super) fn take_rest(&mut self, part_size: usize) -> Vec<Subtrees<S::Node>> {
        if self.is_finished() {
            return Vec::new();
        }
        self.compact_paths();
        let paths = Arc::new(self.state.paths.clone());
        let mut parts = Vec::new();
        for nodes in self.stack.take_all().rchunks(part_size) {
            parts.push(Subtrees {
                nodes: nodes.to_vec(),
                paths: paths.clone(),
            });
        }
        parts
    }
}
