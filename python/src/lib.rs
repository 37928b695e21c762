//! `slidemill._native`: the engine's types, for the Python package alone to use.
//!
//! Every long call releases the GIL and blocks. The package makes such calls on threads of its own,
//! so that the caller's thread is free to take signals and draw progress.
//!
//! The package hands over its cases in *blocks*, each of which is answered by one call.

mod arrays;
mod arrow;
mod batch;
mod cases;
mod census;
mod engine;
mod errors;
mod files;
mod game;
mod generate;
mod guide;
mod json;
mod results;
mod verify;
mod watch;

use std::ffi::OsString;
use std::io::{self, Write};

use pyo3::prelude::*;
use slidemill::{Effort, cli};

/// The name and the text of each option that is given, for the command's own parser.
type Keywords = Vec<(String, String)>;

/// Runs the `slidemill` command, and returns its exit code. `launcher` would run it again.
#[pyfunction]
fn run_command(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| cli::hosted(&launcher, arguments));
    // No Rust `main` returns here to flush the output. The command has told of any failed write.
    io::stdout().flush().ok();
    code
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("HOW_TO_NOT_GIVE_UP", cli::HOW_TO_NOT_GIVE_UP)?;
    module.add("SOLUTIONS_SINCE", Effort::SOLUTIONS_SINCE)?;
    module.add_class::<arrow::ArrowColumn>()?;
    module.add_class::<arrow::ArrowTable>()?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<cases::CaseOptions>()?;
    module.add_class::<cases::Reading>()?;
    module.add_class::<census::Census>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<files::CaseFile>()?;
    module.add_class::<files::FileRun>()?;
    module.add_class::<files::PartWriter>()?;
    module.add_class::<files::Survey>()?;
    module.add_class::<game::Game>()?;
    module.add_class::<generate::Recipe>()?;
    module.add_class::<guide::Guide>()?;
    module.add_class::<verify::Answers>()?;
    module.add_class::<verify::Rubric>()?;
    module.add_class::<watch::Watch>()?;
    module.add_function(wrap_pyfunction!(files::shared_options, module)?)?;
    module.add_function(wrap_pyfunction!(json::json_rows, module)?)?;
    module.add_function(wrap_pyfunction!(json::json_value, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
