//! Short solutions with no proof that they are the shortest, for boards of up to 128 cells a side.
//!
//! A beam search over the whole board gives the best solutions, but only on a board that is small
//! enough, and it may stall. A larger rectangle is first presorted, and has lines placed until what
//! is left is small. After a stall, a rectangle has more lines placed, and any other shape is
//! finished by conjugation. All of it counts in integers and never reads a clock, so a board and an
//! effort always give the same moves.
//!
//! A beam *stalls* when it stops getting nearer the goal. To *presort* is to bring all tiles near
//! their goal cells, and to *place a line* is to solve an outer row or column. Both work on a
//! `Grid`, whose *region* is the part that is still unsolved. An `Edge` is a move, given as the
//! cells that its tile goes from and to.

mod beam;
mod conjugation;
mod distances;
mod effort;
mod grid;
mod history;
mod lines;
mod lower_bound;
mod macros;
mod meter;
mod presort;
mod rolling;
mod score;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod training;
mod weights;
mod whole_board;

pub use effort::Effort;
use grid::Grid;
pub(crate) use lower_bound::lower_bound;
pub(crate) use meter::{Meter, Stopped};
use weights::Family;
use whole_board::{Attempt, Edge, make_moves, undone};

use crate::engine::puzzle::{Direction, MAX_SEARCHED_CELLS, Puzzle, Step, narrow};

/// The longest side of a board.
pub(crate) const MAX_SIDE: usize = 128;
/// A rectangle on which the beam has stalled has lines placed until it has at most this many cells.
const RELIABLE_CELLS: usize = 25;
/// Two solutions agree if their lengths differ by at most this.
const AGREEING_STEPS: usize = 2;

/// A solution of a solvable board. It is `None` only for a board that has walls or several blanks,
/// and over 64 cells.
pub(crate) fn solve(
    puzzle: &Puzzle,
    tiles: &[u32],
    effort: Effort,
    meter: &mut Meter,
) -> Result<Option<Vec<Step>>, Stopped> {
    // An easy board needs no wide beam to meet its bound, so the least effort is tried first.
    let looks_easy = meter.lower_bound < 2 * tiles.len().min(32) as u32;
    if looks_easy
        && effort > Effort::LEAST
        && let Some(quick) = solve_once(puzzle, tiles, Effort::LEAST, meter)?
    {
        if quick.len() == meter.lower_bound as usize {
            return Ok(Some(quick));
        }
        return match solve_once(puzzle, tiles, effort, meter)? {
            Some(thorough) if thorough.len() <= quick.len() => Ok(Some(thorough)),
            _ => Ok(Some(quick)),
        };
    }
    solve_once(puzzle, tiles, effort, meter)
}

/// The most memory that [`solve`] takes.
pub(crate) fn bytes(puzzle: &Puzzle, effort: Effort) -> u64 {
    let cells = puzzle.cells();
    // A beam may run on a part of the board of any size, and a smaller part may have a wider beam.
    let mut beam_bytes = 0;
    for part_cells in 1..=cells.min(MAX_SEARCHED_CELLS) {
        let mut width = effort.width(part_cells);
        let is_retried = part_cells <= RELIABLE_CELLS || !is_plain_rectangle(puzzle);
        if is_retried {
            let retries = RetryWidths::new(width);
            width = retries.wide.max(retries.last_resort);
        }
        beam_bytes = beam_bytes.max(whole_board::bytes(part_cells, puzzle.max_moves(), width));
    }
    // Even a poor solution is shorter than this, and its vector may be half empty.
    let max_steps = 3 * cells * (puzzle.shape().rows() + puzzle.shape().cols());
    let path_bytes = 2 * max_steps * size_of::<Step>();
    (beam_bytes + lines::bytes(effort.rolling_width()) + path_bytes) as u64
}

/// The solution of one beam, which searches from the board or `backwards` from the goal. It is
/// `None` if the beam stalls.
pub(crate) fn beam_solution(
    puzzle: &Puzzle,
    tiles: &[u8],
    width: usize,
    backwards: bool,
    meter: &mut Meter,
) -> Result<Option<Vec<Step>>, Stopped> {
    let attempt = if backwards {
        backward_search(puzzle, tiles, width, meter)?
    } else {
        forward_search(puzzle, tiles, width, meter)?
    };
    if !attempt.is_solved {
        return Ok(None);
    }
    Ok(Some(steps_of(puzzle, tiles.to_vec(), &attempt.path)))
}

