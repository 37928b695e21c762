//! The cases of a judge's test set, chosen to catch wrong programs.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Recipe;
use crate::{Boards, Goal, Observer, Puzzle, Result, Shape, Solver};

/// What a judge's problem needs of its tests.
#[derive(Clone, Copy)]
pub(crate) enum TestPlan {
    /// Eleven-puzzle boards on both sides of a limit on the steps.
    Eleven { limit: u32 },
    /// Square boards at every depth to `deepest`, chosen from this many drawn, and unsolvable ones.
    Moves { side: usize, deepest: u32, drawn_per_depth: u64 },
    /// 3x3 boards with the blank on every cell.
    Farthest,
    /// Solvable and unsolvable squares of up to `max_side` a side.
    Solvable { max_side: usize },
}

impl TestPlan {
    /// The suites for a seed. The one called `random` has `random_count` cases.
    pub(crate) fn suites(
        self,
        seed: u64,
        random_count: u64,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Vec<Suite>> {
        let mut builder = SuiteBuilder { seed, random_count, solver, observer, draws: 0 };
        match self {
            Self::Eleven { limit } => builder.eleven(limit),
            Self::Moves { side, deepest, drawn_per_depth } => {
                builder.with_moves(&square(side)?, deepest, drawn_per_depth)
            }
            Self::Farthest => builder.farthest(),
            Self::Solvable { max_side } => builder.solvable(max_side),
        }
    }
}

#[derive(Clone)]
pub(crate) struct TestCase {
    pub(crate) puzzle: Puzzle,
    pub(crate) tiles: Vec<u32>,
    steps: Option<u32>,
}

/// A name and its cases. The first suite of a package is its sample.
pub(crate) type Suite = (&'static str, Vec<TestCase>);

/// Draws cases, each time with a new seed.
struct SuiteBuilder<'a> {
    seed: u64,
    random_count: u64,
    solver: &'a Solver,
    observer: &'a dyn Observer,
    draws: u64,
}

fn square(side: usize) -> Result<Puzzle> {
    Ok(Puzzle::new(Shape::rectangle(side, side)?, &Goal::Usual)?)
}

/// The goal after `change`.
fn altered(puzzle: &Puzzle, change: impl FnOnce(&mut [u32])) -> TestCase {
    let mut tiles = puzzle.goal_numbers().to_vec();
    change(&mut tiles);
    TestCase { puzzle: puzzle.clone(), tiles, steps: None }
}

/// The solved board, each one-step board, and the unsolvable one that looks most like the goal.
fn nearly_solved(puzzle: &Puzzle) -> Vec<TestCase> {
    let (last, side) = (puzzle.cells() - 1, puzzle.shape().cols());
    let swaps = [(0, 0), (last, last - 1), (last, last - side), (last - 1, last - 2)];
    swaps.map(|(one, other)| altered(puzzle, |tiles| tiles.swap(one, other))).into()
}

/// The first `each` of the cases that share a key, in the order of the keys.
fn some_of_each<K: Ord>(cases: &[TestCase], each: usize, key: impl Fn(&TestCase) -> K) -> Vec<TestCase> {
    let mut groups: BTreeMap<K, Vec<TestCase>> = BTreeMap::new();
    for case in cases {
        let group = groups.entry(key(case)).or_default();
        if group.len() < each && group.iter().all(|other| other.tiles != case.tiles) {
            group.push(case.clone());
        }
    }
    groups.into_values().flatten().collect()
}

fn blanks(case: &TestCase) -> Vec<usize> {
    (0..case.tiles.len()).filter(|&cell| case.tiles[cell] == 0).collect()
}

impl SuiteBuilder<'_> {
    fn draw(
        &mut self,
        puzzle: &Puzzle,
        count: u64,
        depth: Option<RangeInclusive<u32>>,
        unsolvable: f64,
    ) -> Result<Vec<TestCase>> {
        self.draws += 1;
        let seed = self.seed.wrapping_mul(1 << 16 | 1).wrapping_add(self.draws);
        let recipe =
            Recipe { seed, depth, unsolvable, time_limit: None, ..Recipe::new(puzzle.clone(), count) };
        let made = recipe.generate(self.solver, &Boards::new(), self.observer)?;
        let case =
            |(tiles, steps): (&[u32], _)| TestCase { puzzle: puzzle.clone(), tiles: tiles.into(), steps };
        Ok(made.tiles.chunks(puzzle.cells()).zip(made.steps).map(case).collect())
    }

