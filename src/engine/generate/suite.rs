//! The tests of a contest problem: how their cases are drawn, and picked from those drawn.
//!
//! A *pool* is many cases at known depths, from which several suites are picked. A case's *depth*
//! is its optimal steps. The *sample* is the suite that the problem's statement shows.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Recipe;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Boards, Puzzle};
use crate::engine::solver::Solver;

#[derive(Clone)]
pub(crate) struct TestCase {
    pub(crate) puzzle: Puzzle,
    /// Its board, as tile numbers.
    pub(crate) tiles: Vec<u32>,
    /// Its optimal steps, if it was drawn at a depth.
    pub(super) steps: Option<u32>,
}

impl TestCase {
    /// The cells that its blanks are on.
    pub(super) fn blanks(&self) -> Vec<usize> {
        (0..self.tiles.len())
            .filter(|&cell| self.tiles[cell] == 0)
            .collect()
    }
}

/// Two cases are the same test if they have the same board.
impl PartialEq for TestCase {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

/// Cases that are chosen to catch one kind of wrong program. A problem's first suite is its sample.
pub(crate) struct Suite {
    pub(crate) name: &'static str,
    pub(crate) cases: Vec<TestCase>,
}

impl Suite {
    pub(super) fn new(name: &'static str, cases: Vec<TestCase>) -> Self {
        Self { name, cases }
    }
}

/// Draws cases, each time with a new seed. A problem's tests are released output, so its draws
/// must keep their order, even those of no cases.
pub(crate) struct SuiteBuilder<'a> {
    seed: u64,
    /// How many cases the suite that is called `random` has.
    pub(super) random_count: u64,
    solver: &'a Solver,
    observer: &'a dyn Observer,
    /// How many draws have been made.
    draws: u64,
}

impl<'a> SuiteBuilder<'a> {
    pub(crate) fn new(
        seed: u64,
        random_count: u64,
        solver: &'a Solver,
        observer: &'a dyn Observer,
    ) -> Self {
        Self {
            seed,
            random_count,
            solver,
            observer,
            draws: 0,
        }
    }

    /// Uniform boards that are all solvable.
    pub(super) fn draw_solvable(&mut self, puzzle: &Puzzle, count: u64) -> Result<Vec<TestCase>> {
        self.draw_uniform(puzzle, count, 0.0)
    }

    /// Uniform boards that are all unsolvable.
    pub(super) fn draw_unsolvable(&mut self, puzzle: &Puzzle, count: u64) -> Result<Vec<TestCase>> {
        self.draw_uniform(puzzle, count, 1.0)
    }

    /// Uniform boards of which half are solvable.
    pub(super) fn draw_mixed(&mut self, puzzle: &Puzzle, count: u64) -> Result<Vec<TestCase>> {
        self.draw_uniform(puzzle, count, 0.5)
    }

    fn draw_uniform(
        &mut self,
        puzzle: &Puzzle,
        count: u64,
        unsolvable: f64,
    ) -> Result<Vec<TestCase>> {
        self.draw(Recipe {
            unsolvable,
            ..Recipe::new(puzzle.clone(), count)
        })
    }

    /// The cases of a recipe, with the next seed in place of its own.
    pub(super) fn draw(&mut self, mut recipe: Recipe) -> Result<Vec<TestCase>> {
        self.draws += 1;
        // The factor spreads out the problems' seeds, so that neighbouring ones share no draws.
        recipe.seed = self.seed.wrapping_mul(0x1_0001).wrapping_add(self.draws);
        // A seed gives the same tests in every release, whatever a recipe's defaults become.
        recipe.disguise = Some(false);
        recipe.takes_lowest_depths = true;
        let made = recipe.generate(self.solver, &Boards::new(), self.observer)?;
        let puzzle = &recipe.puzzle;
        let mut cases = Vec::new();
        for (labels, steps) in made.tiles.chunks(puzzle.cells()).zip(made.steps) {
            let tiles = puzzle.numbers_of(labels);
            cases.push(TestCase {
                puzzle: puzzle.clone(),
                tiles: tiles.expect("a generated board is valid"),
                steps,
            });
        }
        Ok(cases)
    }

    /// The suite that is called `random`, as the first cases of a `pool`.
    pub(super) fn random_suite_from(&self, pool: &[TestCase]) -> Suite {
        let cases = pool.iter().take(self.random_count as usize);
        Suite::new("random", cases.cloned().collect())
    }
}

/// Groups the cases by their `key`, and gives the first `each` different cases of every group. The
/// groups are in the order of their keys.
pub(super) fn some_of_each<K: Ord>(
    cases: &[TestCase],
    each: usize,
    key: impl Fn(&TestCase) -> K,
) -> Vec<TestCase> {
    let mut groups: BTreeMap<K, Vec<TestCase>> = BTreeMap::new();
    for case in cases {
        let group = groups.entry(key(case)).or_default();
        if group.len() < each && !group.contains(case) {
            group.push(case.clone());
        }
    }
    groups.into_values().flatten().collect()
}

/// The first `each` different cases at each of these depths.
pub(super) fn at_depths(
    cases: &[TestCase],
    depths: RangeInclusive<u32>,
    each: usize,
) -> Vec<TestCase> {
    let mut cases = some_of_each(cases, each, |case| case.steps);
    cases.retain(|case| case.steps.is_some_and(|steps| depths.contains(&steps)));
    cases
}

/// One case for each placing of the blanks that the cases have. It is the first with that placing.
pub(super) fn one_for_each_blank_cell(cases: &[TestCase]) -> Vec<TestCase> {
    some_of_each(cases, 1, TestCase::blanks)
}

/// The sample and the suites that follow it, in any problem that asks for solutions. The `pool`
/// has cases at every depth up to `deepest`. The sample ends with `last_sample`, if there is one.
pub(super) fn opening_suites(
    pool: &[TestCase],
    deepest: u32,
    last_sample: Option<&TestCase>,
) -> Vec<Suite> {
    let easy = deepest.min(2);
    let mut sample = at_depths(pool, easy..=easy, 1);
    sample.extend(at_depths(pool, 5..=5, 1));
    if let Some(case) = last_sample {
        sample.push(case.clone());
    }
    vec![
        Suite::new("sample", sample),
        Suite::new("solved", at_depths(pool, 0..=0, 1)),
        Suite::new("one-step", at_depths(pool, 1..=1, 4)),
        Suite::new("every-depth", at_depths(pool, 0..=deepest, 2)),
    ]
}
