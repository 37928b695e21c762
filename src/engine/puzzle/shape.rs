//! Which cells a puzzle has, and which of them touch.

use std::fmt;
use std::str::FromStr;

use super::{Direction, MAX_SIDE};
use crate::base::{PuzzleError, PuzzleErrorKind};

/// A set of cells on a grid, numbered in reading order.
///
/// It parses from `eleven` or `ROWSxCOLS`. Any other shape comes from a drawn [`Goal`](super::Goal).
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
        let places =
            (0..25).filter(|place: &usize| (place / 5).abs_diff(2) + (place % 5).abs_diff(2) <= 2);
        Self {
            rows: 5,
            cols: 5,
            places: places.collect(),
            widths: Self::DIAMOND_ROWS.to_vec(),
        }
    }

    /// The shape with a cell at each (row, column), which come in reading order.
    pub(crate) fn of_cells(cells: &[(usize, usize)]) -> Result<Self, PuzzleError> {
        let top = cells.first().map_or(0, |cell| cell.0);
        let left = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
        let rows = cells.last().map_or(0, |cell| cell.0 + 1 - top);
        let cols = cells
            .iter()
            .map(|cell| cell.1 + 1 - left)
            .max()
            .unwrap_or(0);
        let mut shape = Self::rectangle(rows, cols)?;
        if cells.len() < rows * cols {
            shape.places = cells
                .iter()
                .map(|(row, col)| (row - top) * cols + col - left)
                .collect();
            shape.widths.fill(0);
            cells
                .iter()
                .for_each(|(row, _)| shape.widths[row - top] += 1);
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

    pub(crate) fn widths(&self) -> &[usize] {
        &self.widths
    }

    pub(crate) fn is_rectangle(&self) -> bool {
        self.places.is_empty()
    }

    pub(crate) fn is_diamond(&self) -> bool {
        self.widths == Self::DIAMOND_ROWS && *self == Self::diamond()
    }

    /// A cell's row and column, both from 0.
    ///
    /// # Panics
    /// If there is no such cell.
    #[inline]
    pub fn position(&self, cell: usize) -> (usize, usize) {
        assert!(cell < self.cells(), "the shape has no such cell");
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
        let place = (row < self.rows && col < self.cols).then(|| row * self.cols + col)?;
        if self.is_rectangle() {
            Some(place)
        } else {
            self.places.binary_search(&place).ok()
        }
    }

    pub(crate) fn neighbour(&self, cell: usize, direction: Direction) -> Option<usize> {
        let (row, col) = self.position(cell);
        match direction {
            Direction::Up => self.cell_at(row.checked_sub(1)?, col),
            Direction::Down => self.cell_at(row + 1, col),
            Direction::Left => self.cell_at(row, col.checked_sub(1)?),
            Direction::Right => self.cell_at(row, col + 1),
        }
    }

    /// Every rotation and reflection that maps the shape onto itself, as the image of each cell. The
    /// identity is first.
    pub(crate) fn symmetries(&self) -> Vec<Vec<usize>> {
        let mut found = Vec::new();
        for choice in 0..8 {
            let image = |cell| {
                let (row, col) = self.position(cell);
                let row = if choice & 1 == 0 {
                    row
                } else {
                    self.rows - 1 - row
                };
                let col = if choice & 2 == 0 {
                    col
                } else {
                    self.cols - 1 - col
                };
                if choice & 4 == 0 {
                    self.cell_at(row, col)
                } else {
                    self.cell_at(col, row)
                }
            };
            let map: Option<Vec<usize>> = (0..self.cells()).map(image).collect();
            found.extend(map.filter(|map| !found.contains(map)));
        }
        found
    }

    /// A drawing with `content` on each cell and `.` where there is none.
    pub(crate) fn draw<T: ToString>(&self, content: impl Fn(usize) -> T) -> String {
        let place = |row, col| {
            self.cell_at(row, col)
                .map_or(".".into(), |cell| content(cell).to_string())
        };
        let line = |row| {
            (0..self.cols)
                .map(|col| place(row, col))
                .collect::<Vec<_>>()
                .join(" ")
        };
        (0..self.rows).map(line).collect::<Vec<_>>().join("/")
    }
}

impl FromStr for Shape {
    type Err = PuzzleError;

    fn from_str(name: &str) -> Result<Self, PuzzleError> {
        if name.trim().eq_ignore_ascii_case("eleven") {
            return Ok(Self::diamond());
        }
        let sides = name.split_once(['x', 'X', '×']);
        match sides.map(|(rows, cols)| (rows.trim().parse(), cols.trim().parse())) {
            Some((Ok(rows), Ok(cols))) => Self::rectangle(rows, cols),
            _ => Err(PuzzleError::new(
                PuzzleErrorKind::Shape,
                format!("{name:?} is not a puzzle: write eleven, or ROWSxCOLS such as 4x4"),
            )),
        }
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
