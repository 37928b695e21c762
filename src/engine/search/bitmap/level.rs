//! Makes one level of a [bitmap search](super::bfs): each block pulls states from its neighbours.
//!
//! A *node* is a choice of cells for the pattern's tiles, and a *subset* says which of those cells
//! hold its first five tiles, the *minor* ones. A *block* is the words of one node and one subset.
//! The order of the other, *major* tiles picks a word in it, and that of the minor tiles a bit.
//! Each block has a byte of flags, which lets a level skip the blocks that have nothing to give or
//! to gain.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::orders::Effect;
use super::placements::Node;
use super::shuffle::Shuffle;
use super::{StateSpace, Word, place_of};
use crate::engine::puzzle::ones;

/// The block gained states at the latest level of its parity. Only such blocks need to be read.
pub(super) const CHANGED: u8 = 1;
/// The block has all its states, so it need not be written.
const FULL: u8 = 2;

/// What one level reads. Its *sources* are the blocks of the parity that it does not write.
pub(super) struct Level<'a> {
    pub(super) space: &'a StateSpace,
    pub(super) nodes: &'a [Node],
    /// The shuffle of a word's bits for each rotation, or reordering, of the minor tiles.
    pub(super) shuffles: &'a [Shuffle],
    pub(super) sources: &'a [Word],
    pub(super) source_flags: &'a [u8],
    pub(super) first_source_node: usize,
    /// How many more states may be listed.
    pub(super) room: AtomicUsize,
}

/// A run of blocks that one task writes.
pub(super) struct Task<'a> {
    pub(super) first_block: usize,
    pub(super) words: &'a mut [Word],
    pub(super) flags: &'a mut [u8],
    /// The same blocks of the table, if this level sets its bits.
    pub(super) table: Option<&'a mut [Word]>,
}

/// The states that one task has newly reached.
#[derive(Default)]
pub(super) struct Gain {
    pub(super) count: u64,
    /// Their indices, as far as there was room to list them.
    pub(super) listed: Vec<usize>,
}

/// A node that one move leads to.
struct Neighbour<'a> {
    /// Its first block among the sources.
    first_block: usize,
    /// What the move does to each subset.
    effects: &'a [Effect],
}

impl<'a> Level<'a> {
    /// Fills a task's blocks from their neighbours.
    #[inline(always)]
    pub(super) fn pull(&self, mut task: Task) -> Gain {
        let subsets = self.space.orders.subsets();
        let block_words = self.space.orders.block_words();
        let full_word = self.space.orders.full_word();
        let mut gain = Gain::default();
        let mut pulled = vec![0; block_words];
        let mut neighbours = Vec::new();
        // This is the node that `neighbours` was found for. At first there is none.
        let mut node_of_neighbours = usize::MAX;
        // The node and the subset are counted along, which saves a division for each block.
        let mut node = task.first_block / subsets;
        let mut subset = task.first_block % subsets;
        let blocks = task.words.chunks_exact_mut(block_words).zip(task.flags);
        for (at, (words, flags)) in blocks.enumerate() {
            if at > 0 {
                subset += 1;
                if subset == subsets {
                    node += 1;
                    subset = 0;
                }
            }
            // This clears `CHANGED`, which dates from two levels ago.
            *flags &= FULL;
            if *flags == FULL {
                continue;
            }
            if node_of_neighbours != node {
                node_of_neighbours = node;
                self.find_neighbours(self.nodes[node], &mut neighbours);
            }
            let has_pulled = self.pull_block(&neighbours, subset, block_words, &mut pulled);
            if !has_pulled {
                continue;
            }
            let gained = absorb(words, flags, &mut pulled, full_word);
            gain.count += gained;
            if let Some(table) = &mut task.table {
                or_into(&mut table[at * block_words..], &pulled);
            }
            if gained > 0 && self.room.load(Relaxed) > 0 {
                let first_word = (task.first_block + at) * block_words;
                self.list(first_word, &pulled, gained as usize, &mut gain.listed);
            }
            pulled.fill(0);
        }
        gain
    }

