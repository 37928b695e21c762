//! Short solutions with no proof that they are the shortest, for boards of up to 128 cells a side.
//!
//! A beam search over the whole board gives the best solutions, but only on a board that is small enough,
//! and it may stall. A larger rectangle is first presorted, and has lines placed until what is left is
//! small. After a stall, a rectangle has more lines placed, and any other shape is finished by
//! conjugation. All of it counts in integers and never reads a clock, so a board and an effort always give
//! the same moves.

mod beam;
mod conjugation;
mod distances;
mod effort;
mod grid;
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
mod whole_board;

pub use effort::Effort;
pub(crate) use lower_bound::lower_bound;
pub(crate) use meter::{Meter, Stopped};

use grid::Grid;
use score::Family;
use whole_board::{Attempt, Edge, undone};

use crate::engine::puzzle::{Direction, MAX_SEARCHED_CELLS, Puzzle, Step, narrow};

/// The longest side of a board.
pub(crate) const MAX_SIDE: usize = 128;
/// A rectangle on which the beam has stalled has lines placed until it has at most this many cells.
const RELIABLE_CELLS: usize = 25;
/// Two solutions agree if their lengths differ by at most this.
const AGREEING_STEPS: usize = 2;

/// A solution of a solvable board. It is `None` only for a board that has walls or several blanks, and
/// over 64 cells.
pub(crate) fn solve(
    puzzle: &Puzzle,
    tiles: &[u32],
    effort: Effort,
    meter: &mut Meter,
) -> Result<Option<Vec<Step>>, Stopped> {
    // An easy board needs no wide beam to meet its bound.
    let is_tried_quickly =
        effort > Effort::LEAST && meter.lower_bound < 2 * tiles.len().min(32) as u32;
    let quick = if is_tried_quickly {
        solve(puzzle, tiles, Effort::LEAST, meter)?
    } else {
        None
    };
    if quick
        .as_ref()
        .is_some_and(|path| path.len() == meter.lower_bound as usize)
    {
        return Ok(quick);
    }
    let path = if is_plain_rectangle(puzzle) {
        solve_rectangle(Grid::new(puzzle, tiles), effort, meter)?
    } else if tiles.len() <= MAX_SEARCHED_CELLS {
        let tiles = narrow(tiles);
        solve_whole(puzzle, &tiles, effort, meter)?.map(|edges| steps_of(puzzle, tiles, &edges))
    } else {
        None
    };
    Ok(path.into_iter().chain(quick).min_by_key(Vec::len))
}

/// The most memory that [`solve`] takes.
pub(crate) fn bytes(puzzle: &Puzzle, effort: Effort) -> u64 {
    let (cells, sides) = (
        puzzle.cells(),
        puzzle.shape().rows() + puzzle.shape().cols(),
    );
    let whole = |cells: usize| {
        let (width, is_retried) = (
            effort.width(cells),
            cells <= RELIABLE_CELLS || !is_plain_rectangle(puzzle),
        );
        let widest = if is_retried {
            retry_widths(width).into_iter().max()
        } else {
            None
        };
        whole_board::bytes(cells, puzzle.max_moves(), widest.unwrap_or(width))
    };
    let beam = (1..=cells.min(MAX_SEARCHED_CELLS)).map(whole).max();
    // Even a poor solution is shorter than this, and its vector may be half empty.
    let path = 2 * size_of::<Step>() * 3 * cells * sides;
    (beam.unwrap_or(0) + lines::bytes(effort.rolling_width()) + path) as u64
}

/// The solution of one beam, which searches from the board or `backwards` from the goal, unless it stalls.
pub(crate) fn beam_solution(
    puzzle: &Puzzle,
    tiles: &[u8],
    width: usize,
    backwards: bool,
    meter: &mut Meter,
) -> Result<Option<Vec<Step>>, Stopped> {
    let Attempt { path, is_solved } = if backwards {
        backward_search(puzzle, tiles, width, meter)?
    } else {
        beam_search(puzzle, tiles, width, meter)?
    };
    Ok(is_solved.then(|| steps_of(puzzle, tiles.to_vec(), &path)))
}

/// The most memory that [`beam_solution`] takes.
pub(crate) fn beam_bytes(puzzle: &Puzzle, width: usize) -> u64 {
    whole_board::bytes(puzzle.cells(), puzzle.max_moves(), width) as u64
}

/// The part of a rectangle with one blank that a solution of up to `steps` moves can touch, as a puzzle of
/// its own and a board of it. Tiles are labelled with their numbers in the whole.
pub(crate) fn within_reach(
    puzzle: &Puzzle,
    tiles: &[u32],
    steps: u32,
) -> Option<(Puzzle, Vec<u32>)> {
    let mut grid = is_plain_rectangle(puzzle).then(|| Grid::new(puzzle, tiles))?;
    grid.crop_to_reach(steps as i32).then(|| grid.to_puzzle())
}

