//! Decides what kind of board each case gets, draws it, and draws again if it is not allowed.
//!
//! A case's *length* is its depth, which is the fewest steps that solve it, or else the number of
//! random moves in the *walk* that makes it. A *disguised* board is an unsolvable one that is drawn
//! as a solvable one, and then has two tiles swapped. The kinds are laid out evenly over *slots*,
//! one for each case, and the slots of each block are shuffled among its cases.

use std::iter;
use std::sync::Arc;

use super::depths::{DepthSampler, Request};
use super::levels::Levels;
use super::scrambles::search_for_scrambles;
use super::shares::{Deal, Share, equal_shares};
use super::supply::Supply;
use super::{BoardSet, DrawnBoards, Recipe};
use crate::base::error::RecipeError;
use crate::base::{Observer, OptionName, Result};
use crate::engine::puzzle::{RandomStream, Step};
use crate::engine::solver::{Context, Solver};

/// The kinds are shuffled among this many cases at a time, so that their order gives nothing away.
pub(crate) const SHUFFLE_BLOCK: u64 = 1024;
/// About how many tiles and steps of walks a batch has.
const BATCH_WORK: usize = 1 << 16;
/// How many boards a batch has if they need searches.
const SEARCHED_BATCH: usize = 256;
/// If the boards of a kind cannot be counted, this many repeats in a row mean that none is left.
const MAX_REPEATS: u64 = 1000;

// A random stream has a key of four numbers: the seed, the case, the attempt, and one of these. The
// search for a board at a depth ends its keys with its rounds instead, which count up from 0.
const BOARD_STREAM: u64 = 0;
const DISGUISE_LENGTH_STREAM: u64 = u64::MAX;
const DISGUISE_SWAP_STREAM: u64 = u64::MAX - 1;

/// What a key has in place of the attempt if its stream is for no one case. It ends with one of the
/// next two numbers.
const NO_ATTEMPT: u64 = u64::MAX;
const SLOT_SHUFFLE_STREAM: u64 = 0;
const DEPTH_CHOICE_STREAM: u64 = 1;

/// What sort of board a case is to have.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// With its depth or the length of its walk, if the recipe has any.
    Solvable(Option<u32>),
    Unsolvable,
}

impl Kind {
    fn length(self) -> Option<u32> {
        match self {
            Self::Solvable(length) => length,
            Self::Unsolvable => None,
        }
    }
}

/// Draws the boards of a recipe, for any of its cases.
pub(crate) struct Generator<'a> {
    recipe: &'a Recipe,
    solver: &'a Solver,
    /// What finds the boards at each depth, if the recipe has depths.
    sampler: Option<DepthSampler<'a>>,
    /// The depths or the lengths of the walks, unless the boards are uniform.
    lengths: Option<Deal>,
    excluded: BoardSet,
    /// How many cases there are, and how many of them are unsolvable.
    count: u64,
    unsolvable: u64,
}

impl<'a> Generator<'a> {
    /// It is an error if the recipe asks for boards that do not exist.
    pub(crate) fn new(
        recipe: &'a Recipe,
        solver: &'a Solver,
        excluded: BoardSet,
        observer: &dyn Observer,
    ) -> Result<Self> {
        Self::with_levels(recipe, solver, excluded, None, observer)
    }

    /// [`Self::new`], with the `levels` of an earlier generator for the same depths if it had any.
    pub(super) fn with_levels(
        recipe: &'a Recipe,
        solver: &'a Solver,
        excluded: BoardSet,
        levels: Option<Arc<Levels>>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        recipe.check()?;
        let depths = recipe.all_depths()?;
        let supply = Supply {
            recipe,
            excluded: &excluded,
            observer,
        };
        let unsolvable = supply.of_unsolvable(recipe.unsolvable_count())?;
        let mut sampler = None;
        if recipe.has_depths() {
            let levels = match levels {
                Some(levels) => levels,
                None => Levels::find(recipe, &depths, solver, observer)?.into(),
            };
            sampler = Some(DepthSampler::new(recipe, solver, levels));
        }
        let mut shares = match &sampler {
            Some(sampler) => shares_of_depths(depths, sampler, &supply)?,
            None => shares_of_walks(&recipe.walks, recipe.solvable_count()),
        };
        let solvable = if recipe.has_depths() {
            shares.iter().map(|share| share.cases).sum()
        } else {
            supply.of_solvable(recipe.solvable_count())?
        };
        if solvable == 0 {
            // Disguised boards need lengths even if no board is solvable.
            for share in &mut shares {
                share.cases = share.cases.max(1);
            }
        }
        let lengths = if shares.is_empty() {
            None
        } else {
            Some(Deal::new(shares))
        };
        Ok(Self {
            recipe,
            solver,
            sampler,
            lengths,
            excluded,
            count: solvable + unsolvable,
            unsolvable,
        })
    }

