//! Numbers the orders of a pattern's tiles, so that a move maps whole words to whole words.
//!
//! A move takes one tile out of the reading order and puts it back a few places away, which is a
//! *rotation* of the tiles between. (A sideways move puts it back where it was.) Call the first five
//! tiles *minor* and the rest *major*. An order is then three things:
//!
//! - the `subset` of places that hold minor tiles;
//! - the order of the `major` tiles among themselves, which picks a word in the subset's block;
//! - the order of the `minor` tiles among themselves, which picks one of 120 bits in that word.
//!
//! The subset alone says which kind of tile moves, and how many of its kind it passes. So a rotation
//! maps a block to a block, and either reorders the words or shuffles the bits of each alike.

use std::sync::{Arc, OnceLock};

use super::Word;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Order {
    pub(super) subset: u16,
    pub(super) major: u16,
    pub(super) minor: u32,
}

/// What a rotation does to one subset. Within each kind of tile, a rotation is numbered `from * kind's
/// size + to`, or 0 for none.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    pub(super) subset: u16,
    pub(super) major_rotation: u8,
    pub(super) minor_rotation: u8,
}

/// Clones share their tables.
#[derive(Clone)]
pub(super) struct Orders {
    size: usize,
    /// Each subset as a mask of places, and the reverse.
    subsets: Arc<[u16]>,
    subset_of_mask: Arc<[u16]>,
    /// How many words a block has, and a node.
    majors: usize,
    words: usize,
    /// The word for each lexicographic rank of the major tiles. Orders that count as one share a word.
    major_of_rank: Arc<[u16]>,
    /// Indexed by the place moved from, the place moved to, and the subset.
    effects: Arc<[Effect]>,
    /// For each rotation, the order that each order becomes.
    major_rotations: Arc<[u16]>,
    minor_rotations: Arc<[[u8; 128]; 32]>,
    word_rotations: Arc<OnceLock<Vec<u32>>>,
}

fn factorial(n: usize) -> usize {
    (1..=n).product()
}

/// The lexicographic rank of a permutation of `0..items.len()`.
#[inline(always)]
fn lexicographic_rank(items: &[u8]) -> usize {
    let (mut rank, mut used) = (0, 0_u32);
    for (place, &item) in items.iter().enumerate() {
        rank = rank * (items.len() - place) + (!used & ((1 << item) - 1)).count_ones() as usize;
        used |= 1 << item;
    }
    rank
}

fn unrank(mut rank: usize, length: usize) -> Vec<u8> {
    let mut unused: Vec<u8> = (0..length as u8).collect();
    let pick = |left| {
        let (digit, rest) = (rank / factorial(left), rank % factorial(left));
        rank = rest;
        unused.remove(digit)
    };
    (0..length).rev().map(pick).collect()
}

fn rotated<T: Copy>(items: &[T], from: usize, to: usize) -> Vec<T> {
    let mut items = items.to_vec();
    let moved = items.remove(from);
    items.insert(to, moved);
    items
}

/// For each rotation of `length` items, the rank that each of `ranks` becomes.
fn rotation_tables(length: usize, ranks: &[usize]) -> Vec<Vec<usize>> {
    let orders: Vec<_> = ranks.iter().map(|&rank| unrank(rank, length)).collect();
    let table = |rotation| {
        orders
            .iter()
            .map(|order| lexicographic_rank(&rotated(order, rotation / length, rotation % length)))
            .collect()
    };
    [ranks.to_vec()]
        .into_iter()
        .chain((1..length * length).map(table))
        .collect()
}

impl Orders {
    pub(super) const MINORS: usize = 5;
    /// Eight major tiles have as many orders as a `u16` can count.
    pub(super) const MAX_TILES: usize = Self::MINORS + 8;

    pub(super) fn subsets_for(size: usize) -> usize {
        let minors = size.min(Self::MINORS);
        factorial(size) / factorial(minors) / factorial(size - minors)
    }

    pub(super) fn words_for(size: usize, ignores_last_swap: bool) -> usize {
        (Self::subsets_for(size) * factorial(size.saturating_sub(Self::MINORS)))
            >> usize::from(ignores_last_swap)
    }

