//! The score that guides the beam over a whole board. Lower is better.
//!
//! It is a sum of fitted weights, and it is no lower bound. There is a weight for where each tile
//! is, and for each linear conflict. Most of its strength comes from a weight for each two tiles
//! that are near each other, or whose goal cells are, which depends on the way that both still have
//! to go. A move changes only a few dozen terms, whatever the size of the board. `training` fits
//! them.
//!
//! A tile's *home* is its goal cell. Its *displacement* is a code for how many rows and columns it
//! is from there, each cut off at three. The weight of a pair is looked up by the two
//! displacements.

use super::beam::{Candidate, SearchSpace, hash_key};
use super::weights::{BLANK, CONFLICT, FINENESS, NEAR, TileTerms, Weights, near_cells};
use super::whole_board::MAX_CELLS;
use crate::engine::puzzle::{Direction, Puzzle};

/// The [hash](Score::hash) of the goal.
pub(super) const GOAL_HASH: u64 = 0;

/// The cells [`NEAR`] one cell, as far as the puzzle has them.
type NearCells = [Option<usize>; NEAR.len()];

/// A board of up to `N` cells. `N` is a power of two, so an index that is taken modulo `N` is
/// cheap, and needs no bounds check.
#[derive(Clone, Copy)]
pub(super) struct Node<const N: usize> {
    pub(super) tiles: [u16; N],
    /// The displacement of the tile on each cell.
    pub(super) by_cell: [u8; N],
    /// The displacement of each tile.
    pub(super) by_tile: [u8; N],
}

/// What is known of one tile on one cell.
#[derive(Clone, Copy)]
struct Placement {
    /// The sum of the weights for the single tile.
    score: i16,
    displacement: u8,
    /// Bit 0 says that the tile is in its goal row, and bit 1 that it is in its goal column.
    in_goal_line: u8,
}

impl Placement {
    const OF_BLANK: Self = Self {
        score: 0,
        displacement: BLANK,
        in_goal_line: 0,
    };

    /// A tile on `cell` whose goal cell is `home`. Its goal lines are left to be marked.
    fn new(weights: &Weights, terms: &TileTerms, cell: usize, home: usize) -> Self {
        let mut sum = 0;
        for term in terms.of(cell, home) {
            sum += weights.single(term.index) * term.times;
        }
        Self {
            score: (sum / FINENESS).clamp(i16::MIN.into(), i16::MAX.into()) as i16,
            displacement: terms.displacement(cell, home),
            in_goal_line: 0,
        }
    }
}

/// A way into a blank cell.
#[derive(Clone, Copy)]
struct Entrance {
    from: u16,
    /// 0 if it crosses from one row to another, and 1 for columns.
    axis: u8,
    /// The cells [`NEAR`] the tile before its move, and after it. The blank stands in for a cell
    /// that is missing, and for the tile itself.
    before: [u16; NEAR.len()],
    after: [u16; NEAR.len()],
    /// The move adds this times its tile's key to the hash.
    hash_change: u64,
}

/// The score of one puzzle, laid out for a fast update.
pub(super) struct Score<'a, const N: usize> {
    weights: &'a Weights,
    conflict_weight: i32,
    has_one_blank: bool,
    /// By tile and then by cell.
    placements: Vec<[Placement; N]>,
    /// The ways into each cell.
    entrances: Vec<Vec<Entrance>>,
    /// Each tile's goal cell.
    goal_cells: [u16; N],
    /// Each tile's hash key. The blank's is 0.
    keys: [u64; N],
    /// For each tile, the tiles whose goal cells are [`NEAR`] its own.
    pub(super) near_in_goal: [[u16; NEAR.len()]; N],
    /// For each cell, the others of its row and of its column, as far as the next wall.
    lines: Vec<[Vec<u16>; 2]>,
}

/// About how much memory it takes to make the score of a puzzle with this many cells.
pub(super) fn bytes(cells: usize) -> usize {
    // Each tile has a placement and a distance on each cell.
    cells * cells * (size_of::<Placement>() + 1)
}

/// A cell's hash key. The lower numbers are taken by the tiles.
fn cell_key(cell: usize) -> u64 {
    hash_key((MAX_CELLS + cell) as u64)
}

/// The cells that lie straight on from `start` in two `directions`, as far as the next wall.
fn cells_in_line(puzzle: &Puzzle, start: usize, directions: [Direction; 2]) -> Vec<u16> {
    let mut cells = Vec::new();
    for direction in directions {
        let mut cell = start;
        while let Some(next) = puzzle.neighbour(cell, direction) {
            cells.push(next as u16);
            cell = next;
        }
    }
    cells
}

