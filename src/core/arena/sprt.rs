//! The sequential probability ratio test: stop a match as soon as its answer is known.

use super::{PairResult, Tally};

/// A test gives up after this many pairs in a row that repeat earlier ones.
const MAX_REPEATS: u64 = 200;
/// It also gives up once this many pairs have had a forfeit, if they are over a tenth of all.
const MAX_FORFEITED_PAIRS: u64 = 10;

/// Decides between "A is `low` Elo stronger" and "A is `high` Elo stronger", with 5% errors each
/// way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sprt {
    pub low: f64,
    pub high: f64,
}

/// The hypothesis that the test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Low,
    High,
}

impl Sprt {
    /// Wald's bound on the ratio, `ln((1 - error) / error)`, for an error of 0.05.
    pub(crate) const BOUND: f64 = 2.944_438_979_166_44;

    /// The log-likelihood ratio, taking the mean of the pairs' scores as normal. With `low`
    /// and `high` the scores that the two hypotheses expect:
    ///
    /// ```text
    /// distinct pairs * (high - low) * (2 * mean - low - high) / (2 * variance)
    /// ```
    pub(crate) fn log_likelihood_ratio(self, tally: &Tally) -> f64 {
        let low = expected_score(self.low);
        let high = expected_score(self.high);
        let (mean, variance) = tally.smoothed();
        tally.independent_pairs() * (high - low) * (2.0 * mean - low - high) / (2.0 * variance)
    }

    /// The decision, or `None` while more games are needed.
    pub(crate) fn decide(self, tally: &Tally) -> Option<Decision> {
        let ratio = self.log_likelihood_ratio(tally);
        if ratio >= Self::BOUND {
            Some(Decision::High)
        } else if ratio <= -Self::BOUND {
            Some(Decision::Low)
        } else {
            None
        }
    }
}

/// A test under way. A pair with a forfeit says nothing of strength, and is left out.
pub(crate) struct SprtProgress {
    pub sprt: Sprt,
    /// The pairs that were played out.
    tally: Tally,
    forfeited_pairs: u64,
    /// How many pairs in a row have repeated earlier ones.
    repeats: u64,
    /// The number of openings, if there is a fixed list of them.
    openings: Option<u64>,
    /// Whether an opening always gives the same games.
    is_repeatable: bool,
}

/// Why a test has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Decided(Decision),
    /// Further games would only repeat those played.
    NothingNew,
    /// The games that are played out may be no fair sample.
    Forfeits,
}

impl SprtProgress {
    pub(crate) fn new(sprt: Sprt, openings: Option<u64>, is_repeatable: bool) -> Self {
        Self {
            sprt,
            tally: Tally::default(),
            forfeited_pairs: 0,
            repeats: 0,
            openings,
            is_repeatable,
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

    pub(crate) fn log_likelihood_ratio(&self) -> f64 {
        self.sprt.log_likelihood_ratio(&self.tally)
    }

    pub(crate) fn forfeited_pairs(&self) -> u64 {
        self.forfeited_pairs
    }

    /// Why the test is over, or `None` while more games would help.
    pub(crate) fn ending(&self) -> Option<Ending> {
        let pairs = self.tally.games() / 2 + self.forfeited_pairs;
        if self.forfeited_pairs >= MAX_FORFEITED_PAIRS && 10 * self.forfeited_pairs > pairs {
            return Some(Ending::Forfeits);
        }
        if let Some(decision) = self.sprt.decide(&self.tally) {
            return Some(Ending::Decided(decision));
        }
        let has_played_all = self.is_repeatable && self.openings.is_some_and(|all| pairs >= all);
        let only_repeats = self.repeats >= MAX_REPEATS.max(self.openings.unwrap_or(0));
        (has_played_all || only_repeats).then_some(Ending::NothingNew)
    }
}

/// The share of the points that a player this much stronger expects.
fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp10(-elo / 400.0))
}

#[cfg(test)]
mod tests {
    use super::{super::tally::tests::pair, *};
    use crate::core::random::{Purpose, Streams};
    use rand::RngExt;

    /// How a test of 0 against 20 Elo ends, and after how many pairs.
    fn ending(pair_at: impl Fn(u64) -> PairResult) -> (Ending, u64) {
        let sprt = Sprt {
            low: 0.0,
            high: 20.0,
        };
        let mut progress = SprtProgress::new(sprt, None, false);
        let add = |count| {
            progress.add(&pair_at(count));
            Some((progress.ending()?, count))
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
        assert_eq!(ending(forfeited), (Ending::Forfeits, 10));
        assert_eq!(ending(|_| pair([2, 2], 0)), (Ending::NothingNew, 201));
        let won = ending(|id| pair([2, 2], id));
        assert_eq!(won.0, Ending::Decided(Decision::High));
    }

    #[test]
    fn it_errs_about_one_time_in_twenty_at_either_hypothesis() {
        let sprt = Sprt {
            low: 0.0,
            high: 50.0,
        };
        let mut stream = Streams::new(1, 0, Purpose::Match).get(0);
        for (win_chance, wrong) in [(0.5, Decision::High), (0.5715, Decision::Low)] {
            let mut run = || {
                let mut tally = Tally::default();
                (0..).find_map(|id| {
                    let half_points =
                        [(); 2].map(|()| 2 * u8::from(stream.random_bool(win_chance)));
                    tally.add(&pair(half_points, id));
                    sprt.decide(&tally)
                })
            };
            let errors = (0..1000).filter(|_| run() == Some(wrong)).count();
            assert!((20..=70).contains(&errors), "{errors} errors in 1000");
        }
    }
}
