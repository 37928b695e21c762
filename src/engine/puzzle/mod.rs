//! Shapes, goals, boards and moves: the rules of the game, with no I/O and no threads.
//!
//! Inside the crate, boards and moves hold each tile's *number*, which `labels` relates to what the
//! user calls it. The tiles count from 1, and a blank is 0. A goal may have *repeated* tiles, which
//! share a number, and are said to have one *colour*.
//!
//! A *drawing* is a goal written out cell by cell, which gives the shape too. A puzzle is
//! *packable* if it has at most 16 cells, and *searchable* if it has at most 256.

mod boards;
mod catalog;
mod goal;
mod labels;
mod matching;
mod measures;
mod metric;
mod moves;
mod names;
mod notation;
mod packed;
mod parity;
mod renaming;
mod replay;
mod sampling;
mod shape;
mod shuffle;
mod solvability;
mod symmetry;
mod text;
mod validity;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use boards::Boards;
pub(crate) use boards::{Board, Fault, KnownSolution};
pub use catalog::Catalog;
pub(crate) use catalog::Vocabulary;
pub use goal::Goal;
use labels::{NumberedGoal, number_tiles};
pub(crate) use measures::{Measure, Measurer};
pub use metric::Metric;
pub use moves::{Direction, Move};
pub(crate) use moves::{Slide, Step, retraced};
pub(crate) use names::TileNames;
pub(crate) use notation::MoveStyle;
pub use notation::Notation;
pub(crate) use packed::{CloserMoves, Packed};
pub(crate) use renaming::{BlankCells, Layout, Renaming, in_order_of_appearance};
pub(crate) use replay::Replay;
pub(crate) use sampling::RandomStream;
pub use shape::Shape;
pub(crate) use shuffle::Shuffle;
use solvability::Rule;
pub(crate) use symmetry::Symmetries;

use crate::base::{PuzzleError, PuzzleErrorKind};

/// The longest side of any puzzle.
pub(crate) const MAX_SIDE: usize = 4096;
/// The most cells of a puzzle that can be searched. A cell or a tile then fits in a byte.
pub(crate) const MAX_SEARCHED_CELLS: usize = 256;

/// A shape, its goal, and the [`Metric`] that counts its steps. Clones are cheap.
///
/// ```
/// use slidemill::{Goal, Puzzle, Shape};
///
/// let snail = Puzzle::new(Shape::rectangle(3, 3)?, &Goal::Snail)?;
/// assert_eq!(snail, "1 2 3/8 0 4/7 6 5".parse()?);
/// # Ok::<(), slidemill::PuzzleError>(())
/// ```
#[derive(Clone)]
pub struct Puzzle(Arc<Definition>);

/// What the clones of a [`Puzzle`] share.
#[derive(Clone)]
struct Definition {
    shape: Arc<Shape>,
    /// The number of the tile on each cell, or 0 for a blank.
    goal: Vec<u32>,
    /// The label of each number, or `None` if labels and numbers are the same. The first is the
    /// blank's, which is 0 unless the user has named another. The rest ascend.
    labels: Option<Vec<u32>>,
    /// What the tiles are called, if that is words. Their labels are then their numbers.
    names: Option<Arc<TileNames>>,
    blanks: usize,
    /// The highest number of a tile.
    colours: usize,
    metric: Metric,
    /// Whether the goal was written as a flat list, so that it also fits other shapes of its size.
    is_flat: bool,
    /// Each cell's neighbour by [`Direction`], or the cell itself where there is none.
    /// Empty beyond [`MAX_SEARCHED_CELLS`].
    links: Arc<[[u8; 4]]>,
    /// Which boards are solvable. It is worked out when it is first needed.
    rule: OnceLock<Arc<Rule>>,
}

impl Puzzle {
    /// The label of a blank that the user marks with something other than digits. It is written as
    /// `x`.
    pub(crate) const BLANK_AS_X: u32 = u32::MAX;

    /// The puzzle with this shape and goal. A drawn goal must have the shape.
    pub fn new(shape: Shape, goal: &Goal) -> Result<Self, PuzzleError> {
        let Goal::Drawn(drawn) = goal else {
            let tiles = goal.tiles_on(&shape)?;
            return Ok(Self::assemble(shape, tiles, None));
        };
        if *drawn.shape() == shape {
            return Ok(drawn.clone());
        }
        if drawn.0.is_flat && drawn.cells() == shape.cells() {
            let mut reshaped = Self::assemble(shape, drawn.0.goal.clone(), drawn.0.labels.clone());
            reshaped.definition_mut().names = drawn.0.names.clone();
            return Ok(reshaped.with_metric(drawn.metric()));
        }
        let message = format!("the goal is drawn as {}, not {shape}", drawn.shape());
        Err(PuzzleError::new(PuzzleErrorKind::Goal, message))
    }

    /// The diamond of 13 cells, with a blank at the top and one at the bottom.
    pub fn eleven() -> Self {
        Self::assemble(Shape::diamond(), goal::ELEVEN.to_vec(), None)
    }

