//! Game clocks: a base time for the whole game, and an increment after each move.

use super::Stopwatch;
use crate::{
    Error, Result,
    core::{
        engine::{MoveTimes, parse_margin},
        error::excerpt,
        search::{Limit, parse_duration},
    },
};
use std::{fmt, time::Duration};

/// One side's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
}

impl Clock {
    /// Reads a base time and any increment, as in `10s+0.1s` or `5m`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (parse_duration(base), parse_margin(increment)) {
            (Ok(remaining), Ok(increment)) if text.matches('+').count() <= 1 => Ok(Self {
                remaining,
                increment,
            }),
            _ => Err(Error::argument(format!("`{}` is not a game clock", excerpt(text))).fix(
                "write a base time above 0 and an increment, each with its unit, as in 10s+0.1s",
            )),
        }
    }

    /// The clock of this limit, if it is one.
    pub(crate) fn of(limit: Limit) -> Option<Self> {
        match limit {
            Limit::Clock {
                remaining,
                increment,
            } => Some(Self {
                remaining,
                increment,
            }),
            _ => None,
        }
    }

    /// The limit of the next move.
    pub(crate) fn limit(self) -> Limit {
        Limit::Clock {
            remaining: self.remaining,
            increment: self.increment,
        }
    }

    /// Takes a move's time off, and adds the increment. Returns false if the time ran out first,
    /// which is called a fall of the flag.
    #[must_use]
    pub(crate) fn charge(&mut self, elapsed: Duration) -> bool {
        let left = self.remaining.checked_sub(elapsed);
        self.remaining = left.map_or(Duration::ZERO, |left| left.saturating_add(self.increment));
        left.is_some()
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.increment {
            Duration::ZERO => write!(f, "{:?}+0s", self.remaining),
            increment => write!(f, "{:?}+{increment:?}", self.remaining),
        }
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
    fn a_clock_needs_a_base_time_and_units() {
        let read = |text| Clock::parse(text).ok().map(|clock| clock.to_string());
        assert_eq!(read(" 10S + 0.1s").as_deref(), Some("10s+100ms"));
        for text in ["1m", "1m+0", "1m+0s", "1m+0.0S"] {
            assert_eq!(read(text).as_deref(), Some("60s+0s"), "{text}");
        }
        for text in [
            "", "+", "10+1", "10s+", "+1s", "0s+1s", "1s+-1s", "1s+1s+1s",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn the_increment_comes_only_after_a_move_that_was_in_time() {
        let mut clock = Clock::parse("1s+2s").unwrap();
        assert!(clock.charge(Duration::from_secs(1)));
        assert_eq!(clock.remaining, Duration::from_secs(2));
        assert!(!clock.charge(Duration::from_millis(2001)));
        assert_eq!(clock.remaining, Duration::ZERO);
    }
}
