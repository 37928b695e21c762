//! The score that guides the beam on a board of up to 256 cells. Lower is better.
//!
//! It is a sum of fitted weights, and it is no lower bound. There is a weight for where each tile is,
//! and for each linear conflict. Most of its strength comes from a weight for each two tiles that are
//! near each other, or whose goal cells are, which depends on the way that both still have to go.
//! A move changes only a few dozen terms, whatever the size of the board. `training.rs` fits them.

use bytemuck::{Pod, Zeroable};

use super::beam::{Candidate, SearchSpace, hash_key};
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
/// How many displacements a tile can have. The next code is that of a blank, whose weights are all 0.
pub(super) const DISPLACEMENTS: usize = (DISPLACEMENT_SIDE * DISPLACEMENT_SIDE) as usize;
const BLANK: u8 = DISPLACEMENTS as u8;

/// Where each kind of weight for a single tile starts. [`TileTerms::of`] says what they depend on.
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
    /// By one tile's displacement; then by where in [`NEAR`] the other tile is, or else where its goal
    /// cell is; and then by the other's displacement.
    pub(super) pairs: [[[i8; 64]; 2 * NEAR.len()]; DISPLACEMENTS],
}

/// The kinds of puzzle that have weights of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Family {
    /// Rectangles with one blank, of up to 64 cells or of more.
    Small,
    Large,
    /// Shapes with walls, and puzzles with several blanks.
    Other,
}

impl Family {
    pub(super) fn of(puzzle: &Puzzle) -> Self {
        match puzzle.cells() {
            _ if puzzle.blanks() > 1 || !puzzle.shape().is_rectangle() => Self::Other,
            ..=64 => Self::Small,
            _ => Self::Large,
        }
    }

    pub(super) fn weights(self) -> &'static Weights {
        bytemuck::from_bytes(match self {
            Self::Small => include_bytes!("weights/small.bin"),
            Self::Large => include_bytes!("weights/large.bin"),
            Self::Other => include_bytes!("weights/other.bin"),
        })
    }
}

pub(super) fn displacement_code([rows, cols]: [i32; 2]) -> u8 {
    let digit = |length: i32| length.clamp(-MAX_DISPLACEMENT, MAX_DISPLACEMENT) + MAX_DISPLACEMENT;
    (digit(rows) * DISPLACEMENT_SIDE + digit(cols)) as u8
}

/// What the weights of a single tile depend on.
pub(super) struct TileTerms {
    positions: Vec<[i32; 2]>,
    distances: Distances,
    /// On how many sides each cell has no neighbour, and how far it is from the goal's nearest blank.
    borders: Vec<usize>,
    remoteness: Vec<usize>,
}

impl TileTerms {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let (cells, distances) = (0..puzzle.cells(), Distances::new(puzzle));
        let position =
            |cell| <[usize; 2]>::from(puzzle.shape().position(cell)).map(|line| line as i32);
        let borders = |cell: usize| {
            puzzle.links()[cell]
                .iter()
                .filter(|&&next| usize::from(next) == cell)
                .count()
        };
        let blanks = Vec::from_iter(
            cells
                .clone()
                .filter(|&cell| puzzle.goal_numbers()[cell] == 0),
        );
        let remoteness = |cell| {
            blanks
                .iter()
                .map(|&blank| distances.between(blank, cell))
                .min()
                .unwrap_or(0)
        };
        Self {
            positions: cells.clone().map(position).collect(),
            borders: cells.clone().map(|cell| borders(cell).min(3)).collect(),
            remoteness: cells.map(|cell| remoteness(cell).min(31)).collect(),
            distances,
        }
    }

    fn offset(&self, cell: usize, goal: usize) -> [i32; 2] {
        [0, 1].map(|axis| self.positions[goal][axis] - self.positions[cell][axis])
    }

    /// The weights that count for a tile on `cell`, and how many times each does.
    #[inline]
    pub(super) fn of(&self, cell: usize, goal: usize) -> [(usize, i32); 6] {
        let [rows, cols] = self
            .offset(cell, goal)
            .map(|length| length.unsigned_abs() as usize);
        let distance = self.distances.between(cell, goal);
        // Walls may make the way longer than the rows and columns do.
        let (detour, nearness) = (distance - rows - cols, distance.min(3));
        [
            (DISTANCE, distance as i32),
            (
                SQUARES,
                (rows * rows + cols * cols + detour * distance) as i32,
            ),
            (
                DETOUR + (detour / 2).min(3) * 4 + (rows + cols).saturating_sub(1).min(3),
                1,
            ),
            (
                OFFSET + rows.min(cols).min(7) * 8 + rows.max(cols).min(7),
                1,
            ),
            (
                BORDERS + nearness * 16 + self.borders[goal] * 4 + self.borders[cell],
                1,
            ),
            (REMOTENESS + nearness * 32 + self.remoteness[goal], 1),
        ]
    }
}

/// A board of up to `N` cells, where `N` is a power of two.
#[derive(Clone, Copy)]
pub(super) struct Node<const N: usize> {
    pub(super) tiles: [u8; N],
    /// The displacement of the tile on each cell, and of each tile.
    pub(super) by_cell: [u8; N],
    pub(super) by_tile: [u8; N],
}

