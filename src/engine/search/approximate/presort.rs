//! Brings every tile of a large board near its goal cell, all at once.
//!
//! Fetching one tile takes five moves for each cell that it goes, and four of those are wasted. But
//! on a shuffled board, most of the blank's neighbours have somewhere to go. A rolling beam that
//! lowers the sum of the tiles' squared distances finds such a tile on nearly every move.
//!
//! Alone, that beam is soon trapped in a corner: the tiles there mostly want to go inwards, so the
//! blank cannot leave without pushing one outwards. Such a *drift* cannot be removed, because every
//! way in has to be matched by a way out. It is the gradient of a potential, which is found by
//! solving Poisson's equation, and is taken out of the rank. What is left is the gain that lasts.
//!
//! A tile is called by its goal cell, so it is a `Cell` too. The beam sorts its moves by their
//! *rank*, which is their score plus the potential at the blank's cell.

use super::beam::Candidate;
use super::grid::{Cell, Grid, ROW, Region, cell, offset};
use super::meter::{Meter, Stopped};
use super::rolling::{Objective, RollingBeam, View};

/// The score of one squared cell. It leaves the potential some bits of precision.
const SCALE: i32 = 64;
/// The potential is brought up to date each time that one move has been made for this many cells.
const CELLS_PER_MOVE: usize = 40;
/// How many sweeps bring the potential up to date.
const SWEEPS: usize = 6;
/// The tiles are *far* while they are more than this many cells from home on average. Placing lines
/// would cost much more then, so slower progress is accepted.
const FAR: usize = 4;
/// While the tiles are far, this many rounds in a row must be slow before the presort ends.
const PATIENCE: u32 = 6;

/// The objective of lowering the sum of the tiles' squared distances.
struct SquaredDistance {
    region: Region,
    /// What is added to the rank when the blank is on each cell.
    potential: Vec<i32>,
    /// The divergence of the drift at each cell.
    divergence: Vec<i32>,
}

impl Objective for SquaredDistance {
    type State = ();

    #[inline(always)]
    fn is_open(&self, (): &(), cell: Cell) -> bool {
        self.region.contains(cell)
    }

    #[inline(always)]
    fn rate(&self, _: View, (): &(), tile: Cell, candidate: &mut Candidate) {
        candidate.score += SCALE * squared_change(tile, candidate);
        candidate.rank = candidate.score + self.potential[usize::from(candidate.from)];
    }
}

/// How much a move adds to its tile's squared distance.
#[inline(always)]
pub(super) fn squared_change(tile: Cell, candidate: &Candidate) -> i32 {
    let [down, right] = offset(candidate.from, candidate.to);
    let [rows_to_go, cols_to_go] = offset(candidate.from, tile);
    // A step towards a goal that is `d` away on its axis changes the square by `(d - 1)^2 - d^2`,
    // which is `1 - 2d`. For a step away, `d` is negative or 0.
    1 - 2 * (down * rows_to_go + right * cols_to_go)
}

impl SquaredDistance {
    fn new(grid: &Grid) -> Self {
        let mut objective = Self {
            region: grid.region.clone(),
            potential: vec![0; grid.table_length()],
            divergence: vec![0; grid.table_length()],
        };
        let [rows, cols] = grid.region.sides();
        objective.update_potential(grid, 3 * (rows + cols));
        objective
    }

    /// Moves the potential towards the one whose gradient is the best fit to the grid's drift.
    fn update_potential(&mut self, grid: &Grid, sweeps: usize) {
        self.measure_divergence(grid);
        for _ in 0..sweeps {
            self.sweep();
        }
    }

    /// Sets each cell's divergence to the drift out of it, less the drift into it. The drift
    /// between two neighbours is the sum of the ways that their tiles have to go along that axis.
    fn measure_divergence(&mut self, grid: &Grid) {
        for cell in self.region.cells() {
            self.divergence[usize::from(cell)] = 0;
        }
        for (axis, step) in [(0, ROW), (1, 1)] {
            let way_to_go = |cell| {
                if cell == grid.blank {
                    0
                } else {
                    offset(cell, grid.tile_on(cell))[axis]
                }
            };
            // This runs every few moves, and `for_each` compiles to two nested loops, which is
            // faster than a `for` over the flattened cells.
            self.region.cells().for_each(|cell| {
                let next = cell + step;
                if self.region.contains(next) {
                    let drift = SCALE * (way_to_go(cell) + way_to_go(next));
                    self.divergence[usize::from(cell)] += drift;
                    self.divergence[usize::from(next)] -= drift;
                }
            });
        }
    }

    /// One pass of successive over-relaxation, which moves the potential of each cell towards the
    /// value that solves Poisson's equation, given those of its neighbours.
    fn sweep(&mut self) {
        let [rows, cols] = self.region.lines.clone();
        let last_col = cols.clone().count() - 1;
        // A cell at the border stands in for its missing neighbour, which then adds nothing.
        let start_of = |row: i32| {
            let row = row.clamp(*rows.start(), *rows.end());
            usize::from(cell(row, *cols.start()))
        };
        let potential = &mut self.potential;
        for row in rows.clone() {
            let above = start_of(row - 1);
            let here = start_of(row);
            let below = start_of(row + 1);
            let mut left = potential[here];
            for col in 0..=last_col {
                let right = potential[here + last_col.min(col + 1)];
                let others = potential[above + col] + potential[below + col] + right;
                let old = potential[here + col];
                // The left neighbour is added last, as it has only just been worked out.
                let residual = others + self.divergence[here + col] - 4 * old + left;
                // A quarter of the residual would settle this cell. 29/64 overshoots, which
                // converges faster.
                let new = old + ((29 * residual + 32) >> 6);
                potential[here + col] = new;
                left = new;
            }
        }
    }
}

/// Moves tiles, in rounds, until they are `near_enough` cells from home on average, or for as long
/// as that brings them nearer quickly enough. A round is *slow* if it takes too little off the
/// Manhattan distance for its moves. The last few moves, which the beam has not yet made on the
/// grid, are dropped.
pub(super) fn presort(
    grid: &mut Grid,
    near_enough: usize,
    width: usize,
    meter: &Meter,
) -> Result<(), Stopped> {
    let area = grid.region.area();
    let moves_per_update = area.div_ceil(CELLS_PER_MOVE);
    let mut manhattan = grid.manhattan();
    if manhattan <= near_enough * area {
        return Ok(());
    }
    let mut objective = SquaredDistance::new(grid);
    let mut beam = RollingBeam::new(grid, &objective, (), width);
    let mut slow_rounds = 0;
    while manhattan > near_enough * area {
        let moves = (area.min(manhattan) / 2).max(128);
        for made in 1..=moves {
            beam.advance(grid, &objective, meter)?;
            if made % moves_per_update == 0 {
                objective.update_potential(grid, SWEEPS);
            }
        }
        let before = manhattan;
        manhattan = grid.manhattan();
        let gain = before.saturating_sub(manhattan);
        let are_far = manhattan > FAR * area;
        let least_gain = if are_far { moves / 8 } else { moves * 2 / 5 };
        if gain >= least_gain {
            slow_rounds = 0;
            continue;
        }
        slow_rounds += 1;
        if !are_far || slow_rounds >= PATIENCE {
            break;
        }
    }
    Ok(())
}
