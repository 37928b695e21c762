//! Boards of up to 16 cells in one word. A tile is given by its number, and a blank is 0.

use super::{Direction, Puzzle, Slide};

/// A board with four bits a cell, the first cell lowest. Cells beyond the shape are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Packed(pub(crate) u64);

/// The lowest bit of each cell.
const EACH_CELL: u64 = 0x1111_1111_1111_1111;

impl Packed {
    pub(crate) const CELLS: usize = 16;

    /// Packs at most 16 tiles, which must each be below 16.
    #[inline(always)]
    pub(crate) fn new<T: Copy + Into<u64>>(tiles: &[T]) -> Self {
        let mut word = 0;
        for &tile in tiles.iter().rev() {
            word = word << 4 | tile.into();
        }
        Self(word)
    }

    /// Packs a board if it has each tile from 1 to `tiles` once, and blanks on its other cells.
    ///
    /// It counts the tiles, and adds up `1 << tile` for each. For a valid board the sum is `(2 <<
    /// tiles) - 2`, which has the bits from 1 to `tiles` set. No other board with as many tiles has
    /// that sum, since a sum of `n` powers of two has `n` bits set only if they all differ.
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

    /// [`Self::checked`] for any processor.
    fn checked_portable(board: &[u32], tiles: usize) -> Option<Self> {
        let mut count = 0;
        let mut sum = 0_usize;
        for &tile in board.iter().filter(|&&tile| tile != 0) {
            count += 1;
            // No valid tile is above 15, and the cap keeps the shift from overflowing.
            sum += 1 << tile.min(16);
        }
        let is_valid = count == tiles && sum == (2 << tiles) - 2;
        is_valid.then(|| Self::new(board))
    }

    /// [`Self::checked`] with all the cells in one vector.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[inline]
    fn checked_avx2(board: &[u32], tiles: usize) -> Option<Self> {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        // Loads eight cells. Those past the end are 0, and a large tile is cut down to fit a byte.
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

        // Narrow the sixteen cells to a byte each, in their order.
        let words = _mm256_permute4x64_epi64(
            _mm256_packus_epi32(eight_from(0), eight_from(8)),
            0b11_01_10_00,
        );
        let cells = _mm_packus_epi16(
            _mm256_castsi256_si128(words),
            _mm256_extracti128_si256(words, 1),
        );
        let blank_bits = _mm_movemask_epi8(_mm_cmpeq_epi8(cells, _mm_setzero_si128()));
        let count = 16 - blank_bits.count_ones() as usize;

        // Look up the low and the high byte of `1 << tile`, one in each half of the vector, and add
        // up each kind. A blank gives 0. So does a tile above 15: adding 0x70 sets its top bit, for
        // which the shuffle gives 0.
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

        // Each pair of cells becomes one byte: the first plus 16 times the second.
        let pairs = _mm_maddubs_epi16(cells, _mm_set1_epi16(0x1001));
        let packed = Self(_mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs)) as u64);
        (count == tiles && sum == (2 << tiles) - 2).then_some(packed)
    }

    /// The tile on a cell.
    #[inline(always)]
    pub(crate) fn at(self, cell: usize) -> u8 {
        (self.0 >> (4 * cell) & 15) as u8
    }

    #[inline(always)]
    pub(crate) fn tiles(self) -> [u8; Self::CELLS] {
        std::array::from_fn(|cell| self.at(cell))
    }

    /// The board after a legal move.
    #[inline(always)]
    pub(crate) fn after(self, step: Slide) -> Self {
        let tile = u64::from(step.tile);
        // Exclusive or clears the tile from its old cell, and sets it on the blank one.
        Self(self.0 ^ tile << (4 * step.from) ^ tile << (4 * step.to))
    }

    /// Bit `4 * cell` for each cell that holds `tile`.
    #[inline(always)]
    fn holders(self, tile: u8) -> u64 {
        let differs = self.0 ^ (EACH_CELL * u64::from(tile));
        // Fold the four bits of each cell into its lowest, which is then 0 only for a match.
        let folded = differs | differs >> 2;
        !(folded | folded >> 1) & EACH_CELL
    }

    /// The first cell that holds `tile`.
    #[inline(always)]
    pub(crate) fn first_holder(self, tile: u8) -> usize {
        self.holders(tile).trailing_zeros() as usize / 4
    }
}

/// A set of a packed board's moves. The bit of each is its [`Puzzle::canonical_rank`]. With one
/// blank that is the blank's direction, and with several it is `4 * tile + direction` for the tile.
type MoveSet = u64;

