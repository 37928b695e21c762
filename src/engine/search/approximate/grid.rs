//! A rectangle with one blank, on which the methods for large boards make their moves.

use std::ops::RangeInclusive;

use super::whole_board::Edge;
use crate::engine::puzzle::{Direction, Puzzle, Shape, Step};

/// A cell's row times 256, plus its column. Both count from 1, so that the cells around the board have
/// numbers too. A tile is called by its goal cell.
pub(super) type Cell = u16;

pub(super) const ROW: Cell = 256;

#[inline(always)]
pub(super) fn cell(row: i32, col: i32) -> Cell {
    (row * i32::from(ROW) + col) as Cell
}

#[inline(always)]
pub(super) fn position(cell: Cell) -> [i32; 2] {
    [i32::from(cell / ROW), i32::from(cell % ROW)]
}

/// How many rows down and columns to the right it is from one cell to another.
#[inline(always)]
pub(super) fn offset(from: Cell, to: Cell) -> [i32; 2] {
    let (from, to) = (position(from), position(to));
    [to[0] - from[0], to[1] - from[1]]
}

#[inline(always)]
pub(super) fn distance(one: Cell, other: Cell) -> i32 {
    let [rows, cols] = offset(one, other);
    rows.abs() + cols.abs()
}

/// The four cells around one, in the order of [`Direction`].
#[inline(always)]
pub(super) fn neighbours(cell: Cell) -> [Cell; 4] {
    [cell - ROW, cell + ROW, cell - 1, cell + 1]
}

/// Some rows and columns.
#[derive(Clone)]
pub(super) struct Region(pub(super) [RangeInclusive<i32>; 2]);

impl Region {
    pub(super) fn sides(&self) -> [usize; 2] {
        self.0.clone().map(Iterator::count)
    }

    pub(super) fn area(&self) -> usize {
        self.sides().iter().product()
    }

    /// Its cells in reading order.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let [rows, cols] = self.0.clone();
        rows.flat_map(move |row| cols.clone().map(move |col| cell(row, col)))
    }

    #[inline(always)]
    pub(super) fn contains(&self, cell: Cell) -> bool {
        let ([rows, cols], [row, col]) = (&self.0, position(cell));
        *rows.start() <= row && row <= *rows.end() && *cols.start() <= col && col <= *cols.end()
    }
}

pub(super) struct Grid {
    /// The part that is still being solved. It holds the blank, and every tile outside it is home.
    pub(super) region: Region,
    pub(super) blank: Cell,
    /// The blank's goal cell.
    pub(super) goal_blank: Cell,
    /// The tile on each cell, the cell of each tile, and each tile's number in the puzzle.
    tiles: Vec<Cell>,
    cells: Vec<Cell>,
    numbers: Vec<u32>,
    /// The moves so far.
    pub(super) path: Vec<Step>,
}

impl Grid {
    pub(super) fn new(puzzle: &Puzzle, board: &[u32]) -> Self {
        let (rows, cols) = (puzzle.shape().rows() as i32, puzzle.shape().cols() as i32);
        let (region, length) = (Region([1..=rows, 1..=cols]), usize::from(cell(rows + 2, 0)));
        let (mut tiles, mut cells, mut numbers) =
            (vec![0; length], vec![0; length], vec![0; length]);
        let mut homes = vec![0; board.len()];
        for (home, &number) in region.cells().zip(puzzle.goal_numbers()) {
            (homes[number as usize], numbers[usize::from(home)]) = (home, number);
        }
        for (cell, tile) in region
            .cells()
            .zip(board.iter().map(|&number| homes[number as usize]))
        {
            (tiles[usize::from(cell)], cells[usize::from(tile)]) = (tile, cell);
        }
        let (blank, goal_blank) = (cells[usize::from(homes[0])], homes[0]);
        Self {
            region,
            blank,
            goal_blank,
            tiles,
            cells,
            numbers,
            path: Vec::new(),
        }
    }

