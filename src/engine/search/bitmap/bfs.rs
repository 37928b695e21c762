//! Breadth-first search over bitmaps, a level at a time across rayon threads.
//!
//! One bitmap of the states reached so far is enough. Levels alternate between the even and the odd
//! nodes, and the states of one parity within `d + 1` steps are the neighbours of those of the other
//! within `d`. Each block that is being written pulls from its neighbours, so no two threads write the
//! same word.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::orders::Effect;
use super::placements::Node;
use super::shuffle::Shuffle;
use super::{StateSpace, Table, View, Word, place_of};
use crate::base::cpu::accelerated;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Puzzle, narrow, ones};
use crate::engine::search::{Bfs, Next, Pages};

/// About how many words one rayon task writes.
const TASK_WORDS: usize = 1 << 14;

/// The block gained states at the latest level of its parity. Only such blocks need to be read.
const CHANGED: u8 = 1;
/// The block has all its states, so it need not be written.
const FULL: u8 = 2;

/// A search of a pattern's states from its goal.
pub(crate) struct BitmapBfs {
    space: StateSpace,
    nodes: Vec<Node>,
    shuffles: Vec<Shuffle>,
    reached: Pages,
    /// [`CHANGED`] and [`FULL`] for each block.
    flags: Vec<u8>,
    /// The bits of a [`Table`], if one is wanted.
    table: Option<Pages>,
    counts: Vec<u64>,
    /// The indices of the last level's states, if it has at most `max_listed`.
    last: Vec<usize>,
    max_listed: usize,
}

/// What one level reads.
struct Level<'a> {
    space: &'a StateSpace,
    nodes: &'a [Node],
    shuffles: &'a [Shuffle],
    /// The words and flags of the other parity, and its first node.
    sources: &'a [Word],
    source_flags: &'a [u8],
    first_source: usize,
    /// How many more states may be listed.
    room: AtomicUsize,
}

/// A run of blocks that one task writes.
struct Task<'a> {
    first_block: usize,
    words: &'a mut [Word],
    flags: &'a mut [u8],
    /// The same blocks of the table, if this level sets its bits.
    table: Option<&'a mut [Word]>,
}

/// The part of `items` for `parity`, and then the other part.
fn split_by_parity<T>(items: &mut [T], evens: usize, parity: usize) -> (&mut [T], &mut [T]) {
    let (even, odd) = items.split_at_mut(evens);
    if parity == 0 {
        (even, odd)
    } else {
        (odd, even)
    }
}

impl BitmapBfs {
    /// Starts a search that can list a last level of up to `max_listed` states.
    pub(crate) fn new(space: StateSpace, with_table: bool, max_listed: usize) -> Result<Self> {
        let goal = space.index(space.goal(), space.pattern.blank_goal_cell());
        let goal_word = goal / Word::BITS as usize;
        let mut reached = Pages::zeroed(space.bytes())?;
        reached.as_mut_slice::<Word>()[goal_word] = 1 << (goal % Word::BITS as usize);
        let mut flags = vec![0; space.placements.nodes() * space.orders.subsets()];
        flags[goal_word / space.orders.block_words()] = CHANGED;
        Ok(Self {
            nodes: space.placements.list(),
            shuffles: space
                .orders
                .minor_rotations()
                .iter()
                .map(Shuffle::new)
                .collect(),
            table: with_table
                .then(|| Pages::zeroed(space.bytes()))
                .transpose()?,
            space,
            reached,
            flags,
            counts: vec![1],
            last: vec![goal],
            max_listed,
        })
    }

    /// Searches to depth `limit`, or until no state is left.
    pub(crate) fn run_to(&mut self, limit: u32, observer: &dyn Observer) -> Result<()> {
        let pattern = &self.space.pattern;
        let expected = if pattern.is_complete() {
            pattern.standard().solvable_boards()
        } else {
            (self.space.bytes() / size_of::<Word>()) as f64
                * f64::from(self.space.orders.full_word().count_ones())
        };
        self.run(observer, |bfs| {
            Ok(if bfs.depth() < limit {
                Next::Advance { expected }
            } else {
                Next::Stop
            })
        })
        .map(drop)
    }

