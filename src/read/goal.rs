//! Goals as people write them: by name, or as a board in any spelling.
//!
//! A *drawing* is a goal that is written as a board, in which a *hole*, written `.`, is a place
//! with no cell. A *flat* list is a board that is written with no rows, such as `1 2 3 0`. A
//! drawing that cannot be read as numbers has *names* for its tiles.

use std::str::FromStr;
use std::sync::Arc;

use super::board::{HOLE, WrittenBoard, drawn_rows, may_be_cell, with_plain_spaces, words};
use super::scan::{is_blank_letter, tile};
use crate::base::text::quoted;
use crate::base::{Message, PuzzleError, PuzzleErrorKind, message};
use crate::engine::puzzle::{Catalog, Goal, Puzzle, Shape, TileNames, Vocabulary};

/// Fewer words than this with no blank are more likely a mistaken name than a drawing.
const MIN_NAMED_CELLS: usize = 4;

/// Reads a drawing: a board in any spelling, with `.` where there is no cell. It is the reverse of
/// `Display`, so a flat list is one row. Parse a [`Goal`] to have such a list taken for a square.
impl FromStr for Puzzle {
    type Err = PuzzleError;

    fn from_str(drawing: &str) -> Result<Self, PuzzleError> {
        read_with_either_blank(drawing, None)
    }
}

impl FromStr for Goal {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Self, PuzzleError> {
        Self::parse_with_blank(text, None)
    }
}

impl Goal {
    /// Parses a goal that may be written with `blank` for its blank, as [`Catalog::with_blank`]
    /// has it.
    pub fn parse_with_blank(text: &str, blank: Option<&str>) -> Result<Self, PuzzleError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "last" => Ok(Self::Last),
            "first" => Ok(Self::First),
            "snail" => Ok(Self::Snail),
            _ => read_drawn_goal(text, blank).map(Self::Drawn),
        }
    }
}

/// Reads a goal that is a board. A flat list gets the shape that a flat board of so many cells
/// would, such as a square, and stays one row if there is none.
fn read_drawn_goal(text: &str, blank: Option<&str>) -> Result<Puzzle, PuzzleError> {
    let puzzle = read_with_either_blank(text, blank)?;
    // `1 2 0 3/` and `[[1, 2, 0, 3]]` say that they are one row.
    let marks_its_row = text.contains('/') || text.matches('[').count() > 1;
    let is_flat = !marks_its_row && puzzle.shape().rows() == 1 && puzzle.shape().is_rectangle();
    if !is_flat {
        return Ok(puzzle);
    }
    let shape = match Catalog::default().puzzle_for(&[puzzle.cells()]) {
        Ok(of_flat_board) => of_flat_board.shape().clone(),
        Err(_) => puzzle.shape().clone(),
    };
    let reshaped = Puzzle::from_labels(shape, &puzzle.goal())?;
    Ok(reshaped.with_names(puzzle.names()).into_flat())
}

/// Reads a drawing as numbers, with the `blank` that the user has named or else with a usual one.
/// Failing that, its tiles are names.
fn read_with_either_blank(drawing: &str, blank: Option<&str>) -> Result<Puzzle, PuzzleError> {
    let mut vocabulary = Vocabulary {
        blank: blank.filter(|&blank| blank != "0").map(Arc::from),
        names: None,
    };
    if vocabulary.blank.is_some()
        && let Ok(puzzle) = read_drawing(drawing, WrittenBoard::new(vocabulary.clone()))
    {
        return Ok(puzzle);
    }
    let as_numbers = read_drawing(drawing, WrittenBoard::default());
    if as_numbers.as_ref().is_ok_and(|puzzle| puzzle.tiles() > 0) {
        return as_numbers;
    }
    vocabulary.names = names_in(drawing, &vocabulary)?;
    match vocabulary.names {
        Some(_) => read_drawing(drawing, WrittenBoard::new(vocabulary)),
        None => as_numbers,
    }
}

