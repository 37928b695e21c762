//! A pattern says which tiles a table covers, whatever they are called and whichever way the board
//! faces.

use std::fmt;

use super::orders::Orders;
use crate::engine::puzzle::{Puzzle, blank_cells, ones};

/// Some tiles of a puzzle, known by their goal cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    /// The puzzle in *standard form*: mirrored to put its blanks' goal cells first, and with its tiles
    /// numbered in reading order.
    standard: Puzzle,
    goal_cells: u64,
}

/// A way to put a puzzle's boards in standard form: mirror the board, and call each tile by its goal
/// cell.
#[derive(Clone)]
pub(crate) struct View {
    /// The standard cell for each cell, and the reverse.
    pub(crate) image: [u8; 64],
    pub(crate) source: [u8; 64],
    /// Each tile's goal cell, as a standard cell.
    pub(crate) goal_cell: [u8; 64],
}

impl View {
    /// The standard form that a puzzle shares with its mirror images, and each view that leads to it.
    pub(crate) fn all(puzzle: &Puzzle) -> (Puzzle, Vec<View>) {
        let symmetries = puzzle.shape().symmetries();
        let blanks = |image: &Vec<usize>| {
            ones(blank_cells(puzzle.goal_numbers()))
                .map(|cell| 1_u64 << image[cell])
                .sum()
        };
        let least: u64 = symmetries
            .iter()
            .map(blanks)
            .min()
            .expect("the identity is a symmetry");
        let views = symmetries
            .iter()
            .filter(|image| blanks(image) == least)
            .map(|image| {
                let mut view = View {
                    image: [0; 64],
                    source: [0; 64],
                    goal_cell: [0; 64],
                };
                for (cell, (&target, &tile)) in image.iter().zip(puzzle.goal_numbers()).enumerate()
                {
                    view.image[cell] = target as u8;
                    view.source[target] = cell as u8;
                    view.goal_cell[tile as usize] = target as u8;
                }
                view
            });
        (
            puzzle.with_blanks_at(&Vec::from_iter(ones(least))),
            views.collect(),
        )
    }
}

impl Pattern {
    /// The most cells of a puzzle with tables. Beyond this, even their index is too large.
    pub(crate) const MAX_CELLS: usize = 36;

    /// The tiles of `standard` whose goal cells are `goal_cells`.
    pub(crate) fn new(standard: &Puzzle, goal_cells: u64) -> Self {
        Self {
            standard: standard.clone(),
            goal_cells,
        }
    }

    /// Every tile of `standard`, if a table can hold this many.
    pub(crate) fn complete(standard: &Puzzle) -> Option<Self> {
        let fits = standard.cells() <= Self::MAX_CELLS
            && (1..=Orders::MAX_TILES).contains(&standard.tiles());
        fits.then(|| {
            Self::new(
                standard,
                !blank_cells(standard.goal_numbers()) & ((1 << standard.cells()) - 1),
            )
        })
    }

    pub(crate) fn standard(&self) -> &Puzzle {
        &self.standard
    }

    pub(crate) fn goal_cells(&self) -> u64 {
        self.goal_cells
    }

    pub(crate) fn size(&self) -> usize {
        self.goal_cells.count_ones() as usize
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.size() == self.standard.tiles()
    }

    /// The rank in the pattern of the tile whose goal cell is `goal_cell`.
    #[inline(always)]
    pub(crate) fn slot(&self, goal_cell: u8) -> Option<u8> {
        (self.goal_cells >> goal_cell & 1 == 1)
            .then(|| super::place_of(goal_cell.into(), self.goal_cells) as u8)
    }

    pub(super) fn blank_goal_cell(&self) -> usize {
        blank_cells(self.standard.goal_numbers()).trailing_zeros() as usize
    }

    /// Whether the last two tiles need not be told apart. With one blank, parity says that of a
    /// board and the same with two tiles swapped, only one is solvable.
    pub(super) fn ignores_last_swap(&self) -> bool {
        self.is_complete() && self.standard.blanks() == 1 && self.size() >= Orders::MINORS + 2
    }

    /// About how many nodes there are. Denser patterns cut the free cells into more regions.
    fn nodes(&self) -> f64 {
        let (cells, size) = (self.standard.cells(), self.size());
        let placements = (0..size).fold(1.0, |directions, i| {
            directions * (cells - i) as f64 / (i + 1) as f64
        });
        let has_regions = self.standard.blanks() == 1 && !self.is_complete();
        placements
            * if has_regions {
                1.0 + 8.0 * (size as f64 / cells as f64).powi(2)
            } else {
                1.0
            }
    }

    /// About how large a bitmap of all states is.
    pub(crate) fn bitmap_bytes(&self) -> f64 {
        self.nodes() * Orders::words_for(self.size(), self.ignores_last_swap()) as f64 * 16.0
    }

    /// About how much memory a search needs beside its bitmaps.
    pub(crate) fn index_bytes(&self) -> f64 {
        self.nodes() * (self.standard.cells() + 24) as f64 + self.bitmap_bytes() / 64.0
    }

    /// About how many seconds of one core a search takes.
    pub(crate) fn seconds(&self) -> f64 {
        let blocks = self.nodes() * Orders::subsets_for(self.size()) as f64;
        self.bitmap_bytes() * 2e-8 + blocks * 1.2e-6 + self.nodes() * 2e-6
    }

    /// Reads what [`Display`](fmt::Display) writes.
    pub(crate) fn from_drawing(drawing: &str) -> Option<Self> {
        let marks: Vec<char> = drawing
            .chars()
            .filter(|mark| "#-o".contains(*mark))
            .collect();
        let mut numbers = 1..;
        let numbered = drawing.chars().map(|mark| match mark {
            '#' | '-' => numbers.next().unwrap_or(0).to_string(),
            'o' => "0".into(),
            other => other.into(),
        });
        let standard: Puzzle = numbered.collect::<String>().parse().ok()?;
        if marks.len() != standard.cells() || marks.len() > Self::MAX_CELLS {
            return None;
        }
        let pattern = Self::new(
            &standard,
            (0..)
                .zip(marks)
                .map(|(cell, mark)| u64::from(mark == '#') << cell)
                .sum(),
        );
        (1..=Orders::MAX_TILES)
            .contains(&pattern.size())
            .then_some(pattern)
    }
}

/// A drawing of the goal: `#` for a tile of the pattern, `-` for another, `o` for a blank.
impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |cell: usize| match (
            self.goal_cells >> cell & 1,
            self.standard.goal_numbers()[cell],
        ) {
            (1, _) => '#',
            (_, 0) => 'o',
            _ => '-',
        };
        out.write_str(&self.standard.shape().draw(mark))
    }
}
