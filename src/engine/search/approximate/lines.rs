//! Solves the outer row or column of a rectangle, which then stays as it is. This always succeeds.
//!
//! The tiles of the line are placed in turn. A rolling beam chooses the moves, and also gives
//! credit for the other tiles that they push homeward. If it stalls, a complete search places the
//! next tile. That search also places the last tile, which cannot get in without moving the one
//! before it.
//!
//! A tile is called by its goal cell, its *home*, so it is a `Cell` too, and is home when the two
//! are equal. To *fetch* a tile is to bring it home. A *complete search*, or *route*, follows only
//! the blank and one or two tiles, and so always finds a way.

use std::array;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::beam::Candidate;
use super::grid::{Cell, Grid, ROW, Region, distance, neighbours, offset, position};
use super::meter::{Meter, Stopped};
use super::presort::squared_change;
use super::rolling::{Objective, RollingBeam, View};

/// What one move of fetching counts for in the rank.
const FETCH_WEIGHT: i32 = 4;
/// The most credit for another tile that a move pushes homeward. With more than this, the beam
/// would rather sort other tiles than fetch.
const MAX_CREDIT: i32 = 4;

/// The line that is being placed.
pub(super) struct Line {
    /// Its cells, and so its tiles, in the order in which they are placed.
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

/// How a complete search is to bring its tiles home.
#[derive(Clone, Copy)]
struct Routing {
    /// How many cells from home each tile may end.
    slack: i32,
    /// The weight of the tiles' distances in the estimate. A greater one is faster, and less exact.
    weight: i32,
}

/// A state of a complete search: the cells of the blank and of `N` tiles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct RouteState<const N: usize> {
    blank: Cell,
    cells: [Cell; N],
}

/// A state that waits to be expanded. The order of the fields, here and in the state, breaks ties,
/// and so decides the moves.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OpenState<const N: usize> {
    estimated_total: i32,
    moves: i32,
    state: RouteState<N>,
    parent: RouteState<N>,
}

impl<const N: usize> RouteState<N> {
    /// The state after whatever is on `from` has slid into the blank.
    fn after(self, from: Cell) -> Self {
        let cells = self
            .cells
            .map(|cell| if cell == from { self.blank } else { cell });
        Self { blank: from, cells }
    }

    /// How far each of `tiles` is from home.
    fn distances(self, tiles: [Cell; N]) -> [i32; N] {
        array::from_fn(|at| distance(self.cells[at], tiles[at]))
    }
}

/// About how many moves it takes to bring `tile` home from `cell`.
#[inline(always)]
fn moves_to_fetch(tile: Cell, cell: Cell, blank: Cell) -> i32 {
    if cell == tile {
        return 0;
    }
    let [rows, cols] = offset(cell, tile);
    let starting_vertically = moves_starting_along(ROW, rows, cols, cell, blank);
    let starting_sideways = moves_starting_along(1, cols, rows, cell, blank);
    starting_vertically.min(starting_sideways)
}

/// About how many moves it takes to bring the tile on `cell` home, if its first step is on the axis
/// whose cells are `unit` apart. Home is `along` cells away on that axis, and `across` on the
/// other. It is `i32::MAX` if the tile has no way to go on that axis.
#[inline(always)]
fn moves_starting_along(unit: Cell, along: i32, across: i32, cell: Cell, blank: Cell) -> i32 {
    let ahead = if along > 0 { cell + unit } else { cell - unit };
    // The blank must first come to the cell `ahead`. If the tile is midway between the two, the
    // blank has to go round it.
    let is_blank_just_behind = blank.wrapping_add(ahead) == cell.wrapping_mul(2);
    let approach = if is_blank_just_behind {
        4
    } else {
        distance(blank, ahead)
    };
    // A later step straight on takes five moves, as the blank must go round the tile, and a step
    // round a corner takes three.
    let still_along = along.abs() - 1;
    let still_across = across.abs();
    let later_moves = if still_across > still_along {
        still_along + 5 * still_across - 2
    } else {
        still_across + 5 * still_along
    };
    if along == 0 {
        i32::MAX
    } else {
        approach + 1 + later_moves
    }
}

impl Objective for Line {
    type State = Progress;