    /// The last level of a complete pattern, as boards of the `puzzle` that `view` shows. `None` if
    /// they are too many.
    pub(crate) fn last_boards(&self, puzzle: &Puzzle, view: &View) -> Option<Vec<Vec<u8>>> {
        let goal = puzzle.goal_numbers();
        let tile_of_slot = Vec::from_iter(
            ones(self.space.pattern.goal_cells()).map(|cell| goal[usize::from(view.source[cell])]),
        );
        let node_bits = self.space.orders.words() * Word::BITS as usize;
        let board = |&index: &usize| {
            let mut tiles = vec![0; puzzle.cells()];
            let slots = self.space.orders.unrank(index % node_bits);
            for (cell, slot) in ones(self.nodes[index / node_bits].occupied).zip(slots) {
                tiles[usize::from(view.source[cell])] = tile_of_slot[usize::from(slot)];
            }
            if let (false, &[.., a, b]) = (puzzle.can_reach_goal(&tiles), &tile_of_slot[..]) {
                // The state stands for two boards, and the search reached the one with these tiles swapped.
                tiles
                    .iter_mut()
                    .filter(|tile| [a, b].contains(tile))
                    .for_each(|tile| *tile ^= a ^ b);
            }
            narrow(&tiles)
        };
        (self.counts.last() == Some(&(self.last.len() as u64)))
            .then(|| self.last.iter().map(board).collect())
    }

    /// The table of a finished search, if one was asked for.
    pub(crate) fn into_table(self) -> Result<Option<Table>> {
        Ok(self
            .table
            .map(Pages::freeze)
            .transpose()?
            .map(|bits| Table::new(self.space, bits)))
    }
}

impl Bfs for BitmapBfs {
    fn counts(&self) -> &[u64] {
        &self.counts
    }

    fn advance(&mut self, observer: &dyn Observer) -> Result<bool> {
        let (depth, space) = (self.counts.len(), &self.space);
        let parity = (space.placements.parity(space.pattern.goal_cells()) + depth) % 2;
        let (evens, subsets) = (space.placements.even_nodes(), space.orders.subsets());
        let even_words = evens * space.orders.words();
        let (words, sources) = split_by_parity(self.reached.as_mut_slice(), even_words, parity);
        let (flags, source_flags) = split_by_parity(&mut self.flags, evens * subsets, parity);
        let table = self.table.as_mut().filter(|_| Table::bit_for(depth as u32));
        let table = table
            .map(|table| split_by_parity(table.as_mut_slice(), even_words, parity).0)
            .unwrap_or_default();

        let blocks = TASK_WORDS.div_ceil(space.orders.block_words());
        let mut table = table.chunks_mut(blocks * space.orders.block_words());
        let runs = words
            .chunks_mut(blocks * space.orders.block_words())
            .zip(flags.chunks_mut(blocks));
        let tasks: Vec<Task> = runs
            .zip((parity * evens * subsets..).step_by(blocks))
            .map(|((words, flags), first_block)| Task {
                first_block,
                words,
                flags,
                table: table.next(),
            })
            .collect();
        let (nodes, shuffles, room) = (&self.nodes[..], &self.shuffles[..], self.max_listed.into());
        let level = Level {
            space,
            nodes,
            shuffles,
            sources,
            source_flags,
            first_source: (1 - parity) * evens,
            room,
        };
        let results = tasks.into_par_iter().with_max_len(1).map(|task| {
            observer.check()?;
            Ok(accelerated(
                #[inline(always)]
                || level.pull(task),
            ))
        });
        let results: Vec<(u64, Vec<usize>)> = results.collect::<Result<_>>()?;
        let count = results.iter().map(|(count, _)| count).sum();
        if count > 0 {
            self.counts.push(count);
            self.last = results.into_iter().flat_map(|(_, listed)| listed).collect();
        }
        Ok(count > 0)
    }
}

