//! The leaves of one bound's search that came nearest to the goal.
//!
//! The next bound's solution most often lies below one of them (Powley and Korf's node ordering),
//! so where any solution will do, they are searched first. On random 4x4 boards that saves a
//! quarter of the nodes. The search from the root still follows, so forgetting a leaf costs only
//! time.
//!
//! A *leaf* is a node that was within the bound while none of its children was. The fewer steps it
//! had left, the better it is.

use super::node::Node;
use crate::engine::puzzle::ones;

/// One leaf is kept for this many nodes, within the limits below.
const NODES_PER_LEAF: usize = 128;
const MIN_LEAVES: usize = 8;
const MAX_LEAVES: usize = 4096;

pub(super) struct BestLeaves<S, const CELLS: usize> {
    nodes: Vec<Node<S, CELLS>>,
    /// A leaf is kept only if it has fewer steps left than this.
    threshold: u32,
    /// How many nodes were generated under this bound.
    generated: usize,
}

impl<S: Copy, const CELLS: usize> BestLeaves<S, CELLS> {
    pub(super) fn new() -> Self {
        Self {
            nodes: Vec::new(),
            threshold: u32::MAX,
            generated: 0,
        }
    }

    /// Keeps the good leaves among the `parents` of a batch that generated this many `children`. A
    /// parent whose bit is set in `has_open_child` is no leaf.
    #[inline(always)]
    pub(super) fn consider(
        &mut self,
        parents: &[Node<S, CELLS>],
        has_open_child: u64,
        children: usize,
    ) {
        self.generated += children;
        // Bit `i` of this says whether parent `i` is under the threshold, which saves a branch on
        // each. One with no steps left had been cut off already.
        let mut are_near = 0;
        for node in parents.iter().rev() {
            let is_near = (1..self.threshold).contains(&node.steps_left);
            are_near = are_near << 1 | u64::from(is_near);
        }
        for at in ones(are_near & !has_open_child) {
            self.nodes.push(parents[at]);
        }
        if self.nodes.len() >= 2 * self.capacity() {
            self.keep_best();
        }
    }

    /// How many leaves are worth keeping.
    fn capacity(&self) -> usize {
        (self.generated / NODES_PER_LEAF).clamp(MIN_LEAVES, MAX_LEAVES)
    }

    /// Sorts the leaves, best first, and drops repeated boards and all beyond the capacity. A later
    /// leaf must be no worse than the best that was dropped for lack of room.
    fn keep_best(&mut self) {
        self.nodes
            .sort_unstable_by(|a, b| (a.steps_left, &a.tiles).cmp(&(b.steps_left, &b.tiles)));
        self.nodes.dedup_by(|a, b| a.tiles == b.tiles);
        if let Some(first_dropped) = self.nodes.get(self.capacity()) {
            self.threshold = first_dropped.steps_left + 1;
            self.nodes.truncate(self.capacity());
        }
    }

    /// The leaves, best first.
    pub(super) fn take_best(&mut self) -> Vec<Node<S, CELLS>> {
        self.keep_best();
        self.nodes.drain(..).collect()
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.threshold = u32::MAX;
        self.generated = 0;
    }
}
