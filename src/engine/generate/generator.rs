//! Decides what kind of board each case gets, draws it, and draws again if it is not allowed.

use super::depths::{DepthSampler, Request};
use super::shares::{Shares, equal_shares};
use super::supply::Supply;
use super::{BoardSet, DrawnBoards, Recipe};
use crate::base::{Error, Observer, Result};
use crate::engine::puzzle::RandomStream;
use crate::engine::solver::Solver;

/// The kinds are shuffled among this many cases at a time, so that their order gives nothing away.
pub(crate) const SHUFFLE_BLOCK: u64 = 1024;
/// About how many tiles a batch has, or how many boards if they need searches.
const BATCH_TILES: usize = 1 << 16;
const SEARCHED_BATCH: usize = 256;
/// Where the number of boards of a kind is not known, this many repeats in a row mean that none is left.
const MAX_REPEATS: u64 = 1000;
/// The last word of the keys of a disguised case's own random streams. Those of a depth count up from 0.
const LENGTH_STREAM: u64 = u64::MAX;
const SWAP_STREAM: u64 = u64::MAX - 1;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// With its depth or the length of its walk, if the recipe has any.
    Solvable(Option<u32>),
    Unsolvable,
}

pub(crate) struct Generator<'a> {
    recipe: &'a Recipe,
    solver: &'a Solver,
    sampler: Option<DepthSampler<'a>>,
    /// The depths or the lengths of the walks, unless the boards are uniform.
    lengths: Option<Shares>,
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
        recipe.check()?;
        let supply = Supply {
            recipe,
            excluded: &excluded,
            observer,
        };
        let mut depths = recipe.all_depths()?;
        let unsolvable = supply.of_unsolvable(recipe.unsolvable_count())?;
        let wanted = recipe.count - recipe.unsolvable_count();
        let sampler = (!depths.is_empty())
            .then(|| DepthSampler::new(recipe, &depths, solver, observer))
            .transpose()?;
        let (solvable, lengths) = match &sampler {
            Some(sampler) => {
                if recipe.seed_chooses_depths()? {
                    depths = choose_depths(depths, wanted, recipe.seed, sampler);
                }
                let mut shares = equal_shares(&depths, wanted);
                for (depth, share) in &mut shares {
                    *share = supply.at_depth(*depth, *share, sampler)?;
                }
                (shares.iter().map(|(_, share)| share).sum(), shares)
            }
            None => (
                supply.of_solvable(wanted)?,
                equal_shares(&spread(&recipe.walks, wanted), wanted),
            ),
        };
        // Disguised boards need lengths even if no board is solvable.
        let lengths = lengths
            .into_iter()
            .map(|(length, share)| (length, share.max((solvable == 0).into())));
        let lengths = Some(Shares::new(lengths.collect())).filter(|shares| shares.total() > 0);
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

    /// How many cases there are, which is the recipe's count unless it has `at_most`.
    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    /// An empty set for the boards drawn, if they must be unique.
    pub(crate) fn unique_set(&self) -> Result<Option<BoardSet>> {
        if !self.recipe.unique {
            return Ok(None);
        }
        BoardSet::check_room(self.count + self.excluded.len(), "--unique", self.solver)?;
        BoardSet::with_room(self.count).map(Some)
    }

    /// Every `stride`th case from `first` on, in batches. Cases count from 0 here.
    pub(crate) fn batches(
        &self,
        first: u64,
        stride: u64,
    ) -> impl Iterator<Item = Vec<u64>> + use<> {
        let work = self.recipe.puzzle.cells()
            + self
                .recipe
                .walks
                .iter()
                .max()
                .map_or(0, |&steps| steps as usize);
        let is_searched = self
            .sampler
            .as_ref()
            .is_some_and(DepthSampler::needs_search);
        let size = if is_searched {
            SEARCHED_BATCH
        } else {
            BATCH_TILES.div_ceil(work)
        };
        let mut cases = (first..self.count).step_by(stride as usize);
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
        let (puzzle, kinds) = (&self.recipe.puzzle, self.kinds(cases));
        let mut tiles = vec![0; cases.len() * puzzle.cells()];
        self.draw(cases, &kinds, 0, &mut tiles, observer)?;
        for ((&case, &kind), board) in cases
            .iter()
            .zip(&kinds)
            .zip(tiles.chunks_mut(puzzle.cells()))
        {
            let mut attempt = 0;
            while (self.is_disguised(kind) && puzzle.can_reach_goal(board))
                || self.excluded.contains(board)
                || seen.as_mut().is_some_and(|seen| !seen.insert(board))
            {
                attempt += 1;
                observer.check()?;
                if attempt == MAX_REPEATS {
                    self.refuse_if_uncounted(kind)?;
                }
                self.draw(&[case], &[kind], attempt, board, observer)?;
            }
        }
        let lengths = kinds.iter().map(|&kind| {
            if let Kind::Solvable(length) = kind {
                length
            } else {
                None
            }
        });
        Ok(DrawnBoards {
            tiles,
            lengths: lengths.collect(),
        })
    }

    /// A kind whose boards have been counted is known to have one left. Any other seems to have none.
    fn refuse_if_uncounted(&self, kind: Kind) -> Result<()> {
        Err(Error::Usage(match (kind, &self.sampler) {
            (Kind::Solvable(Some(depth)), Some(sampler)) if sampler.size(depth).is_none() => {
                format!("no more new boards were found at depth {depth}")
            }
            (Kind::Solvable(Some(steps)), None) => {
                format!("no more new boards were found by walks of length {steps}: raise --walk")
            }
            _ if self.is_disguised(kind) => {
                "no more unsolvable boards were found by swapping neighbours: add --no-disguise"
                    .into()
            }
            _ => return Ok(()),
        }))
    }

    fn is_disguised(&self, kind: Kind) -> bool {
        kind == Kind::Unsolvable && self.recipe.is_disguised()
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
        let random = |case, stream| RandomStream::new([*seed, case, attempt, stream]);
        for ((&case, &kind), tiles) in cases
            .iter()
            .zip(kinds)
            .zip(tiles.chunks_mut(puzzle.cells()))
        {
            let any_length = |shares: &Shares| {
                shares.nth(
                    random(case, LENGTH_STREAM).below(shares.total().min(u32::MAX.into()) as usize)
                        as u64,
                )
            };
            match if self.is_disguised(kind) {
                Kind::Solvable(self.lengths.as_ref().map(any_length))
            } else {
                kind
            } {
                Kind::Solvable(Some(depth)) if self.sampler.is_some() => requests.push(Request {
                    key: [*seed, case, attempt],
                    depth,
                    tiles,
                }),
                Kind::Solvable(Some(steps)) => {
                    tiles.copy_from_slice(puzzle.goal_numbers());
                    puzzle.random_walk(steps, &mut random(case, 0), tiles);
                }
                kind => puzzle.draw(kind != Kind::Unsolvable, &mut random(case, 0), tiles),
            }
        }
        self.sampler
            .as_ref()
            .map_or(Ok(()), |sampler| sampler.fill(requests, observer))?;
        if self.recipe.is_disguised() {
            let drawn = cases
                .iter()
                .zip(kinds)
                .zip(tiles.chunks_mut(puzzle.cells()));
            for ((&case, _), tiles) in drawn.filter(|((_, kind), _)| **kind == Kind::Unsolvable) {
                puzzle.swap_neighbours(&mut random(case, SWAP_STREAM), tiles);
            }
        }
        Ok(())
    }

    fn kinds(&self, cases: &[u64]) -> Vec<Kind> {
        if self.unsolvable == 0 && self.lengths.is_none() {
            return vec![Kind::Solvable(None); cases.len()];
        }
        let mut kinds = Vec::with_capacity(cases.len());
        for cases in cases.chunk_by(|one, other| one / SHUFFLE_BLOCK == other / SHUFFLE_BLOCK) {
            let first = cases[0] / SHUFFLE_BLOCK * SHUFFLE_BLOCK;
            let mut slots: Vec<u64> = (first..self.count).take(SHUFFLE_BLOCK as usize).collect();
            RandomStream::new([self.recipe.seed, first, u64::MAX, 0]).shuffle(&mut slots);
            kinds.extend(
                cases
                    .iter()
                    .map(|case| self.kind(slots[(case - first) as usize])),
            );
        }
        kinds
    }

    /// The unsolvable slots are evenly spread, and the others take the lengths in turn.
    fn kind(&self, slot: u64) -> Kind {
        let unsolvable_before = |slot: u64| {
            (u128::from(slot) * u128::from(self.unsolvable) / u128::from(self.count)) as u64
        };
        let before = unsolvable_before(slot);
        if unsolvable_before(slot + 1) > before {
            return Kind::Unsolvable;
        }
        Kind::Solvable(
            self.lengths
                .as_ref()
                .map(|shares| shares.nth(slot - before)),
        )
    }
}

/// One of the `depths` for each of a smaller number of `boards`, in order.
fn choose_depths(mut depths: Vec<u32>, boards: u64, seed: u64, sampler: &DepthSampler) -> Vec<u32> {
    // No case has this key, and the shuffles of kinds have 0 for its last word.
    RandomStream::new([seed, 0, u64::MAX, 1]).shuffle(&mut depths);
    // With `at_most`, the list may go past the puzzle's greatest depth. Such depths are the last resort.
    depths.sort_by_key(|&depth| sampler.size(depth) == Some(0));
    depths.truncate(boards as usize);
    depths.sort_unstable();
    depths
}

/// The lengths of walks, or if there are fewer boards than that, as many from all over their range.
fn spread(lengths: &[u32], boards: u64) -> Vec<u32> {
    let kept = if boards == 0 {
        lengths.len()
    } else {
        lengths.len().min(boards as usize)
    };
    (0..kept)
        .map(|place| lengths[(2 * place + 1) * lengths.len() / (2 * kept)])
        .collect()
}
