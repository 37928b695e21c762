//! Arrow data in and out through the PyCapsule interface, which needs no Arrow library in Python.

mod capsules;
mod column;
mod integers;
mod table;
mod values;

use arrow_schema::ArrowError;
use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

pub use column::ArrowColumn;
pub use table::ArrowTable;

/// Arrow's error as a `ValueError`.
fn refused(error: ArrowError) -> PyErr {
    PyValueError::new_err(error.to_string())
}
