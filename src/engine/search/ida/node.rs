//! The nodes of IDA*: the root, the moves out of a node, and where a path ends.

use super::Heuristic;
use super::path_tree::PathId;
use super::pruning::{Pruning, PruningState};
use crate::base::cpu::accelerated;
use crate::engine::puzzle::{Packed, Puzzle, Renaming, Slide};
use crate::engine::search::Perimeter;

/// What the threads of a search share. Boards have at most `CELLS` cells.
pub(super) struct IdaStar<'a, H, const CELLS: usize> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) heuristic: H,
    pub(super) pruning: &'a Pruning,
    pub(super) perimeter: Option<&'a Perimeter>,
}

/// A board, with its heuristic's state `S`. An index into `tiles` that is taken modulo `CELLS`
/// needs no bounds check.
#[derive(Copy)]
pub(super) struct Node<S, const CELLS: usize> {
    pub(super) tiles: [u8; CELLS],
    pub(super) heuristic: S,
    pub(super) pruning_state: PruningState,
    pub(super) path_id: PathId,
    /// The steps that the bound still allows. It is 0 for a node that has been cut off.
    pub(super) steps_left: u32,
    /// The cell of a blank.
    pub(super) blank: u8,
    /// Its parent's place in the batch that made it.
    pub(super) parent: u8,
}

/// A derived `clone` goes field by field, at several times the cost of one copy.
impl<S: Copy, const CELLS: usize> Clone for Node<S, CELLS> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeKind {
    /// No solution within the bound passes through the node.
    CutOff,
    /// Its children must be searched.
    Open,
    /// The node is the goal, or is in the perimeter and near enough to the goal.
    Solution,
}

impl<H: Heuristic, const CELLS: usize> IdaStar<'_, H, CELLS> {
    /// The node of a board, with as many steps left as its heuristic.
    pub(super) fn root(&self, board: &[u8]) -> Node<H::State, CELLS> {
        let mut tiles = [0; CELLS];
        tiles[..board.len()].copy_from_slice(board);
        let blank = board.iter().position(|&tile| tile == 0).unwrap_or(0);
        let heuristic = accelerated(
            #[inline(always)]
            || self.heuristic.start(board),
        );
        Node {
            tiles,
            heuristic,
            pruning_state: PruningState::start(self.pruning, blank),
            path_id: PathId::START,
            steps_left: H::bound(&heuristic),
            blank: blank as u8,
            parent: 0,
        }
    }

    /// Says whether a node is a solution, is cut off, or must be searched. Once the steps that are
    /// left are within the perimeter's radius, the perimeter decides that exactly.
    #[inline(always)]
    pub(super) fn classify(&self, node: &Node<H::State, CELLS>) -> NodeKind {
        let bound = H::bound(&node.heuristic);
        if bound > node.steps_left {
            return NodeKind::CutOff;
        }
        if let Some(perimeter) = self.perimeter
            && node.steps_left <= perimeter.radius()
        {
            let board = Packed::new(&node.tiles[..Packed::CELLS]);
            return match perimeter.distance(perimeter.probe(board)) {
                Some(distance) if distance <= node.steps_left => NodeKind::Solution,
                _ => NodeKind::CutOff,
            };
        }
        if bound > 0 {
            NodeKind::Open
        } else if self.is_goal(&node.tiles) {
            NodeKind::Solution
        } else {
            // A pattern table also gives 0 for a state that cannot reach the goal.
            NodeKind::CutOff
        }
    }

    /// Whether a node may be a solution, or be cut off by more than its heuristic. Few are.
    #[inline(always)]
    pub(super) fn is_near_goal(&self, node: &Node<H::State, CELLS>) -> bool {
        H::bound(&node.heuristic) == 0
            || self
                .perimeter
                .is_some_and(|perimeter| node.steps_left <= perimeter.radius())
    }

    /// The place of a move in the canonical order. `own_numbers` renames the tiles to the numbers
    /// that decide that order, if the case has others than the search uses.
    pub(super) fn rank(&self, slide: Slide, own_numbers: Option<&Renaming>) -> u16 {
        let tile = match own_numbers {
            Some(renaming) => renaming.tile(slide.tile),
            None => slide.tile,
        };
        self.puzzle.canonical_rank(Slide { tile, ..slide }) as u16
    }

    #[cold]
    fn is_goal(&self, tiles: &[u8]) -> bool {
        tiles
            .iter()
            .zip(self.puzzle.goal_numbers())
            .all(|(&tile, &wanted)| u32::from(tile) == wanted)
    }

    /// Visits the moves of a node that pruning allows, each with the pruning state after it. They
    /// come in reverse canonical order, so that the first ends up on top of a stack. `own_numbers`
    /// is as for [`Self::rank`], and `moves` is scratch space.
    #[inline(always)]
    pub(super) fn for_each_move(
        &self,
        node: &Node<H::State, CELLS>,
        own_numbers: Option<&Renaming>,
        moves: &mut Vec<Slide>,
        mut visit: impl FnMut(Slide, PruningState),
    ) {
        match self.pruning {
            Pruning::Automaton(automaton) => {
                for branch in automaton.branches(node.pruning_state.automaton_state()) {
                    let tile = node.tiles[usize::from(branch.cell) % CELLS];
                    let slide = Slide {
                        tile,
                        from: branch.cell,
                        to: node.blank,
                        direction: branch.direction,
                    };
                    visit(slide, PruningState::of_automaton(branch.state));
                }
            }
            Pruning::Sleep => {
                self.puzzle.legal_slides(&node.tiles, moves);
                moves.retain(|&slide| !node.pruning_state.is_asleep(slide));
                if let Some(renaming) = own_numbers {
                    moves
                        .sort_unstable_by_key(|slide| (renaming.tile(slide.tile), slide.direction));
                }
                for (at, &slide) in moves.iter().enumerate().rev() {
                    let earlier = &moves[..at];
                    visit(slide, node.pruning_state.after(slide, earlier));
                }
            }
        }
    }
}