/// The names of the tiles in a drawing, unless it is meant to be numbers. The `vocabulary` has any
/// blank that the user has named.
fn names_in(drawing: &str, vocabulary: &Vocabulary) -> Result<Option<Arc<TileNames>>, PuzzleError> {
    let drawing = with_plain_spaces(drawing.as_bytes());
    let named_blank = vocabulary.blank.as_deref().map(str::as_bytes);
    let (blanks, tiles): (Vec<&[u8]>, Vec<&[u8]>) = words(drawing.as_bytes())
        .partition(|&word| TileNames::is_blank(word) || Some(word) == named_blank);
    // Beside a blank, the other ways to write one are names, as `B` is among `A` and `C`.
    let names = tiles.iter().filter(|word| tile(word).is_none()).count();
    if blanks.is_empty() {
        // One odd word among numbers is most likely a blank that has not been named.
        let odd_words = tiles.iter().filter(|word| !may_be_cell(word, vocabulary));
        if odd_words.count() > 1 && tiles.len() >= MIN_NAMED_CELLS {
            return Err(bad_goal(
                "the goal has no blank: among words, write one as _",
            ));
        }
        return Ok(None);
    }
    // In `x x/x _` every word could be a blank, but then there would be no tile.
    let has_only_letters = !tiles.is_empty() && tiles.iter().all(|word| is_blank_letter(word));
    if names == 0 && !has_only_letters {
        return Ok(None);
    }
    if drawing.contains(|letter: char| letter.is_control() && !letter.is_ascii_whitespace()) {
        return Err(bad_goal("a tile's name must have no control character"));
    }
    let words = tiles.into_iter().flat_map(str::from_utf8);
    Ok(Some(TileNames::new(words).into()))
}

/// Reads a drawing as the goal of a puzzle. `written` is empty, and knows how the blank is written.
fn read_drawing(drawing: &str, mut written: WrittenBoard) -> Result<Puzzle, PuzzleError> {
    // Rows of one word each are a column of tiles if they can be. Only if they cannot is each
    // character a cell.
    if written.read_words(drawing.as_bytes()).is_ok()
        && let Ok(puzzle) = as_drawn(&written, drawing)
    {
        return Ok(puzzle);
    }
    match written.read(drawing.as_bytes(), None) {
        Ok(()) => as_drawn(&written, drawing),
        Err(cause) => Err(unreadable_goal(drawing, cause)),
    }
}

/// The error for text that is neither the name of a goal nor a board. `cause` says why it is no
/// board.
fn unreadable_goal(text: &str, cause: Message) -> PuzzleError {
    let advice = "write last, first, snail, or a board such as \"1 2/3 0\"";
    // A lone word is a mistaken name, and no tile.
    let word = text.trim();
    if !word.is_empty() && word.chars().all(char::is_alphabetic) {
        let word = quoted(word.as_bytes());
        return bad_goal(message!("{word} is not a goal: {advice}"));
    }
    bad_goal(message!(cause, ": {advice}"))
}

fn bad_goal(cause: impl Into<Message>) -> PuzzleError {
    PuzzleError::new(PuzzleErrorKind::Goal, cause)
}

/// The puzzle whose goal is `written`, which was read from `drawing`.
fn as_drawn(written: &WrittenBoard, drawing: &str) -> Result<Puzzle, PuzzleError> {
    let puzzle = Puzzle::from_labels(drawn_shape(written, drawing)?, &written.tiles)?;
    Ok(puzzle.with_names(written.names.as_ref()))
}

/// The shape of the board that is `written`, which was read from `drawing`.
fn drawn_shape(written: &WrittenBoard, drawing: &str) -> Result<Shape, PuzzleError> {
    let rows = places_with_cells(written, drawing);
    // The eleven puzzle's diamond may be drawn without its holes.
    if !written.has_holes && rows.iter().map(Vec::len).eq(Shape::DIAMOND_ROWS) {
        return Ok(Shape::diamond());
    }
    let mut cells = Vec::new();
    for (row, places) in rows.iter().enumerate() {
        for (col, &has_cell) in places.iter().enumerate() {
            if has_cell {
                cells.push((row, col));
            }
        }
    }
    let is_ragged = rows.iter().any(|row| row.len() != rows[0].len());
    if is_ragged || cells.len() != written.tiles.len() {
        return Err(bad_goal(
            "the goal's rows differ in length: write . where there is no cell",
        ));
    }
    Shape::of_cells(&cells)
}

/// For each place in each row of a drawing, whether it has a cell and not a hole.
fn places_with_cells(written: &WrittenBoard, drawing: &str) -> Vec<Vec<bool>> {
    if written.has_holes {
        return drawn_rows(drawing.as_bytes())
            .map(|row| row.iter().map(|&word| word != HOLE).collect())
            .collect();
    }
    let widths = written.rows.iter().filter(|&&width| width > 0);
    widths.map(|&width| vec![true; width]).collect()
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
            "1 1/2 0",
            "cat dog/x _",
            "red . 7/red _ B",
        ] {
            assert_eq!(drawing.parse::<Puzzle>().unwrap().to_string(), drawing);
        }
        assert_eq!("0/1 2 3/4 5 6 7 8/9 10 11/0".parse(), Ok(Puzzle::eleven()));
        for drawing in [
            "", ". .", "1 2/3 5", "1 1/0 0", "a b/c d", "1 2/0", "spiral",
        ] {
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
