//! The goal of a recipe as text, for a reader that has only the boards.

use super::Recipe;
use crate::engine::puzzle::{Catalog, Goal, Puzzle};

impl Recipe {
    /// The goal that must go with the boards, unless a board that is read alone would be given it.
    ///
    /// It is `first` or `snail` if that names the goal and a board's rows give its shape, and else
    /// a drawing. It parses as a [`Goal`], and is what a table has in its column `goal`.
    ///
    /// ```
    /// use slidemill::Recipe;
    ///
    /// assert_eq!(Recipe::new("1 2/3 0".parse()?, 1).stated_goal(), None);
    /// assert_eq!(Recipe::new("0 1/2 3".parse()?, 1).stated_goal().unwrap(), "first");
    /// assert_eq!(Recipe::new("1 2/. 0".parse()?, 1).stated_goal().unwrap(), "1 2/. 0");
    /// # Ok::<(), slidemill::Error>(())
    /// ```
    pub fn stated_goal(&self) -> Option<String> {
        if !rows_give_the_shape(&self.puzzle) {
            return Some(drawing(&self.puzzle));
        }
        match named_goal(&self.puzzle) {
            Some(Goal::Usual) => None,
            Some(name) => Some(name.to_string()),
            None => Some(drawing(&self.puzzle)),
        }
    }
}

/// Whether a board that is written in rows is read back with its shape. Walls are not written, and
/// a single row is taken for a flat list.
pub(crate) fn rows_give_the_shape(puzzle: &Puzzle) -> bool {
    let implied = Catalog::default().puzzle_for(&puzzle.shape().row_lengths());
    implied.is_ok_and(|implied| implied.shape() == puzzle.shape())
}

/// The name of a puzzle's goal on its shape, if it has one.
pub(crate) fn named_goal(puzzle: &Puzzle) -> Option<Goal> {
    let is_its_goal = |goal: &Goal| {
        let named = Puzzle::new(puzzle.shape().clone(), goal);
        named.is_ok_and(|named| named.with_metric(puzzle.metric()) == *puzzle)
    };
    [Goal::Usual, Goal::First, Goal::Snail]
        .into_iter()
        .find(is_its_goal)
}

/// A drawing that gives the puzzle back. A single row ends with `/`, or it would be a flat list.
pub(crate) fn drawing(puzzle: &Puzzle) -> String {
    let mut drawing = puzzle.to_string();
    if puzzle.shape().rows() == 1 && puzzle.shape().is_rectangle() {
        drawing.push('/');
    }
    drawing
}
