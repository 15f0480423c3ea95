//! How outside engines are run.

use crate::core::search::Limit;
use std::{sync::atomic::AtomicBool, time::Duration};

/// Engines can be given only a time, so they get this when the match has another kind of limit.
const DEFAULT_MOVE_TIME: Duration = Duration::from_millis(100);

/// What starting an outside engine needs from the program around the library. A registry without
/// these starts none.
#[derive(Clone, Debug)]
pub(crate) struct EngineOptions {
    /// Installs a signal handler and returns the flag that it sets. No engine starts before that,
    /// since it would outlive a process that a signal ends.
    pub watch_signals: fn() -> &'static AtomicBool,
}

/// The time for a move that an engine is told of, in whole milliseconds.
pub(crate) fn engine_clock(limit: Limit) -> Duration {
    match limit {
        Limit::Time(time) => {
            let millis = time.as_millis().clamp(1, i32::MAX as u128);
            Duration::from_millis(millis as u64)
        }
        Limit::Depth(_) | Limit::Nodes(_) | Limit::Level(_) => DEFAULT_MOVE_TIME,
    }
}
