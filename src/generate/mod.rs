//! Seeded cases, made in memory from a recipe.
//!
//! Each case has random streams of its own, keyed by the seed and its number. So the boards are the
//! same however the cases are batched, and a resumed run or a shard can start at any of them. Only
//! `unique` ties a case to those before it.

mod board_set;
mod depths;
mod generator;
mod test_sets;

use std::ops::RangeInclusive;
use std::time::Duration;

pub(crate) use board_set::BoardSet;
pub(crate) use generator::{DrawnBoards, Generator, SHUFFLE_BLOCK};
pub(crate) use test_sets::{TestCase, TestPlan};

use crate::{Boards, Error, Event, Observer, Puzzle, Query, Result, Solver};

/// Which cases to make. They are the same on every machine and in every release.
///
/// ```
/// use slidemill::{Boards, Recipe, Solver};
///
/// let mut recipe = Recipe::new("1 2 3/4 5 6/7 8 0".parse()?, 2);
/// (recipe.depth, recipe.unique) = (Some(31..=31), true);
/// let hardest = recipe.generate(&Solver::default(), &Boards::new(), &())?;
/// assert!(hardest.tiles.chunks(9).any(|board| board == [8, 6, 7, 2, 5, 4, 3, 0, 1]));
/// # Ok::<(), slidemill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// How many boards.
    pub count: u64,
    /// The seed. The default is 0.
    pub seed: u64,
    /// The optimal distances, which get equal shares; `None` for uniform over the solvable boards.
    pub depth: Option<RangeInclusive<u32>>,
    /// Whether no board may come twice.
    pub unique: bool,
    /// The share of the boards, from 0 to 1, that are uniform over the unsolvable ones.
    pub unsolvable: f64,
    /// How long the search for one board of a given depth may take before it is an error. The default is
    /// a minute.
    pub time_limit: Option<Duration>,
}

/// The boards of a [`Recipe`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated {
    /// Board after board, each as its tiles in reading order.
    pub tiles: Vec<u32>,
    /// Each board's optimal steps, if it was drawn at a depth.
    pub steps: Vec<Option<u32>>,
}

impl Recipe {
    /// A recipe for `count` boards, uniform over the solvable ones.
    pub fn new(puzzle: Puzzle, count: u64) -> Self {
        let time_limit = Query::default().time_limit;
        Self { puzzle, count, seed: 0, depth: None, unique: false, unsolvable: 0.0, time_limit }
    }

    /// Reads `D`, or `A..B` with both ends included.
    pub fn parse_depth(text: &str) -> Result<RangeInclusive<u32>> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        match (first.trim().parse(), last.trim_start_matches('=').trim().parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
            _ => Err(Error::Usage(format!("{text:?} is not a depth: write D, or A..B with A at most B"))),
        }
    }

    /// Makes the boards, none of which is in `exclude`.
    pub fn generate(&self, solver: &Solver, exclude: &Boards, observer: &dyn Observer) -> Result<Generated> {
        if let Some(fault) = exclude.iter().find_map(Result::err) {
            return Err(Error::Usage(format!("a board to exclude is invalid: {}", fault.cause)));
        }
        let mut excluded = BoardSet::default();
        excluded.add(&self.puzzle, exclude);
        let generator = Generator::new(self, solver, excluded, observer)?;
        let (mut made, mut seen) = (Generated::default(), generator.unique_set()?);
        let cases = usize::try_from(self.count).unwrap_or(usize::MAX);
        let room = made.tiles.try_reserve_exact(cases.saturating_mul(self.puzzle.cells()));
        room.and(made.steps.try_reserve_exact(cases))
            .map_err(|_| Error::System(format!("memory for {cases} boards")))?;
        for cases in generator.batches(0, 1) {
            let batch = generator.generate(&cases, seen.as_mut(), observer)?;
            made.tiles.extend(batch.tiles.iter().map(|&tile| self.puzzle.label(tile)));
            made.steps.extend(batch.steps);
            observer.notice(Event::Progress { cases: made.steps.len() as u64, expected: Some(self.count) });
        }
        Ok(made)
    }
}
