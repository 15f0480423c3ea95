//! Turns rows of metrics into the series that charts show: one quantity by generation.

use crate::core::{config::Config, store::Metrics};
use std::collections::BTreeMap;

/// A chart draws at most this many points of a series.
pub(crate) const MAX_POINTS: usize = 200;
/// No real diversity or game length comes near this.
const MAX_VALUE: f64 = 1e9;

/// A value at one generation, with the band that is drawn around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ChartPoint {
    /// It may be fractional, since a point can be the mean of several.
    pub generation: f64,
    /// The tournament games until then.
    pub games: f64,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl ChartPoint {
    /// A value with no band.
    pub(crate) fn exact(generation: u32, value: f64) -> Self {
        Self {
            generation: generation.into(),
            games: 0.0,
            value,
            low: value,
            high: value,
        }
    }
}

/// A part of the metrics that has a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    /// The best genome's score against the measured opponent, with its 95% interval.
    Score,
    Diversity,
    GameLength,
}

impl Quantity {
    pub(crate) const ALL: [Self; 3] = [Self::Score, Self::Diversity, Self::GameLength];

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Score => "Score",
            Self::Diversity => "Diversity",
            Self::GameLength => "Game length",
        }
    }

    /// This quantity in one row, unless it was not measured or is out of range.
    pub(crate) fn point(self, row: &Metrics) -> Option<ChartPoint> {
        let ([value, low, high], limit) = match self {
            Self::Score => ([row.score?, row.score_low?, row.score_high?], 1.0),
            Self::Diversity => ([row.diversity; 3], MAX_VALUE),
            Self::GameLength => ([row.mean_game_length; 3], MAX_VALUE),
        };
        // Rows come from a text file that anything may have edited.
        let is_in_range = |number: &f64| (0.0..=limit).contains(number);
        let is_valid = [value, low, high].iter().all(is_in_range);
        is_valid.then_some(ChartPoint {
            generation: row.generation.into(),
            games: row.total_games as f64,
            value,
            low,
            high,
        })
    }

    /// The generations, in order, after which this quantity was measured on other terms.
    pub(crate) fn cuts(self, config: &Config) -> Vec<u32> {
        let changes = config.changes.iter();
        changes
            .filter(|change| self == Self::Score && Config::affects_measure(&change.key))
            .map(|change| change.generation)
            .collect()
    }
}

/// The series as it is drawn: cut after each of these generations, and with few points in each part.
pub(crate) fn parts(points: &[ChartPoint], cuts: &[u32]) -> Vec<Vec<ChartPoint>> {
    let cuts_before =
        |point: &ChartPoint| cuts.partition_point(|&cut| f64::from(cut) < point.generation);
    let parts = points.chunk_by(|left, right| cuts_before(left) == cuts_before(right));
    parts.map(downsample).collect()
}

/// Averages neighbours until at most [`MAX_POINTS`] are left. The two ends stay as they are.
fn downsample(points: &[ChartPoint]) -> Vec<ChartPoint> {
    let [first, middle @ .., last] = points else {
        return points.to_vec();
    };
    let bucket_size = middle.len().div_ceil(MAX_POINTS - 2).max(1);

    let mut kept = vec![*first];
    kept.extend(middle.chunks(bucket_size).map(average));
    kept.push(*last);
    kept
}

fn average(points: &[ChartPoint]) -> ChartPoint {
    let count = points.len() as f64;
    let mean = |field: fn(&ChartPoint) -> f64| points.iter().map(field).sum::<f64>() / count;
    ChartPoint {
        generation: mean(|point| point.generation),
        games: mean(|point| point.games),
        value: mean(|point| point.value),
        low: mean(|point| point.low),
        high: mean(|point| point.high),
    }
}

/// The mean, lowest and highest value of the runs that reached each generation.
pub(crate) fn mean_and_range(runs: &[Vec<ChartPoint>]) -> Vec<ChartPoint> {
    let mut by_generation: BTreeMap<u32, Vec<ChartPoint>> = BTreeMap::new();
    for point in runs.iter().flatten() {
        let points = by_generation.entry(point.generation as u32).or_default();
        points.push(*point);
    }

    let combine = |points: Vec<ChartPoint>| {
        let values = || points.iter().map(|point| point.value);
        ChartPoint {
            low: values().fold(f64::INFINITY, f64::min),
            high: values().fold(f64::NEG_INFINITY, f64::max),
            ..average(&points)
        }
    };
    by_generation.into_values().map(combine).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flat_series(count: u32, value: f64) -> Vec<ChartPoint> {
        let point = |generation| ChartPoint::exact(generation, value);
        (1..=count).map(point).collect()
    }

    #[test]
    fn downsampling_bounds_the_points_and_keeps_the_ends() {
        for count in [0, 1, 2, 200, 201, 1_000_000] {
            let all = flat_series(count, 0.5);
            let kept = downsample(&all);

            assert!(kept.len() <= MAX_POINTS);
            if all.len() <= MAX_POINTS {
                assert_eq!(kept, all);
            }
            assert_eq!(kept.first(), all.first());
            assert_eq!(kept.last(), all.last());
        }
    }

    #[test]
    fn a_shorter_run_counts_only_as_far_as_it_went() {
        let combined = mean_and_range(&[flat_series(1, 0.25), flat_series(2, 0.75)]);

        let both_runs = ChartPoint {
            generation: 1.0,
            games: 0.0,
            value: 0.5,
            low: 0.25,
            high: 0.75,
        };
        assert_eq!(combined[0], both_runs);
        assert_eq!(combined[1], flat_series(2, 0.75)[1]);
    }
}
