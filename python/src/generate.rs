//! `generate`.

use std::ops::Range;

use pyo3::prelude::*;
use slidemill::binding::GeneratedColumns;
use slidemill::cli::from_keywords;
use slidemill::{Column, GenerateRun, Generated, Input};

use crate::cases::{Block, CaseOptions};
use crate::engine::Engine;
use crate::errors::raise;
use crate::results::Columns;
use crate::watch::Watch;
use crate::{Keywords, arrays};

/// Boards are turned into columns this many at a time, which keeps their text small.
const ROWS_AT_ONCE: usize = 1 << 14;

/// What to generate.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Recipe {
    recipe: slidemill::Recipe,
    columns: GeneratedColumns,
    /// How the boards to exclude are read.
    #[pyo3(get)]
    case_options: Py<CaseOptions>,
    /// Whether boards are given as numbers, and not as text.
    gives_arrays: bool,
}

#[pymethods]
impl Recipe {
    #[new]
    #[pyo3(signature = (keywords, *, gives_arrays))]
    fn new(py: Python<'_>, keywords: Keywords, gives_arrays: bool) -> PyResult<Self> {
        let run: GenerateRun = from_keywords(&keywords).map_err(raise)?;
        let recipe = run.recipe().map_err(raise)?;
        if gives_arrays {
            arrays::check_numbers(&recipe.puzzle)?;
        }
        let is_table = true;
        let columns = run.columns_for(&recipe, is_table).map_err(raise)?;
        let mut input = Input::default();
        input.puzzle = run.puzzle;
        Ok(Self {
            recipe,
            columns,
            case_options: Py::new(py, CaseOptions::new(input, Vec::new())?)?,
            gives_arrays,
        })
    }

    #[getter]
    fn count(&self) -> u64 {
        self.recipe.count
    }

    /// Makes the boards, none of which is in `exclude`. Their columns come in pieces of some rows
    /// each, and there is at least one piece.
    fn generate(
        &self,
        py: Python<'_>,
        engine: &Engine,
        exclude: Block,
        watch: &Watch,
    ) -> PyResult<Vec<Columns>> {
        engine.run(py, |solver| {
            let excluded = exclude.read(self.case_options.get())?;
            let observer = watch.block();
            let made = self
                .recipe
                .generate(solver, excluded.boards(), &observer)
                .map_err(raise)?;
            let count = made.steps.len();
            observer.reach(count as u64);

            let mut all = Vec::new();
            // With no boards there is one empty piece, which still names the columns.
            for start in (0..count.max(1)).step_by(ROWS_AT_ONCE) {
                all.push(self.columns(&made, start..count.min(start + ROWS_AT_ONCE))?);
            }
            Ok(all)
        })
    }
}

impl Recipe {
    /// The columns for some `rows` of the boards that were `made`.
    fn columns(&self, made: &Generated, rows: Range<usize>) -> PyResult<Columns> {
        let batch = self.columns.of_rows(made, rows.clone()).map_err(raise)?;
        if !self.gives_arrays {
            return Ok(Columns::of_batch(&batch));
        }
        let shape = self.recipe.puzzle.shape();
        let tiles = &made.tiles[rows.start * shape.cells()..rows.end * shape.cells()];
        let boards = arrays::boards_of_shape(shape, tiles);
        Ok(Columns::of_batch_with(
            &batch,
            vec![(Column::Board.name(), boards)],
        ))
    }
}