impl Puzzle {
    /// The legal moves of a board.
    #[inline(always)]
    pub(crate) fn move_set(&self, board: Packed) -> MoveSet {
        let links = self.links();
        if self.blanks() == 1 {
            let blank = board.first_holder(0);
            let has_neighbour = |direction: usize| usize::from(links[blank][direction]) != blank;
            return (0..4)
                .map(|direction| u64::from(has_neighbour(direction)) << direction)
                .sum();
        }
        let mut blanks = board.holders(0);
        let mut moves = 0;
        for _ in 0..self.blanks() {
            let blank = blanks.trailing_zeros() as usize / 4;
            for (blank_direction, from) in links[blank].into_iter().enumerate() {
                let tile = usize::from(board.at(from.into()));
                // The tile goes the opposite way to the blank, which `^ 1` gives.
                moves |= 1 << (4 * tile + (blank_direction ^ 1));
            }
            // This clears the lowest set bit, which is the blank just handled.
            blanks &= blanks - 1;
        }
        // Drop the four bits of tile 0. They were set where a blank is beside an edge or another
        // blank.
        moves & !15
    }

    /// The move that `bit` of a board's move set stands for. The lowest two bits of `bit` are a
    /// direction: the blank's if there is only one, and otherwise the tile's.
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
///
/// For each tile on each cell, it has a bit for each [`Direction`] that leads nearer.
pub(crate) struct CloserMoves([[u8; Packed::CELLS]; Packed::CELLS]);

impl CloserMoves {
    pub(crate) fn of(puzzle: &Puzzle) -> Self {
        let mut directions = [[0; Packed::CELLS]; Packed::CELLS];
        // With one blank a move set has no bits for each tile, so no move is preferred.
        if puzzle.blanks() == 1 {
            return Self(directions);
        }
        for (goal_cell, &tile) in puzzle.goal_numbers().iter().enumerate() {
            if tile == 0 {
                continue;
            }
            let (goal_row, goal_col) = puzzle.shape().position(goal_cell);
            let of_tile = &mut directions[tile as usize][..puzzle.cells()];
            for (cell, bits) in of_tile.iter_mut().enumerate() {
                let (row, col) = puzzle.shape().position(cell);
                *bits = u8::from(goal_row < row) << Direction::Up as u8
                    | u8::from(goal_row > row) << Direction::Down as u8
                    | u8::from(goal_col < col) << Direction::Left as u8
                    | u8::from(goal_col > col) << Direction::Right as u8;
            }
        }
        Self(directions)
    }

    /// The moves that would bring `tile` nearer from `cell`.
    #[inline(always)]
    fn directions(&self, tile: u8, cell: u8) -> MoveSet {
        // `% 16` changes nothing, but saves the checks of the indices. The shift moves the
        // directions to the tile's four bits of a move set.
        u64::from(self.0[usize::from(tile % 16)][usize::from(cell % 16)]) << (4 * (tile % 16))
    }

    /// The moves that would bring each tile of a board nearer, whether they are legal or not.
    #[inline(always)]
    pub(crate) fn moves(&self, board: Packed) -> MoveSet {
        (0..Packed::CELLS).fold(0, |moves, cell| {
            moves | self.directions(board.at(cell), cell as u8)
        })
    }

    /// The [`moves`](Self::moves) of the board after a step, given those from before it.
    #[inline(always)]
    pub(crate) fn moves_after(&self, before: MoveSet, step: Slide) -> MoveSet {
        // Only the moved tile's bits change: its old ones are cleared, and its new ones are set.
        before ^ self.directions(step.tile, step.from) ^ self.directions(step.tile, step.to)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::testing::seeded;

    fn sorted(board: &[u32]) -> Vec<u32> {
        let mut board = board.to_vec();
        board.sort_unstable();
        board
    }

    /// The numbers below some count of cells, in any order.
    fn permutation() -> impl Strategy<Value = Vec<u32>> {
        (1..=16_u32).prop_flat_map(|cells| Just((0..cells).collect::<Vec<_>>()).prop_shuffle())
    }

    /// Up to two cells, each with a new tile. Many tiles are near the limits of 4 or 8 bits.
    fn edits() -> impl Strategy<Value = Vec<(usize, u32)>> {
        let tile = prop_oneof![0..18_u32, 254..260_u32, any::<u32>()];
        prop::collection::vec((0..16_usize, tile), 0..3)
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn both_paths_take_just_the_boards_with_each_tile_once(
            mut board in permutation(),
            blanks in 1..4_usize,
            edits in edits(),
        ) {
            let cells = board.len();
            let tiles = cells.saturating_sub(blanks);
            for tile in &mut board {
                if *tile as usize > tiles {
                    *tile = 0;
                }
            }
            let goal = sorted(&board);
            for (cell, tile) in edits {
                board[cell % cells] = tile;
            }
            let expected = (sorted(&board) == goal).then(|| Packed::new(&board));
            prop_assert_eq!(Packed::checked(&board, tiles), expected);
            prop_assert_eq!(Packed::checked_portable(&board, tiles), expected);
        }
    }
}
