//! The nodes of a search, and what is decided about each by itself.

use super::Estimate;
use super::pruning::{Pruning, Trail};
use super::tracks::Track;
use crate::puzzle::{Packed, Puzzle, Slide};
use crate::search::Ball;

/// What the threads of a search share. Boards have at most `CELLS` cells.
pub(super) struct Engine<'a, E, const CELLS: usize> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) estimate: E,
    pub(super) pruning: &'a Pruning,
    pub(super) ball: Option<&'a Ball>,
}

#[derive(Copy)]
pub(super) struct Node<S, const CELLS: usize> {
    pub(super) tiles: [u8; CELLS],
    pub(super) estimate: S,
    pub(super) trail: Trail,
    pub(super) track: Track,
    /// The steps that the bound still allows.
    pub(super) left: u32,
    /// The cell of a blank.
    pub(super) blank: u8,
}

/// A derived `clone` goes field by field, at several times the cost of one copy.
impl<S: Copy, const CELLS: usize> Clone for Node<S, CELLS> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

pub(super) enum Verdict {
    /// No solution within the bound passes through the node.
    Dead,
    Open,
    /// The node is the goal, or in the ball and near enough.
    Home,
}

impl<E: Estimate, const CELLS: usize> Engine<'_, E, CELLS> {
    /// The node of a board, with as many steps left as its estimate.
    #[inline(always)]
    pub(super) fn root(&self, board: &[u8]) -> Node<E::State, CELLS> {
        let mut tiles = [0; CELLS];
        tiles[..board.len()].copy_from_slice(board);
        let blank = board.iter().position(|&tile| tile == 0).unwrap_or(0);
        let estimate = self.estimate.start(board);
        let (trail, left) = (Trail::start(self.pruning, blank), E::bound(&estimate));
        Node { tiles, estimate, trail, track: Track::START, left, blank: blank as u8 }
    }

    /// Judges a node whose estimate is within its steps left.
    #[inline(always)]
    pub(super) fn judge(&self, node: &Node<E::State, CELLS>) -> Verdict {
        match self.ball {
            Some(ball) if node.left <= ball.radius() => {
                let distance = ball.distance(ball.probe(Packed::new(&node.tiles[..Packed::CELLS])));
                if distance.is_some_and(|steps| steps <= node.left) { Verdict::Home } else { Verdict::Dead }
            }
            _ if E::bound(&node.estimate) > 0 => Verdict::Open,
            _ if self.is_goal(&node.tiles) => Verdict::Home,
            // A pattern table also gives 0 for a state that cannot reach the goal.
            _ => Verdict::Dead,
        }
    }

    #[cold]
    fn is_goal(&self, tiles: &[u8]) -> bool {
        tiles.iter().zip(self.puzzle.goal_numbers()).all(|(&tile, &wanted)| u32::from(tile) == wanted)
    }

    /// Visits the moves of a node that pruning allows, the first in canonical order last.
    #[inline(always)]
    pub(super) fn for_each_move(
        &self,
        node: &Node<E::State, CELLS>,
        moves: &mut Vec<Slide>,
        mut visit: impl FnMut(Slide, Trail),
    ) {
        match self.pruning {
            Pruning::Automaton(automaton) => {
                for branch in automaton.branches(node.trail.state()) {
                    let tile = node.tiles[usize::from(branch.cell) % CELLS];
                    let step = Slide { tile, from: branch.cell, to: node.blank, way: branch.way };
                    visit(step, Trail::of_state(branch.state));
                }
            }
            Pruning::Sleep => {
                self.puzzle.legal_slides(&node.tiles, moves);
                moves.retain(|&step| !node.trail.is_asleep(step));
                for (at, &step) in moves.iter().enumerate().rev() {
                    visit(step, node.trail.after(step, &moves[..at]));
                }
            }
        }
    }
}
