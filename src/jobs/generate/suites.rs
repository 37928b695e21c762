//! The cases of a judge's test set, chosen to catch wrong programs.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Package, Recipe};
use crate::{Boards, Format, Goal, Observer, Puzzle, Result, Shape, Solver};

/// The largest N of HDU 3600.
const MAX_SIDE: usize = 300;
/// UVa 10181 promises that no solvable case needs more steps.
const FIFTEEN_PROMISE: u32 = 45;

#[derive(Clone)]
pub(super) struct Case {
    pub(super) puzzle: Puzzle,
    pub(super) tiles: Vec<u32>,
    steps: Option<u32>,
}

/// A name and its cases. The first suite of a package is its sample.
pub(super) type Suite = (&'static str, Vec<Case>);

/// Draws cases, each time with a new seed.
pub(super) struct Chooser<'a> {
    package: &'a Package,
    solver: &'a Solver,
    observer: &'a dyn Observer,
    draws: u64,
}

fn square(side: usize) -> Result<Puzzle> {
    Ok(Puzzle::new(Shape::rectangle(side, side)?, &Goal::Usual)?)
}

/// The goal after `change`.
fn altered(puzzle: &Puzzle, change: impl FnOnce(&mut [u32])) -> Case {
    let mut tiles = puzzle.goal_numbers().to_vec();
    change(&mut tiles);
    Case { puzzle: puzzle.clone(), tiles, steps: None }
}

/// The solved board, each one-step board, and the unsolvable one that looks most like the goal.
fn nearly_solved(puzzle: &Puzzle) -> Vec<Case> {
    let (last, side) = (puzzle.cells() - 1, puzzle.shape().cols());
    let swaps = [(0, 0), (last, last - 1), (last, last - side), (last - 1, last - 2)];
    swaps.map(|(one, other)| altered(puzzle, |tiles| tiles.swap(one, other))).into()
}

/// The first `each` of the cases that share a key, in the order of the keys.
fn some_of_each<K: Ord>(cases: &[Case], each: usize, key: impl Fn(&Case) -> K) -> Vec<Case> {
    let mut groups: BTreeMap<K, Vec<Case>> = BTreeMap::new();
    for case in cases {
        let group = groups.entry(key(case)).or_default();
        if group.len() < each && group.iter().all(|other| other.tiles != case.tiles) {
            group.push(case.clone());
        }
    }
    groups.into_values().flatten().collect()
}

fn blanks(case: &Case) -> Vec<usize> {
    (0..case.tiles.len()).filter(|&cell| case.tiles[cell] == 0).collect()
}

impl<'a> Chooser<'a> {
    pub(super) fn new(package: &'a Package, solver: &'a Solver, observer: &'a dyn Observer) -> Self {
        Self { package, solver, observer, draws: 0 }
    }

    pub(super) fn suites(mut self) -> Result<Vec<Suite>> {
        match self.package.format {
            Format::Hdu3095 | Format::Aoj0190 => self.eleven(),
            Format::Uva10085 => self.farthest(),
            Format::Hdu3600 => self.solvable(),
            Format::Uva10181 => self.with_moves(&square(4)?, FIFTEEN_PROMISE, 12),
            _ => self.with_moves(&square(3)?, 31, 40),
        }
    }

    fn draw(
        &mut self,
        puzzle: &Puzzle,
        count: u64,
        depth: Option<RangeInclusive<u32>>,
        unsolvable: f64,
    ) -> Result<Vec<Case>> {
        self.draws += 1;
        let seed = self.package.seed.wrapping_mul(1 << 16 | 1).wrapping_add(self.draws);
        let recipe =
            Recipe { seed, depth, unsolvable, time_limit: None, ..Recipe::new(puzzle.clone(), count) };
        let made = recipe.generate(self.solver, &Boards::new(), self.observer)?;
        let case = |(tiles, steps): (&[u32], _)| Case { puzzle: puzzle.clone(), tiles: tiles.into(), steps };
        Ok(made.tiles.chunks(puzzle.cells()).zip(made.steps).map(case).collect())
    }

