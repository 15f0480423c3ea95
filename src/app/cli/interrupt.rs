//! Ctrl-C and SIGTERM: the first asks the command to save and stop, the second stops it at once.

use crate::{Error, ErrorKind, games::gomoku::protocol};
use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicBool, Ordering},
};

/// What shells report for a process that Ctrl-C ended: 128 plus the number of SIGINT.
pub(super) const EXIT_CODE: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);
static ENDS_AT_ONCE: AtomicBool = AtomicBool::new(false);

/// For a command with nothing to save: the first signal ends it.
pub(super) fn end_at_once() {
    ENDS_AT_ONCE.store(true, Ordering::Relaxed);
    watch();
}

/// Starts listening, and returns the flag that a signal sets.
pub(super) fn watch() -> &'static AtomicBool {
    // Without a handler a signal ends the process, which every file is written to survive.
    let _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) || ENDS_AT_ONCE.load(Ordering::Relaxed) {
            // Exiting runs no destructor, so nothing else would end the engines.
            protocol::kill_engines();
            std::process::exit(EXIT_CODE.into());
        }
    });
    &REQUESTED
}

pub(super) fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Fails if a signal has arrived.
pub(super) fn check() -> crate::Result<()> {
    if is_requested() { Err(error()) } else { Ok(()) }
}

/// Tells a loop to stop if a signal has arrived.
pub(super) fn control_flow() -> ControlFlow<()> {
    if is_requested() {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}

/// The error that ends a command quietly, with [`EXIT_CODE`].
pub(super) fn error() -> Error {
    Error::new(ErrorKind::Interrupted, "interrupted")
}
