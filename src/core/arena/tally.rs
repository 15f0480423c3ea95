//! A match's results, and how far they can be trusted.

use super::PairResult;
use crate::core::random::mix;
use statrs::distribution::{ContinuousCDF, Normal};
use std::collections::HashSet;

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;
/// A pair's share of the points, by its half points.
const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// One contestant's results over pairs of games.
///
/// ```
/// # use evoku::{arena::{Contestant, Match}, game::tictactoe::TicTacToe};
/// let random = Contestant::random();
/// let tally = Match::new(TicTacToe::default()).games(40).play(&random, &random)?;
/// let points = tally.wins() as f64 + tally.draws() as f64 / 2.0;
/// assert_eq!(tally.score(), points / 40.0);
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The number of games that scored 0, 1 and 2 half points: losses, draws and wins.
    games: [u64; 3],
    /// The number of pairs that scored 0 to 4 half points: the pentanomial counts.
    pairs: [u64; 5],
    moves: u64,
    /// Hashes of the games played, by which repeats are recognised.
    distinct_games: HashSet<u64>,
    distinct_pairs: HashSet<u64>,
}

impl Tally {
    /// The best that can come of so many pairs: all are different, and all are won.
    pub(crate) fn clean_sweep(pairs: u64) -> Self {
        Self {
            games: [0, 0, 2 * pairs],
            pairs: [0, 0, 0, 0, pairs],
            distinct_pairs: (0..pairs).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn add(&mut self, pair: &PairResult) {
        for half_points in pair.half_points {
            self.games[usize::from(half_points)] += 1;
        }
        self.pairs[usize::from(pair.total())] += 1;
        self.moves += pair.total_moves();

        self.distinct_games.extend(pair.fingerprints);
        self.distinct_pairs
            .insert(mix(pair.fingerprints[0]) ^ pair.fingerprints[1]);
    }

    /// Games played.
    pub fn games(&self) -> u64 {
        self.games.iter().sum()
    }

    /// Games won.
    pub fn wins(&self) -> u64 {
        self.games[2]
    }

    /// Games drawn.
    pub fn draws(&self) -> u64 {
        self.games[1]
    }

    /// Games lost.
    pub fn losses(&self) -> u64 {
        self.games[0]
    }

    /// The number of different games among those played.
    ///
    /// ```
    /// # use evoku::{arena::Match, catalog, game::tictactoe::TicTacToe, search::Settings};
    /// # let start = TicTacToe::default();
    /// // With no random opening, a search plays the same game every time.
    /// let classic = catalog::contestant("classic", &start, Settings::depth(2))?;
    /// let tally = Match::new(start).opening_plies(0).games(10).play(&classic, &classic)?;
    /// assert_eq!((tally.games(), tally.distinct_games()), (10, 1));
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn distinct_games(&self) -> u64 {
        self.distinct_games.len() as u64
    }

    /// The share of the points, from 0 to 1; 0.5 before any game.
    pub fn score(&self) -> f64 {
        match self.games() {
            0 => 0.5,
            games => (self.wins() as f64 + self.draws() as f64 / 2.0) / games as f64,
        }
    }

    /// The low and high ends of the score's 95% interval.
    ///
    /// The two games of an opening are not independent, so pairs are the samples, and a repeated
    /// pair is no new evidence. It is a Wilson interval for the number of coin tosses that would
    /// have the variance observed. With `p` the score and `z` = 1.96:
    ///
    /// ```text
    /// n    = distinct pairs * mean * (1 - mean) / variance
    /// ends = (p + z²/2n ± z * sqrt(p(1 - p)/n + z²/4n²)) / (1 + z²/n)
    /// ```
    ///
    /// ```
    /// # use evoku::{arena::{Contestant, Match}, catalog, game::tictactoe::TicTacToe, search::Settings};
    /// # let start = TicTacToe::default();
    /// let classic = catalog::contestant("classic", &start, Settings::depth(4))?;
    /// let tally = Match::new(start).games(100).play(&classic, &Contestant::random())?;
    /// let (low, _) = tally.interval();
    /// assert!(low > 0.5, "the search is stronger, beyond noise");
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn interval(&self) -> (f64, f64) {
        self.interval_of_width(Z)
    }

    /// An interval so wide that this many of them all hold together at least 95 times in 100
    /// (Bonferroni's correction).
    pub(crate) fn interval_among(&self, count: usize) -> (f64, f64) {
        let tail = 0.025 / count.max(1) as f64;
        self.interval_of_width(-Normal::standard().inverse_cdf(tail))
    }

    fn interval_of_width(&self, z: f64) -> (f64, f64) {
        if self.games() == 0 {
            return (0.0, 1.0);
        }

        let (mean, variance) = self.smoothed();
        let tosses = self.independent_pairs() * mean * (1.0 - mean) / variance;
        let score = self.score();
        let correction = z * z / tosses;
        let radius = z * (score * (1.0 - score) / tosses + correction / (4.0 * tosses)).sqrt();

        let end = |radius: f64| (score + correction / 2.0 + radius) / (1.0 + correction);
        let low = end(-radius).clamp(0.0, score);
        let high = end(radius).clamp(score, 1.0);
        (low, high)
    }

    /// The Elo difference that the score implies, unless every point went to one side.
    ///
    /// ```
    /// # use evoku::{arena::Match, catalog, game::tictactoe::TicTacToe, search::Settings};
    /// # let start = TicTacToe::default();
    /// // Each opening is played with both colours, so a search is exactly level with itself.
    /// let classic = catalog::contestant("classic", &start, Settings::depth(2))?;
    /// let tally = Match::new(start).games(20).play(&classic, &classic)?;
    /// assert_eq!(tally.elo(), Some(0.0));
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn elo(&self) -> Option<f64> {
        elo(self.score())
    }

    /// The moves that the players made, openings aside.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// The sample size: the number of different pairs.
    pub(crate) fn independent_pairs(&self) -> f64 {
        self.distinct_pairs.len() as f64
    }

    /// The mean and variance of a pair's score, with half a lost and half a won pair added so that
    /// a run of equal results does not read as certainty.
    pub(super) fn smoothed(&self) -> (f64, f64) {
        // Repeats are discounted by scaling the counts down to the number of different pairs.
        let weight = self.independent_pairs() / (self.games() / 2).max(1) as f64;
        let mut counts = self.pairs.map(|count| count as f64 * weight);
        counts[0] += 0.5;
        counts[4] += 0.5;

        let mean = weighted_mean(PAIR_SCORES, counts);
        let squared_errors = PAIR_SCORES.map(|score| (score - mean) * (score - mean));
        (mean, weighted_mean(squared_errors, counts))
    }
}

fn weighted_mean(values: [f64; 5], weights: [f64; 5]) -> f64 {
    let sum: f64 = weights
        .iter()
        .zip(values)
        .map(|(weight, value)| weight * value)
        .sum();
    sum / weights.iter().sum::<f64>()
}

/// The Elo difference at which this score is expected, where that is finite: `400 * log10(score /
/// (1 - score))`.
pub(crate) fn elo(score: f64) -> Option<f64> {
    let elo = 400.0 * libm::log10(score / (1.0 - score));
    elo.is_finite().then_some(elo)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::core::random::{Purpose, Streams};
    use rand::RngExt;

    pub(in crate::core::arena) fn pair(half_points: [u8; 2], id: u64) -> PairResult {
        PairResult {
            half_points,
            moves: [1, 1],
            fingerprints: [2 * id, 2 * id + 1],
            ..PairResult::default()
        }
    }

    fn tally(pairs: impl IntoIterator<Item = [u8; 2]>) -> Tally {
        let mut tally = Tally::default();
        for (half_points, id) in pairs.into_iter().zip(0..) {
            tally.add(&pair(half_points, id));
        }
        tally
    }

    #[test]
    fn the_interval_covers_the_true_score_95_times_in_100() {
        let mut stream = Streams::new(1, 0, Purpose::Match).get(0);
        // Half the openings decide the game for one colour; in the rest A wins 80%.
        let mut random_pair = || {
            if stream.random_bool(0.5) {
                [2, 0]
            } else {
                [(); 2].map(|()| 2 * u8::from(stream.random_bool(0.8)))
            }
        };
        let covers = |(low, high): (f64, f64)| (low..=high).contains(&0.65);
        let covered = (0..2000)
            .filter(|_| covers(tally((0..100).map(|_| random_pair())).interval()))
            .count();
        assert!((1870..=1950).contains(&covered), "{covered} of 2000");
    }

    #[test]
    fn among_equals_few_tables_of_28_matches_show_any_win() {
        let mut stream = Streams::new(1, 0, Purpose::Match).get(0);
        let mut shows_win = || {
            let mut toss = || [(); 2].map(|()| 2 * u8::from(stream.random_bool(0.5)));
            let (low, high) = tally((0..50).map(|_| toss())).interval_among(28);
            low > 0.5 || high < 0.5
        };
        let tables = (0..400).filter(|_| (0..28).any(|_| shows_win())).count();
        assert!((5..=30).contains(&tables), "{tables} of 400");
    }

    #[test]
    fn a_clean_sweep_is_not_certainty_and_has_no_elo() {
        let sweep = tally([[2, 2]; 10]);
        assert!((sweep.interval().0 - 0.722).abs() < 0.001);
        assert_eq!((sweep.interval().1, sweep.elo()), (1.0, None));
    }

    #[test]
    fn a_repeated_pair_is_no_new_evidence() {
        let mut repeated = Tally::default();
        for _ in 0..500 {
            repeated.add(&pair([2, 2], 0));
        }
        assert_eq!(repeated.distinct_games(), 2);
        assert!((repeated.interval().0 - tally([[2, 2]]).interval().0).abs() < 1e-9);
    }

    #[test]
    fn three_points_in_four_are_191_elo() {
        assert_eq!(tally([[2, 1]]).elo().map(f64::round), Some(191.0));
    }
}
