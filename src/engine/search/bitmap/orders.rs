//! Numbers the orders of a pattern's tiles, so that a move maps whole words to whole words.
//!
//! A move takes one tile out of the reading order and puts it back a few places away, which is a
//! *rotation* of the tiles between. (A sideways move puts it back where it was.) Call the first
//! five tiles *minor* and the rest *major*. An order is then three things:
//!
//! - the `subset` of places that hold minor tiles;
//! - the order of the `major` tiles among themselves, which picks a word in the subset's block;
//! - the order of the `minor` tiles among themselves, which picks one of 120 bits in that word.
//!
//! The subset alone says which kind of tile moves, and how many of its kind it passes. So a
//! rotation maps a block to a block, and either reorders the words or shuffles the bits of each
//! alike.
//!
//! A tile's *slot* is its number in the pattern, so the minor tiles are slots 0 to 4. Its *place*
//! is its index in the reading order. A *node* is one choice of cells for the tiles, and has a
//! *block* of words for each subset.

use std::array;
use std::sync::Arc;

use super::permutations::{factorial, rank_of, rotated, rotation_tables, swapped_rank, with_rank};
use super::{WORD_BITS, Word};

/// An order of a pattern's tiles, as the numbers of its three parts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Order {
    pub(super) subset: u16,
    pub(super) major: u16,
    pub(super) minor: u32,
}

/// What a rotation does to the orders of one subset. Within each kind of tile, a rotation is
/// numbered `from * tiles of that kind + to`, or 0 for none.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    /// The subset after the rotation.
    pub(super) subset: u16,
    pub(super) major_rotation: u8,
    pub(super) minor_rotation: u8,
}

/// The numbering of the orders of some tiles. Clones share their tables.
#[derive(Clone)]
pub(super) struct Orders {
    /// How many tiles there are.
    size: usize,
    /// Each subset as a mask of places.
    masks: Arc<[u16]>,
    subset_of_mask: Arc<[u16]>,
    words_per_block: usize,
    words_per_node: usize,
    /// The word in a block for each lexicographic rank of the major tiles. Orders that count as one
    /// share a word.
    major_of_rank: Arc<[u16]>,
    /// Indexed by the place moved from, the place moved to, and the subset.
    effects: Arc<[Effect]>,
    /// For each rotation of the major tiles, the word that each word of a block becomes.
    major_rotations: Arc<[u16]>,
    /// For each rotation of the minor tiles, the bit that each bit of a word becomes.
    minor_rotations: Arc<[[u8; 128]; 32]>,
}

/// Which word of a block each order of the major tiles has.
struct MajorWords {
    word_of_rank: Vec<u16>,
    /// For each word, the least lexicographic rank that has it.
    rank_of_word: Vec<usize>,
}

impl MajorWords {
    /// Gives each order a word of its own. With `ignores_last_swap`, an order shares the word of
    /// its *twin*, which has the last two tiles swapped.
    fn new(major_tiles: usize, ignores_last_swap: bool) -> Self {
        let mut word_of_rank = Vec::new();
        let mut rank_of_word = Vec::new();
        for rank in 0..factorial(major_tiles) {
            let twin = if ignores_last_swap {
                swapped_rank(rank, major_tiles)
            } else {
                rank
            };
            if twin < rank {
                word_of_rank.push(word_of_rank[twin]);
            } else {
                word_of_rank.push(rank_of_word.len() as u16);
                rank_of_word.push(rank);
            }
        }
        Self {
            word_of_rank,
            rank_of_word,
        }
    }

    /// For each rotation, the word that each word becomes.
    fn rotations(&self, major_tiles: usize) -> Arc<[u16]> {
        let new_ranks = rotation_tables(major_tiles, &self.rank_of_word).concat();
        new_ranks
            .iter()
            .map(|&rank| self.word_of_rank[rank])
            .collect()
    }
}

/// For each rotation of this many minor tiles, the bit that each bit of a word becomes.
fn minor_rotations(minor_tiles: usize) -> [[u8; 128]; 32] {
    let ranks: Vec<usize> = (0..factorial(minor_tiles)).collect();
    let tables = rotation_tables(minor_tiles, &ranks);
    array::from_fn(|rotation| {
        // The rotations beyond the last are only padding.
        let table = tables.get(rotation).unwrap_or(&tables[0]);
        // The unused bits of a word map to the last, which is always clear.
        let mut new_bits = [127; 128];
        for (new_bit, &rank) in new_bits.iter_mut().zip(table) {
            *new_bit = rank as u8;
        }
        new_bits
    })
}

