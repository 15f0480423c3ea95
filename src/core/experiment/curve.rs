//! A group's strength against the games that it has played.

use super::{
    replicate::Replicate,
    statistics::{Estimate, Measurement},
};

/// More points than this add nothing to a figure.
const MOST_POINTS: usize = 60;

/// The mean score of a group's runs after so many tournament games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CurvePoint {
    pub games: f64,
    pub estimate: Estimate,
}

/// The runs' mean over the stretch of games that they all cover. Runs need not be measured after
/// the same numbers of games, so each is read off the straight lines between its measurements.
pub(super) fn of_runs(runs: &[Replicate]) -> Vec<CurvePoint> {
    let mut curves: Vec<Vec<(f64, Measurement)>> = runs.iter().map(measurements).collect();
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
        CurvePoint {
            games,
            estimate: Estimate::of_scores(&scores),
        }
    };
    places.into_iter().map(point).collect()
}

/// Each measured score, after the games played until then, in rising order of games.
fn measurements(run: &Replicate) -> Vec<(f64, Measurement)> {
    let mut points: Vec<(f64, Measurement)> = run
        .measurements()
        .map(|(row, share)| (row.total_games as f64, Measurement::of(share)))
        .collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_between_measurements_lies_on_the_line_between_them() {
        let curve = [(100.0, 0.25), (300.0, 0.75), (400.0, 0.5)]
            .map(|(games, score)| (games, Measurement { score, error: 0.1 }));
        let scores = [100.0, 150.0, 300.0, 400.0].map(|games| score_at(&curve, games).score);
        assert_eq!(scores, [0.25, 0.375, 0.75, 0.5]);
    }
}
