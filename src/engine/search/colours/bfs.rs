//! A breadth-first search of all the boards of a colouring, on every thread.
//!
//! It keeps sets of boards as bitmaps, by their indices. A level is made in two passes. The first
//! marks the neighbours of the latest level as *reached*. The second *settles* those that were not
//! reached before, which are the next level.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::Mmap;
use rayon::prelude::*;

use super::{
    BoardFinder, ColourIndex, ColourView, Coloured, Colouring, RankedBoard, colour_on, coloured,
};
use crate::base::cpu::{accelerated, prefetch};
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Direction, Puzzle, ones};
use crate::engine::search::{Bfs, Pages};

/// How many words of a bitmap one rayon task takes.
const TASK_WORDS: usize = 1 << 11;
/// Neighbours are marked about this many at a time, so that their reads overlap.
const MARKED_TOGETHER: usize = 64;

/// The cells that the blank goes from and to.
struct BlankMove {
    from: usize,
    to: usize,
}

pub(crate) struct ColourBfs {
    colouring: Colouring,
    index: ColourIndex,
    /// For each cell of the blank and each axis, the [`last_moves`] of its steps.
    moves: Vec<[Vec<BlankMove>; 2]>,
    reached: Vec<AtomicU64>,
    settled: Vec<u64>,
    level: Vec<u64>,
    /// The distance of each settled board, if a table is wanted. It stops at 255.
    table: Option<Pages>,
    counts: Vec<u64>,
}

impl ColourBfs {
    /// A board has a bit in each bitmap.
    pub(super) const BITS_PER_BOARD: f64 = 3.0;

    /// Starts a search that only counts.
    pub(crate) fn new(colouring: &Colouring) -> Self {
        let index = ColourIndex::new(colouring);
        let puzzle = colouring.puzzle();
        let moves_from = |blank| Direction::AXES.map(|axis| last_moves(puzzle, blank, axis));
        let goal = puzzle.small_goal();
        let blank = goal.iter().position(|&colour| colour == 0).unwrap_or(0);
        let start = index.index(index.rank(coloured(goal.into_iter())), blank);
        let mut level = vec![0; index.len().div_ceil(64)];
        level[start / 64] = 1 << (start % 64);
        Self {
            colouring: colouring.clone(),
            index,
            moves: (0..puzzle.cells()).map(moves_from).collect(),
            reached: level.iter().copied().map(AtomicU64::new).collect(),
            settled: level.clone(),
            level,
            table: None,
            counts: vec![1],
        }
    }

    /// The distance of each board of a colouring, by its index. An unsolvable one has 0.
    pub(crate) fn distances(colouring: &Colouring, observer: &dyn Observer) -> Result<Mmap> {
        let mut bfs = Self::new(colouring);
        bfs.table = Some(Pages::zeroed(bfs.index.len())?);
        bfs.run_to(u32::MAX, observer)?;
        bfs.table.expect("it was given one").freeze()
    }

    /// The latest level of the exact colouring of `puzzle`, as boards of that puzzle.
    pub(crate) fn last_boards(&self, puzzle: &Puzzle) -> Vec<Vec<u8>> {
        let view = ColourView::all(puzzle, &self.colouring).swap_remove(0);
        let mut finder = BoardFinder::new(&self.index);
        indices_in(&self.level, 0)
            .map(|index| view.uncoloured(puzzle, finder.find(index).board))
            .collect()
    }

    /// Marks the neighbours of the boards in some `words` of the latest level, which start at the
    /// word `first`.
    #[inline(always)]
    fn expand(&self, words: &[u64], first: usize) {
        let mut finder = BoardFinder::new(&self.index);
        let mut neighbours = Vec::with_capacity(2 * MARKED_TOGETHER);
        for index in indices_in(words, first) {
            self.list_neighbours(finder.find(index), &mut neighbours);
            if neighbours.len() >= MARKED_TOGETHER {
                self.mark(&mut neighbours);
            }
        }
        self.mark(&mut neighbours);
    }

