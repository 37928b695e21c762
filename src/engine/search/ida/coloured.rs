//! The stack of a puzzle with repeated tiles or in the multi-tile metric. Its heuristic is the
//! greatest of the bounds that some tables of colourings give. With single moves, the
//! [linear conflicts](super::conflicts) are one more.
//!
//! It takes a batch of nodes at a time, and holds all their children against one bound after
//! another, so that the reads of each overlap. A step changes a bound by one at most. So a node has
//! a *ceiling* for each, which saves the read while that bound cannot cut it off.

use std::array;

use super::LinearConflicts;
use super::dfs::{Node, SearchState, Stack};
use super::path_tree::{BLANK_BITS, Path, empty_path, extended, extended_by_run};
use super::pruning::{MoveLister, Pruning, PruningState};
use super::runs::Runs;
use super::target::Target;
use crate::base::cpu::{accelerated, prefetch};
use crate::engine::puzzle::Metric;
use crate::engine::search::ColourTables;
use crate::engine::search::colours::ColourBound;

/// How many nodes give way to their children together.
const BATCH: usize = 32;

/// A board of at most `CELLS` cells. No bound is more than the steps that it has left.
#[derive(Clone, Copy)]
pub(super) struct ColouredNode<const CELLS: usize> {
    tiles: [u8; CELLS],
    /// The most that each table's bound can be.
    ceilings: [u8; ColourTables::MAX_BOUNDS],
    /// These two mean nothing in the multi-tile metric.
    by_conflicts: u16,
    pruning_state: PruningState,
    steps_left: u16,
    path: Path,
}

impl<const CELLS: usize> ColouredNode<CELLS> {
    #[inline(always)]
    fn blank(&self) -> usize {
        (self.path & BLANK_BITS) as usize
    }

    /// A child with this path, whose tiles have not moved yet.
    #[inline(always)]
    fn child(&self, path: Path) -> Self {
        Self {
            ceilings: self.ceilings.map(|ceiling| ceiling.saturating_add(1)),
            steps_left: self.steps_left - 1,
            path,
            ..*self
        }
    }
}

impl<const CELLS: usize> Node for ColouredNode<CELLS> {
    fn steps_left(&self) -> u32 {
        self.steps_left.into()
    }

    fn allow_more_steps(&mut self, steps: u32) {
        self.steps_left += steps as u16;
    }

    fn path(&mut self) -> &mut Path {
        &mut self.path
    }
}

/// A read of one table that has been started.
#[derive(Clone, Copy)]
struct Read<'a> {
    /// The place of its node among the children.
    child: usize,
    entry: &'a u8,
}

pub(super) struct ColouredStack<'a, const CELLS: usize> {
    target: Target<'a>,
    bounds: &'a [ColourBound],
    conflicts: LinearConflicts,
    moves: MoveLister<'a>,
    runs: Runs,
    nodes: Vec<ColouredNode<CELLS>>,
    /// Scratch space for one batch: its children, the places of those that have not been cut off,
    /// and the reads of one table.
    children: Vec<ColouredNode<CELLS>>,
    survivors: Vec<usize>,
    reads: Vec<Read<'a>>,
}

impl<'a, const CELLS: usize> ColouredStack<'a, CELLS> {
    pub(super) fn new(target: Target<'a>, bounds: &'a [ColourBound], pruning: &'a Pruning) -> Self {
        Self {
            target,
            bounds,
            conflicts: LinearConflicts::new(target.puzzle),
            moves: MoveLister::new(target.puzzle, pruning),
            runs: Runs::of(target.puzzle),
            nodes: Vec::new(),
            children: Vec::new(),
            survivors: Vec::new(),
            reads: Vec::new(),
        }
    }

    fn root(&self, board: &[u8]) -> ColouredNode<CELLS> {
        let mut tiles = [0; CELLS];
        tiles[..board.len()].copy_from_slice(board);
        let path = empty_path(board);
        let blank = (path & BLANK_BITS) as usize;
        let ceilings = array::from_fn(|number| match self.bounds.get(number) {
            Some(bound) => *bound.entry(&tiles, blank),
            None => 0,
        });
        let mut steps_left = ceilings.into_iter().max().unwrap_or(0).into();
        let mut by_conflicts = 0;
        if self.target.puzzle.metric() == Metric::Single {
            by_conflicts = self.conflicts.by_axis(board).iter().sum::<u32>() as u16;
            steps_left = by_conflicts.max(steps_left);
            // A distance that was too great for its table may have the wrong parity.
            steps_left += (steps_left + by_conflicts) % 2;
        }
        ColouredNode {
            tiles,
            ceilings,
            by_conflicts,
            pruning_state: self.moves.pruning.start(path),
            steps_left,
            path,
        }
    }

