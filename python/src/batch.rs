//! `solve`, `farthest` and `solvable`, a block at a time.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use slidemill::{BatchJob, Column, Job, Query, Template, cli};

use crate::cells::{Block, Cells};
use crate::engine::Engine;
use crate::options::{Puzzles, optional, parse};
use crate::raise;
use crate::watch::Watch;

/// A job with its options checked.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Batch {
    job: BatchJob,
    cases: u64,
    puzzles: Py<Puzzles>,
    #[pyo3(get)]
    columns: Vec<&'static str>,
}

#[pymethods]
impl Batch {
    /// `limits` are the most steps, the time limit unless it is the usual one, and the effort. `layout` is whether
    /// there is a row for each step, and any template with its line for cases that have no solution.
    #[new]
    fn new(
        job: &str,
        cases: u64,
        puzzles: Py<Puzzles>,
        columns: Option<Vec<String>>,
        notation: Option<&str>,
        limits: (String, Option<String>, String),
        layout: (bool, Option<String>, Option<String>),
    ) -> PyResult<Self> {
        let ((max_steps, time_limit, effort), (each_step, template, otherwise)) = (limits, layout);
        let effort = parse("effort", &effort, cli::effort)?.0;
        let (job, notation): (Job, _) =
            (job.parse().map_err(raise)?, optional("notation", notation)?);
        let columns: Vec<Column> = match columns {
            Some(names) => names
                .iter()
                .map(|name| name.parse())
                .collect::<Result<_, _>>()
                .map_err(raise)?,
            None if each_step => [
                &[Column::Case, Column::Board],
                &job.answer_columns_with(effort)[..],
            ]
            .concat(),
            None => job.answer_columns_with(effort),
        };
        if columns.contains(&Column::File) {
            return Err(PyValueError::new_err(
                "only the command line has the column file",
            ));
        }
        let mut limits = effort.map_or_else(Query::default, Query::approximate);
        limits.max_steps = parse("max_steps", &max_steps, cli::steps)?.0;
        if let Some(time_limit) = time_limit {
            limits.time_limit = parse("time_limit", &time_limit, cli::seconds)?.0;
        }
        let job = BatchJob::new(job, &columns, notation, &limits).map_err(raise)?;
        let job = if each_step {
            job.with_each_step().map_err(raise)?
        } else {
            job
        };
        let mut columns = Vec::from_iter(columns.iter().map(|column| column.name()));
        let job = match (template, otherwise) {
            (Some(template), otherwise) => {
                columns.push("text");
                Template::new(&template, otherwise.as_deref())
                    .and_then(|template| job.with_template(template))
                    .map_err(raise)?
            }
            (None, Some(_)) => return Err(PyValueError::new_err("otherwise needs a template")),
            (None, None) => job,
        };
        puzzles
            .get()
            .catalog
            .fixed()
            .map(|puzzle| job.check(puzzle))
            .transpose()
            .map_err(raise)?;
        Ok(Self {
            job,
            cases,
            puzzles,
            columns,
        })
    }

    /// The advice, once all is answered, if the boards seem written for another goal.
    fn advice(&self) -> Option<String> {
        self.job.advice()
    }

    /// The columns for the block that follows `start` cases.
    fn answer(
        &self,
        py: Python<'_>,
        engine: &Engine,
        block: Block,
        start: u64,
        watch: &Watch,
    ) -> PyResult<Vec<Cells>> {
        engine.run(py, |solver| {
            let cases = block.read(self.puzzles.get())?;
            let observer = watch.block();
            let results = self
                .job
                .answer(solver, cases.boards(), start, self.cases, &observer)?;
            observer.reach(cases.boards().len() as u64);
            Ok(Cells::of_batch(&results))
        })
    }
}
