//! Counts the saves in progress, so that a program that must exit can let them finish.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

static IN_PROGRESS: Mutex<usize> = Mutex::new(0);
static ONE_ENDED: Condvar = Condvar::new();

/// A save is in progress for as long as this lives. One save may be a part of another.
pub(super) struct Saving(());

impl Saving {
    pub(super) fn begin() -> Self {
        *in_progress() += 1;
        Self(())
    }
}

impl Drop for Saving {
    fn drop(&mut self) {
        *in_progress() -= 1;
        ONE_ENDED.notify_all();
    }
}

/// Waits until no save is in progress, and lets none begin while `action` runs.
#[cfg(feature = "cli")]
pub(crate) fn between_saves(action: impl FnOnce()) {
    let _none = ONE_ENDED.wait_while(in_progress(), |count| *count > 0);
    action();
}

fn in_progress() -> MutexGuard<'static, usize> {
    IN_PROGRESS.lock().unwrap_or_else(PoisonError::into_inner)
}