    #[inline(always)]
    fn is_open(&self, progress: &Progress, cell: Cell) -> bool {
        self.closes_at[usize::from(cell)] > progress.placed
    }

    /// The score counts how far the move takes its tile from home or towards it. The rank adds the
    /// moves that it will take to fetch the line's next tile.
    #[inline(always)]
    fn rate(
        &self,
        board: View,
        progress: &Progress,
        moved: Cell,
        candidate: &mut Candidate,
    ) -> Progress {
        let blank = candidate.from;
        let moved_to = candidate.to;
        candidate.score += squared_change(moved, candidate).clamp(1 - MAX_CREDIT, 1 + MAX_CREDIT);
        let mut placed = progress.placed;
        let mut next_tile = self.cells[usize::from(placed)];
        let mut next_cell = if moved == next_tile {
            moved_to
        } else {
            progress.next_cell
        };
        // The move may place a tile, and the tiles after that one may be home already.
        while next_cell == next_tile && usize::from(placed) + 1 < self.cells.len() {
            placed += 1;
            next_tile = self.cells[usize::from(placed)];
            next_cell = if moved == next_tile {
                moved_to
            } else {
                board.cell_of(next_tile)
            };
            // The rank goes on falling, and does not jump up, when a new tile is to be fetched.
            candidate.score -= FETCH_WEIGHT * moves_to_fetch(next_tile, next_cell, blank);
        }
        let fetching = moves_to_fetch(next_tile, next_cell, blank);
        candidate.rank = candidate.score + FETCH_WEIGHT * fetching;
        Progress { placed, next_cell }
    }
}

/// Splits a region into the line that is to be placed next, and the rest. The line goes across the
/// longer side, at the end that is farther from the goal's blank.
fn split_off_line(region: &Region, goal_blank: Cell) -> (Region, Region) {
    let [rows, cols] = region.sides();
    let axis = if cols > rows { 1 } else { 0 };
    let first = *region.lines[axis].start();
    let last = *region.lines[axis].end();
    let blank_line = position(goal_blank)[axis];
    let mut line = region.clone();
    let mut rest = region.clone();
    if blank_line - first >= last - blank_line {
        line.lines[axis] = first..=first;
        rest.lines[axis] = first + 1..=last;
    } else {
        line.lines[axis] = last..=last;
        rest.lines[axis] = first..=last - 1;
    }
    (line, rest)
}

impl Line {
    /// The cells of `line`, starting at the end that is nearer the blank. The blank may always use
    /// the `rest` of the grid's region.
    fn new(grid: &Grid, line: &Region, rest: &Region) -> Self {
        let mut cells: Vec<Cell> = line.cells().collect();
        if distance(grid.blank, cells[0]) > distance(grid.blank, cells[cells.len() - 1]) {
            cells.reverse();
        }
        let mut closes_at = vec![0; grid.table_length()];
        for cell in rest.cells() {
            closes_at[usize::from(cell)] = u8::MAX;
        }
        for (&cell, placed) in cells.iter().zip(1..) {
            closes_at[usize::from(cell)] = placed;
        }
        Self { cells, closes_at }
    }

    /// How far the grid has come, without the moves that a beam has yet to make on it.
    fn progress(&self, grid: &Grid) -> Progress {
        let all_but_last = &self.cells[..self.cells.len() - 1];
        let placed = all_but_last
            .iter()
            .take_while(|&&tile| grid.cell_of(tile) == tile)
            .count();
        Progress {
            placed: placed as u8,
            next_cell: grid.cell_of(self.cells[placed]),
        }
    }

    /// Whether every tile is placed but the last, and that is at most one cell from home.
    fn is_nearly_done(&self, progress: Progress) -> bool {
        let placed = usize::from(progress.placed);
        placed + 1 == self.cells.len() && distance(progress.next_cell, self.cells[placed]) <= 1
    }

    /// How many moves the beam may take to place the next tile.
    fn allowance(&self, progress: Progress) -> i32 {
        let tile = self.cells[usize::from(progress.placed)];
        // The blank is taken to be on the tile's goal cell.
        let fetching = moves_to_fetch(tile, progress.next_cell, tile);
        60 + 3 * (fetching + self.cells.len() as i32)
    }