    /// With `ignores_last_swap`, two orders that differ by a swap of the last two tiles count as one.
    pub(super) fn new(size: usize, ignores_last_swap: bool) -> Self {
        let minor_size = size.min(Self::MINORS);
        let major_size = size - minor_size;
        let subsets: Vec<u16> = (0..1 << size)
            .filter(|mask: &u16| mask.count_ones() as usize == minor_size)
            .collect();
        let mut subset_of_mask = vec![0; 1 << size];
        subsets
            .iter()
            .zip(0..)
            .for_each(|(&mask, subset)| subset_of_mask[usize::from(mask)] = subset);

        let (mut major_of_rank, mut major_ranks) = (Vec::new(), Vec::new());
        for rank in 0..factorial(major_size) {
            let swapped = if ignores_last_swap {
                swapped_rank(rank, major_size)
            } else {
                rank
            };
            major_of_rank.push(
                major_of_rank
                    .get(swapped)
                    .copied()
                    .unwrap_or(major_ranks.len() as u16),
            );
            major_ranks.extend((swapped >= rank).then_some(rank));
        }
        let major_rotations = rotation_tables(major_size, &major_ranks)
            .concat()
            .iter()
            .map(|&rank| major_of_rank[rank])
            .collect();
        let minor_rotations =
            rotation_tables(minor_size, &Vec::from_iter(0..factorial(minor_size)));
        // The unused bits of a word map to the last, which is always clear.
        let widen = |table: &Vec<usize>| {
            std::array::from_fn(|bit| table.get(bit).map_or(127, |&rank| rank as u8))
        };

        let effect = |from: usize, to: usize, mask: u16| {
            let before: Vec<bool> = (0..size).map(|place| mask >> place & 1 == 1).collect();
            let (after, is_minor) = (rotated(&before, from, to), before[from]);
            let among_its_kind =
                |places: &[bool]| places.iter().filter(|&&kind| kind == is_minor).count();
            let (from, to) = (
                among_its_kind(&before[..from]),
                among_its_kind(&after[..to]),
            );
            let rotation = |applies, length| {
                if applies && from != to {
                    (from * length + to) as u8
                } else {
                    0
                }
            };
            Effect {
                subset: subset_of_mask[after
                    .iter()
                    .rev()
                    .fold(0, |mask, &kind| mask << 1 | usize::from(kind))],
                major_rotation: rotation(!is_minor, major_size),
                minor_rotation: rotation(is_minor, minor_size),
            }
        };
        let effects =
            (0..size * size).flat_map(|rotation| subsets.iter().map(move |&mask| (rotation, mask)));
        Self {
            size,
            effects: effects
                .map(|(rotation, mask)| effect(rotation / size, rotation % size, mask))
                .collect(),
            words: subsets.len() * major_ranks.len(),
            subsets: subsets.into(),
            subset_of_mask: subset_of_mask.into(),
            majors: major_ranks.len(),
            major_of_rank: major_of_rank.into(),
            major_rotations,
            word_rotations: Arc::default(),
            minor_rotations: std::array::from_fn(|rotation| {
                widen(minor_rotations.get(rotation).unwrap_or(&minor_rotations[0]))
            })
            .into(),
        }
    }

    #[inline(always)]
    pub(super) fn subsets(&self) -> usize {
        self.subsets.len()
    }

    #[inline(always)]
    pub(super) fn block_words(&self) -> usize {
        self.majors
    }

    /// How many words a node has.
    #[inline(always)]
    pub(super) fn words(&self) -> usize {
        self.words
    }

    /// A word with every order's bit set.
    pub(super) fn full_word(&self) -> Word {
        (1 << factorial(self.size.min(Self::MINORS))) - 1
    }

    /// An order's word among its node's. Its bit there is `order.minor`.
    #[inline(always)]
    pub(super) fn word(&self, order: &Order) -> usize {
        usize::from(order.subset) * self.majors + usize::from(order.major)
    }

