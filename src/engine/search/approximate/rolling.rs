//! Beam search with a rolling horizon, for boards that are too large to copy.
//!
//! All nodes share one grid, and a node is only its *trail*, the last few moves that lead to it.
//! When the trails are full, the beam *commits* to the oldest move of the best node: it makes that
//! move on the grid, and drops the nodes that began with another.
//!
//! A tile is called by its goal cell, so it is a `Cell` too. A move's *score* is carried on to the
//! moves after it, while its *rank* only decides whether it is kept. Lower is better for both.

use super::beam::{self, Beam, Candidate, SearchSpace, hash_key};
use super::grid::{Cell, Grid, neighbours};
use super::meter::{Meter, Stopped};

/// How many moves a node remembers.
const HORIZON: usize = 32;

/// What a rolling beam is to achieve.
pub(super) trait Objective: Sync {
    /// What it keeps track of for each node.
    type State: Copy + Send + Sync;

    /// Whether the blank may go to a cell.
    fn is_open(&self, state: &Self::State, cell: Cell) -> bool;

    /// Scores and ranks the move of `tile` that `candidate` makes on `board`, and returns the state
    /// after it. The candidate comes with its parent's score as both its score and its rank.
    fn rate(
        &self,
        board: View,
        state: &Self::State,
        tile: Cell,
        candidate: &mut Candidate,
    ) -> Self::State;
}

/// The last moves, latest first.
#[derive(Clone, Copy)]
struct Trail {
    /// The cell that each move has filled. Cell 0 stands for no move.
    cells: [Cell; HORIZON],
    /// The tile of each move.
    tiles: [Cell; HORIZON],
}

/// The board of a node, which is the grid after the moves of its trail.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    grid: &'a Grid,
    trail: &'a Trail,
}

/// The first place of `wanted`, or else [`HORIZON`]. This form compiles to a few vector
/// instructions.
#[inline(always)]
fn find(items: &[Cell; HORIZON], wanted: Cell) -> usize {
    let mut first = HORIZON as u16;
    for (place, &item) in items.iter().enumerate() {
        let found = if item == wanted {
            place as u16
        } else {
            HORIZON as u16
        };
        first = first.min(found);
    }
    first.into()
}

impl View<'_> {
    /// The tile on a cell other than the blank's. It is that of the latest move to fill the cell,
    /// or the grid's if the trail has no such move.
    #[inline(always)]
    fn tile_on(self, cell: Cell) -> Cell {
        let latest_move = find(&self.trail.cells, cell);
        let on_grid = self.grid.tile_on(cell);
        self.trail
            .tiles
            .get(latest_move)
            .copied()
            .unwrap_or(on_grid)
    }

    /// The cell of a tile. It is where its latest move has left it, or the grid's if the trail has
    /// no move of it.
    #[inline(always)]
    pub(super) fn cell_of(self, tile: Cell) -> Cell {
        let latest_move = find(&self.trail.tiles, tile);
        let on_grid = self.grid.cell_of(tile);
        self.trail
            .cells
            .get(latest_move)
            .copied()
            .unwrap_or(on_grid)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<State> {
    trail: Trail,
    state: State,
}

/// The boards near a grid, as an objective ranks them.
struct Space<'a, O> {
    grid: &'a Grid,
    objective: &'a O,
}

impl<O: Objective> Space<'_, O> {
    /// Scores and ranks a candidate. Returns the tile that it moves, and the state after that.
    #[inline(always)]
    fn rate(&self, node: &Node<O::State>, candidate: &mut Candidate) -> (Cell, O::State) {
        let board = View {
            grid: self.grid,
            trail: &node.trail,
        };
        let tile = board.tile_on(candidate.from);
        let state = self.objective.rate(board, &node.state, tile, candidate);
        (tile, state)
    }
}

