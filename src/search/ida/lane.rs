//! One depth-first search that can be put down after any node.
//!
//! Table reads miss the cache, and each node's depend on its parent's. So a thread runs several
//! searches in *lanes*: one expands a node and prefetches its children's entries, and the others
//! take their turns while those arrive.

use super::Estimate;
use super::pruning::{Pruning, Trail};
use crate::puzzle::{Move, Packed, Puzzle};
use crate::search::Ball;

/// What the lanes of a search share. Boards have at most `CELLS` cells.
pub(super) struct Engine<'a, E, const CELLS: usize> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) estimate: E,
    pub(super) pruning: &'a Pruning,
    pub(super) ball: Option<&'a Ball>,
}

#[derive(Clone, Copy)]
pub(super) struct Node<S, const CELLS: usize> {
    tiles: [u8; CELLS],
    estimate: S,
    trail: Trail,
    /// The move that led here. At a root, only its `from` counts: the cell of a blank.
    pub(super) step: Move,
    depth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// No solution within the bound passes through the node.
    Dead,
    Open,
    /// The node is the goal, or in the ball and near enough.
    Home,
}

impl<E: Estimate, const CELLS: usize> Engine<'_, E, CELLS> {
    /// The node of a board, and the estimate of its distance.
    #[inline(always)]
    pub(super) fn root(&self, board: &[u8]) -> (Node<E::State, CELLS>, u32) {
        let mut tiles = [0; CELLS];
        tiles[..board.len()].copy_from_slice(board);
        let blank = board.iter().position(|&tile| tile == 0).unwrap_or(0);
        let mut estimate = self.estimate.start(board);
        let bound = self.estimate.settle(&mut estimate);
        let step = Move { from: blank as u8, ..Move::default() };
        (Node { tiles, estimate, trail: Trail::start(blank), step, depth: 0 }, bound)
    }

    #[inline(always)]
    pub(super) fn judge(&self, node: &mut Node<E::State, CELLS>, bound: u32) -> Verdict {
        let estimate = self.estimate.settle(&mut node.estimate);
        if node.depth + estimate > bound {
            return Verdict::Dead;
        }
        match self.ball {
            Some(ball) if bound - node.depth <= ball.radius() => {
                let distance = ball.distance(ball.probe(Packed::new(&node.tiles[..Packed::CELLS])));
                if distance.is_some_and(|steps| node.depth + steps <= bound) {
                    Verdict::Home
                } else {
                    Verdict::Dead
                }
            }
            _ if estimate == 0 => Verdict::Home,
            _ => Verdict::Open,
        }
    }

    /// Pushes the children of a judged node, the first in canonical order last.
    #[inline(always)]
    pub(super) fn expand(
        &self,
        node: &Node<E::State, CELLS>,
        stack: &mut Vec<Node<E::State, CELLS>>,
        moves: &mut Vec<Move>,
    ) {
        match self.pruning {
            Pruning::Automaton(automaton) => {
                for branch in automaton.branches(node.trail.state) {
                    let tile = node.tiles[usize::from(branch.cell) % CELLS];
                    let step =
                        Move { tile, from: branch.cell, to: node.step.from, way: branch.way.opposite() };
                    self.push_child(node, step, stack).trail.state = branch.state;
                }
            }
            Pruning::Sleep => {
                self.puzzle.legal_moves(&node.tiles, moves);
                moves.retain(|&step| !node.trail.is_asleep(step));
                for (at, &step) in moves.iter().enumerate().rev() {
                    self.push_child(node, step, stack).trail = node.trail.after(step, &moves[..at]);
                }
            }
        }
    }

    #[inline(always)]
    fn push_child<'s>(
        &self,
        node: &Node<E::State, CELLS>,
        step: Move,
        stack: &'s mut Vec<Node<E::State, CELLS>>,
    ) -> &'s mut Node<E::State, CELLS> {
        let at = stack.len();
        stack.push(*node);
        let child = &mut stack[at];
        self.estimate.slide(&mut child.estimate, &node.tiles, step);
        step.apply(&mut child.tiles);
        (child.step, child.depth) = (step, node.depth + 1);
        child
    }
}

pub(super) struct Lane<S, const CELLS: usize> {
    stack: Vec<Node<S, CELLS>>,
    /// By depth, the move into each node on the current path.
    path: Vec<Move>,
    moves: Vec<Move>,
    bound: u32,
    /// How many nodes it has judged since it was last asked.
    nodes: u64,
}

/// How a lane's search ended: with the path to a home node, or with none.
pub(super) type Ending = Option<Vec<Move>>;

impl<S: Copy, const CELLS: usize> Lane<S, CELLS> {
    pub(super) fn new() -> Self {
        Self { stack: Vec::new(), path: Vec::new(), moves: Vec::new(), bound: 0, nodes: 0 }
    }

    /// Begins to search below `node`, which `prefix` leads to.
    pub(super) fn begin(&mut self, node: Node<S, CELLS>, prefix: &[Move], bound: u32) {
        self.stack.clear();
        self.stack.push(node);
        self.path.resize(bound as usize + 1, Move::default());
        self.path[1..=prefix.len()].copy_from_slice(prefix);
        self.bound = bound;
    }

    pub(super) fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes)
    }

    /// Searches until one node has been expanded, or the search ends.
    #[inline(always)]
    pub(super) fn turn<E: Estimate<State = S>>(&mut self, engine: &Engine<E, CELLS>) -> Option<Ending> {
        while let Some(top) = self.stack.last_mut() {
            self.nodes += 1;
            let verdict = engine.judge(top, self.bound);
            if verdict == Verdict::Dead {
                self.stack.truncate(self.stack.len() - 1);
                continue;
            }
            let node = self.stack.pop()?;
            self.path[node.depth as usize] = node.step;
            if verdict == Verdict::Home {
                return Some(Some(self.path[1..=node.depth as usize].to_vec()));
            }
            engine.expand(&node, &mut self.stack, &mut self.moves);
            return None;
        }
        Some(None)
    }
}
