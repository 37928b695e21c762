//! `verify`, a block at a time.

use pyo3::prelude::*;
use slidemill::{Claim, GradeColumn, cli};

use crate::cells::{Block, Cells};
use crate::engine::Engine;
use crate::options::{Puzzles, optional, parse};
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
    ) -> PyResult<Self> {
        let mut rubric = slidemill::Rubric::default();
        rubric.require = parse("require", require, str::parse)?;
        rubric.notation = optional("notation", notation)?;
        rubric.max_steps = parse("max_steps", max_steps, cli::steps)?.0;
        rubric.time_limit = parse("time_limit", time_limit, cli::seconds)?.0;
        Ok(Self { rubric, puzzles })
    }

    /// The columns `verdict`, `steps`, `optimal_steps` and `detail`, from each case's moves, steps and status.
    fn grade(
        &self,
        py: Python<'_>,
        engine: &Engine,
        block: Block,
        claims: Vec<(Option<String>, String, String)>,
        watch: &Watch,
    ) -> PyResult<Vec<Cells>> {
        engine.run(py, |solver| {
            let (boards, observer) = (block.read(&self.puzzles.get().catalog), watch.block());
            let claims: Vec<_> = claims
                .iter()
                .map(|(moves, steps, status)| Claim::from_row(moves.as_deref(), steps, status))
                .collect();
            let grades = self.rubric.grade(solver, &boards, &claims, &observer)?;
            observer.reach(grades.len() as u64);
            Ok(Cells::of_batch(&GradeColumn::to_batch(&GradeColumn::USUAL, &boards, &grades)))
        })
    }
}
