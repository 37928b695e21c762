//! Which sums a node follows, and how far each is behind the greatest.
//!
//! A move changes every sum by one, so the gaps between them are always even. *Place* `n` of the
//! standings has a bit for each sum that is `2 * n` behind, and the sums in place 0 are the
//! *leaders*. The places lie side by side in a few words, lowest first.
//!
//! A table has one bit for each state, so a sum must be followed through every move to be known.
//! That is worth its reads only while it may yet cut a node off. So a sum is dropped for good when
//! it falls too far behind for the steps that are spare. That makes more nodes, but cheaper ones.

use super::node::{Fields, Large, Layout, SPARE_SHIFT, STANDINGS, STEPS, UNREAD};
use crate::base::lanes::Lanes;
use crate::engine::search::ida::databases::VIEWS;

/// How many counts of spare steps have their own entry in [`KeptPlaces`].
const SPARE_COUNTS: usize = 8;
/// The most places that any layout has.
const MAX_PLACES: usize = 8;

/// A mask of the place that is lowest in a word.
const fn first_place<L: Layout>() -> u32 {
    (1 << L::SUMS) - 1
}

/// A word that has the same `sums` in each of its places.
pub(super) fn in_every_place<L: Layout>(sums: u32) -> u32 {
    sums * (u32::MAX / first_place::<L>())
}

/// Puts some `sums` in a `place` of the standings `words`, if there are that many places.
pub(super) fn put<L: Layout>(words: &mut [u32], place: usize, sums: u32) {
    let first_bit = place * L::SUMS;
    if first_bit / 32 < L::STANDINGS_WORDS {
        words[first_bit / 32] |= sums << (first_bit % 32);
    }
}

/// The greatest sums.
#[inline(always)]
pub(super) fn leaders<V: Lanes, L: Layout>(node: &Fields<V>) -> V {
    node[STANDINGS] & first_place::<L>()
}

/// The sums in any place.
#[inline(always)]
pub(super) fn followed<V: Lanes, L: Layout>(node: &Fields<V>) -> V {
    let mut sums = node[STANDINGS];
    for word in 1..L::STANDINGS_WORDS {
        sums = sums | node[STANDINGS + word];
    }
    // This ORs the places of the word together, by folding it in half until one is left.
    let mut half = 16;
    while half >= L::SUMS {
        sums = sums | sums >> half as u32;
        half /= 2;
    }
    sums & first_place::<L>()
}

/// Updates the standings for sums that have `risen` at a move, which are given in every place.
/// Returns 1 where a leader is among them, which costs a spare pair of steps, and else 0.
#[inline(always)]
pub(super) fn raise<V: Lanes, L: Layout>(node: &mut Fields<V>, risen: V) -> V {
    let zero = V::splat(0);
    let width = L::SUMS as u32;
    let no_leader_has_risen = (leaders::<V, L>(node) & risen).is_zero();
    // If a leader has risen, the sums that have not lose a place. If none has, those that have
    // risen gain one.
    let gaining = V::select(no_leader_has_risen, risen, zero);
    let losing = V::select(no_leader_has_risen, zero, risen ^ u32::MAX);
    let staying = (gaining | losing) ^ u32::MAX;
    let before = *node;
    for field in STANDINGS..L::TILES {
        let word = before[field];
        let mut after = (word & staying) | (word & gaining) >> width | (word & losing) << width;
        if field > STANDINGS {
            after = after | (before[field - 1] & losing) >> (32 - width);
        }
        if field + 1 < L::TILES {
            after = after | (before[field + 1] & gaining) << (32 - width);
        }
        node[field] = after;
    }
    V::select(no_leader_has_risen, zero, V::splat(1))
}

/// For each word of the standings, a mask of the places to keep, by the spare pairs of steps.
pub(super) struct KeptPlaces([[u32; 64]; Large::STANDINGS_WORDS]);

impl KeptPlaces {
    /// The masks for a catalogue of this many `sums`.
    pub(super) fn new<L: Layout>(sums: usize) -> Self {
        let mut masks = [[0; 64]; _];
        for spare_pairs in 0..SPARE_COUNTS {
            let mut words = vec![0; L::STANDINGS_WORDS];
            for place in 0..places_worth_keeping(sums, spare_pairs) {
                put::<L>(&mut words, place, first_place::<L>());
            }
            for (by_spare_pairs, word) in masks.iter_mut().zip(words) {
                by_spare_pairs[spare_pairs] = word;
            }
        }
        Self(masks)
    }

    /// Drops the sums that are too far behind for the steps that are spare. It leaves a node with
    /// unread terms alone, as any of its sums may still rise.
    #[inline(always)]
    pub(super) fn apply<V: Lanes, L: Layout>(&self, node: &mut Fields<V>) {
        let spare_pairs = node[STEPS] >> SPARE_SHIFT;
        let most = V::splat(SPARE_COUNTS as u32 - 1);
        let index = V::select(spare_pairs.is_less(most), spare_pairs, most);
        let is_read = node[UNREAD].is_zero();
        for word in 0..L::STANDINGS_WORDS {
            let places = node[STANDINGS + word];
            let kept = places & index.look_up(&self.0[word], SPARE_COUNTS);
            node[STANDINGS + word] = V::select(is_read, kept, places);
        }
    }
}

/// How many places of the standings of this many `sums` are worth keeping, for a node that has
/// `spare_pairs` pairs of steps to spare.
fn places_worth_keeping(sums: usize, spare_pairs: usize) -> usize {
    match spare_pairs {
        // A board's two views of one partition are both always worth their reads.
        _ if sums <= VIEWS => MAX_PLACES,
        0 => 1,
        1 => 3,
        _ => MAX_PLACES,
    }
}
