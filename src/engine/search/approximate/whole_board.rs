//! Beam search over a whole board of up to 256 cells, from the case to the goal.

use super::beam::{Beam, Candidate};
use super::history::History;
use super::meter::{Meter, Stopped};
use super::score::{GOAL_HASH, Node, Score};
use super::weights::Weights;
use crate::engine::puzzle::Puzzle;

/// A move, as the cells that its tile goes from and to.
pub(super) type Edge = [u8; 2];

/// The moves that take these back.
pub(super) fn undone(moves: &[Edge]) -> Vec<Edge> {
    moves.iter().rev().map(|&[from, to]| [to, from]).collect()
}

pub(super) fn make_moves(tiles: &mut [u8], moves: &[Edge]) {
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

/// Searches until the goal is found, or the beam stalls.
pub(super) fn search(
    puzzle: &Puzzle,
    tiles: &[u8],
    weights: &Weights,
    width: usize,
    meter: &mut Meter,
) -> Result<Attempt, Stopped> {
    // Nodes are copied, so each size of board gets the smallest node that holds it.
    match tiles.len() {
        ..=32 => search_in_nodes_of::<32>(puzzle, tiles, weights, width, meter),
        33..=64 => search_in_nodes_of::<64>(puzzle, tiles, weights, width, meter),
        65..=128 => search_in_nodes_of::<128>(puzzle, tiles, weights, width, meter),
        _ => search_in_nodes_of::<256>(puzzle, tiles, weights, width, meter),
    }
}

/// The most memory that [`search`] takes, if a board has this many cells and up to this many moves.
pub(super) fn bytes(cells: usize, moves: usize, width: usize) -> usize {
    // A node never takes back the move that made it.
    let onward_moves = moves - 1;
    let beam_bytes = match cells {
        ..=32 => Beam::<Node<32>>::bytes(width, onward_moves),
        33..=64 => Beam::<Node<64>>::bytes(width, onward_moves),
        65..=128 => Beam::<Node<128>>::bytes(width, onward_moves),
        _ => Beam::<Node<256>>::bytes(width, onward_moves),
    };
    History::bytes(width) + beam_bytes
}

/// [`search`] for a board of up to `N` cells.
fn search_in_nodes_of<const N: usize>(
    puzzle: &Puzzle,
    tiles: &[u8],
    weights: &Weights,
    width: usize,
    meter: &mut Meter,
) -> Result<Attempt, Stopped> {
    let score = Score::<N>::new(puzzle, weights);
    search_with(puzzle, &score, tiles, width, meter, |_| {})
}

/// Searches until the goal is found, or the beam stalls. It shows `visit` the beam each time that a
/// level has been selected.
pub(super) fn search_with<const N: usize>(
    puzzle: &Puzzle,
    score: &Score<N>,
    tiles: &[u8],
    width: usize,
    meter: &mut Meter,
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
    let mut beam = Beam::new(score, score.node(tiles), hash, blank, width);
    let mut history = History::new(width);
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
        if beam.candidates.is_empty() || depth > best_depth + patience {
            break;
        }
        rank_for_variety(&mut beam.candidates, &lowest_by_blank);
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
