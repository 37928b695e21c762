//! Breadth-first search over bitmaps, a level at a time across rayon threads.
//!
//! One bitmap of the states reached so far is enough. Levels alternate between the even and the
//! odd nodes, and the states of one side within `d + 1` steps are the neighbours of the other
//! side's within `d`. Each block of the side being written pulls from its neighbours, so no two
//! threads write the same word.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::orders::Effect;
use super::placements::Node;
use super::shuffle::Shuffle;
use super::{Space, Table, Word, place_of};
use crate::cpu::accelerated;
use crate::puzzle::ones;
use crate::search::Pages;
use crate::{Event, Observer, Result};

/// About how many words one rayon task writes.
const TASK_WORDS: usize = 1 << 14;

/// The block gained states at its side's latest level. Others have nothing new to give.
const FRESH: u8 = 1;
/// The block has all its states, so it has nothing to gain.
const FULL: u8 = 2;

/// A search of a pattern's states from its goal.
pub(crate) struct Sweep {
    space: Space,
    nodes: Vec<Node>,
    shuffles: Vec<Shuffle>,
    reached: Pages,
    /// [`FRESH`] and [`FULL`] for each block.
    flags: Vec<u8>,
    /// The bits of a [`Table`], if one is wanted.
    table: Option<Pages>,
    counts: Vec<u64>,
    /// The indices of the last level's states, if it has at most `keep`.
    last: Vec<usize>,
    keep: usize,
}

/// What one level reads.
struct Level<'a> {
    space: &'a Space,
    nodes: &'a [Node],
    shuffles: &'a [Shuffle],
    /// The other side's words and flags, and its first node.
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

/// The part of `items` for `side`, and then the other part.
fn sides<T>(items: &mut [T], evens: usize, side: usize) -> (&mut [T], &mut [T]) {
    let (even, odd) = items.split_at_mut(evens);
    if side == 0 { (even, odd) } else { (odd, even) }
}

impl Sweep {
    /// Starts a search that can list a last level of up to `keep` states.
    pub(crate) fn new(space: Space, with_table: bool, keep: usize) -> Result<Self> {
        let goal = space.index(space.goal(), space.pattern.blank_home());
        let goal_word = goal / Word::BITS as usize;
        let mut reached = Pages::zeroed(space.bytes())?;
        reached.as_mut_slice::<Word>()[goal_word] = 1 << (goal % Word::BITS as usize);
        let mut flags = vec![0; space.placements.nodes() * space.orders.subsets()];
        flags[goal_word / space.orders.block_words()] = FRESH;
        Ok(Self {
            nodes: space.placements.list(),
            shuffles: space.orders.minor_turns().iter().map(Shuffle::new).collect(),
            table: with_table.then(|| Pages::zeroed(space.bytes())).transpose()?,
            space,
            reached,
            flags,
            counts: vec![1],
            last: vec![goal],
            keep,
        })
    }

    /// Searches to depth `limit`, or until no state is left.
    pub(crate) fn run(&mut self, limit: u32, observer: &dyn Observer) -> Result<()> {
        let pattern = &self.space.pattern;
        let states = if pattern.is_complete() {
            pattern.frame().solvable_boards()
        } else {
            (self.space.bytes() / size_of::<Word>()) as f64
                * f64::from(self.space.orders.full_word().count_ones())
        };
        while self.counts.len() as u32 <= limit && self.advance(observer)? {
            let share = self.counts.iter().sum::<u64>() as f64 / states;
            observer.notice(Event::Level { depth: self.counts.len() as u32 - 1, share });
        }
        Ok(())
    }

    /// How many states each level so far has.
    pub(crate) fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The boards of the last level of a complete pattern, in its frame, unless they are too many.
    pub(crate) fn last_boards(&self) -> Option<Vec<Vec<u8>>> {
        let frame = self.space.pattern.frame();
        let node_bits = self.space.orders.words() * Word::BITS as usize;
        let board = |&index: &usize| {
            let mut tiles = vec![0; frame.cells()];
            let slots = self.space.orders.unrank(index % node_bits);
            ones(self.nodes[index / node_bits].occupied)
                .zip(slots)
                .for_each(|(cell, slot)| tiles[cell] = slot + 1);
            let wide: Vec<u32> = tiles.iter().map(|&tile| tile.into()).collect();
            if !frame.can_reach_goal(&wide) {
                // It was the other twin that the search reached.
                let last = frame.tiles() as u8;
                tiles
                    .iter_mut()
                    .filter(|tile| **tile + 1 >= last)
                    .for_each(|tile| *tile = 2 * last - 1 - *tile);
            }
            tiles
        };
        (self.counts.last() == Some(&(self.last.len() as u64))).then(|| self.last.iter().map(board).collect())
    }

