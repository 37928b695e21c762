//! The steps of the multi-tile metric, listed for each cell of the blank.
//!
//! A *run* is one such step. Two along one line would be no more than one, so a search takes rows
//! and columns in turn.

use super::path_tree::{BLANK_BITS, Path, last_direction};
use crate::engine::puzzle::{Direction, Puzzle};

pub(super) struct Run {
    /// Where its tiles go.
    pub(super) direction: Direction,
    /// The cell that it leaves blank.
    pub(super) blank: usize,
    /// Each cell of its line, with the cell whose tile or blank that gets. All runs along a line
    /// list equally many, so that making one has no branch to be mispredicted.
    sources: Vec<[u8; 2]>,
}

impl Run {
    /// Makes it on `after`, which must be a copy of the board `before`.
    #[inline(always)]
    pub(super) fn apply<const CELLS: usize>(&self, before: &[u8; CELLS], after: &mut [u8; CELLS]) {
        for &[cell, source] in &self.sources {
            // The remainders change nothing, but save the checks of the indices.
            after[usize::from(cell) % CELLS] = before[usize::from(source) % CELLS];
        }
    }
}

/// For each cell of the blank, its runs in reverse canonical order, so that the first ends up on
/// top of a stack.
pub(super) struct Runs(Vec<RunsOfCell>);

struct RunsOfCell {
    all: Vec<Run>,
    /// How many of them are sideways. Those come first.
    sideways: usize,
}

impl Runs {
    pub(super) fn of(puzzle: &Puzzle) -> Self {
        let of_cell = |blank| {
            let [vertical, sideways] = Direction::AXES.map(|axis| runs_along(puzzle, blank, axis));
            RunsOfCell {
                sideways: sideways.len(),
                all: vertical.into_iter().chain(sideways).rev().collect(),
            }
        };
        Self((0..puzzle.cells()).map(of_cell).collect())
    }

    /// The runs that may follow a path.
    #[inline(always)]
    pub(super) fn after(&self, path: Path) -> &[Run] {
        let RunsOfCell { all, sideways } = &self.0[(path & BLANK_BITS) as usize];
        let Some(last) = last_direction(path) else {
            return all;
        };
        let (sideways, vertical) = all.split_at(*sideways);
        [sideways, vertical][last.axis()]
    }
}

/// The runs of a `blank` along one `axis`, in canonical order.
fn runs_along(puzzle: &Puzzle, blank: usize, axis: [Direction; 2]) -> Vec<Run> {
    let mut line = vec![blank];
    for direction in axis {
        line.extend(puzzle.reach(blank, direction));
    }
    let mut runs = Vec::new();
    for direction in axis {
        let mut sources: Vec<usize> = (0..puzzle.cells()).collect();
        let mut from = blank;
        for to in puzzle.reach(blank, direction) {
            sources.swap(from, to);
            from = to;
            runs.push(Run {
                direction: direction.opposite(),
                blank: to,
                sources: line
                    .iter()
                    .map(|&cell| [cell as u8, sources[cell] as u8])
                    .collect(),
            });
        }
    }
    runs
}
