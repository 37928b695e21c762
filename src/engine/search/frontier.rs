//! Frontier search: a breadth-first search for any shape and any number of blanks.
//!
//! To make a level, it puts the level before the latest in a set, and then adds the neighbours of
//! the latest. Those that are new to the set are the next level. A *shard* is a part of that set
//! with a lock of its own, and a board's hash says which shard it belongs in.

use std::hash::{BuildHasher, Hash};
use std::{iter, mem};

use dashmap::{DashMap, SharedValue};
use foldhash::fast::FixedState;
use rayon::prelude::*;

use super::Bfs;
use crate::base::cpu::accelerated;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Metric, Packed, Puzzle, Symmetries, ones};

/// A level is expanded in batches of this many rayon tasks.
const TASKS_PER_BATCH: usize = 32;
/// The most boards that one task expands.
const MAX_TASK_BOARDS: usize = 4096;
/// The most memory that the neighbours found by one task take.
const MAX_TASK_BYTES: usize = 1 << 20;
/// A shard of this many boards fits a core's cache.
const BOARDS_PER_SHARD: usize = 1 << 14;
const MAX_SHARDS: usize = 256;

/// A set of boards, in shards that each have a lock.
type Visited<B> = DashMap<B, (), FixedState>;

/// A way to hold a board in a [`FrontierBfs`].
pub(crate) trait BfsBoard: Clone + Eq + Hash + Send + Sync {
    fn from_tiles(tiles: &[u8]) -> Self;
    fn to_tiles(&self, puzzle: &Puzzle) -> Vec<u8>;
    fn for_each_neighbour(&self, puzzle: &Puzzle, visit: impl FnMut(Self));
    /// The board that stands for this one and its symmetric images.
    fn least_image(self, _: &Symmetries) -> Self {
        self
    }
    /// The memory that one copy takes.
    fn bytes(puzzle: &Puzzle) -> usize;
}

impl BfsBoard for Packed {
    fn from_tiles(tiles: &[u8]) -> Self {
        Self::new(tiles)
    }

    fn to_tiles(&self, puzzle: &Puzzle) -> Vec<u8> {
        self.tiles()[..puzzle.cells()].to_vec()
    }

    #[inline(always)]
    fn for_each_neighbour(&self, puzzle: &Puzzle, mut visit: impl FnMut(Self)) {
        if puzzle.metric() == Metric::Multi {
            let blank = self.first_holder(0);
            return puzzle
                .for_each_step(&self.tiles(), blank, |after, _, _| visit(Self::new(after)));
        }
        for bit in ones(puzzle.move_set(*self)) {
            visit(self.after(puzzle.move_of_bit(*self, bit)));
        }
    }

    #[inline(always)]
    fn least_image(self, symmetries: &Symmetries) -> Self {
        symmetries.least(self).0
    }

    fn bytes(_: &Puzzle) -> usize {
        size_of::<Self>()
    }
}

impl BfsBoard for Box<[u8]> {
    fn from_tiles(tiles: &[u8]) -> Self {
        tiles.into()
    }

    fn to_tiles(&self, _: &Puzzle) -> Vec<u8> {
        self.to_vec()
    }

    fn for_each_neighbour(&self, puzzle: &Puzzle, mut visit: impl FnMut(Self)) {
        let mut moves = Vec::new();
        puzzle.legal_slides(self, &mut moves);
        for slide in moves {
            let mut next = self.clone();
            slide.apply(&mut next);
            visit(next);
        }
    }

    fn bytes(puzzle: &Puzzle) -> usize {
        2 * size_of::<Self>() + puzzle.cells()
    }
}

/// A breadth-first search from the goal that keeps only its last two levels.
///
/// Two are enough, as every step can be taken back. In the multi-tile metric, which only a packed
/// board can have, a neighbour may be level with its board. Otherwise it never is, as a step takes
/// one blank to the other colour of a chessboard.
pub(crate) struct FrontierBfs<B> {
    puzzle: Puzzle,
    /// If given, only one board of each symmetric class is kept.
    symmetries: Option<Symmetries>,
    previous: Vec<B>,
    level: Vec<B>,
    counts: Vec<u64>,
}