    /// The table of a finished search, if one was asked for.
    pub(crate) fn into_table(self) -> Result<Option<Table>> {
        Ok(self.table.map(Pages::freeze).transpose()?.map(|bits| Table::new(self.space, bits)))
    }

    fn advance(&mut self, observer: &dyn Observer) -> Result<bool> {
        let (depth, space) = (self.counts.len(), &self.space);
        let side = (space.placements.side(space.pattern.homes()) + depth) % 2;
        let (evens, subsets) = (space.placements.even_nodes(), space.orders.subsets());
        let even_words = evens * space.orders.words();
        let (words, sources) = sides(self.reached.as_mut_slice(), even_words, side);
        let (flags, source_flags) = sides(&mut self.flags, evens * subsets, side);
        let table = self.table.as_mut().filter(|_| Table::bit_for(depth as u32));
        let table = table.map(|table| sides(table.as_mut_slice(), even_words, side).0).unwrap_or_default();

        let blocks = TASK_WORDS.div_ceil(space.orders.block_words());
        let mut table = table.chunks_mut(blocks * space.orders.block_words());
        let runs = words.chunks_mut(blocks * space.orders.block_words()).zip(flags.chunks_mut(blocks));
        let tasks: Vec<Task> = runs
            .zip((side * evens * subsets..).step_by(blocks))
            .map(|((words, flags), first_block)| Task { first_block, words, flags, table: table.next() })
            .collect();
        let (nodes, shuffles, room) = (&self.nodes[..], &self.shuffles[..], self.keep.into());
        let level =
            Level { space, nodes, shuffles, sources, source_flags, first_source: (1 - side) * evens, room };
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
        let (mut node, mut subset, mut known_node) =
            (task.first_block / subsets, task.first_block % subsets, usize::MAX);
        for (at, (words, flags)) in task.words.chunks_exact_mut(length).zip(task.flags).enumerate() {
            if at > 0 {
                (node, subset) = if subset + 1 == subsets { (node + 1, 0) } else { (node, subset + 1) };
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
                        (placements.node(placements.set(after), from) - self.first_source) * subsets,
                        effects,
                    ));
                }
            }
            let mut has_pulled = false;
            for &(first_block, effects) in &neighbours {
                let block = first_block + usize::from(effects[subset].subset);
                if self.source_flags[block] & FRESH != 0 {
                    self.merge(effects[subset], &self.sources[block * length..][..length], &mut pulled);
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
            *flags = u8::from(gained > 0) * FRESH + u8::from(common == full) * FULL;
            count += gained;
            if let Some(table) = &mut task.table {
                table[at * length..].iter_mut().zip(&pulled).for_each(|(word, new)| *word |= new);
            }
            if gained > 0 && self.room.load(Ordering::Relaxed) > 0 {
                self.list((task.first_block + at) * length, &pulled, gained as usize, &mut listed);
            }
            pulled.fill(0);
        }
        (count, listed)
    }

    /// ORs into `pulled` the orders that a move with this effect takes into `sources`.
    #[inline(always)]
    fn merge(&self, effect: Effect, sources: &[Word], pulled: &mut [Word]) {
        if effect.minor_turn != 0 {
            self.shuffles[usize::from(effect.minor_turn)].merge(sources, pulled);
        } else if effect.major_turn != 0 {
            let places = self.space.orders.major_turn(effect.major_turn);
            pulled.iter_mut().zip(places).for_each(|(word, &place)| *word |= sources[usize::from(place)]);
        } else {
            pulled.iter_mut().zip(sources).for_each(|(word, source)| *word |= source);
        }
    }

    #[cold]
    fn list(&self, first_word: usize, words: &[Word], count: usize, listed: &mut Vec<usize>) {
        let taken = self
            .room
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |room| Some(room.saturating_sub(count)));
        if taken.is_ok_and(|room| room >= count) {
            let halves = bytemuck::cast_slice::<Word, u64>(words).iter().zip(2 * first_word..);
            listed.extend(halves.flat_map(|(&half, at)| ones(half).map(move |bit| at * 64 + bit)));
        }
    }
}
