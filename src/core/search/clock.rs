//! Time management: how much of a game clock one move gets.
//!
//! A move has a usual time and a hard cap. Between them the search decides after each iteration,
//! and goes on for longer while it is in doubt.

use std::time::{Duration, Instant};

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
}