    /// Suites by depth up to `deepest`, and all the boards that they were chosen from. The suite of
    /// the deepest boards is called `deepest_name`, and the sample ends with `last_samples`.
    fn by_depth(
        &mut self,
        puzzle: &Puzzle,
        deepest: u32,
        each: u64,
        deepest_name: &'static str,
        last_samples: &[TestCase],
    ) -> Result<(Vec<Suite>, Vec<TestCase>)> {
        let pool = self.draw(puzzle, each * u64::from(deepest + 1), Some(0..=deepest), 0.0)?;
        let at = |depths: RangeInclusive<u32>, each| {
            let mut cases = some_of_each(&pool, each, |case| case.steps);
            cases.retain(|case| case.steps.is_some_and(|steps| depths.contains(&steps)));
            cases
        };
        let suites = vec![
            ("sample", [at(2..=2, 1), at(5..=5, 1), last_samples.into()].concat()),
            ("solved", at(0..=0, 1)),
            ("one-step", at(1..=1, 4)),
            ("every-depth", at(0..=deepest, 2)),
            (deepest_name, at(deepest - 2..=deepest, 8)),
        ];
        Ok((suites, pool))
    }

    fn eleven(&mut self, limit: u32) -> Result<Vec<Suite>> {
        let puzzle = Puzzle::eleven();
        let far = self.draw(&puzzle, 11, None, 0.0)?;
        let each = self.random_count.div_ceil(limit.into()).max(500);
        let (mut suites, mut pool) = self.by_depth(&puzzle, limit + 1, each, "step-limit", &far[..1])?;
        let random = pool.iter().take(self.random_count as usize).cloned().collect();
        pool.retain(|case| case.steps <= Some(limit));
        suites.extend([
            ("each-blank-cell", some_of_each(&pool, 1, blanks)),
            ("far", far[1..].into()),
            ("random", random),
        ]);
        Ok(suites)
    }

    fn with_moves(&mut self, puzzle: &Puzzle, deepest: u32, each: u64) -> Result<Vec<Suite>> {
        let unsolvable = self.draw(puzzle, 400, None, 1.0)?;
        let (mut suites, pool) = self.by_depth(puzzle, deepest, each, "deepest", &unsolvable[..1])?;
        suites.extend([
            ("each-blank-cell", some_of_each(&pool, 1, blanks)),
            ("unsolvable", some_of_each(&unsolvable[1..], 1, blanks)),
            ("nearly-solved", nearly_solved(puzzle)),
            ("random", self.draw(puzzle, self.random_count, Some(deepest / 2..=deepest - 2), 0.25)?),
        ]);
        Ok(suites)
    }

    /// The question has no goal, so boards of both parities are fair.
    fn farthest(&mut self) -> Result<Vec<Suite>> {
        let puzzle = square(3)?;
        Ok(vec![
            ("sample", self.draw(&puzzle, 1, None, 0.0)?),
            ("nearly-solved", nearly_solved(&puzzle)),
            ("each-blank-cell", some_of_each(&self.draw(&puzzle, 400, None, 0.0)?, 1, blanks)),
            ("other-parity", some_of_each(&self.draw(&puzzle, 400, None, 1.0)?, 1, blanks)),
            ("random", self.draw(&puzzle, self.random_count, None, 0.5)?),
        ])
    }

    fn solvable(&mut self, max_side: usize) -> Result<Vec<Suite>> {
        let mut sized = |sides: &mut dyn Iterator<Item = usize>, count| {
            let drawn = sides.map(|side| self.draw(&square(side)?, count, None, 0.5));
            drawn.collect::<Result<Vec<_>>>().map(|cases| cases.concat())
        };
        let kind =
            |case: &TestCase| (case.tiles.len(), blanks(case), case.puzzle.can_reach_goal(&case.tiles));
        let mut suites = vec![
            ("sample", sized(&mut (2..=3), 2)?),
            ("smallest", some_of_each(&sized(&mut (2..=2), 600)?, 3, kind)),
            ("each-blank-cell", some_of_each(&sized(&mut (3..=6), 2000)?, 1, kind)),
            ("odd-sizes", sized(&mut (3..50).step_by(2), 2)?),
            ("even-sizes", sized(&mut (2..=50).step_by(2), 2)?),
            ("largest", sized(&mut (max_side - 1..=max_side), 4)?),
        ];
        let small: Vec<Puzzle> = (2..10).map(square).collect::<Result<_>>()?;
        let largest = [square(max_side - 1)?, square(max_side)?];
        suites.extend([
            ("nearly-solved", small.iter().flat_map(nearly_solved).collect()),
            ("largest-nearly-solved", largest.iter().flat_map(nearly_solved).collect()),
            // These have more inversions than a signed 32-bit counter holds.
            ("largest-reversed", largest.iter().map(|puzzle| altered(puzzle, <[u32]>::reverse)).collect()),
            ("random", self.draw(&square(10)?, self.random_count, None, 0.5)?),
        ]);
        Ok(suites)
    }
}