impl Effect {
    /// The effect of moving the tile at place `from` to place `to`. There are `size` places, and
    /// those in `mask` hold minor tiles.
    fn new(size: usize, mask: u16, from: usize, to: usize, subset_of_mask: &[u16]) -> Self {
        // These say of each place whether it holds a minor tile.
        let before: Vec<bool> = (0..size).map(|place| mask >> place & 1 == 1).collect();
        let after = rotated(&before, from, to);
        let new_mask: usize = (0..size)
            .map(|place| usize::from(after[place]) << place)
            .sum();

        // Tiles are *alike* if they are of the moving tile's kind. Only their order can change.
        let moves_minor = before[from];
        let count_alike = |places: &[bool]| {
            places
                .iter()
                .filter(|&&is_minor| is_minor == moves_minor)
                .count()
        };
        let from_among_alike = count_alike(&before[..from]);
        let to_among_alike = count_alike(&after[..to]);
        let rotation = if from_among_alike == to_among_alike {
            0
        } else {
            (from_among_alike * count_alike(&before) + to_among_alike) as u8
        };
        Self {
            subset: subset_of_mask[new_mask],
            major_rotation: if moves_minor { 0 } else { rotation },
            minor_rotation: if moves_minor { rotation } else { 0 },
        }
    }
}

impl Orders {
    /// The most tiles that are minor.
    pub(super) const MINORS: usize = 5;
    /// Eight major tiles have as many orders as a `u16` can count.
    pub(super) const MAX_TILES: usize = Self::MINORS + 8;

    /// How many subsets there are for `size` tiles.
    pub(super) fn subsets_for(size: usize) -> usize {
        let minor_tiles = size.min(Self::MINORS);
        factorial(size) / factorial(minor_tiles) / factorial(size - minor_tiles)
    }

    /// How many words a node of `size` tiles has.
    pub(super) fn words_for(size: usize, ignores_last_swap: bool) -> usize {
        let major_tiles = size.saturating_sub(Self::MINORS);
        let words = Self::subsets_for(size) * factorial(major_tiles);
        if ignores_last_swap { words / 2 } else { words }
    }

    /// The orders of `size` tiles. With `ignores_last_swap`, two orders that differ by a swap of
    /// the last two tiles count as one.
    pub(super) fn new(size: usize, ignores_last_swap: bool) -> Self {
        let minor_tiles = size.min(Self::MINORS);
        let major_tiles = size - minor_tiles;
        let masks: Vec<u16> = (0..1 << size)
            .filter(|mask: &u16| mask.count_ones() as usize == minor_tiles)
            .collect();
        let mut subset_of_mask = vec![0; 1 << size];
        for (subset, &mask) in masks.iter().enumerate() {
            subset_of_mask[usize::from(mask)] = subset as u16;
        }
        let mut effects = Vec::new();
        for from in 0..size {
            for to in 0..size {
                for &mask in &masks {
                    effects.push(Effect::new(size, mask, from, to, &subset_of_mask));
                }
            }
        }
        let major_words = MajorWords::new(major_tiles, ignores_last_swap);
        let words_per_block = major_words.rank_of_word.len();
        Self {
            size,
            words_per_block,
            words_per_node: masks.len() * words_per_block,
            masks: masks.into(),
            subset_of_mask: subset_of_mask.into(),
            effects: effects.into(),
            major_rotations: major_words.rotations(major_tiles),
            major_of_rank: major_words.word_of_rank.into(),
            minor_rotations: minor_rotations(minor_tiles).into(),
        }
    }

    /// How many subsets there are, which is how many blocks a node has.
    #[inline(always)]
    pub(super) fn subsets(&self) -> usize {
        self.masks.len()
    }

    /// How many words a block has.
    #[inline(always)]
    pub(super) fn block_words(&self) -> usize {
        self.words_per_block
    }

    /// How many words a node has.
    #[inline(always)]
    pub(super) fn words(&self) -> usize {
        self.words_per_node
    }

    /// A word with every order's bit set.
    pub(super) fn full_word(&self) -> Word {
        (1 << factorial(self.size.min(Self::MINORS))) - 1
    }

    /// An order's word among its node's. Its bit there is `order.minor`.
    #[inline(always)]
    pub(super) fn word(&self, order: &Order) -> usize {
        usize::from(order.subset) * self.words_per_block + usize::from(order.major)
    }

