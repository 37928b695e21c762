//! Which cells a puzzle has, and which of them touch.
//!
//! A *cell* is an index among the cells that the shape has, in reading order. A *place* is an index
//! in the shape's bounding box, `row * cols + col`. On a whole rectangle the two are the same.

use std::fmt;
use std::str::FromStr;

use super::{Direction, MAX_SIDE};
use crate::base::{PuzzleError, PuzzleErrorKind};

/// A set of cells on a grid, numbered in reading order.
///
/// It parses from `eleven` or `ROWSxCOLS`. Any other shape comes from a drawn
/// [`Goal`](super::Goal).
///
/// ```
/// let diamond = slidemill::Shape::diamond();
/// assert_eq!((diamond.rows(), diamond.cols(), diamond.cells()), (5, 5, 13));
/// assert_eq!(diamond.position(0), (0, 2));
/// assert_eq!(diamond.cell_at(0, 0), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    rows: usize,
    cols: usize,
    /// Each cell's place in the bounding box, ascending. Empty for a whole rectangle.
    places: Vec<usize>,
    /// How many cells each row has.
    widths: Vec<usize>,
}

/// A rotation or reflection of the grid. It flips the grid, and then transposes it.
#[derive(Clone, Copy)]
struct Transform {
    flips_rows: bool,
    flips_cols: bool,
    transposes: bool,
}

impl Transform {
    /// All eight, with the identity first.
    fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            flips_rows: bits & 1 != 0,
            flips_cols: bits & 2 != 0,
            transposes: bits & 4 != 0,
        })
    }

    /// The cell of `shape` that `cell` lands on, if there is one.
    fn image(self, shape: &Shape, cell: usize) -> Option<usize> {
        let (mut row, mut col) = shape.position(cell);
        if self.flips_rows {
            row = shape.rows - 1 - row;
        }
        if self.flips_cols {
            col = shape.cols - 1 - col;
        }
        if self.transposes {
            shape.cell_at(col, row)
        } else {
            shape.cell_at(row, col)
        }
    }
}

impl Shape {
    pub(crate) const DIAMOND_ROWS: [usize; 5] = [1, 3, 5, 3, 1];
    pub(crate) const DIAMOND_CELLS: usize = 13;

    /// A rectangle of 1 to 4096 cells a side.
    pub fn rectangle(rows: usize, cols: usize) -> Result<Self, PuzzleError> {
        if rows == 0 || cols == 0 {
            return Err(PuzzleError::new(
                PuzzleErrorKind::Shape,
                "a puzzle needs at least one cell",
            ));
        }
        if rows.max(cols) > MAX_SIDE {
            return Err(PuzzleError::new(
                PuzzleErrorKind::TooLarge,
                format!("{rows}x{cols} is over the limit of {MAX_SIDE} a side"),
            ));
        }
        Ok(Self {
            rows,
            cols,
            places: Vec::new(),
            widths: vec![cols; rows],
        })
    }

    /// The eleven puzzle's shape: rows of 1, 3, 5, 3 and 1 cells.
    pub fn diamond() -> Self {
        let steps_from_centre = |place: usize| (place / 5).abs_diff(2) + (place % 5).abs_diff(2);
        let places = (0..25).filter(|&place| steps_from_centre(place) <= 2);
        Self {
            rows: 5,
            cols: 5,
            places: places.collect(),
            widths: Self::DIAMOND_ROWS.to_vec(),
        }
    }

    /// The shape with a cell at each (row, column), which come in reading order.
    pub(crate) fn of_cells(cells: &[(usize, usize)]) -> Result<Self, PuzzleError> {
        // The bounding box. `bottom` and `right` are just outside it.
        let top = cells.first().map_or(0, |&(row, _)| row);
        let bottom = cells.last().map_or(0, |&(row, _)| row + 1);
        let left = cells.iter().map(|&(_, col)| col).min().unwrap_or(0);
        let right = cells.iter().map(|&(_, col)| col + 1).max().unwrap_or(0);

        let mut shape = Self::rectangle(bottom - top, right - left)?;
        if cells.len() < shape.cells() {
            shape.widths.fill(0);
            for &(row, col) in cells {
                shape.places.push((row - top) * shape.cols + col - left);
                shape.widths[row - top] += 1;
            }
        }
        Ok(shape)
    }

    /// How many cells there are.
    pub fn cells(&self) -> usize {
        if self.is_rectangle() {
            self.rows * self.cols
        } else {
            self.places.len()
        }
    }