    /// The levels of the recipe's depths, if it has any.
    pub(super) fn levels(&self) -> Option<Arc<Levels>> {
        Some(self.sampler.as_ref()?.levels.clone())
    }

    /// How many cases there are, which is the recipe's count unless it has `at_most`.
    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    /// An empty set for the boards drawn, if they must be unique.
    pub(crate) fn unique_set(&self) -> Result<Option<BoardSet>> {
        if !self.recipe.unique {
            return Ok(None);
        }
        let boards = self.count + self.excluded.len();
        BoardSet::check_room(boards, OptionName::Unique, self.solver)?;
        Ok(Some(BoardSet::with_room(self.count)?))
    }

    /// Every `stride`th case from `first` on, in batches. Cases count from 0 here.
    pub(crate) fn batches(
        &self,
        first: u64,
        stride: u64,
    ) -> impl Iterator<Item = Vec<u64>> + use<> {
        let size = self.batch_size();
        let mut cases = (first..self.count).step_by(stride as usize);
        iter::from_fn(move || {
            let batch: Vec<u64> = cases.by_ref().take(size).collect();
            if batch.is_empty() { None } else { Some(batch) }
        })
    }

    fn batch_size(&self) -> usize {
        if let Some(sampler) = &self.sampler
            && sampler.needs_search()
        {
            return SEARCHED_BATCH;
        }
        let longest_walk = self.recipe.walks.iter().copied().max().unwrap_or(0);
        BATCH_WORK.div_ceil(self.recipe.puzzle.cells() + longest_walk as usize)
    }

    /// The boards of some cases. If they must be unique, `seen` is the set from
    /// [`Self::unique_set`], and all the recipe's cases must be asked for in order.
    pub(crate) fn generate(
        &self,
        cases: &[u64],
        mut seen: Option<&mut BoardSet>,
        observer: &dyn Observer,
    ) -> Result<DrawnBoards> {
        observer.check()?;
        let cells = self.recipe.puzzle.cells();
        let kinds = self.kinds(cases);
        let mut tiles = vec![0; cases.len() * cells];
        self.draw(cases, &kinds, 0, &mut tiles, observer)?;
        let mut scrambles = Vec::new();
        for ((&case, &kind), board) in cases.iter().zip(&kinds).zip(tiles.chunks_mut(cells)) {
            let mut attempt = 0;
            while !self.accept(board, kind, seen.as_deref_mut()) {
                attempt += 1;
                observer.check()?;
                if attempt == MAX_REPEATS {
                    self.check_one_is_left(kind)?;
                }
                self.draw(&[case], &[kind], attempt, board, observer)?;
            }
            if self.recipe.scrambles && self.recipe.has_walks() {
                scrambles.push(self.moves_of_walk(case, attempt, kind));
            }
        }
        let lengths: Vec<Option<u32>> = kinds.into_iter().map(Kind::length).collect();
        if self.recipe.scrambles && !self.recipe.has_walks() {
            let context = Context {
                first_case: cases[0] + 1,
                batches_to_come: (self.count - cases[0]) as f64 / cases.len() as f64,
                ..Context::alone(observer)
            };
            scrambles = search_for_scrambles(self.recipe, &tiles, &lengths, self.solver, context)?;
        }
        Ok(DrawnBoards {
            tiles,
            lengths,
            scrambles,
        })
    }

