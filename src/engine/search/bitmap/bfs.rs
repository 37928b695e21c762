//! Breadth-first search over bitmaps, a level at a time across rayon threads.
//!
//! One bitmap of the states reached so far is enough. Levels alternate between the even and the odd
//! nodes, and the states of one parity within `d + 1` steps are the neighbours of those of the
//! other within `d`. Each block that is being written pulls from its neighbours, so no two threads
//! write the same word.
//!
//! A *node* is a choice of cells for the pattern's tiles, and is even or odd by how many of those
//! are dark. Its states are the orders of the tiles on those cells, and its words are split into
//! *blocks*, which a move maps to whole blocks. A tile's *slot* is its number in the pattern.

use std::sync::atomic::AtomicUsize;

use rayon::prelude::*;

use super::level::{CHANGED, Gain, Level, Task};
use super::placements::Node;
use super::shuffle::Shuffle;
use super::{StateSpace, Table, View, WORD_BITS, Word};
use crate::base::cpu::accelerated;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Puzzle, narrow, ones};
use crate::engine::search::{Bfs, Pages};

/// About how many words one rayon task writes.
const TASK_WORDS: usize = 1 << 14;

/// A search of a pattern's states from its goal.
pub(crate) struct BitmapBfs {
    space: StateSpace,
    nodes: Vec<Node>,
    /// The shuffle of a word's bits for each rotation of the minor tiles.
    shuffles: Vec<Shuffle>,
    /// A bit for each state that has been reached.
    reached: Pages,
    /// The [flags](super::level) of each block.
    flags: Vec<u8>,
    /// The bits of a [`Table`], if one is wanted.
    table: Option<Pages>,
    counts: Vec<u64>,
    /// The indices of the last level's states, if it has at most `max_listed`.
    last: Vec<usize>,
    max_listed: usize,
}

impl BitmapBfs {
    /// Starts a search that can list a last level of up to `max_listed` states. `with_table` makes
    /// it fill in a [`Table`] as it goes.
    pub(crate) fn new(space: StateSpace, with_table: bool, max_listed: usize) -> Result<Self> {
        let goal = space.index(space.goal(), space.pattern.blank_goal_cell());
        let goal_word = goal / WORD_BITS;
        let mut reached = Pages::zeroed(space.bytes())?;
        reached.as_mut_slice::<Word>()[goal_word] = 1 << (goal % WORD_BITS);
        let mut flags = vec![0; space.placements.nodes() * space.orders.subsets()];
        flags[goal_word / space.orders.block_words()] = CHANGED;
        let nodes = space.placements.list();
        let shuffles = space
            .orders
            .minor_rotations()
            .iter()
            .map(Shuffle::new)
            .collect();
        let table = if with_table {
            Some(Pages::zeroed(space.bytes())?)
        } else {
            None
        };
        Ok(Self {
            space,
            nodes,
            shuffles,
            reached,
            flags,
            table,
            counts: vec![1],
            last: vec![goal],
            max_listed,
        })
    }

    /// Starts a search that makes a table, and lists no states.
    pub(super) fn for_table(space: StateSpace) -> Result<Self> {
        Self::new(space, true, 0)
    }

    /// The last level of a complete pattern, as boards of the `puzzle` that `view` shows. It is
    /// `None` if they were too many to list.
    pub(crate) fn last_boards(&self, puzzle: &Puzzle, view: &View) -> Option<Vec<Vec<u8>>> {
        let is_listed_whole = self.counts.last() == Some(&(self.last.len() as u64));
        if !is_listed_whole {
            return None;
        }
        let goal = puzzle.goal_numbers();
        let tile_of_slot: Vec<u32> = ones(self.space.pattern.goal_cells())
            .map(|cell| goal[usize::from(view.source[cell])])
            .collect();
        let board = |&index: &usize| self.board_at(index, puzzle, view, &tile_of_slot);
        Some(self.last.iter().map(board).collect())
    }

