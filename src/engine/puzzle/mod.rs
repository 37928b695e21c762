//! Shapes, goals, boards and moves: the rules of the game, with no I/O and no threads.
//!
//! A tile's *label* is what the user calls it. Its *number* is its rank, from 1, among the labels
//! of the goal's tiles, and a blank's number is 0. The goal `10 30/20 0` has the numbers `1 3/2 0`.
//! Inside the crate, boards and moves hold numbers. Most goals are labelled 1, 2, 3 and so on, and
//! then the two are the same.
//!
//! A *drawing* is a goal written out cell by cell, which gives the shape too. A puzzle is
//! *packable* if it has at most 16 cells, and *searchable* if it has at most 256.

mod boards;
mod catalog;
mod goal;
mod moves;
mod packed;
mod parity;
mod renaming;
mod replay;
mod sampling;
mod shape;
mod solvability;
mod symmetry;
mod text;
mod validity;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use boards::Boards;
pub(crate) use boards::{Board, Fault, KnownSolution};
pub use catalog::Catalog;
pub use goal::Goal;
pub use moves::{Direction, Move, Notation};
pub(crate) use moves::{Slide, Step, retraced};
pub(crate) use packed::{CloserMoves, Packed};
pub(crate) use renaming::{BlankCells, Layout, Renaming};
pub(crate) use replay::Replay;
pub(crate) use sampling::RandomStream;
pub use shape::Shape;
use solvability::Rule;
pub(crate) use symmetry::Symmetries;

use crate::base::{PuzzleError, PuzzleErrorKind};

/// The longest side of any puzzle.
pub(crate) const MAX_SIDE: usize = 4096;
/// The most cells of a puzzle that can be searched. A cell or a tile then fits in a byte.
pub(crate) const MAX_SEARCHED_CELLS: usize = 256;

