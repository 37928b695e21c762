//! Shortens a solution by solving stretches of it again.
//!
//! A *stretch* is some consecutive moves. It is a small puzzle of its own: its cells are those
//! around the moves, its board is what they hold before, and its goal is what they hold after. So
//! this works on a board of any size.

use std::ops::Range;

use rayon::prelude::*;

use super::lower_bound::lower_bound;
use super::meter::{Meter, Stopped};
use super::whole_board::{self, Extent, MAX_SIDE, steps_of};
use crate::engine::puzzle::{Puzzle, Replay, Shape, Step};

/// The length of the stretches of each sweep along a solution.
const SWEEPS: [usize; 2] = [48, 112];
/// The sweeps are run again if they take off more than one move in this many.
const MOVES_PER_GAIN: usize = 20;
/// How many stretches are held at once.
const BATCH: usize = 256;
/// The most threads that share them, each with a beam of its own.
const MAX_THREADS: usize = 16;

/// Some moves of a solution, as a puzzle.
struct Stretch<'a> {
    moves: &'a [Step],
    /// The puzzle of the cells around the moves, and the board on them before. A tile's label there
    /// is its number in the whole puzzle. It is `None` if they are too many for a beam.
    part: Option<(Puzzle, Vec<u32>)>,
}

/// Shortens a legal `path` from the board `tiles`, with beams of this `width`. If it is stopped,
/// the path keeps what has been gained so far.
pub(super) fn shorten(
    puzzle: &Puzzle,
    tiles: &[u32],
    path: &mut Vec<Step>,
    width: usize,
    meter: &Meter,
) -> Result<(), Stopped> {
    loop {
        let steps_before = path.len();
        for length in SWEEPS {
            *path = sweep(puzzle, tiles, path, length, width, meter);
            meter.check()?;
        }
        let gain = steps_before - path.len();
        if gain * MOVES_PER_GAIN <= steps_before {
            return Ok(());
        }
    }
}

/// The most memory that the beams of [`shorten`] take.
pub(super) fn bytes(puzzle: &Puzzle, width: usize) -> usize {
    let cells = puzzle.cells().min(whole_board::MAX_CELLS);
    let threads = rayon::current_num_threads().min(MAX_THREADS);
    threads * whole_board::bytes(cells, puzzle.max_moves(), beam_width(width, cells))
}

/// The width of the beam for a stretch with this many cells. That of a large one is narrower, so
/// that it takes no more memory.
fn beam_width(width: usize, cells: usize) -> usize {
    width * 128 / cells.next_power_of_two().max(128)
}

/// The path with each of its stretches of this `length` solved again. Once the search must stop,
/// the rest stay as they are.
fn sweep(
    puzzle: &Puzzle,
    tiles: &[u32],
    path: &[Step],
    length: usize,
    width: usize,
    meter: &Meter,
) -> Vec<Step> {
    let mut replay = Replay::default();
    replay.start(puzzle, tiles);
    let mut shorter = Vec::with_capacity(path.len());
    // The first stretch has another length at each width, so that the others begin elsewhere.
    let (first, rest) = path.split_at(path.len().min(length - (width + path.len()) % (length / 2)));
    let all_moves: Vec<&[Step]> = [first].into_iter().chain(rest.chunks(length)).collect();
    for batch in all_moves.chunks(BATCH) {
        if meter.check().is_err() {
            for step in batch.concat() {
                step.append_to(&mut shorter);
            }
            continue;
        }
        let stretches: Vec<Stretch> = batch
            .iter()
            .map(|moves| Stretch::next(puzzle, &mut replay, moves))
            .collect();
        let solutions: Vec<Option<Vec<Step>>> = stretches
            .par_iter()
            .with_min_len(batch.len().div_ceil(MAX_THREADS))
            .map(|stretch| stretch.shorter_moves(width, meter))
            .collect();
        for (stretch, solution) in stretches.iter().zip(&solutions) {
            for step in solution.as_deref().unwrap_or(stretch.moves) {
                step.append_to(&mut shorter);
            }
        }
    }
    shorter
}

impl<'a> Stretch<'a> {
    /// Makes the next `moves` on the board of `replay`, and returns their stretch.
    fn next(puzzle: &Puzzle, replay: &mut Replay, moves: &'a [Step]) -> Self {
        let mut touched = Vec::new();
        for &step in moves {
            let (from, to) = replay.move_tile(puzzle, step).expect("the path is legal");
            touched.extend([from, to]);
        }
        let part = cells_around(puzzle, &touched).and_then(|cells| {
            let mut tiles: Vec<u32> = cells.iter().map(|&cell| replay.tiles()[cell]).collect();
            let positions: Vec<_> = cells
                .iter()
                .map(|&cell| puzzle.shape().position(cell))
                .collect();
            let shape = Shape::of_cells(&positions).ok()?;
            let part = Puzzle::from_labels(shape, &tiles).ok()?;
            // Taking the moves back gives the board before them.
            for edge in touched.rchunks(2) {
                let from = cells.binary_search(&edge[0]).ok()?;
                let to = cells.binary_search(&edge[1]).ok()?;
                tiles.swap(from, to);
            }
            let board = part.numbers_of(&tiles).ok()?;
            Some((part, board))
        });
        Self { moves, part }
    }

    /// Fewer moves that lead to the same board, if a beam finds any.
    fn shorter_moves(&self, width: usize, meter: &Meter) -> Option<Vec<Step>> {
        let (part, tiles) = self.part.as_ref()?;
        if lower_bound(part, tiles) as usize >= self.moves.len() {
            return None;
        }
        meter.check().ok()?;
        let extent = Extent {
            width: beam_width(width, tiles.len()),
            max_steps: self.moves.len() - 2,
            known_steps: Some(self.moves.len()),
        };
        let attempt = whole_board::search(part, tiles, extent, meter).ok()?;
        if !attempt.is_solved || attempt.path.len() >= self.moves.len() {
            return None;
        }
        let mut steps = steps_of(part, tiles, &attempt.path);
        for step in &mut steps {
            *step = Step::new(part.label(step.tile()), step.direction());
        }
        Some(steps)
    }
}

/// The cells in a box around the `touched` ones, in reading order. It is `None` if there are none,
/// or the box is too large for a beam.
fn cells_around(puzzle: &Puzzle, touched: &[usize]) -> Option<Vec<usize>> {
    let shape = puzzle.shape();
    // A shorter way may lead round a wall.
    let margin = if shape.is_rectangle() { 1 } else { 3 };
    let lines_around = |lines: Vec<usize>| -> Option<Range<usize>> {
        let first = lines.iter().min()?.saturating_sub(margin);
        let end = lines.iter().max()? + 1 + margin;
        (end - first <= MAX_SIDE).then_some(first..end)
    };
    let (rows, cols) = touched.iter().map(|&cell| shape.position(cell)).unzip();
    let rows = lines_around(rows)?;
    let cols = lines_around(cols)?;
    let mut cells = Vec::new();
    for row in rows {
        cells.extend(cols.clone().filter_map(|col| shape.cell_at(row, col)));
    }
    Some(cells)
}