    /// The solvable board of `puzzle` whose state has this `index`. `tile_of_slot` has the puzzle's
    /// number for each tile of the pattern.
    fn board_at(
        &self,
        index: usize,
        puzzle: &Puzzle,
        view: &View,
        tile_of_slot: &[u32],
    ) -> Vec<u8> {
        let bits_per_node = self.space.orders.words() * WORD_BITS;
        let node = self.nodes[index / bits_per_node];
        let slots = self.space.orders.unrank(index % bits_per_node);
        let mut tiles = vec![0; puzzle.cells()];
        for (cell, slot) in ones(node.occupied).zip(slots) {
            tiles[usize::from(view.source[cell])] = tile_of_slot[usize::from(slot)];
        }
        // A state may stand for two boards that differ by a swap of the last two tiles. The search
        // has reached the one that is solvable.
        if !puzzle.can_reach_goal(&tiles)
            && let &[.., second_last, last] = tile_of_slot
        {
            for tile in &mut tiles {
                if *tile == last {
                    *tile = second_last;
                } else if *tile == second_last {
                    *tile = last;
                }
            }
        }
        narrow(&tiles)
    }

    /// The table of a finished search, if one was asked for.
    pub(crate) fn into_table(self) -> Result<Option<Table>> {
        let Some(pages) = self.table else {
            return Ok(None);
        };
        Ok(Some(Table::new(self.space, pages.freeze()?)))
    }

    /// What the next level reads, and the tasks that write it.
    fn plan_level(&mut self) -> (Level<'_>, Vec<Task<'_>>) {
        let space = &self.space;
        let depth = self.counts.len();
        // The level writes the nodes of this parity, and reads the others as its sources.
        let parity = (space.placements.parity(space.pattern.goal_cells()) + depth) % 2;
        let even_nodes = space.placements.even_nodes();
        let even_blocks = even_nodes * space.orders.subsets();
        let even_words = even_nodes * space.orders.words();
        let (words, sources) = split_by_parity(self.reached.as_mut_slice(), even_words, parity);
        let (flags, source_flags) = split_by_parity(&mut self.flags, even_blocks, parity);
        // The table starts as zeros, so only a level whose stored bit is 1 writes to it. For any
        // other level this stays empty, and the tasks get no part of the table.
        let mut table_words: &mut [Word] = &mut [];
        if let Some(table) = &mut self.table
            && Table::bit_for(depth as u32)
        {
            (table_words, _) = split_by_parity(table.as_mut_slice(), even_words, parity);
        }

        let task_blocks = TASK_WORDS.div_ceil(space.orders.block_words());
        let task_words = task_blocks * space.orders.block_words();
        let mut table_runs = table_words.chunks_mut(task_words);
        let mut first_block = if parity == 0 { 0 } else { even_blocks };
        let mut tasks = Vec::new();
        for (words, flags) in words
            .chunks_mut(task_words)
            .zip(flags.chunks_mut(task_blocks))
        {
            tasks.push(Task {
                first_block,
                words,
                flags,
                table: table_runs.next(),
            });
            first_block += task_blocks;
        }
        let level = Level {
            space,
            nodes: &self.nodes,
            shuffles: &self.shuffles,
            sources,
            source_flags,
            first_source_node: if parity == 0 { even_nodes } else { 0 },
            room: AtomicUsize::new(self.max_listed),
        };
        (level, tasks)
    }
}

impl Bfs for BitmapBfs {
    fn counts(&self) -> &[u64] {
        &self.counts
    }

    fn expected_states(&self) -> f64 {
        let pattern = &self.space.pattern;
        if pattern.is_complete() {
            return pattern.standard().solvable_boards();
        }
        let words = self.space.bytes() / size_of::<Word>();
        let states_per_word = self.space.orders.full_word().count_ones();
        words as f64 * f64::from(states_per_word)
    }

    fn advance(&mut self, observer: &dyn Observer) -> Result<bool> {
        let (level, tasks) = self.plan_level();
        let run_task = |task| -> Result<Gain> {
            observer.check()?;
            Ok(accelerated(
                #[inline(always)]
                || level.pull(task),
            ))
        };
        let gains: Vec<Gain> = tasks
            .into_par_iter()
            .with_max_len(1)
            .map(run_task)
            .collect::<Result<_>>()?;
        let count = gains.iter().map(|gain| gain.count).sum();
        if count == 0 {
            return Ok(false);
        }
        self.counts.push(count);
        self.last = gains.into_iter().flat_map(|gain| gain.listed).collect();
        Ok(true)
    }
}

/// The part of `items` for `parity`, and then the other part. The first `evens` items are even.
fn split_by_parity<T>(items: &mut [T], evens: usize, parity: usize) -> (&mut [T], &mut [T]) {
    let (even, odd) = items.split_at_mut(evens);
    if parity == 0 {
        (even, odd)
    } else {
        (odd, even)
    }
}
