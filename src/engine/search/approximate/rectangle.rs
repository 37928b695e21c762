//! Solves a rectangle with one blank, of any size. This always succeeds.
//!
//! A beam over the whole board gives the best solutions, but only on a board that is small enough.
//! It stalls in a corner if the tiles are far from home, so they are presorted first. And it may
//! leave a few tiles behind, where the blank would have to undo too much to get back to them.
//! Placing lines deals with those, and shrinks a board that is too large.

use super::effort::Pass;
use super::grid::Grid;
use super::meter::{Meter, Stopped};
use super::whole_board::{self, Extent, MAX_SIDE};
use super::{lines, presort};
use crate::engine::puzzle::{Puzzle, Step};

/// The beam can take over from the presort once the tiles are this many cells from home on average.
const NEAR_FOR_BEAM: usize = 7;
/// A beam that stalls on a region of up to this many cells is only too narrow.
const RELIABLE_CELLS: usize = 25;
/// After a stall, lines are placed until this much of the region is left, in percent.
const LEFT_AFTER_STALL: usize = 70;

/// A solution of a solvable board. `known_steps` is the length of one that has been found before.
pub(super) fn solve(
    puzzle: &Puzzle,
    tiles: &[u32],
    pass: Pass,
    mut known_steps: Option<usize>,
    meter: &Meter,
) -> Result<Vec<Step>, Stopped> {
    let rolling_width = pass.rolling_width();
    let mut grid = Grid::new(puzzle, tiles);
    if grid.region.area() > RELIABLE_CELLS {
        let margin = 3;
        grid.crop(margin);
    }
    // A line is placed fastest if its tiles are as near as the presort can bring them.
    let near_enough = if fits_beam(&grid) { NEAR_FOR_BEAM } else { 0 };
    presort::presort(&mut grid, near_enough, rolling_width, meter)?;
    while !fits_beam(&grid) {
        lines::place_line(&mut grid, rolling_width, meter)?;
    }

    let mut widening = 1;
    loop {
        let mut extent = Extent::of_width(widening * pass.beam_width(grid.region.area()));
        // After a stall, that length says nothing of how far the goal is.
        extent.known_steps = known_steps
            .take()
            .map(|steps| steps.saturating_sub(grid.path.len()));
        if run_beam(&mut grid, extent, meter)? {
            return Ok(grid.path);
        }
        let margin = 1;
        grid.crop(margin);
        if grid.region.area() <= RELIABLE_CELLS {
            widening *= 2;
            continue;
        }
        // A beam that has stalled early leaves the tiles too far from home to place lines.
        let near_enough = 2;
        presort::presort(&mut grid, near_enough, rolling_width, meter)?;
        let cells_left = RELIABLE_CELLS.max(grid.region.area() * LEFT_AFTER_STALL / 100);
        while grid.region.area() > cells_left {
            lines::place_line(&mut grid, rolling_width, meter)?;
        }
    }
}

/// Whether the grid's region is small enough for a beam over all of it.
fn fits_beam(grid: &Grid) -> bool {
    let [rows, cols] = grid.region.sides();
    rows.max(cols) <= MAX_SIDE
}

/// Makes the moves of a beam over the grid's region, and returns whether they solve it.
fn run_beam(grid: &mut Grid, extent: Extent, meter: &Meter) -> Result<bool, Stopped> {
    let (part, labels) = grid.to_puzzle();
    let tiles = part.numbers_of(&labels).expect("it has its goal's tiles");
    let attempt = whole_board::search(&part, &tiles, extent, meter)?;
    grid.follow(&attempt.path);
    Ok(attempt.is_solved)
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
    if !puzzle.is_plain_rectangle() || !puzzle.is_classic() || !super::is_solved_afresh(puzzle) {
        return None;
    }
    let mut grid = Grid::new(puzzle, tiles);
    grid.region = grid.reach(steps as i32)?;
    Some(grid.to_puzzle())
}
