//! `census`.

use pyo3::prelude::*;
use slidemill::CensusRun;
use slidemill::cli::from_keywords;

use crate::Keywords;
use crate::engine::Engine;
use crate::errors::raise;
use crate::results::Columns;
use crate::watch::Watch;

/// The options of a census.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Census(CensusRun);

#[pymethods]
impl Census {
    #[new]
    fn new(keywords: Keywords) -> PyResult<Self> {
        from_keywords(&keywords).map(Self).map_err(raise)
    }

    /// Takes the census, and returns its table.
    fn take(&self, py: Python<'_>, engine: &Engine, watch: &Watch) -> PyResult<Columns> {
        engine.run(py, |solver| {
            let batch = self.0.to_batch(solver, &watch.block()).map_err(raise)?;
            Ok(Columns::of_batch(&batch))
        })
    }
}