    /// The puzzle whose goal has the tiles `written`, one for each cell of `shape` in reading
    /// order.
    pub(crate) fn from_labels(shape: Shape, written: &[u32]) -> Result<Self, PuzzleError> {
        let NumberedGoal { numbers, labels } = number_tiles(written)?;
        Ok(Self::assemble(shape, numbers, labels))
    }

    /// This puzzle, as one whose goal was written as a flat list. [`Self::new`] may then give it
    /// another shape.
    pub(crate) fn into_flat(mut self) -> Self {
        self.definition_mut().is_flat = true;
        self
    }

    /// The definition, which is copied first if a clone shares it.
    fn definition_mut(&mut self) -> &mut Definition {
        Arc::make_mut(&mut self.0)
    }

    /// The puzzle of the same shape and metric with another goal: its tiles in reading order, with
    /// 0 for a blank. This is cheap enough to give each case of a batch its own goal.
    ///
    /// ```
    /// let usual: slidemill::Puzzle = "1 2/3 0".parse()?;
    /// assert_eq!(usual.with_goal(&[0, 30, 20, 10])?.to_string(), "0 30/20 10");
    /// # Ok::<(), slidemill::PuzzleError>(())
    /// ```
    pub fn with_goal(&self, labels: &[u32]) -> Result<Self, PuzzleError> {
        if labels.len() != self.cells() {
            let message = format!(
                "the goal has {} cells, but {} has {}",
                labels.len(),
                self.shape(),
                self.cells()
            );
            return Err(PuzzleError::new(PuzzleErrorKind::Goal, message));
        }
        let goal = number_tiles(labels)?;
        Ok(self.on_same_shape(goal.numbers, goal.labels))
    }

    /// The puzzle of a new shape, whose `goal` and `labels` are known to be valid.
    fn assemble(shape: Shape, goal: Vec<u32>, labels: Option<Vec<u32>>) -> Self {
        let links = links_of(&shape);
        Self::from_parts(Arc::new(shape), links, goal, labels)
    }

    /// The puzzle with another valid goal. It shares this one's shape, links and metric.
    fn on_same_shape(&self, goal: Vec<u32>, labels: Option<Vec<u32>>) -> Self {
        Self::from_parts(self.0.shape.clone(), self.0.links.clone(), goal, labels)
            .with_metric(self.metric())
    }

    /// The puzzle with these fields, no names and the usual metric. Its goal is no flat list.
    fn from_parts(
        shape: Arc<Shape>,
        links: Arc<[[u8; 4]]>,
        goal: Vec<u32>,
        labels: Option<Vec<u32>>,
    ) -> Self {
        let blanks = goal.iter().filter(|&&tile| tile == 0).count();
        let colours = goal.iter().max().map_or(0, |&tile| tile as usize);
        Self(Arc::new(Definition {
            shape,
            goal,
            labels,
            names: None,
            blanks,
            colours,
            metric: Metric::Single,
            is_flat: false,
            links,
            rule: OnceLock::new(),
        }))
    }

    /// The puzzle of this shape whose goal has blanks on the cells of `blanks` and its tiles in
    /// reading order on the rest.
    pub(crate) fn with_blanks_at(&self, blanks: &[usize]) -> Self {
        let mut goal = vec![0; self.cells()];
        let tile_cells = (0..self.cells()).filter(|cell| !blanks.contains(cell));
        for (cell, number) in tile_cells.zip(1..) {
            goal[cell] = number;
        }
        self.on_same_shape(goal, None)
    }

    /// Which cells there are.
    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// The goal's tiles in reading order, with 0 for a blank. Tiles that are [named](Self::name)
    /// count from 1 in this order.
    pub fn goal(&self) -> Vec<u32> {
        self.labels_of(self.goal_numbers())
    }

    /// Whether a board can reach the goal. It is an error if its tiles are not the goal's.
    ///
    /// ```
    /// let puzzle: slidemill::Puzzle = "1 2/3 0".parse()?;
    /// assert!(puzzle.is_solvable(&[1, 2, 0, 3])?);
    /// assert!(!puzzle.is_solvable(&[2, 1, 3, 0])?);
    /// # Ok::<(), slidemill::PuzzleError>(())
    /// ```
    pub fn is_solvable(&self, tiles: &[u32]) -> Result<bool, PuzzleError> {
        Ok(self.can_reach_goal(&self.numbers_of(tiles)?))
    }

    /// How many cells there are.
    #[inline]
    pub(crate) fn cells(&self) -> usize {
        self.0.goal.len()
    }

    /// How many cells are blank.
    #[inline]
    pub(crate) fn blanks(&self) -> usize {
        self.0.blanks
    }

    /// How many cells hold a tile.
    #[inline]
    pub(crate) fn tiles(&self) -> usize {
        self.cells() - self.blanks()
    }

