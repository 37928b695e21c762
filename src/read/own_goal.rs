//! A board that comes with a goal of its own.

use super::board::WrittenBoard;
use crate::engine::puzzle::{Catalog, Goal, Puzzle};

/// Reads boards with their goals. It is reused from case to case.
pub(super) struct OwnGoalReader {
    board: WrittenBoard,
    goal: WrittenBoard,
    /// The rows of the last goal that had no holes, and a puzzle of that shape.
    recent_shape: Option<(Vec<usize>, Puzzle)>,
    /// The text of the last goal that was a name or had holes, and the puzzles with that goal.
    recent_drawing: Option<(Vec<u8>, Catalog)>,
}

fn in_goal(cause: impl std::fmt::Display) -> String {
    format!("in the goal: {cause}; --goal gives all cases one goal instead")
}

impl OwnGoalReader {
    pub(super) fn new(catalog: &Catalog) -> Self {
        let [board, goal] = [(); 2].map(|()| WrittenBoard::new(catalog.blank()));
        Self {
            board,
            goal,
            recent_shape: None,
            recent_drawing: None,
        }
    }

    /// The puzzle and the tiles of a case. The tiles are not yet checked against the goal's. With no `goal`, it is
    /// the catalog's. The catalog must be the same in every call.
    ///
    /// The shape is the catalog's if that has only one. Otherwise it is the goal's, or the board's if
    /// the goal has no rows.
    pub(super) fn read(
        &mut self,
        board: &[u8],
        goal: Option<&[u8]>,
        catalog: &Catalog,
    ) -> Result<(Puzzle, &[u32]), String> {
        let puzzle = match goal {
            None => read_board(&mut self.board, board, catalog)?,
            Some(goal) if goal.trim_ascii().is_empty() => return Err("the goal is empty".into()),
            Some(goal) if self.read_plain_goal(goal, catalog) => {
                self.read_beside_plain_goal(board, catalog)?
            }
            Some(goal) => self.read_beside_drawing(board, goal, catalog)?,
        };
        puzzle
            .check_rows(&self.board.rows)
            .map_err(|error| error.to_string())?;
        self.board.check_holes(board, puzzle.shape())?;
        Ok((
            self.board.restore_labels(&puzzle).unwrap_or(puzzle),
            &self.board.tiles,
        ))
    }

    /// Reads a goal that is a board with no holes. Returns false for any other.
    fn read_plain_goal(&mut self, goal: &[u8], catalog: &Catalog) -> bool {
        let is_recent_drawing = self
            .recent_drawing
            .as_ref()
            .is_some_and(|(recent, _)| recent == goal);
        !is_recent_drawing
            && self
                .goal
                .read(goal, catalog.fixed().map(Puzzle::cells))
                .is_ok()
            && !self.goal.has_holes
            && !may_be_one_column(goal, &self.goal.rows)
    }

    fn read_beside_plain_goal(
        &mut self,
        board: &[u8],
        catalog: &Catalog,
    ) -> Result<Puzzle, String> {
        self.board.read(board, Some(self.goal.tiles.len()))?;
        if self.goal.tiles.len() == 1 && self.board.tiles != self.goal.tiles {
            return Err(in_goal("it has only one cell"));
        }
        let rows = if self.goal.rows.len() > 1 {
            &self.goal.rows
        } else {
            &self.board.rows
        };
        let like = match &mut self.recent_shape {
            Some((recent, like)) if recent == rows => like,
            recent => {
                let like = catalog
                    .puzzle_for(rows)
                    .map_err(|error| error.to_string())?;
                &mut recent.insert((rows.clone(), like)).1
            }
        };
        like.with_goal(&self.goal.tiles).map_err(in_goal)
    }

    /// The goal is a name, or has holes.
    fn read_beside_drawing(
        &mut self,
        board: &[u8],
        goal: &[u8],
        catalog: &Catalog,
    ) -> Result<Puzzle, String> {
        let own = match &mut self.recent_drawing {
            Some((recent, own)) if recent == goal => own,
            recent => {
                &mut recent
                    .insert((goal.into(), with_written_goal(catalog, goal)?))
                    .1
            }
        };
        read_board(&mut self.board, board, own)
    }
}

/// The catalog, with the goal that some text names or draws.
pub(super) fn with_written_goal(catalog: &Catalog, goal: &[u8]) -> Result<Catalog, String> {
    let blank = catalog.blank().map(|mark| &**mark);
    let goal = Goal::parse_with_blank(&String::from_utf8_lossy(goal), blank).map_err(in_goal)?;
    catalog.with_goal(goal).map_err(in_goal)
}

/// Reads a board into `written`, and returns its puzzle among the catalog's.
fn read_board(
    written: &mut WrittenBoard,
    board: &[u8],
    catalog: &Catalog,
) -> Result<Puzzle, String> {
    written.read(board, catalog.fixed().map(Puzzle::cells))?;
    catalog
        .puzzle_for(&written.rows)
        .map_err(|error| error.to_string())
}

/// Whether a goal that has been read as a board, in these `rows`, may be a drawing of one column. As a board,
/// `10/21/0` has a character for each cell.
fn may_be_one_column(goal: &[u8], rows: &[usize]) -> bool {
    let is_ragged = rows.iter().any(|&row| row != rows[0]);
    is_ragged && !goal.iter().any(|byte| b" ,".contains(byte))
}
