//! A solver that survives a fork.

use std::path::PathBuf;
use std::sync::Arc;
use std::{mem, process};

use pyo3::prelude::*;
use slidemill::cli::{SolverOptions, from_keywords};
use slidemill::{Cache, Solver};

use crate::Keywords;
use crate::errors::raise;

/// A solver, as Python holds it.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Engine {
    /// Each running call holds a reference.
    solver: Arc<Solver>,
    /// The id of the process that made the solver.
    process: u32,
}

impl Engine {
    /// Runs `work` without the GIL.
    pub fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&Solver) -> T + Send) -> T {
        let solver = self.solver.clone();
        py.detach(|| work(&solver))
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(keywords: Keywords, cache: Option<PathBuf>) -> PyResult<Self> {
        let options: SolverOptions = from_keywords(&keywords).map_err(raise)?;
        let mut settings = options.settings();
        if let Some(folder) = cache {
            settings.cache = Some(Cache::at(folder));
        }
        Ok(Self {
            solver: Arc::new(Solver::new(settings)),
            process: process::id(),
        })
    }

    #[getter]
    fn threads(&self) -> usize {
        self.solver.threads()
    }

    /// Whether a call is running. A child that is forked meanwhile may find the solver's locks held
    /// for ever.
    #[getter]
    fn is_busy(&self) -> bool {
        Arc::strong_count(&self.solver) > 1
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // Ending a thread pool needs its threads, which a forked child does not have. There, a
        // leaked reference keeps the solver from being dropped.
        if self.process != process::id() {
            mem::forget(self.solver.clone());
        }
    }
}
