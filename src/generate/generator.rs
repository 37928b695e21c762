//! Decides what kind of board each case gets, draws it, and draws again if it is not allowed.

use super::depths::{DepthSampler, Request};
use super::{BoardSet, Recipe};
use crate::puzzle::RandomStream;
use crate::results::board_values;
use crate::{Error, Observer, Puzzle, RecordBatch, Result, Solver, Values};

/// The kinds are shuffled among this many cases at a time, so that their order gives nothing away.
pub(crate) const SHUFFLE_BLOCK: u64 = 1024;
/// About how many tiles a batch has, or how many boards if they need searches.
const BATCH_TILES: usize = 1 << 16;
const SEARCHED_BATCH: usize = 256;
/// Where the number of boards at a depth is not known, this many repeats in a row mean that none is left.
const MAX_REPEATS: u64 = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Solvable,
    Unsolvable,
    Depth(u32),
}

/// Some boards, as tile numbers, and the depth that each was drawn at.
pub(crate) struct DrawnBoards {
    pub(super) tiles: Vec<u32>,
    pub(super) steps: Vec<Option<u32>>,
}

impl DrawnBoards {
    /// The columns `board` and, `with_steps`, `steps` for the boards at these places.
    pub(crate) fn to_batch(&self, puzzle: &Puzzle, places: &[usize], with_steps: bool) -> RecordBatch {
        let boards = places.iter().map(|&place| &self.tiles[place * puzzle.cells()..][..puzzle.cells()]);
        let steps =
            with_steps.then(|| ("steps", Values::integers(places.iter().map(|&place| self.steps[place]))));
        [("board", board_values(puzzle, boards))].into_iter().chain(steps).collect()
    }
}

