//! The tests of each judge's problem, chosen to catch wrong programs.
//!
//! A *pool* is many boards at each depth, or number of optimal steps, from which several suites are
//! picked. The tests are released output, so the counts here and the order of the draws must not
//! change.

use std::ops::RangeInclusive;

use super::Recipe;
use super::suite::{
    Suite, SuiteBuilder, TestCase, at_depths, one_for_each_blank_cell, opening_suites, some_of_each,
};
use crate::base::Result;
use crate::engine::puzzle::{Goal, Puzzle, Shape};

/// This many uniform boards all but surely have the blank on every cell of a small square.
const ENOUGH_FOR_EACH_CELL: u64 = 400;

/// What a judge's problem needs of its tests.
#[derive(Clone, Copy)]
pub(crate) enum TestPlan {
    /// Eleven-puzzle boards on both sides of a limit on the steps.
    Eleven { limit: u32 },
    /// Square boards at every depth to `deepest`, chosen from this many drawn, and unsolvable ones.
    Moves {
        side: usize,
        deepest: u32,
        drawn_per_depth: u64,
    },
    /// 3x3 boards with the blank on every cell.
    Farthest,
    /// Solvable and unsolvable squares of up to `max_side` a side.
    Solvable { max_side: usize },
}

impl TestPlan {
    /// The longest side of a square, or 0 unless each case has a size of its own.
    pub(crate) fn max_side(self) -> usize {
        match self {
            Self::Solvable { max_side } => max_side,
            _ => 0,
        }
    }

    /// The most steps that a solvable case needs, if a statement should promise that.
    pub(crate) fn deepest(self) -> Option<u32> {
        match self {
            Self::Moves { deepest, .. } => Some(deepest),
            _ => None,
        }
    }

    pub(crate) fn suites(self, mut builder: SuiteBuilder) -> Result<Vec<Suite>> {
        match self {
            Self::Eleven { limit } => eleven_suites(&mut builder, limit),
            Self::Moves {
                side,
                deepest,
                drawn_per_depth,
            } => moves_suites(&mut builder, &square(side)?, deepest, drawn_per_depth),
            Self::Farthest => farthest_suites(&mut builder),
            Self::Solvable { max_side } => solvable_suites(&mut builder, max_side),
        }
    }
}

/// The suites of an eleven-puzzle problem, in which a board that needs more than `limit` steps
/// counts as having no solution.
fn eleven_suites(builder: &mut SuiteBuilder, limit: u32) -> Result<Vec<Suite>> {
    let puzzle = Puzzle::eleven();
    let deepest = limit + 1;
    // Uniform boards are nearly always far beyond the limit. One is for the sample, and ten are a
    // suite.
    let far = builder.draw_solvable(&puzzle, 11)?;
    let drawn_per_depth = builder.random_count.div_ceil(limit.into()).max(500);
    let pool = builder.draw(recipe_of_pool(&puzzle, deepest, drawn_per_depth))?;
    let mut within_limit = pool.clone();
    within_limit.retain(|case| case.steps <= Some(limit));

    let mut suites = opening_suites(&pool, deepest, Some(&far[0]));
    suites.extend([
        Suite::new("step-limit", at_depths(&pool, deepest - 2..=deepest, 8)),
        Suite::new("each-blank-cell", one_for_each_blank_cell(&within_limit)),
        Suite::new("far", far[1..].to_vec()),
        builder.random_suite_from(&pool),
    ]);
    Ok(suites)
}

/// The suites of a problem that asks for the moves, and whose solvable boards need at most
/// `deepest` steps.
fn moves_suites(
    builder: &mut SuiteBuilder,
    puzzle: &Puzzle,
    deepest: u32,
    drawn_per_depth: u64,
) -> Result<Vec<Suite>> {
    let unsolvable = builder.draw_unsolvable(puzzle, ENOUGH_FOR_EACH_CELL)?;
    let pool = builder.draw(recipe_of_pool(puzzle, deepest, drawn_per_depth))?;
    let mut recipe = recipe_at_depths(puzzle, builder.random_count, deepest / 2..=deepest - 2);
    recipe.unsolvable = 0.25;
    let random = builder.draw(recipe)?;

    let mut suites = opening_suites(&pool, deepest, Some(&unsolvable[0]));
    suites.extend([
        Suite::new("deepest", at_depths(&pool, deepest - 2..=deepest, 8)),
        Suite::new("each-blank-cell", one_for_each_blank_cell(&pool)),
        Suite::new("unsolvable", one_for_each_blank_cell(&unsolvable[1..])),
        Suite::new("nearly-solved", nearly_solved(puzzle)),
        Suite::new("random", random),
    ]);
    Ok(suites)
}

