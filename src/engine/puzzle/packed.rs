//! Boards of up to 16 cells in one word.

use super::{Direction, Puzzle, Slide};

/// A board with four bits a cell, the first cell lowest. Cells beyond the shape are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Packed(pub(crate) u64);

const EACH_CELL: u64 = 0x1111_1111_1111_1111;

impl Packed {
    pub(crate) const CELLS: usize = 16;

    #[inline(always)]
    pub(crate) fn new<T: Copy + Into<u64>>(tiles: &[T]) -> Self {
        Self(
            tiles
                .iter()
                .rev()
                .fold(0, |word, &tile| word << 4 | tile.into()),
        )
    }

    /// Packs a board if it has each tile from 1 to `tiles` once, and blanks on its other cells.
    ///
    /// A sum of `n` powers of two has `n` bits set only if they all differ. It is therefore enough to
    /// count the tiles, and to add up `1 << tile`.
    #[inline(always)]
    pub(super) fn checked(board: &[u32], tiles: usize) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2.
            #[allow(unsafe_code)]
            return unsafe { Self::checked_avx2(board, tiles) };
        }
        Self::checked_portable(board, tiles)
    }

    fn checked_portable(board: &[u32], tiles: usize) -> Option<Self> {
        let present = || board.iter().filter(|&&tile| tile != 0);
        let sum: usize = present().map(|&tile| 1 << tile.min(16)).sum();
        (present().count() == tiles && sum == (2 << tiles) - 2).then(|| Self::new(board))
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[inline]
    fn checked_avx2(board: &[u32], tiles: usize) -> Option<Self> {
        use bytemuck::cast;
        use std::arch::x86_64::*;

        let eight_from = |first: usize| {
            let left = _mm256_set1_epi32(board.len() as i32 - first as i32);
            let is_there = _mm256_cmpgt_epi32(left, cast([0, 1, 2, 3, 4, 5, 6, 7]));
            // SAFETY: only the lanes whose cells are within `board` are read.
            #[allow(unsafe_code)]
            let cells = unsafe {
                _mm256_maskload_epi32(board.as_ptr().wrapping_add(first).cast(), is_there)
            };
            _mm256_min_epu32(cells, _mm256_set1_epi32(128))
        };
        let words = _mm256_permute4x64_epi64(
            _mm256_packus_epi32(eight_from(0), eight_from(8)),
            0b11_01_10_00,
        );
        let cells = _mm_packus_epi16(
            _mm256_castsi256_si128(words),
            _mm256_extracti128_si256(words, 1),
        );
        let count = 16
            - _mm_movemask_epi8(_mm_cmpeq_epi8(cells, _mm_setzero_si128())).count_ones() as usize;
        // The low and high bytes of `1 << tile`. A tile above 15 gets its top bit set, and so 0.
        let powers = cast([
            [0_u8, 2, 4, 8, 16, 32, 64, 128],
            [0; 8],
            [0; 8],
            [1, 2, 4, 8, 16, 32, 64, 128],
        ]);
        let places = _mm256_broadcastsi128_si256(_mm_add_epi8(cells, _mm_set1_epi8(0x70)));
        let sums: [u64; 4] = cast(_mm256_sad_epu8(
            _mm256_shuffle_epi8(powers, places),
            _mm256_setzero_si256(),
        ));
        let sum = sums[0] + sums[1] + ((sums[2] + sums[3]) << 8);
        let pairs = _mm_maddubs_epi16(cells, _mm_set1_epi16(0x1001));
        let packed = Self(_mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs)) as u64);
        (count == tiles && sum == (2 << tiles) - 2).then_some(packed)
    }

    #[inline(always)]
    pub(crate) fn at(self, cell: usize) -> u8 {
        (self.0 >> (4 * cell) & 15) as u8
    }

    #[inline(always)]
    pub(crate) fn tiles(self) -> [u8; Self::CELLS] {
        std::array::from_fn(|cell| self.at(cell))
    }

    #[inline(always)]
    pub(crate) fn after(self, step: Slide) -> Self {
        let tile = u64::from(step.tile);
        Self(self.0 ^ tile << (4 * step.from) ^ tile << (4 * step.to))
    }

    /// Bit `4 * cell` for each cell that holds `tile`.
    #[inline(always)]
    fn holders(self, tile: u8) -> u64 {
        let differs = self.0 ^ (EACH_CELL * u64::from(tile));
        let folded = differs | differs >> 2;
        !(folded | folded >> 1) & EACH_CELL
    }

    #[inline(always)]
    fn first_holder(self, tile: u8) -> usize {
        self.holders(tile).trailing_zeros() as usize / 4
    }
}

