//! Finds the puzzle that a written board belongs to.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::{Goal, Puzzle, Shape};
use crate::base::sync::lock;
use crate::base::{Message, OptionName, PuzzleError, PuzzleErrorKind, message};

/// Once the remembered puzzles have more cells than this in all, they are forgotten.
const MAX_REMEMBERED_CELLS: usize = 1 << 20;

/// The puzzles of one batch: a goal, on one shape or on whichever each board has.
#[derive(Debug)]
pub struct Catalog {
    goal: Goal,
    /// The shape that the user has named.
    shape: Option<Shape>,
    /// The one puzzle of all boards, if a shape or a drawing was given.
    fixed: Option<Puzzle>,
    /// How the blank is written, unless that is 0.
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

    /// This catalog, for boards that are written with `mark` for the blank. Their tiles may count
    /// from 0, and their puzzles have the labels that they were written with.
    pub fn with_blank(self, mark: &str) -> Result<Self, PuzzleError> {
        let is_separator =
            |letter: char| letter.is_whitespace() || ",;/|\"'[](){}".contains(letter);
        if mark.is_empty() || mark.contains(is_separator) {
            return Err(bad_board(format!(
                "{mark:?} cannot be the blank: it must be one word, with no quotes, brackets or separators"
            )));
        }
        let blank = if mark == "0" { None } else { Some(mark.into()) };
        Ok(Self { blank, ..self })
    }

    /// This catalog, fixed to a `shape` that the input itself states. It is an error if the user
    /// has named another.
    pub(crate) fn on(&self, shape: Shape) -> Result<Self, PuzzleError> {
        if let Some(named) = &self.shape
            && *named != shape
        {
            return Err(bad_board(message!(
                "the input says that the board is {shape}, but ",
                OptionName::Puzzle,
                " is {named}"
            )));
        }
        Ok(Self {
            blank: self.blank.clone(),
            ..Self::new(Some(shape), self.goal.clone())?
        })
    }

    /// A catalog with this one's shape and blank, and another goal.
    pub(crate) fn with_goal(&self, goal: Goal) -> Result<Self, PuzzleError> {
        let shape = self.fixed.as_ref().map(|puzzle| puzzle.shape().clone());
        Ok(Self {
            blank: self.blank.clone(),
            ..Self::new(shape, goal)?
        })
    }

    /// How the blank is written, unless that is 0.
    pub(crate) fn blank(&self) -> Option<&Arc<str>> {
        self.blank.as_ref()
    }

    /// The one puzzle of all boards, if a shape or a drawing was given.
    pub fn fixed(&self) -> Option<&Puzzle> {
        self.fixed.as_ref()
    }

    /// The puzzle of a board written in rows of these lengths. One length alone is a flat list, so
    /// a board that really has one row is given as that row and an empty one.
    pub fn puzzle_for(&self, rows: &[usize]) -> Result<Puzzle, PuzzleError> {
        if let Some(puzzle) = &self.fixed {
            puzzle.check_rows(rows)?;
            return Ok(puzzle.clone());
        }
        self.puzzle_on(shape_of_rows(rows)?)
    }

    /// The puzzle with this shape. It is remembered, as most boards of a batch share a few shapes.
    fn puzzle_on(&self, shape: Shape) -> Result<Puzzle, PuzzleError> {
        let mut known = lock(&self.known);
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
        let shape = self.shape();
        let cells: usize = rows.iter().sum();
        let wanted = self.cells();
        if cells != wanted {
            return Err(bad_board(format!(
                "{cells} cells, but a board of {shape} has {wanted}"
            )));
        }
        let is_flat_list = rows.len() <= 1;
        let written_widths = rows.iter().filter(|&&width| width > 0);
        let shape_widths = shape.widths().iter().filter(|&&width| width > 0);
        if !is_flat_list && !written_widths.eq(shape_widths) {
            return Err(bad_board(format!(
                "the rows as written are not those of {shape}"
            )));
        }
        Ok(())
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

/// The shape that a board in rows of these lengths is taken to have, if nothing else gives one.
fn shape_of_rows(rows: &[usize]) -> Result<Shape, PuzzleError> {
    let cells: usize = rows.iter().sum();
    match rows {
        [] | [_] => shape_of_flat_list(cells),
        // These are the rows of the eleven puzzle.
        [1, 3, 5, 3, 1] => Ok(Shape::diamond()),
        // An empty second row tells a board of one row from a flat list.
        [_, 0] => Shape::rectangle(1, cells),
        [first, rest @ ..] if rest.iter().all(|row| row == first) => {
            Shape::rectangle(rows.len(), *first)
        }
        _ => Err(bad_board(message!(
            "the rows differ in length or have walls: draw such a shape with ",
            OptionName::Goal
        ))),
    }
}

/// The diamond or the square with this many cells.
fn shape_of_flat_list(cells: usize) -> Result<Shape, PuzzleError> {
    if cells == Shape::DIAMOND_CELLS {
        return Ok(Shape::diamond());
    }
    let side = cells.isqrt();
    if side * side == cells {
        return Shape::rectangle(side, side);
    }
    Err(bad_board(message!(
        "{cells} cells make no square: name the shape with ",
        OptionName::Puzzle,
        ", or put / between rows"
    )))
}

fn bad_board(message: impl Into<Message>) -> PuzzleError {
    PuzzleError::new(PuzzleErrorKind::Board, message)
}