/// The most memory that [`beam_solution`] takes.
pub(crate) fn beam_bytes(puzzle: &Puzzle, width: usize) -> u64 {
    whole_board::bytes(puzzle.cells(), puzzle.max_moves(), width) as u64
}

/// The part of a rectangle with one blank that a solution of up to `steps` moves can touch, as a
/// puzzle of its own and a board of it. A tile's label in that puzzle is its number in the whole
/// one.
///
/// It is `None` for any other puzzle, and if that part does not hold all that is out of place.
pub(crate) fn within_reach(
    puzzle: &Puzzle,
    tiles: &[u32],
    steps: u32,
) -> Option<(Puzzle, Vec<u32>)> {
    if !is_plain_rectangle(puzzle) {
        return None;
    }
    let mut grid = Grid::new(puzzle, tiles);
    grid.region = grid.reach(steps as i32)?;
    Some(grid.to_puzzle())
}

/// Whether a puzzle is a rectangle with one blank, and at least two cells a side.
fn is_plain_rectangle(puzzle: &Puzzle) -> bool {
    let shape = puzzle.shape();
    puzzle.blanks() == 1 && shape.is_rectangle() && shape.rows().min(shape.cols()) >= 2
}

/// Solves a board at exactly this effort, by the method that suits its puzzle.
fn solve_once(
    puzzle: &Puzzle,
    tiles: &[u32],
    effort: Effort,
    meter: &mut Meter,
) -> Result<Option<Vec<Step>>, Stopped> {
    if is_plain_rectangle(puzzle) {
        return solve_rectangle(Grid::new(puzzle, tiles), effort, meter);
    }
    if tiles.len() > MAX_SEARCHED_CELLS {
        return Ok(None);
    }
    let tiles = narrow(tiles);
    let edges = solve_whole(puzzle, &tiles, effort, meter)?;
    Ok(edges.map(|edges| steps_of(puzzle, tiles, &edges)))
}

/// Shrinks the unsolved region of a grid until a beam can take it whole, and then solves that.
fn solve_rectangle(
    mut grid: Grid,
    effort: Effort,
    meter: &mut Meter,
) -> Result<Option<Vec<Step>>, Stopped> {
    let rolling_width = effort.rolling_width();
    if !fits_beam(&grid, effort) {
        let margin = 2;
        grid.crop(margin);
    }
    if !fits_beam(&grid, effort) {
        presort::presort(&mut grid, rolling_width, meter)?;
    }
    while !fits_beam(&grid, effort) {
        lines::place_line(&mut grid, rolling_width, meter)?;
    }
    if grid.region.area() > RELIABLE_CELLS {
        let (puzzle, tiles) = numbered_region(&grid);
        let attempt = forward_search(&puzzle, &tiles, effort.width(tiles.len()), meter)?;
        grid.follow(&attempt.path);
        let margin = 1;
        grid.crop(margin);
    }
    // The region is still large only if that beam has stalled.
    while grid.region.area() > RELIABLE_CELLS {
        lines::place_line(&mut grid, rolling_width, meter)?;
    }
    let (puzzle, tiles) = numbered_region(&grid);
    let Some(edges) = solve_whole(&puzzle, &tiles, effort, meter)? else {
        return Ok(None);
    };
    grid.follow(&edges);
    Ok(Some(grid.path))
}

/// Whether the grid's region is small enough for a beam over all of it. A short side counts as 8,
/// which keeps long thin regions out.
fn fits_beam(grid: &Grid, effort: Effort) -> bool {
    let [rows, cols] = grid.region.sides();
    rows.max(8) * cols.max(8) <= effort.whole_board_cells()
}

/// The grid's region as a puzzle of its own, and the board on it. The board has that puzzle's tile
/// numbers, which count from 1 without gaps, in place of the tiles' numbers in the whole puzzle.
fn numbered_region(grid: &Grid) -> (Puzzle, Vec<u8>) {
    let (puzzle, labels) = grid.to_puzzle();
    let tiles = labels
        .iter()
        .filter_map(|&label| puzzle.number(label))
        .map(|number| number as u8)
        .collect();
    (puzzle, tiles)
}

/// A beam from the board to the goal.
fn forward_search(
    puzzle: &Puzzle,
    tiles: &[u8],
    width: usize,
    meter: &mut Meter,
) -> Result<Attempt, Stopped> {
    whole_board::search(puzzle, tiles, Family::of(puzzle).weights(), width, meter)
}