    /// Suites by depth up to `deepest`, with the boards of `hardest` in one of their own.
    fn by_depth(
        &mut self,
        puzzle: &Puzzle,
        deepest: u32,
        each: u64,
        hardest: Suite,
    ) -> Result<(Vec<Suite>, Vec<Case>)> {
        let pool = self.draw(puzzle, each * u64::from(deepest + 1), Some(0..=deepest), 0.0)?;
        let at = |depths: RangeInclusive<u32>, each| {
            let mut cases = some_of_each(&pool, each, |case| case.steps);
            cases.retain(|case| case.steps.is_some_and(|steps| depths.contains(&steps)));
            cases
        };
        let suites = vec![
            ("sample", [at(2..=2, 1), at(5..=5, 1), hardest.1].concat()),
            ("solved", at(0..=0, 1)),
            ("one-step", at(1..=1, 4)),
            ("every-depth", at(0..=deepest, 2)),
            (hardest.0, at(deepest - 2..=deepest, 8)),
        ];
        Ok((suites, pool))
    }

    fn eleven(&mut self) -> Result<Vec<Suite>> {
        let (puzzle, limit) = (Puzzle::eleven(), self.package.format.judged_max_steps().unwrap_or_default());
        let far = self.draw(&puzzle, 11, None, 0.0)?;
        let each = self.package.count.div_ceil(limit.into()).max(500);
        let (mut suites, mut pool) =
            self.by_depth(&puzzle, limit + 1, each, ("step-limit", far[..1].into()))?;
        let random = pool.iter().take(self.package.count as usize).cloned().collect();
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
        let (mut suites, pool) = self.by_depth(puzzle, deepest, each, ("deepest", unsolvable[..1].into()))?;
        suites.extend([
            ("each-blank-cell", some_of_each(&pool, 1, blanks)),
            ("unsolvable", some_of_each(&unsolvable[1..], 1, blanks)),
            ("nearly-solved", nearly_solved(puzzle)),
            ("random", self.draw(puzzle, self.package.count, Some(deepest / 2..=deepest - 2), 0.25)?),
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
            ("random", self.draw(&puzzle, self.package.count, None, 0.5)?),
        ])
    }

    fn solvable(&mut self) -> Result<Vec<Suite>> {
        let mut sized = |sides: &mut dyn Iterator<Item = usize>, count| {
            let drawn = sides.map(|side| self.draw(&square(side)?, count, None, 0.5));
            drawn.collect::<Result<Vec<_>>>().map(|cases| cases.concat())
        };
        let kind = |case: &Case| (case.tiles.len(), blanks(case), case.puzzle.can_reach_goal(&case.tiles));
        let mut suites = vec![
            ("sample", sized(&mut (2..=3), 2)?),
            ("smallest", some_of_each(&sized(&mut (2..=2), 600)?, 3, kind)),
            ("each-blank-cell", some_of_each(&sized(&mut (3..=6), 2000)?, 1, kind)),
            ("odd-sizes", sized(&mut (3..50).step_by(2), 2)?),
            ("even-sizes", sized(&mut (2..=50).step_by(2), 2)?),
            ("largest", sized(&mut (MAX_SIDE - 1..=MAX_SIDE), 4)?),
        ];
        let small: Vec<Puzzle> = (2..10).map(square).collect::<Result<_>>()?;
        let largest = [square(MAX_SIDE - 1)?, square(MAX_SIDE)?];
        suites.extend([
            ("nearly-solved", small.iter().flat_map(nearly_solved).collect()),
            ("largest-nearly-solved", largest.iter().flat_map(nearly_solved).collect()),
            // These have more inversions than a signed 32-bit counter holds.
            ("largest-reversed", largest.iter().map(|puzzle| altered(puzzle, <[u32]>::reverse)).collect()),
            ("random", self.draw(&square(10)?, self.package.count, None, 0.5)?),
        ]);
        Ok(suites)
    }
}
