//! Whether a puzzle has as many boards as a recipe asks for.

use super::depths::DepthSampler;
use super::{BoardSet, Recipe};
use crate::base::{Error, Observer, Result};

/// Each method gives the number of boards to draw, which is less than `wanted` only with `at_most`.
pub(super) struct Supply<'a> {
    pub(super) recipe: &'a Recipe,
    pub(super) excluded: &'a BoardSet,
    pub(super) observer: &'a dyn Observer,
}

impl Supply<'_> {
    pub(super) fn of_unsolvable(&self, wanted: u64) -> Result<u64> {
        let puzzle = &self.recipe.puzzle;
        // The counts of a large puzzle are infinite, and their difference is NaN.
        let others =
            Some(puzzle.all_boards() - puzzle.solvable_boards()).filter(|others| !others.is_nan());
        let others = if puzzle.is_always_solvable() {
            0.0
        } else {
            others.unwrap_or(f64::INFINITY)
        };
        self.take("unsolvable boards", wanted, others as u64, || {
            Ok(self.excluded.unsolvable)
        })
    }

    pub(super) fn of_solvable(&self, wanted: u64) -> Result<u64> {
        let excluded = || Ok(self.excluded.len() - self.excluded.unsolvable);
        self.take(
            "solvable boards",
            wanted,
            self.recipe.puzzle.solvable_boards() as u64,
            excluded,
        )
    }

    pub(super) fn at_depth(&self, depth: u32, wanted: u64, sampler: &DepthSampler) -> Result<u64> {
        let excluded = || sampler.count_among(depth, self.excluded, self.observer);
        self.take(
            &format!("boards at depth {depth}"),
            wanted,
            sampler.size(depth).unwrap_or(u64::MAX),
            excluded,
        )
    }

    /// There are `size` such boards, of which some are `excluded`.
    fn take(
        &self,
        what: &str,
        wanted: u64,
        size: u64,
        excluded: impl Fn() -> Result<u64>,
    ) -> Result<u64> {
        let needed = if self.recipe.unique {
            wanted
        } else {
            wanted.min(1)
        };
        if needed <= size.saturating_sub(self.excluded.len()) {
            return Ok(wanted);
        }
        let left = size.saturating_sub(excluded()?);
        if needed <= left {
            return Ok(wanted);
        }
        let outside = if left < size {
            format!(", {left} of them outside --exclude")
        } else {
            String::new()
        };
        let supply = format!("{} has {size} {what}{outside}", self.recipe.puzzle.shape());
        if self.recipe.at_most {
            self.observer
                .warn(format!("{supply}, so it gives {left} and not {wanted}"));
            return Ok(left);
        }
        Err(Error::Usage(match self.recipe.unique {
            true if !self.recipe.walks.is_empty() => {
                format!("{supply}, and --unique needs {needed}")
            }
            true => format!(
                "{supply}, and --unique needs {needed}; --at-most takes those that there are"
            ),
            false => format!("{supply}, and one is needed"),
        }))
    }
}