/// A set of a packed board's moves: the bit of each is its [canonical rank](Puzzle::canonical_rank).
type MoveSet = u64;

impl Puzzle {
    #[inline(always)]
    pub(crate) fn move_set(&self, board: Packed) -> MoveSet {
        let links = self.links();
        if self.blanks() == 1 {
            let blank = board.first_holder(0);
            return (0..4)
                .map(|direction| {
                    u64::from(usize::from(links[blank][direction]) != blank) << direction
                })
                .sum();
        }
        let (mut blanks, mut moves) = (board.holders(0), 0);
        for _ in 0..self.blanks() {
            for (direction, from) in links[blanks.trailing_zeros() as usize / 4]
                .into_iter()
                .enumerate()
            {
                moves |= 1 << (4 * usize::from(board.at(from.into())) + (direction ^ 1));
            }
            blanks &= blanks - 1;
        }
        // Edges of the shape and other blanks read as tile 0.
        moves & !15
    }

    /// The move that `bit` of a board's move set stands for.
    #[inline(always)]
    pub(crate) fn move_of_bit(&self, board: Packed, bit: usize) -> Slide {
        if self.blanks() == 1 {
            let to = board.first_holder(0);
            let from = self.links()[to][bit & 3];
            Slide {
                tile: board.at(from.into()),
                from,
                to: to as u8,
                direction: Direction::from_bits(bit ^ 1),
            }
        } else {
            let tile = (bit / 4) as u8;
            let from = board.first_holder(tile);
            Slide {
                tile,
                from: from as u8,
                to: self.links()[from][bit & 3],
                direction: Direction::from_bits(bit),
            }
        }
    }
}

/// Tells which moves bring a tile nearer its goal cell. Those are the likeliest to be optimal.
pub(crate) struct CloserMoves([[u8; Packed::CELLS]; Packed::CELLS]);

impl CloserMoves {
    pub(crate) fn of(puzzle: &Puzzle) -> Self {
        let mut directions = [[0; Packed::CELLS]; Packed::CELLS];
        // With one blank a move set has no bits for each tile, so no move is preferred.
        for (goal_cell, &tile) in puzzle
            .goal_numbers()
            .iter()
            .enumerate()
            .filter(|(_, tile)| **tile != 0 && puzzle.blanks() > 1)
        {
            let (goal_row, goal_col) = puzzle.shape().position(goal_cell);
            for (cell, directions) in directions[tile as usize][..puzzle.cells()]
                .iter_mut()
                .enumerate()
            {
                let (row, col) = puzzle.shape().position(cell);
                let are_closer = [
                    goal_row < row,
                    goal_row > row,
                    goal_col < col,
                    goal_col > col,
                ];
                *directions = are_closer
                    .iter()
                    .rev()
                    .fold(0, |directions, &is| directions << 1 | u8::from(is));
            }
        }
        Self(directions)
    }

    #[inline(always)]
    fn directions(&self, tile: u8, cell: u8) -> MoveSet {
        u64::from(self.0[usize::from(tile % 16)][usize::from(cell % 16)]) << (4 * (tile % 16))
    }

    /// The moves that would bring each tile of a board nearer, whether they are legal or not.
    #[inline(always)]
    pub(crate) fn moves(&self, board: Packed) -> MoveSet {
        (0..Packed::CELLS).fold(0, |moves, cell| {
            moves | self.directions(board.at(cell), cell as u8)
        })
    }

    /// The same after a step, given those from before it.
    #[inline(always)]
    pub(crate) fn moves_after(&self, before: MoveSet, step: Slide) -> MoveSet {
        before ^ self.directions(step.tile, step.from) ^ self.directions(step.tile, step.to)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::testing::seeded;

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn both_paths_take_just_the_boards_with_each_tile_once(
            mut board in (1..=16_u32).prop_flat_map(|cells| Just(Vec::from_iter(0..cells)).prop_shuffle()),
            blanks in 1..4_usize,
            edits in prop::collection::vec((0..16_usize, prop_oneof![0..18_u32, 254..260_u32, any::<u32>()]), 0..3),
        ) {
            let (cells, tiles) = (board.len(), board.len().saturating_sub(blanks));
            board.iter_mut().filter(|tile| **tile as usize > tiles).for_each(|tile| *tile = 0);
            let sorted = |board: &[u32]| { let mut board = board.to_vec(); board.sort_unstable(); board };
            let goal = sorted(&board);
            edits.into_iter().for_each(|(cell, tile)| board[cell % cells] = tile);
            let expected = (sorted(&board) == goal).then(|| Packed::new(&board));
            prop_assert_eq!(Packed::checked(&board, tiles), expected);
            prop_assert_eq!(Packed::checked_portable(&board, tiles), expected);
        }
    }
}
