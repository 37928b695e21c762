//! A board that comes with a goal of its own.

use super::board::WrittenBoard;
use crate::base::{Message, OptionName, message};
use crate::engine::puzzle::{Catalog, Goal, Puzzle, Vocabulary};

/// Reads boards with their goals. It is reused from case to case.
///
/// A *plain* goal is a board of numbers with no holes (`.`), and may differ in every case. Any other goal is a
/// name such as `snail` or a drawing of a shape, which takes longer to read, so the last one is
/// remembered. A board's *rows* are the lengths of its rows as it is written.
pub(super) struct OwnGoalReader {
    board: WrittenBoard,
    goal: WrittenBoard,
    /// The rows of the last case with a plain goal, and a puzzle of that shape.
    recent_shape: Option<(Vec<usize>, Puzzle)>,
    /// The text of the last goal that was not plain, and the puzzles with that goal.
    recent_drawing: Option<(Vec<u8>, Catalog)>,
}

impl OwnGoalReader {
    pub(super) fn new(catalog: &Catalog) -> Self {
        Self {
            board: WrittenBoard::new(catalog.vocabulary()),
            goal: WrittenBoard::new(Vocabulary {
                names: None,
                ..catalog.vocabulary()
            }),
            recent_shape: None,
            recent_drawing: None,
        }
    }

    /// The puzzle and the tiles of a case. The tiles are not yet checked against the goal's. If
    /// `goal` is `None`, the catalog's goal is used. The catalog must be the same in every call.
    ///
    /// The shape is the catalog's if that has only one. Otherwise it is the goal's, or the board's
    /// if the goal is written with no rows.
    pub(super) fn read(
        &mut self,
        board: &[u8],
        goal: Option<&[u8]>,
        catalog: &Catalog,
    ) -> Result<(Puzzle, &[u32]), Message> {
        let puzzle = match goal {
            Some(goal) => self.read_with_goal(board, goal, catalog)?,
            None => read_board(&mut self.board, board, catalog)?,
        };
        puzzle.check_rows(&self.board.rows)?;
        self.board.check_holes(board, puzzle.shape())?;
        // If the user has named the blank, the tiles get back the numbers that the input has.
        let puzzle = self.board.restore_labels(&puzzle).unwrap_or(puzzle);
        // A typo in a goal may be what has made two tiles alike.
        if goal.is_some() && puzzle.has_repeated_tiles() {
            puzzle.numbers_of(&self.board.tiles).map_err(beside_goal)?;
        }
        Ok((puzzle, &self.board.tiles))
    }

    /// Reads a board and its goal, and returns their puzzle.
    fn read_with_goal(
        &mut self,
        board: &[u8],
        goal: &[u8],
        catalog: &Catalog,
    ) -> Result<Puzzle, Message> {
        if goal.trim_ascii().is_empty() {
            return Err("the goal is empty".into());
        }
        if let Some((recent_goal, with_goal)) = &self.recent_drawing
            && recent_goal == goal
        {
            return read_beside_drawing(&mut self.board, board, with_goal);
        }
        if self.read_plain_goal(goal, catalog) {
            return self.read_beside_plain_goal(board, catalog);
        }
        let with_goal = with_written_goal(catalog, goal)?;
        let puzzle = read_beside_drawing(&mut self.board, board, &with_goal);
        self.recent_drawing = Some((goal.into(), with_goal));
        puzzle
    }

    /// Tries to read a goal into `self.goal`, as a board. Returns whether it is a plain goal.
    fn read_plain_goal(&mut self, goal: &[u8], catalog: &Catalog) -> bool {
        let expected_cells = catalog.fixed().map(Puzzle::cells);
        self.goal.read(goal, expected_cells).is_ok()
            && !self.goal.has_holes
            && !may_be_one_column(goal, &self.goal.rows)
    }

    /// Reads the board of the plain goal that has just been read, and returns their puzzle.
    fn read_beside_plain_goal(
        &mut self,
        board: &[u8],
        catalog: &Catalog,
    ) -> Result<Puzzle, Message> {
        self.board.names = None;
        self.board.read(board, Some(self.goal.tiles.len()))?;
        // Any lone number reads as a board of one cell, but is seldom meant as a goal.
        if self.goal.tiles.len() == 1 && self.board.tiles != self.goal.tiles {
            return Err(in_goal("it has only one cell"));
        }
        let rows = if self.goal.rows.len() > 1 {
            &self.goal.rows
        } else {
            &self.board.rows
        };
        if let Some((recent_rows, of_shape)) = &self.recent_shape
            && recent_rows == rows
        {
            return of_shape.with_goal(&self.goal.tiles).map_err(in_goal);
        }
        let of_shape = catalog.puzzle_for(rows)?;
        let puzzle = of_shape.with_goal(&self.goal.tiles).map_err(in_goal);
        self.recent_shape = Some((rows.clone(), of_shape));
        puzzle
    }
}

/// The catalog, with the goal that some text names or draws.
pub(super) fn with_written_goal(catalog: &Catalog, goal: &[u8]) -> Result<Catalog, Message> {
    let blank = catalog.blank().map(|blank| &**blank);
    let goal = Goal::parse_with_blank(&String::from_utf8_lossy(goal), blank).map_err(in_goal)?;
    catalog.with_goal(goal).map_err(in_goal)
}

/// Says that a fault is in a case's goal, and not in its board.
fn in_goal(cause: impl Into<Message>) -> Message {
    beside_goal(message!("in the goal: ", cause.into()))
}

/// Says how to do without a case's own goal, which may be the `cause` of its fault.
fn beside_goal(cause: impl Into<Message>) -> Message {
    message!(
        cause.into(),
        "; ",
        OptionName::Goal,
        " gives all cases one goal instead"
    )
}

/// [`read_board`] for a catalog that has a case's own goal. If that has names, it may be any text
/// that happens to have a 0.
fn read_beside_drawing(
    written: &mut WrittenBoard,
    board: &[u8],
    catalog: &Catalog,
) -> Result<Puzzle, Message> {
    match read_board(written, board, catalog) {
        Err(cause) if catalog.names().is_some() => Err(beside_goal(cause)),
        puzzle => puzzle,
    }
}

/// Reads a board into `written`, and returns its puzzle among the catalog's.
fn read_board(
    written: &mut WrittenBoard,
    board: &[u8],
    catalog: &Catalog,
) -> Result<Puzzle, Message> {
    written.names = catalog.names().cloned();
    written.read(board, catalog.fixed().map(Puzzle::cells))?;
    Ok(catalog.puzzle_for(&written.rows)?)
}

/// Whether a goal that has been read as a board, in these `rows`, may be a drawing of one column
/// instead. `10/21/0` is three tiles in a column, but as a board it is read with a character for
/// each cell, in uneven rows.
fn may_be_one_column(goal: &[u8], rows: &[usize]) -> bool {
    let is_ragged = rows.iter().any(|&row| row != rows[0]);
    is_ragged && !goal.iter().any(|byte| matches!(byte, b' ' | b','))
}
