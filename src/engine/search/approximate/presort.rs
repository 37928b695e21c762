//! Brings every tile of a large board near its goal cell, all at once.
//!
//! Fetching one tile takes five moves for each cell that it goes, and four of those are wasted. But on
//! a shuffled board, most of the blank's neighbours have somewhere to go. A rolling beam that lowers
//! the sum of the tiles' squared distances finds such a tile on nearly every move.
//!
//! Alone, that beam is soon trapped in a corner: the tiles there mostly want to go inwards, so the
//! blank cannot leave without pushing one outwards. Such a *drift* cannot be removed, because every way
//! in has to be matched by a way out. It is the gradient of a potential, which is found by solving
//! Poisson's equation, and is taken out of the rank. What is left is the gain that lasts.

use super::beam::Candidate;
use super::grid::{Cell, Grid, ROW, Region, cell, offset};
use super::meter::{Meter, Stopped};
use super::rolling::{Objective, RollingBeam, View};

/// The score of one squared cell. It leaves the potential some bits of precision.
const SCALE: i32 = 64;
/// The potential is brought up to date after one move for this many cells, by this many sweeps.
const CELLS_PER_MOVE: usize = 40;
const SWEEPS: usize = 6;
/// While the tiles are more than this many cells from home on average, placing lines would cost much more.
/// So slower progress is accepted then, and this many rounds in a row must fall short even of that.
const FAR: usize = 4;
const PATIENCE: u32 = 6;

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
pub(super) fn squared_change(tile: Cell, &Candidate { from, to, .. }: &Candidate) -> i32 {
    let ([down, right], [rows, cols]) = (offset(from, to), offset(from, tile));
    1 - 2 * (down * rows + right * cols)
}

impl SquaredDistance {
    /// Moves the potential towards the one whose gradient is the best fit to the drift, by successive
    /// over-relaxation. The drift between two cells is the sum of their tiles' offsets along that axis.
    fn relax(&mut self, grid: &Grid, sweeps: usize) {
        let [rows, cols] = self.region.0.clone();
        self.region
            .cells()
            .for_each(|cell| self.divergence[usize::from(cell)] = 0);
        for (axis, step) in [(0, ROW), (1, 1)] {
            let wish = |cell| {
                if cell == grid.blank {
                    0
                } else {
                    offset(cell, grid.tile_on(cell))[axis]
                }
            };
            self.region
                .cells()
                .filter(|&cell| self.region.contains(cell + step))
                .for_each(|cell| {
                    let drift = SCALE * (wish(cell) + wish(cell + step));
                    self.divergence[usize::from(cell)] += drift;
                    self.divergence[usize::from(cell + step)] -= drift;
                });
        }
        let start =
            |row: i32| usize::from(cell(row.clamp(*rows.start(), *rows.end()), *cols.start()));
        let (potential, last) = (&mut self.potential, cols.clone().count() - 1);
        for row in (0..sweeps).flat_map(|_| rows.clone()) {
            // A cell at the border stands in for its missing neighbour, which then adds nothing.
            let [above, here, below] = [row - 1, row, row + 1].map(start);
            let mut left = potential[here];
            for col in 0..=last {
                let around = potential[above + col]
                    + potential[below + col]
                    + potential[here + last.min(col + 1)];
                let residual =
                    around + self.divergence[here + col] - 4 * potential[here + col] + left;
                left = potential[here + col] + ((29 * residual + 32) >> 6);
                potential[here + col] = left;
            }
        }
    }
}

/// Moves tiles for as long as that brings them nearer quickly enough.
pub(super) fn presort(grid: &mut Grid, width: usize, meter: &mut Meter) -> Result<(), Stopped> {
    let (area, mut manhattan) = (grid.region.area(), grid.manhattan());
    let [potential, divergence] = [(); 2].map(|()| vec![0; grid.table_length()]);
    let mut objective = SquaredDistance {
        region: grid.region.clone(),
        potential,
        divergence,
    };
    objective.relax(grid, 3 * grid.region.sides().iter().sum::<usize>());
    let mut beam = RollingBeam::new(grid, &objective, (), width);
    let mut slow_rounds = 0;
    while slow_rounds < if manhattan > FAR * area { PATIENCE } else { 1 } {
        let moves = (area.min(manhattan) / 2).max(128);
        for made in 1..=moves {
            beam.advance(grid, &objective, meter)?;
            if made % area.div_ceil(CELLS_PER_MOVE) == 0 {
                objective.relax(grid, SWEEPS);
            }
        }
        let before = std::mem::replace(&mut manhattan, grid.manhattan());
        let gain = before.saturating_sub(manhattan);
        let least_gain = if manhattan > FAR * area {
            moves / 8
        } else {
            moves * 2 / 5
        };
        slow_rounds = if gain < least_gain {
            slow_rounds + 1
        } else {
            0
        };
    }
    Ok(())
}
