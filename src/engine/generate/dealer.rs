//! Boards for games to start from, a few at a time and without end.

use std::sync::Arc;

use super::levels::Levels;
use super::{BoardSet, Generator, Recipe};
use crate::base::error::RecipeError;
use crate::base::{Observer, Result};
use crate::engine::solver::Solver;

/// Draws boards as a recipe would, but for any seed and count. None of them is the goal.
pub(crate) struct Dealer {
    recipe: Recipe,
    levels: Option<Arc<Levels>>,
    /// How many depths or lengths of walks the recipe has, or else 1.
    lengths: u64,
}

impl Dealer {
    /// It is an error if the recipe asks for boards that do not exist, or for the goal.
    pub(crate) fn new(recipe: Recipe, solver: &Solver, observer: &dyn Observer) -> Result<Self> {
        if recipe.depths.contains(&0) || recipe.walks.contains(&0) {
            return Err(RecipeError::GameStartsAtGoal.into());
        }
        let lengths = (recipe.all_depths()?.len() + recipe.walks.len()).max(1) as u64;
        let recipe = Recipe {
            count: lengths,
            ..recipe
        };
        let levels = Generator::new(&recipe, solver, only_goal(&recipe), observer)?.levels();
        Ok(Self {
            recipe,
            levels,
            lengths,
        })
    }

    /// So many boards, one after another, as tile numbers. Each is equally likely to have any of
    /// the recipe's depths or walks.
    pub(crate) fn deal(
        &self,
        seed: u64,
        count: usize,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Vec<u32>> {
        // With any other count, the shortest lengths would get the remainder. The cases are
        // shuffled, so the first ones are a fair sample.
        let recipe = Recipe {
            seed,
            count: (count as u64).next_multiple_of(self.lengths),
            ..self.recipe.clone()
        };
        let levels = self.levels.clone();
        let generator =
            Generator::with_levels(&recipe, solver, only_goal(&recipe), levels, observer)?;
        let cases: Vec<u64> = (0..count as u64).collect();
        Ok(generator.generate(&cases, None, observer)?.tiles)
    }
}

fn only_goal(recipe: &Recipe) -> BoardSet {
    let mut boards = BoardSet::default();
    boards.insert(recipe.puzzle.goal_numbers());
    boards
}
