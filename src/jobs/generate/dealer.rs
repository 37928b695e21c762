//! Decides what kind of board each case gets, draws it, and draws again if it is not allowed.

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::depths::{Depths, Order};
use super::{Generated, Recipe};
use crate::puzzle::{Packed, RandomStream};
use crate::{Boards, Error, Observer, Puzzle, Result, Solver};

/// The kinds are shuffled among so many cases at a time, so that their order gives nothing away.
const BLOCK: u64 = 1024;
/// About how many tiles a batch has, and how many boards if they need searches.
const BATCH_TILES: usize = 1 << 16;
const SEARCHED_BATCH: usize = 256;
/// What a [`Seen`] takes for each board at worst: nine bytes a slot, with 7 of 16 slots filled.
const SEEN_BYTES: f64 = 21.0;
/// Where nobody knows how many boards there are, so many repeats in a row mean that none is left.
const MAX_REPEATS: u64 = 1000;

/// A set of boards. One of more than 16 cells is known by its hash: a collision can only cost
/// another draw, and does so on every machine alike.
#[derive(Default)]
pub(super) struct Seen {
    keys: HashSet<u64>,
    /// How many of those from [`Self::add`] are unsolvable.
    unsolvable: u64,
}

#[inline]
fn key<T: Copy + Into<u64> + Into<u32>>(tiles: &[T]) -> u64 {
    if tiles.len() <= Packed::CELLS {
        return Packed::new(tiles).0;
    }
    let wide: Vec<[u8; 4]> = tiles.iter().map(|&tile| u32::to_le_bytes(tile.into())).collect();
    xxh3_64(wide.as_flattened())
}

impl Seen {
    /// Adds those of `boards` that are boards of `puzzle`.
    pub(super) fn add(&mut self, puzzle: &Puzzle, boards: &Boards) {
        let is_alike = |other: &Puzzle| (other.shape(), other.blanks()) == (puzzle.shape(), puzzle.blanks());
        for board in boards.iter().flatten().filter(|board| is_alike(board.puzzle)) {
            if self.keys.insert(key(board.tiles)) && !puzzle.can_reach_goal(board.tiles) {
                self.unsolvable += 1;
            }
        }
    }

    pub(super) fn len(&self) -> u64 {
        self.keys.len() as u64
    }

    /// A hash of the whole set, whatever its order.
    pub(super) fn hash(&self) -> u64 {
        self.keys.iter().fold(0, |hash, key| hash ^ xxh3_64(&key.to_le_bytes()))
    }

    pub(super) fn contains<T: Copy + Into<u64> + Into<u32>>(&self, tiles: &[T]) -> bool {
        !self.keys.is_empty() && self.keys.contains(&key(tiles))
    }

    /// The boards of a puzzle of up to 16 cells.
    pub(super) fn packed(&self) -> impl Iterator<Item = Packed> {
        self.keys.iter().map(|&key| Packed(key))
    }

