//! The leaves of one bound's search that came nearest to the goal.
//!
//! The next bound's solution most often lies below one of them (Powley and Korf's node ordering),
//! so where any solution will do, they are searched first. The search from the root still follows,
//! so forgetting a leaf costs only time.
//!
//! A *leaf* is a node that was cut off. The fewer steps it had left, the better it is.

use super::node::{Fields, PATH};
use crate::engine::search::ida::dfs::Node;
use crate::engine::search::ida::path_tree::{BLANK_BITS, Path};

/// One leaf is kept for this many nodes of the search, within the limits below.
const NODES_PER_LEAF: usize = 24;
const MIN_LEAVES: usize = 4;
const MAX_LEAVES: usize = 4096;
/// The paths of more leaves might not fit the tree of paths.
const MAX_LEAVES_WITH_PATHS: usize = 1024;

pub(super) struct BestLeaves {
    nodes: Vec<Fields<u32>>,
    /// A leaf is kept only if it has fewer steps left than this.
    pub(super) threshold: u32,
    /// How many nodes were generated under this bound.
    generated: usize,
    keeps_paths: bool,
}

impl BestLeaves {
    pub(super) fn new() -> Self {
        Self {
            nodes: Vec::new(),
            threshold: 0,
            generated: 0,
            keeps_paths: false,
        }
    }

    /// Forgets all leaves. Unless it `keeps_any`, it takes no more.
    pub(super) fn restart(&mut self, keeps_any: bool, keeps_paths: bool) {
        self.keeps_paths = keeps_paths;
        self.nodes.clear();
        self.threshold = if keeps_any { 1 << 20 } else { 0 };
        self.generated = 0;
    }

    pub(super) fn add(&mut self, mut leaf: Fields<u32>, generated: u64) {
        if !self.keeps_paths {
            leaf[PATH] &= BLANK_BITS;
        }
        self.nodes.push(leaf);
        self.generated = generated as usize;
        if self.nodes.len() >= 2 * self.capacity() {
            self.keep_best();
        }
    }

    /// How many leaves are worth keeping.
    fn capacity(&self) -> usize {
        let most = if self.keeps_paths {
            MAX_LEAVES_WITH_PATHS
        } else {
            MAX_LEAVES
        };
        (self.generated / NODES_PER_LEAF).clamp(MIN_LEAVES, most)
    }

    /// The path of each leaf, if they keep theirs.
    pub(super) fn paths(&mut self) -> impl Iterator<Item = &mut Path> {
        let with_paths = if self.keeps_paths {
            self.nodes.len()
        } else {
            0
        };
        self.nodes[..with_paths].iter_mut().map(Node::path)
    }

    /// Drops all but the best leaves. A later leaf must be better than the best that was dropped.
    fn keep_best(&mut self) {
        self.nodes.sort_unstable_by_key(Node::steps_left);
        if let Some(first_dropped) = self.nodes.get(self.capacity()) {
            self.threshold = first_dropped.steps_left();
            self.nodes.truncate(self.capacity());
        }
    }

    /// The leaves, best last.
    pub(super) fn take(&mut self) -> Vec<Fields<u32>> {
        self.keep_best();
        self.nodes.drain(..).rev().collect()
    }
}
