//! Intervals and tests for the means of a few runs.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance of a false result that every interval and test here allows.
pub(super) const ALPHA: f64 = 0.05;

/// A mean, with its 95% interval if there are two values or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub mean: f64,
    pub interval: Option<(f64, f64)>,
}

/// How far one group's mean is above another's, allowing for the number of pairs that are tested.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Test {
    pub low: f64,
    pub high: f64,
    pub p: f64,
    /// The p-value that this pair would have if it were the only one.
    pub p_uncorrected: f64,
}

impl Estimate {
    /// Student's interval, mean ± t × s / √n, cut to the range of a score.
    pub(super) fn of_scores(scores: &[f64]) -> Self {
        let mean = mean(scores);
        let interval = variance_of_mean(scores).and_then(|variance| {
            let t = students_t(scores.len() as f64 - 1.0)?.inverse_cdf(1.0 - ALPHA / 2.0);
            let radius = t * variance.sqrt();
            Some(((mean - radius).max(0.0), (mean + radius).min(1.0)))
        });
        Self { mean, interval }
    }
}

impl Test {
    /// Welch's t-test, which lets the groups differ in size and in spread. It needs two values in
    /// each. With v = s² / n for each group:
    ///
    /// ```text
    /// t       = (mean a - mean b) / sqrt(va + vb)
    /// freedom = (va + vb)² / (va² / (na - 1) + vb² / (nb - 1))
    /// ```
    ///
    /// Bonferroni's correction gives each of the `pair_count` tests an equal share of [`ALPHA`]. So
    /// the interval leaves out zero exactly when `p` is below it.
    pub(super) fn welch(a: &[f64], b: &[f64], pair_count: usize) -> Option<Self> {
        let difference = mean(a) - mean(b);
        let variance_a = variance_of_mean(a)?;
        let variance_b = variance_of_mean(b)?;
        let variance = variance_a + variance_b;
        let corrected = |radius: f64, p: f64| Self {
            low: difference - radius,
            high: difference + radius,
            p: (p * pair_count as f64).min(1.0),
            p_uncorrected: p,
        };
        if variance == 0.0 {
            return Some(corrected(0.0, if difference == 0.0 { 1.0 } else { 0.0 }));
        }

        let share = |own: f64, count: usize| (own / variance).powi(2) / (count as f64 - 1.0);
        let freedom = 1.0 / (share(variance_a, a.len()) + share(variance_b, b.len()));
        let distribution = students_t(freedom)?;
        let error = variance.sqrt();
        let t = distribution.inverse_cdf(1.0 - ALPHA / pair_count as f64 / 2.0);
        let p = 2.0 * distribution.sf(difference.abs() / error);
        Some(corrected(t * error, p))
    }

    pub(crate) fn is_significant(&self) -> bool {
        self.p < ALPHA
    }
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample variance over the number of values, which is the square of the standard error.
fn variance_of_mean(values: &[f64]) -> Option<f64> {
    let count = values.len() as f64;
    let mean = mean(values);
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (values.len() > 1).then(|| squares / (count - 1.0) / count)
}

fn students_t(freedom: f64) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, freedom).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::{Purpose, Streams};

    const A: [f64; 5] = [0.66, 0.69, 0.66, 0.56, 0.62];
    const B: [f64; 4] = [0.56, 0.60, 0.61, 0.37];

    fn assert_close<const N: usize>(found: [f64; N], expected: [f64; N]) {
        let is_close = |(found, expected): (&f64, f64)| (found - expected).abs() < 1e-8;
        assert!(found.iter().zip(expected).all(is_close), "{found:?}");
    }

    /// The expected values are SciPy's: `ttest_1samp`, and `ttest_ind` with `equal_var=False`.
    #[test]
    fn the_figures_are_scipys() {
        let (low, high) = Estimate::of_scores(&A).interval.unwrap();
        assert_close([low, high], [0.5756689620, 0.7003310380]);

        let figures = |test: Option<Test>| test.map(|test| [test.low, test.high, test.p]).unwrap();
        assert_close(
            figures(Test::welch(&A, &B, 1)),
            [-0.0652547092, 0.2712547092, 0.1638892685],
        );
        assert_close(
            figures(Test::welch(&A, &B, 3)),
            [-0.1374541638, 0.3434541638, 0.4916678054],
        );
        assert_close(
            figures(Test::welch(&A[..2], &B[..2], 190)),
            [-1.9312173518, 2.1212173518, 1.0],
        );
    }

    #[test]
    fn one_run_has_no_interval_and_equal_runs_have_no_spread() {
        assert_eq!(Estimate::of_scores(&[0.5]).interval, None);
        assert_eq!(Test::welch(&A, &[0.5], 1), None);
        assert_eq!(Test::welch(&[0.0; 3], &[0.0; 2], 1).unwrap().p, 1.0);
    }

    /// How many of 200 comparisons among equal groups of five runs find any difference.
    fn false_alarms(group_count: usize) -> usize {
        let pair_count = group_count * (group_count - 1) / 2;
        let finds_difference = |&trial: &u64| {
            let mut stream = Streams::new(1, 0, Purpose::Match).get(trial);
            let groups: Vec<[f64; 5]> = (0..group_count)
                .map(|_| [(); 5].map(|()| 0.6 + 0.05 * stream.normal()))
                .collect();
            crate::core::arena::schedule::round_robin(group_count)
                .filter_map(|[a, b]| Test::welch(&groups[a], &groups[b], pair_count))
                .any(|test| test.is_significant())
        };
        (0..200).filter(finds_difference).count()
    }

    #[test]
    fn a_setting_differs_from_itself_about_one_time_in_twenty() {
        for group_count in [2, 3, 5] {
            let alarms = false_alarms(group_count);
            println!("{group_count} groups: {alarms} of 200");
            assert!((4..=18).contains(&alarms), "{alarms} of 200");
        }
    }
}
