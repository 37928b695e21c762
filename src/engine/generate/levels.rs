//! What is known of the boards at a recipe's depths. Finding it takes a search, and it is the same
//! for every seed.
//!
//! A board's *depth* is its distance from the goal, and a *level* is what is known of the boards at
//! one depth.

use super::Recipe;
use crate::base::error::RecipeError;
use crate::base::{Error, Observer, Result};
use crate::engine::puzzle::{Metric, Puzzle};
use crate::engine::solver::{Level, Solver};

/// The level of each depth from the least to the greatest.
pub(super) struct Levels {
    least_depth: u32,
    levels: Vec<Level>,
}

impl Levels {
    /// The levels of a recipe's `depths`, which ascend. There is at least one.
    pub(super) fn find(
        recipe: &Recipe,
        depths: &[u32],
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let puzzle = &recipe.puzzle;
        let least_depth = depths[0];
        let deepest = depths[depths.len() - 1];
        if let Some(bound) = published_bound(puzzle)
            && deepest > bound
        {
            return Err(too_deep(puzzle, bound));
        }
        // `greatest` is the puzzle's greatest depth, and is given only if `deepest` is beyond it.
        let (mut levels, greatest) = solver.levels(puzzle, least_depth..=deepest, observer)?;
        let level_count = (deepest - least_depth) as usize + 1;
        match greatest {
            Some(greatest) if !recipe.at_most => return Err(too_deep(puzzle, greatest)),
            // The depths beyond the puzzle's greatest have no boards.
            Some(_) => levels.resize_with(level_count, || Level::Listed(Vec::new())),
            None => levels.resize_with(level_count, || Level::Unknown),
        }
        let is_unknown = |level: &Level| matches!(level, Level::Unknown);
        if let Some(place) = levels.iter().position(is_unknown) {
            let shape = puzzle.shape();
            let depth = least_depth as usize + place;
            observer.warn(format!(
                "{shape} boards of depth {depth} and more are at their exact depth, but not \
                 uniform within it"
            ));
        }
        Ok(Self {
            least_depth,
            levels,
        })
    }

    pub(super) fn at(&self, depth: u32) -> &Level {
        &self.levels[(depth - self.least_depth) as usize]
    }

    pub(super) fn deepest(&self) -> u32 {
        self.least_depth + self.levels.len() as u32 - 1
    }

    pub(super) fn are_all_listed(&self) -> bool {
        let is_listed = |level| matches!(level, &Level::Listed(_));
        self.levels.iter().all(is_listed)
    }
}

/// A bound on a puzzle's greatest depth that needs no search.
///
/// Brüngger, Marzetta, Fukuda and Nievergelt proved that the 15-puzzle needs at most 80 steps. Norskog
/// and Davidson proved 43 for the multi-tile metric. A goal whose blank is not in a corner is at
/// most two steps from one whose blank is, and repeated tiles only bring a goal nearer.
fn published_bound(puzzle: &Puzzle) -> Option<u32> {
    let shape = puzzle.shape();
    let is_fifteen = shape.rows() == 4 && shape.cols() == 4 && puzzle.tiles() == 15;
    if !is_fifteen {
        return None;
    }
    let blank = puzzle.goal_numbers().iter().position(|&tile| tile == 0)?;
    let (row, col) = shape.position(blank);
    // The last row and the last column are number 3.
    let steps_to_corner = row.min(3 - row) + col.min(3 - col);
    let from_corner = match puzzle.metric() {
        Metric::Single => 80,
        Metric::Multi => 43,
    };
    Some(from_corner + steps_to_corner as u32)
}

/// The error for a depth beyond a puzzle's `greatest`.
fn too_deep(puzzle: &Puzzle, greatest: u32) -> Error {
    let shape = puzzle.shape().to_string();
    RecipeError::DepthOverGreatest { shape, greatest }.into()
}
