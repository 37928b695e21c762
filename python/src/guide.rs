//! Hints for a game.

use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use slidemill::cli::from_keywords;
use slidemill::{Error, Notation, Run};

use crate::Keywords;
use crate::cases::{Block, CaseOptions};
use crate::engine::Engine;
use crate::errors::raise;
use crate::watch::Watch;

/// A [`slidemill::Guide`], with the options that its boards are read and its hints are written by.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Guide {
    guide: Mutex<slidemill::Guide>,
    notation: Option<Notation>,
    #[pyo3(get)]
    case_options: Py<CaseOptions>,
}

#[pymethods]
impl Guide {
    /// The `keywords` are options of `solve`.
    #[new]
    fn new(py: Python<'_>, keywords: Keywords) -> PyResult<Self> {
        let run: Run = from_keywords(&keywords).map_err(raise)?;
        Ok(Self {
            guide: Mutex::new(slidemill::Guide::new(run.query())),
            notation: run.notation,
            case_options: Py::new(py, CaseOptions::new(run.input, Vec::new())?)?,
        })
    }

    /// The move to make on the one board of a block, if there is any, and how many steps its
    /// solution has.
    fn hint(
        &self,
        py: Python<'_>,
        engine: &Engine,
        block: Block,
        watch: &Watch,
    ) -> PyResult<(Option<String>, Option<u32>)> {
        engine.run(py, |solver| {
            let cases = block.read(self.case_options.get())?;
            let boards = cases.boards();
            let Some((puzzle, tiles)) = boards.get(0) else {
                let cause = boards.error(0).unwrap_or_default();
                return Err(PyValueError::new_err(cause.to_owned()));
            };
            let mut guide = self.guide.lock().unwrap_or_else(PoisonError::into_inner);
            let hint = guide.hint(solver, puzzle, &tiles, &watch.block());
            let Some(step) = hint.map_err(raise)? else {
                return Ok((None, guide.steps()));
            };
            let text = puzzle.spell(&[step], self.notation).map_err(Error::from);
            Ok((Some(text.map_err(raise)?), guide.steps()))
        })
    }
}
