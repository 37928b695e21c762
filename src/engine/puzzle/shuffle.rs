//! Moves the cells of a small board and renames its tiles, at once.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::Packed;

/// Two byte shuffles: cell `i` of a board's *image* holds `rename[board[source[i]]]`.
pub(crate) struct Shuffle {
    pub(crate) source: [u8; Packed::CELLS],
    pub(crate) rename: [u8; Packed::CELLS],
}

impl Shuffle {
    #[inline(always)]
    pub(crate) fn image_of(&self, tiles: &[u8; Packed::CELLS]) -> Packed {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("ssse3") {
            // SAFETY: the processor has SSSE3.
            #[allow(unsafe_code)]
            return unsafe { self.image_ssse3(bytemuck::cast(*tiles)) };
        }
        self.image_portable(tiles)
    }

    /// [`Self::image_of`] for any processor.
    #[inline]
    pub(super) fn image_portable(&self, tiles: &[u8; Packed::CELLS]) -> Packed {
        let moved = self.source.map(|cell| tiles[usize::from(cell & 15)]);
        Packed::new(&moved.map(|tile| self.rename[usize::from(tile & 15)]))
    }

    /// [`Self::image_of`] with one instruction for each shuffle.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "ssse3")]
    #[inline]
    pub(super) fn image_ssse3(&self, tiles: __m128i) -> Packed {
        let moved = _mm_shuffle_epi8(tiles, bytemuck::cast(self.source));
        let image = _mm_shuffle_epi8(bytemuck::cast(self.rename), moved);
        // Each pair of cells becomes one byte: the first plus 16 times the second.
        let pairs = _mm_maddubs_epi16(image, _mm_set1_epi16(0x1001));
        Packed(_mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs)) as u64)
    }
}
