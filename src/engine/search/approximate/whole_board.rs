//! Beam search over a whole board, from the case to the goal.

use super::beam::{self, Beam, Candidate};
use super::history::History;
use super::meter::{Meter, Stopped};
use super::score::{self, GOAL_HASH, Node, Score};
use super::weights::Family;
use crate::engine::puzzle::{Puzzle, Step};

/// The longest side of a rectangle that is searched whole. On a larger one, the beam leaves too
/// many tiles behind, and copying its nodes takes most of the time.
pub(super) const MAX_SIDE: usize = 32;
pub(super) const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// Near the goal, the width that a beam needs doubles with each so many steps that it has to go.
const STEPS_PER_DOUBLING: usize = 2;

/// A move, as the cells that its tile goes from and to.
pub(super) type Edge = [u16; 2];

/// The moves that take these back.
pub(super) fn undone(moves: &[Edge]) -> Vec<Edge> {
    moves.iter().rev().map(|&[from, to]| [to, from]).collect()
}

pub(super) fn make_moves<T>(tiles: &mut [T], moves: &[Edge]) {
    for &[from, to] in moves {
        tiles.swap(from.into(), to.into());
    }
}

/// Where a beam ended.
pub(super) struct Attempt {
    /// The moves to the goal, or else to the best board that was found.
    pub(super) path: Vec<Edge>,
    pub(super) is_solved: bool,
}

/// The steps that `edges` make from the board `tiles`, without any that is at once taken back.
pub(super) fn steps_of(puzzle: &Puzzle, tiles: &[u32], edges: &[Edge]) -> Vec<Step> {
    let mut tiles = tiles.to_vec();
    let mut path = Vec::new();
    for edge in edges {
        let [from, to] = edge.map(usize::from);
        let direction = puzzle
            .direction_between(from, to)
            .expect("an edge joins neighbours");
        Step::new(tiles[from], direction).append_to(&mut path);
        tiles.swap(from, to);
    }
    path
}

/// How much a beam may search.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) width: usize,
    /// It ends once it is this deep.
    pub(super) max_steps: usize,
    /// The length of a known solution, if there is one. A beam that can still beat it is near the
    /// goal when it is nearly that deep, and so needs little width.
    pub(super) known_steps: Option<usize>,
}

impl Extent {
    /// A beam of this width, which goes as deep as it needs to.
    pub(super) fn of_width(width: usize) -> Self {
        Self {
            width,
            max_steps: usize::MAX,
            known_steps: None,
        }
    }

    /// The width of the level at this depth.
    fn width_at(self, depth: usize) -> usize {
        let Some(steps) = self.known_steps else {
            return self.width;
        };
        let doublings = steps.saturating_sub(depth) / STEPS_PER_DOUBLING;
        // It keeps enough width to arrive, even if it is too late to beat that solution.
        self.width.min(1 << doublings.clamp(8, 30))
    }
}

/// Searches until the goal is found, or the beam stalls or is as deep as it may go.
pub(super) fn search(
    puzzle: &Puzzle,
    tiles: &[u32],
    extent: Extent,
    meter: &Meter,
) -> Result<Attempt, Stopped> {
    // Nodes are copied, so each size of board gets the smallest node that holds it.
    let search_board = match tiles.len() {
        ..=32 => search_in_nodes_of::<32>,
        33..=64 => search_in_nodes_of::<64>,
        65..=128 => search_in_nodes_of::<128>,
        129..=256 => search_in_nodes_of::<256>,
        257..=512 => search_in_nodes_of::<512>,
        _ => search_in_nodes_of::<MAX_CELLS>,
    };
    let tiles: Vec<u16> = tiles.iter().map(|&tile| tile as u16).collect();
    search_board(puzzle, &tiles, extent, meter)
}

/// The most memory that [`search`] takes, if a board has this many cells and up to this many moves.
pub(super) fn bytes(cells: usize, moves: usize, width: usize) -> usize {
    // A node never takes back the move that made it.
    let onward_moves = moves - 1;
    let node_cells = cells.next_power_of_two().max(32);
    let node_bytes = node_cells * size_of::<Node<1>>();
    History::bytes(width) + beam::bytes(width, node_bytes, onward_moves) + score::bytes(node_cells)
}

/// [`search`] for a board of up to `N` cells.
fn search_in_nodes_of<const N: usize>(
    puzzle: &Puzzle,
    tiles: &[u16],
    extent: Extent,
    meter: &Meter,
) -> Result<Attempt, Stopped> {
    let score = Score::<N>::new(puzzle, Family::of(puzzle).weights());
    search_with(puzzle, &score, tiles, extent, meter, |_| {})
}

/// [`search`] with any score. It shows `visit` the beam each time that a level has been selected.
pub(super) fn search_with<const N: usize>(
    puzzle: &Puzzle,
    score: &Score<N>,
    tiles: &[u16],
    extent: Extent,
    meter: &Meter,
    mut visit: impl FnMut(&Beam<Node<N>>),
) -> Result<Attempt, Stopped> {
    let hash = score.hash(tiles);
    if hash == GOAL_HASH {
        return Ok(Attempt {
            path: Vec::new(),
            is_solved: true,
        });
    }
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0) as u16;
    let mut beam = Beam::new(score, score.node(tiles), hash, blank, extent.width);
    let mut history = History::new(extent.width);
    let patience = patience(puzzle);
    // Scores count from that of the starting board, and lower is better.
    let mut best_score = 0;
    let mut best_depth = 0;
    for depth in 1.. {
        // This is the lowest score for each cell on which the last move has left a blank.
        let mut lowest_by_blank = [i32::MAX; N];
        for candidate in &beam.candidates {
            if candidate.hash == GOAL_HASH {
                history.mark(candidate);
                return Ok(Attempt {
                    path: history.marked_path(),
                    is_solved: true,
                });
            }
            let lowest = &mut lowest_by_blank[usize::from(candidate.from) % N];
            *lowest = candidate.score.min(*lowest);
            if candidate.score < best_score {
                best_score = candidate.score;
                best_depth = depth;
                history.mark(candidate);
            }
        }
        if beam.candidates.is_empty() || depth > best_depth + patience || depth >= extent.max_steps
        {
            break;
        }
        rank_for_variety(&mut beam.candidates, &lowest_by_blank);
        beam.width = extent.width_at(depth);
        beam.select();
        visit(&beam);
        history.add_level(&beam.candidates);
        meter.count(beam.candidates.len(), depth)?;
        beam.expand(score);
    }
    Ok(Attempt {
        path: history.marked_path(),
        is_solved: false,
    })
}

/// How many levels a beam may go without bettering its score. After that it is taken to be caught
/// in a local minimum, and has stalled.
fn patience(puzzle: &Puzzle) -> usize {
    let shape = puzzle.shape();
    let levels = 24 + 6 * (shape.rows() + shape.cols());
    // The way out of a local minimum is longer around walls.
    if shape.is_rectangle() {
        levels
    } else {
        2 * levels
    }
}

/// Ranks each candidate by its score, less a quarter of the lowest score of those with the blank on
/// the same cell.
///
/// Such boards tend to share their fate. This keeps the blank on more cells, and the beam more
/// varied.
#[inline(always)]
fn rank_for_variety<const N: usize>(candidates: &mut [Candidate], lowest_by_blank: &[i32; N]) {
    for candidate in candidates {
        let lowest = lowest_by_blank[usize::from(candidate.from) % N];
        candidate.rank = candidate.score - (lowest >> 2);
    }
}