/// What is known of one tile on one cell.
#[derive(Clone, Copy, Default)]
struct Placement {
    score: i16,
    displacement: u8,
    /// Bit 0 says that the tile is in its goal row, and bit 1 that it is in its goal column.
    in_goal_line: u8,
}

/// A way into a blank cell.
#[derive(Clone, Copy, Default)]
struct Entrance {
    from: u8,
    /// 0 if it crosses from one row to another, and 1 for columns.
    axis: u8,
    /// The cells [`NEAR`] the tile before and after its move. The blank stands in for a cell that is
    /// missing, and for the tile itself.
    before: [u8; 12],
    after: [u8; 12],
    hash_change: u64,
}

/// The score of one puzzle, laid out for a fast update.
pub(super) struct Score<'a, const N: usize> {
    weights: &'a Weights,
    conflict: i32,
    has_one_blank: bool,
    /// By tile and then by cell.
    placements: Vec<[Placement; N]>,
    entrances: Vec<Vec<Entrance>>,
    /// For each tile, its goal cell, its hash key, and the tiles whose goal cells are [`NEAR`] that cell.
    goal_cells: [u8; N],
    keys: [u64; N],
    pub(super) near_in_goal: [[u8; 12]; N],
    /// For each cell, the others of its row and of its column, as far as the next wall.
    lines: Vec<[Vec<u8>; 2]>,
}

/// The cells [`NEAR`] a cell.
pub(super) fn near(puzzle: &Puzzle, cell: usize) -> [Option<usize>; 12] {
    let (row, col) = puzzle.shape().position(cell);
    let moved = |line: usize, by: i32| line.checked_add_signed(by as isize);
    NEAR.map(|[down, right]| {
        puzzle
            .shape()
            .cell_at(moved(row, down)?, moved(col, right)?)
    })
}

fn cell_key(cell: usize) -> u64 {
    hash_key(256 + cell as u64)
}

impl<'a, const N: usize> Score<'a, N> {
    pub(super) fn new(puzzle: &Puzzle, weights: &'a Weights) -> Self {
        let (terms, cells, goal) = (
            TileTerms::new(puzzle),
            0..puzzle.cells(),
            puzzle.goal_numbers(),
        );
        let single = |index: usize| i32::from(i16::from_le_bytes(weights.singles[index]));
        let nearby = Vec::from_iter(cells.clone().map(|cell| near(puzzle, cell)));
        let beyond = |cell: usize, direction: Direction| {
            let next = move |&cell: &u8| {
                Some(puzzle.links()[usize::from(cell)][direction as usize])
                    .filter(|&next| next != cell)
            };
            std::iter::successors(Some(cell as u8), next).skip(1)
        };
        let lines = Vec::from_iter(cells.clone().map(|cell| {
            [
                [Direction::Left, Direction::Right],
                [Direction::Up, Direction::Down],
            ]
            .map(|ways| Vec::from_iter(ways.into_iter().flat_map(|way| beyond(cell, way))))
        }));
        let entrances = |to: usize| {
            let entrance = |direction: Direction| {
                let from = usize::from(beyond(to, direction).next()?);
                let others = |cell: usize| {
                    nearby[cell].map(|near| near.filter(|&near| near != from).unwrap_or(to) as u8)
                };
                Some(Entrance {
                    from: from as u8,
                    axis: u8::from(direction > Direction::Down),
                    before: others(from),
                    after: others(to),
                    hash_change: cell_key(to).wrapping_sub(cell_key(from)),
                })
            };
            Vec::from_iter(Direction::ALL.into_iter().filter_map(entrance))
        };
        let mut score = Self {
            weights,
            conflict: single(CONFLICT) / FINENESS,
            has_one_blank: puzzle.blanks() == 1,
            placements: vec![
                [Placement {
                    displacement: BLANK,
                    ..Placement::default()
                }; N];
                N
            ],
            entrances: cells.clone().map(entrances).collect(),
            goal_cells: [0; N],
            keys: [0; N],
            near_in_goal: [[0; 12]; N],
            lines,
        };
        for (home, tile) in goal
            .iter()
            .map(|&tile| tile as usize)
            .enumerate()
            .filter(|&(_, tile)| tile != 0)
        {
            (score.goal_cells[tile], score.keys[tile]) = (home as u8, hash_key(tile as u64));
            score.near_in_goal[tile] =
                nearby[home].map(|near| near.map_or(0, |near| goal[near] as u8));
            for (cell, placement) in cells.clone().zip(&mut score.placements[tile]) {
                let sum: i32 = terms
                    .of(cell, home)
                    .iter()
                    .map(|&(index, times)| single(index) * times)
                    .sum();
                placement.score = (sum / FINENESS).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
                placement.displacement = displacement_code(terms.offset(cell, home));
            }
            for axis in 0..2 {
                for &cell in score.lines[home][axis].iter().chain([&(home as u8)]) {
                    score.placements[tile][usize::from(cell)].in_goal_line |= 1 << axis;
                }
            }
        }
        score
    }

