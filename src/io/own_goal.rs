//! A board that comes with a goal of its own.

use super::board::WrittenBoard;
use crate::{Catalog, Goal, Puzzle, PuzzleError, PuzzleErrorKind};

/// Reads boards with their goals. It is reused from case to case.
pub(super) struct OwnGoalReader {
    board: WrittenBoard,
    goal: WrittenBoard,
    /// The rows of the last goal that had no holes, and a puzzle of that shape.
    recent_shape: Option<(Vec<usize>, Puzzle)>,
    /// The text of the last goal that was a name or had holes, and that goal.
    recent_drawing: Option<(Vec<u8>, Goal)>,
}

impl OwnGoalReader {
    pub(super) fn new(catalog: &Catalog) -> Self {
        let [board, goal] = [(); 2].map(|()| WrittenBoard::new(catalog.blank()));
        Self { board, goal, recent_shape: None, recent_drawing: None }
    }

    /// The puzzle and the tiles of a case. The tiles are not yet checked against the goal's.
    ///
    /// The shape is the catalog's if that has only one. Otherwise it is the goal's, or the board's if
    /// the goal has no rows.
    pub(super) fn read(
        &mut self,
        board: &[u8],
        goal: &[u8],
        catalog: &Catalog,
    ) -> Result<(Puzzle, &[u32]), String> {
        let (given, in_goal) = (catalog.fixed(), |error: PuzzleError| format!("in the goal: {error}"));
        if goal.trim_ascii().is_empty() {
            return Err("the goal is empty".into());
        }
        let is_plain = self.goal.read(goal, given.map(Puzzle::cells)).is_ok()
            && !self.goal.has_holes
            && !may_be_one_line(goal, &self.goal.rows);
        let puzzle = if is_plain {
            self.board.read(board, Some(self.goal.tiles.len()))?;
            let rows = if self.goal.rows.len() > 1 { &self.goal.rows } else { &self.board.rows };
            let like = match &mut self.recent_shape {
                Some((recent, like)) if recent == rows => like,
                recent => {
                    &mut recent
                        .insert((rows.clone(), catalog.puzzle_for(rows).map_err(|error| error.to_string())?))
                        .1
                }
            };
            like.with_goal(&self.goal.tiles).map_err(in_goal)?
        } else {
            let drawing = match &mut self.recent_drawing {
                Some((recent, drawing)) if recent == goal => drawing,
                recent => {
                    let blank = catalog.blank().map(|mark| &**mark);
                    let drawing = Goal::parse_with_blank(&String::from_utf8_lossy(goal), blank);
                    &mut recent.insert((goal.into(), drawing.map_err(in_goal)?)).1
                }
            };
            let own =
                Catalog::new(given.map(|puzzle| puzzle.shape().clone()), drawing.clone()).map_err(in_goal)?;
            self.board.read(board, own.fixed().map(Puzzle::cells))?;
            own.puzzle_for(&self.board.rows).map_err(|error| error.to_string())?
        };
        puzzle.check_rows(&self.board.rows).map_err(|error| error.to_string())?;
        self.board.check_holes(board, puzzle.shape())?;
        Ok((self.board.restore_labels(&puzzle).unwrap_or(puzzle), &self.board.tiles))
    }
}

/// Whether a goal that has been read as a board, in these `rows`, may be a drawing of one row or of one
/// column. As a board, `1 2 3 0/` is a flat list, and `10/21/0` has a character for each cell.
fn may_be_one_line(goal: &[u8], rows: &[usize]) -> bool {
    if rows.len() == 1 {
        return goal.contains(&b'/');
    }
    let is_ragged = rows.iter().any(|&row| row != rows[0]);
    is_ragged && !goal.iter().any(|byte| b" ,".contains(byte))
}

/// Reads a board and its own goal, each in any spelling, as [`parse_board`](crate::parse_board) reads a
/// board alone. The shape and the blank of the `catalog` are used, but not its goal.
pub fn parse_board_with_goal(
    board: &str,
    goal: &str,
    catalog: &Catalog,
) -> Result<(Puzzle, Vec<u32>), PuzzleError> {
    let mut reader = OwnGoalReader::new(catalog);
    let read = reader.read(board.as_bytes(), goal.as_bytes(), catalog);
    read.map(|(puzzle, tiles)| (puzzle, tiles.into()))
        .map_err(|cause| PuzzleError::new(PuzzleErrorKind::Board, cause))
}
