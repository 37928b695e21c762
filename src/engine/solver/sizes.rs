//! How large a puzzle each kind of search can take.

use crate::base::{OptionName, PuzzleError, PuzzleErrorKind, message};
use crate::engine::puzzle::{MAX_SEARCHED_CELLS, Puzzle};
use crate::engine::search::approximate::{Effort, MAX_SIDE};

/// Refuses the puzzles that a job cannot take, such as those too large to search. Their boards are
/// invalid cases.
pub(crate) type SizeCheck = fn(&Puzzle) -> Result<(), PuzzleError>;

/// The check for solving with this `effort`. Without one, it is the check for an exact search.
pub(crate) fn size_check(effort: Option<Effort>) -> SizeCheck {
    if effort.is_some() {
        approximable
    } else {
        searchable
    }
}

/// The [`SizeCheck`] that refuses nothing.
pub(crate) fn any_size(_: &Puzzle) -> Result<(), PuzzleError> {
    Ok(())
}

/// Whether a puzzle is small enough for an exact search.
#[inline]
pub(super) fn is_searchable(puzzle: &Puzzle) -> bool {
    puzzle.cells() <= MAX_SEARCHED_CELLS
}

/// Refuses a puzzle that is too large for an exact search, or cannot have one in its metric.
pub(crate) fn check_search(puzzle: &Puzzle) -> Result<(), PuzzleError> {
    puzzle.check_metric_for_search()?;
    searchable(puzzle)
}

/// Refuses a puzzle that is too large for an exact search.
pub(crate) fn searchable(puzzle: &Puzzle) -> Result<(), PuzzleError> {
    if is_searchable(puzzle) {
        return Ok(());
    }
    let shape = puzzle.shape();
    let message = message!(
        "{shape} is over the limit of {MAX_SEARCHED_CELLS} cells for an exact search; solve ",
        OptionName::Effort,
        " takes up to {MAX_SIDE} a side"
    );
    Err(PuzzleError::new(PuzzleErrorKind::TooLarge, message))
}

/// Refuses a puzzle that is too large for an approximate search.
pub(super) fn approximable(puzzle: &Puzzle) -> Result<(), PuzzleError> {
    let shape = puzzle.shape();
    if shape.rows().max(shape.cols()) <= MAX_SIDE {
        return Ok(());
    }
    let message = message!(
        "{shape} is over the limit of {MAX_SIDE} a side for ",
        OptionName::Effort
    );
    Err(PuzzleError::new(PuzzleErrorKind::TooLarge, message))
}
