//! Ctrl-C and SIGTERM: the first asks the command to save and stop, the second stops it at once.

use crate::{Error, ErrorKind, games::gomoku::protocol};
use std::sync::atomic::{AtomicBool, Ordering};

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

pub(super) fn error() -> Error {
    Error::new(ErrorKind::Interrupted, "interrupted")
}