impl<O: Objective> SearchSpace for Space<'_, O> {
    type Node = Node<O::State>;

    #[inline(always)]
    fn make(&self, parent: &Self::Node, candidate: &Candidate, child: &mut Self::Node) {
        child.trail.cells[1..].copy_from_slice(&parent.trail.cells[..HORIZON - 1]);
        child.trail.tiles[1..].copy_from_slice(&parent.trail.tiles[..HORIZON - 1]);
        child.trail.cells[0] = candidate.to;
        // A candidate has no room for its state, so a copy is rated again to find that.
        let mut copy = *candidate;
        (child.trail.tiles[0], child.state) = self.rate(parent, &mut copy);
    }

    #[inline(always)]
    fn expand(
        &self,
        node: &Self::Node,
        made_by: &Candidate,
        parent: u32,
        out: &mut Vec<Candidate>,
    ) {
        let blank = made_by.from;
        for from in neighbours(blank) {
            let is_step_back = from == made_by.to;
            if is_step_back || !self.objective.is_open(&node.state, from) {
                continue;
            }
            let mut candidate = Candidate {
                hash: made_by.hash,
                score: made_by.score,
                rank: made_by.score,
                parent,
                from,
                to: blank,
            };
            let (tile, _) = self.rate(node, &mut candidate);
            candidate.hash ^= placement_key(tile, blank) ^ placement_key(tile, from);
            out.push(candidate);
        }
    }
}

/// The hash key of a tile on a cell. A move changes a board's hash by the XOR of two of these.
#[inline(always)]
fn placement_key(tile: Cell, cell: Cell) -> u64 {
    hash_key(u64::from(tile) << 16 | u64::from(cell))
}

/// A beam that runs ahead of a grid, and makes its moves there as it commits to them.
pub(super) struct RollingBeam<State> {
    beam: Beam<Node<State>>,
    /// How many moves each node is ahead of the grid.
    lead: usize,
    /// The best node at that depth.
    best: Node<State>,
    /// The cell of the best node's blank.
    best_blank: Cell,
}

impl<State: Copy + Send + Sync> RollingBeam<State> {
    pub(super) fn new(
        grid: &Grid,
        objective: &impl Objective<State = State>,
        state: State,
        width: usize,
    ) -> Self {
        let trail = Trail {
            cells: [0; HORIZON],
            tiles: [0; HORIZON],
        };
        let root = Node { trail, state };
        Self {
            beam: Beam::new(&Space { grid, objective }, root, 0, grid.blank, width),
            lead: 0,
            best: root,
            best_blank: grid.blank,
        }
    }

    /// The most memory that it takes.
    pub(super) fn bytes(width: usize) -> usize {
        // A node never takes back the move that made it.
        let onward_moves = 3;
        beam::bytes(width, size_of::<Node<State>>(), onward_moves)
    }

    /// Looks one move further, and returns the best node's state. If the trails are full, it first
    /// commits to one move on the grid.
    pub(super) fn advance(
        &mut self,
        grid: &mut Grid,
        objective: &impl Objective<State = State>,
        meter: &Meter,
    ) -> Result<State, Stopped> {
        // A beam that has died out starts again from its best node.
        if self.beam.candidates.is_empty() {
            self.finish(grid);
            *self = Self::new(grid, objective, self.best.state, self.beam.width);
        }
        let candidates = self.beam.candidates.iter();
        let best = *candidates
            .min_by_key(|candidate| candidate.rank)
            .expect("the blank can move");
        if self.lead == HORIZON {
            self.commit_to_oldest_move(grid, &best);
        }
        // Scores are kept near 0, as their sum over millions of moves would overflow.
        for candidate in &mut self.beam.candidates {
            candidate.score -= best.score;
        }
        let space = Space { grid, objective };
        space.make(
            &self.beam.nodes[best.parent as usize],
            &best,
            &mut self.best,
        );
        self.best_blank = best.from;
        self.lead += 1;
        self.beam.select();
        meter.count(self.beam.candidates.len(), grid.path.len())?;
        self.beam.expand(&space);
        Ok(self.best.state)
    }

    /// Makes the oldest move of `best` on the grid, and drops the candidates that began otherwise.
    fn commit_to_oldest_move(&mut self, grid: &mut Grid, best: &Candidate) {
        let nodes = &self.beam.nodes;
        // The oldest move's tile comes from the cell that the move after it fills.
        let oldest_from =
            |candidate: &Candidate| nodes[candidate.parent as usize].trail.cells[HORIZON - 2];
        let from = oldest_from(best);
        self.beam
            .candidates
            .retain(|candidate| oldest_from(candidate) == from);
        grid.slide(from);
        self.lead -= 1;
    }

    /// Makes the best node's remaining moves on the grid.
    pub(super) fn finish(&self, grid: &mut Grid) {
        if self.lead == 0 {
            return;
        }
        // Each move's tile comes from the cell that the next move fills. The last leaves the blank.
        for &from in self.best.trail.cells[..self.lead - 1].iter().rev() {
            grid.slide(from);
        }
        grid.slide(self.best_blank);
    }
}
