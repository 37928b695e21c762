//! The cases of a judge's test set, chosen to catch wrong programs.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Recipe;
use crate::base::{Error, Observer, Result};
use crate::engine::puzzle::{Boards, Goal, Puzzle, Shape};
use crate::engine::solver::Solver;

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

/// A puzzle of up to this many solvable boards is tested at every depth. A package's solution searches it whole.
const MAX_SEARCHED_WHOLE: f64 = 200_000.0;
/// Without a limit on the steps, any other is tested up to these depths, with one blank and with several.
const USUAL_DEPTHS: [u32; 2] = [30, 16];
/// The most cases of a suite that is not the random one.
const MAX_CHOSEN: usize = 200;

/// The suites of a problem that asks for the fewest steps on any puzzle, and the most steps that a solvable case
/// needs unless there is a limit. No two are the same. Unless it `may_lack_solution`, every case is solvable.
pub(crate) fn own_suites(
    puzzle: &Puzzle,
    (max_steps, may_lack_solution): (Option<u32>, bool),
    (seed, random_count): (u64, u64),
    solver: &Solver,
    observer: &dyn Observer,
) -> Result<(Vec<Suite>, Option<u32>)> {
    let mut builder = SuiteBuilder {
        seed,
        random_count,
        solver,
        observer,
        draws: 0,
    };
    let is_small = puzzle.solvable_boards() <= MAX_SEARCHED_WHOLE;
    let usual = if is_small {
        1000
    } else {
        USUAL_DEPTHS[usize::from(puzzle.blanks() > 1)]
    };
    let deepest = max_steps.map_or(usual, |limit| limit.saturating_add(2));
    let count = (u64::from(deepest) + 1) * 12 + random_count;
    let recipe = Recipe {
        depths: (0..=deepest.min(super::MAX_DEPTH + 1)).collect(),
        unique: true,
        at_most: true,
        ..Recipe::new(puzzle.clone(), count)
    };
    let pool = builder.make(recipe)?;
    let deepest = pool.iter().filter_map(|case| case.steps).max().unwrap_or(0);

    // Only then can the package's solution tell in good time that there is none.
    let can_deny =
        is_small || max_steps.is_some() || (puzzle.blanks() == 1 && puzzle.shape().is_rectangle());
    let has_unsolvable = may_lack_solution && can_deny && !puzzle.is_always_solvable();
    let unsolvable = builder.draw(puzzle, if has_unsolvable { 12 } else { 0 }, None, 1.0)?;
    let far = builder.draw(puzzle, if max_steps.is_some() { 10 } else { 0 }, None, 0.0)?;
    let beyond = unsolvable.first().or(pool
        .iter()
        .find(|case| max_steps.is_some() && case.steps > max_steps));
    let at = |depths: RangeInclusive<u32>, each| at_depths(&pool, depths, each);
    let all = [
        (
            "sample",
            [
                at(deepest.min(2)..=deepest.min(2), 1),
                at(5..=5, 1),
                beyond.into_iter().cloned().collect(),
            ]
            .concat(),
        ),
        ("solved", at(0..=0, 1)),
        ("one-step", at(1..=1, 4)),
        ("every-depth", at(0..=deepest, 2)),
        (
            if max_steps.is_some() {
                "step-limit"
            } else {
                "deepest"
            },
            at(deepest.saturating_sub(3)..=deepest, 8),
        ),
        (
            "each-blank-cell",
            some_of_each(&pool, 1, blanks)
                .into_iter()
                .take(MAX_CHOSEN)
                .collect(),
        ),
        ("unsolvable", unsolvable),
        ("far", far),
        (
            "random",
            pool.iter().take(random_count as usize).cloned().collect(),
        ),
    ];
    let mut suites = Vec::<Suite>::new();
    for (name, cases) in all {
        if !cases.is_empty() && suites.iter().all(|(_, other)| *other != cases) {
            suites.push((name, cases));
        }
    }
    if suites.len() < 2 {
        return Err(Error::Usage(format!(
            "{} has too few boards for a sample and a secret test",
            puzzle.shape()
        )));
    }
    Ok((suites, max_steps.is_none().then_some(deepest)))
}