    /// Replaces `neighbours` by those of `node`.
    #[inline(always)]
    fn find_neighbours(&self, node: Node, neighbours: &mut Vec<Neighbour<'a>>) {
        let placements = &self.space.placements;
        let orders = &self.space.orders;
        neighbours.clear();
        for (from, to) in placements.moves(node) {
            let after = node.occupied ^ (1 << from | 1 << to);
            let source_node = placements.index().node(after, from) - self.first_source_node;
            neighbours.push(Neighbour {
                first_block: source_node * orders.subsets(),
                effects: orders.effects(place_of(from, node.occupied), place_of(to, after)),
            });
        }
    }

    /// ORs into `pulled` the states of one `subset` that are next to a state of a changed block.
    /// Returns whether any neighbouring block had changed.
    #[inline(always)]
    fn pull_block(
        &self,
        neighbours: &[Neighbour],
        subset: usize,
        block_words: usize,
        pulled: &mut [Word],
    ) -> bool {
        let mut has_pulled = false;
        for neighbour in neighbours {
            let effect = neighbour.effects[subset];
            let block = neighbour.first_block + usize::from(effect.subset);
            if self.source_flags[block] & CHANGED != 0 {
                let sources = &self.sources[block * block_words..][..block_words];
                self.merge(effect, sources, pulled);
                has_pulled = true;
            }
        }
        has_pulled
    }

    /// ORs into `pulled` the states of a block that a move with this `effect` takes to a state of
    /// the block `sources`. The move reorders either the bits of each word, or the words, or
    /// nothing.
    #[inline(always)]
    fn merge(&self, effect: Effect, sources: &[Word], pulled: &mut [Word]) {
        if effect.minor_rotation != 0 {
            self.shuffles[usize::from(effect.minor_rotation)].merge(sources, pulled);
        } else if effect.major_rotation != 0 {
            let places = self.space.orders.major_rotation(effect.major_rotation);
            for (word, &place) in pulled.iter_mut().zip(places) {
                *word |= sources[usize::from(place)];
            }
        } else {
            or_into(pulled, sources);
        }
    }

    /// Adds to `listed` the indices of the `count` states that `words` holds, if there is room for
    /// them all. `words` starts at the word `first_word` of the bitmap.
    #[cold]
    fn list(&self, first_word: usize, words: &[Word], count: usize, listed: &mut Vec<usize>) {
        let take_room = |room: usize| Some(room.saturating_sub(count));
        let room_before = self.room.fetch_update(Relaxed, Relaxed, take_room);
        let had_room = room_before.is_ok_and(|room| room >= count);
        if !had_room {
            return;
        }
        // `ones` takes 64 bits, so each word is read as two halves.
        let halves: &[u64] = bytemuck::cast_slice(words);
        for (at, &half) in halves.iter().enumerate() {
            let first_index = (2 * first_word + at) * 64;
            listed.extend(ones(half).map(|bit| first_index + bit));
        }
    }
}

/// Adds the `pulled` states to a block's `words`, and sets its `flags`. It leaves only the new
/// states in `pulled`, and returns how many they are.
#[inline(always)]
fn absorb(words: &mut [Word], flags: &mut u8, pulled: &mut [Word], full_word: Word) -> u64 {
    let mut gained = 0;
    let mut in_every_word = full_word;
    for (word, new) in words.iter_mut().zip(pulled) {
        *new &= !*word;
        *word |= *new;
        gained += u64::from(new.count_ones());
        in_every_word &= *word;
    }
    *flags = u8::from(gained > 0) * CHANGED + u8::from(in_every_word == full_word) * FULL;
    gained
}

#[inline(always)]
fn or_into(targets: &mut [Word], sources: &[Word]) {
    for (target, source) in targets.iter_mut().zip(sources) {
        *target |= source;
    }
}
