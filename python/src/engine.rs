//! A solver that survives a fork.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use slidemill::{Cache, Settings, Solver, cli};

use crate::cells::Cells;
use crate::options::{Puzzles, parse};
use crate::raise;
use crate::watch::Watch;

#[pyclass(frozen, module = "slidemill._native")]
pub struct Engine {
    /// Each running call holds a reference.
    solver: Arc<Solver>,
    process: u32,
}

impl Engine {
    /// Runs `work` without the GIL.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Solver) -> slidemill::Result<T> + Send,
    ) -> PyResult<T> {
        let solver = self.solver.clone();
        py.detach(|| work(&solver)).map_err(raise)
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(jobs: Option<&str>, memory: Option<&str>, cache: Option<PathBuf>) -> PyResult<Self> {
        let mut settings = Settings::default();
        settings.threads = jobs
            .map(|jobs| parse("jobs", jobs, cli::jobs))
            .transpose()?;
        settings.memory = memory
            .map(|memory| parse("memory", memory, cli::size))
            .transpose()?;
        settings.cache = cache.map(Cache::at).or(settings.cache);
        Ok(Self {
            solver: Solver::new(settings).into(),
            process: std::process::id(),
        })
    }

    #[getter]
    fn threads(&self) -> usize {
        self.solver.threads()
    }

    /// Whether a call is running. A child forked meanwhile may find the solver's locks held for ever.
    #[getter]
    fn is_busy(&self) -> bool {
        Arc::strong_count(&self.solver) > 1
    }

    /// The columns `depth` and `states`, or with `farthest` the `depth` and `board` of the last level.
    fn census(
        &self,
        py: Python<'_>,
        puzzles: &Puzzles,
        max_steps: &str,
        farthest: bool,
        watch: &Watch,
    ) -> PyResult<Vec<Cells>> {
        let (puzzle, max_steps) = (
            puzzles.only()?,
            parse("max_steps", max_steps, cli::steps)?.0,
        );
        self.run(py, |solver| {
            let census = solver.census(puzzle, max_steps, &watch.block())?;
            Ok(Cells::of_batch(&if farthest {
                census.farthest_to_batch(puzzle)?
            } else {
                census.to_batch()
            }))
        })
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // Ending a pool takes the locks of its threads, which a forked child does not have.
        if self.process != std::process::id() {
            std::mem::forget(self.solver.clone());
        }
    }
}