/// The suites of the problem that asks for a most distant board. That question has no goal, so
/// boards of both parities are fair.
fn farthest_suites(builder: &mut SuiteBuilder) -> Result<Vec<Suite>> {
    let puzzle = square(3)?;
    let sample = builder.draw_solvable(&puzzle, 1)?;
    let usual_parity = builder.draw_solvable(&puzzle, ENOUGH_FOR_EACH_CELL)?;
    let other_parity = builder.draw_unsolvable(&puzzle, ENOUGH_FOR_EACH_CELL)?;
    let random = builder.draw_mixed(&puzzle, builder.random_count)?;
    Ok(vec![
        Suite::new("sample", sample),
        Suite::new("nearly-solved", nearly_solved(&puzzle)),
        Suite::new("each-blank-cell", one_for_each_blank_cell(&usual_parity)),
        Suite::new("other-parity", one_for_each_blank_cell(&other_parity)),
        Suite::new("random", random),
    ])
}

/// The suites of a problem that asks only whether a square board is solvable.
fn solvable_suites(builder: &mut SuiteBuilder, max_side: usize) -> Result<Vec<Suite>> {
    let sample = draw_squares(builder, 2..=3, 2)?;
    let smallest = draw_squares(builder, 2..=2, 600)?;
    let small = draw_squares(builder, 3..=6, 2000)?;
    let odd_sizes = draw_squares(builder, (3..50).step_by(2), 2)?;
    let even_sizes = draw_squares(builder, (2..=50).step_by(2), 2)?;
    let largest = draw_squares(builder, max_side - 1..=max_side, 4)?;
    let random = builder.draw_mixed(&square(10)?, builder.random_count)?;

    let mut small_nearly_solved = Vec::new();
    for side in 2..10 {
        small_nearly_solved.extend(nearly_solved(&square(side)?));
    }
    let mut largest_nearly_solved = Vec::new();
    let mut largest_reversed = Vec::new();
    for side in max_side - 1..=max_side {
        let puzzle = square(side)?;
        largest_nearly_solved.extend(nearly_solved(&puzzle));
        // This has more inversions than a signed 32-bit counter holds.
        let mut reversed = solved(&puzzle);
        reversed.tiles.reverse();
        largest_reversed.push(reversed);
    }
    Ok(vec![
        Suite::new("sample", sample),
        Suite::new("smallest", some_of_each(&smallest, 3, parity_class)),
        Suite::new("each-blank-cell", some_of_each(&small, 1, parity_class)),
        Suite::new("odd-sizes", odd_sizes),
        Suite::new("even-sizes", even_sizes),
        Suite::new("largest", largest),
        Suite::new("nearly-solved", small_nearly_solved),
        Suite::new("largest-nearly-solved", largest_nearly_solved),
        Suite::new("largest-reversed", largest_reversed),
        Suite::new("random", random),
    ])
}

/// All that a rule of parity may depend on: a case's size, its blank, and whether it is solvable.
fn parity_class(case: &TestCase) -> (usize, Vec<usize>, bool) {
    let is_solvable = case.puzzle.can_reach_goal(&case.tiles);
    (case.tiles.len(), case.blanks(), is_solvable)
}

/// For each of the `sides`, `count` square boards of which half are solvable.
fn draw_squares(
    builder: &mut SuiteBuilder,
    sides: impl Iterator<Item = usize>,
    count: u64,
) -> Result<Vec<TestCase>> {
    let mut cases = Vec::new();
    for side in sides {
        cases.extend(builder.draw_mixed(&square(side)?, count)?);
    }
    Ok(cases)
}

/// So many boards at every depth up to `deepest`, for suites to be picked from.
fn recipe_of_pool(puzzle: &Puzzle, deepest: u32, per_depth: u64) -> Recipe {
    recipe_at_depths(puzzle, per_depth * u64::from(deepest + 1), 0..=deepest)
}

/// A judge's depths are known to be within reach, so their searches get no time limit.
fn recipe_at_depths(puzzle: &Puzzle, count: u64, depths: RangeInclusive<u32>) -> Recipe {
    Recipe {
        depths: depths.collect(),
        time_limit: None,
        ..Recipe::new(puzzle.clone(), count)
    }
}

fn square(side: usize) -> Result<Puzzle> {
    Ok(Puzzle::new(Shape::rectangle(side, side)?, &Goal::Usual)?)
}

fn solved(puzzle: &Puzzle) -> TestCase {
    TestCase {
        puzzle: puzzle.clone(),
        tiles: puzzle.goal_numbers().to_vec(),
        steps: None,
    }
}

/// The solved board, each one-step board, and the unsolvable one that looks most like the goal.
fn nearly_solved(puzzle: &Puzzle) -> Vec<TestCase> {
    let last = puzzle.cells() - 1;
    let above_last = last - puzzle.shape().cols();
    let mut cases = vec![solved(puzzle)];
    // The blank is on the last cell. Two swaps move it left and up, and the third swaps two tiles.
    for (one, other) in [(last, last - 1), (last, above_last), (last - 1, last - 2)] {
        let mut case = solved(puzzle);
        case.tiles.swap(one, other);
        cases.push(case);
    }
    cases
}
