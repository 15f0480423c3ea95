//! Game clocks, and how much of one a move gets.
//!
//! A clock has a base time for the whole game, and an increment after each move. A move has a usual
//! time and a hard cap. Between them the search decides after each iteration, and goes on for longer
//! while it is in doubt.

use crate::{Error, Result, core::error::excerpt};
use std::{
    fmt,
    time::{Duration, Instant},
};

const SECONDS_IN_A_YEAR: f64 = 365.0 * 86_400.0;
/// This much stays on the clock, for the delays of a loaded machine. A clock that has less spends
/// less than its increment, and so fills again.
const RESERVE: Duration = Duration::from_millis(300);
/// The spare time is shared out as if this many moves were always still to come.
const MOVES_TO_COME: u32 = 16;
/// No move takes more than this many usual times.
const MOST_USUAL_TIMES: u32 = 4;

/// With no doubt, no iteration begins after this share of the usual time.
const CALM_SHARE: f64 = 0.55;
/// The share of a doubt that is left one iteration later.
const DOUBT_KEPT: f32 = 0.6;
/// A fall in the score, in log-odds, that raises as much doubt as a change of the best move.
const WORRYING_FALL: f32 = 0.3;

/// One side's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// Reads a time with its units, such as `100ms`, `1.5s` or `1h30m`.
pub(crate) fn parse_duration(text: &str) -> Result<Duration> {
    match total_seconds(&text.to_lowercase().replace(' ', "")) {
        Some(seconds) if seconds > 0.0 && seconds <= SECONDS_IN_A_YEAR => {
            Ok(Duration::from_secs_f64(seconds))
        }
        _ => Err(
            Error::argument(format!("`{}` is not a length of time", excerpt(text)))
                .fix("write a number above 0 and its unit, as in 100ms, 90s, 5m or 2h"),
        ),
    }
}

fn total_seconds(mut text: &str) -> Option<f64> {
    let mut seconds = 0.0;
    while !text.is_empty() {
        let (number, rest) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic())?);
        let unit_end = rest.find(|c: char| !c.is_ascii_alphabetic());
        let (unit, rest) = rest.split_at(unit_end.unwrap_or(rest.len()));
        let unit_seconds = match unit {
            "ms" => 0.001,
            "s" | "sec" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            "d" => 86_400.0,
            _ => return None,
        };
        let number: f64 = number.parse().ok().filter(|&number| number >= 0.0)?;
        seconds += number * unit_seconds;
        text = rest;
    }
    Some(seconds)
}

/// A length of time, which may be zero.
pub(crate) fn parse_margin(text: &str) -> Result<Duration> {
    let number = text.trim().trim_end_matches(['m', 's', 'M', 'S']);
    match number.parse() {
        Ok(0.0) => Ok(Duration::ZERO),
        _ => parse_duration(text),
    }
}

/// One move's share of a clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allotment {
    pub usual: Duration,
    pub most: Duration,
}

impl Allotment {
    /// The increment comes only after the move, so it is never spent in advance.
    pub(super) fn new(remaining: Duration, increment: Duration) -> Self {
        let spare = remaining.saturating_sub(RESERVE).max(remaining / 4);
        let usual = spare / MOVES_TO_COME + (increment / 4 * 3).min(spare / 8);
        let most = usual.saturating_mul(MOST_USUAL_TIMES).min(spare / 2);
        Self { usual, most }
    }
}

/// Decides whether a search on a game clock begins another iteration.
pub(super) struct Pace {
    began: Instant,
    usual: Duration,
    /// 0 while the iterations agree, and about 1 after one has changed the best move.
    doubt: f32,
}

impl Pace {
    pub(super) fn new(usual: Duration) -> Self {
        Self {
            began: Instant::now(),
            usual,
            doubt: 0.0,
        }
    }

    /// Notes whether an iteration changed the best move, and by how much the score fell.
    pub(super) fn note(&mut self, has_changed: bool, fall: f32) {
        let worry = (fall / WORRYING_FALL).clamp(0.0, 1.5);
        self.doubt = DOUBT_KEPT * self.doubt + f32::from(u8::from(has_changed)) + worry;
    }

    pub(super) fn has_thought_enough(&self) -> bool {
        self.began.elapsed().as_secs_f64() >= self.seconds_wanted()
    }

    fn seconds_wanted(&self) -> f64 {
        self.usual.as_secs_f64() * CALM_SHARE * (1.0 + f64::from(self.doubt))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn a_game_of_longest_moves_keeps_its_reserve() {
        let (mut remaining, increment) = (ms(2000), ms(20));
        for _ in 0..200 {
            remaining -= Allotment::new(remaining, increment).most;
            assert!(remaining > ms(130), "{remaining:?}");
            remaining += increment;
        }
    }

    #[test]
    fn no_move_gets_more_than_half_of_the_clock() {
        for remaining in [Duration::ZERO, ms(1), ms(300), ms(60_000), Duration::MAX] {
            for increment in [Duration::ZERO, ms(20), Duration::MAX] {
                let Allotment { usual, most } = Allotment::new(remaining, increment);
                assert!(usual <= most && most <= remaining / 2);
                assert_eq!(usual.is_zero(), remaining.is_zero());
            }
        }
    }

    #[test]
    fn doubt_earns_time_and_wears_off() {
        let after = |iterations: &[(bool, f32)]| {
            let mut pace = Pace::new(ms(100));
            for &(has_changed, fall) in iterations {
                pace.note(has_changed, fall);
            }
            pace.seconds_wanted()
        };
        let calm = after(&[(false, 0.0)]);
        assert_eq!(after(&[(false, -2.0)]), calm);
        assert!(after(&[(false, 0.2)]) > calm);
        assert!(after(&[(true, 0.0), (false, 0.0)]) > calm);
        assert!(after(&[(true, 0.0)]) > after(&[(true, 0.0), (false, 0.0)]));
    }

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

    #[test]
    fn a_time_needs_a_unit_and_a_length() {
        assert_eq!(parse_duration("1h 30m"), Ok(Duration::from_secs(5400)));
        assert_eq!(parse_duration("1.5S"), Ok(Duration::from_millis(1500)));
        assert!(
            ["", "90", "0s", "-1s", "s", "1e99s", "999999h", "é"]
                .iter()
                .all(|text| parse_duration(text).is_err())
        );
    }
}
