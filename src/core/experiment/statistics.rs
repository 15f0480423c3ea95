//! Intervals and tests for the means of a few runs.

use crate::core::{arena::Share, evolve::population::ranking};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance of a false result that every interval and test here allows.
const ALPHA: f64 = 0.05;

/// A 95% interval reaches this many standard errors to each side.
const Z: f64 = 1.96;

/// More points than this add nothing to a figure.
const MOST_POINTS: usize = 60;

/// One run's score, as a match of so many games found it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Measurement {
    pub score: f64,
    /// The standard error that comes from the luck of those games.
    pub error: f64,
}

/// A mean, with its 95% interval if there are two values or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub mean: f64,
    pub interval: Option<(f64, f64)>,
}

/// How far one group's mean is above another's, allowing for the number of pairs that are tested.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WelchTest {
    pub low: f64,
    pub high: f64,
    pub p: f64,
    /// The p-value that this pair would have if it were the only one.
    pub p_uncorrected: f64,
}

impl Measurement {
    /// Near 0 and 1 the interval is lopsided, and its longer side shows how far off the score can be.
    pub(super) fn of(share: Share) -> Self {
        // As in `metrics.csv`, so that a figure does not depend on where the score was read.
        let [score, low, high] =
            [share.score, share.low, share.high].map(|value| (value * 1e4).round() / 1e4);
        Self {
            score,
            error: (score - low).max(high - score) / Z,
        }
    }
}

impl Estimate {
    /// Student's interval, mean ± t × s / √n, cut to the range of a score.
    pub(super) fn of_scores(scores: &[Measurement]) -> Self {
        let mean = mean_score(scores);
        let interval = variance_of_mean(scores).and_then(|variance| {
            let distribution = StudentsT::new(0.0, 1.0, scores.len() as f64 - 1.0).ok()?;
            let radius = distribution.inverse_cdf(1.0 - ALPHA / 2.0) * variance.sqrt();
            Some(((mean - radius).max(0.0), (mean + radius).min(1.0)))
        });
        Self { mean, interval }
    }
}

impl WelchTest {
    /// Welch's t-test, which lets the groups differ in size and in spread. It needs two values in
    /// each. With v = s² / n for each group:
    ///
    /// ```text
    /// t       = (mean a - mean b) / sqrt(va + vb)
    /// freedom = (va + vb)² / (va² / (na - 1) + vb² / (nb - 1))
    /// ```
    ///
    /// Bonferroni's correction gives each of the `pair_count` tests an equal share of [`ALPHA`]. So
    /// the interval leaves out zero exactly when `p` is below it. It is cut to the range of a
    /// difference of scores.
    pub(super) fn of(a: &[Measurement], b: &[Measurement], pair_count: usize) -> Option<Self> {
        let difference = mean_score(a) - mean_score(b);
        let variance_a = variance_of_mean(a)?;
        let variance_b = variance_of_mean(b)?;
        let variance = variance_a + variance_b;
        if variance == 0.0 {
            return None;
        }

        let share = |own: f64, count: usize| (own / variance).powi(2) / (count as f64 - 1.0);
        let freedom = 1.0 / (share(variance_a, a.len()) + share(variance_b, b.len()));
        let distribution = StudentsT::new(0.0, 1.0, freedom).ok()?;
        let error = variance.sqrt();
        let t = distribution.inverse_cdf(1.0 - ALPHA / pair_count as f64 / 2.0);
        let p = 2.0 * distribution.sf(difference.abs() / error);
        Some(Self {
            low: (difference - t * error).max(-1.0),
            high: (difference + t * error).min(1.0),
            p: (p * pair_count as f64).min(1.0),
            p_uncorrected: p,
        })
    }

    pub(crate) fn is_significant(&self) -> bool {
        self.p < ALPHA
    }
}

