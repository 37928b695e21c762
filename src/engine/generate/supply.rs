//! Whether a puzzle has as many boards as a recipe asks for.

use super::depths::DepthSampler;
use super::{BoardSet, Recipe};
use crate::base::error::RecipeError;
use crate::base::{Observer, Result, message};

/// The boards that a recipe may draw from. Each method gives how many of one kind to draw, which
/// is fewer than are `wanted` only with `at_most`.
pub(super) struct Supply<'a> {
    pub(super) recipe: &'a Recipe,
    pub(super) excluded: &'a BoardSet,
    pub(super) observer: &'a dyn Observer,
}

impl Supply<'_> {
    pub(super) fn of_unsolvable(&self, wanted: u64) -> Result<u64> {
        let puzzle = &self.recipe.puzzle;
        let difference = puzzle.all_boards() - puzzle.solvable_boards();
        let total = if puzzle.is_always_solvable() {
            0
        } else if difference.is_nan() {
            // Both counts of a large puzzle are infinite.
            u64::MAX
        } else {
            difference as u64
        };
        let count_excluded = || Ok(self.excluded.unsolvable);
        self.take("unsolvable boards", wanted, total, count_excluded)
    }

    pub(super) fn of_solvable(&self, wanted: u64) -> Result<u64> {
        let total = self.recipe.puzzle.solvable_boards() as u64;
        let count_excluded = || Ok(self.excluded.len() - self.excluded.unsolvable);
        self.take("solvable boards", wanted, total, count_excluded)
    }

    pub(super) fn at_depth(&self, depth: u32, wanted: u64, sampler: &DepthSampler) -> Result<u64> {
        let kind = format!("boards at depth {depth}");
        // A depth whose size is not known is taken to have enough boards.
        let total = sampler.size(depth).unwrap_or(u64::MAX);
        let count_excluded = || sampler.count_among(depth, self.excluded, self.observer);
        self.take(&kind, wanted, total, count_excluded)
    }

    /// How many to draw of the `total` boards of some `kind`, which is words for a message. If too
    /// few are left once the excluded ones are taken away, that is an error, or with `at_most` a
    /// warning.
    fn take(
        &self,
        kind: &str,
        wanted: u64,
        total: u64,
        count_excluded: impl Fn() -> Result<u64>,
    ) -> Result<u64> {
        // Unless the boards must be unique, one is enough for any number of cases.
        let needed = if self.recipe.unique {
            wanted
        } else {
            wanted.min(1)
        };
        // Counting the excluded boards of this kind may take searches, so it is done only if they
        // could matter.
        if needed <= total.saturating_sub(self.excluded.len()) {
            return Ok(wanted);
        }
        let left = total.saturating_sub(count_excluded()?);
        if needed <= left {
            return Ok(wanted);
        }
        let shape = self.recipe.puzzle.shape().to_string();
        if self.recipe.at_most {
            let supply = RecipeError::describe_supply(&shape, kind, total, left);
            let warning = message!(supply, ", so it gives {left} and not {wanted}");
            self.observer.warn(warning);
            return Ok(left);
        }
        let kind = kind.to_owned();
        if !self.recipe.unique {
            return Err(RecipeError::NoBoardLeft { shape, kind, total }.into());
        }
        let error = RecipeError::TooFewToBeUnique {
            shape,
            kind,
            total,
            left,
            needed,
            has_walks: self.recipe.has_walks(),
        };
        Err(error.into())
    }
}
