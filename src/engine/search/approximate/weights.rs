//! The fitted weights of the [score](super::score), and which of them count for a tile.

use bytemuck::{Pod, Zeroable};

use super::distances::Distances;
use crate::engine::puzzle::{Direction, Puzzle};

/// The cells that count as near a cell, as rows and columns away from it.
pub(super) const NEAR: [[i32; 2]; 12] = [
    [-2, 0],
    [-1, -1],
    [-1, 0],
    [-1, 1],
    [0, -2],
    [0, -1],
    [0, 1],
    [0, 2],
    [1, -1],
    [1, 0],
    [1, 1],
    [2, 0],
];
/// A tile's *displacement* is how many rows and columns it has to go, each cut off at this many.
pub(super) const MAX_DISPLACEMENT: i32 = 3;
const DISPLACEMENT_SIDE: i32 = 2 * MAX_DISPLACEMENT + 1;
/// How many displacements a tile can have. The next code is that of a blank, whose weights are all
/// 0.
pub(super) const DISPLACEMENTS: usize = (DISPLACEMENT_SIDE * DISPLACEMENT_SIDE) as usize;
pub(super) const BLANK: u8 = DISPLACEMENTS as u8;

/// Where each kind of weight for a single tile starts in [`Weights::singles`]. The first is that of
/// a linear conflict, and [`TileTerms::of`] says what the others depend on.
pub(super) const CONFLICT: usize = 0;
pub(super) const DISTANCE: usize = 1;
pub(super) const SQUARES: usize = 2;
const DETOUR: usize = 3;
const OFFSET: usize = DETOUR + 16;
const BORDERS: usize = OFFSET + 64;
const REMOTENESS: usize = BORDERS + 64;
pub(super) const SINGLE_WEIGHTS: usize = REMOTENESS + 128;
/// A single tile's weights are this many times finer than the score, as some are multiplied.
pub(super) const FINENESS: i32 = 32;

/// The weights of one [`Family`], as they lie in its file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Weights {
    /// Little-endian 16-bit numbers.
    pub(super) singles: [[u8; 2]; SINGLE_WEIGHTS],
    /// By one tile's displacement; then by where in [`NEAR`] the other tile is, or else where its
    /// goal cell is; and then by the other's displacement.
    pub(super) pairs: [[[i8; 64]; 2 * NEAR.len()]; DISPLACEMENTS],
}

/// The kinds of puzzle that have weights of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Family {
    /// Rectangles with one blank, of up to 64 cells.
    Small,
    /// Rectangles with one blank, of more than 64 cells.
    Large,
    /// Shapes with walls, and puzzles with several blanks.
    Other,
}

impl Family {
    pub(super) fn of(puzzle: &Puzzle) -> Self {
        if puzzle.blanks() > 1 || !puzzle.shape().is_rectangle() {
            Self::Other
        } else if puzzle.cells() <= 64 {
            Self::Small
        } else {
            Self::Large
        }
    }

    pub(super) fn weights(self) -> &'static Weights {
        let bytes = match self {
            Self::Small => include_bytes!("weights/small.bin"),
            Self::Large => include_bytes!("weights/large.bin"),
            Self::Other => include_bytes!("weights/other.bin"),
        };
        bytemuck::from_bytes(bytes)
    }
}

impl Weights {
    /// One of the weights for a single tile.
    pub(super) fn single(&self, index: usize) -> i32 {
        i16::from_le_bytes(self.singles[index]).into()
    }
}

/// The cells [`NEAR`] a cell, as far as the puzzle has them.
pub(super) fn near_cells(puzzle: &Puzzle, cell: usize) -> [Option<usize>; NEAR.len()] {
    let shape = puzzle.shape();
    let (row, col) = shape.position(cell);
    NEAR.map(|[down, right]| {
        let near_row = row.checked_add_signed(down as isize)?;
        let near_col = col.checked_add_signed(right as isize)?;
        shape.cell_at(near_row, near_col)
    })
}

