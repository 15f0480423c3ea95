//! The turn in progress, whose time the manager may cut while the brain thinks.

use super::clock::without_margin;
use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

/// What the listener and the brain share. Both number the commands, leaving out `INFO`.
#[derive(Default)]
pub(super) struct Turn(Mutex<State>);

#[derive(Default)]
struct State {
    /// The command that the brain has taken last, and when.
    taken: Option<(u64, Instant)>,
    /// A command, and the time for a turn that the manager set after sending it.
    new_limit: Option<(u64, Duration)>,
}

impl Turn {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The brain takes the next command.
    pub(super) fn begin(&self) {
        let mut state = self.state();
        let number = state.taken.map_or(0, |(number, _)| number) + 1;
        state.taken = Some((number, Instant::now()));
    }

    /// The manager sets a new time for a turn, after the command with this number.
    pub(super) fn set_limit(&self, command: u64, time: Duration) {
        self.state().new_limit = Some((command, time));
    }

    /// Whether the manager has cut this turn's time, and it has run out.
    pub(super) fn is_overdue(&self) -> bool {
        let state = self.state();
        let both = state.taken.zip(state.new_limit);
        both.is_some_and(|((taken, began), (command, time))| {
            taken == command && began.elapsed() >= without_margin(time)
        })
    }
}
