//! Goals as people write them: by name, or as a board in any spelling.

use std::str::FromStr;

use super::board::{WrittenBoard, drawn_rows};
use crate::base::text::quoted;
use crate::base::{PuzzleError, PuzzleErrorKind};
use crate::engine::puzzle::{Catalog, Goal, Puzzle, Shape};

/// Reads a drawing: a board in any spelling, with `.` where there is no cell. It is the reverse of
/// `Display`, so a flat list is one row. Parse a [`Goal`] to have such a list taken for a square.
impl FromStr for Puzzle {
    type Err = PuzzleError;

    fn from_str(drawing: &str) -> Result<Self, PuzzleError> {
        read_drawing(drawing, WrittenBoard::default())
    }
}

impl FromStr for Goal {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Self, PuzzleError> {
        Self::parse_with_blank(text, None)
    }
}

impl Goal {
    /// Parses a goal that may be written with `blank` for its blank, as [`Catalog::with_blank`] has it.
    pub fn parse_with_blank(text: &str, blank: Option<&str>) -> Result<Self, PuzzleError> {
        let marked = |mark: &str| read_drawing(text, WrittenBoard::new(Some(&mark.into()))).ok();
        let puzzle: Puzzle = match text.trim().to_ascii_lowercase().as_str() {
            "last" => return Ok(Self::Last),
            "first" => return Ok(Self::First),
            "snail" => return Ok(Self::Snail),

            _ => blank
                .filter(|&mark| mark != "0")
                .and_then(marked)
                .map_or_else(|| text.parse(), Ok)?,
        };
        let marks_its_row = text.contains('/') || text.matches('[').count() > 1;
        if marks_its_row || puzzle.shape().rows() > 1 || !puzzle.shape().is_rectangle() {
            return Ok(Self::Drawn(puzzle));
        }
        // A flat list has the shape that a flat board would, if that has one.
        let like_board = Catalog::default()
            .puzzle_for(&[puzzle.cells()])
            .unwrap_or(puzzle.clone());
        Puzzle::from_labels(like_board.shape().clone(), &puzzle.goal(), true).map(Self::Drawn)
    }
}

fn read_drawing(drawing: &str, mut written: WrittenBoard) -> Result<Puzzle, PuzzleError> {
    // Rows of one word each are a column of tiles if they can be, and else a character for each cell.
    if let Ok(Ok(puzzle)) = written
        .read_words(drawing.as_bytes())
        .map(|()| as_drawn(&written, drawing))
    {
        return Ok(puzzle);
    }
    written.read(drawing.as_bytes(), None).map_err(|cause| {
        // A lone word is a mistaken name, and no tile.
        let is_word = drawing.trim().chars().all(char::is_alphabetic) && !drawing.trim().is_empty();
        let cause = if is_word {
            format!("{} is not a goal", quoted(drawing.trim().as_bytes()))
        } else {
            cause
        };
        bad_goal(format!(
            "{cause}: write last, first, snail, or a board such as \"1 2/3 0\""
        ))
    })?;
    as_drawn(&written, drawing)
}

fn bad_goal(cause: impl Into<crate::base::Message>) -> PuzzleError {
    PuzzleError::new(PuzzleErrorKind::Goal, cause)
}

/// The puzzle whose goal is `written`, which was read from `drawing`.
fn as_drawn(written: &WrittenBoard, drawing: &str) -> Result<Puzzle, PuzzleError> {
    let rows: Vec<Vec<bool>> = if written.has_holes {
        drawn_rows(drawing.as_bytes())
            .map(|row| row.iter().map(|&word| word != b".").collect())
            .collect()
    } else {
        written
            .rows
            .iter()
            .filter(|&&width| width > 0)
            .map(|&width| vec![true; width])
            .collect()
    };
    let cells_of = |row: usize| {
        rows[row]
            .iter()
            .enumerate()
            .filter(|cell| *cell.1)
            .map(move |(col, _)| (row, col))
    };
    let cells: Vec<(usize, usize)> = (0..rows.len()).flat_map(cells_of).collect();
    let shape = if rows.iter().map(Vec::len).eq(Shape::DIAMOND_ROWS) && !written.has_holes {
        Shape::diamond()
    } else if rows.iter().all(|row| row.len() == rows[0].len())
        && cells.len() == written.tiles.len()
    {
        Shape::of_cells(&cells)?
    } else {
        return Err(bad_goal(
            "the goal's rows differ in length: write . where there is no cell",
        ));
    };
    Puzzle::from_labels(shape, &written.tiles, false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawings_round_trip_and_bad_ones_are_refused() {
        for drawing in [
            "1 2 3/4 . 6/7 8 0",
            ". 0 ./1 2 3/. 0 .",
            "0 1/. ./2 0",
            "1 2 0 3",
            "10/21/0",
        ] {
            assert_eq!(drawing.parse::<Puzzle>().unwrap().to_string(), drawing);
        }
        assert_eq!("0/1 2 3/4 5 6 7 8/9 10 11/0".parse(), Ok(Puzzle::eleven()));
        for drawing in ["", ". .", "1 2/3 5", "1 1/2 0", "1 2/0", "spiral"] {
            assert!(drawing.parse::<Puzzle>().is_err(), "{drawing}");
        }
    }

    #[test]
    fn a_goal_is_spelled_as_a_board_is() {
        let snail = "1 2 3/8 0 4/7 6 5";
        for (text, drawing) in [
            ("1 2 3 8 0 4 7 6 5", snail),
            ("1,2,3,8,x,4,7,6,5", snail),
            ("123804765", snail),
            ("123/804/765", snail),
            ("[1, 2, 3, 8, 0, 4, 7, 6, 5]", snail),
            ("[[1,2,3],[8,0,4],[7,6,5]]", snail),
            ("1 2 3|8 0 4|7 6 5", snail),
            ("[[1, 2], ['.', 0]]", "1 2/. 0"),
            ("0 1 2 3 4 5 6 7 8 9 10 11 0", &Puzzle::eleven().to_string()),
            ("1 2 3 4 5 0", "1 2 3 4 5 0"),
            ("1 2 0 3/", "1 2 0 3"),
            ("[[1, 2, 0, 3]]", "1 2 0 3"),
        ] {
            assert_eq!(text.parse::<Goal>().unwrap().to_string(), drawing, "{text}");
        }
    }

    #[test]
    fn only_a_flat_goal_takes_another_shape() {
        let on =
            |shape: &str, goal: &str| Puzzle::new(shape.parse().unwrap(), &goal.parse().unwrap());
        assert_eq!(on("1x4", "1 2 0 3").unwrap().to_string(), "1 2 0 3");
        assert_eq!(on("3x2", "5 4 3 2 1 0").unwrap().to_string(), "5 4/3 2/1 0");
        assert!(on("3x2", "5 4 3/2 1 0").is_err() && on("3x3", "1 2 0 3").is_err());
    }
}
