//! Complete tables over boards whose tiles have colours, in either metric.
//!
//! A *colouring* is a goal with one blank, in which several tiles may have one colour. It
//! *coarsens* a puzzle if it gives each of that puzzle's tiles a colour. Every solution of a board
//! then also solves its coloured board, whose distance is therefore a lower bound. The colouring is
//! *exact* if the two distances are always the same.
//!
//! A table has a byte for each coloured board. One bit would not do, as in the multi-tile metric a
//! neighbour may be just as far from the goal.

mod bfs;
mod index;
mod table;
mod view;

use std::fmt;

pub(crate) use bfs::ColourBfs;
use index::{BoardFinder, ColourIndex, RankedBoard};
pub(crate) use table::{ColourBound, ColourTable, ColourTables};
use view::ColourView;

use crate::engine::puzzle::{Metric, Puzzle, Shape, in_order_of_appearance};

/// The most cells of a colouring.
pub(crate) const MAX_CELLS: usize = 32;
/// The orders of a colouring's tiles are counted in 32 bits. So it has at most 12 colours.
const MAX_ORDERS: f64 = u32::MAX as f64;
/// About how long a search takes for each board, on one core.
const SECONDS_PER_BOARD: f64 = 6.5e-8;

/// A tile or a colour for each cell, followed by zeros.
type Cells = [u8; MAX_CELLS];
/// A board of a colouring, with four bits for each cell and the first cell lowest.
type Coloured = u128;

/// The board that has these `colours` in reading order.
#[inline(always)]
fn coloured(colours: impl DoubleEndedIterator<Item = u8>) -> Coloured {
    colours.rfold(0, |board, colour| board << 4 | Coloured::from(colour))
}

#[inline(always)]
fn colour_on(board: Coloured, cell: usize) -> u8 {
    (board >> (4 * cell)) as u8 & 15
}

/// A colouring in the standard form that its mirror images and renamings share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Colouring(Puzzle);

impl Colouring {
    /// The colouring of `puzzle` that has one of these `colours` on each cell of its goal, and 0 on
    /// its blank. `None` if no table could hold it.
    pub(crate) fn new(puzzle: &Puzzle, colours: &[u32]) -> Option<Self> {
        let standard = Self::standard(puzzle, colours)?;
        let orders = standard.boards() / puzzle.cells() as f64;
        (orders <= MAX_ORDERS).then_some(standard)
    }

    /// The least of a colouring's mirror images, however many boards it has.
    fn standard(puzzle: &Puzzle, colours: &[u32]) -> Option<Self> {
        if puzzle.cells() > MAX_CELLS || puzzle.blanks() != 1 {
            return None;
        }
        let mut images = Vec::new();
        for sources in puzzle.shape().symmetries() {
            let mirrored: Vec<u32> = sources.iter().map(|&cell| colours[cell]).collect();
            images.push(in_order_of_appearance(&mirrored));
        }
        puzzle.with_goal(images.iter().min()?).ok().map(Self)
    }

    /// The exact colouring of a puzzle that has repeated tiles or is a rectangle, if a table could
    /// hold it.
    pub(crate) fn exact(puzzle: &Puzzle) -> Option<Self> {
        let mut colours = Self::standard(puzzle, puzzle.goal_numbers())?.0.goal();
        // Of two boards that differ only in two swapped tiles, at most one is solvable. So those
        // can share a colour, which halves the table.
        if !puzzle.has_repeated_tiles() && puzzle.tiles() >= 2 {
            for colour in &mut colours {
                *colour = (*colour).min(puzzle.tiles() as u32 - 1);
            }
        }
        Self::new(puzzle, &colours)
    }

    pub(crate) fn puzzle(&self) -> &Puzzle {
        &self.0
    }

    /// How many coloured boards there are, solvable or not. Its table has as many bytes.
    pub(crate) fn boards(&self) -> f64 {
        self.0.all_boards()
    }

    /// How much memory a search takes, apart from any table that it fills.
    pub(crate) fn search_bytes(&self) -> f64 {
        self.boards() * ColourBfs::BITS_PER_BOARD / 8.0
    }

    /// About how long a search takes on one core.
    pub(crate) fn seconds(&self) -> f64 {
        self.0.solvable_boards() * SECONDS_PER_BOARD + self.boards() * 1e-9
    }

    /// The colouring that displays as `drawing`, if there is one.
    pub(crate) fn from_drawing(drawing: &str) -> Option<Self> {
        let (metric, rows) = drawing.split_once(": ")?;
        let mut positions = Vec::new();
        let mut colours = Vec::new();
        for (row, marks) in rows.split('/').enumerate() {
            for (col, mark) in marks.split(' ').enumerate() {
                if mark != "." {
                    positions.push((row, col));
                    colours.push(mark.parse().ok()?);
                }
            }
        }
        let puzzle = Puzzle::from_labels(Shape::of_cells(&positions).ok()?, &colours).ok()?;
        let puzzle = puzzle.with_metric(metric.parse::<Metric>().ok()?);
        let colouring = Self::new(&puzzle, puzzle.goal_numbers())?;
        (colouring.to_string() == drawing).then_some(colouring)
    }
}

/// Its metric and its drawing, as in `multi: 0 1/1 2`. Stored tables are named after this text.
impl fmt::Display for Colouring {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.0.metric().name(), self.0)
    }
}
