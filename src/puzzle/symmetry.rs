//! The symmetries of a goal, which let one stored board stand for up to eight.
//!
//! Mirror a board, then rename each tile after the one whose goal cell its own is mirrored onto.
//! If the mirror keeps the goal's blanks in place, the goal maps to itself and steps map to steps,
//! so the image is as far from the goal as the board was.

use super::{Packed, Puzzle};

/// A symmetry as two byte shuffles: cell `i` of the image holds `rename[board[source[i]]]`.
struct Shuffle {
    source: [u8; 16],
    rename: [u8; 16],
}

/// The symmetries of a packable puzzle, but for the identity.
pub(crate) struct Symmetries(Vec<Shuffle>);

impl Symmetries {
    pub(crate) fn of(puzzle: &Puzzle) -> Self {
        let goal = puzzle.small_goal();
        let keeps_blanks =
            |image: &Vec<usize>| (0..goal.len()).all(|cell| (goal[cell] == 0) == (goal[image[cell]] == 0));
        let shuffles = puzzle.shape().symmetries().into_iter().skip(1).filter(keeps_blanks).map(|image| {
            let mut shuffle = Shuffle { source: std::array::from_fn(|cell| cell as u8), rename: [0; 16] };
            for (cell, &target) in image.iter().enumerate() {
                shuffle.source[target] = cell as u8;
                shuffle.rename[usize::from(goal[cell])] = goal[target];
            }
            shuffle
        });
        Self(shuffles.collect())
    }

    /// The least of a board's images, which stands for them all.
    #[inline(always)]
    pub(crate) fn least(&self, board: Packed) -> Packed {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("ssse3") {
            // SAFETY: the processor has SSSE3.
            #[allow(unsafe_code)]
            return unsafe { self.least_ssse3(board) };
        }
        self.least_portable(board)
    }

    fn least_portable(&self, board: Packed) -> Packed {
        let tiles = board.tiles();
        let image = |Shuffle { source, rename }: &Shuffle| {
            Packed::new(&source.map(|cell| rename[usize::from(tiles[usize::from(cell & 15)])]))
        };
        self.0.iter().map(image).fold(board, Packed::min)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "ssse3")]
    #[inline]
    fn least_ssse3(&self, board: Packed) -> Packed {
        use bytemuck::cast;
        use std::arch::x86_64::*;

        let word = _mm_cvtsi64_si128(board.0 as i64);
        let tiles = _mm_and_si128(_mm_unpacklo_epi8(word, _mm_srli_epi16(word, 4)), _mm_set1_epi8(15));
        let mut least = board;
        for shuffle in &self.0 {
            let image = _mm_shuffle_epi8(cast(shuffle.rename), _mm_shuffle_epi8(tiles, cast(shuffle.source)));
            // Each pair of cells becomes one byte: the first plus 16 times the second.
            let pairs = _mm_maddubs_epi16(image, _mm_set1_epi16(0x1001));
            least = least.min(Packed(_mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs)) as u64));
        }
        least
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::distances;

    #[test]
    fn images_keep_their_distance_on_both_paths() {
        let puzzle = Puzzle::eleven();
        let symmetries = Symmetries::of(&puzzle);
        assert_eq!(symmetries.0.len(), 3);
        let depths = distances(&puzzle, 9);
        for (board, depth) in &depths {
            let least = symmetries.least(Packed::new(board));
            assert_eq!(least, symmetries.least_portable(Packed::new(board)));
            assert_eq!(depths[&least.tiles()[..13]], *depth);
        }
    }
}
