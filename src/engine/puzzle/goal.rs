//! Goals by name and by drawing.

use std::fmt;

use super::{Direction, Puzzle, Shape};
use crate::base::{PuzzleError, PuzzleErrorKind};

/// The eleven puzzle's goal, in reading order.
pub(super) const ELEVEN: [u32; 13] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0];

/// Where the tiles belong. It parses from `last`, `first`, `snail`, or a board in any spelling,
/// with `.` where there is no cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The eleven puzzle's goal on the diamond, and [`Last`](Self::Last) on any other shape.
    #[default]
    Usual,
    /// `1 2 … 0`.
    Last,
    /// `0 1 2 …`.
    First,
    /// A clockwise spiral from the top left that ends on the blank. For rectangles only.
    Snail,
    /// A drawing, which gives the shape too.
    Drawn(Puzzle),
}

impl Goal {
    /// The tile numbers of this goal on a shape, in reading order.
    pub(super) fn tiles_on(&self, shape: &Shape) -> Result<Vec<u32>, PuzzleError> {
        let cells = shape.cells() as u32;
        match self {
            Self::Usual if shape.is_diamond() => Ok(ELEVEN.to_vec()),
            Self::Usual | Self::Last => Ok((1..cells).chain([0]).collect()),
            Self::First => Ok((0..cells).collect()),
            Self::Snail if shape.is_rectangle() => Ok(snail(shape)),
            Self::Snail => Err(PuzzleError::new(
                PuzzleErrorKind::Goal,
                "the snail goal needs a rectangle: draw the goal instead",
            )),
            Self::Drawn(puzzle) => Ok(puzzle.goal_numbers().to_vec()),
        }
    }
}

/// The tiles of a clockwise spiral on a rectangle, in reading order.
fn snail(shape: &Shape) -> Vec<u32> {
    let mut tiles = vec![0; shape.cells()];
    let mut position = (0, 0);
    let mut heading = Direction::Right;
    for tile in 1..tiles.len() as u32 {
        let (row, col) = position;
        tiles[row * shape.cols() + col] = tile;
        let (next_row, next_col) = ahead(position, heading);
        let next = shape.cell_at(next_row, next_col);
        // Turn at an edge, or before a cell that is filled already.
        if next.is_none_or(|cell| tiles[cell] != 0) {
            heading = clockwise(heading);
        }
        position = ahead(position, heading);
    }
    tiles
}

/// The next row and column. Beyond the top or the left edge they wrap, and so are outside any
/// shape.
fn ahead((row, col): (usize, usize), heading: Direction) -> (usize, usize) {
    match heading {
        Direction::Up => (row.wrapping_sub(1), col),
        Direction::Down => (row + 1, col),
        Direction::Left => (row, col.wrapping_sub(1)),
        Direction::Right => (row, col + 1),
    }
}

fn clockwise(heading: Direction) -> Direction {
    match heading {
        Direction::Right => Direction::Down,
        Direction::Down => Direction::Left,
        Direction::Left => Direction::Up,
        Direction::Up => Direction::Right,
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usual => out.write_str("usual"),
            Self::Last => out.write_str("last"),
            Self::First => out.write_str("first"),
            Self::Snail => out.write_str("snail"),
            Self::Drawn(puzzle) => puzzle.fmt(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snails_end_on_the_blank() {
        let snail = |rows, cols| snail(&Shape::rectangle(rows, cols).unwrap());
        assert_eq!(
            snail(4, 4),
            [1, 2, 3, 4, 12, 13, 14, 5, 11, 0, 15, 6, 10, 9, 8, 7]
        );
        assert_eq!(snail(3, 2), [1, 2, 0, 3, 5, 4]);
        assert_eq!(snail(3, 1), [1, 2, 0]);
        assert_eq!(snail(1, 1), [0]);
    }
}