    /// Replaces the batch on top of the stack by the children of its nodes, in the same order.
    #[inline(always)]
    fn expand_batch(&mut self, state: &mut SearchState) {
        let first = self.nodes.len().saturating_sub(BATCH);
        let mut kept = first;
        self.children.clear();
        for at in first..self.nodes.len() {
            let parent = self.nodes[at];
            if parent.steps_left > 0 {
                match self.target.puzzle.metric() {
                    Metric::Single => self.push_moves(&parent, state),
                    Metric::Multi => self.push_runs(&parent, state),
                }
            } else if self.target.is_within(&parent.tiles, 0) {
                state.found = Some(parent.path);
                self.children.clear();
                kept = 0;
            }
        }
        self.nodes.truncate(kept);
    }

    /// Adds the children by single moves that the linear conflicts do not cut off.
    #[inline(always)]
    fn push_moves(&mut self, parent: &ColouredNode<CELLS>, state: &mut SearchState) {
        let path_index = state.paths.store(&[parent.path]);
        self.moves.for_each_move(
            &parent.tiles,
            parent.path,
            parent.pruning_state,
            None,
            #[inline(always)]
            |slide, pruning_state| {
                state.nodes += 1;
                let before = parent.by_conflicts.into();
                let by_conflicts = self.conflicts.after(before, &parent.tiles, slide) as u16;
                if by_conflicts < parent.steps_left {
                    self.children.push(ColouredNode {
                        by_conflicts,
                        pruning_state,
                        ..parent.child(extended(path_index, slide))
                    });
                    let child = self.children.len() - 1;
                    slide.apply(&mut self.children[child].tiles);
                }
            },
        );
    }

    /// Adds the children in the multi-tile metric.
    #[inline(always)]
    fn push_runs(&mut self, parent: &ColouredNode<CELLS>, state: &mut SearchState) {
        let path_index = state.paths.store(&[parent.path]);
        for run in self.runs.after(parent.path) {
            state.nodes += 1;
            let child = self.children.len();
            self.children
                .push(parent.child(extended_by_run(path_index, run.direction, run.blank)));
            run.apply(&parent.tiles, &mut self.children[child].tiles);
        }
    }

    /// Drops the survivors that the bound with this `number` cuts off.
    #[inline(always)]
    fn cut_off_by(&mut self, number: usize) {
        let bound = &self.bounds[number];
        let may_be_cut_off =
            |child: &ColouredNode<CELLS>| u16::from(child.ceilings[number]) > child.steps_left;
        self.reads.clear();
        for &child in &self.survivors {
            let node = &self.children[child];
            if may_be_cut_off(node) {
                let entry = bound.entry(&node.tiles, node.blank());
                prefetch(entry);
                self.reads.push(Read { child, entry });
            }
        }
        for read in &self.reads {
            self.children[read.child].ceilings[number] = *read.entry;
        }
        // Each place is written, and kept only if the count then grows, which needs no branch.
        let mut kept = 0;
        for at in 0..self.survivors.len() {
            let child = self.survivors[at];
            self.survivors[kept] = child;
            kept += usize::from(!may_be_cut_off(&self.children[child]));
        }
        self.survivors.truncate(kept);
    }
}

impl<const CELLS: usize> Stack for ColouredStack<'_, CELLS> {
    type Node = ColouredNode<CELLS>;

    fn roots(&self, boards: &[&[u8]]) -> Vec<Self::Node> {
        boards.iter().map(|board| self.root(board)).collect()
    }

    fn len(&self) -> usize {
        self.nodes.len()
    }

    fn begin(&mut self, nodes: &[Self::Node], _: &mut SearchState) {
        self.nodes.clear();
        self.nodes.extend_from_slice(nodes);
    }

    fn search_top(&mut self, state: &mut SearchState) {
        accelerated(
            #[inline(always)]
            || {
                self.expand_batch(state);
                self.survivors.clear();
                self.survivors.extend(0..self.children.len());
                for number in 0..self.bounds.len() {
                    self.cut_off_by(number);
                }
                let survivors = self.survivors.iter().map(|&child| self.children[child]);
                self.nodes.extend(survivors);
            },
        );
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut Path> {
        self.nodes.iter_mut().map(Node::path)
    }

    fn take_all(&mut self) -> Vec<Self::Node> {
        std::mem::take(&mut self.nodes)
    }
}
