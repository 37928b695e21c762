//! A rectangle with one blank, on which the methods for large boards make their moves.

use std::ops::RangeInclusive;

use super::whole_board::Edge;
use crate::engine::puzzle::{Direction, Puzzle, Shape, Step};

/// A cell's row times 256, plus its column. Both count from 1, so that the cells around the board
/// have numbers too. A tile is called by its goal cell, its *home*, so this is also the type of a
/// tile.
pub(super) type Cell = u16;

/// How much greater a cell is than the one above it.
pub(super) const ROW: Cell = 256;

#[inline(always)]
pub(super) fn cell(row: i32, col: i32) -> Cell {
    (row * i32::from(ROW) + col) as Cell
}

/// A cell's row and column.
#[inline(always)]
pub(super) fn position(cell: Cell) -> [i32; 2] {
    [i32::from(cell / ROW), i32::from(cell % ROW)]
}

/// How many rows down and columns to the right it is from one cell to another.
#[inline(always)]
pub(super) fn offset(from: Cell, to: Cell) -> [i32; 2] {
    let [from_row, from_col] = position(from);
    let [to_row, to_col] = position(to);
    [to_row - from_row, to_col - from_col]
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

/// A rectangle of cells.
#[derive(Clone)]
pub(super) struct Region {
    /// Its rows and its columns. An *axis* is an index of these.
    pub(super) lines: [RangeInclusive<i32>; 2],
}

impl Region {
    /// How many rows and how many columns it has.
    pub(super) fn sides(&self) -> [usize; 2] {
        self.lines.clone().map(Iterator::count)
    }

    pub(super) fn area(&self) -> usize {
        let [rows, cols] = self.sides();
        rows * cols
    }

    /// Its cells in reading order.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let [rows, cols] = self.lines.clone();
        rows.flat_map(move |row| cols.clone().map(move |col| cell(row, col)))
    }

    #[inline(always)]
    pub(super) fn contains(&self, cell: Cell) -> bool {
        let [rows, cols] = &self.lines;
        let [row, col] = position(cell);
        *rows.start() <= row && row <= *rows.end() && *cols.start() <= col && col <= *cols.end()
    }

    /// The part of it that is within `margin` rows and columns of the box around `cells`.
    fn around(&self, cells: &[Cell], margin: i32) -> Self {
        let lines_around = |axis: usize| {
            let used = cells.iter().map(|&cell| position(cell)[axis]);
            let first = used.clone().min().unwrap_or_default() - margin;
            let last = used.max().unwrap_or_default() + margin;
            let limits = &self.lines[axis];
            first.max(*limits.start())..=last.min(*limits.end())
        };
        Self {
            lines: [lines_around(0), lines_around(1)],
        }
    }
}

/// A board that is being solved, and the moves that have been made on it.
pub(super) struct Grid {
    /// The part that is still being solved. It holds the blank, and every tile outside it is home.
    pub(super) region: Region,
    pub(super) blank: Cell,
    /// The blank's goal cell.
    pub(super) goal_blank: Cell,
    /// The tile on each cell.
    tiles: Vec<Cell>,
    /// The cell of each tile.
    cells: Vec<Cell>,
    /// Each tile's number in the puzzle.
    numbers: Vec<u32>,
    /// The moves so far.
    pub(super) path: Vec<Step>,
}

