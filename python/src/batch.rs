//! `solve`, `farthest` and `solvable`, a block at a time.
//!
//! A *block* is the cases that Python hands over in one call.

use pyo3::prelude::*;
use slidemill::binding::{AnsweredRows, NamedColumns};
use slidemill::cli::from_keywords;
use slidemill::{BatchJob, Boards, Column, Run, Spelling};

use crate::cases::{Block, CaseOptions};
use crate::engine::Engine;
use crate::errors::{raise, with_keywords};
use crate::results::{Cells, Columns};
use crate::watch::Watch;
use crate::{Keywords, arrays};

/// A job with its options checked, which answers any number of blocks.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Batch {
    job: BatchJob,
    #[pyo3(get)]
    case_options: Py<CaseOptions>,
    /// Whether boards and moves are given as numbers, and not as text.
    #[pyo3(get)]
    gives_arrays: bool,
    /// Whether the user has asked for the numbers of the cases, as a column or in a template.
    #[pyo3(get)]
    asks_for_case_numbers: bool,
}

/// Rows of results that follow each other.
#[derive(IntoPyObject)]
pub struct Rows {
    columns: Columns,
    /// The place of each row's case among all the cases, unless each case has one row.
    cases: Option<Cells>,
}

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (job, keywords, *, gives_arrays = false))]
    fn new(py: Python<'_>, job: &str, keywords: Keywords, gives_arrays: bool) -> PyResult<Self> {
        let mut run: Run = from_keywords(&keywords).map_err(raise)?;
        run.job = job.parse().map_err(raise)?;
        let job = run.batch_job(Spelling::Keywords).map_err(raise)?;
        let asks_for_case_numbers =
            run.columns.contains(&Column::Case) || job.template_has(Column::Case);
        Ok(Self {
            job,
            case_options: Py::new(py, CaseOptions::new(run.case_input(), Vec::new())?)?,
            gives_arrays,
            asks_for_case_numbers,
        })
    }

    #[getter]
    fn has_row_for_each_case(&self) -> bool {
        self.job.has_row_for_each_case()
    }

    /// The places of the own columns that its template has, in a table with these `names`.
    fn own_columns(&self, names: Vec<String>) -> PyResult<Vec<usize>> {
        let columns = NamedColumns::in_table(&self.job.own_names(), &names);
        Ok(columns.map_err(raise)?.places())
    }

    /// The advice, once all is answered, if the boards seem written for another goal.
    fn advice(&self) -> Option<String> {
        self.job.advice().map(with_keywords)
    }

    /// The rows for the block that follows `start` cases, of `total` in all.
    fn answer(
        &self,
        py: Python<'_>,
        engine: &Engine,
        block: Block,
        start: u64,
        total: u64,
        watch: &Watch,
    ) -> PyResult<Vec<Rows>> {
        engine.run(py, |solver| {
            let cases = block.read(self.case_options.get())?;
            let observer = watch.block();
            let mut all = Vec::new();
            let own_columns = self.own_columns_in(&block, cases.boards())?;
            let mut take = |mut rows: AnsweredRows| {
                let own = cases.texts(&own_columns, rows.cases);
                self.job.add_text(&mut rows, &own);
                all.push(self.for_python(&rows, start as usize));
            };
            self.job
                .answer_rows(solver, cases.boards(), start, total, &observer, &mut take)
                .map_err(raise)?;
            observer.reach(cases.boards().len() as u64);
            all.into_iter().collect()
        })
    }
}

impl Batch {
    /// Where a `block` has the own columns of the template. One with no `boards` needs none.
    fn own_columns_in(&self, block: &Block, boards: &Boards) -> PyResult<NamedColumns> {
        match block {
            Block::Rows { reading, .. } if !boards.is_empty() => reading
                .get()
                .0
                .named_columns(&self.job.own_names())
                .map_err(raise),
            _ => Ok(NamedColumns::default()),
        }
    }

    /// Converts some `rows` of the block that follows `start` cases to what Python is given.
    fn for_python(&self, rows: &AnsweredRows, start: usize) -> PyResult<Rows> {
        let columns = if self.gives_arrays {
            arrays::columns_of(rows)?
        } else {
            Columns::of_batch(&rows.batch)
        };
        let mut cases = None;
        if !self.job.has_row_for_each_case() {
            let places = rows.cases.iter().map(|case| Some(start + case));
            cases = Some(Cells::places(places));
        }
        Ok(Rows { columns, cases })
    }
}
