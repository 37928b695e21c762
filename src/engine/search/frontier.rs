//! Frontier search: a level-synchronous breadth-first search for any shape and any number of blanks.

use std::hash::{BuildHasher, Hash};

use dashmap::{DashMap, SharedValue};
use foldhash::fast::FixedState;
use rayon::prelude::*;

use super::Bfs;
use crate::base::cpu::accelerated;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Packed, Puzzle, Symmetries, ones};

/// A level is expanded in batches of this many rayon tasks.
const TASKS_PER_BATCH: usize = 32;
/// The most boards that one task expands, and the most memory that their neighbours take.
const MAX_TASK_BOARDS: usize = 4096;
const MAX_TASK_BYTES: usize = 1 << 20;
/// A shard of this many boards fits a core's cache.
const BOARDS_PER_SHARD: usize = 1 << 14;
const MAX_SHARDS: usize = 256;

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
        for step in moves {
            let mut next = self.clone();
            step.apply(&mut next);
            visit(next);
        }
    }

    fn bytes(puzzle: &Puzzle) -> usize {
        2 * size_of::<Self>() + puzzle.cells()
    }
}

/// A breadth-first search from the goal that keeps only its last two levels.
///
/// Two are enough. Every step changes the colour of one blank's cell, so a neighbour of a board
/// is one level nearer or one farther, never level with it.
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
        let mut growth = match self.counts[..] {
            [.., earlier, _, _] => (size / earlier as f64).sqrt(),
            [_, _] => size,
            _ => 2.0,
        };
        std::iter::from_fn(move || {
            // Growth falls by about a hundredth a level as paths start to meet.
            growth *= 0.99;
            size *= growth;
            (size >= 0.5).then_some(size)
        })
    }

    /// About the most memory that the search takes while it makes a level of `boards` boards.
    pub(crate) fn bytes_for_level(&self, boards: f64) -> f64 {
        6.0 * boards * B::bytes(&self.puzzle) as f64
    }

    /// The same for the next level. Where levels grow slowly, the two before it weigh more than it does.
    pub(crate) fn bytes_to_advance(&self) -> f64 {
        let next = self.forecast().next().unwrap_or(0.0);
        self.bytes_for_level(
            next.max(next.midpoint((self.previous.len() + self.level.len()) as f64)),
        )
    }
}

impl<B: BfsBoard> Bfs for FrontierBfs<B> {
    fn counts(&self) -> &[u64] {
        &self.counts
    }

    fn advance(&mut self, observer: &dyn Observer) -> Result<bool> {
        let expected = self.previous.len() + self.forecast().next().unwrap_or(0.0) as usize;
        let shards = (expected / BOARDS_PER_SHARD)
            .max(4 * rayon::current_num_threads())
            .next_power_of_two()
            .min(MAX_SHARDS);
        let visited = Visited::with_capacity_and_hasher_and_shard_amount(
            expected,
            FixedState::default(),
            shards,
        );
        let task = (MAX_TASK_BYTES / (self.puzzle.max_moves() * B::bytes(&self.puzzle)))
            .clamp(1, MAX_TASK_BOARDS);
        visit(
            &visited,
            &self.previous,
            task,
            |board, found| found.push(board.clone()),
            observer,
        )?;
        let parts = visit(
            &visited,
            &self.level,
            task,
            #[inline(always)]
            |board, found| {
                board.for_each_neighbour(
                    &self.puzzle,
                    #[inline(always)]
                    |next| {
                        found.push(match &self.symmetries {
                            Some(symmetries) => next.least_image(symmetries),
                            None => next,
                        })
                    },
                );
            },
            observer,
        )?;
        drop(visited);
        let mut next = Vec::with_capacity(parts.iter().map(Vec::len).sum());
        parts.into_iter().for_each(|part| next.extend(part));
        if next.is_empty() {
            return Ok(false);
        }
        self.counts.push(next.len() as u64);
        self.previous = std::mem::replace(&mut self.level, next);
        Ok(true)
    }
}

/// Adds all that `expand` finds from `boards` to `visited`, and returns what was new, in parts. Each
/// rayon task expands `task` boards.
///
/// Threads first expand boards and sort what they find by shard, and then each inserts a shard's
/// worth. A shard's lock and table thus stay in one core's cache, which is several times faster
/// than inserting boards as they come.
fn visit<B: BfsBoard>(
    visited: &Visited<B>,
    boards: &[B],
    task: usize,
    expand: impl Fn(&B, &mut Vec<B>) + Sync,
    observer: &dyn Observer,
) -> Result<Vec<Vec<B>>> {
    let shards = visited.shards().len();
    let sort = |boards: &[B]| {
        let mut found = Vec::new();
        let mut by_shard: Vec<Vec<B>> = (0..shards)
            .map(|_| Vec::with_capacity(5 * boards.len() / shards))
            .collect();
        accelerated(
            #[inline(always)]
            || {
                for boards in boards.chunks(64) {
                    for board in boards {
                        expand(board, &mut found);
                    }
                    for board in found.drain(..) {
                        by_shard[visited.determine_map(&board)].push(board);
                    }
                }
            },
        );
        by_shard
    };
    let mut new = Vec::new();
    for batch in boards.chunks(TASKS_PER_BATCH * task) {
        observer.check()?;
        let sorted: Vec<Vec<Vec<B>>> = batch.par_chunks(task).map(sort).collect();
        let insert = |shard: usize| {
            let (mut table, mut new) = (visited.shards()[shard].write(), Vec::new());
            let hash = |board: &B| visited.hasher().hash_one(board);
            for board in sorted.iter().flat_map(|by_shard| &by_shard[shard]) {
                if table
                    .find(hash(board), |(known, _)| known == board)
                    .is_none()
                {
                    table.insert(
                        hash(board),
                        (board.clone(), SharedValue::new(())),
                        |(known, _)| hash(known),
                    );
                    new.push(board.clone());
                }
            }
            new
        };
        new.par_extend(
            (0..shards)
                .into_par_iter()
                .with_min_len(shards / sorted.len())
                .map(insert),
        );
    }
    Ok(new)
}
