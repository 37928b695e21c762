//! Solves the outer row or column of a rectangle, which then stays as it is. This always succeeds.
//!
//! The tiles of the line are placed in turn. A rolling beam chooses the moves, and also gives credit
//! for the other tiles that they push homeward. If it stalls, a complete search places the next tile.
//! That search also places the last tile, which cannot get in without moving the one before it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::beam::Candidate;
use super::grid::{Cell, Grid, ROW, Region, distance, neighbours, offset};
use super::meter::{Meter, Stopped};
use super::presort::squared_change;
use super::rolling::{Objective, RollingBeam, View};

/// What one move of fetching counts for, and the most credit for another tile that a move pushes homeward.
/// With more credit than that, the beam would rather sort other tiles than fetch.
const FETCH_WEIGHT: i32 = 4;
const MAX_CREDIT: i32 = 4;

/// The line that is being placed.
pub(super) struct Line {
    cells: Vec<Cell>,
    /// How many of the line's tiles must be placed for each cell to be closed to the blank.
    closes_at: Vec<u8>,
}

/// How far a node has come.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// How many tiles are placed. The last tile is never counted.
    placed: u8,
    /// The cell of the next tile.
    next_cell: Cell,
}

/// About how many moves it takes to bring `tile` home from `cell`. A step straight on takes five moves,
/// as the blank must go round the tile, and a step round a corner takes three.
#[inline(always)]
fn moves_to_fetch(tile: Cell, cell: Cell, blank: Cell) -> i32 {
    let [rows, cols] = offset(cell, tile);
    let starting_along = |length: i32, across: i32, unit: Cell| {
        let ahead = if length > 0 { cell + unit } else { cell - unit };
        let approach = if blank.wrapping_add(ahead) == cell.wrapping_mul(2) {
            4
        } else {
            distance(blank, ahead)
        };
        let (along, across) = (length.abs() - 1, across.abs());
        let rest = if across > along {
            along + 5 * across - 2
        } else {
            across + 5 * along
        };
        if length == 0 {
            i32::MAX
        } else {
            approach + 1 + rest
        }
    };
    if cell == tile {
        0
    } else {
        starting_along(rows, cols, ROW).min(starting_along(cols, rows, 1))
    }
}

impl Objective for Line {
    type State = Progress;

    #[inline(always)]
    fn is_open(&self, progress: &Progress, cell: Cell) -> bool {
        self.closes_at[usize::from(cell)] > progress.placed
    }

    #[inline(always)]
    fn rate(
        &self,
        board: View,
        &progress: &Progress,
        moved: Cell,
        candidate: &mut Candidate,
    ) -> Progress {
        let (
            Progress {
                mut placed,
                mut next_cell,
            },
            Candidate { from, to, .. },
        ) = (progress, *candidate);
        candidate.score += squared_change(moved, candidate).clamp(1 - MAX_CREDIT, 1 + MAX_CREDIT);
        let mut next = self.cells[usize::from(placed)];
        next_cell = if moved == next { to } else { next_cell };
        while next_cell == next && usize::from(placed) + 1 < self.cells.len() {
            placed += 1;
            next = self.cells[usize::from(placed)];
            next_cell = if moved == next {
                to
            } else {
                board.cell_of(next)
            };
            // The rank goes on falling, and does not jump up, when a new tile is to be fetched.
            candidate.score -= FETCH_WEIGHT * moves_to_fetch(next, next_cell, from);
        }
        candidate.rank = candidate.score + FETCH_WEIGHT * moves_to_fetch(next, next_cell, from);
        Progress { placed, next_cell }
    }
}

impl Line {
    /// The line of the grid's region that is to go next: one across the longer side, at the end farther
    /// from the goal's blank. It starts near the blank. Returns the rest of the region too.
    fn choose(grid: &Grid) -> (Self, Region) {
        let [rows, cols] = grid.region.sides();
        let (axis, mut line, mut rest) = (
            usize::from(cols > rows),
            grid.region.clone(),
            grid.region.clone(),
        );
        let ((first, last), blank) = (
            grid.region.0[axis].clone().into_inner(),
            super::grid::position(grid.goal_blank),
        );
        (line.0[axis], rest.0[axis]) = if blank[axis] - first >= last - blank[axis] {
            (first..=first, first + 1..=last)
        } else {
            (last..=last, first..=last - 1)
        };
        let mut cells = Vec::from_iter(line.cells());
        if distance(grid.blank, cells[0]) > distance(grid.blank, cells[cells.len() - 1]) {
            cells.reverse();
        }
        let mut closes_at = vec![0; grid.table_length()];
        rest.cells()
            .for_each(|cell| closes_at[usize::from(cell)] = u8::MAX);
        cells
            .iter()
            .zip(1..)
            .for_each(|(&cell, placed)| closes_at[usize::from(cell)] = placed);
        (Self { cells, closes_at }, rest)
    }

