//! The fields of a node, each of which is one word.
//!
//! The same fields describe one node, as a `u32` each, and several side by side, as a vector each.

use crate::engine::puzzle::Puzzle;
use crate::engine::search::ida::dfs::Node;
use crate::engine::search::ida::path_tree::Path;
use crate::engine::search::{Pattern, PatternDatabases};

/// The steps that are left, in the low half. The high half has the pairs of steps that are *spare*
/// beyond the greatest sum. A node is cut off when that goes below 0, and so the word does too.
pub(super) const STEPS: usize = 0;
/// The node's [`Path`], which also tells where the blank is.
pub(super) const PATH: usize = 1;
/// What pruning remembers of that path.
pub(super) const PRUNING: usize = 2;
/// The lowest bit of each term's distance, and the second lowest.
pub(super) const LOW_BITS: usize = 3;
pub(super) const HIGH_BITS: usize = 4;
/// A bit for each term that the last move has changed, and that has not been read since.
pub(super) const UNREAD: usize = 5;
/// The first word of the [standings](super::standings). The words of the tiles follow those, and
/// have a byte for the cell of each tile, starting with tile 1.
pub(super) const STANDINGS: usize = 6;

pub(super) const STEPS_LEFT_BITS: u32 = 0xffff;
pub(super) const SPARE_SHIFT: u32 = 16;
/// What a byte of the tiles' words holds if there is no such tile.
const NO_CELL: u8 = 0xff;

/// The most fields that a node has.
pub(super) const MAX_FIELDS: usize = Large::FIELDS;

/// The fields of a node, or of a vector of nodes. Those beyond its layout's are never touched.
pub(super) type Fields<T> = [T; MAX_FIELDS];

/// How much room a node has. The kernel is compiled for a few such sizes, so that its loops are
/// unrolled and it copies no more than it must.
pub(in crate::engine::search::ida) trait Layout: 'static {
    const CELLS: usize;
    const TERMS: usize;
    const SUMS: usize;
    const STANDINGS_WORDS: usize;

    /// The first word of the tiles.
    const TILES: usize = STANDINGS + Self::STANDINGS_WORDS;
    const FIELDS: usize = Self::TILES + (Self::CELLS - 1).div_ceil(4);

    /// Whether it has room for a puzzle with these `databases`.
    fn holds(puzzle: &Puzzle, databases: &PatternDatabases) -> bool {
        puzzle.cells() <= Self::CELLS
            && databases.term_tiles.len() <= Self::TERMS
            && databases.sums.len() <= Self::SUMS
    }
}

/// A 4x4 board with one partition.
pub(in crate::engine::search::ida) struct Small;
/// A 5x5 board with a catalogue.
pub(in crate::engine::search::ida) struct Medium;
/// Anything that can have pattern databases.
pub(in crate::engine::search::ida) struct Large;

impl Layout for Small {
    const CELLS: usize = 16;
    const TERMS: usize = 8;
    const SUMS: usize = 4;
    const STANDINGS_WORDS: usize = 1;
}

impl Layout for Medium {
    const CELLS: usize = 25;
    const TERMS: usize = 32;
    const SUMS: usize = 16;
    const STANDINGS_WORDS: usize = 3;
}

impl Layout for Large {
    const CELLS: usize = Pattern::MAX_CELLS;
    const TERMS: usize = 32;
    const SUMS: usize = 16;
    const STANDINGS_WORDS: usize = 3;
}

/// Puts the tiles of a board into a node.
pub(super) fn place_tiles<L: Layout>(node: &mut Fields<u32>, board: &[u8]) {
    let cells: &mut [u8] = bytemuck::cast_slice_mut(&mut node[L::TILES..L::FIELDS]);
    cells.fill(NO_CELL);
    for (cell, &tile) in board.iter().enumerate() {
        if tile != 0 {
            cells[usize::from(tile) - 1] = cell as u8;
        }
    }
}

/// The tile on each cell of a node.
#[inline(always)]
pub(super) fn board_of<L: Layout>(node: &Fields<u32>) -> [u8; 64] {
    let cells: &[u8] = bytemuck::cast_slice(&node[L::TILES..L::FIELDS]);
    let mut board = [0; 64];
    // A tile that does not exist lands on the last cell, which no board has.
    for (index, &cell) in cells.iter().enumerate() {
        board[usize::from(cell % 64)] = index as u8 + 1;
    }
    board
}

impl Node for Fields<u32> {
    fn steps_left(&self) -> u32 {
        self[STEPS] & STEPS_LEFT_BITS
    }

    fn allow_more_steps(&mut self, steps: u32) {
        // No board with pattern databases is anywhere near this far from its goal.
        assert!(self.steps_left() + steps <= STEPS_LEFT_BITS);
        self[STEPS] += steps + ((steps / 2) << SPARE_SHIFT);
    }

    fn path(&mut self) -> &mut Path {
        &mut self[PATH]
    }
}
