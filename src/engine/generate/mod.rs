//! Seeded cases, made in memory from a recipe.
//!
//! Each case has random streams of its own, keyed by the seed and its number. So the boards are the
//! same however the cases are batched, and a resumed run or a shard can start at any of them. Only
//! `unique` ties a case to those before it.

mod board_set;
mod depths;
mod drawn;
mod generator;
mod shares;
mod stated_goal;
mod supply;
mod test_sets;

use std::time::Duration;

pub(crate) use board_set::BoardSet;

pub(crate) use drawn::{DrawnBoards, Ids};
pub(crate) use generator::{Generator, SHUFFLE_BLOCK};
pub(crate) use stated_goal::{drawing, named_goal, rows_give_the_shape};
pub(crate) use test_sets::{Suite, TestCase, TestPlan, own_suites};

use crate::base::{Error, Event, Observer, Result};
use crate::engine::puzzle::{Boards, Puzzle};
use crate::engine::solver::{Query, Solver};

/// No search reaches this depth.
const MAX_DEPTH: u32 = 10_000;

/// Which cases to make. They are the same on every machine and in every release.
///
/// ```
/// use slidemill::{Boards, Recipe, Solver};
///
/// let mut recipe = Recipe::new("1 2 3/4 5 6/7 8 0".parse()?, 2);
/// recipe.depths = vec![31];
/// recipe.unique = true;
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
    /// The optimal distances, which get equal shares. With none, the boards are uniform over the solvable ones.
    /// If there are more depths than solvable boards, the seed chooses among them.
    pub depths: Vec<u32>,
    /// Instead of depths, the numbers of random moves from the goal, which get equal shares. These need no
    /// search, so they work at any size.
    pub walks: Vec<u32>,
    /// Whether no board may come twice.
    pub unique: bool,
    /// With `unique`, whether a depth that has too few boards gives all that it has. There are then fewer
    /// than `count` boards.
    pub at_most: bool,
    /// Whether each board gets an id, which depends on the board and the goal alone.
    pub id: bool,
    /// Whether an unsolvable board is drawn like a solvable one, and has two neighbouring tiles swapped.
    /// With `None` it is if there are depths or walks, beside which a uniform board would stand out.
    pub disguise: Option<bool>,
    /// The share of the boards, from 0 to 1, that are unsolvable. Unless disguised, they are uniform.
    pub unsolvable: f64,
    /// How long the search for one board of a given depth may take before it is an error. The default is
    /// a minute.
    pub time_limit: Option<Duration>,
    /// Whether too few boards go to the lowest depths, and not to those that the seed chooses.
    pub(crate) takes_lowest_depths: bool,
}

/// The boards of a [`Recipe`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated {
    /// Board after board, each as its tiles in reading order.
    pub tiles: Vec<u32>,
    /// Each board's optimal steps, if it was drawn at a depth.
    pub steps: Vec<Option<u32>>,
    /// The length of the walk that led to each solvable board. It is empty unless the recipe has walks.
    pub walks: Vec<Option<u32>>,
    /// Each board's id. It is empty unless the recipe asks for them.
    pub ids: Vec<String>,
}

impl Recipe {
    /// A recipe for `count` boards, uniform over the solvable ones.
    pub fn new(puzzle: Puzzle, count: u64) -> Self {
        let time_limit = Query::default().time_limit;
        Self {
            puzzle,
            count,
            seed: 0,

            depths: Vec::new(),
            walks: Vec::new(),
            unique: false,
            at_most: false,
            id: false,
            disguise: None,
            unsolvable: 0.0,
            time_limit,
            takes_lowest_depths: false,
        }
    }

    /// The depths in order, each once.
    pub(crate) fn all_depths(&self) -> Result<Vec<u32>> {
        let depths = ordered(self.depths.clone());
        if depths.last() > Some(&MAX_DEPTH) {
            return Err(Error::Usage(format!(
                "--depth must stay within the limit of {MAX_DEPTH}"
            )));
        }
        Ok(depths)
    }

    pub(crate) fn has_depths(&self) -> bool {
        !self.depths.is_empty()
    }

    /// How many of the boards are to be unsolvable.
    fn unsolvable_count(&self) -> u64 {
        let share = (self.count as f64 * self.unsolvable).round() as u64;
        share.min(self.count)
    }

    /// Whether the unsolvable boards are disguised. By default that is false if there are none.
    pub(crate) fn is_disguised(&self) -> bool {
        let has_lengths = self.has_depths() || !self.walks.is_empty();
        self.disguise
            .unwrap_or(has_lengths && self.unsolvable_count() > 0)
    }

    /// Whether there are too few solvable boards for each depth to get one, so that the seed must choose.
    pub(crate) fn seed_chooses_depths(&self) -> Result<bool> {
        let solvable = self.count - self.unsolvable_count();
        let has_too_few = solvable > 0 && solvable < self.all_depths()?.len() as u64;
        Ok(has_too_few && !self.takes_lowest_depths)
    }

    /// Refuses options that do not go together.
    fn check(&self) -> Result<()> {
        Err(Error::Usage(if !(0.0..=1.0).contains(&self.unsolvable) {
            format!(
                "--unsolvable is a fraction from 0 to 1, not {}",
                self.unsolvable
            )
        } else if !self.walks.is_empty() && !self.all_depths()?.is_empty() {
            "--depth and --walk both say how far a board is from the goal: give one of them".into()
        } else if self.at_most && (!self.unique || !self.walks.is_empty()) {
            "--at-most needs --unique, and cannot count the boards of a --walk".into()
        } else {
            return Ok(());
        }))
    }

    /// Makes the boards, none of which is in `exclude`.
    pub fn generate(
        &self,
        solver: &Solver,
        exclude: &Boards,
        observer: &dyn Observer,
    ) -> Result<Generated> {
        if let Some(fault) = exclude.iter().find_map(Result::err) {
            return Err(Error::Usage(format!(
                "a board to exclude is invalid: {}",
                fault.cause
            )));
        }
        let mut excluded = BoardSet::default();
        excluded.add(&self.puzzle, exclude);
        let generator = Generator::new(self, solver, excluded, observer)?;
        let (mut made, mut seen) = (Generated::default(), generator.unique_set()?);
        let cases = usize::try_from(generator.count()).unwrap_or(usize::MAX);
        let room = made
            .tiles
            .try_reserve_exact(cases.saturating_mul(self.puzzle.cells()));
        room.and(made.steps.try_reserve_exact(cases))
            .map_err(|_| Error::no_memory(format!("{cases} boards")))?;
        let ids = self.id.then(|| Ids::new(&self.puzzle));
        for cases in generator.batches(0, 1) {
            let batch = generator.generate(&cases, seen.as_mut(), observer)?;
            made.tiles
                .extend(batch.tiles.iter().map(|&tile| self.puzzle.label(tile)));
            made.ids.extend(ids.iter().flat_map(|ids| {
                batch
                    .tiles
                    .chunks(self.puzzle.cells())
                    .map(|board| ids.of(board))
            }));
            if self.walks.is_empty() {
                &mut made.steps
            } else {
                &mut made.walks
            }
            .extend(batch.lengths);
            made.steps
                .resize(made.tiles.len() / self.puzzle.cells(), None);
            observer.notice(Event::Progress {
                cases: made.steps.len() as u64,
                expected: Some(generator.count()),
            });
        }
        Ok(made)
    }
}

fn ordered(mut numbers: Vec<u32>) -> Vec<u32> {
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