/// The ways into the cell `to`. `nearby` has the near cells of every cell.
fn entrances_of(puzzle: &Puzzle, nearby: &[NearCells], to: usize) -> Vec<Entrance> {
    let mut entrances = Vec::new();
    for direction in Direction::ALL {
        let Some(from) = puzzle.neighbour(to, direction) else {
            continue;
        };
        let other_or_blank = |near: Option<usize>| match near {
            Some(cell) if cell != from => cell as u16,
            _ => to as u16,
        };
        let is_sideways = matches!(direction, Direction::Left | Direction::Right);
        entrances.push(Entrance {
            from: from as u16,
            axis: u8::from(is_sideways),
            before: nearby[from].map(other_or_blank),
            after: nearby[to].map(other_or_blank),
            hash_change: cell_key(to).wrapping_sub(cell_key(from)),
        });
    }
    entrances
}

impl<'a, const N: usize> Score<'a, N> {
    pub(super) fn new(puzzle: &Puzzle, weights: &'a Weights) -> Self {
        let cells = puzzle.cells();
        let nearby: Vec<NearCells> = (0..cells).map(|cell| near_cells(puzzle, cell)).collect();
        let lines_through = |cell| {
            let row = cells_in_line(puzzle, cell, [Direction::Left, Direction::Right]);
            let column = cells_in_line(puzzle, cell, [Direction::Up, Direction::Down]);
            [row, column]
        };
        let mut score = Self {
            weights,
            conflict_weight: weights.single(CONFLICT) / FINENESS,
            has_one_blank: puzzle.blanks() == 1,
            placements: vec![[Placement::OF_BLANK; N]; N],
            entrances: (0..cells)
                .map(|to| entrances_of(puzzle, &nearby, to))
                .collect(),
            goal_cells: [0; N],
            keys: [0; N],
            near_in_goal: [[0; NEAR.len()]; N],
            lines: (0..cells).map(lines_through).collect(),
        };
        let terms = TileTerms::new(puzzle);
        let goal = puzzle.goal_numbers();
        for (home, &tile) in goal.iter().enumerate() {
            let tile = tile as usize;
            if tile == 0 {
                continue;
            }
            score.goal_cells[tile] = home as u16;
            score.keys[tile] = hash_key(tile as u64);
            score.near_in_goal[tile] = nearby[home].map(|near| match near {
                Some(cell) => goal[cell] as u16,
                None => 0,
            });
            score.fill_placements(&terms, tile, home);
        }
        score
    }

    /// Works out the placement on every cell of the `tile` whose goal cell is `home`.
    fn fill_placements(&mut self, terms: &TileTerms, tile: usize, home: usize) {
        let placements = &mut self.placements[tile][..self.lines.len()];
        for (cell, placement) in placements.iter_mut().enumerate() {
            *placement = Placement::new(self.weights, terms, cell, home);
        }
        for (axis, others) in self.lines[home].iter().enumerate() {
            placements[home].in_goal_line |= 1 << axis;
            for &cell in others {
                placements[usize::from(cell)].in_goal_line |= 1 << axis;
            }
        }
    }

    /// The node of a board.
    pub(super) fn node(&self, tiles: &[u16]) -> Node<N> {
        let mut node = Node {
            tiles: [0; N],
            by_cell: [BLANK; N],
            by_tile: [BLANK; N],
        };
        for (cell, &tile) in tiles.iter().enumerate() {
            self.place(&mut node, tile, cell);
        }
        node
    }

    /// A board's hash, which is the sum over its tiles of `tile key * (cell key - goal cell key)`.
    /// So the goal's is 0, and a move changes one term.
    pub(super) fn hash(&self, tiles: &[u16]) -> u64 {
        let mut hash = GOAL_HASH;
        for (cell, &tile) in tiles.iter().enumerate() {
            let home = self.goal_cells[usize::from(tile)].into();
            let from_home = cell_key(cell).wrapping_sub(cell_key(home));
            hash = hash.wrapping_add(self.keys[usize::from(tile)].wrapping_mul(from_home));
        }
        hash
    }

    #[inline(always)]
    fn placement(&self, tile: u16, cell: u16) -> Placement {
        self.placements[usize::from(tile)][usize::from(cell) % N]
    }