    /// Refuses a set of so many boards if it cannot fit.
    pub(super) fn check_room(boards: u64, option: &str, solver: &Solver) -> Result<()> {
        let (needed, allowed) = (boards as f64 * SEEN_BYTES, solver.free_memory());
        if needed > allowed as f64 {
            return Err(Error::Memory { work: format!("{option} with {boards} boards"), needed, allowed });
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Solvable,
    Unsolvable,
    Depth(u32),
}

pub(super) struct Dealer<'a> {
    recipe: &'a Recipe,
    solver: &'a Solver,
    depths: Option<Depths<'a>>,
    excluded: Seen,
    /// How many cases are unsolvable.
    unsolvable: u64,
}

impl<'a> Dealer<'a> {
    /// It is an error if the recipe asks for boards that do not exist.
    pub(super) fn new(
        recipe: &'a Recipe,
        solver: &'a Solver,
        excluded: Seen,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let Recipe { puzzle, count, unsolvable: share, .. } = recipe;
        if !(0.0..=1.0).contains(share) {
            return Err(Error::Usage(format!("--unsolvable is a fraction from 0 to 1, not {share}")));
        }
        let unsolvable = ((*count as f64 * share).round() as u64).min(*count);
        let mut dealer = Self { recipe, solver, depths: None, excluded, unsolvable };
        // The counts of a large puzzle are infinite, and their difference is no number.
        let others = Some(puzzle.all_boards() - puzzle.solvable_boards()).filter(|others| !others.is_nan());
        let others = if puzzle.is_always_solvable() { 0.0 } else { others.unwrap_or(f64::INFINITY) };
        dealer.check_supply("unsolvable boards", unsolvable, others as u64, || {
            Ok(dealer.excluded.unsolvable)
        })?;
        let solvable = count - unsolvable;
        let Some(range) = recipe.depth.clone() else {
            let excluded = || Ok(dealer.excluded.len() - dealer.excluded.unsolvable);
            dealer.check_supply("solvable boards", solvable, puzzle.solvable_boards() as u64, excluded)?;
            return Ok(dealer);
        };
        let (depths, width) =
            (Depths::new(recipe, range.clone(), solver, observer)?, range.clone().count() as u64);
        for (depth, place) in range.zip(0..) {
            let wanted = solvable / width + u64::from(place < solvable % width);
            let excluded = || depths.count_among(depth, &dealer.excluded, observer);
            let size = depths.size(depth).unwrap_or(u64::MAX);
            dealer.check_supply(&format!("boards at depth {depth}"), wanted, size, excluded)?;
        }
        dealer.depths = Some(depths);
        Ok(dealer)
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

    /// An empty set for the boards dealt, if they must be unique.
    pub(super) fn seen(&self) -> Result<Option<Seen>> {
        let Recipe { unique: true, count, .. } = *self.recipe else { return Ok(None) };
        Seen::check_room(count + self.excluded.len(), "--unique", self.solver)?;
        // Growing would hold the old table and the new at once.
        let mut seen = Seen::default();
        seen.keys.try_reserve(count as usize).map_err(|_| Error::System("memory for --unique".into()))?;
        Ok(Some(seen))
    }

    /// Every `stride`th case from `first` on, in batches. Cases count from 0 here.
    pub(super) fn batches(&self, first: u64, stride: u64) -> impl Iterator<Item = Vec<u64>> + use<> {
        let is_searched = self.depths.as_ref().is_some_and(Depths::needs_search);
        let size =
            if is_searched { SEARCHED_BATCH } else { BATCH_TILES.div_ceil(self.recipe.puzzle.cells()) };
        let mut cases = (first..self.recipe.count).step_by(stride as usize);
        std::iter::from_fn(move || {
            Some(Vec::from_iter(cases.by_ref().take(size))).filter(|batch| !batch.is_empty())
        })
    }

    /// The boards of some cases, with tiles by number. With `seen`, all cases must come in order.
    pub(super) fn deal(
        &self,
        cases: &[u64],
        mut seen: Option<&mut Seen>,
        observer: &dyn Observer,
    ) -> Result<Generated> {
        observer.check()?;
        let (cells, kinds) = (self.recipe.puzzle.cells(), self.kinds(cases));
        let mut tiles = vec![0; cases.len() * cells];
        self.draw(cases, &kinds, 0, &mut tiles, observer)?;
        for ((&case, &kind), board) in cases.iter().zip(&kinds).zip(tiles.chunks_mut(cells)) {
            let mut attempt = 0;
            while self.excluded.contains(board)
                || seen.as_mut().is_some_and(|seen| !seen.keys.insert(key(board)))
            {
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
        Ok(Generated { tiles, steps: steps.collect() })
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
        let (Recipe { puzzle, seed, .. }, mut orders) = (self.recipe, Vec::new());
        for ((&case, &kind), tiles) in cases.iter().zip(kinds).zip(tiles.chunks_mut(puzzle.cells())) {
            match kind {
                Kind::Depth(depth) => orders.push(Order { key: [*seed, case, attempt], depth, tiles }),
                _ => puzzle.draw(
                    kind == Kind::Solvable,
                    &mut RandomStream::new([*seed, case, attempt, 0]),
                    tiles,
                ),
            }
        }
        self.depths.as_ref().map_or(Ok(()), |depths| depths.fill(orders, observer))
    }

    fn kinds(&self, cases: &[u64]) -> Vec<Kind> {
        let Recipe { count, seed, depth, .. } = self.recipe;
        if self.unsolvable == 0 && depth.is_none() {
            return vec![Kind::Solvable; cases.len()];
        }
        let mut kinds = Vec::with_capacity(cases.len());
        for cases in cases.chunk_by(|one, other| one / BLOCK == other / BLOCK) {
            let first = cases[0] / BLOCK * BLOCK;
            let mut slots: Vec<u64> = (first..*count).take(BLOCK as usize).collect();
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
