//! `evoku._native`, the compiled part of the Python package. See `docs/python.md`.
//!
//! It converts arguments and errors, and holds no logic of its own. The stubs in
//! `python/evoku/_native.pyi` must follow it.

mod arena;
mod arrays;
mod errors;
mod waiting;

use crate::{app::cli, core::registry::Registry};
use pyo3::prelude::*;
use std::ffi::OsString;

/// Runs the command line with these arguments, and returns its exit code. It takes over the
/// process's signals and threads, so it is called once, in a process of its own.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| cli::run_with(&Registry::built_in(), arguments))
}

/// Asks the command that `main` is running to save and stop.
#[pyfunction]
fn request_stop() {
    cli::request_stop();
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<arena::Arena>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(request_stop, module)?)
}
