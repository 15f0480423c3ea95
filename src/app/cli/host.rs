//! Commands that run inside another program, as they do in Python.
//!
//! Such a host keeps its own signals and standard streams, and may run several commands at once.
//! So each command has a pool of threads to itself, and each of those threads knows the host.

use std::{cell::Cell, sync::atomic::AtomicBool};

/// What stands in for Ctrl-C and for stderr.
#[derive(Clone, Copy)]
pub(crate) struct Host {
    /// The host sets this to make the command save and stop.
    pub stop: &'static AtomicBool,
    /// Shows a line of progress, or a warning.
    pub note: fn(&str),
}

thread_local! {
    static HOST: Cell<Option<Host>> = const { Cell::new(None) };
}

impl Host {
    /// The host of the command that this thread works for. On the command line there is none.
    pub(super) fn current() -> Option<Self> {
        HOST.get()
    }

    /// Makes this the host of every thread in the calling thread's pool.
    #[cfg(feature = "python")]
    pub(crate) fn adopt_pool(self) {
        rayon::broadcast(|_| HOST.set(Some(self)));
    }
}