impl<B: BfsBoard> FrontierBfs<B> {
    pub(crate) fn new(puzzle: &Puzzle, symmetries: Option<Symmetries>) -> Self {
        let level = vec![B::from_tiles(&puzzle.small_goal())];
        Self {
            puzzle: puzzle.clone(),
            symmetries,
            previous: Vec::new(),
            level,
            counts: vec![1],
        }
    }

    pub(crate) fn level(&self) -> &[B] {
        &self.level
    }

    /// Estimates of the sizes of the levels to come, for as long as they have any boards.
    pub(crate) fn forecast(&self) -> impl Iterator<Item = f64> + use<B> {
        let mut size = self.level.len() as f64;
        // The growth is the ratio of one level's size to the last. It is averaged over two levels
        // if there are that many, and guessed if there is only the goal.
        let mut growth = match self.counts[..] {
            [.., two_levels_ago, _, _] => (size / two_levels_ago as f64).sqrt(),
            [goal_level, _] => size / goal_level as f64,
            _ => 2.0,
        };
        iter::from_fn(move || {
            // Growth falls by about a hundredth a level as paths start to meet.
            growth *= 0.99;
            size *= growth;
            if size >= 0.5 { Some(size) } else { None }
        })
    }

    /// An estimate of how many boards the next level has.
    pub(super) fn next_level_size(&self) -> f64 {
        self.forecast().next().unwrap_or(0.0)
    }

    /// About the most memory that the search takes while it makes a level of `boards` boards.
    pub(crate) fn bytes_for_level(&self, boards: f64) -> f64 {
        6.0 * boards * B::bytes(&self.puzzle) as f64
    }

    /// About the most memory that the search takes while it makes its next level.
    pub(crate) fn bytes_to_advance(&self) -> f64 {
        let next = self.next_level_size();
        // Where levels grow slowly, the two that are held weigh more than the next one does.
        let held = (self.previous.len() + self.level.len()) as f64;
        self.bytes_for_level(next.max(next.midpoint(held)))
    }

    /// The levels so far that may have neighbours of the latest.
    fn levels_with_neighbours(&self) -> impl Iterator<Item = &[B]> {
        let latest = match self.puzzle.metric() {
            Metric::Single => &[],
            Metric::Multi => self.level.as_slice(),
        };
        [self.previous.as_slice(), latest].into_iter()
    }

    /// An empty set with room for those levels and the next.
    fn new_visited(&self) -> Visited<B> {
        let known: usize = self.levels_with_neighbours().map(<[B]>::len).sum();
        let capacity = known + self.next_level_size() as usize;
        let shards = (capacity / BOARDS_PER_SHARD)
            .max(4 * rayon::current_num_threads())
            .next_power_of_two()
            .min(MAX_SHARDS);
        Visited::with_capacity_and_hasher_and_shard_amount(capacity, FixedState::default(), shards)
    }

    /// How many boards one task may expand, so that their neighbours fit [`MAX_TASK_BYTES`].
    fn boards_per_task(&self) -> usize {
        let neighbour_bytes = self.puzzle.max_moves() * B::bytes(&self.puzzle);
        (MAX_TASK_BYTES / neighbour_bytes).clamp(1, MAX_TASK_BOARDS)
    }

    /// Adds the neighbours of `board` to `found`, each in the form that the search keeps.
    #[inline(always)]
    fn push_neighbours(&self, board: &B, found: &mut Vec<B>) {
        board.for_each_neighbour(
            &self.puzzle,
            #[inline(always)]
            |neighbour| {
                let kept = match &self.symmetries {
                    Some(symmetries) => neighbour.least_image(symmetries),
                    None => neighbour,
                };
                found.push(kept);
            },
        );
    }