/// A beam from the goal to the board. If it gets there, its path leads from the board to the goal.
fn backward_search(
    puzzle: &Puzzle,
    tiles: &[u8],
    width: usize,
    meter: &mut Meter,
) -> Result<Attempt, Stopped> {
    let board: Vec<u32> = tiles.iter().map(|&tile| tile.into()).collect();
    let reversed = puzzle
        .with_goal(&board)
        .expect("the board has its goal's tiles");
    let attempt = forward_search(&reversed, &puzzle.small_goal(), width, meter)?;
    Ok(Attempt {
        path: undone(&attempt.path),
        is_solved: attempt.is_solved,
    })
}

/// The widths of the beams that are tried in turn on a board with walls or several blanks, or on
/// one where the usual beam has stalled.
struct RetryWidths {
    narrow: usize,
    wide: usize,
    last_resort: usize,
}

impl RetryWidths {
    fn new(usual_width: usize) -> Self {
        Self {
            narrow: usual_width.div_ceil(2),
            wide: (4 * usual_width).max(256),
            last_resort: 2048,
        }
    }
}

/// What the beams in both directions have found for one board.
#[derive(Default)]
struct Retries {
    solutions: Vec<Vec<Edge>>,
    /// The path of the latest forward beam, whether or not it reached the goal.
    forward_path: Vec<Edge>,
}

impl Retries {
    /// Runs a beam of this `width` in each direction, and keeps any solutions.
    fn search_both_ways(
        &mut self,
        puzzle: &Puzzle,
        tiles: &[u8],
        width: usize,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        let forward = forward_search(puzzle, tiles, width, meter)?;
        let backward = backward_search(puzzle, tiles, width, meter)?;
        if forward.is_solved {
            self.solutions.push(forward.path.clone());
        }
        if backward.is_solved {
            self.solutions.push(backward.path);
        }
        self.forward_path = forward.path;
        Ok(())
    }

    /// Whether there are two solutions, of about the same length.
    fn agree(&self) -> bool {
        match &self.solutions[..] {
            [one, other] => one.len().abs_diff(other.len()) <= AGREEING_STEPS,
            _ => false,
        }
    }
}

/// Solves a board of up to 256 cells by ever wider beams, and by conjugation if they all stall.
fn solve_whole(
    puzzle: &Puzzle,
    tiles: &[u8],
    effort: Effort,
    meter: &mut Meter,
) -> Result<Option<Vec<Edge>>, Stopped> {
    let width = effort.width(tiles.len());
    if is_plain_rectangle(puzzle) {
        let attempt = forward_search(puzzle, tiles, width, meter)?;
        if attempt.is_solved {
            return Ok(Some(attempt.path));
        }
    }
    // Walls often mislead the score, but seldom in both directions. Where the two searches agree, a
    // wider one would hardly do better.
    let widths = RetryWidths::new(width);
    let mut retries = Retries::default();
    retries.search_both_ways(puzzle, tiles, widths.narrow, meter)?;
    if !retries.agree() {
        retries.search_both_ways(puzzle, tiles, widths.wide, meter)?;
    }
    if retries.solutions.is_empty() && widths.last_resort > widths.wide {
        retries.search_both_ways(puzzle, tiles, widths.last_resort, meter)?;
    }
    match retries.solutions.into_iter().min_by_key(Vec::len) {
        Some(shortest) => Ok(Some(shortest)),
        None => finish_by_conjugation(puzzle, tiles, retries.forward_path, meter),
    }
}

/// Extends the `path` of a stalled beam to a solution, if the board is small enough for that.
fn finish_by_conjugation(
    puzzle: &Puzzle,
    tiles: &[u8],
    mut path: Vec<Edge>,
    meter: &mut Meter,
) -> Result<Option<Vec<Edge>>, Stopped> {
    if tiles.len() > conjugation::MAX_CELLS {
        return Ok(None);
    }
    let mut stalled = tiles.to_vec();
    make_moves(&mut stalled, &path);
    let Some(rest) = conjugation::solve(puzzle, &stalled, meter)? else {
        return Ok(None);
    };
    path.extend(rest);
    Ok(Some(path))
}

/// The steps that `edges` make from the board `tiles`, without any that is at once taken back.
fn steps_of(puzzle: &Puzzle, mut tiles: Vec<u8>, edges: &[Edge]) -> Vec<Step> {
    let mut path = Vec::new();
    for &[from, to] in edges {
        let links = &puzzle.links()[usize::from(from)];
        let direction = links.iter().position(|&next| next == to).unwrap_or(0);
        let tile = tiles[usize::from(from)];
        Step::new(tile.into(), Direction::from_bits(direction)).append_to(&mut path);
        tiles.swap(from.into(), to.into());
    }
    path
}