/// A shape and its goal. Clones are cheap.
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
struct Definition {
    shape: Arc<Shape>,
    /// The number of the tile on each cell, or 0 for a blank.
    goal: Vec<u32>,
    /// The label of each number, or `None` if labels and numbers are the same. The first is the
    /// blank's, which is 0 unless the user has named another. The rest ascend.
    labels: Option<Vec<u32>>,
    blanks: usize,
    /// Whether the goal was written as a flat list, so that it also fits other shapes of its size.
    is_flat: bool,
    /// Each cell's neighbour by [`Direction`], or the cell itself where there is none.
    /// Empty beyond [`MAX_SEARCHED_CELLS`].
    links: Arc<[[u8; 4]]>,
    /// Which boards are solvable. It is worked out when it is first needed.
    rule: OnceLock<Rule>,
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
            return Ok(Self::assemble(
                shape,
                drawn.0.goal.clone(),
                drawn.0.labels.clone(),
            ));
        }
        let message = format!("the goal is drawn as {}, not {shape}", drawn.shape());
        Err(PuzzleError::new(PuzzleErrorKind::Goal, message))
    }

    /// The diamond of 13 cells, with a blank at the top and one at the bottom.
    pub fn eleven() -> Self {
        Self::assemble(Shape::diamond(), goal::ELEVEN.to_vec(), None)
    }

    /// The puzzle whose goal has the tiles `written`, one for each cell of `shape` in reading
    /// order. If they were written as a flat list, [`Self::new`] may later give them another shape.
    pub(crate) fn from_labels(
        shape: Shape,
        written: &[u32],
        is_flat: bool,
    ) -> Result<Self, PuzzleError> {
        let NumberedGoal { numbers, labels } = number_tiles(written)?;
        let mut puzzle = Self::assemble(shape, numbers, labels);
        let definition = Arc::get_mut(&mut puzzle.0).expect("it has no clone yet");
        definition.is_flat = is_flat;
        Ok(puzzle)
    }

    /// The puzzle of the same shape with another goal: its tiles in reading order, with 0 for a
    /// blank. This is cheap enough to give each case of a batch its own goal.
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

    /// The puzzle with another valid goal. It shares this one's shape and links.
    fn on_same_shape(&self, goal: Vec<u32>, labels: Option<Vec<u32>>) -> Self {
        Self::from_parts(self.0.shape.clone(), self.0.links.clone(), goal, labels)
    }

    /// The puzzle with these fields, and a goal that does not count as a flat list.
    fn from_parts(
        shape: Arc<Shape>,
        links: Arc<[[u8; 4]]>,
        goal: Vec<u32>,
        labels: Option<Vec<u32>>,
    ) -> Self {
        let blanks = goal.iter().filter(|&&tile| tile == 0).count();
        Self(Arc::new(Definition {
            shape,
            goal,
            labels,
            blanks,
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

    /// This puzzle with each label, the blank's too, replaced by what the function `label` makes of
    /// it. The tiles' labels must keep their order.
    pub(crate) fn relabelled(&self, label: impl Fn(u32) -> u32) -> Self {
        let labels = (0..=self.tiles() as u32).map(|number| label(self.label(number)));
        self.on_same_shape(self.0.goal.clone(), Some(labels.collect()))
    }

    /// Which cells there are.
    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// The goal's tiles in reading order, with 0 for a blank.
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

    /// No board has more legal moves than this, which is at least 1.
    pub(crate) fn max_moves(&self) -> usize {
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

    /// What the user calls the tile with this number.
    #[inline]
    pub(crate) fn label(&self, number: u32) -> u32 {
        match &self.0.labels {
            Some(labels) => labels[number as usize],
            None => number,
        }
    }

    /// A board as the user writes it, given its tiles' numbers.
    pub(crate) fn labels_of(&self, numbers: &[u32]) -> Vec<u32> {
        numbers.iter().map(|&number| self.label(number)).collect()
    }

    /// The number of the tile with this label, or 0 if it is the blank's. `None` if the goal has no
    /// such label.
    pub(crate) fn number(&self, label: u32) -> Option<u32> {
        let Some(labels) = &self.0.labels else {
            return (label as usize <= self.tiles()).then_some(label);
        };
        if label == labels[0] {
            return Some(0);
        }
        let tiles_before = labels[1..].binary_search(&label).ok()?;
        Some(tiles_before as u32 + 1)
    }

    /// Whether the puzzle keeps a list of labels. If it does not, each tile's label is its number.
    pub(crate) fn has_own_labels(&self) -> bool {
        self.0.labels.is_some()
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

/// A goal whose labels have been replaced by tile numbers.
struct NumberedGoal {
    numbers: Vec<u32>,
    /// The label of each number, or `None` if labels and numbers are the same.
    labels: Option<Vec<u32>>,
}

/// Numbers the tiles of a written goal. It must have a blank, and no tile twice.
fn number_tiles(written: &[u32]) -> Result<NumberedGoal, PuzzleError> {
    let tiles = written.iter().filter(|&&label| label != 0).count();
    if tiles == written.len() {
        let message = "the goal has no blank: write one as 0";
        return Err(PuzzleError::new(PuzzleErrorKind::Goal, message));
    }
    let is_numbered_already = validity::check(written, tiles).is_some();
    if is_numbered_already {
        return Ok(NumberedGoal {
            numbers: written.to_vec(),
            labels: None,
        });
    }

    // A label's number is its index in the sorted labels, where the blank comes first.
    let mut labels = vec![0];
    labels.extend(written.iter().filter(|&&label| label != 0));
    labels.sort_unstable();
    if let Some(pair) = labels.windows(2).find(|pair| pair[0] == pair[1]) {
        let message = format!("the goal has tile {} twice", pair[0]);
        return Err(PuzzleError::new(PuzzleErrorKind::Goal, message));
    }
    let rank = |label| labels.partition_point(|other| other < label) as u32;
    Ok(NumberedGoal {
        numbers: written.iter().map(rank).collect(),
        labels: Some(labels),
    })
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
                && ours.labels == theirs.labels)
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
        write!(out, "Puzzle({self})")
    }
}
