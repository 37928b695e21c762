//! Seeded cases, made in memory from a recipe.
//!
//! Each case has random streams of its own, keyed by the seed and its number. So the boards are the
//! same however the cases are batched, and a resumed run or a shard can start at any of them. Only
//! `unique` ties a case to those before it.
//!
//! A board's *depth* is the fewest steps that solve it. A *walk* is some random moves from the
//! goal, which may end at a smaller depth than their number. A *disguised* board is an unsolvable
//! one that is made from a solvable one, by swapping two tiles.

mod board_set;
mod dealer;
mod depths;
mod drawn;
mod generator;
mod judge_tests;
mod levels;
mod own_tests;
mod scrambles;
mod shares;
mod stated_goal;
mod suite;
mod supply;

use std::time::Duration;

pub(crate) use board_set::BoardSet;
pub(crate) use dealer::Dealer;
pub(crate) use drawn::{DrawnBoards, Ids};
pub(crate) use generator::{Generator, SHUFFLE_BLOCK};
pub(crate) use judge_tests::TestPlan;
pub(crate) use own_tests::OwnTestPlan;
pub(crate) use stated_goal::{drawing, named_goal, rows_give_the_shape};
pub(crate) use suite::{Suite, SuiteBuilder, TestCase};

use crate::base::error::{OptionsError, RecipeError};
use crate::base::{Error, Event, Observer, Result, message};
use crate::engine::puzzle::{Boards, Move, Puzzle};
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
    /// The optimal distances, which get equal shares. With none, the boards are uniform over the
    /// solvable ones. If there are more depths than solvable boards, the seed chooses among them.
    pub depths: Vec<u32>,
    /// Instead of depths, the numbers of random moves from the goal, which get equal shares. These
    /// need no search, so they work at any size.
    pub walks: Vec<u32>,
    /// Whether no board may come twice.
    pub unique: bool,
    /// With `unique`, whether a depth that has too few boards gives all that it has. There are then
    /// fewer than `count` boards.
    pub at_most: bool,
    /// Whether each board gets an id, which depends on the board and the goal alone.
    pub id: bool,
    /// Whether each board gets a *scramble*, which is some moves that lead to it from the goal. No
    /// board may then be unsolvable.
    pub scrambles: bool,
    /// Whether an unsolvable board is drawn like a solvable one, and has two neighbouring tiles
    /// swapped. With `None` it is if there are depths or walks, beside which a uniform board would
    /// stand out.
    pub disguise: Option<bool>,
    /// The share of the boards, from 0 to 1, that are unsolvable. Unless disguised, they are
    /// uniform.
    pub unsolvable: f64,
    /// How long the search for one board of a given depth may take before it is an error. The
    /// default is a minute.
    pub time_limit: Option<Duration>,
    /// With fewer solvable boards than depths, whether the lowest depths get them, and not those
    /// that the seed chooses.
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
    /// The length of the walk that led to each solvable board. It is empty unless the recipe has
    /// walks.
    pub walks: Vec<Option<u32>>,
    /// Each board's id. It is empty unless the recipe asks for them.
    pub ids: Vec<String>,
    /// Each board's scramble. It is empty unless the recipe asks for them.
    pub scrambles: Vec<Vec<Move>>,
}

impl Recipe {
    /// A recipe for `count` boards, uniform over the solvable ones.
    pub fn new(puzzle: Puzzle, count: u64) -> Self {
        Self {
            puzzle,
            count,
            seed: 0,
            depths: Vec::new(),
            walks: Vec::new(),
            unique: false,
            at_most: false,
            id: false,
            scrambles: false,
            disguise: None,
            unsolvable: 0.0,
            time_limit: Query::default().time_limit,
            takes_lowest_depths: false,
        }
    }

    /// Makes the boards, none of which is in `exclude`.
    pub fn generate(
        &self,
        solver: &Solver,
        exclude: &Boards,
        observer: &dyn Observer,
    ) -> Result<Generated> {
        if let Some(fault) = exclude.iter().find_map(Result::err) {
            let cause = message!(&fault.cause);
            return Err(RecipeError::InvalidExcludedBoard { cause }.into());
        }
        let mut excluded = BoardSet::default();
        excluded.add(&self.puzzle, exclude);
        let generator = Generator::new(self, solver, excluded, observer)?;
        let mut seen = generator.unique_set()?;
        let mut made = Generated::with_room(generator.count(), self.puzzle.cells())?;
        let ids = self.id.then(|| Ids::new(&self.puzzle));
        let first_case = 0;
        let stride = 1;
        for cases in generator.batches(first_case, stride) {
            let batch = generator.generate(&cases, seen.as_mut(), observer)?;
            if let Some(ids) = &ids {
                let boards = batch.tiles.chunks(self.puzzle.cells());
                made.ids.extend(boards.map(|board| ids.of(board)));
            }
            made.append(batch, self);
            observer.notice(Event::Progress {
                cases: made.steps.len() as u64,
                expected: Some(generator.count()),
            });
        }
        Ok(made)
    }