    /// Appends the index of each neighbour of a board.
    #[inline(always)]
    fn list_neighbours(&self, ranked: RankedBoard, indices: &mut Vec<usize>) {
        let RankedBoard { board, rank, blank } = ranked;
        let [vertical, sideways] = &self.moves[blank];
        for step in sideways {
            indices.push(self.index.index(rank, step.to));
        }
        let mut after = board;
        for step in vertical {
            after = select_unpredictable(step.from == blank, board, after);
            let colour = Coloured::from(colour_on(after, step.to));
            after ^= colour << (4 * step.from) | colour << (4 * step.to);
            let index = self.index.index(self.index.rank(after), step.to);
            prefetch(&self.reached[index / 64]);
            indices.push(index);
        }
    }

    /// Marks the boards with these `indices` as reached, and empties the list.
    #[inline(always)]
    fn mark(&self, indices: &mut Vec<usize>) {
        // Most have been reached already, and a read costs far less than a change. The others are
        // picked out with no branch, which would often be mispredicted.
        let mut new = 0;
        for at in 0..indices.len() {
            let index = indices[at];
            let word = self.reached[index / 64].load(Ordering::Relaxed);
            indices[new] = index;
            new += usize::from(word >> (index % 64) & 1 == 0);
        }
        for &index in &indices[..new] {
            self.reached[index / 64].fetch_or(1 << (index % 64), Ordering::Relaxed);
        }
        indices.clear();
    }

    fn has_unsettled(&self) -> bool {
        let mut words = self.reached.iter().zip(&self.settled);
        words.any(|(reached, &settled)| reached.load(Ordering::Relaxed) != settled)
    }

    /// Makes the boards that have just been reached the latest level, and returns their number.
    fn settle(&mut self) -> u64 {
        (&mut self.level, &mut self.settled, &self.reached)
            .into_par_iter()
            .with_min_len(TASK_WORDS)
            .map(|(level, settled, reached)| {
                *level = reached.load(Ordering::Relaxed) & !*settled;
                *settled |= *level;
                u64::from(level.count_ones())
            })
            .sum()
    }

    /// Writes the distance of the latest level into the table, if there is one.
    fn record_level(&mut self) {
        let distance = u8::try_from(self.depth()).unwrap_or(u8::MAX);
        let Some(table) = &mut self.table else {
            return;
        };
        let parts = table.as_mut_slice::<u8>().par_chunks_mut(64 * TASK_WORDS);
        parts
            .zip(self.level.par_chunks(TASK_WORDS))
            .for_each(|(part, words)| {
                for index in indices_in(words, 0) {
                    part[index] = distance;
                }
            });
    }
}

impl Bfs for ColourBfs {
    fn counts(&self) -> &[u64] {
        &self.counts
    }

    fn expected_states(&self) -> f64 {
        self.colouring.puzzle().solvable_boards()
    }

    fn advance(&mut self, observer: &dyn Observer) -> Result<bool> {
        let tasks = self.level.par_chunks(TASK_WORDS).enumerate();
        tasks.try_for_each(|(task, words)| {
            accelerated(
                #[inline(always)]
                || self.expand(words, task * TASK_WORDS),
            );
            observer.check()
        })?;
        if !self.has_unsettled() {
            return Ok(false);
        }
        let count = self.settle();
        self.counts.push(count);
        self.record_level();
        Ok(true)
    }
}

/// The index of each set bit in some `words` of a bitmap, which start at the word `first`.
#[inline(always)]
fn indices_in(words: &[u64], first: usize) -> impl Iterator<Item = usize> {
    let numbered = words.iter().zip(first..);
    numbered.flat_map(|(&word, number)| ones(word).map(move |bit| 64 * number + bit))
}

/// The last move of each step that a puzzle's `blank` can take in some `directions`. A longer step
/// comes after the one that it goes on from.
fn last_moves(puzzle: &Puzzle, blank: usize, directions: [Direction; 2]) -> Vec<BlankMove> {
    let mut moves = Vec::new();
    for direction in directions {
        let mut from = blank;
        for to in puzzle.reach(blank, direction) {
            moves.push(BlankMove { from, to });
            from = to;
        }
    }
    moves
}
