//! A pattern says which tiles a table covers, whatever they are called and whichever way the board
//! faces.
//!
//! A table of a pattern has a bit for each state. Its states are grouped in *nodes*: a node is a
//! set of cells that the tiles occupy, and with one blank also the *region* of connected free cells
//! that the blank is in. A pattern is *complete* if it has every tile.

use std::fmt;

use super::orders::Orders;
use super::permutations::factorial;
use super::{View, Word, place_of};
use crate::engine::puzzle::{Puzzle, Shape, blank_cells};

/// What may come between the rows of a drawing, and between the marks of a row.
const ROW_ENDS: [char; 5] = ['/', '|', ';', '\n', '\r'];
const GAPS: [char; 5] = [' ', '\t', ',', '"', '\''];

/// Some tiles of a puzzle, known by their goal cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    /// The puzzle in [standard form](super::view).
    standard: Puzzle,
    /// A bit for the goal cell of each of its tiles.
    goal_cells: u64,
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
        if !fits {
            return None;
        }
        let all_cells = (1 << standard.cells()) - 1;
        let goal_cells = all_cells & !blank_cells(standard.goal_numbers());
        Some(Self::new(standard, goal_cells))
    }

    pub(crate) fn standard(&self) -> &Puzzle {
        &self.standard
    }

    pub(crate) fn goal_cells(&self) -> u64 {
        self.goal_cells
    }

    /// How many tiles it has.
    pub(crate) fn size(&self) -> usize {
        self.goal_cells.count_ones() as usize
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.size() == self.standard.tiles()
    }

    /// The *slot* of a tile, which is its rank among the pattern's tiles by goal cell. It is `None`
    /// for the blank, and for a tile outside the pattern. `view` shows the tile's puzzle.
    #[inline(always)]
    pub(crate) fn slot(&self, view: &View, tile: usize) -> Option<u8> {
        let goal_cell = usize::from(view.goal_cell[tile]);
        if tile == 0 || !self.has_goal_cell(goal_cell) {
            return None;
        }
        Some(place_of(goal_cell, self.goal_cells) as u8)
    }

    #[inline(always)]
    fn has_goal_cell(&self, cell: usize) -> bool {
        self.goal_cells >> cell & 1 == 1
    }

    pub(super) fn blank_goal_cell(&self) -> usize {
        blank_cells(self.standard.goal_numbers()).trailing_zeros() as usize
    }

    /// Whether the last two tiles need not be told apart. With one blank, parity says that of a
    /// board and the same with two tiles swapped, only one is solvable. The numbering of orders can
    /// only use that if neither tile is among its first [`Orders::MINORS`].
    pub(super) fn ignores_last_swap(&self) -> bool {
        self.is_complete() && self.standard.blanks() == 1 && self.size() >= Orders::MINORS + 2
    }

    /// About how many nodes there are.
    fn nodes(&self) -> f64 {
        let cells = self.standard.cells();
        let size = self.size();
        // This is the binomial coefficient of `cells` and `size`.
        let mut sets = 1.0;
        for placed in 0..size {
            sets = sets * (cells - placed) as f64 / (placed + 1) as f64;
        }
        let has_regions = self.standard.blanks() == 1 && !self.is_complete();
        if !has_regions {
            return sets;
        }
        // Denser patterns cut the free cells into more regions.
        let density = size as f64 / cells as f64;
        sets * (1.0 + 8.0 * density.powi(2))
    }

    /// About how large a bitmap of all states is.
    pub(crate) fn bitmap_bytes(&self) -> f64 {
        let words_per_node = Orders::words_for(self.size(), self.ignores_last_swap());
        self.nodes() * words_per_node as f64 * size_of::<Word>() as f64
    }

    /// About how much memory a search needs beside its bitmaps.
    pub(crate) fn index_bytes(&self) -> f64 {
        let mut bytes =
            self.nodes() * (self.standard.cells() + 24) as f64 + self.bitmap_bytes() / 64.0;
        if !self.is_complete() {
            // IDA* lists the number of every order.
            bytes += (factorial(self.size()) * size_of::<u32>()) as f64;
        }
        bytes
    }

    /// About how many seconds of one core a search takes. It pays for each byte of the bitmap, each
    /// node, and each *block*, which is the part of a node that the search handles at once.
    pub(crate) fn seconds(&self) -> f64 {
        let blocks = self.nodes() * Orders::subsets_for(self.size()) as f64;
        self.bitmap_bytes() * 1e-8 + blocks * 8e-7 + self.nodes() * 1.5e-6
    }

    /// Reads what [`Display`](fmt::Display) writes. The drawing may come from a damaged file, and
    /// the result is `None` unless it shows a pattern that a table can hold.
    pub(crate) fn from_drawing(drawing: &str) -> Option<Self> {
        let rows = rows_of_marks(drawing);
        let mut goal = Vec::new();
        let mut tiles = 0;
        let mut goal_cells = 0;
        let cell_marks = rows.iter().flatten().filter(|&&mark| mark != ".");
        for (cell, &mark) in cell_marks.enumerate() {
            if cell >= Self::MAX_CELLS {
                return None;
            }
            match mark {
                "o" => goal.push(0),
                "#" | "-" => {
                    tiles += 1;
                    goal.push(tiles);
                }
                _ => return None,
            }
            if mark == "#" {
                goal_cells |= 1 << cell;
            }
        }
        let standard = Puzzle::from_labels(shape_of(&rows)?, &goal).ok()?;
        let pattern = Self::new(&standard, goal_cells);
        if !(1..=Orders::MAX_TILES).contains(&pattern.size()) {
            return None;
        }
        Some(pattern)
    }
}

