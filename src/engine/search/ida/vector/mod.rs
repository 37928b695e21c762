//! The stack of a puzzle with pattern databases, which searches a node in each lane of a vector.
//!
//! Each node on the stack waits for one read of a table. A *batch* is the nodes on top, and the
//! [kernel](batch) takes them through three steps:
//!
//! 1. Each takes in its bit, and is cut off if the goal is now beyond its bound. The rest are the
//!    *survivors*.
//! 2. A survivor that has more to read goes back on the stack, and any other is replaced by its
//!    children. These are the batch's *outputs*.
//! 3. The read of each output is started, so that it is done by the time that its batch comes.
//!
//! No step changes the order of the nodes, so the stack stays in canonical order.
#![allow(
    clippy::needless_range_loop,
    reason = "a loop over a constant range is sure to be unrolled, which keeps a node in registers"
)]

mod batch;
mod best_leaves;
mod columns;
mod heuristic;
mod node;
mod outputs;
mod reads;
mod standings;

use std::marker::PhantomData;

use batch::Batch;
use best_leaves::BestLeaves;
use columns::{Columns, with_margin};
use heuristic::Heuristic;
use node::{Fields, PATH, PRUNING};
pub(super) use node::{Large, Layout, Medium, Small};
use outputs::Outputs;
use reads::Reads;

use super::PatternDatabases;
use super::dfs::{Node, SearchState, Stack};
use super::path_tree::{Path, empty_path};
use super::pruning::Pruning;
use super::target::Target;
use crate::base::lanes::InstructionSet;

/// The fewest nodes in a batch if the stack has more, and the most.
const MIN_BATCH: usize = 128;
const MAX_BATCH: usize = 512;
/// The most nodes that a batch may put back on the stack.
const MAX_OUTPUTS: usize = 4 * MAX_BATCH;
/// The most nodes at the top of the stack, where they are in columns.
const MAX_TOP: usize = 3 * MAX_OUTPUTS;
/// A top of more nodes than this is cut down before the next batch. Only a long search gets there,
/// so the tests have a lower mark.
const FULL_TOP: usize = if cfg!(test) {
    400
} else {
    MAX_TOP - MAX_OUTPUTS
};

/// The nodes of a batch that have not been cut off.
type Survivors = Columns<{ with_margin(MAX_BATCH) }>;

pub(super) struct VectorStack<'a, L> {
    target: Target<'a>,
    pruning: &'a Pruning,
    instructions: InstructionSet,
    heuristic: Box<Heuristic<'a>>,
    /// The most nodes in a batch.
    max_batch: usize,
    /// The nodes that will be searched soon, and those below them.
    top: Columns<{ with_margin(MAX_TOP) }>,
    bottom: Vec<Fields<u32>>,
    survivors: Survivors,
    outputs: Box<Outputs<'a>>,
    reads: Box<Reads<'a>>,
    best_leaves: BestLeaves,
    layout: PhantomData<L>,
}

impl<'a, L: Layout> VectorStack<'a, L> {
    pub(super) fn new(
        target: Target<'a>,
        databases: &'a PatternDatabases,
        pruning: &'a Pruning,
        instructions: InstructionSet,
    ) -> Self {
        let puzzle = target.puzzle;
        Self {
            target,
            pruning,
            instructions,
            heuristic: Box::new(Heuristic::new::<L>(databases)),
            max_batch: MAX_BATCH.min(MAX_OUTPUTS / puzzle.max_moves().max(1)),
            top: Columns::new(),
            bottom: Vec::new(),
            survivors: Columns::new(),
            outputs: Box::new(Outputs::new(puzzle, pruning)),
            reads: Box::new(Reads::new(databases)),
            best_leaves: BestLeaves::new(),
            layout: PhantomData,
        }
    }

    /// How many nodes to take next. Each batch waits for memory once, but a large one goes further
    /// beyond a solution. The two costs balance at about the square root of the case's nodes.
    fn batch_size(&self, state: &SearchState) -> usize {
        let balanced = ((state.earlier_nodes + state.nodes) as f64).sqrt() as usize;
        balanced
            .max(MIN_BATCH)
            .min(self.max_batch)
            .min(self.top.len)
    }

    fn run_batch(&mut self, size: usize, state: &mut SearchState) {
        self.instructions.run(Batch {
            stack: self,
            state,
            size,
        });
    }

    /// Moves the lowest `count` nodes of the top to the bottom.
    fn lower(&mut self, count: usize) {
        self.bottom
            .extend((0..count).map(|at| self.top.node::<L>(at)));
        let rest = count..self.top.len;
        for column in &mut self.top.fields[..L::FIELDS] {
            column.copy_within(rest.clone(), 0);
        }
        self.reads.move_down(rest);
        self.top.len -= count;
    }

    /// Moves the highest nodes of the bottom to the top, which must be empty.
    fn refill(&mut self, state: &mut SearchState) {
        let first = self.bottom.len().saturating_sub(2 * self.max_batch);
        // They go on as the survivors of empty batches, which starts their reads.
        for nodes in self.bottom.split_off(first).chunks(self.max_batch) {
            for node in nodes {
                self.survivors.push::<L>(node);
            }
            self.run_batch(0, state);
        }
    }
}

impl<L: Layout> Stack for VectorStack<'_, L> {
    type Node = Fields<u32>;

    fn roots(&self, boards: &[&[u8]]) -> Vec<Fields<u32>> {
        let mut roots = self.heuristic.roots::<L>(boards);
        for (root, board) in roots.iter_mut().zip(boards) {
            root[PATH] = empty_path(board);
            root[PRUNING] = self.pruning.start(root[PATH]);
        }
        roots
    }

    fn len(&self) -> usize {
        self.bottom.len() + self.top.len
    }

    fn begin(&mut self, nodes: &[Fields<u32>], state: &mut SearchState) {
        self.best_leaves
            .restart(state.wants_leaves, state.wants_path);
        self.top.len = 0;
        self.bottom.clear();
        self.bottom.extend_from_slice(nodes);
    }

    fn search_top(&mut self, state: &mut SearchState) {
        if self.top.len == 0 {
            return self.refill(state);
        }
        if self.top.len > FULL_TOP {
            self.lower(self.top.len - FULL_TOP / 2);
        }
        self.run_batch(self.batch_size(state), state);
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut Path> {
        let of_top = &mut self.top.fields[PATH][..self.top.len];
        let of_bottom = self.bottom.iter_mut().map(Node::path);
        of_bottom.chain(of_top).chain(self.best_leaves.paths())
    }

    fn take_all(&mut self) -> Vec<Fields<u32>> {
        self.lower(self.top.len);
        std::mem::take(&mut self.bottom)
    }

    fn take_best_leaves(&mut self) -> Vec<Fields<u32>> {
        self.best_leaves.take()
    }
}
