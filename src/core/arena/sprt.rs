//! The sequential probability ratio test: stop a match as soon as its answer is known.

use super::Tally;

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

/// The share of the points that a player this much stronger expects.
fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp10(-elo / 400.0))
}

#[cfg(test)]
mod tests {
    use super::{super::tally::tests::pair, *};
    use crate::core::random::{Purpose, Streams};
    use rand::RngExt;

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