/// The mean of some runs' curves, by games, over the stretch that they all cover. Runs need not be
/// measured after the same numbers of games, so each is read off the straight lines between its
/// measurements.
pub(super) fn mean_curve(mut curves: Vec<Vec<(f64, Measurement)>>) -> Vec<(f64, Estimate)> {
    curves.retain(|curve| !curve.is_empty());
    let starts = curves.iter().map(|curve| curve[0].0);
    let ends = curves.iter().map(|curve| curve[curve.len() - 1].0);
    let first = starts.fold(f64::NEG_INFINITY, f64::max);
    let last = ends.fold(f64::INFINITY, f64::min);
    if curves.is_empty() || first > last {
        return Vec::new();
    }

    let measured = curves[0].iter().map(|&(games, _)| games);
    let inner: Vec<f64> = measured.filter(|&at| first < at && at < last).collect();
    let step = inner.len().div_ceil(MOST_POINTS - 2).max(1);
    let mut places = vec![first];
    places.extend(inner.into_iter().step_by(step));
    places.push(last);
    places.dedup();

    let point = |games: f64| {
        let scores: Vec<_> = curves.iter().map(|curve| score_at(curve, games)).collect();
        (games, Estimate::of_scores(&scores))
    };
    places.into_iter().map(point).collect()
}

/// Linear interpolation, for a number of games within the curve.
fn score_at(curve: &[(f64, Measurement)], games: f64) -> Measurement {
    let next = curve.partition_point(|&(at, _)| at < games);
    let (games_after, score_after) = curve[next.min(curve.len() - 1)];
    let (games_before, score_before) = curve[next.saturating_sub(1)];
    if games_after == games_before {
        return score_after;
    }
    let share = (games - games_before) / (games_after - games_before);
    let between = |before: f64, after: f64| before + share * (after - before);
    Measurement {
        score: between(score_before.score, score_after.score),
        error: between(score_before.error, score_after.error),
    }
}

/// The items from the lowest key up. Equal ones keep their order.
pub(super) fn sorted_by<T: Clone>(items: &[T], key: fn(&T) -> f64) -> Vec<T> {
    let negated: Vec<f64> = items.iter().map(|item| -key(item)).collect();
    let order = ranking(&negated).into_iter();
    order.map(|index| items[index].clone()).collect()
}

pub(super) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

pub(super) fn mean_score(scores: &[Measurement]) -> f64 {
    mean(scores.iter().map(|one| one.score))
}

