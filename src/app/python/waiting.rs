//! Runs long work without the GIL, and still answers Ctrl-C.

use super::errors::to_exception;
use crate::Result;
use pyo3::{exceptions::PyRuntimeError, prelude::*};
use std::{
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

/// How often Python's signal handlers get to run.
const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `work` on so many threads, or with 0 on one for each core. If a signal handler raises an
/// exception meanwhile, the flag that `work` is given is set, and that exception is the result.
pub(super) fn run<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&AtomicBool) -> Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        // A pool that outlived the call would hang in a child that `multiprocessing` has forked.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?;
        let interrupt = &AtomicBool::new(false);
        let (sender, receiver) = mpsc::channel();

        pool.in_place_scope(|scope| {
            scope.spawn(move |_| _ = sender.send(work(interrupt)));
            loop {
                match receiver.recv_timeout(SIGNAL_CHECK_INTERVAL) {
                    Ok(result) => return result.map_err(to_exception),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(cause) => return Err(PyRuntimeError::new_err(cause.to_string())),
                }
                if let Err(exception) = Python::attach(|py| py.check_signals()) {
                    interrupt.store(true, Ordering::Relaxed);
                    return Err(exception);
                }
            }
        })
    })
}