fn is_plain_rectangle(puzzle: &Puzzle) -> bool {
    let shape = puzzle.shape();
    puzzle.blanks() == 1 && shape.is_rectangle() && shape.rows().min(shape.cols()) >= 2
}

fn solve_rectangle(
    mut grid: Grid,
    effort: Effort,
    meter: &mut Meter,
) -> Result<Option<Vec<Step>>, Stopped> {
    let width = effort.rolling_width();
    let fits_beam = |grid: &Grid| {
        grid.region
            .sides()
            .iter()
            .map(|&side| side.max(8))
            .product::<usize>()
            <= effort.whole_board_cells()
    };
    if !fits_beam(&grid) {
        grid.crop(2);
    }
    if !fits_beam(&grid) {
        presort::presort(&mut grid, width, meter)?;
    }
    while !fits_beam(&grid) {
        lines::place_line(&mut grid, width, meter)?;
    }
    if grid.region.area() > RELIABLE_CELLS {
        let (puzzle, tiles) = numbered(&grid);
        grid.follow(&beam_search(&puzzle, &tiles, effort.width(tiles.len()), meter)?.path);
        grid.crop(1);
    }
    while grid.region.area() > RELIABLE_CELLS {
        lines::place_line(&mut grid, width, meter)?;
    }
    let (puzzle, tiles) = numbered(&grid);
    let Some(edges) = solve_whole(&puzzle, &tiles, effort, meter)? else {
        return Ok(None);
    };
    grid.follow(&edges);
    Ok(Some(grid.path))
}

/// The grid's region as a puzzle, and the numbers of the tiles on it.
fn numbered(grid: &Grid) -> (Puzzle, Vec<u8>) {
    let (puzzle, labels) = grid.to_puzzle();
    let tiles = labels
        .iter()
        .filter_map(|&label| puzzle.number(label))
        .map(|number| number as u8)
        .collect();
    (puzzle, tiles)
}

fn beam_search(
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
    let reversed = puzzle.with_goal(&Vec::from_iter(tiles.iter().map(|&tile| tile.into())));
    let attempt = beam_search(
        &reversed.expect("the board has its goal's tiles"),
        &puzzle.small_goal(),
        width,
        meter,
    )?;
    Ok(Attempt {
        path: undone(&attempt.path),
        ..attempt
    })
}

/// The widths of the beams that are tried in turn on a board with walls or several blanks, or on one where
/// the beam has stalled.
fn retry_widths(width: usize) -> [usize; 3] {
    [width.div_ceil(2), (4 * width).max(256), 2048]
}

/// Solves a board of up to 256 cells by ever wider beams, and by conjugation if they all stall.
fn solve_whole(
    puzzle: &Puzzle,
    tiles: &[u8],
    effort: Effort,
    meter: &mut Meter,
) -> Result<Option<Vec<Edge>>, Stopped> {
    let width = effort.width(tiles.len());
    if is_plain_rectangle(puzzle)
        && let Attempt {
            path,
            is_solved: true,
        } = beam_search(puzzle, tiles, width, meter)?
    {
        return Ok(Some(path));
    }
    // Walls often mislead the score, but seldom in both directions. Where the two searches agree, a wider
    // one would hardly do better.
    let (mut solutions, mut path, mut widest) = (Vec::new(), Vec::new(), 0);
    for (round, width) in retry_widths(width).into_iter().enumerate() {
        let is_settled = match &solutions[..] {
            [one, other] if round == 1 => Vec::len(one).abs_diff(Vec::len(other)) <= AGREEING_STEPS,
            found => round == 2 && !found.is_empty(),
        };
        if is_settled || width <= std::mem::replace(&mut widest, width) {
            break;
        }
        let forward = beam_search(puzzle, tiles, width, meter)?;
        let backward = backward_search(puzzle, tiles, width, meter)?;
        solutions.extend(forward.is_solved.then(|| forward.path.clone()));
        solutions.extend(backward.is_solved.then_some(backward.path));
        path = forward.path;
    }
    if let Some(shortest) = solutions.into_iter().min_by_key(Vec::len) {
        return Ok(Some(shortest));
    }
    if tiles.len() > conjugation::MAX_CELLS {
        return Ok(None);
    }
    let mut tiles = tiles.to_vec();
    path.iter()
        .for_each(|&[from, to]| tiles.swap(from.into(), to.into()));
    Ok(conjugation::solve(puzzle, &tiles, meter)?.map(|rest| [path, rest].concat()))
}

fn steps_of(puzzle: &Puzzle, mut tiles: Vec<u8>, edges: &[Edge]) -> Vec<Step> {
    let mut path = Vec::new();
    for &[from, to] in edges {
        let direction = puzzle.links()[usize::from(from)]
            .iter()
            .position(|&next| next == to);
        Step::new(
            tiles[usize::from(from)].into(),
            Direction::from_bits(direction.unwrap_or(0)),
        )
        .append_to(&mut path);
        tiles.swap(from.into(), to.into());
    }
    path
}
