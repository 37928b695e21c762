//! `slidemill._native`: the engine's types, for the Python package alone to use.
//!
//! Every long call releases the GIL and blocks. The package makes such calls on threads of its own,
//! so that the caller's thread is free to take signals and draw progress.

mod arrow;
mod batch;
mod cells;
mod engine;
mod files;
mod generate;
mod json;
mod options;
#[path = "../../src/read/parquet/tensor.rs"]
mod tensor;
mod verify;
mod watch;

use std::ffi::OsString;
use std::io::Write;

use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyValueError,
};
use pyo3::prelude::*;
use slidemill::Error;

/// The Python exception for an error of the engine's.
fn raise(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error {
        Error::Read { source, .. } | Error::Write { source, .. } => {
            std::io::Error::new(source.kind(), message).into()
        }
        _ if error.is_out_of_memory() => PyMemoryError::new_err(message),
        Error::System(_) => PyOSError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::Internal(_) => PyRuntimeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// Runs the `slidemill` command, and returns its exit code. `launcher` would run it again.
#[pyfunction]
fn run_command(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| slidemill::cli::hosted(&launcher, arguments));
    // No Rust `main` returns here to do it.
    let _ = std::io::stdout().flush();
    code
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("SOLUTIONS_SINCE", slidemill::Effort::SOLUTIONS_SINCE)?;
    module.add_class::<arrow::ArrowColumn>()?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<files::CaseFile>()?;
    module.add_class::<files::FileRun>()?;
    module.add_class::<files::PartWriter>()?;
    module.add_class::<files::Survey>()?;
    module.add_class::<generate::Recipe>()?;
    module.add_class::<verify::Rubric>()?;
    module.add_class::<verify::Answers>()?;
    module.add_class::<options::Puzzles>()?;
    module.add_class::<options::Reading>()?;
    module.add_class::<watch::Watch>()?;
    module.add_function(wrap_pyfunction!(arrow::arrow_table, module)?)?;
    module.add_function(wrap_pyfunction!(json::json_rows, module)?)?;
    module.add_function(wrap_pyfunction!(json::json_value, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