impl TestPlan {
    /// The longest side of a square, if each case has a size of its own.
    pub(crate) fn max_side(self) -> usize {
        if let Self::Solvable { max_side } = self {
            max_side
        } else {
            0
        }
    }

    /// The most steps that a solvable case needs, if a statement should promise that.
    pub(crate) fn deepest(self) -> Option<u32> {
        if let Self::Moves { deepest, .. } = self {
            Some(deepest)
        } else {
            None
        }
    }

    /// The suites for a seed. The one called `random` has `random_count` cases.
    pub(crate) fn suites(
        self,
        seed: u64,
        random_count: u64,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Vec<Suite>> {
        let mut builder = SuiteBuilder {
            seed,
            random_count,
            solver,
            observer,
            draws: 0,
        };
        match self {
            Self::Eleven { limit } => builder.eleven(limit),
            Self::Moves {
                side,
                deepest,
                drawn_per_depth,
            } => builder.with_moves(&square(side)?, deepest, drawn_per_depth),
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

impl PartialEq for TestCase {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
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
    TestCase {
        puzzle: puzzle.clone(),
        tiles,
        steps: None,
    }
}

/// The solved board, each one-step board, and the unsolvable one that looks most like the goal.
fn nearly_solved(puzzle: &Puzzle) -> Vec<TestCase> {
    let (last, side) = (puzzle.cells() - 1, puzzle.shape().cols());
    let swaps = [
        (0, 0),
        (last, last - 1),
        (last, last - side),
        (last - 1, last - 2),
    ];
    swaps
        .map(|(one, other)| altered(puzzle, |tiles| tiles.swap(one, other)))
        .into()
}

/// The first `each` of the cases that share a key, in the order of the keys.
fn some_of_each<K: Ord>(
    cases: &[TestCase],
    each: usize,
    key: impl Fn(&TestCase) -> K,
) -> Vec<TestCase> {
    let mut groups: BTreeMap<K, Vec<TestCase>> = BTreeMap::new();
    for case in cases {
        let group = groups.entry(key(case)).or_default();
        if group.len() < each && group.iter().all(|other| other.tiles != case.tiles) {
            group.push(case.clone());
        }
    }
    groups.into_values().flatten().collect()
}

/// The first `each` of the cases at each of these depths.
fn at_depths(cases: &[TestCase], depths: RangeInclusive<u32>, each: usize) -> Vec<TestCase> {
    let mut cases = some_of_each(cases, each, |case| case.steps);
    cases.retain(|case| case.steps.is_some_and(|steps| depths.contains(&steps)));
    cases
}

fn blanks(case: &TestCase) -> Vec<usize> {
    (0..case.tiles.len())
        .filter(|&cell| case.tiles[cell] == 0)
        .collect()
}

impl SuiteBuilder<'_> {
    fn draw(
        &mut self,
        puzzle: &Puzzle,
        count: u64,
        depth: Option<RangeInclusive<u32>>,
        unsolvable: f64,
    ) -> Result<Vec<TestCase>> {
        self.make(Recipe {
            depths: depth.into_iter().flatten().collect(),
            unsolvable,
            time_limit: None,
            ..Recipe::new(puzzle.clone(), count)
        })
    }

    fn make(&mut self, mut recipe: Recipe) -> Result<Vec<TestCase>> {
        self.draws += 1;
        recipe.seed = self.seed.wrapping_mul(1 << 16 | 1).wrapping_add(self.draws);
        // A seed gives a package the same tests in every release, whatever a recipe's defaults become.
        recipe.disguise = Some(false);
        recipe.takes_lowest_depths = true;
        let (made, puzzle) = (
            recipe.generate(self.solver, &Boards::new(), self.observer)?,
            &recipe.puzzle,
        );
        let case = |(labels, steps): (&[u32], _)| {
            let tiles = puzzle
                .numbers_of(labels)
                .expect("a generated board is valid");
            TestCase {
                puzzle: puzzle.clone(),
                tiles,
                steps,
            }
        };
        Ok(made
            .tiles
            .chunks(puzzle.cells())
            .zip(made.steps)
            .map(case)
            .collect())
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
        let pool = self.draw(
            puzzle,
            each * u64::from(deepest + 1),
            Some(0..=deepest),
            0.0,
        )?;
        let at = |depths: RangeInclusive<u32>, each| at_depths(&pool, depths, each);
        let suites = vec![
            (
                "sample",
                [at(2..=2, 1), at(5..=5, 1), last_samples.into()].concat(),
            ),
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
        let (mut suites, mut pool) =
            self.by_depth(&puzzle, limit + 1, each, "step-limit", &far[..1])?;
        let random = pool
            .iter()
            .take(self.random_count as usize)
            .cloned()
            .collect();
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
        let (mut suites, pool) =
            self.by_depth(puzzle, deepest, each, "deepest", &unsolvable[..1])?;
        suites.extend([
            ("each-blank-cell", some_of_each(&pool, 1, blanks)),
            ("unsolvable", some_of_each(&unsolvable[1..], 1, blanks)),
            ("nearly-solved", nearly_solved(puzzle)),
            (
                "random",
                self.draw(
                    puzzle,
                    self.random_count,
                    Some(deepest / 2..=deepest - 2),
                    0.25,
                )?,
            ),
        ]);
        Ok(suites)
    }

    /// The question has no goal, so boards of both parities are fair.
    fn farthest(&mut self) -> Result<Vec<Suite>> {
        let puzzle = square(3)?;
        Ok(vec![
            ("sample", self.draw(&puzzle, 1, None, 0.0)?),
            ("nearly-solved", nearly_solved(&puzzle)),
            (
                "each-blank-cell",
                some_of_each(&self.draw(&puzzle, 400, None, 0.0)?, 1, blanks),
            ),
            (
                "other-parity",
                some_of_each(&self.draw(&puzzle, 400, None, 1.0)?, 1, blanks),
            ),
            ("random", self.draw(&puzzle, self.random_count, None, 0.5)?),
        ])
    }

    fn solvable(&mut self, max_side: usize) -> Result<Vec<Suite>> {
        let mut sized = |sides: &mut dyn Iterator<Item = usize>, count| {
            let drawn = sides.map(|side| self.draw(&square(side)?, count, None, 0.5));
            drawn
                .collect::<Result<Vec<_>>>()
                .map(|cases| cases.concat())
        };
        let kind = |case: &TestCase| {
            (
                case.tiles.len(),
                blanks(case),
                case.puzzle.can_reach_goal(&case.tiles),
            )
        };
        let mut suites = vec![
            ("sample", sized(&mut (2..=3), 2)?),
            (
                "smallest",
                some_of_each(&sized(&mut (2..=2), 600)?, 3, kind),
            ),
            (
                "each-blank-cell",
                some_of_each(&sized(&mut (3..=6), 2000)?, 1, kind),
            ),
            ("odd-sizes", sized(&mut (3..50).step_by(2), 2)?),
            ("even-sizes", sized(&mut (2..=50).step_by(2), 2)?),
            ("largest", sized(&mut (max_side - 1..=max_side), 4)?),
        ];
        let small: Vec<Puzzle> = (2..10).map(square).collect::<Result<_>>()?;
        let largest = [square(max_side - 1)?, square(max_side)?];
        suites.extend([
            (
                "nearly-solved",
                small.iter().flat_map(nearly_solved).collect(),
            ),
            (
                "largest-nearly-solved",
                largest.iter().flat_map(nearly_solved).collect(),
            ),
            // These have more inversions than a signed 32-bit counter holds.
            (
                "largest-reversed",
                largest
                    .iter()
                    .map(|puzzle| altered(puzzle, <[u32]>::reverse))
                    .collect(),
            ),
            (
                "random",
                self.draw(&square(10)?, self.random_count, None, 0.5)?,
            ),
        ]);
        Ok(suites)
    }
}
