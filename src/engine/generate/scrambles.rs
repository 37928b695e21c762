//! The moves that lead from the goal to boards which were not made by a walk.
//!
//! Each scramble is a solution, taken backwards. For a board that was drawn at a depth it is the
//! canonical one, and so has that many steps. Any other gets a quick search, which works at any
//! size.

use super::Recipe;
use crate::base::error::{SearchError, TimeLimitError};
use crate::base::{Error, OptionName, PuzzleError, PuzzleErrorKind, Result, message};
use crate::engine::puzzle::{Boards, Metric, Puzzle, Step, retraced};
use crate::engine::search::approximate::{Effort, MAX_SIDE};
use crate::engine::solver::{Context, Query, Solver, emit_nothing};

/// Refuses a puzzle that is too large for any search.
pub(super) fn check_size(puzzle: &Puzzle) -> Result<(), PuzzleError> {
    let shape = puzzle.shape();
    if shape.rows().max(shape.cols()) <= MAX_SIDE {
        return Ok(());
    }
    let message = message!(
        "{shape} is over the limit of {MAX_SIDE} a side for a scramble, unless ",
        OptionName::Walk,
        " makes it"
    );
    Err(PuzzleError::new(PuzzleErrorKind::TooLarge, message))
}

/// A scramble for each of a recipe's solvable boards in `tiles`, whose `depths` are these if it has
/// any.
pub(super) fn search_for_scrambles(
    recipe: &Recipe,
    tiles: &[u32],
    depths: &[Option<u32>],
    solver: &Solver,
    context: Context,
) -> Result<Vec<Vec<Step>>> {
    let mut puzzle = recipe.puzzle.clone();
    let mut query = Query {
        time_limit: recipe.time_limit,
        ..Query::default()
    };
    if !recipe.has_depths() {
        // Any moves will do, so it does not matter how their steps are counted.
        puzzle = puzzle.with_metric(Metric::Single);
        query = Query::approximate(Effort::LEAST);
    }
    let mut boards = Boards::new();
    for board in tiles.chunks(puzzle.cells()) {
        boards.push_numbers(&puzzle, board);
    }
    let answers = solver.solve_in(&boards, &query, context, &mut emit_nothing)?;
    let mut scrambles = Vec::with_capacity(boards.len());
    for (answer, &depth) in answers.iter().zip(depths) {
        let Some(solution) = answer.step_path() else {
            return Err(no_scramble(&puzzle, depth));
        };
        scrambles.push(retraced(solution));
    }
    Ok(scrambles)
}

fn no_scramble(puzzle: &Puzzle, depth: Option<u32>) -> Error {
    let shape = puzzle.shape().to_string();
    match depth {
        Some(depth) => TimeLimitError::AtDepth { shape, depth }.into(),
        None => SearchError::NoSolutionFound.into(),
    }
}
