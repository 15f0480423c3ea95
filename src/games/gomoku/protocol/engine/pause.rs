//! How long a command is held back after an engine's move.
//!
//! Some engines print their move before they are ready to listen again, and drop a command that
//! comes in between. The pause is on nobody's clock, and grows only for an engine that needs it.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

const SHORTEST_MILLIS: u64 = 1;
const AFTER_A_REFUSAL_MILLIS: u64 = 20;
const LONGEST_MILLIS: u64 = 320;

/// The pause of one engine, which all its processes share.
pub(super) struct Pause(AtomicU64);

impl Pause {
    pub(super) fn new() -> Self {
        Self(AtomicU64::new(SHORTEST_MILLIS))
    }

    pub(super) fn get(&self) -> Duration {
        Duration::from_millis(self.0.load(Ordering::Relaxed))
    }

    /// The engine refused something. That may be its habit, so the pause grows only once.
    pub(super) fn note_refusal(&self) {
        self.0.fetch_max(AFTER_A_REFUSAL_MILLIS, Ordering::Relaxed);
    }

    /// The engine lost a whole request for a move, so the pause doubles.
    pub(super) fn note_lost_request(&self) {
        let doubled = 2 * self.0.load(Ordering::Relaxed);
        self.0.store(doubled.min(LONGEST_MILLIS), Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusals_raise_it_once_and_lost_requests_up_to_a_limit() {
        let pause = Pause::new();
        pause.note_refusal();
        pause.note_refusal();
        assert_eq!(pause.get().as_millis(), 20);
        (0..10).for_each(|_| pause.note_lost_request());
        assert_eq!(pause.get().as_millis(), 320);
    }
}