/// The marks of each row of a drawing that has any.
fn rows_of_marks(drawing: &str) -> Vec<Vec<&str>> {
    let mut rows = Vec::new();
    for row in drawing.split(ROW_ENDS) {
        let marks: Vec<&str> = row.split(GAPS).filter(|mark| !mark.is_empty()).collect();
        if !marks.is_empty() {
            rows.push(marks);
        }
    }
    rows
}

/// The shape with a cell for each mark but `.`. The rows must be of one length, or be the cells of
/// the diamond alone.
fn shape_of(rows: &[Vec<&str>]) -> Option<Shape> {
    let has_holes = rows.iter().any(|marks| marks.contains(&"."));
    if !has_holes && rows.iter().map(Vec::len).eq(Shape::DIAMOND_ROWS) {
        return Some(Shape::diamond());
    }
    let mut cells = Vec::new();
    for (row, marks) in rows.iter().enumerate() {
        if marks.len() != rows[0].len() {
            return None;
        }
        for (col, &mark) in marks.iter().enumerate() {
            if mark != "." {
                cells.push((row, col));
            }
        }
    }
    Shape::of_cells(&cells).ok()
}

/// A drawing of the goal: `#` for a tile of the pattern, `-` for another, `o` for a blank, and `.`
/// where there is no cell.
impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |cell: usize| {
            if self.has_goal_cell(cell) {
                '#'
            } else if self.standard.goal_numbers()[cell] == 0 {
                'o'
            } else {
                '-'
            }
        };
        out.write_str(&self.standard.shape().draw(mark))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drawing_is_read_as_it_was_written() {
        for drawing in [
            "o # #/# # #/# # #",
            "o # # -/# # # -/# - - -",
            "o # # #/# # # o",
            "o # -/# . -/# - -",
            "o #/. ./# o",
            "o # #",
            "o/#/#",
            ". . o . ./. # # # ./- - - - -/. # # # ./. . o . .",
        ] {
            let pattern = Pattern::from_drawing(drawing).unwrap();
            assert_eq!(pattern.to_string(), drawing);
        }
    }

    #[test]
    fn a_damaged_drawing_is_refused() {
        let too_many_tiles = format!("o{}", " #".repeat(Orders::MAX_TILES + 1));
        let too_many_cells = format!("o #{}", " -".repeat(70));
        for drawing in [
            "",
            ". .",
            "o -/- -",
            "# #/# #",
            "o # #/# #",
            "o #/# 3",
            "o #/# \u{fffd}",
            &too_many_tiles,
            &too_many_cells,
        ] {
            assert_eq!(Pattern::from_drawing(drawing), None, "{drawing}");
        }
    }
}