    /// The moves of the walk that has made a case's board at this `attempt`.
    fn moves_of_walk(&self, case: u64, attempt: u64, kind: Kind) -> Vec<Step> {
        let puzzle = &self.recipe.puzzle;
        let steps = kind.length().unwrap_or(0);
        let mut random = RandomStream::new([self.recipe.seed, case, attempt, BOARD_STREAM]);
        let mut tiles = puzzle.goal_numbers().to_vec();
        let mut moves = Vec::new();
        puzzle.trace_random_walk(steps, &mut random, &mut tiles, |step| moves.push(step));
        moves
    }

    /// Whether a board that was drawn for a `kind` may stay. If so, it is added to those `seen`.
    #[inline]
    fn accept(&self, board: &[u32], kind: Kind, seen: Option<&mut BoardSet>) -> bool {
        // On some puzzles, swapping two tiles leaves a board solvable.
        if self.is_disguised(kind) && self.recipe.puzzle.can_reach_goal(board) {
            return false;
        }
        if self.excluded.contains(board) {
            return false;
        }
        match seen {
            Some(seen) => seen.insert(board),
            None => true,
        }
    }

    /// Gives up on a kind whose boards keep being refused, unless one is known to be left. That is
    /// known of uniform boards and of a depth whose size is known, because `new` has checked their
    /// supply.
    fn check_one_is_left(&self, kind: Kind) -> Result<(), RecipeError> {
        if self.is_disguised(kind) {
            return Err(RecipeError::NoMoreDisguised);
        }
        let Some(length) = kind.length() else {
            return Ok(());
        };
        let Some(sampler) = &self.sampler else {
            return Err(RecipeError::NoMoreByWalks { steps: length });
        };
        if sampler.size(length).is_none() {
            return Err(RecipeError::NoMoreAtDepth { depth: length });
        }
        Ok(())
    }

    fn is_disguised(&self, kind: Kind) -> bool {
        kind == Kind::Unsolvable && self.recipe.is_disguised()
    }

    /// Draws a board of its kind for each case, into `tiles`. `attempt` is how many boards each has
    /// had refused, and picks its random streams.
    fn draw(
        &self,
        cases: &[u64],
        kinds: &[Kind],
        attempt: u64,
        tiles: &mut [u32],
        observer: &dyn Observer,
    ) -> Result<()> {
        let puzzle = &self.recipe.puzzle;
        let cells = puzzle.cells();
        let seed = self.recipe.seed;
        let random = |case, stream| RandomStream::new([seed, case, attempt, stream]);
        // Boards at a depth may need searches, which go faster together.
        let mut requests = Vec::new();
        for ((&case, &kind), board) in cases.iter().zip(kinds).zip(tiles.chunks_mut(cells)) {
            let mut drawn_as = kind;
            if self.is_disguised(kind) {
                drawn_as = self.any_solvable_kind(random(case, DISGUISE_LENGTH_STREAM));
            }
            match drawn_as {
                Kind::Solvable(Some(depth)) if self.sampler.is_some() => requests.push(Request {
                    case,
                    attempt,
                    depth,
                    tiles: board,
                }),
                Kind::Solvable(Some(steps)) => {
                    board.copy_from_slice(puzzle.goal_numbers());
                    puzzle.random_walk(steps, &mut random(case, BOARD_STREAM), board);
                }
                Kind::Solvable(None) | Kind::Unsolvable => {
                    let is_solvable = drawn_as != Kind::Unsolvable;
                    puzzle.draw(is_solvable, &mut random(case, BOARD_STREAM), board);
                }
            }
        }
        if let Some(sampler) = &self.sampler {
            sampler.fill(requests, observer)?;
        }
        if self.recipe.is_disguised() {
            for ((&case, &kind), board) in cases.iter().zip(kinds).zip(tiles.chunks_mut(cells)) {
                if kind == Kind::Unsolvable {
                    puzzle.swap_neighbours(&mut random(case, DISGUISE_SWAP_STREAM), board);
                }
            }
        }
        Ok(())
    }

