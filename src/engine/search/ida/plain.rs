//! The stack of a puzzle that has no pattern databases. It searches one node at a time, and its
//! heuristic is the Manhattan distance with [linear conflicts](super::conflicts).

use super::LinearConflicts;
use super::dfs::{Node, SearchState, Stack};
use super::path_tree::{Path, empty_path, extended};
use super::pruning::{MoveLister, Pruning, PruningState};
use super::target::Target;

/// A board of at most `CELLS` cells. Its heuristic is never more than the steps that it has left.
#[derive(Clone, Copy)]
pub(super) struct PlainNode<const CELLS: usize> {
    tiles: [u8; CELLS],
    heuristic: u32,
    steps_left: u32,
    pruning_state: PruningState,
    path: Path,
}

impl<const CELLS: usize> Node for PlainNode<CELLS> {
    fn steps_left(&self) -> u32 {
        self.steps_left
    }

    fn allow_more_steps(&mut self, steps: u32) {
        self.steps_left += steps;
    }

    fn path(&mut self) -> &mut Path {
        &mut self.path
    }
}

pub(super) struct PlainStack<'a, const CELLS: usize> {
    target: Target<'a>,
    conflicts: LinearConflicts,
    moves: MoveLister<'a>,
    nodes: Vec<PlainNode<CELLS>>,
}

impl<'a, const CELLS: usize> PlainStack<'a, CELLS> {
    pub(super) fn new(target: Target<'a>, pruning: &'a Pruning) -> Self {
        Self {
            target,
            conflicts: LinearConflicts::new(target.puzzle),
            moves: MoveLister::new(target.puzzle, pruning),
            nodes: Vec::new(),
        }
    }

    fn root(&self, board: &[u8]) -> PlainNode<CELLS> {
        let mut tiles = [0; CELLS];
        tiles[..board.len()].copy_from_slice(board);
        let heuristic = self.conflicts.by_axis(board).iter().sum();
        let path = empty_path(board);
        PlainNode {
            tiles,
            heuristic,
            steps_left: heuristic,
            pruning_state: self.moves.pruning.start(path),
            path,
        }
    }
}

impl<const CELLS: usize> Stack for PlainStack<'_, CELLS> {
    type Node = PlainNode<CELLS>;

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

    #[inline]
    fn search_top(&mut self, state: &mut SearchState) {
        let Some(parent) = self.nodes.pop() else {
            return;
        };
        if parent.steps_left <= self.target.radius() {
            if self.target.is_within(&parent.tiles, parent.steps_left) {
                state.found = Some(parent.path);
                self.nodes.clear();
            }
            return;
        }
        let path_index = state.paths.store(&[parent.path]);
        self.moves.for_each_move(
            &parent.tiles,
            parent.path,
            parent.pruning_state,
            state.own_numbers.as_deref(),
            |slide, pruning_state| {
                state.nodes += 1;
                let heuristic = self.conflicts.after(parent.heuristic, &parent.tiles, slide);
                if heuristic >= parent.steps_left {
                    return;
                }
                self.nodes.push(PlainNode {
                    tiles: parent.tiles,
                    heuristic,
                    steps_left: parent.steps_left - 1,
                    pruning_state,
                    path: extended(path_index, slide),
                });
                // Moving the tile only now saves a copy of the board.
                let child = self.nodes.len() - 1;
                slide.apply(&mut self.nodes[child].tiles);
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
