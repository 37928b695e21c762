//! `verify`, a block at a time.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use slidemill::{Claim, GradeColumn, cli};

use crate::cells::{Block, Cells};
use crate::engine::Engine;
use crate::options::{Puzzles, optional, parse};
use crate::raise;
use crate::watch::Watch;

/// How to grade, with its options checked.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Rubric {
    rubric: slidemill::Rubric,
    puzzles: Py<Puzzles>,
}

#[pymethods]
impl Rubric {
    #[new]
    fn new(
        puzzles: Py<Puzzles>,
        require: &str,
        notation: Option<&str>,
        max_steps: &str,
        time_limit: &str,
        extract: Option<&str>,
        columns: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let mut rubric = slidemill::Rubric::default();
        rubric.require = parse("require", require, str::parse)?;
        rubric.notation = optional("notation", notation)?;
        rubric.max_steps = parse("max_steps", max_steps, cli::steps)?.0;
        rubric.time_limit = parse("time_limit", time_limit, cli::seconds)?.0;
        rubric.extract = optional("extract", extract)?;
        rubric.columns = match columns {
            Some(names) => names.iter().map(|name| name.parse()).collect::<Result<_, _>>().map_err(raise)?,
            None => GradeColumn::USUAL.into(),
        };
        if rubric.columns.iter().any(|column| matches!(column, GradeColumn::File | GradeColumn::Case)) {
            return Err(PyValueError::new_err("only the command line has the columns file and case"));
        }
        Ok(Self { rubric, puzzles })
    }

    #[getter]
    fn columns(&self) -> Vec<&'static str> {
        self.rubric.columns.iter().map(|column| column.name()).collect()
    }

    /// The columns of grades, from each case's moves, steps and status. `with_tiles` adds the tiles of all
    /// the final boards.
    fn grade(
        &self,
        py: Python<'_>,
        engine: &Engine,
        block: Block,
        claims: Vec<(Option<String>, String, String)>,
        with_tiles: bool,
        watch: &Watch,
    ) -> PyResult<Vec<Cells>> {
        engine.run(py, |solver| {
            let (boards, observer) = (block.read(self.puzzles.get()), watch.block());
            let claims: Vec<_> = claims
                .iter()
                .map(|(moves, steps, status)| Claim::from_row(moves.as_deref(), steps, status))
                .collect();
            let grades = self.rubric.grade(solver, &boards, &claims, &observer)?;
            observer.reach(grades.len() as u64);
            let mut columns = Cells::of_batch(&GradeColumn::to_batch(&self.rubric.columns, &boards, &grades));
            let credits = grades.iter().filter_map(|grade| grade.credit.as_ref());
            columns.extend(
                with_tiles
                    .then(|| Cells::Tiles(credits.flat_map(|credit| credit.final_board.clone()).collect())),
            );
            Ok(columns)
        })
    }
}