    /// Runs the beam until the line is nearly done, or it takes far too long over one tile.
    fn place_by_beam(&self, grid: &mut Grid, width: usize, meter: &Meter) -> Result<(), Stopped> {
        let mut progress = self.progress(grid);
        let mut beam = RollingBeam::new(grid, self, progress, width);
        let mut most_placed = progress.placed;
        let mut moves_left = self.allowance(progress);
        while moves_left > 0 && !self.is_nearly_done(progress) {
            progress = beam.advance(grid, self, meter)?;
            if progress.placed > most_placed {
                most_placed = progress.placed;
                moves_left = self.allowance(progress);
            } else {
                moves_left -= 1;
            }
        }
        beam.finish(grid);
        Ok(())
    }

    /// Brings the `N` tiles after the first `placed` home, or as near as `routing` asks. It is a
    /// complete search: weighted A* over their cells and the blank's.
    fn route<const N: usize>(&self, grid: &mut Grid, placed: u8, routing: Routing) {
        let tiles: [Cell; N] = array::from_fn(|at| self.cells[usize::from(placed) + at]);
        let start = RouteState {
            blank: grid.blank,
            cells: tiles.map(|tile| grid.cell_of(tile)),
        };
        let mut parents = HashMap::default();
        let mut open = BinaryHeap::new();
        open.push(Reverse(OpenState {
            estimated_total: 0,
            moves: 0,
            state: start,
            parent: start,
        }));
        while let Some(Reverse(current)) = open.pop() {
            let state = current.state;
            if parents.contains_key(&state) {
                continue;
            }
            parents.insert(state, current.parent);
            if state
                .distances(tiles)
                .iter()
                .all(|&cells| cells <= routing.slack)
            {
                follow_route(grid, &parents, start, state);
                return;
            }
            for from in neighbours(state.blank) {
                // The blank must stay in the region, and off the tiles that are placed.
                if self.closes_at[usize::from(from)] <= placed {
                    continue;
                }
                let next = state.after(from);
                let to_home: i32 = next.distances(tiles).iter().sum();
                let blank_to_last_tile = distance(next.blank, next.cells[N - 1]);
                let moves = current.moves + 1;
                open.push(Reverse(OpenState {
                    estimated_total: moves + routing.weight * to_home + blank_to_last_tile,
                    moves,
                    state: next,
                    parent: state,
                }));
            }
        }
        unreachable!("two free lines beside a line leave room to place any tile");
    }
}

/// Makes the moves on the grid by which a complete search has come from `start` to `end`.
fn follow_route<const N: usize>(
    grid: &mut Grid,
    parents: &HashMap<RouteState<N>, RouteState<N>>,
    start: RouteState<N>,
    end: RouteState<N>,
) {
    let mut blanks = Vec::new();
    let mut state = end;
    while state != start {
        blanks.push(state.blank);
        state = parents[&state];
    }
    for &blank in blanks.iter().rev() {
        grid.slide(blank);
    }
}

/// The most memory that the beam of [`place_line`] takes at this width.
pub(super) fn bytes(width: usize) -> usize {
    RollingBeam::<Progress>::bytes(width)
}

/// Solves one line of the grid's region, and takes it out of the region. The region must be at
/// least 2x3.
pub(super) fn place_line(grid: &mut Grid, width: usize, meter: &Meter) -> Result<(), Stopped> {
    let (outer, rest) = split_off_line(&grid.region, grid.goal_blank);
    let line = Line::new(grid, &outer, &rest);
    let last = line.cells.len() as u8 - 1;
    while !line.is_nearly_done(line.progress(grid)) {
        line.place_by_beam(grid, width, meter)?;
        // The last tile cannot get in by itself, so it is only brought next to its cell.
        let placed = line.progress(grid).placed;
        let slack = if placed == last { 1 } else { 0 };
        line.route::<1>(grid, placed, Routing { slack, weight: 7 });
    }
    // The last two tiles go in together, as the last must move the one before it.
    line.route::<2>(
        grid,
        last - 1,
        Routing {
            slack: 0,
            weight: 1,
        },
    );
    grid.region = rest;
    Ok(())
}
