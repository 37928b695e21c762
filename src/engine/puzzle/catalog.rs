//! Finds the puzzle that a written board belongs to.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::{Goal, Puzzle, Shape};
use crate::base::{PuzzleError, PuzzleErrorKind};

/// Once the remembered puzzles have more cells than this in all, they are forgotten.
const MAX_REMEMBERED_CELLS: usize = 1 << 20;

/// The puzzles of one batch: a goal, on one shape or on whichever each board has.
#[derive(Debug)]
pub struct Catalog {
    goal: Goal,
    /// The shape that the user has named.
    shape: Option<Shape>,
    fixed: Option<Puzzle>,
    blank: Option<Arc<str>>,
    known: Mutex<Known>,
}

/// The puzzles made so far, and how many cells they have in all.
#[derive(Debug, Default)]
struct Known {
    puzzles: HashMap<Shape, Puzzle>,
    cells: usize,
}

impl Catalog {
    /// With no `shape` and no drawn goal, a board's shape comes from its rows as written, or else
    /// from its cell count: a square, or 13 for the diamond.
    pub fn new(shape: Option<Shape>, goal: Goal) -> Result<Self, PuzzleError> {
        let fixed = match (shape.clone(), &goal) {
            (Some(shape), _) => Some(Puzzle::new(shape, &goal)?),
            (None, Goal::Drawn(puzzle)) => Some(puzzle.clone()),
            (None, _) => None,
        };
        Ok(Self {
            goal,
            shape,
            fixed,
            blank: None,
            known: Mutex::default(),
        })
    }

    /// The same, for boards that are written with `mark` for the blank. Their tiles may count from 0, and
    /// their puzzles have the labels that they were written with.
    pub fn with_blank(self, mark: &str) -> Result<Self, PuzzleError> {
        if mark.is_empty()
            || mark
                .contains(|letter: char| letter.is_whitespace() || ",;/|\"'[](){}".contains(letter))
        {
            let message = format!(
                "{mark:?} cannot be the blank: it must be one word, with no quotes, brackets or separators"
            );
            return Err(PuzzleError::new(PuzzleErrorKind::Board, message));
        }
        Ok(Self {
            blank: (mark != "0").then(|| mark.into()),
            ..self
        })
    }

    /// The same, for boards that their input says have this shape.
    pub(crate) fn on(&self, shape: Shape) -> Result<Self, PuzzleError> {
        if let Some(named) = self.shape.as_ref().filter(|&named| *named != shape) {
            let message =
                format!("the input says that the board is {shape}, but --puzzle is {named}");
            return Err(PuzzleError::new(PuzzleErrorKind::Board, message));
        }
        Ok(Self {
            blank: self.blank.clone(),
            ..Self::new(Some(shape), self.goal.clone())?
        })
    }

    /// The same shape and blank, with another goal.
    pub(crate) fn with_goal(&self, goal: Goal) -> Result<Self, PuzzleError> {
        let shape = self.fixed.as_ref().map(|puzzle| puzzle.shape().clone());
        Ok(Self {
            blank: self.blank.clone(),
            ..Self::new(shape, goal)?
        })
    }

    pub(crate) fn blank(&self) -> Option<&Arc<str>> {
        self.blank.as_ref()
    }

    /// The one puzzle of all boards, if a shape or a drawing was given.
    pub fn fixed(&self) -> Option<&Puzzle> {
        self.fixed.as_ref()
    }

    /// The puzzle of a board written in rows of these lengths. One length alone is a flat list, so a board
    /// that really has one row is given as that row and an empty one.
    pub fn puzzle_for(&self, rows: &[usize]) -> Result<Puzzle, PuzzleError> {
        let cells: usize = rows.iter().sum();
        let refuse = |message: &str| Err(PuzzleError::new(PuzzleErrorKind::Board, message));
        if let Some(puzzle) = &self.fixed {
            return puzzle.check_rows(rows).map(|()| puzzle.clone());
        }
        self.on_shape(match rows {
            [Shape::DIAMOND_CELLS] | [1, 3, 5, 3, 1] => Shape::diamond(),
            [] | [_] if cells.isqrt().pow(2) == cells => {
                Shape::rectangle(cells.isqrt(), cells.isqrt())?
            }
            [] | [_] => {
                let message = crate::base::message!(
                    "{cells} cells make no square: name the shape with ",
                    crate::base::OptionName::Puzzle,
                    ", or put / between rows"
                );
                return Err(PuzzleError::new(PuzzleErrorKind::Board, message));
            }
            [_, 0] => Shape::rectangle(1, cells)?,
            [first, rest @ ..] if rest.iter().all(|row| row == first) => {
                Shape::rectangle(rows.len(), *first)?
            }
            _ => {
                return refuse(
                    "the rows differ in length or have walls: draw such a shape with --goal",
                );
            }
        })
    }

    fn on_shape(&self, shape: Shape) -> Result<Puzzle, PuzzleError> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(puzzle) = known.puzzles.get(&shape) {
            return Ok(puzzle.clone());
        }
        if known.cells > MAX_REMEMBERED_CELLS {
            *known = Known::default();
        }
        let puzzle = Puzzle::new(shape.clone(), &self.goal)?;
        known.cells += puzzle.cells();
        known.puzzles.insert(shape, puzzle.clone());
        Ok(puzzle)
    }
}

impl Puzzle {
    /// Refuses a board written in rows of these lengths, unless it has this puzzle's shape.
    pub(crate) fn check_rows(&self, rows: &[usize]) -> Result<(), PuzzleError> {
        let (shape, cells, wanted) = (self.shape(), rows.iter().sum::<usize>(), self.cells());
        let is_filled = |width: &&usize| **width > 0;
        let message = if cells != wanted {
            format!("{cells} cells, but a board of {shape} has {wanted}")
        } else if rows.len() > 1
            && !shape
                .widths()
                .iter()
                .filter(is_filled)
                .eq(rows.iter().filter(is_filled))
        {
            format!("the rows as written are not those of {shape}")
        } else {
            return Ok(());
        };
        Err(PuzzleError::new(PuzzleErrorKind::Board, message))
    }
}

impl Default for Catalog {
    /// Any shape, with its usual goal.
    fn default() -> Self {
        Self {
            goal: Goal::Usual,
            shape: None,
            fixed: None,
            blank: None,
            known: Mutex::default(),
        }
    }
}