/// The variance of a run's score over the number of runs, which is the square of the standard error.
///
/// Scores vary by seed and by the luck of their games. A few may happen to lie closer together than
/// that luck alone would leave them, or even tie, so their variance counts as no less than its.
fn variance_of_mean(scores: &[Measurement]) -> Option<f64> {
    let count = scores.len() as f64;
    let centre = mean_score(scores);
    let squares: f64 = scores.iter().map(|one| (one.score - centre).powi(2)).sum();
    let luck = mean(scores.iter().map(|one| one.error.powi(2)));
    (scores.len() > 1).then(|| (squares / (count - 1.0)).max(luck) / count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{
        arena::{PairResult, Tally, schedule},
        random::{Purpose, Stream, Streams},
    };

    const A: [f64; 5] = [0.66, 0.69, 0.66, 0.56, 0.62];
    const B: [f64; 4] = [0.56, 0.60, 0.61, 0.37];

    fn measured(scores: &[f64], error: f64) -> Vec<Measurement> {
        let measurement = |&score| Measurement { score, error };
        scores.iter().map(measurement).collect()
    }

    fn assert_close<const N: usize>(found: [f64; N], expected: [f64; N]) {
        let is_close = |(found, expected): (&f64, f64)| (found - expected).abs() < 1e-8;
        assert!(found.iter().zip(expected).all(is_close), "{found:?}");
    }

    fn figures(test: Option<WelchTest>) -> [f64; 3] {
        test.map(|test| [test.low, test.high, test.p]).unwrap()
    }

    /// The expected values are SciPy's: `ttest_1samp`, and `ttest_ind` with `equal_var=False`.
    #[test]
    fn the_figures_are_scipys() {
        let [a, b] = [&A[..], &B].map(|scores| measured(scores, 0.01));
        let (low, high) = Estimate::of_scores(&a).interval.unwrap();
        assert_close([low, high], [0.5756689620, 0.7003310380]);
        assert_close(
            figures(WelchTest::of(&a, &b, 1)),
            [-0.0652547092, 0.2712547092, 0.1638892685],
        );
        assert_close(
            figures(WelchTest::of(&a, &b, 3)),
            [-0.1374541638, 0.3434541638, 0.4916678054],
        );
    }

    #[test]
    fn a_difference_is_cut_to_what_scores_allow() {
        let [a, b] = [&A[..2], &B[..2]].map(|scores| measured(scores, 0.01));
        assert_close(figures(WelchTest::of(&a, &b, 190)), [-1.0, 1.0, 1.0]);
    }

    #[test]
    fn one_run_has_no_interval_and_no_test() {
        let lone = measured(&[0.5], 0.01);
        assert_eq!(Estimate::of_scores(&lone).interval, None);
        assert_eq!(WelchTest::of(&measured(&A, 0.01), &lone, 1), None);
    }

    #[test]
    fn seeds_that_tie_are_as_uncertain_as_their_games() {
        let test =
            |error| WelchTest::of(&measured(&[0.5; 3], error), &measured(&[0.25; 3], error), 1);
        assert!(test(0.2).unwrap().p > 0.1);
        assert!(test(0.02).unwrap().p < 0.001);
        let (low, high) = Estimate::of_scores(&measured(&[0.5; 3], 0.1))
            .interval
            .unwrap();
        assert!(low < 0.3 && high > 0.7);
    }

    #[test]
    fn a_score_between_measurements_lies_on_the_line_between_them() {
        let curve = [(100.0, 0.25), (300.0, 0.75), (400.0, 0.5)]
            .map(|(games, score)| (games, Measurement { score, error: 0.1 }));
        let scores = [100.0, 150.0, 300.0, 400.0].map(|games| score_at(&curve, games).score);
        assert_eq!(scores, [0.25, 0.375, 0.75, 0.5]);
    }

    /// How the runs of one config come out.
    #[derive(Debug)]
    struct Noise {
        /// The mean and the deviation, over seeds, of the chance to win a game.
        strength: f64,
        spread: f64,
        /// The pairs of games that measure a run.
        pairs: u64,
        /// Whether the two games of a pair always end alike, which is the noisiest case.
        is_paired: bool,
    }

    impl Noise {
        fn run(&self, stream: &mut Stream) -> Measurement {
            let chance = self.strength + self.spread * stream.normal();
            let mut tally = Tally::default();
            for pair in 0..self.pairs {
                let games = [(); 2].map(|()| 2 * u8::from(stream.uniform() < chance));
                tally.add(&PairResult {
                    half_points: [games[0], games[usize::from(!self.is_paired)]],
                    moves: [1, 1],
                    fingerprints: [2 * pair, 2 * pair + 1],
                    ..PairResult::default()
                });
            }
            Measurement::of(Share::of(&tally))
        }
    }

    /// How many of 1,000 comparisons find any difference among groups that are drawn from `runs`.
    fn false_alarms(runs: &[Measurement], group_count: usize, seeds: usize) -> usize {
        let pair_count = group_count * (group_count - 1) / 2;
        let finds_difference = |&trial: &u64| {
            let mut stream = Streams::new(2, 0, Purpose::Match).get(trial);
            let groups: Vec<Vec<Measurement>> = (0..group_count)
                .map(|_| (0..seeds).map(|_| runs[stream.below(runs.len())]).collect())
                .collect();
            schedule::round_robin(group_count)
                .filter_map(|[a, b]| WelchTest::of(&groups[a], &groups[b], pair_count))
                .any(|test| test.is_significant())
        };
        (0..1000).filter(finds_difference).count()
    }

    #[test]
    fn a_config_differs_from_itself_at_most_six_times_in_a_hundred() {
        let mut most = 0;
        // With few games, most seeds tie.
        for (strength, spread, pairs, is_paired) in [
            (0.5, 0.0, 1, true),
            (0.5, 0.0, 2, false),
            (0.1, 0.02, 10, false),
            (0.98, 0.01, 10, true),
            (0.6, 0.0, 100, false),
            (0.6, 0.05, 100, false),
            (0.5, 0.15, 100, false),
        ] {
            let noise = Noise {
                strength,
                spread,
                pairs,
                is_paired,
            };
            let mut stream = Streams::new(1, 0, Purpose::Match).get(0);
            let runs: Vec<Measurement> = (0..400).map(|_| noise.run(&mut stream)).collect();
            let shapes = [(2, 2), (2, 3), (2, 5), (2, 10), (3, 5)];
            let alarms = shapes.map(|(groups, seeds)| false_alarms(&runs, groups, seeds));
            println!("{noise:?}: {alarms:?} of 1000");
            most = alarms.into_iter().fold(most, usize::max);
        }
        // The low end shows that the test is not blind.
        assert!((30..=60).contains(&most), "{most} of 1000");
    }
}
