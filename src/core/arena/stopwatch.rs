//! A stopwatch that stands still while the process is stopped, as by Ctrl-Z.
//!
//! A process is not told that it was stopped, but it can see the gap. A thread notes the time many
//! times a second, and takes any long gap between two of its notes for a stop.

use crate::core::{engine::MoveTimes, parallel::lock};
use std::{
    ops::Range,
    process,
    sync::{LazyLock, Mutex},
    thread,
    time::{Duration, Instant},
};

const TICK: Duration = Duration::from_millis(25);
/// A shorter gap is just a busy machine.
const SHORTEST_STOP: Duration = Duration::from_millis(250);

static STOPS: LazyLock<Mutex<Stops>> = LazyLock::new(|| Mutex::new(Stops::new(Instant::now())));

/// The process in which the thread that notes the time is running. No other can see a stop, as a
/// fork does not copy threads.
static TICKING_PROCESS: LazyLock<Option<u32>> = LazyLock::new(|| {
    LazyLock::force(&STOPS);
    let tick = || {
        loop {
            thread::sleep(TICK);
            lock(&STOPS).note(Instant::now());
        }
    };
    thread::Builder::new().spawn(tick).is_ok().then(process::id)
});

/// Measures the time for which the process was running.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch(Instant);

impl Stopwatch {
    pub(crate) fn start() -> Self {
        LazyLock::force(&TICKING_PROCESS);
        Self(Instant::now())
    }

    pub(crate) fn elapsed(self) -> Duration {
        let elapsed = self.0.elapsed();
        // Most moves are too short to hold a stop, and so need no lock.
        if elapsed < SHORTEST_STOP || *TICKING_PROCESS != Some(process::id()) {
            return elapsed;
        }
        lock(&STOPS).running_time(self.0..Instant::now())
    }
}

/// When the process was stopped.
struct Stops {
    last_note: Instant,
    /// The earliest first.
    gaps: Vec<Range<Instant>>,
}

impl Stops {
    fn new(now: Instant) -> Self {
        Self {
            last_note: now,
            gaps: Vec::new(),
        }
    }

    fn note(&mut self, now: Instant) {
        if now - self.last_note >= SHORTEST_STOP {
            self.gaps.push(self.last_note..now);
        }
        self.last_note = now;
    }

    /// The length of a span that ends now, less the stops in it.
    fn running_time(&mut self, span: Range<Instant>) -> Duration {
        // After a stop, this thread may wake before the one that ticks.
        self.note(span.end);
        let gaps = self.gaps.iter().rev();
        let stopped: Duration = gaps
            .take_while(|gap| gap.end > span.start)
            .map(|gap| gap.end - gap.start.max(span.start))
            .sum();
        (span.end - span.start).saturating_sub(stopped)
    }
}

/// Times one move. Both of its methods take the engine's `times()`: an outside program keeps its
/// own time, which leaves out its starting.
pub(crate) struct MoveTimer {
    stopwatch: Stopwatch,
    before: Option<MoveTimes>,
}

impl MoveTimer {
    pub(crate) fn start(before: Option<MoveTimes>) -> Self {
        let stopwatch = Stopwatch::start();
        Self { stopwatch, before }
    }

    pub(crate) fn elapsed(&self, now: Option<MoveTimes>) -> Duration {
        match (self.before, now) {
            (Some(before), Some(now)) => now.total.saturating_sub(before.total),
            _ => self.stopwatch.elapsed(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_stops_within_a_span_are_taken_from_it() {
        let zero = Instant::now();
        let at = |millis| zero + Duration::from_millis(millis);
        let mut stops = Stops::new(zero);
        for millis in [1000, 1100, 1200, 4200, 4300] {
            stops.note(at(millis));
        }
        assert_eq!(stops.running_time(at(1050)..at(4400)).as_millis(), 350);
        assert_eq!(stops.running_time(at(4350)..at(9000)).as_millis(), 50);
    }
}
