//! Boards of up to 16 cells in one word.

use super::{Direction, Move, Puzzle, ones};

/// A board with four bits a cell, the first cell lowest. Cells beyond the shape are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Packed(pub(crate) u64);

const EACH_CELL: u64 = 0x1111_1111_1111_1111;

impl Packed {
    pub(crate) const CELLS: usize = 16;

    #[inline(always)]
    pub(crate) fn new<T: Copy + Into<u64>>(tiles: &[T]) -> Self {
        Self(tiles.iter().rev().fold(0, |word, &tile| word << 4 | tile.into()))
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
    pub(crate) fn after(self, step: Move) -> Self {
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
            return (0..4).map(|way| u64::from(usize::from(links[blank][way]) != blank) << way).sum();
        }
        let (mut blanks, mut moves) = (board.holders(0), 0);
        for _ in 0..self.blanks() {
            for (way, from) in links[blanks.trailing_zeros() as usize / 4].into_iter().enumerate() {
                moves |= 1 << (4 * usize::from(board.at(from.into())) + (way ^ 1));
            }
            blanks &= blanks - 1;
        }
        // Edges of the shape and other blanks read as tile 0.
        moves & !15
    }

    /// The move that `bit` of a board's move set stands for.
    #[inline(always)]
    pub(crate) fn move_of_bit(&self, board: Packed, bit: usize) -> Move {
        if self.blanks() == 1 {
            let to = board.first_holder(0);
            let from = self.links()[to][bit & 3];
            Move { tile: board.at(from.into()), from, to: to as u8, way: Direction::from_bits(bit ^ 1) }
        } else {
            let tile = (bit / 4) as u8;
            let from = board.first_holder(tile);
            Move { tile, from: from as u8, to: self.links()[from][bit & 3], way: Direction::from_bits(bit) }
        }
    }

    /// The legal moves of a packed board, in canonical order.
    #[inline(always)]
    pub(crate) fn packed_moves(&self, board: Packed) -> impl Iterator<Item = Move> {
        ones(self.move_set(board)).map(move |bit| self.move_of_bit(board, bit))
    }
}
