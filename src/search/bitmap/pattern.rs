//! Patterns: what a table is of, whatever the tiles are called and whichever way the board faces.

use std::fmt;

use super::orders::Orders;
use crate::puzzle::{Puzzle, blank_cells, ones};

/// Some tiles of a puzzle, known by their goal cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    /// The puzzle's *frame*: its shape and its blanks' goal cells, with tiles in reading order.
    frame: Puzzle,
    homes: u64,
}

/// A way to see a puzzle's boards in its frame: mirror the board, and call each tile by its goal cell.
#[derive(Clone)]
pub(crate) struct View {
    /// The frame's cell for each cell, and the reverse.
    pub(crate) image: [u8; 64],
    pub(crate) source: [u8; 64],
    /// Each tile's goal cell in the frame.
    pub(crate) home: [u8; 64],
}

impl View {
    /// The frame that a puzzle shares with its mirror images, and each view of the puzzle in it.
    pub(crate) fn all(puzzle: &Puzzle) -> (Puzzle, Vec<View>) {
        let symmetries = puzzle.shape().symmetries();
        let blanks = |image: &Vec<usize>| {
            ones(blank_cells(puzzle.goal_numbers())).map(|cell| 1_u64 << image[cell]).sum()
        };
        let least: u64 = symmetries.iter().map(blanks).min().expect("the identity is a symmetry");
        let views = symmetries.iter().filter(|image| blanks(image) == least).map(|image| {
            let mut view = View { image: [0; 64], source: [0; 64], home: [0; 64] };
            for (cell, (&target, &tile)) in image.iter().zip(puzzle.goal_numbers()).enumerate() {
                view.image[cell] = target as u8;
                view.source[target] = cell as u8;
                view.home[tile as usize] = target as u8;
            }
            view
        });
        (puzzle.with_blanks_at(&Vec::from_iter(ones(least))), views.collect())
    }
}

impl Pattern {
    /// Tables reach this far; beyond it, even their index is too large.
    pub(crate) const MAX_CELLS: usize = 36;

    /// The tiles of `frame` whose goal cells are `homes`.
    pub(crate) fn new(frame: &Puzzle, homes: u64) -> Self {
        Self { frame: frame.clone(), homes }
    }

    /// Every tile of `frame`, if a table can hold so many.
    pub(crate) fn complete(frame: &Puzzle) -> Option<Self> {
        let fits = frame.cells() <= Self::MAX_CELLS && (1..=Orders::MAX_TILES).contains(&frame.tiles());
        fits.then(|| Self::new(frame, !blank_cells(frame.goal_numbers()) & ((1 << frame.cells()) - 1)))
    }

    pub(crate) fn frame(&self) -> &Puzzle {
        &self.frame
    }

    pub(crate) fn homes(&self) -> u64 {
        self.homes
    }

    pub(crate) fn size(&self) -> usize {
        self.homes.count_ones() as usize
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.size() == self.frame.tiles()
    }

    /// The rank in the pattern of the tile whose goal cell is `home`.
    #[inline(always)]
    pub(crate) fn slot(&self, home: u8) -> Option<u8> {
        (self.homes >> home & 1 == 1).then(|| super::place_of(home.into(), self.homes) as u8)
    }

    pub(super) fn blank_home(&self) -> usize {
        blank_cells(self.frame.goal_numbers()).trailing_zeros() as usize
    }

    /// Whether the last two tiles need not be told apart. With one blank, parity says that of a
    /// board and the same with two tiles swapped, only one is solvable.
    pub(super) fn has_twins(&self) -> bool {
        self.is_complete() && self.frame.blanks() == 1 && self.size() >= Orders::MINORS + 2
    }

    /// About how many nodes there are. Denser patterns cut the free cells into more regions.
    fn nodes(&self) -> f64 {
        let (cells, size) = (self.frame.cells(), self.size());
        let placements = (0..size).fold(1.0, |ways, i| ways * (cells - i) as f64 / (i + 1) as f64);
        let has_regions = self.frame.blanks() == 1 && !self.is_complete();
        placements * if has_regions { 1.0 + 8.0 * (size as f64 / cells as f64).powi(2) } else { 1.0 }
    }

    /// About how large a bitmap of all states is.
    pub(crate) fn bitmap_bytes(&self) -> f64 {
        self.nodes() * Orders::words_for(self.size(), self.has_twins()) as f64 * 16.0
    }

    /// About how much memory a search needs beside its bitmaps.
    pub(crate) fn index_bytes(&self) -> f64 {
        self.nodes() * (self.frame.cells() + 24) as f64 + self.bitmap_bytes() / 64.0
    }

    /// About how many seconds of one core a search takes.
    pub(crate) fn seconds(&self) -> f64 {
        let blocks = self.nodes() * Orders::subsets_for(self.size()) as f64;
        self.bitmap_bytes() * 2e-8 + blocks * 1.2e-6 + self.nodes() * 2e-6
    }

    /// Reads what [`Display`](fmt::Display) writes.
    pub(crate) fn from_drawing(drawing: &str) -> Option<Self> {
        let marks: Vec<char> = drawing.chars().filter(|mark| "#-o".contains(*mark)).collect();
        let mut numbers = 1..;
        let numbered = drawing.chars().map(|mark| match mark {
            '#' | '-' => numbers.next().unwrap_or(0).to_string(),
            'o' => "0".into(),
            other => other.into(),
        });
        let frame: Puzzle = numbered.collect::<String>().parse().ok()?;
        if marks.len() != frame.cells() || marks.len() > Self::MAX_CELLS {
            return None;
        }
        let pattern =
            Self::new(&frame, (0..).zip(marks).map(|(cell, mark)| u64::from(mark == '#') << cell).sum());
        (1..=Orders::MAX_TILES).contains(&pattern.size()).then_some(pattern)
    }
}

/// A drawing of the goal: `#` for a tile of the pattern, `-` for another, `o` for a blank.
impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |cell: usize| match (self.homes >> cell & 1, self.frame.goal_numbers()[cell]) {
            (1, _) => '#',
            (_, 0) => 'o',
            _ => '-',
        };
        out.write_str(&self.frame.shape().draw(mark))
    }
}
