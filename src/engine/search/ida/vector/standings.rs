//! Which sums a node follows, and how far each is behind the greatest.
//!
//! A move changes every sum by one, so the gaps between them are always even. *Place* `n` of the
//! standings has a bit for each sum that is `2 * n` behind, and the sums in place 0 are the
//! *leaders*. The places lie side by side in a few words, lowest first.
//!
//! A table has one bit for each state, so a sum must be followed through every move to be known.
//! That is worth its reads only while it may yet cut a node off. So a sum is dropped for good when
//! it falls too far behind for the steps that are spare. That makes more nodes, but cheaper ones.

use super::node::{Fields, Layout, SPARE_SHIFT, STANDINGS, STEPS, Small, UNREAD};
use crate::base::lanes::Lanes;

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

/// Drops the sums that are too far behind for the steps that are spare. It leaves a node with
/// unread terms alone, as any of its sums may still rise.
#[inline(always)]
pub(super) fn drop_stragglers<V: Lanes, L: Layout>(node: &mut Fields<V>) {
    // So few sums are always worth their reads.
    if L::SUMS <= Small::SUMS {
        return;
    }
    let spare_pairs = V::select(
        node[UNREAD].is_zero(),
        node[STEPS] >> SPARE_SHIFT,
        V::splat(2),
    );
    // With at most one pair to spare, only the first two places are kept.
    let is_nearly_tight = spare_pairs.is_less(V::splat(2));
    for field in STANDINGS + 1..L::TILES {
        node[field] = V::select(is_nearly_tight, V::splat(0), node[field]);
    }
    let two_places = first_place::<L>() << L::SUMS | first_place::<L>();
    let near_leaders = node[STANDINGS] & two_places;
    // With none to spare, any leader that rises cuts a node off, so several leaders are enough.
    let leaders = leaders::<V, L>(node);
    let has_one_leader = (leaders & (leaders - 1)).is_zero();
    let when_tight = V::select(has_one_leader, near_leaders, leaders);
    let kept = V::select(spare_pairs.is_zero(), when_tight, near_leaders);
    node[STANDINGS] = V::select(is_nearly_tight, kept, node[STANDINGS]);
}