    /// The length of a table with an entry for each cell.
    pub(super) fn table_length(&self) -> usize {
        self.tiles.len()
    }

    #[inline(always)]
    pub(super) fn tile_on(&self, cell: Cell) -> Cell {
        self.tiles[usize::from(cell)]
    }

    #[inline(always)]
    pub(super) fn cell_of(&self, tile: Cell) -> Cell {
        self.cells[usize::from(tile)]
    }

    /// Slides the tile on `from`, which must be next to the blank.
    pub(super) fn slide(&mut self, from: Cell) {
        let (tile, to) = (self.tile_on(from), std::mem::replace(&mut self.blank, from));
        self.tiles.swap(from.into(), to.into());
        self.cells.swap(tile.into(), self.goal_blank.into());
        let direction = neighbours(from)
            .iter()
            .position(|&next| next == to)
            .expect("it is next to the blank");
        Step::new(self.numbers[usize::from(tile)], Direction::ALL[direction])
            .append_to(&mut self.path);
    }

    /// Makes moves whose cells are numbered within the region.
    pub(super) fn follow(&mut self, edges: &[Edge]) {
        let cells = Vec::from_iter(self.region.cells());
        edges
            .iter()
            .for_each(|&[from, _]| self.slide(cells[usize::from(from)]));
    }

    /// The sum of the tiles' distances from their goal cells.
    pub(super) fn manhattan(&self) -> usize {
        let tiles = self.region.cells().filter(|&cell| cell != self.blank);
        tiles
            .map(|cell| distance(cell, self.tile_on(cell)) as usize)
            .sum()
    }

    fn misplaced(&self) -> impl Iterator<Item = Cell> {
        self.region
            .cells()
            .filter(|&cell| self.tile_on(cell) != cell)
    }

    /// The part of the region that is within `margin` rows and columns of the box around `cells`.
    fn around(&self, cells: &[Cell], margin: i32) -> Region {
        Region([0, 1].map(|axis| {
            let (used, lines) = (
                || cells.iter().map(|&cell| position(cell)[axis]),
                &self.region.0[axis],
            );
            let (first, last) = (
                used().min().unwrap_or_default(),
                used().max().unwrap_or_default(),
            );
            (first - margin).max(*lines.start())..=(last + margin).min(*lines.end())
        }))
    }

    /// Shrinks the region to what is not solved, and a `margin` around that. With a margin of at least 1
    /// it keeps two rows and two columns, so it stays solvable.
    pub(super) fn crop(&mut self, margin: i32) {
        self.region = self.around(
            &Vec::from_iter(self.misplaced().chain([self.blank])),
            margin,
        );
    }

    /// Shrinks the region to the cells that the blank can pass on a way home of up to `steps` moves.
    /// Returns false if a tile that is not home lies beyond them.
    pub(super) fn crop_to_reach(&mut self, steps: i32) -> bool {
        let spare = steps - distance(self.blank, self.goal_blank);
        let reach = self.around(&[self.blank, self.goal_blank], spare / 2);
        let is_within = spare >= 0 && self.misplaced().all(|cell| reach.contains(cell));
        self.region = reach;
        is_within
    }

    /// The region as a puzzle of its own, and the board on it. Their labels are their numbers in the whole.
    pub(super) fn to_puzzle(&self) -> (Puzzle, Vec<u32>) {
        let ([rows, cols], number) = (self.region.sides(), |tile: Cell| {
            self.numbers[usize::from(tile)]
        });
        let goal = Vec::from_iter(self.region.cells().map(number));
        let puzzle =
            Shape::rectangle(rows, cols).and_then(|shape| Puzzle::from_labels(shape, &goal, false));
        let board = self
            .region
            .cells()
            .map(|cell| number(self.tile_on(cell)))
            .collect();
        (puzzle.expect("the region has the goal's blank"), board)
    }
}