    /// The neighbours of the latest level that have not been reached before.
    fn next_level(&self, observer: &dyn Observer) -> Result<Vec<B>> {
        let visited = self.new_visited();
        let boards_per_task = self.boards_per_task();
        // These go in as they are, so that none of their boards counts as new.
        for level in self.levels_with_neighbours() {
            let as_it_is = |board: &B, found: &mut Vec<B>| found.push(board.clone());
            insert_expanded(&visited, level, boards_per_task, as_it_is, observer)?;
        }
        let parts = insert_expanded(
            &visited,
            &self.level,
            boards_per_task,
            #[inline(always)]
            |board, found| self.push_neighbours(board, found),
            observer,
        )?;
        // The set is freed before the level is allocated, which lowers the peak of memory.
        drop(visited);
        let mut next = Vec::with_capacity(parts.iter().map(Vec::len).sum());
        for part in parts {
            next.extend(part);
        }
        Ok(next)
    }
}

impl<B: BfsBoard> Bfs for FrontierBfs<B> {
    fn counts(&self) -> &[u64] {
        &self.counts
    }

    fn expected_states(&self) -> f64 {
        self.puzzle.solvable_boards()
    }

    fn advance(&mut self, observer: &dyn Observer) -> Result<bool> {
        let next = self.next_level(observer)?;
        if next.is_empty() {
            return Ok(false);
        }
        self.counts.push(next.len() as u64);
        self.previous = mem::replace(&mut self.level, next);
        Ok(true)
    }
}

/// The boards that one task has found, with a list for each shard of the set.
type ByShard<B> = Vec<Vec<B>>;

/// Adds all that `expand` finds from `boards` to `visited`. Returns the boards that were new, as
/// several lists that are still to be joined.
///
/// Threads first expand boards and sort what they find by shard, and then each inserts a shard's
/// worth. A shard's lock and table thus stay in one core's cache, which is several times faster
/// than inserting boards as they come.
fn insert_expanded<B: BfsBoard>(
    visited: &Visited<B>,
    boards: &[B],
    boards_per_task: usize,
    expand: impl Fn(&B, &mut Vec<B>) + Sync,
    observer: &dyn Observer,
) -> Result<Vec<Vec<B>>> {
    let shards = visited.shards().len();
    let mut parts = Vec::new();
    for batch in boards.chunks(TASKS_PER_BATCH * boards_per_task) {
        observer.check()?;
        let found: Vec<ByShard<B>> = batch
            .par_chunks(boards_per_task)
            .map(|boards| expand_by_shard(visited, boards, &expand))
            .collect();
        // A small batch is not split into many more jobs than it had tasks.
        let new_by_shard = (0..shards)
            .into_par_iter()
            .with_min_len(shards / found.len())
            .map(|shard| insert_into_shard(visited, shard, &found));
        parts.par_extend(new_by_shard);
    }
    Ok(parts)
}

/// All that `expand` finds from `boards`, sorted by the shard of `visited` that each belongs in.
fn expand_by_shard<B: BfsBoard>(
    visited: &Visited<B>,
    boards: &[B],
    expand: &impl Fn(&B, &mut Vec<B>),
) -> ByShard<B> {
    let shards = visited.shards().len();
    let mut found = Vec::new();
    let mut by_shard: ByShard<B> = (0..shards)
        .map(|_| Vec::with_capacity(5 * boards.len() / shards))
        .collect();
    accelerated(
        #[inline(always)]
        || {
            for group in boards.chunks(64) {
                for board in group {
                    expand(board, &mut found);
                }
                for board in found.drain(..) {
                    by_shard[visited.determine_map(&board)].push(board);
                }
            }
        },
    );
    by_shard
}

/// Inserts what the tasks have `found` for one shard, and returns the boards that were new.
fn insert_into_shard<B: BfsBoard>(
    visited: &Visited<B>,
    shard: usize,
    found: &[ByShard<B>],
) -> Vec<B> {
    let mut table = visited.shards()[shard].write();
    let hash_of = |board: &B| visited.hasher().hash_one(board);
    let mut new = Vec::new();
    for by_shard in found {
        for board in &by_shard[shard] {
            let hash = hash_of(board);
            let is_known = table.find(hash, |(known, _)| known == board).is_some();
            if !is_known {
                let entry = (board.clone(), SharedValue::new(()));
                table.insert(hash, entry, |(known, _)| hash_of(known));
                new.push(board.clone());
            }
        }
    }
    new
}
