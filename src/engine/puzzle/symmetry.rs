//! The symmetries of a goal, which let one stored board stand for up to eight.
//!
//! Take a rotation or reflection of the shape that maps the goal's blanks onto blanks. The *image*
//! of a board is made in two steps. First its tiles are moved by that mirror. Then they are
//! renamed, in the one way that turns the mirrored goal back into the goal. Moves map to moves, so
//! the image is as far from the goal as the board was.
//!
//! The symmetries are numbered, and number 0 is the identity.

use std::hint::select_unpredictable;

use super::{Packed, Puzzle, Shuffle};

/// The symmetry that moves each cell `c` to `image[c]`, and renames the tiles so that `goal` stays
/// as it is.
fn symmetry(goal: &[u8], image: &[usize]) -> Shuffle {
    let mut source = std::array::from_fn(|cell| cell as u8);
    let mut rename = [0; 16];
    for (cell, &target) in image.iter().enumerate() {
        source[target] = cell as u8;
        rename[usize::from(goal[cell])] = goal[target];
    }
    Shuffle { source, rename }
}

/// The symmetries of a puzzle of at most 16 cells, other than the identity.
pub(crate) struct Symmetries(Vec<Shuffle>);

impl Symmetries {
    pub(crate) fn of(puzzle: &Puzzle) -> Self {
        let goal = puzzle.small_goal();
        let is_blank = |cell: usize| goal[cell] == 0;
        let mut shuffles = Vec::new();
        for image in puzzle.shape().symmetries().iter().skip(1) {
            let keeps_blanks = (0..goal.len()).all(|cell| is_blank(cell) == is_blank(image[cell]));
            if keeps_blanks {
                shuffles.push(symmetry(&goal, image));
            }
        }
        Self(shuffles)
    }

    /// How many there are, with the identity.
    pub(crate) fn count(&self) -> usize {
        self.0.len() + 1
    }

    /// The least of a board's images, which stands for them all, and the number of the first
    /// symmetry that gives it. The two together tell the board from its other images.
    #[inline(always)]
    pub(crate) fn least(&self, board: Packed) -> (Packed, usize) {
        let mut least = (board, 0);
        self.for_each_image(
            board,
            #[inline(always)]
            |image, number| {
                least = select_unpredictable(image < least.0, (image, number), least);
            },
        );
        least
    }

    /// Gives `visit` the board's image under each symmetry other than the identity, and that
    /// symmetry's number.
    #[inline(always)]
    pub(crate) fn for_each_image(&self, board: Packed, visit: impl FnMut(Packed, usize)) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("ssse3") {
            // SAFETY: the processor has SSSE3.
            #[allow(unsafe_code)]
            return unsafe { self.images_ssse3(board, visit) };
        }
        self.images_portable(board, visit);
    }

    /// [`Self::for_each_image`] for any processor.
    fn images_portable(&self, board: Packed, mut visit: impl FnMut(Packed, usize)) {
        let tiles = board.tiles();
        for (shuffle, number) in self.0.iter().zip(1..) {
            visit(shuffle.image_portable(&tiles), number);
        }
    }

    /// [`Self::for_each_image`] with two shuffle instructions for each image.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "ssse3")]
    #[inline]
    fn images_ssse3(&self, board: Packed, mut visit: impl FnMut(Packed, usize)) {
        use std::arch::x86_64::*;

        // Spread the cells to a byte each.
        let word = _mm_cvtsi64_si128(board.0 as i64);
        let tiles = _mm_and_si128(
            _mm_unpacklo_epi8(word, _mm_srli_epi16(word, 4)),
            _mm_set1_epi8(15),
        );
        for (shuffle, number) in self.0.iter().zip(1..) {
            visit(shuffle.image_ssse3(tiles), number);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::distances;

    #[test]
    fn images_keep_their_distance_on_both_paths() {
        let puzzle = Puzzle::eleven();
        let symmetries = Symmetries::of(&puzzle);
        assert_eq!(symmetries.0.len(), 3);
        let depths = distances(&puzzle, 9);
        for (board, depth) in &depths {
            let mut images = Vec::new();
            let mut portable = Vec::new();
            symmetries.for_each_image(Packed::new(board), |image, _| images.push(image));
            symmetries.images_portable(Packed::new(board), |image, _| portable.push(image));
            assert_eq!(images, portable);
            for image in images {
                assert_eq!(depths[&image.tiles()[..13]], *depth);
            }
        }
    }
}