    /// The order in which the tiles come as `slots`.
    #[inline(always)]
    pub(super) fn rank(&self, slots: impl Iterator<Item = u8>) -> Order {
        let (mut kinds, mut counts, mut mask) = ([[0; 8]; 2], [0; 2], 0);
        for (place, slot) in slots.enumerate() {
            let kind = usize::from(usize::from(slot) < Self::MINORS);
            kinds[kind][counts[kind] % 8] = slot - [Self::MINORS as u8, 0][kind];
            counts[kind] += 1;
            mask |= kind << place;
        }
        Order {
            subset: self.subset_of_mask[mask],
            major: self.major_of_rank[lexicographic_rank(&kinds[0][..counts[0]])],
            minor: lexicographic_rank(&kinds[1][..counts[1]]) as u32,
        }
    }

    /// The tiles of the order at `index`. Where two orders count as one, it gives either.
    pub(super) fn unrank(&self, index: usize) -> Vec<u8> {
        let (word, minor) = (index / Word::BITS as usize, index % Word::BITS as usize);
        let (mask, major) = (self.subsets[word / self.majors], word % self.majors);
        let major_rank = self
            .major_of_rank
            .iter()
            .position(|&of| usize::from(of) == major)
            .unwrap_or(0);
        let mut minors = unrank(minor, self.size.min(Self::MINORS)).into_iter();
        let majors = unrank(major_rank, self.size - minors.len());
        let mut majors = majors.into_iter().map(|slot| slot + Self::MINORS as u8);
        (0..self.size)
            .filter_map(|place| {
                if mask >> place & 1 == 1 {
                    minors.next()
                } else {
                    majors.next()
                }
            })
            .collect()
    }

    /// For each subset, the effect of moving the tile at place `from` to place `to`.
    #[inline(always)]
    pub(super) fn effects(&self, from: usize, to: usize) -> &[Effect] {
        &self.effects[(from * self.size + to) * self.subsets()..][..self.subsets()]
    }

    #[inline(always)]
    pub(super) fn major_rotation(&self, rotation: u8) -> &[u16] {
        &self.major_rotations[usize::from(rotation) * self.majors..][..self.majors]
    }

    /// For each word and rotation, the word that it becomes times 256, plus the rotation of the minor
    /// tiles. A rotation is numbered `from * 16 + to` here. It saves a read, but is too large for a pattern
    /// of many tiles, and so is only made on demand.
    pub(super) fn word_rotations(&self) -> &[u32] {
        let rotated = |word: usize, from: usize, to: usize| {
            let order = Order {
                subset: (word / self.majors) as u16,
                major: (word % self.majors) as u16,
                minor: 0,
            };
            let minor_rotation = self.effects(from, to)[usize::from(order.subset)].minor_rotation;
            (self.word(&self.rotate(order, from, to)) as u32) << 8 | u32::from(minor_rotation)
        };
        let entry = |at: usize| {
            rotated(
                at / self.size / 16,
                at / 16 % self.size,
                (at % 16).min(self.size - 1),
            )
        };
        self.word_rotations
            .get_or_init(|| (0..self.words * self.size * 16).map(entry).collect())
    }

    pub(super) fn minor_rotations(&self) -> &[[u8; 128]; 32] {
        &self.minor_rotations
    }

    #[inline(always)]
    pub(super) fn rotate(&self, order: Order, from: usize, to: usize) -> Order {
        let effect =
            self.effects[(from * self.size + to) * self.subsets() + usize::from(order.subset)];
        Order {
            subset: effect.subset,
            major: self.major_rotations
                [usize::from(effect.major_rotation) * self.majors + usize::from(order.major)],
            minor: self.minor_rotations[usize::from(effect.minor_rotation % 32)]
                [order.minor as usize % 128]
                .into(),
        }
    }
}

/// The rank of the same order with its two highest items swapped.
fn swapped_rank(rank: usize, length: usize) -> usize {
    let last = length as u8 - 1;
    let swap = |item: u8| {
        if item + 1 >= last {
            2 * last - 1 - item
        } else {
            item
        }
    };
    lexicographic_rank(
        &unrank(rank, length)
            .into_iter()
            .map(swap)
            .collect::<Vec<_>>(),
    )
}