impl Level<'_> {
    /// Fills a task's blocks from their neighbours. Returns how many states are new, and lists them.
    #[inline(always)]
    fn pull(&self, mut task: Task) -> (u64, Vec<usize>) {
        let (placements, orders) = (&self.space.placements, &self.space.orders);
        let (subsets, length, full) = (orders.subsets(), orders.block_words(), orders.full_word());
        let (mut count, mut listed) = (0, Vec::new());
        let mut pulled = vec![0; length];
        // For each move out of the current node: the first block of its node, and its effects.
        let mut neighbours: Vec<(usize, &[Effect])> = Vec::new();
        let (mut node, mut subset, mut known_node) = (
            task.first_block / subsets,
            task.first_block % subsets,
            usize::MAX,
        );
        for (at, (words, flags)) in task
            .words
            .chunks_exact_mut(length)
            .zip(task.flags)
            .enumerate()
        {
            if at > 0 {
                (node, subset) = if subset + 1 == subsets {
                    (node + 1, 0)
                } else {
                    (node, subset + 1)
                };
            }
            *flags &= FULL;
            if *flags == FULL {
                continue;
            }
            if known_node != node {
                known_node = node;
                neighbours.clear();
                let before = self.nodes[node].occupied;
                for (from, to) in placements.moves(self.nodes[node]) {
                    let after = before ^ (1 << from | 1 << to);
                    let effects = orders.effects(place_of(from, before), place_of(to, after));
                    neighbours.push((
                        (placements.index().node(after, from) - self.first_source) * subsets,
                        effects,
                    ));
                }
            }
            let mut has_pulled = false;
            for &(first_block, effects) in &neighbours {
                let block = first_block + usize::from(effects[subset].subset);
                if self.source_flags[block] & CHANGED != 0 {
                    self.merge(
                        effects[subset],
                        &self.sources[block * length..][..length],
                        &mut pulled,
                    );
                    has_pulled = true;
                }
            }
            if !has_pulled {
                continue;
            }
            let (mut gained, mut common) = (0, full);
            for (word, new) in words.iter_mut().zip(&mut pulled) {
                *new &= !*word;
                *word |= *new;
                gained += u64::from(new.count_ones());
                common &= *word;
            }
            *flags = u8::from(gained > 0) * CHANGED + u8::from(common == full) * FULL;
            count += gained;
            if let Some(table) = &mut task.table {
                table[at * length..]
                    .iter_mut()
                    .zip(&pulled)
                    .for_each(|(word, new)| *word |= new);
            }
            if gained > 0 && self.room.load(Ordering::Relaxed) > 0 {
                self.list(
                    (task.first_block + at) * length,
                    &pulled,
                    gained as usize,
                    &mut listed,
                );
            }
            pulled.fill(0);
        }
        (count, listed)
    }

    /// ORs into `pulled` the orders that a move with this effect takes into `sources`.
    #[inline(always)]
    fn merge(&self, effect: Effect, sources: &[Word], pulled: &mut [Word]) {
        if effect.minor_rotation != 0 {
            self.shuffles[usize::from(effect.minor_rotation)].merge(sources, pulled);
        } else if effect.major_rotation != 0 {
            let places = self.space.orders.major_rotation(effect.major_rotation);
            pulled
                .iter_mut()
                .zip(places)
                .for_each(|(word, &place)| *word |= sources[usize::from(place)]);
        } else {
            pulled
                .iter_mut()
                .zip(sources)
                .for_each(|(word, source)| *word |= source);
        }
    }

    /// Lists the `count` states that `words` holds, if there is room for them all.
    #[cold]
    fn list(&self, first_word: usize, words: &[Word], count: usize, listed: &mut Vec<usize>) {
        let taken = self
            .room
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |room| {
                Some(room.saturating_sub(count))
            });
        if taken.is_ok_and(|room| room >= count) {
            let halves = bytemuck::cast_slice::<Word, u64>(words)
                .iter()
                .zip(2 * first_word..);
            listed.extend(halves.flat_map(|(&half, at)| ones(half).map(move |bit| at * 64 + bit)));
        }
    }
}