    /// The index of an order's bit among those of its node.
    #[inline(always)]
    pub(super) fn number(&self, order: &Order) -> usize {
        self.word(order) * WORD_BITS + order.minor as usize
    }

    /// Numbers an order, given the slot of the tile at each place.
    #[inline(always)]
    pub(super) fn rank(&self, slots: impl Iterator<Item = u8>) -> Order {
        // The kind of a tile is an index, so that the loop needs no branch.
        const MAJOR: usize = 0;
        const MINOR: usize = 1;
        const FIRST_SLOTS: [u8; 2] = [Orders::MINORS as u8, 0];
        let mut by_kind = [[0; 8]; 2];
        let mut counts = [0; 2];
        let mut mask = 0;
        for (place, slot) in slots.enumerate() {
            let kind = usize::from(usize::from(slot) < Self::MINORS);
            by_kind[kind][counts[kind] % 8] = slot - FIRST_SLOTS[kind];
            counts[kind] += 1;
            mask |= kind << place;
        }
        Order {
            subset: self.subset_of_mask[mask],
            major: self.major_of_rank[rank_of(&by_kind[MAJOR][..counts[MAJOR]])],
            minor: rank_of(&by_kind[MINOR][..counts[MINOR]]) as u32,
        }
    }

    /// The slot at each place, for the order whose bit is at `index` in its node. Where two orders
    /// count as one, it gives either.
    pub(super) fn unrank(&self, index: usize) -> Vec<u8> {
        let word = index / WORD_BITS;
        let mask = self.masks[word / self.words_per_block];
        let major = word % self.words_per_block;
        let major_rank = self
            .major_of_rank
            .iter()
            .position(|&other| usize::from(other) == major)
            .unwrap_or(0);
        let minor_tiles = self.size.min(Self::MINORS);
        let mut minors = with_rank(index % WORD_BITS, minor_tiles).into_iter();
        let mut majors = with_rank(major_rank, self.size - minor_tiles)
            .into_iter()
            .map(|item| item + Self::MINORS as u8);
        let mut slots = Vec::with_capacity(self.size);
        for place in 0..self.size {
            let is_minor = mask >> place & 1 == 1;
            let slot = if is_minor {
                minors.next()
            } else {
                majors.next()
            };
            slots.push(slot.expect("the mask has a place for each minor tile"));
        }
        slots
    }

    /// For each subset, the effect of moving the tile at place `from` to place `to`.
    #[inline(always)]
    pub(super) fn effects(&self, from: usize, to: usize) -> &[Effect] {
        let start = (from * self.size + to) * self.subsets();
        &self.effects[start..][..self.subsets()]
    }

    /// The word that each word of a block becomes under a rotation of the major tiles.
    #[inline(always)]
    pub(super) fn major_rotation(&self, rotation: u8) -> &[u16] {
        let start = usize::from(rotation) * self.words_per_block;
        &self.major_rotations[start..][..self.words_per_block]
    }

    pub(super) fn minor_rotations(&self) -> &[[u8; 128]; 32] {
        &self.minor_rotations
    }

    /// The [number](Self::number) of each order, by its [code](super::joint_index).
    pub(super) fn by_code(&self) -> Vec<u32> {
        let mut numbers = Vec::with_capacity(factorial(self.size));
        let mut slots = Vec::new();
        for mut code in 0..factorial(self.size) as u32 {
            slots.clear();
            // Each digit of the code says how many of the lesser slots come after its own.
            for slot in 0..self.size as u32 {
                slots.insert((slot - code % (slot + 1)) as usize, slot as u8);
                code /= slot + 1;
            }
            let order = self.rank(slots.iter().copied());
            numbers.push(self.number(&order) as u32);
        }
        numbers
    }

    /// The order after the tile at place `from` has moved to place `to`.
    #[inline(always)]
    pub(super) fn rotate(&self, order: Order, from: usize, to: usize) -> Order {
        let first_effect = (from * self.size + to) * self.subsets();
        let effect = self.effects[first_effect + usize::from(order.subset)];
        let first_major = usize::from(effect.major_rotation) * self.words_per_block;
        let new_minors = &self.minor_rotations[usize::from(effect.minor_rotation % 32)];
        Order {
            subset: effect.subset,
            major: self.major_rotations[first_major + usize::from(order.major)],
            minor: new_minors[order.minor as usize % 128].into(),
        }
    }
}
