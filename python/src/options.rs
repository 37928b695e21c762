//! Options arrive as text and go through the command line's parsers, so both accept the same values.

use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use slidemill::{Catalog, Goal, Input, Puzzle, TableReading};

use crate::raise;

/// Parses an option, and names it if its value is bad.
pub fn parse<T, E: Display>(
    name: &str,
    text: &str,
    parser: impl Fn(&str) -> Result<T, E>,
) -> PyResult<T> {
    parser(text).map_err(|cause| PyValueError::new_err(format!("bad {name} {text:?}: {cause}")))
}

/// Parses an option that may be absent.
pub fn optional<T: FromStr<Err: Display>>(name: &str, text: Option<&str>) -> PyResult<Option<T>> {
    text.map(|text| parse(name, text, str::parse)).transpose()
}

fn input(puzzle: Option<&str>, goal: Option<&str>, blank: Option<&str>) -> PyResult<Input> {
    let mut input = Input::default();
    let goal = goal
        .map(|goal| parse("goal", goal, |goal| Goal::parse_with_blank(goal, blank)))
        .transpose()?;
    (input.shape, input.goal) = (optional("puzzle", puzzle)?, goal.unwrap_or_default());
    input.blank = blank.map(String::from);
    Ok(input)
}

/// What the `puzzle`, `goal` and `blank` options say.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Puzzles {
    pub catalog: Catalog,
    input: Input,
}

impl Puzzles {
    /// Whether a board that is given as numbers has 0 for its blanks, and so needs no parsing.
    pub fn is_plain(&self, tiles: &[u32]) -> bool {
        self.input.blank.is_none() && tiles.contains(&0)
    }

    /// The one puzzle, for a job that has no boards to tell it from.
    pub fn only(&self) -> PyResult<&Puzzle> {
        self.catalog
            .fixed()
            .ok_or_else(|| PyValueError::new_err("name the puzzle, or draw it with goal"))
    }
}

#[pymethods]
impl Puzzles {
    #[new]
    fn new(puzzle: Option<&str>, goal: Option<&str>, blank: Option<&str>) -> PyResult<Self> {
        let input = input(puzzle, goal, blank)?;
        let catalog = Catalog::new(input.shape.clone(), input.goal.clone());
        Ok(Self {
            catalog: catalog
                .and_then(|catalog| catalog.with_blank(blank.unwrap_or("0")))
                .map_err(raise)?,
            input,
        })
    }

    /// How many cells each board has, if the options fix that.
    #[getter]
    fn cells(&self) -> Option<usize> {
        self.catalog.fixed().map(|puzzle| puzzle.shape().cells())
    }

    /// The rows and the columns of each board, if the options fix a rectangle.
    #[getter]
    fn sides(&self) -> Option<(usize, usize)> {
        let shape = self.catalog.fixed()?.shape();
        (shape.rows() * shape.cols() == shape.cells()).then(|| (shape.rows(), shape.cols()))
    }
}

/// Which columns of a table hold its cases.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Reading(pub TableReading);

#[pymethods]
impl Reading {
    /// `first_rows` are JSON Lines, and `paths` are any fields within columns that will be needed besides.
    #[new]
    fn new(
        puzzles: &Puzzles,
        names: Vec<String>,
        first_rows: &[u8],
        board_column: Option<String>,
        goal_column: Option<String>,
        paths: Vec<String>,
    ) -> PyResult<Self> {
        let mut input = puzzles.input.clone();
        input.board_column = board_column;
        input.goal_column = goal_column;
        TableReading::new(&input, &names, first_rows, &paths)
            .map(Self)
            .map_err(raise)
    }

    #[getter]
    fn columns(&self) -> Vec<usize> {
        self.0.columns()
    }

    #[getter]
    fn plain_boards(&self) -> Option<Vec<usize>> {
        self.0.plain_boards()
    }

    #[getter]
    fn may_lack_goals(&self) -> bool {
        self.0.may_lack_goals()
    }

    #[getter]
    fn warning(&self) -> Option<&str> {
        self.0.warning()
    }
}
