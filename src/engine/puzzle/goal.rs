//! Goals by name and by drawing.

use std::fmt;

use super::{Puzzle, Shape};
use crate::base::{PuzzleError, PuzzleErrorKind};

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
    pub(super) fn tiles_on(&self, shape: &Shape) -> Result<Vec<u32>, PuzzleError> {
        let cells = shape.cells() as u32;
        match self {
            Self::Usual if shape.is_diamond() => Ok(ELEVEN.to_vec()),
            Self::Usual | Self::Last => Ok((1..cells).chain([0]).collect()),
            Self::First => Ok((0..cells).collect()),
            Self::Snail if shape.is_rectangle() => Ok(snail(shape.rows(), shape.cols())),
            Self::Snail => Err(PuzzleError::new(
                PuzzleErrorKind::Goal,
                "the snail goal needs a rectangle: draw the goal instead",
            )),
            Self::Drawn(puzzle) => Ok(puzzle.goal_numbers().to_vec()),
        }
    }
}

fn snail(rows: usize, cols: usize) -> Vec<u32> {
    let mut tiles = vec![0; rows * cols];
    let (mut row, mut col, mut down, mut right) = (0_usize, 0_usize, 0, 1);
    for tile in 1..tiles.len() as u32 {
        tiles[row * cols + col] = tile;
        let (next_row, next_col) = (
            row.wrapping_add_signed(down),
            col.wrapping_add_signed(right),
        );
        if next_row >= rows || next_col >= cols || tiles[next_row * cols + next_col] != 0 {
            (down, right) = (right, -down);
        }
        (row, col) = (
            row.wrapping_add_signed(down),
            col.wrapping_add_signed(right),
        );
    }
    tiles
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
        assert_eq!(
            snail(4, 4),
            [1, 2, 3, 4, 12, 13, 14, 5, 11, 0, 15, 6, 10, 9, 8, 7]
        );
        assert_eq!(snail(3, 2), [1, 2, 0, 3, 5, 4]);
        assert_eq!(snail(3, 1), [1, 2, 0]);
        assert_eq!(snail(1, 1), [0]);
    }
}
