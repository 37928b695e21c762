//! Beam search with a rolling horizon, for boards that are too large to copy.
//!
//! All nodes share one grid, and a node is only the last few moves that lead to it. When the oldest of
//! those is about to be forgotten, the best node's is made on the grid, and the nodes that differ go.

use super::beam::{Beam, Candidate, SearchSpace, hash_key};
use super::grid::{Cell, Grid, neighbours};
use super::meter::{Meter, Stopped};

/// How many moves a node remembers.
const HORIZON: usize = 32;

/// What a rolling beam is to achieve. The score and the rank of a move start as its node's score.
pub(super) trait Objective: Sync {
    /// What it keeps track of for each node.
    type State: Copy + Send + Sync;

    /// Whether the blank may go to a cell.
    fn is_open(&self, state: &Self::State, cell: Cell) -> bool;

    /// Scores and ranks the move of `tile` that `candidate` makes on `board`, and returns the state after it.
    fn rate(
        &self,
        board: View,
        state: &Self::State,
        tile: Cell,
        candidate: &mut Candidate,
    ) -> Self::State;
}

/// The last moves, latest first: the cell that each tile went to, and the tile. Cell 0 is no move.
#[derive(Clone, Copy)]
struct Trail {
    cells: [Cell; HORIZON],
    tiles: [Cell; HORIZON],
}

/// The board of a node.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    grid: &'a Grid,
    trail: &'a Trail,
}

/// The first place of `wanted`, or else [`HORIZON`]. This form compiles to a few vector instructions.
#[inline(always)]
fn find(items: &[Cell; HORIZON], wanted: Cell) -> usize {
    let mut first = HORIZON as u16;
    for (place, &item) in items.iter().enumerate() {
        first = first.min(if item == wanted {
            place as u16
        } else {
            HORIZON as u16
        });
    }
    first.into()
}

impl View<'_> {
    /// The tile on a cell other than the blank's.
    #[inline(always)]
    fn tile_on(self, cell: Cell) -> Cell {
        self.trail
            .tiles
            .get(find(&self.trail.cells, cell))
            .copied()
            .unwrap_or(self.grid.tile_on(cell))
    }

    #[inline(always)]
    pub(super) fn cell_of(self, tile: Cell) -> Cell {
        self.trail
            .cells
            .get(find(&self.trail.tiles, tile))
            .copied()
            .unwrap_or(self.grid.cell_of(tile))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<State> {
    trail: Trail,
    state: State,
}

struct Space<'a, O> {
    grid: &'a Grid,
    objective: &'a O,
}

impl<O: Objective> Space<'_, O> {
    /// The tile that a candidate moves, and the state after that.
    #[inline(always)]
    fn rate(&self, node: &Node<O::State>, candidate: &mut Candidate) -> (Cell, O::State) {
        let board = View {
            grid: self.grid,
            trail: &node.trail,
        };
        let tile = board.tile_on(candidate.from);
        (
            tile,
            self.objective.rate(board, &node.state, tile, candidate),
        )
    }
}

impl<O: Objective> SearchSpace for Space<'_, O> {
    type Node = Node<O::State>;

    #[inline(always)]
    fn make(&self, parent: &Self::Node, candidate: &Candidate, child: &mut Self::Node) {
        child.trail.cells[1..].copy_from_slice(&parent.trail.cells[..HORIZON - 1]);
        child.trail.tiles[1..].copy_from_slice(&parent.trail.tiles[..HORIZON - 1]);
        child.trail.cells[0] = candidate.to;
        (child.trail.tiles[0], child.state) = self.rate(parent, &mut { *candidate });
    }

    #[inline(always)]
    fn expand(&self, node: &Self::Node, own: &Candidate, parent: u32, out: &mut Vec<Candidate>) {
        for from in neighbours(own.from) {
            if from != own.to && self.objective.is_open(&node.state, from) {
                let mut candidate = Candidate {
                    parent,
                    from,
                    to: own.from,
                    rank: own.score,
                    ..*own
                };
                let (tile, _) = self.rate(node, &mut candidate);
                let [to, from] =
                    [own.from, from].map(|cell| hash_key(u64::from(tile) << 16 | u64::from(cell)));
                out.push(Candidate {
                    hash: own.hash ^ to ^ from,
                    ..candidate
                });
            }
        }
    }
}

pub(super) struct RollingBeam<State> {
    beam: Beam<Node<State>>,
    /// How many moves each node is ahead of the grid.
    lead: usize,
    /// The best node so far at that depth, and the cell of its blank.
    best: (Node<State>, Cell),
}

impl<State: Copy + Send + Sync> RollingBeam<State> {
    pub(super) fn new(
        grid: &Grid,
        objective: &impl Objective<State = State>,
        state: State,
        width: usize,
    ) -> Self {
        let root = Node {
            trail: Trail {
                cells: [0; HORIZON],
                tiles: [0; HORIZON],
            },
            state,
        };
        let beam = Beam::new(&Space { grid, objective }, root, 0, grid.blank, width);
        Self {
            beam,
            lead: 0,
            best: (root, grid.blank),
        }
    }

    /// The most memory that it takes.
    pub(super) fn bytes(width: usize) -> usize {
        Beam::<Node<State>>::bytes(width, 3)
    }

    /// Looks one move further, and returns the best node's state.
    pub(super) fn advance(
        &mut self,
        grid: &mut Grid,
        objective: &impl Objective<State = State>,
        meter: &mut Meter,
    ) -> Result<State, Stopped> {
        if self.beam.candidates.is_empty() {
            self.finish(grid);
            *self = Self::new(grid, objective, self.best.0.state, self.beam.width);
        }
        let Beam {
            nodes, candidates, ..
        } = &mut self.beam;
        let best = *candidates
            .iter()
            .min_by_key(|candidate| candidate.rank)
            .expect("the blank can move");
        if self.lead == HORIZON {
            // A move takes the blank to the cell that the move after it fills.
            let first_move =
                |candidate: &Candidate| nodes[candidate.parent as usize].trail.cells[HORIZON - 2];
            candidates.retain(|candidate| first_move(candidate) == first_move(&best));
            grid.slide(first_move(&best));
            self.lead -= 1;
        }
        // Scores are kept near 0, as their sum over millions of moves would overflow.
        candidates
            .iter_mut()
            .for_each(|candidate| candidate.score -= best.score);
        let space = Space { grid, objective };
        space.make(&nodes[best.parent as usize], &best, &mut self.best.0);
        (self.best.1, self.lead) = (best.from, self.lead + 1);
        self.beam.select();
        meter.count(self.beam.candidates.len(), grid.path.len())?;
        self.beam.expand(&space);
        Ok(self.best.0.state)
    }

    /// Makes the best node's remaining moves on the grid.
    pub(super) fn finish(&self, grid: &mut Grid) {
        let (Node { trail, .. }, blank) = self.best;
        let blanks = trail.cells[..self.lead]
            .iter()
            .copied()
            .rev()
            .chain([blank]);
        blanks.skip(1).for_each(|from| grid.slide(from));
    }
}