    fn progress(&self, grid: &Grid) -> Progress {
        let placed = self.cells[..self.cells.len() - 1]
            .iter()
            .take_while(|&&tile| grid.cell_of(tile) == tile)
            .count();
        Progress {
            placed: placed as u8,
            next_cell: grid.cell_of(self.cells[placed]),
        }
    }

    /// Whether every tile is placed but the last, and that is at most one cell from home.
    fn is_nearly_done(&self, Progress { placed, next_cell }: Progress) -> bool {
        usize::from(placed) + 1 == self.cells.len()
            && distance(next_cell, self.cells[usize::from(placed)]) <= 1
    }

    /// Runs the beam until the line is nearly done, or it takes far too long over one tile.
    fn place_by_beam(
        &self,
        grid: &mut Grid,
        width: usize,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        let allowance = |Progress { placed, next_cell }| {
            let tile = self.cells[usize::from(placed)];
            60 + 3 * (moves_to_fetch(tile, next_cell, tile) + self.cells.len() as i32)
        };
        let mut progress = self.progress(grid);
        let (mut beam, mut most_placed) = (
            RollingBeam::new(grid, self, progress, width),
            progress.placed,
        );
        let mut moves_left = allowance(progress);
        while moves_left > 0 && !self.is_nearly_done(progress) {
            let best = beam.advance(grid, self, meter)?;
            moves_left = if best.placed > most_placed {
                allowance(best)
            } else {
                moves_left - 1
            };
            (progress, most_placed) = (best, most_placed.max(best.placed));
        }
        beam.finish(grid);
        Ok(())
    }

    /// A* over the cells of the blank and of `N` tiles, which are the next after `placed`. It brings each
    /// to within `slack` cells of home. A greater `weight` for their distances is faster, and less exact.
    fn route<const N: usize>(&self, grid: &mut Grid, placed: u8, slack: i32, weight: i32) {
        let tiles: [Cell; N] = std::array::from_fn(|at| self.cells[usize::from(placed) + at]);
        let start = (grid.blank, tiles.map(|tile| grid.cell_of(tile)));
        let (mut parents, mut open) = (
            HashMap::default(),
            BinaryHeap::from([Reverse((0, 0, start, start))]),
        );
        while let Some(Reverse((_, cost, state @ (blank, cells), parent))) = open.pop() {
            if parents.contains_key(&state) {
                continue;
            }
            parents.insert(state, parent);
            if (0..N).all(|at| distance(cells[at], tiles[at]) <= slack) {
                let states = std::iter::successors(Some(state), |state| Some(parents[state]));
                let way = Vec::from_iter(states.take_while(|&state| state != start));
                return way
                    .into_iter()
                    .rev()
                    .for_each(|(blank, _)| grid.slide(blank));
            }
            for from in neighbours(blank)
                .into_iter()
                .filter(|&from| self.closes_at[usize::from(from)] > placed)
            {
                let cells = cells.map(|cell| if cell == from { blank } else { cell });
                let to_home: i32 = (0..N).map(|at| distance(cells[at], tiles[at])).sum();
                let estimate = weight * to_home + distance(from, cells[N - 1]);
                open.push(Reverse((
                    cost + 1 + estimate,
                    cost + 1,
                    (from, cells),
                    state,
                )));
            }
        }
        unreachable!("two free lines beside a line leave room to place any tile");
    }
}

/// The most memory that a rolling beam takes.
pub(super) fn bytes(width: usize) -> usize {
    RollingBeam::<Progress>::bytes(width)
}

/// Solves one line of the grid's region, and takes it out of the region. The region must be at least 2x3.
pub(super) fn place_line(grid: &mut Grid, width: usize, meter: &mut Meter) -> Result<(), Stopped> {
    let (line, rest) = Line::choose(grid);
    let last = line.cells.len() as u8 - 1;
    while !line.is_nearly_done(line.progress(grid)) {
        line.place_by_beam(grid, width, meter)?;
        let Progress { placed, .. } = line.progress(grid);
        line.route::<1>(grid, placed, (placed == last).into(), 7);
    }
    line.route::<2>(grid, last - 1, 0, 1);
    grid.region = rest;
    Ok(())
}
