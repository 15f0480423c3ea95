//! The library's errors as Python's exceptions.

use crate::Error;
use pyo3::{
    PyErr,
    exceptions::{PyRuntimeError, PyValueError},
};

/// What the command line ends with exit code 2 is a `ValueError`, and the rest a `RuntimeError`.
pub(super) fn to_exception(error: Error) -> PyErr {
    if error.kind().is_bad_input() {
        PyValueError::new_err(error.to_string())
    } else {
        PyRuntimeError::new_err(error.to_string())
    }
}
