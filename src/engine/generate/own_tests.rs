//! The tests of a user's own problem, which asks for the fewest steps on any puzzle.
//!
//! The problem is the user's *own* in that it is no known judge's. Its *package* holds the tests
//! and a model solution. A *pool* is many boards at each depth, or number of optimal steps, from
//! which several suites are picked.

use super::suite::{
    Suite, SuiteBuilder, TestCase, at_depths, one_for_each_blank_cell, opening_suites,
};
use super::{MAX_DEPTH, Recipe};
use crate::base::Result;
use crate::base::error::PackageError;
use crate::engine::puzzle::Puzzle;

/// A package's solution searches a puzzle whole if it has up to this many solvable boards.
const MAX_SEARCHED_WHOLE: f64 = 200_000.0;
// With no limit on the steps, a puzzle is tested up to one of these depths. One that is searched
// whole is tested at every depth that it has.
const DEPTH_IF_SEARCHED_WHOLE: u32 = 1000;
const DEPTH_WITH_ONE_BLANK: u32 = 30;
const DEPTH_WITH_SEVERAL_BLANKS: u32 = 16;
/// How many boards are drawn at each depth, for the suites to be picked from.
const DRAWN_PER_DEPTH: u64 = 12;
/// The most cases in the suite that has one for each place of the blanks.
const MAX_BLANK_PLACES: usize = 200;

/// What a user's own problem needs of its tests.
pub(crate) struct OwnTestPlan<'a> {
    pub(crate) puzzle: &'a Puzzle,
    /// A board that needs more steps than this counts as having no solution.
    pub(crate) max_steps: Option<u32>,
    /// Whether the problem has an answer for a case with no solution.
    pub(crate) may_lack_solution: bool,
}

pub(crate) struct OwnTests {
    /// None is empty, and no two are the same.
    pub(crate) suites: Vec<Suite>,
    /// The most steps that a solvable case needs, unless the problem has a limit on them.
    pub(crate) deepest: Option<u32>,
}

impl OwnTestPlan<'_> {
    /// Draws the problem's suites. It is an error if the puzzle has too few boards for any suite
    /// besides the sample.
    pub(crate) fn tests(&self, mut builder: SuiteBuilder) -> Result<OwnTests> {
        let has_limit = self.max_steps.is_some();
        let pool = builder.draw(self.recipe_of_pool(builder.random_count))?;
        // A draw of no boards is still made, because each draw changes the seed of the next.
        let unsolvable_count = if self.has_unsolvable_cases() { 12 } else { 0 };
        let unsolvable = builder.draw_unsolvable(self.puzzle, unsolvable_count)?;
        let far_count = if has_limit { 10 } else { 0 };
        let far = builder.draw_solvable(self.puzzle, far_count)?;

        let deepest = pool.iter().filter_map(|case| case.steps).max().unwrap_or(0);
        let deepest_name = if has_limit { "step-limit" } else { "deepest" };
        let deepest_cases = at_depths(&pool, deepest.saturating_sub(3)..=deepest, 8);
        let mut blank_places = one_for_each_blank_cell(&pool);
        blank_places.truncate(MAX_BLANK_PLACES);
        let without_solution = unsolvable.first().or(self.first_over_limit(&pool));

        let mut suites = opening_suites(&pool, deepest, without_solution);
        suites.extend([
            Suite::new(deepest_name, deepest_cases),
            Suite::new("each-blank-cell", blank_places),
            Suite::new("unsolvable", unsolvable),
            Suite::new("far", far),
            builder.random_suite_from(&pool),
        ]);
        let suites = without_empty_or_repeated(suites);
        if suites.len() < 2 {
            let shape = self.puzzle.shape().to_string();
            return Err(PackageError::TooFewBoards { shape }.into());
        }
        let deepest = if has_limit { None } else { Some(deepest) };
        Ok(OwnTests { suites, deepest })
    }

    /// Different boards at every depth that is tested, as far as the puzzle has them.
    fn recipe_of_pool(&self, random_count: u64) -> Recipe {
        let deepest = self.deepest_to_test();
        let count = (u64::from(deepest) + 1) * DRAWN_PER_DEPTH + random_count;
        Recipe {
            // One depth over the limit is enough to have the recipe refused.
            depths: (0..=deepest.min(MAX_DEPTH + 1)).collect(),
            unique: true,
            at_most: true,
            ..Recipe::new(self.puzzle.clone(), count)
        }
    }

    /// The greatest depth of the pool. With a limit it is two steps more, so that some boards are
    /// just over it.
    fn deepest_to_test(&self) -> u32 {
        if let Some(limit) = self.max_steps {
            limit.saturating_add(2)
        } else if self.is_searched_whole() {
            DEPTH_IF_SEARCHED_WHOLE
        } else if self.puzzle.blanks() > 1 {
            DEPTH_WITH_SEVERAL_BLANKS
        } else {
            DEPTH_WITH_ONE_BLANK
        }
    }

    fn is_searched_whole(&self) -> bool {
        self.puzzle.solvable_boards() <= MAX_SEARCHED_WHOLE
    }

    /// Whether the tests are to include unsolvable boards.
    fn has_unsolvable_cases(&self) -> bool {
        let parity_decides = self.puzzle.blanks() == 1 && self.puzzle.shape().is_rectangle();
        // Only in these cases can the package's solution tell in good time that a board is
        // unsolvable.
        let can_be_told = self.is_searched_whole() || self.max_steps.is_some() || parity_decides;
        self.may_lack_solution && can_be_told && !self.puzzle.is_always_solvable()
    }

    fn first_over_limit<'c>(&self, cases: &'c [TestCase]) -> Option<&'c TestCase> {
        let limit = self.max_steps?;
        cases.iter().find(|case| case.steps > Some(limit))
    }
}

fn without_empty_or_repeated(suites: Vec<Suite>) -> Vec<Suite> {
    let mut kept: Vec<Suite> = Vec::new();
    for suite in suites {
        let is_repeated = kept.iter().any(|earlier| earlier.cases == suite.cases);
        if !suite.cases.is_empty() && !is_repeated {
            kept.push(suite);
        }
    }
    kept
}