    pub(super) fn node(&self, tiles: &[u8]) -> Node<N> {
        let mut node = Node {
            tiles: [0; N],
            by_cell: [BLANK; N],
            by_tile: [BLANK; N],
        };
        tiles
            .iter()
            .enumerate()
            .for_each(|(cell, &tile)| self.place(&mut node, tile, cell));
        node
    }

    /// A board's hash, which is 0 for the goal.
    pub(super) fn hash(&self, tiles: &[u8]) -> u64 {
        let term = |(cell, &tile): (usize, &u8)| {
            let home = self.goal_cells[usize::from(tile)].into();
            self.keys[usize::from(tile)].wrapping_mul(cell_key(cell).wrapping_sub(cell_key(home)))
        };
        tiles
            .iter()
            .enumerate()
            .map(term)
            .fold(0, u64::wrapping_add)
    }

    #[inline(always)]
    fn placement(&self, tile: u8, cell: u8) -> Placement {
        self.placements[usize::from(tile)][usize::from(cell) % N]
    }

    #[inline(always)]
    fn place(&self, node: &mut Node<N>, tile: u8, cell: usize) {
        let displacement = self.placement(tile, cell as u8).displacement;
        (node.tiles[cell % N], node.by_cell[cell % N]) = (tile, displacement);
        node.by_tile[usize::from(tile) % N] = displacement;
    }

    /// How many tiles of a row (`axis` 0) or a column belong there and would have to pass `tile`, if it
    /// stood on `cell` and belonged there too.
    #[inline(always)]
    pub(super) fn conflicts(&self, node: &Node<N>, tile: u8, cell: u8, axis: u8) -> i32 {
        if self.placement(tile, cell).in_goal_line >> axis & 1 == 0 {
            return 0;
        }
        let home = |tile: u8| self.goal_cells[usize::from(tile) % N];
        let mut count = 0;
        for &other_cell in &self.lines[usize::from(cell)][usize::from(axis & 1)] {
            let other = node.tiles[usize::from(other_cell) % N];
            let is_reversed = (other_cell < cell) != (home(other) < home(tile));
            count += i32::from(
                self.placement(other, other_cell).in_goal_line >> axis & u8::from(is_reversed),
            );
        }
        count
    }

    /// How much a move changes the score.
    #[inline(always)]
    fn change(&self, node: &Node<N>, tile: u8, entrance: &Entrance, to: u8) -> i32 {
        let (old, new) = (
            self.placement(tile, entrance.from),
            self.placement(tile, to),
        );
        let old_pairs = &self.weights.pairs[usize::from(old.displacement)];
        let new_pairs = &self.weights.pairs[usize::from(new.displacement)];
        let near_in_goal = &self.near_in_goal[usize::from(tile) % N];
        let mut change = i32::from(new.score) - i32::from(old.score);
        for at in 0..NEAR.len() {
            let of = |displacements: &[u8; N], index: u8| {
                usize::from(displacements[usize::from(index) % N] % 64)
            };
            let in_goal = of(&node.by_tile, near_in_goal[at]);
            change += i32::from(new_pairs[at][of(&node.by_cell, entrance.after[at])])
                - i32::from(old_pairs[at][of(&node.by_cell, entrance.before[at])])
                + i32::from(new_pairs[NEAR.len() + at][in_goal])
                - i32::from(old_pairs[NEAR.len() + at][in_goal]);
        }
        let conflicts = self.conflicts(node, tile, to, entrance.axis)
            - self.conflicts(node, tile, entrance.from, entrance.axis);
        change + self.conflict * conflicts
    }
}

impl<const N: usize> SearchSpace for Score<'_, N> {
    type Node = Node<N>;

    #[inline(always)]
    fn make(&self, parent: &Node<N>, candidate: &Candidate, child: &mut Node<N>) {
        *child = *parent;
        self.place(
            child,
            parent.tiles[usize::from(candidate.from) % N],
            candidate.to.into(),
        );
        self.place(child, 0, candidate.from.into());
    }

    #[inline(always)]
    fn expand(&self, node: &Node<N>, own: &Candidate, parent: u32, out: &mut Vec<Candidate>) {
        let blanks = if self.has_one_blank {
            own.from..own.from + 1
        } else {
            0..self.entrances.len() as u16
        };
        for to in blanks.filter(|&cell| node.tiles[usize::from(cell) % N] == 0) {
            for entrance in &self.entrances[usize::from(to)] {
                let (from, tile) = (
                    entrance.from.into(),
                    node.tiles[usize::from(entrance.from) % N],
                );
                if tile == 0 || (from, to) == (own.to, own.from) {
                    continue;
                }
                let score = own.score + self.change(node, tile, entrance, to as u8);
                let hash_change =
                    self.keys[usize::from(tile) % N].wrapping_mul(entrance.hash_change);
                out.push(Candidate {
                    hash: own.hash.wrapping_add(hash_change),
                    score,
                    rank: score,
                    parent,
                    from,
                    to,
                });
            }
        }
    }
}