    /// The depths in order, each once. It is an error if one is over `MAX_DEPTH`.
    fn all_depths(&self) -> Result<Vec<u32>> {
        if self.depths.iter().any(|&depth| depth > MAX_DEPTH) {
            return Err(RecipeError::DepthOverLimit { limit: MAX_DEPTH }.into());
        }
        let mut depths = self.depths.clone();
        depths.sort_unstable();
        depths.dedup();
        Ok(depths)
    }

    pub(crate) fn has_depths(&self) -> bool {
        !self.depths.is_empty()
    }

    fn has_walks(&self) -> bool {
        !self.walks.is_empty()
    }

    /// How many of the boards are to be unsolvable.
    fn unsolvable_count(&self) -> u64 {
        let share = (self.count as f64 * self.unsolvable).round() as u64;
        share.min(self.count)
    }

    /// How many of the boards are to be solvable.
    fn solvable_count(&self) -> u64 {
        self.count - self.unsolvable_count()
    }

    /// Whether the unsolvable boards are disguised. Unless `disguise` says, they are if there are
    /// any and the recipe has depths or walks.
    pub(crate) fn is_disguised(&self) -> bool {
        let has_lengths = self.has_depths() || self.has_walks();
        self.disguise
            .unwrap_or(has_lengths && self.unsolvable_count() > 0)
    }

    /// Whether the seed must choose among the depths, as there are too few solvable boards for
    /// each to get one.
    pub(crate) fn seed_chooses_depths(&self) -> Result<bool> {
        let solvable = self.solvable_count();
        let has_too_few = solvable > 0 && solvable < self.all_depths()?.len() as u64;
        Ok(has_too_few && !self.takes_lowest_depths)
    }

    /// Refuses options that do not go together.
    fn check(&self) -> Result<()> {
        if !(0.0..=1.0).contains(&self.unsolvable) {
            let share = self.unsolvable;
            return Err(RecipeError::BadUnsolvableShare { share }.into());
        }
        if self.has_walks() && !self.all_depths()?.is_empty() {
            return Err(RecipeError::DepthsWithWalks.into());
        }
        if self.at_most && (!self.unique || self.has_walks()) {
            return Err(RecipeError::AtMostCannotCount.into());
        }
        if self.scrambles && self.unsolvable > 0.0 {
            return Err(OptionsError::ScrambleOfUnsolvable.into());
        }
        if self.scrambles && !self.has_walks() {
            scrambles::check_size(&self.puzzle)?;
        }
        Ok(self.puzzle.check_metric_for_search()?)
    }
}

impl Generated {
    /// No boards yet, but memory for this many, so that a count that is too great fails at once.
    fn with_room(boards: u64, cells: usize) -> Result<Self> {
        let boards = usize::try_from(boards).unwrap_or(usize::MAX);
        let tiles = boards.saturating_mul(cells);
        let mut made = Self::default();
        let has_room = made.tiles.try_reserve_exact(tiles).is_ok()
            && made.steps.try_reserve_exact(boards).is_ok();
        if !has_room {
            return Err(Error::no_memory(format!("{boards} boards")));
        }
        Ok(made)
    }

    /// Adds some boards that were drawn for a `recipe`, with their tiles as the user writes them.
    /// The `lengths` of the batch are those of walks if the recipe has walks, and otherwise depths.
    fn append(&mut self, batch: DrawnBoards, recipe: &Recipe) {
        let labels = batch.tiles.iter().map(|&tile| recipe.puzzle.label(tile));
        self.tiles.extend(labels);
        let scrambles = batch.scrambles.iter();
        self.scrambles
            .extend(scrambles.map(|path| recipe.puzzle.moves_of(path)));
        if recipe.has_walks() {
            self.walks.extend(batch.lengths);
            // The optimal steps of a board at the end of a walk are not known.
            self.steps.resize(self.walks.len(), None);
        } else {
            self.steps.extend(batch.lengths);
        }
    }
}
