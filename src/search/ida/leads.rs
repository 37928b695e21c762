//! The dead ends of one bound that came nearest to the goal.
//!
//! The next bound's solution most often lies below one of them (Powley and Korf's node ordering),
//! so where any solution will do, they are searched first. On random 4x4 boards that saves a quarter
//! of the nodes. The search from the root still follows, so to forget a lead costs only time.

use super::engine::Node;

/// One lead is kept for this many nodes, within these bounds.
const NODES_PER_LEAD: usize = 128;
const LEADS: (usize, usize) = (8, 4096);

pub(super) struct Leads<S, const CELLS: usize> {
    nodes: Vec<Node<S, CELLS>>,
    /// Only a node with fewer steps left is a lead.
    threshold: u32,
    /// How many nodes were generated under this bound.
    effort: usize,
}

impl<S: Copy, const CELLS: usize> Leads<S, CELLS> {
    pub(super) fn new() -> Self {
        Self { nodes: Vec::new(), threshold: u32::MAX, effort: 0 }
    }

    /// Considers the `parents` of so many `children`. Those whose bit is in `fertile` are no dead ends.
    #[inline(always)]
    pub(super) fn consider(&mut self, parents: &[Node<S, CELLS>], fertile: u64, children: usize) {
        self.effort += children;
        let are_near =
            parents.iter().rev().fold(0, |bits, node| bits << 1 | u64::from(node.left < self.threshold));
        self.nodes.extend(crate::puzzle::ones(are_near & !fertile).map(|at| parents[at]));
        if self.nodes.len() >= 2 * self.room() {
            self.keep_best();
        }
    }

    fn room(&self) -> usize {
        (self.effort / NODES_PER_LEAD).clamp(LEADS.0, LEADS.1)
    }

    fn keep_best(&mut self) {
        self.nodes.sort_unstable_by(|a, b| (a.left, &a.tiles).cmp(&(b.left, &b.tiles)));
        self.nodes.dedup_by(|a, b| a.tiles == b.tiles);
        if let Some(first_dropped) = self.nodes.get(self.room()) {
            self.threshold = first_dropped.left + 1;
            self.nodes.truncate(self.room());
        }
    }

    /// The leads, best first.
    pub(super) fn take_best(&mut self) -> Vec<Node<S, CELLS>> {
        self.keep_best();
        self.nodes.drain(..).collect()
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        (self.threshold, self.effort) = (u32::MAX, 0);
    }
}