    /// How many different tiles there are, which is also the highest number of one.
    #[inline]
    pub(crate) fn colours(&self) -> usize {
        self.0.colours
    }

    /// Whether some tiles are alike. Such a puzzle has one blank.
    #[inline]
    pub(crate) fn has_repeated_tiles(&self) -> bool {
        self.colours() < self.tiles()
    }

    /// How many cells of the goal have each number, from the blank's on.
    pub(crate) fn colour_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.colours() + 1];
        for &tile in self.goal_numbers() {
            counts[tile as usize] += 1;
        }
        counts
    }

    /// Whether its tiles all differ, and a step moves just one of them. The tables that have a bit
    /// for each board are only for such a puzzle.
    #[inline]
    pub(crate) fn is_classic(&self) -> bool {
        !self.has_repeated_tiles() && self.metric() == Metric::Single
    }

    /// No board has more legal steps than this, which is at least 1.
    pub(crate) fn max_moves(&self) -> usize {
        if self.metric() == Metric::Multi {
            return self.shape().rows() + self.shape().cols();
        }
        4 * self.blanks().min(self.tiles()).max(1)
    }

    /// The numbers of the goal's tiles in reading order, with 0 for a blank.
    pub(crate) fn goal_numbers(&self) -> &[u32] {
        &self.0.goal
    }

    /// [`Self::goal_numbers`] with a byte for each cell. The puzzle must be searchable.
    pub(crate) fn small_goal(&self) -> Vec<u8> {
        narrow(self.goal_numbers())
    }

    /// Each cell's neighbour by [`Direction`], or the cell itself where there is none. It is empty
    /// if the puzzle is too large to search.
    #[inline]
    pub(crate) fn links(&self) -> &[[u8; 4]] {
        &self.0.links
    }

    /// Whether it is a rectangle with one blank, and at least two cells a side.
    pub(crate) fn is_plain_rectangle(&self) -> bool {
        let shape = self.shape();
        self.blanks() == 1 && shape.is_rectangle() && shape.rows().min(shape.cols()) >= 2
    }

    /// The cell next to `cell`, if there is one. On a small shape this is faster than asking the
    /// shape.
    #[inline]
    pub(crate) fn neighbour(&self, cell: usize, direction: Direction) -> Option<usize> {
        let Some(links) = self.links().get(cell) else {
            return self.shape().neighbour(cell, direction);
        };
        let next = usize::from(links[direction as usize]);
        (next != cell).then_some(next)
    }

    /// The direction from one cell to another, if they are neighbours.
    pub(crate) fn direction_between(&self, from: usize, to: usize) -> Option<Direction> {
        Direction::ALL
            .into_iter()
            .find(|&direction| self.neighbour(from, direction) == Some(to))
    }

    /// Whether a board fits a [`Packed`].
    #[inline]
    pub(crate) fn is_packable(&self) -> bool {
        self.cells() <= Packed::CELLS
    }
}

/// The value of [`Puzzle::links`] for a shape.
fn links_of(shape: &Shape) -> Arc<[[u8; 4]]> {
    if shape.cells() > MAX_SEARCHED_CELLS {
        return Arc::default();
    }
    let link = |cell, direction| shape.neighbour(cell, direction).unwrap_or(cell) as u8;
    (0..shape.cells())
        .map(|cell| Direction::ALL.map(|direction| link(cell, direction)))
        .collect()
}

/// The tiles of a board of at most [`MAX_SEARCHED_CELLS`], a byte each.
pub(crate) fn narrow(tiles: &[u32]) -> Vec<u8> {
    tiles.iter().map(|&tile| tile as u8).collect()
}

/// The board that [`narrow`] made these bytes from.
pub(crate) fn widen(tiles: &[u8]) -> Vec<u32> {
    tiles.iter().map(|&tile| tile.into()).collect()
}

/// The cells that hold a blank, a bit each, on a board of at most 64 cells.
pub(crate) fn blank_cells<T: Copy + Into<u32>>(tiles: &[T]) -> u64 {
    tiles
        .iter()
        .enumerate()
        .map(|(cell, &tile)| u64::from(tile.into() == 0) << cell)
        .sum()
}

/// The positions of a mask's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        // This clears the lowest set bit.
        mask &= mask.wrapping_sub(1);
        place
    })
}

impl PartialEq for Puzzle {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let ours = &self.0;
        let theirs = &other.0;
        Arc::ptr_eq(ours, theirs)
            || (ours.shape == theirs.shape
                && ours.goal == theirs.goal
                && ours.labels == theirs.labels
                && ours.names == theirs.names
                && ours.metric == theirs.metric)
    }
}

impl Eq for Puzzle {}

/// Writes the goal as a drawing.
impl fmt::Display for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.drawing_of(self.goal_numbers()))
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.metric() {
            Metric::Single => write!(out, "Puzzle({self})"),
            Metric::Multi => write!(out, "Puzzle({self}, multi)"),
        }
    }
}