impl Grid {
    /// The grid of a `board`, which has the puzzle's number of the tile on each cell. Its region is
    /// the whole rectangle.
    pub(super) fn new(puzzle: &Puzzle, board: &[u32]) -> Self {
        let rows = puzzle.shape().rows() as i32;
        let cols = puzzle.shape().cols() as i32;
        let region = Region {
            lines: [1..=rows, 1..=cols],
        };
        // The tables also cover the row above the board and the row below it.
        let table_length = usize::from(cell(rows + 2, 0));

        let mut homes = vec![0; board.len()];
        let mut numbers = vec![0; table_length];
        for (home, &number) in region.cells().zip(puzzle.goal_numbers()) {
            homes[number as usize] = home;
            numbers[usize::from(home)] = number;
        }
        let mut tiles = vec![0; table_length];
        let mut cells = vec![0; table_length];
        for (cell, &number) in region.cells().zip(board) {
            let tile = homes[number as usize];
            tiles[usize::from(cell)] = tile;
            cells[usize::from(tile)] = cell;
        }
        let goal_blank = homes[0];
        Self {
            region,
            blank: cells[usize::from(goal_blank)],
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

    fn number_of(&self, tile: Cell) -> u32 {
        self.numbers[usize::from(tile)]
    }

    /// Slides the tile on `from`, which must be next to the blank.
    pub(super) fn slide(&mut self, from: Cell) {
        let tile = self.tile_on(from);
        let to = self.blank;
        self.blank = from;
        self.tiles.swap(from.into(), to.into());
        // The blank is a tile like any other here, and is called by its goal cell.
        self.cells.swap(tile.into(), self.goal_blank.into());
        let direction = neighbours(from)
            .iter()
            .position(|&next| next == to)
            .expect("it is next to the blank");
        Step::new(self.number_of(tile), Direction::ALL[direction]).append_to(&mut self.path);
    }

    /// Makes the moves of a search on [`Self::to_puzzle`], whose cells are the region's, numbered
    /// from 0 in reading order.
    pub(super) fn follow(&mut self, edges: &[Edge]) {
        let cells: Vec<Cell> = self.region.cells().collect();
        for &[from, _] in edges {
            self.slide(cells[usize::from(from)]);
        }
    }

    /// The sum of the tiles' distances from their goal cells.
    pub(super) fn manhattan(&self) -> usize {
        let occupied = self.region.cells().filter(|&cell| cell != self.blank);
        occupied
            .map(|cell| distance(cell, self.tile_on(cell)) as usize)
            .sum()
    }

    /// The cells of the region that do not have what the goal has there.
    fn misplaced(&self) -> impl Iterator<Item = Cell> {
        self.region
            .cells()
            .filter(|&cell| self.tile_on(cell) != cell)
    }

    /// Shrinks the region to what is not solved, and a `margin` around that. With a margin of at
    /// least 1 it keeps two rows and two columns, so it stays solvable.
    pub(super) fn crop(&mut self, margin: i32) {
        let mut unsolved: Vec<Cell> = self.misplaced().collect();
        unsolved.push(self.blank);
        self.region = self.region.around(&unsolved, margin);
    }

    /// The box around the cells that the blank can pass on a way home of up to `steps` moves. It is
    /// `None` if there is no such way, or if a tile that is not home lies outside the box.
    pub(super) fn reach(&self, steps: i32) -> Option<Region> {
        let spare_steps = steps - distance(self.blank, self.goal_blank);
        if spare_steps < 0 {
            return None;
        }
        // Each cell that the blank strays from the box costs a step out and a step back.
        let reach = self
            .region
            .around(&[self.blank, self.goal_blank], spare_steps / 2);
        if self.misplaced().any(|cell| !reach.contains(cell)) {
            return None;
        }
        Some(reach)
    }

    /// The region as a puzzle of its own, and the board on it. The board is given as that puzzle's
    /// labels, and a tile's label there is its number in the whole puzzle.
    pub(super) fn to_puzzle(&self) -> (Puzzle, Vec<u32>) {
        let mut goal = Vec::new();
        let mut board = Vec::new();
        for cell in self.region.cells() {
            goal.push(self.number_of(cell));
            board.push(self.number_of(self.tile_on(cell)));
        }
        let [rows, cols] = self.region.sides();
        let shape = Shape::rectangle(rows, cols).expect("the region is a part of a rectangle");
        let puzzle = Puzzle::from_labels(shape, &goal);
        (puzzle.expect("the region has the goal's blank"), board)
    }
}
