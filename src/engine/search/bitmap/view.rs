//! Puts a puzzle in *standard form*, so that its mirror images and renamings can share its tables.
//!
//! A puzzle in standard form is mirrored to put its blanks' goal cells first, and has its tiles
//! numbered in reading order.

use crate::engine::puzzle::{Puzzle, blank_cells, ones};

/// A way to put a puzzle's boards in standard form: mirror the board, and call each tile by its
/// goal cell.
#[derive(Clone)]
pub(crate) struct View {
    /// The standard cell for each cell of the puzzle.
    pub(crate) image: [u8; 64],
    /// The puzzle's cell for each standard cell.
    pub(crate) source: [u8; 64],
    /// Each tile's goal cell, as a standard cell.
    pub(crate) goal_cell: [u8; 64],
}

impl View {
    /// The standard form of a puzzle, and each view that leads to it.
    pub(crate) fn all(puzzle: &Puzzle) -> (Puzzle, Vec<View>) {
        let symmetries = puzzle.shape().symmetries();
        let goal_blanks = blank_cells(puzzle.goal_numbers());
        // This gives a bit for each cell to which a symmetry takes a blank of the goal.
        let blanks_under =
            |symmetry: &[usize]| -> u64 { ones(goal_blanks).map(|cell| 1 << symmetry[cell]).sum() };
        let standard_blanks = symmetries
            .iter()
            .map(|symmetry| blanks_under(symmetry))
            .min()
            .expect("the identity is a symmetry");
        let views = symmetries
            .iter()
            .filter(|symmetry| blanks_under(symmetry) == standard_blanks)
            .map(|symmetry| Self::new(puzzle, symmetry))
            .collect();
        let blanks: Vec<usize> = ones(standard_blanks).collect();
        (puzzle.with_blanks_at(&blanks), views)
    }

    /// The view through a `symmetry`, which gives the image of each cell.
    fn new(puzzle: &Puzzle, symmetry: &[usize]) -> Self {
        let mut view = Self {
            image: [0; 64],
            source: [0; 64],
            goal_cell: [0; 64],
        };
        for (cell, &tile) in puzzle.goal_numbers().iter().enumerate() {
            let image = symmetry[cell];
            view.image[cell] = image as u8;
            view.source[image] = cell as u8;
            view.goal_cell[tile as usize] = image as u8;
        }
        view
    }
}
