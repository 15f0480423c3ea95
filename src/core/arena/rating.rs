//! Maximum-likelihood Elo ratings from a round-robin, with bootstrap intervals.

use crate::core::random::{Purpose, Streams};
use ndarray::Array2;
use rand::RngExt;
use rayon::prelude::*;

const RESAMPLES: u64 = 400;
/// One resample in this many, or 2.5%, lies beyond each end of the interval.
const TAIL_DIVISOR: usize = 40;
const MAX_ITERATIONS: usize = 10_000;
/// The fit ends once no strength changes by this fraction.
const TOLERANCE: f64 = 1e-7;

/// A's half points in each pair of games against B. Every meeting plays the same openings.
#[derive(Clone, Debug)]
pub(crate) struct Meeting {
    pub players: [usize; 2],
    pub half_points: Vec<u8>,
}

/// An Elo rating relative to the field's mean, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

/// Rates `count` players. The intervals are a percentile bootstrap: the ratings are fitted again to
/// many resamples of the results, and the middle 95% are kept.
pub(crate) fn rate(count: usize, meetings: &[Meeting]) -> Vec<Rating> {
    let openings = meetings
        .iter()
        .map(|meeting| meeting.half_points.len())
        .min()
        .unwrap_or(0);
    let total = |meeting: &Meeting| {
        meeting.half_points[..openings]
            .iter()
            .map(|&points| f64::from(points))
            .sum()
    };
    let totals: Vec<f64> = meetings.iter().map(total).collect();
    let elos = fit(count, meetings, &totals, openings);

    let refit = |index| {
        let totals = resample(meetings, openings, index);
        fit(count, meetings, &totals, openings)
    };
    let resamples: Vec<Vec<f64>> = (0..RESAMPLES).into_par_iter().map(refit).collect();

    let mut ratings = Vec::new();
    for (player, elo) in elos.into_iter().enumerate() {
        let mut sorted: Vec<f64> = resamples.iter().map(|elos| elos[player]).collect();
        sorted.sort_by(f64::total_cmp);
        let tail = sorted.len() / TAIL_DIVISOR;
        ratings.push(Rating {
            elo,
            low: sorted[tail].min(elo),
            high: sorted[sorted.len() - 1 - tail].max(elo),
        });
    }
    ratings
}

/// A's half points in each meeting, over openings drawn with replacement. Every meeting gets the
/// same draw of whole openings, because results from one opening are not independent.
fn resample(meetings: &[Meeting], openings: usize, index: u64) -> Vec<f64> {
    let mut stream = Streams::new(0, 0, Purpose::Schedule).get(index);
    // The draw includes one imaginary opening, which goes either way in each meeting. It keeps a
    // clean sweep from reading as certainty.
    let drawn: Vec<usize> = (0..openings)
        .map(|_| stream.random_range(0..=openings))
        .collect();

    let mut totals = Vec::new();
    for meeting in meetings {
        let imaginary = 4 * u8::from(stream.random_bool(0.5));
        let half_points =
            |&opening: &usize| *meeting.half_points.get(opening).unwrap_or(&imaginary);
        totals.push(drawn.iter().map(half_points).map(f64::from).sum());
    }
    totals
}

/// The Elo ratings, with a mean of 0, that best explain A's half points in each meeting. A rating
/// is `400 * log10(strength)`. One added draw in each meeting keeps it finite for a player who won
/// or lost everything.
fn fit(count: usize, meetings: &[Meeting], half_points: &[f64], openings: usize) -> Vec<f64> {
    let mut points = Array2::<f64>::zeros((count, count));
    for (meeting, half_points) in meetings.iter().zip(half_points) {
        let [a, b] = meeting.players;
        let won = half_points / 2.0;
        points[(a, b)] += won + 0.5;
        points[(b, a)] += 2.0 * openings as f64 - won + 0.5;
    }

    let elos: Vec<f64> = strengths(&points)
        .into_iter()
        .map(|strength| 400.0 * libm::log10(strength))
        .collect();
    let mean = elos.iter().sum::<f64>() / count as f64;
    elos.iter().map(|elo| elo - mean).collect()
}

/// Fits the Bradley-Terry model, in which `a` scores `s[a] / (s[a] + s[b])` against `b`, by
/// Newman's iteration. With `points[a, b]` won by `a` from `b`, and sums over `b`:
///
/// ```text
/// s[a] = sum(points[a, b] * s[b] / (s[a] + s[b])) / sum(points[b, a] / (s[a] + s[b]))
/// ```
fn strengths(points: &Array2<f64>) -> Vec<f64> {
    let count = points.nrows();
    let mut strengths = vec![1.0; count];
    for _ in 0..MAX_ITERATIONS {
        let mut largest_change: f64 = 0.0;
        for a in 0..count {
            let mut won = 0.0;
            let mut lost = 0.0;
            for b in 0..count {
                let combined = strengths[a] + strengths[b];
                won += points[(a, b)] * strengths[b] / combined;
                lost += points[(b, a)] / combined;
            }
            let strength: f64 = won / lost;
            largest_change = largest_change.max((strength / strengths[a] - 1.0).abs());
            strengths[a] = strength;
        }
        if largest_change < TOLERANCE {
            break;
        }
    }
    strengths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_strengths_are_recovered() {
        let truth = [200.0, 0.0, -200.0];
        let mut stream = Streams::new(1, 0, Purpose::Match).get(0);
        let meetings = [[0, 1], [0, 2], [1, 2]].map(|[a, b]| {
            let chance = 1.0 / (1.0 + 10f64.powf((truth[b] - truth[a]) / 400.0));
            let mut game = || 2 * u8::from(stream.random_bool(chance));
            Meeting {
                players: [a, b],
                half_points: (0..2000).map(|_| game() + game()).collect(),
            }
        });
        for (rating, truth) in rate(3, &meetings).iter().zip(truth) {
            assert!(
                (rating.elo - truth).abs() < 10.0
                    && (5.0..20.0).contains(&(rating.high - rating.low)),
                "{rating:?}"
            );
        }
    }

    #[test]
    fn a_clean_sweep_has_a_finite_rating_and_an_interval() {
        let sweep = Meeting {
            players: [0, 1],
            half_points: vec![4; 10],
        };
        let winner = rate(2, &[sweep])[0];
        assert_eq!(winner.elo.round(), 323.0);
        assert!(winner.low < winner.elo - 50.0);
    }
}