    /// Puts a tile, or a blank, on a cell of a node.
    #[inline(always)]
    fn place(&self, node: &mut Node<N>, tile: u16, cell: usize) {
        let displacement = self.placement(tile, cell as u16).displacement;
        node.tiles[cell % N] = tile;
        node.by_cell[cell % N] = displacement;
        node.by_tile[usize::from(tile) % N] = displacement;
    }

    /// How many tiles would have to pass `tile` in its row (`axis` 0) or column (1), if it stood on
    /// `cell`. Only tiles that belong in that line count, and it is 0 unless `tile` does.
    #[inline(always)]
    pub(super) fn conflicts(&self, node: &Node<N>, tile: u16, cell: u16, axis: u8) -> i32 {
        if self.placement(tile, cell).in_goal_line >> axis & 1 == 0 {
            return 0;
        }
        let home = |tile: u16| self.goal_cells[usize::from(tile) % N];
        let mut count = 0;
        for &other_cell in &self.lines[usize::from(cell)][usize::from(axis & 1)] {
            let other = node.tiles[usize::from(other_cell) % N];
            let is_reversed = (other_cell < cell) != (home(other) < home(tile));
            // The lowest bit of this says whether the other tile belongs in the line.
            let belongs = self.placement(other, other_cell).in_goal_line >> axis;
            count += i32::from(belongs & u8::from(is_reversed));
        }
        count
    }

    /// How much the score changes when `tile` comes by `entrance` to the cell `to`.
    #[inline(always)]
    fn change(&self, node: &Node<N>, tile: u16, entrance: &Entrance, to: u16) -> i32 {
        let old = self.placement(tile, entrance.from);
        let new = self.placement(tile, to);
        let old_pairs = &self.weights.pairs[usize::from(old.displacement)];
        let new_pairs = &self.weights.pairs[usize::from(new.displacement)];
        let near_in_goal = &self.near_in_goal[usize::from(tile) % N];
        let mut change = i32::from(new.score) - i32::from(old.score);
        // For each offset in `NEAR`, the tile makes a pair with the tile that is that far from it
        // on the board, and one with the tile that is that far from it in the goal. The weights of
        // the second kind come after all those of the first.
        for at in 0..NEAR.len() {
            let in_goal = displacement_at(&node.by_tile, near_in_goal[at]);
            let after = displacement_at(&node.by_cell, entrance.after[at]);
            let before = displacement_at(&node.by_cell, entrance.before[at]);
            change += i32::from(new_pairs[at][after]) - i32::from(old_pairs[at][before])
                + i32::from(new_pairs[NEAR.len() + at][in_goal])
                - i32::from(old_pairs[NEAR.len() + at][in_goal]);
        }
        let new_conflicts = self.conflicts(node, tile, to, entrance.axis);
        let old_conflicts = self.conflicts(node, tile, entrance.from, entrance.axis);
        change + self.conflict_weight * (new_conflicts - old_conflicts)
    }
}

/// One of a node's displacements, as an index of the weights that needs no bounds check.
#[inline(always)]
fn displacement_at<const N: usize>(displacements: &[u8; N], index: u16) -> usize {
    usize::from(displacements[usize::from(index) % N] % 64)
}

impl<const N: usize> SearchSpace for Score<'_, N> {
    type Node = Node<N>;

    #[inline(always)]
    fn make(&self, parent: &Node<N>, candidate: &Candidate, child: &mut Node<N>) {
        *child = *parent;
        let tile = parent.tiles[usize::from(candidate.from) % N];
        self.place(child, tile, candidate.to.into());
        self.place(child, 0, candidate.from.into());
    }

    #[inline(always)]
    fn expand(&self, node: &Node<N>, made_by: &Candidate, parent: u32, out: &mut Vec<Candidate>) {
        // A lone blank is where the last move has left it. Several may be anywhere.
        let cells = if self.has_one_blank {
            made_by.from..made_by.from + 1
        } else {
            0..self.entrances.len() as u16
        };
        for to in cells.filter(|&cell| node.tiles[usize::from(cell) % N] == 0) {
            for entrance in &self.entrances[usize::from(to)] {
                let from = entrance.from;
                let tile = node.tiles[usize::from(from) % N];
                let is_step_back = from == made_by.to && to == made_by.from;
                if tile == 0 || is_step_back {
                    continue;
                }
                let score = made_by.score + self.change(node, tile, entrance, to);
                let tile_key = self.keys[usize::from(tile) % N];
                out.push(Candidate {
                    hash: made_by
                        .hash
                        .wrapping_add(tile_key.wrapping_mul(entrance.hash_change)),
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
