//! Finds the puzzle that a written board belongs to.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::{Goal, Metric, Puzzle, Shape, TileNames};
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
    metric: Metric,
    known: Mutex<Known>,
}

/// The words that a catalog's boards may have besides numbers and the usual blanks.
#[derive(Clone, Default)]
pub(crate) struct Vocabulary {
    /// How the blank is written, if the user has said.
    pub(crate) blank: Option<Arc<str>>,
    /// What the tiles are called, if that is words.
    pub(crate) names: Option<Arc<TileNames>>,
}

impl Vocabulary {
    /// Whether boards have only numbers and the usual blanks.
    pub(crate) fn is_usual(&self) -> bool {
        self.blank.is_none() && self.names.is_none()
    }

    /// Whether any of its words has this letter.
    pub(crate) fn uses(&self, letter: char) -> bool {
        let is_in_blank = self
            .blank
            .as_ref()
            .is_some_and(|mark| mark.contains(letter));
        let is_in_name = self
            .names
            .as_ref()
            .is_some_and(|names| names.any_contains(letter));
        is_in_blank || is_in_name
    }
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
            metric: fixed.as_ref().map(Puzzle::metric).unwrap_or_default(),
            fixed,
            blank: None,
            known: Mutex::default(),
        })
    }

    /// This catalog, with all its puzzles in another metric.
    pub fn with_metric(self, metric: Metric) -> Self {
        Self {
            fixed: self.fixed.map(|puzzle| puzzle.with_metric(metric)),
            metric,
            known: Mutex::default(),
            ..self
        }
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
        self.with_shape_and_goal(Some(shape), self.goal.clone())
    }

    /// A catalog with this one's shape, blank and metric, and another goal.
    pub(crate) fn with_goal(&self, goal: Goal) -> Result<Self, PuzzleError> {
        let shape = self.fixed.as_ref().map(|puzzle| puzzle.shape().clone());
        self.with_shape_and_goal(shape, goal)
    }

    fn with_shape_and_goal(&self, shape: Option<Shape>, goal: Goal) -> Result<Self, PuzzleError> {
        Ok(Self {
            blank: self.blank.clone(),
            ..Self::new(shape, goal)?.with_metric(self.metric)
        })
    }

    pub(crate) fn metric(&self) -> Metric {
        self.metric
    }

    /// What its tiles are called, if that is words.
    pub(crate) fn names(&self) -> Option<&Arc<TileNames>> {
        self.fixed.as_ref()?.names()
    }

    pub(crate) fn vocabulary(&self) -> Vocabulary {
        Vocabulary {
            blank: self.blank.clone(),
            names: self.names().cloned(),
        }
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
        let puzzle = Puzzle::new(shape.clone(), &self.goal)?.with_metric(self.metric);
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
            metric: Metric::Single,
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
