//! How far each sum of [pattern databases](super::databases) is behind the greatest, in one word.
//!
//! A move changes every sum by one, so the gaps between them are always even.

use std::hint::select_unpredictable;

/// A bit for each sum.
pub(super) type Sums = u16;

/// Eight *places* of 16 bits, lowest first. Place `n` has the sums that are `2 * n` behind the
/// greatest. A sum that is in no place has been dropped.
#[derive(Clone, Copy, Default)]
pub(super) struct Standings(u128);

impl Standings {
    pub(super) const PLACES: usize = 8;

    /// The standings of sums with these values, of which `greatest` is the greatest.
    #[inline(always)]
    pub(super) fn new(values: impl Iterator<Item = u32>, greatest: u32) -> Self {
        let mut bits = 0;
        for (sum, value) in values.enumerate() {
            let place = (greatest - value) as usize / 2;
            if place < Self::PLACES {
                bits |= 1 << (16 * place + sum);
            }
        }
        Self(bits)
    }

    /// A mask for [`Self::keep`] that covers the first `places` places.
    pub(super) fn mask_of_first(places: usize) -> u128 {
        u128::MAX >> (16 * Self::PLACES.saturating_sub(places))
    }

    /// Drops the sums whose places are outside `mask`.
    #[inline(always)]
    pub(super) fn keep(self, mask: u128) -> Self {
        Self(self.0 & mask)
    }

    /// The sums in first place.
    #[inline(always)]
    pub(super) fn greatest(self) -> Sums {
        self.0 as Sums
    }

    /// The sums in any place.
    #[inline(always)]
    pub(super) fn all(self) -> Sums {
        // This ORs the eight places together, by folding the word in half three times.
        let half = self.0 as u64 | (self.0 >> 64) as u64;
        let quarter = half | half >> 32;
        (quarter | quarter >> 16) as Sums
    }

    /// The standings after the `risen` sums have gone up by one, and the others down.
    #[inline(always)]
    pub(super) fn after(self, risen: Sums) -> Self {
        // Multiplying copies the 16 bits of `risen` into each quarter of a word.
        let in_four_places = u64::from(risen) * 0x0001_0001_0001_0001;
        let in_every_place = u128::from(in_four_places) << 64 | u128::from(in_four_places);
        let up = self.0 & in_every_place;
        let down = self.0 ^ up;
        // If a leader has risen, the sums that fell lose a place. If not, those that rose gain one.
        let has_leader_risen = self.greatest() & risen != 0;
        Self(select_unpredictable(
            has_leader_risen,
            up | down << 16,
            up >> 16 | down,
        ))
    }
}
