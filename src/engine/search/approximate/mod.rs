//! Short solutions with no proof that they are the shortest, for boards of up to 128 cells a side.
//!
//! A *pass* is one try at a board with beams of one width, and [`Shortest`] keeps the best solution
//! of several. `rectangle` solves a rectangle with one blank. Any other puzzle gets a beam over the
//! whole board, and is finished by `conjugation` if that stalls. `loops` and `stretches` shorten
//! any solution. All of it counts in integers and chooses nothing by the clock, so a board and a
//! level of effort always give the same moves. Repeated tiles are told apart first, by a goal cell
//! for each.
//!
//! A beam *stalls* when it stops getting nearer the goal. To *presort* is to bring all tiles near
//! their goal cells, and to *place a line* is to solve an outer row or column. Both work on a
//! `Grid`, whose *region* is the part that is still unsolved. An `Edge` is a move, given as the
//! cells that its tile goes from and to.

mod beam;
mod conjugation;
mod distances;
mod effort;
mod grid;
mod history;
mod lines;
mod loops;
mod lower_bound;
mod macros;
mod meter;
mod presort;
mod rectangle;
mod rolling;
mod score;
mod shortest;
mod stretches;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod training;
mod weights;
mod whole_board;

pub use effort::Effort;
pub(crate) use effort::Pass;
pub(crate) use lower_bound::lower_bound;
pub(crate) use meter::{Meter, Stopped};
pub(crate) use rectangle::within_reach;
pub(crate) use shortest::{Shortest, level_bytes, pass_bytes};

use crate::engine::puzzle::{MAX_SEARCHED_CELLS, Puzzle};

/// The longest side of a board.
pub(crate) const MAX_SIDE: usize = 128;

/// Whether beams can solve the boards of a puzzle afresh. A solution that is given can be shortened
/// on any puzzle.
fn is_solved_afresh(puzzle: &Puzzle) -> bool {
    let shape = puzzle.shape();
    let is_small = puzzle.cells() <= MAX_SEARCHED_CELLS;
    shape.rows().max(shape.cols()) <= MAX_SIDE && (puzzle.is_plain_rectangle() || is_small)
}
