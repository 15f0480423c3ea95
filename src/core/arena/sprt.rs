//! The sequential probability ratio test: stop a match as soon as its answer is known.

use super::{PairResult, Tally};

/// Wald's bound on the log-likelihood ratio, `ln((1 - error) / error)`, for an error of 0.05.
const BOUND: f64 = 2.944_438_979_166_44;
/// A test gives up after this many pairs in a row that repeat earlier ones.
const MAX_REPEATS: u64 = 200;
/// It also gives up once this many pairs have had a forfeit, if they are over a tenth of all.
const MAX_FORFEITED_PAIRS: u64 = 10;

/// Decides between "A is `low` Elo stronger" and "A is `high` Elo stronger", with 5% errors each
/// way.
#[derive(Default)]
pub(crate) struct Sprt {
    pub low: f64,
    pub high: f64,
    /// These say nothing of strength, and are left out of the tally.
    pub forfeited_pairs: u64,
    tally: Tally,
    /// How many pairs in a row have repeated earlier ones.
    repeats: u64,
    /// The number of openings, if there is a fixed list of them.
    openings: Option<u64>,
    /// Whether an opening always gives the same games.
    is_repeatable: bool,
}

/// Why a test has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SprtEnding {
    AcceptedLow,
    AcceptedHigh,
    /// Further games would only repeat those played.
    NothingNew,
    /// The games that are played out may be no fair sample.
    Forfeits,
}

impl Sprt {
    pub(crate) fn new([low, high]: [f64; 2], openings: Option<u64>, is_repeatable: bool) -> Self {
        Self {
            low,
            high,
            openings,
            is_repeatable,
            ..Self::default()
        }
    }

    pub(crate) fn add(&mut self, pair: &PairResult) {
        if pair.any_forfeit().is_some() {
            self.forfeited_pairs += 1;
            return;
        }
        let distinct_before = self.tally.independent_pairs();
        self.tally.add(pair);
        let is_new = self.tally.independent_pairs() > distinct_before;
        self.repeats = if is_new { 0 } else { self.repeats + 1 };
    }

    /// The log-likelihood ratio, taking the mean of the pairs' scores as normal. With `low`
    /// and `high` the scores that the two hypotheses expect:
    ///
    /// ```text
    /// distinct pairs * (high - low) * (2 * mean - low - high) / (2 * variance)
    /// ```
    pub(crate) fn log_likelihood_ratio(&self) -> f64 {
        let low = expected_score(self.low);
        let high = expected_score(self.high);
        let (mean, variance) = self.tally.smoothed();
        self.tally.independent_pairs() * (high - low) * (2.0 * mean - low - high) / (2.0 * variance)
    }

    /// Why the test is over, or `None` while more games would help.
    pub(crate) fn ending(&self) -> Option<SprtEnding> {
        let pairs = self.tally.games() / 2 + self.forfeited_pairs;
        let ratio = self.log_likelihood_ratio();
        let has_played_all = self.is_repeatable && self.openings.is_some_and(|all| pairs >= all);
        let only_repeats = self.repeats >= MAX_REPEATS.max(self.openings.unwrap_or(0));

        if self.forfeited_pairs >= MAX_FORFEITED_PAIRS && 10 * self.forfeited_pairs > pairs {
            Some(SprtEnding::Forfeits)
        } else if ratio >= BOUND {
            Some(SprtEnding::AcceptedHigh)
        } else if ratio <= -BOUND {
            Some(SprtEnding::AcceptedLow)
        } else {
            (has_played_all || only_repeats).then_some(SprtEnding::NothingNew)
        }
    }
}

/// The share of the points that a player this much stronger expects.
fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp10(-elo / 400.0))
}

#[cfg(test)]
mod tests {
    use super::{super::tally::tests::pair, SprtEnding::*, *};
    use crate::core::random::{Purpose, Streams};
    use rand::RngExt;

    /// How a test of 0 against `high` Elo ends, and after how many pairs.
    fn ending(high: f64, mut pair_at: impl FnMut(u64) -> PairResult) -> (SprtEnding, u64) {
        let mut sprt = Sprt::new([0.0, high], None, false);
        let add = |count| {
            sprt.add(&pair_at(count));
            Some((sprt.ending()?, count))
        };
        (1..10_000).find_map(add).unwrap()
    }

    #[test]
    fn forfeits_and_repeats_end_a_test_without_deciding_it() {
        let forfeit = crate::Error::new(crate::ErrorKind::Player, "died");
        let forfeited = |id| PairResult {
            forfeits: [None, Some(forfeit.clone())],
            ..pair([2, 2], id)
        };
        assert_eq!(ending(20.0, forfeited), (Forfeits, 10));
        assert_eq!(ending(20.0, |_| pair([2, 2], 0)), (NothingNew, 201));
        assert_eq!(ending(20.0, |id| pair([2, 2], id)).0, AcceptedHigh);
    }

    #[test]
    fn it_errs_about_one_time_in_twenty_at_either_hypothesis() {
        let mut stream = Streams::new(1, 0, Purpose::Match).get(0);
        for (win_chance, wrong) in [(0.5, AcceptedHigh), (0.5715, AcceptedLow)] {
            let mut game = || 2 * u8::from(stream.random_bool(win_chance));
            let mut run = || ending(50.0, |id| pair([game(), game()], id)).0;
            let errors = (0..1000).filter(|_| run() == wrong).count();
            assert!((20..=70).contains(&errors), "{errors} errors in 1000");
        }
    }
}
