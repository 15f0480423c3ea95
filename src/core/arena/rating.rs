//! Maximum-likelihood Elo ratings from a round-robin, with bootstrap intervals.

use crate::core::random::{Purpose, Streams};
use ndarray::Array2;
use rand::RngExt;
use rayon::prelude::*;

const RESAMPLES: u64 = 400;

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

/// Rates `count` players. The intervals resample whole openings, so they respect the pairing.
pub(crate) fn rate(count: usize, meetings: &[Meeting]) -> Vec<Rating> {
    let openings = meetings
        .iter()
        .map(|meeting| meeting.half_points.len())
        .min()
        .unwrap_or(0);
    let resample = |index| {
        let mut stream = Streams::new(0, 0, Purpose::Schedule).get(index);
        // One more opening, which goes either way in each meeting, keeps a sweep from reading as certainty.
        let drawn: Vec<usize> = (0..openings)
            .map(|_| stream.random_range(0..=openings))
            .collect();
        let mut resampled = |meeting: &Meeting| {
            let upset = 4 * u8::from(stream.random_bool(0.5));
            drawn
                .iter()
                .map(|&opening| f64::from(*meeting.half_points.get(opening).unwrap_or(&upset)))
                .sum()
        };
        fit(count, meetings, &mut resampled, openings)
    };
    let resamples: Vec<Vec<f64>> = (0..RESAMPLES).into_par_iter().map(resample).collect();
    let mut all = |meeting: &Meeting| {
        meeting.half_points[..openings]
            .iter()
            .map(|&points| f64::from(points))
            .sum()
    };
    let rating = |(player, elo): (usize, f64)| {
        let mut elos: Vec<f64> = resamples.iter().map(|elos| elos[player]).collect();
        elos.sort_by(f64::total_cmp);
        let tail = elos.len() / 40;
        Rating {
            elo,
            low: elos[tail].min(elo),
            high: elos[elos.len() - 1 - tail].max(elo),
        }
    };
    fit(count, meetings, &mut all, openings)
        .into_iter()
        .enumerate()
        .map(rating)
        .collect()
}

/// Fits the Bradley-Terry model by Newman's iteration. One added draw in each meeting keeps the
/// rating of a player who won or lost everything finite.
fn fit(
    count: usize,
    meetings: &[Meeting],
    half_points: &mut dyn FnMut(&Meeting) -> f64,
    openings: usize,
) -> Vec<f64> {
    let mut points = Array2::<f64>::zeros((count, count));
    for meeting in meetings {
        let ([a, b], won) = (meeting.players, half_points(meeting) / 2.0);
        points[(a, b)] += won + 0.5;
        points[(b, a)] += 2.0 * openings as f64 - won + 0.5;
    }
    let mut strengths = vec![1.0; count];
    for _ in 0..10_000 {
        let mut largest_change: f64 = 0.0;
        for a in 0..count {
            let sum = |term: &dyn Fn(usize) -> f64| {
                (0..count)
                    .map(|b| term(b) / (strengths[a] + strengths[b]))
                    .sum::<f64>()
            };
            let strength = sum(&|b| points[(a, b)] * strengths[b]) / sum(&|b| points[(b, a)]);
            largest_change = largest_change.max((strength / strengths[a] - 1.0).abs());
            strengths[a] = strength;
        }
        if largest_change < 1e-7 {
            break;
        }
    }
    let elos: Vec<f64> = strengths
        .iter()
        .map(|&strength| 400.0 * libm::log10(strength))
        .collect();
    let mean = elos.iter().sum::<f64>() / count as f64;
    elos.iter().map(|elo| elo - mean).collect()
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
        let winner = rate(
            2,
            &[Meeting {
                players: [0, 1],
                half_points: vec![4; 10],
            }],
        )[0];
        assert_eq!(winner.elo.round(), 323.0);
        assert!(winner.low < winner.elo - 50.0);
    }
}