pub(crate) struct Generator<'a> {
    recipe: &'a Recipe,
    solver: &'a Solver,
    depths: Option<DepthSampler<'a>>,
    excluded: BoardSet,
    /// How many cases are unsolvable.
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
        let Recipe { puzzle, count, unsolvable: share, .. } = recipe;
        if !(0.0..=1.0).contains(share) {
            return Err(Error::Usage(format!("--unsolvable is a fraction from 0 to 1, not {share}")));
        }
        let unsolvable = ((*count as f64 * share).round() as u64).min(*count);
        let mut generator = Self { recipe, solver, depths: None, excluded, unsolvable };
        // The counts of a large puzzle are infinite, and their difference is NaN.
        let others = Some(puzzle.all_boards() - puzzle.solvable_boards()).filter(|others| !others.is_nan());
        let others = if puzzle.is_always_solvable() { 0.0 } else { others.unwrap_or(f64::INFINITY) };
        generator.check_supply("unsolvable boards", unsolvable, others as u64, || {
            Ok(generator.excluded.unsolvable)
        })?;
        let solvable = count - unsolvable;
        let Some(range) = recipe.depth.clone() else {
            let excluded = || Ok(generator.excluded.len() - generator.excluded.unsolvable);
            generator.check_supply("solvable boards", solvable, puzzle.solvable_boards() as u64, excluded)?;
            return Ok(generator);
        };
        let (depths, width) =
            (DepthSampler::new(recipe, range.clone(), solver, observer)?, range.clone().count() as u64);
        for (depth, place) in range.zip(0..) {
            let wanted = solvable / width + u64::from(place < solvable % width);
            let excluded = || depths.count_among(depth, &generator.excluded, observer);
            let size = depths.size(depth).unwrap_or(u64::MAX);
            generator.check_supply(&format!("boards at depth {depth}"), wanted, size, excluded)?;
        }
        generator.depths = Some(depths);
        Ok(generator)
    }

    /// Refuses to draw `wanted` boards from `size`, if too many of those are `excluded`.
    fn check_supply(
        &self,
        what: &str,
        wanted: u64,
        size: u64,
        excluded: impl Fn() -> Result<u64>,
    ) -> Result<()> {
        let needed = if self.recipe.unique { wanted } else { wanted.min(1) };
        if needed <= size.saturating_sub(self.excluded.len()) {
            return Ok(());
        }
        let (shape, left) = (self.recipe.puzzle.shape(), size.saturating_sub(excluded()?));
        let outside = if left < size { format!(", {left} of them outside --exclude") } else { String::new() };
        let asked =
            if self.recipe.unique { format!("--unique needs {needed}") } else { "one is needed".into() };
        if needed <= left {
            Ok(())
        } else {
            Err(Error::Usage(format!("{shape} has {size} {what}{outside}, and {asked}")))
        }
    }

    /// An empty set for the boards drawn, if they must be unique.
    pub(crate) fn unique_set(&self) -> Result<Option<BoardSet>> {
        let Recipe { unique: true, count, .. } = *self.recipe else { return Ok(None) };
        BoardSet::check_room(count + self.excluded.len(), "--unique", self.solver)?;
        BoardSet::with_room(count).map(Some)
    }

    /// Every `stride`th case from `first` on, in batches. Cases count from 0 here.
    pub(crate) fn batches(&self, first: u64, stride: u64) -> impl Iterator<Item = Vec<u64>> + use<> {
        let is_searched = self.depths.as_ref().is_some_and(DepthSampler::needs_search);
        let size =
            if is_searched { SEARCHED_BATCH } else { BATCH_TILES.div_ceil(self.recipe.puzzle.cells()) };
        let mut cases = (first..self.recipe.count).step_by(stride as usize);
        std::iter::from_fn(move || {
            Some(Vec::from_iter(cases.by_ref().take(size))).filter(|batch| !batch.is_empty())
        })
    }

    /// The boards of some cases. `seen` is the [`Self::unique_set`], with which all cases must come in order.
    pub(crate) fn generate(
        &self,
        cases: &[u64],
        mut seen: Option<&mut BoardSet>,
        observer: &dyn Observer,
    ) -> Result<DrawnBoards> {
        observer.check()?;
        let (cells, kinds) = (self.recipe.puzzle.cells(), self.kinds(cases));
        let mut tiles = vec![0; cases.len() * cells];
        self.draw(cases, &kinds, 0, &mut tiles, observer)?;
        for ((&case, &kind), board) in cases.iter().zip(&kinds).zip(tiles.chunks_mut(cells)) {
            let mut attempt = 0;
            while self.excluded.contains(board) || seen.as_mut().is_some_and(|seen| !seen.insert(board)) {
                attempt += 1;
                observer.check()?;
                if let (MAX_REPEATS, Kind::Depth(depth), Some(depths)) = (attempt, kind, &self.depths) {
                    let exhausted =
                        || Error::Usage(format!("no more new boards were found at depth {depth}"));
                    depths.size(depth).ok_or_else(exhausted)?;
                }
                self.draw(&[case], &[kind], attempt, board, observer)?;
            }
        }
        let steps = kinds.iter().map(|&kind| if let Kind::Depth(depth) = kind { Some(depth) } else { None });
        Ok(DrawnBoards { tiles, steps: steps.collect() })
    }

    /// One attempt at each case.
    fn draw(
        &self,
        cases: &[u64],
        kinds: &[Kind],
        attempt: u64,
        tiles: &mut [u32],
        observer: &dyn Observer,
    ) -> Result<()> {
        let (Recipe { puzzle, seed, .. }, mut requests) = (self.recipe, Vec::new());
        for ((&case, &kind), tiles) in cases.iter().zip(kinds).zip(tiles.chunks_mut(puzzle.cells())) {
            match kind {
                Kind::Depth(depth) => requests.push(Request { key: [*seed, case, attempt], depth, tiles }),
                _ => puzzle.draw(
                    kind == Kind::Solvable,
                    &mut RandomStream::new([*seed, case, attempt, 0]),
                    tiles,
                ),
            }
        }
        self.depths.as_ref().map_or(Ok(()), |depths| depths.fill(requests, observer))
    }

    fn kinds(&self, cases: &[u64]) -> Vec<Kind> {
        let Recipe { count, seed, depth, .. } = self.recipe;
        if self.unsolvable == 0 && depth.is_none() {
            return vec![Kind::Solvable; cases.len()];
        }
        let mut kinds = Vec::with_capacity(cases.len());
        for cases in cases.chunk_by(|one, other| one / SHUFFLE_BLOCK == other / SHUFFLE_BLOCK) {
            let first = cases[0] / SHUFFLE_BLOCK * SHUFFLE_BLOCK;
            let mut slots: Vec<u64> = (first..*count).take(SHUFFLE_BLOCK as usize).collect();
            RandomStream::new([*seed, first, u64::MAX, 0]).shuffle(&mut slots);
            kinds.extend(cases.iter().map(|case| self.kind(slots[(case - first) as usize])));
        }
        kinds
    }

    /// The unsolvable slots are evenly spread, and the others take the depths in turn.
    fn kind(&self, slot: u64) -> Kind {
        let unsolvable_before = |slot: u64| {
            (u128::from(slot) * u128::from(self.unsolvable) / u128::from(self.recipe.count)) as u64
        };
        let before = unsolvable_before(slot);
        match &self.recipe.depth {
            _ if unsolvable_before(slot + 1) > before => Kind::Unsolvable,
            Some(range) => Kind::Depth(
                range.start() + ((slot - before) % u64::from(range.end() - range.start() + 1)) as u32,
            ),
            None => Kind::Solvable,
        }
    }
}
