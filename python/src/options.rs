//! Options arrive as text and go through the command line's parsers, so both accept the same values.

use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use slidemill::{Catalog, Goal, Input, Puzzle};

use crate::raise;

/// Parses an option, and names it if its value is bad.
pub fn parse<T, E: Display>(name: &str, text: &str, parser: impl Fn(&str) -> Result<T, E>) -> PyResult<T> {
    parser(text).map_err(|cause| PyValueError::new_err(format!("bad {name} {text:?}: {cause}")))
}

/// Parses an option that may be absent.
pub fn optional<T: FromStr<Err: Display>>(name: &str, text: Option<&str>) -> PyResult<Option<T>> {
    text.map(|text| parse(name, text, str::parse)).transpose()
}

fn input(puzzle: Option<&str>, goal: Option<&str>, blank: Option<&str>) -> PyResult<Input> {
    let mut input = Input::default();
    let goal =
        goal.map(|goal| parse("goal", goal, |goal| Goal::parse_with_blank(goal, blank))).transpose()?;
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
        self.catalog.fixed().ok_or_else(|| PyValueError::new_err("name the puzzle, or draw it with goal"))
    }
}

#[pymethods]
impl Puzzles {
    #[new]
    fn new(puzzle: Option<&str>, goal: Option<&str>, blank: Option<&str>) -> PyResult<Self> {
        let input = input(puzzle, goal, blank)?;
        let catalog = Catalog::new(input.shape.clone(), input.goal.clone());
        Ok(Self {
            catalog: catalog.and_then(|catalog| catalog.with_blank(blank.unwrap_or("0"))).map_err(raise)?,
            input,
        })
    }

    /// How many cells each board has, if the options fix that.
    #[getter]
    fn cells(&self) -> Option<usize> {
        self.catalog.fixed().map(|puzzle| puzzle.shape().cells())
    }

    /// The columns that hold a table's boards, and those that hold their own goals if any do.
    fn find_columns(
        &self,
        header: Vec<String>,
        rows: Vec<Vec<String>>,
        board_column: Option<String>,
        goal_column: Option<String>,
    ) -> PyResult<(Vec<usize>, Vec<usize>)> {
        let mut input = self.input.clone();
        (input.board_column, input.goal_column) = (board_column, goal_column);
        let columns = input.find_columns(&header, &rows).map_err(raise)?;
        Ok((columns.boards, columns.goals))
    }
}
