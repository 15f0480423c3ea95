//! `evoku._native`, the compiled part of the Python package. See `docs/library.md`.
//!
//! It converts arguments, results and errors, and holds no logic of its own. The stubs in
//! `python/evoku/_native.pyi` must follow it.

mod arena;

use crate::{
    Error, Result,
    app::cli::{self, Host},
    core::registry::Registry,
};
use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    prelude::*,
};
use std::{
    ffi::OsString,
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

const MOST_THREADS: i64 = 1024;
/// How often Python's signal handlers get to run.
const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<arena::Arena>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(call, module)?)
}

/// Runs the command line with these arguments, and returns its exit code. It takes over the
/// process's signals and threads, so only `python -m evoku` calls it.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| cli::run_with(&Registry::built_in(), &arguments))
}

/// Runs a command on threads of its own, and returns its result.
#[pyfunction]
fn call(
    py: Python<'_>,
    arguments: Vec<OsString>,
    threads: Option<i64>,
) -> PyResult<Bound<'_, PyAny>> {
    let host = Host {
        // The threads that talk to outside engines hold the flag, and may outlive the call.
        stop: Box::leak(Box::default()),
        note: write_to_stderr,
    };
    let result = without_gil(py, thread_count(threads)?, host.stop, || {
        host.adopt_pool();
        cli::call(&arguments)
    })?;
    let json = py.import("json")?;
    json.call_method1("loads", (result.to_string(),))
}

/// Writes a line to `sys.stderr`, which a notebook or a test may have replaced.
fn write_to_stderr(line: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = Python::attach(|py| {
        let stderr = py.import("sys")?.getattr("stderr")?;
        stderr.call_method1("write", (format!("{line}\n"),))?;
        PyResult::Ok(())
    });
}

/// A `threads` argument as rayon takes it, where 0 is one thread for each core.
fn thread_count(threads: Option<i64>) -> PyResult<usize> {
    match threads {
        None => Ok(0),
        Some(count @ 1..=MOST_THREADS) => Ok(count as usize),
        Some(_) => Err(PyValueError::new_err(format!(
            "threads must be from 1 to {MOST_THREADS}"
        ))),
    }
}

/// Runs `work` on a pool of so many threads. If a signal handler raises an exception meanwhile, as
/// that of Ctrl-C does, this sets `stop`, waits for the work to end, and returns that exception.
fn without_gil<T: Send>(
    py: Python<'_>,
    threads: usize,
    stop: &AtomicBool,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        // A pool that outlived the call would hang in a child that `multiprocessing` has forked.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?;
        let (sender, receiver) = mpsc::channel();

        pool.in_place_scope(|scope| {
            scope.spawn(move |_| _ = sender.send(work()));
            loop {
                match receiver.recv_timeout(SIGNAL_CHECK_INTERVAL) {
                    Ok(result) => return Ok(result?),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(cause) => return Err(PyRuntimeError::new_err(cause.to_string())),
                }
                if let Err(exception) = Python::attach(|py| py.check_signals()) {
                    stop.store(true, Ordering::Relaxed);
                    return Err(exception);
                }
            }
        })
    })
}

/// What the command line ends with exit code 2 is a `ValueError`, and the rest a `RuntimeError`.
impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        if error.kind().is_bad_input() {
            PyValueError::new_err(error.to_string())
        } else {
            PyRuntimeError::new_err(error.to_string())
        }
    }
}