    /// How many cells there are in each row that has any, as a board of this shape is written.
    pub(crate) fn row_lengths(&self) -> Vec<usize> {
        self.widths()
            .iter()
            .copied()
            .filter(|&width| width > 0)
            .collect()
    }

    /// How many rows the shape spans.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// How many columns the shape spans.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// How many cells each row has. A row may have none.
    pub(crate) fn widths(&self) -> &[usize] {
        &self.widths
    }

    pub(crate) fn is_rectangle(&self) -> bool {
        self.places.is_empty()
    }

    pub(crate) fn is_diamond(&self) -> bool {
        // The first test saves making a diamond for nearly every other shape.
        self.widths == Self::DIAMOND_ROWS && *self == Self::diamond()
    }

    /// A cell's row and column, both from 0.
    ///
    /// # Panics
    /// If there is no such cell.
    #[inline]
    pub fn position(&self, cell: usize) -> (usize, usize) {
        assert!(cell < self.cells(), "the shape has no such cell");
        // A rectangle lists no places, as each cell is its own.
        let place = self.places.get(cell).copied().unwrap_or(cell);
        (place / self.cols, place % self.cols)
    }

    /// Whether a cell is dark on a chessboard whose top left is light. Neighbours always differ.
    pub(crate) fn is_dark(&self, cell: usize) -> bool {
        let (row, col) = self.position(cell);
        (row + col) % 2 == 1
    }

    /// The cell at a row and column, if the shape has one there.
    pub fn cell_at(&self, row: usize, col: usize) -> Option<usize> {
        if row >= self.rows || col >= self.cols {
            return None;
        }
        let place = row * self.cols + col;
        if self.is_rectangle() {
            Some(place)
        } else {
            self.places.binary_search(&place).ok()
        }
    }

    /// The cell next to `cell`, if there is one.
    pub(crate) fn neighbour(&self, cell: usize, direction: Direction) -> Option<usize> {
        let (row, col) = self.position(cell);
        match direction {
            Direction::Up => self.cell_at(row.checked_sub(1)?, col),
            Direction::Down => self.cell_at(row + 1, col),
            Direction::Left => self.cell_at(row, col.checked_sub(1)?),
            Direction::Right => self.cell_at(row, col + 1),
        }
    }

    /// Every rotation and reflection that maps the shape onto itself, as the image of each cell.
    /// The identity is first.
    pub(crate) fn symmetries(&self) -> Vec<Vec<usize>> {
        let mut found = Vec::new();
        for transform in Transform::all() {
            let images: Option<Vec<usize>> = (0..self.cells())
                .map(|cell| transform.image(self, cell))
                .collect();
            if let Some(images) = images
                && !found.contains(&images)
            {
                found.push(images);
            }
        }
        found
    }

    /// A drawing with `content` on each cell and `.` where there is none.
    pub(crate) fn draw<T: ToString>(&self, content: impl Fn(usize) -> T) -> String {
        let mut lines = Vec::new();
        for row in 0..self.rows {
            let mut words = Vec::new();
            for col in 0..self.cols {
                match self.cell_at(row, col) {
                    Some(cell) => words.push(content(cell).to_string()),
                    None => words.push(".".to_owned()),
                }
            }
            lines.push(words.join(" "));
        }
        lines.join("/")
    }
}

impl FromStr for Shape {
    type Err = PuzzleError;

    fn from_str(name: &str) -> Result<Self, PuzzleError> {
        if name.trim().eq_ignore_ascii_case("eleven") {
            return Ok(Self::diamond());
        }
        if let Some((rows, cols)) = name.split_once(['x', 'X', '×'])
            && let Ok(rows) = rows.trim().parse()
            && let Ok(cols) = cols.trim().parse()
        {
            return Self::rectangle(rows, cols);
        }
        let message = format!("{name:?} is not a puzzle: write eleven, or ROWSxCOLS such as 4x4");
        Err(PuzzleError::new(PuzzleErrorKind::Shape, message))
    }
}

/// `ROWSxCOLS`, `eleven`, or for any other shape its cell count, as `drawn-7`.
impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_rectangle() {
            write!(out, "{}x{}", self.rows, self.cols)
        } else if self.is_diamond() {
            out.write_str("eleven")
        } else {
            write!(out, "drawn-{}", self.cells())
        }
    }
}