    /// The kind of a random solvable case, which a disguised one is to look like.
    fn any_solvable_kind(&self, mut random: RandomStream) -> Kind {
        let Some(lengths) = &self.lengths else {
            return Kind::Solvable(None);
        };
        // The random choice is among at most 32 bits' worth of the cases.
        let choices = lengths.total().min(u32::MAX.into());
        let choice = random.below(choices as usize);
        Kind::Solvable(Some(lengths.nth(choice as u64)))
    }

    /// The kind of each case. A case takes the kind of a random slot within its block.
    fn kinds(&self, cases: &[u64]) -> Vec<Kind> {
        if self.unsolvable == 0 && self.lengths.is_none() {
            return vec![Kind::Solvable(None); cases.len()];
        }
        let mut kinds = Vec::with_capacity(cases.len());
        for block in cases.chunk_by(|one, next| one / SHUFFLE_BLOCK == next / SHUFFLE_BLOCK) {
            let first = block[0] / SHUFFLE_BLOCK * SHUFFLE_BLOCK;
            let mut slots: Vec<u64> = (first..self.count).take(SHUFFLE_BLOCK as usize).collect();
            let key = [self.recipe.seed, first, NO_ATTEMPT, SLOT_SHUFFLE_STREAM];
            RandomStream::new(key).shuffle(&mut slots);
            for case in block {
                kinds.push(self.kind_of_slot(slots[(case - first) as usize]));
            }
        }
        kinds
    }

    /// The kind that a slot has. The unsolvable slots are evenly spread, and the others take the
    /// lengths in turn.
    fn kind_of_slot(&self, slot: u64) -> Kind {
        let unsolvable_before = self.unsolvable_before(slot);
        if self.unsolvable_before(slot + 1) > unsolvable_before {
            return Kind::Unsolvable;
        }
        let solvable_before = slot - unsolvable_before;
        Kind::Solvable(self.lengths.as_ref().map(|deal| deal.nth(solvable_before)))
    }

    /// How many of the slots before this one are unsolvable.
    fn unsolvable_before(&self, slot: u64) -> u64 {
        (u128::from(slot) * u128::from(self.unsolvable) / u128::from(self.count)) as u64
    }
}

/// How many boards each depth gets. That is an equal share, as far as the `supply` goes.
fn shares_of_depths(
    mut depths: Vec<u32>,
    sampler: &DepthSampler,
    supply: &Supply,
) -> Result<Vec<Share>> {
    let recipe = supply.recipe;
    let boards = recipe.solvable_count();
    if recipe.seed_chooses_depths()? {
        depths = choose_depths(depths, boards, recipe.seed, sampler);
    }
    let mut shares = equal_shares(&depths, boards);
    for share in &mut shares {
        share.cases = supply.at_depth(share.length, share.cases, sampler)?;
    }
    Ok(shares)
}

/// As many of the `depths` as there are `boards`, which are fewer. The seed chooses them, and they
/// are returned in ascending order.
fn choose_depths(mut depths: Vec<u32>, boards: u64, seed: u64, sampler: &DepthSampler) -> Vec<u32> {
    RandomStream::new([seed, 0, NO_ATTEMPT, DEPTH_CHOICE_STREAM]).shuffle(&mut depths);
    // With `at_most`, the list may go past the puzzle's greatest depth. Such depths come last.
    depths.sort_by_key(|&depth| sampler.size(depth) == Some(0));
    depths.truncate(boards as usize);
    depths.sort_unstable();
    depths
}

/// An equal share of the `boards` for each length of walk. If there are fewer boards than lengths,
/// they get lengths from all over the list.
fn shares_of_walks(lengths: &[u32], boards: u64) -> Vec<Share> {
    if boards == 0 || boards >= lengths.len() as u64 {
        return equal_shares(lengths, boards);
    }
    // The list is cut into a part for each board, which takes the length in its middle.
    let parts = boards as usize;
    let middles: Vec<u32> = (0..parts)
        .map(|part| lengths[(2 * part + 1) * lengths.len() / (2 * parts)])
        .collect();
    equal_shares(&middles, boards)
}
