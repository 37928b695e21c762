//! The engine's errors and warnings, in Python's terms.

use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyTypeError, PyValueError,
};
use slidemill::{Error, Message, OptionsError, Spelling};

/// A message for the caller of a function, with each option as its keyword argument.
pub fn with_keywords(message: impl Into<Message>) -> String {
    message.into().spelled(Spelling::Keywords)
}

/// The exception for the caller of a function, which names options as keyword arguments.
pub fn raise(error: impl Into<Error>) -> PyErr {
    exception(error.into(), Spelling::Keywords)
}

/// The exception for `slidemill-dask`, which is a command, and so names options as flags.
pub fn raise_with_flags(error: impl Into<Error>) -> PyErr {
    exception(error.into(), Spelling::Flags)
}

fn exception(error: Error, spelling: Spelling) -> PyErr {
    let message = error.message().spelled(spelling);
    if error.is_out_of_memory() {
        return PyMemoryError::new_err(message);
    }
    match error {
        // The kind chooses the class, such as `FileNotFoundError`.
        Error::Read { source, .. } | Error::Write { source, .. } => {
            io::Error::new(source.kind(), message).into()
        }
        Error::System { .. } | Error::ThreadRefused { .. } => PyOSError::new_err(message),
        Error::Options(OptionsError::UnknownOption { .. }) => PyTypeError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::Internal { .. } => PyRuntimeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
