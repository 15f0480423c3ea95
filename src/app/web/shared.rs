//! State that several threads read, change and wait on.

use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

/// A value behind a lock, with a signal for changes. A poisoned lock is used anyway, so that one
/// failed request cannot stop the server.
#[derive(Default)]
pub(super) struct Shared<T> {
    state: Mutex<T>,
    changed: Condvar,
}

impl<T> Shared<T> {
    pub(super) fn new(state: T) -> Self {
        Self {
            state: Mutex::new(state),
            changed: Condvar::new(),
        }
    }

    pub(super) fn read(&self) -> MutexGuard<'_, T> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state and wakes every thread that waits on it.
    pub(super) fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let result = change(&mut self.read());
        self.changed.notify_all();
        result
    }

    /// The state, once it is ready or the time is up.
    pub(super) fn wait(
        &self,
        longest: Duration,
        is_ready: impl Fn(&T) -> bool,
    ) -> MutexGuard<'_, T> {
        let waited = self
            .changed
            .wait_timeout_while(self.read(), longest, |state| !is_ready(state));
        let (state, _timed_out) = waited.unwrap_or_else(PoisonError::into_inner);
        state
    }
}