/// One weight for a single tile, and how many times it counts.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub(super) index: usize,
    pub(super) times: i32,
}

/// What the weights of a single tile depend on.
pub(super) struct TileTerms {
    /// The row and column of each cell.
    positions: Vec<[i32; 2]>,
    distances: Distances,
    /// On how many sides each cell has no neighbour, up to 3.
    borders: Vec<usize>,
    /// How far each cell is from the goal's nearest blank, up to 31.
    remoteness: Vec<usize>,
}

impl TileTerms {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let distances = Distances::new(puzzle);
        let goal_blanks: Vec<usize> = (0..puzzle.cells())
            .filter(|&cell| puzzle.goal_numbers()[cell] == 0)
            .collect();
        let mut positions = Vec::with_capacity(puzzle.cells());
        let mut borders = Vec::with_capacity(puzzle.cells());
        let mut remoteness = Vec::with_capacity(puzzle.cells());
        for cell in 0..puzzle.cells() {
            let (row, col) = puzzle.shape().position(cell);
            positions.push([row as i32, col as i32]);
            let closed_sides = Direction::ALL
                .into_iter()
                .filter(|&way| puzzle.neighbour(cell, way).is_none())
                .count();
            borders.push(closed_sides.min(3));
            let to_blanks = goal_blanks
                .iter()
                .map(|&blank| distances.between(blank, cell));
            remoteness.push(to_blanks.min().unwrap_or(0).min(31));
        }
        Self {
            positions,
            distances,
            borders,
            remoteness,
        }
    }

    /// How many rows down and columns to the right it is from `cell` to `goal`.
    fn offset(&self, cell: usize, goal: usize) -> [i32; 2] {
        let [row, col] = self.positions[cell];
        let [goal_row, goal_col] = self.positions[goal];
        [goal_row - row, goal_col - col]
    }

    /// The code of the displacement of a tile on `cell` whose goal cell is `goal`. It is a number
    /// of two digits in base [`DISPLACEMENT_SIDE`], one for the rows and one for the columns.
    pub(super) fn displacement(&self, cell: usize, goal: usize) -> u8 {
        let [rows, cols] = self.offset(cell, goal);
        let digit =
            |length: i32| length.clamp(-MAX_DISPLACEMENT, MAX_DISPLACEMENT) + MAX_DISPLACEMENT;
        (digit(rows) * DISPLACEMENT_SIDE + digit(cols)) as u8
    }

    /// The weights that count for a tile on `cell` whose goal cell is `goal`.
    #[inline]
    pub(super) fn of(&self, cell: usize, goal: usize) -> [Term; 6] {
        let [down, right] = self.offset(cell, goal);
        let rows = down.unsigned_abs() as usize;
        let cols = right.unsigned_abs() as usize;
        let distance = self.distances.between(cell, goal);
        // Walls may make the way longer than the rows and columns do.
        let detour = distance.saturating_sub(rows + cols);
        let squares = rows * rows + cols * cols + detour * distance;
        let nearness = distance.min(3);

        // Each of these picks one weight from a small table. The tables are 4 by 4, 8 by 8, 4 by 4
        // by 4, and 4 by 32, and a value that is too great takes the last entry.
        let by_detour = (detour / 2).min(3) * 4 + (rows + cols).saturating_sub(1).min(3);
        let by_offset = rows.min(cols).min(7) * 8 + rows.max(cols).min(7);
        let by_borders = nearness * 16 + self.borders[goal] * 4 + self.borders[cell];
        let by_remoteness = nearness * 32 + self.remoteness[goal];
        let term = |index: usize, times: usize| Term {
            index,
            times: times as i32,
        };
        [
            term(DISTANCE, distance),
            term(SQUARES, squares),
            term(DETOUR + by_detour, 1),
            term(OFFSET + by_offset, 1),
            term(BORDERS + by_borders, 1),
            term(REMOTENESS + by_remoteness, 1),
        ]
    }
}
