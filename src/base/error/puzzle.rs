//! The errors of the rules of the game.

use crate::base::Message;

/// Why a shape, a goal, a board or a move is not valid.
///
/// ```
/// use slidemill::{Puzzle, PuzzleErrorKind};
///
/// let error = Puzzle::eleven().is_solvable(&[1, 2, 0]).unwrap_err();
/// assert_eq!(error.kind(), PuzzleErrorKind::Board);
/// assert_eq!(error.to_string(), "3 cells, but a board of eleven has 13");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct PuzzleError {
    kind: PuzzleErrorKind,
    message: Message,
}

/// What a [`PuzzleError`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PuzzleErrorKind {
    /// A shape cannot be read, or has no cell.
    Shape,
    /// A goal cannot be read, or does not fit its shape.
    Goal,
    /// A board cannot be read, or does not have its puzzle's cells and tiles.
    Board,
    /// A move cannot be made.
    IllegalMove,
    /// A notation is unknown, or cannot write the puzzle's moves.
    Notation,
    /// The puzzle does not suit its metric.
    Metric,
    /// The puzzle is over a limit on size.
    TooLarge,
}

impl PuzzleError {
    pub(crate) fn new(kind: PuzzleErrorKind, message: impl Into<Message>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    /// What is wrong, for people, with any options that would put it right.
    pub fn message(&self) -> Message {
        self.message.clone()
    }

    /// What the error is about.
    pub fn kind(&self) -> PuzzleErrorKind {
        self.kind
    }
}

impl From<PuzzleError> for Message {
    fn from(error: PuzzleError) -> Self {
        error.message
    }
}
