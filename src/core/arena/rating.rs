//! Maximum-likelihood Elo ratings from a tournament, with bootstrap intervals.
//!
//! A player who won or lost every game has no finite rating, and fitting one anyway would drag the
//! mean, and with it everyone else. So the players are first split into groups within which points
//! went both ways. The largest group is rated by its own games alone, and sets the zero. Any other
//! lies wholly above or below it, and gets a bound.

use crate::core::{
    parallel,
    random::{Purpose, Streams},
};
use ndarray::Array2;
use rand::RngExt;
use std::cmp::Reverse;

const RESAMPLES: u64 = 400;
/// One resample in this many, or 2.5%, lies beyond each end of the interval.
const TAIL_DIVISOR: usize = 40;
const MAX_ITERATIONS: usize = 10_000;
/// The fit ends once no strength changes by this fraction.
const TOLERANCE: f64 = 1e-9;
/// A bound is sought within this many Elo of zero, to within a millionth.
const FARTHEST_BOUND: f64 = 1e5;
const BISECTIONS: usize = 40;

/// A's half points in each pair of games against B. Every meeting plays the same openings, and
/// there is at least one.
#[derive(Clone, Debug)]
pub(crate) struct MeetingPoints {
    pub players: [usize; 2],
    pub half_points: Vec<u8>,
    /// How many of the pairs differ. A repeat counts in the score, but is no new evidence.
    pub distinct_pairs: usize,
}

/// An Elo rating with its 95% interval. After a clean sweep one end is infinite, and `elo` is only
/// the rating at which such a sweep is as likely as not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rating {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

impl MeetingPoints {
    /// A's share of the points.
    fn share(&self) -> f64 {
        let total: f64 = self.half_points.iter().copied().map(f64::from).sum();
        total / (4 * self.half_points.len()) as f64
    }
}

/// Rates `count` players.
pub(crate) fn rate(count: usize, meetings: &[MeetingPoints]) -> Vec<Rating> {
    let leads = chains_of_points(count, meetings);
    let group_of = |player: usize| -> Vec<usize> {
        let is_linked = |&other: &usize| leads[(player, other)] && leads[(other, player)];
        (0..count).filter(is_linked).collect()
    };
    // Each group is listed once, at its first member.
    let is_first = |&player: &usize| group_of(player)[0] == player;
    let groups: Vec<Vec<usize>> = (0..count).filter(is_first).map(group_of).collect();

    let mut ratings = vec![Rating::default(); count];
    for group in &groups {
        for (&player, rating) in group.iter().zip(rate_group(group, meetings)) {
            ratings[player] = rating;
        }
    }

    // The other groups are placed outwards from the largest, each against those placed before.
    let Some(largest) = groups.iter().min_by_key(|group| Reverse(group.len())) else {
        return ratings;
    };
    for (direction, is_beyond) in [(-1.0, leads.t()), (1.0, leads.view())] {
        let is_this_way =
            |group: &&Vec<usize>| *group != largest && is_beyond[(group[0], largest[0])];
        let mut outwards: Vec<&Vec<usize>> = groups.iter().filter(is_this_way).collect();
        outwards.sort_unstable_by_key(|group| {
            let passed = (0..count).filter(|&other| is_beyond[(group[0], other)]);
            (passed.count(), Reverse(group.len()), group[0])
        });

        let mut placed = largest.clone();
        for group in outwards {
            place_group(group, direction, &placed, meetings, &mut ratings);
            placed.extend(group);
        }
    }
    ratings
}

/// Whether `a` took points from `b`, or from someone who did, and so on: Warshall's algorithm.
fn chains_of_points(count: usize, meetings: &[MeetingPoints]) -> Array2<bool> {
    let mut leads = Array2::from_shape_fn((count, count), |(a, b)| a == b);
    for meeting in meetings {
        let [a, b] = meeting.players;
        leads[(a, b)] = meeting.share() > 0.0;
        leads[(b, a)] = meeting.share() < 1.0;
    }
    for middle in 0..count {
        for a in 0..count {
            for b in 0..count {
                leads[(a, b)] = leads[(a, b)] || (leads[(a, middle)] && leads[(middle, b)]);
            }
        }
    }
    leads
}

/// Moves a group that swept the `placed` players (`direction` 1) or was swept by them (-1) to where
/// that sweep is as likely as not. Its bound is where the sweep has a chance of 2.5%, with a pair
/// of games as one sample.
fn place_group(
    group: &[usize],
    direction: f64,
    placed: &[usize],
    meetings: &[MeetingPoints],
    ratings: &mut [Rating],
) {
    let mut sweeps = Vec::new();
    for meeting in meetings {
        let [a, b] = meeting.players;
        for (member, opponent) in [(a, b), (b, a)] {
            if group.contains(&member) && placed.contains(&opponent) {
                let lead = direction * (ratings[member].elo - ratings[opponent].elo);
                sweeps.push((lead, meeting.distinct_pairs as f64));
            }
        }
    }
    let estimate = direction * shift_for_sweep(&sweeps, 2.0, 0.5);
    let bound = direction * shift_for_sweep(&sweeps, 1.0, 1.0 / TAIL_DIVISOR as f64);
    for &member in group {
        let elo = ratings[member].elo;
        let ends = [elo + bound, direction * f64::INFINITY];
        ratings[member] = Rating {
            elo: elo + estimate,
            low: ends[0].min(ends[1]),
            high: ends[0].max(ends[1]),
        };
    }
}

/// The Elo to add to each winner's lead for all the `(lead, pairs)` sweeps together to have this
/// chance, found by bisection.
fn shift_for_sweep(sweeps: &[(f64, f64)], samples_per_pair: f64, chance: f64) -> f64 {
    let log_chance = |shift: f64| -> f64 {
        let log_win = |lead: f64| -libm::log1p(libm::exp10(-(lead + shift) / 400.0));
        let log_sweep = |&(lead, pairs): &(f64, f64)| pairs * samples_per_pair * log_win(lead);
        sweeps.iter().map(log_sweep).sum()
    };
    let mut range = -FARTHEST_BOUND..FARTHEST_BOUND;
    for _ in 0..BISECTIONS {
        let middle = range.start.midpoint(range.end);
        if log_chance(middle) < libm::log(chance) {
            range.start = middle;
        } else {
            range.end = middle;
        }
    }
    range.start
}

/// Rates a group by the games within it. The intervals are a percentile bootstrap: the ratings are
/// fitted again to many resamples of the results, and the middle 95% are kept.
fn rate_group(group: &[usize], meetings: &[MeetingPoints]) -> Vec<Rating> {
    if group.len() == 1 {
        return vec![Rating::default()];
    }
    let place_of = |player| group.iter().position(|&member| member == player);
    let within_group = |meeting: &MeetingPoints| {
        let [a, b] = meeting.players;
        let players = [place_of(a)?, place_of(b)?];
        Some(MeetingPoints {
            players,
            ..meeting.clone()
        })
    };
    let mut meetings: Vec<MeetingPoints> = meetings.iter().filter_map(within_group).collect();
    // The order of play depends on the other players, and the resamples must not.
    meetings.sort_unstable_by_key(|meeting| meeting.players);

    let shares: Vec<f64> = meetings.iter().map(MeetingPoints::share).collect();
    let elos = fit(group.len(), &meetings, &shares);
    let refit = |index| fit(group.len(), &meetings, &resample(&meetings, index));
    let resamples = parallel::map(0..RESAMPLES, refit);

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

/// A's share of the points in each meeting, over openings drawn with replacement. A meeting gets
/// as many draws as it has distinct pairs, so repeats widen the interval. All meetings share the
/// same draws, because results from one opening are not independent.
fn resample(meetings: &[MeetingPoints], index: u64) -> Vec<f64> {
    let mut stream = Streams::new(0, 0, Purpose::Schedule).get(index);
    let most_draws = meetings.iter().map(|meeting| meeting.distinct_pairs).max();
    let draws: Vec<f64> = (0..most_draws.unwrap_or(0))
        .map(|_| stream.uniform())
        .collect();

    let mut shares = Vec::new();
    for meeting in meetings {
        // The draws reach one pair's worth past the real ones, to an imaginary pair that goes
        // either way. It keeps a run of equal results from reading as certainty.
        let imaginary = 4 * u8::from(stream.random_bool(0.5));
        let pairs = meeting.distinct_pairs as f64;
        let reach = meeting.half_points.len() as f64 * (pairs + 1.0) / pairs;
        let half_points = |draw: &f64| {
            let drawn = meeting.half_points.get((draw * reach) as usize);
            f64::from(*drawn.unwrap_or(&imaginary))
        };
        let total: f64 = draws[..meeting.distinct_pairs]
            .iter()
            .map(half_points)
            .sum();
        // One added drawn game keeps the fit finite when a resample is a clean sweep.
        shares.push((total + 1.0) / (4.0 * pairs + 2.0));
    }
    shares
}

/// The Elo ratings, with a mean of 0, that best explain A's share of the points in each meeting.
/// A rating is `400 * log10(strength)`.
fn fit(count: usize, meetings: &[MeetingPoints], shares: &[f64]) -> Vec<f64> {
    let mut points = Array2::<f64>::zeros((count, count));
    for (meeting, share) in meetings.iter().zip(shares) {
        let [a, b] = meeting.players;
        points[(a, b)] += share;
        points[(b, a)] += 1.0 - share;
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

    fn meeting(players: [usize; 2], half_points: Vec<u8>) -> MeetingPoints {
        MeetingPoints {
            players,
            distinct_pairs: half_points.len(),
            half_points,
        }
    }

    #[test]
    fn known_strengths_are_recovered() {
        let truth = [200.0, 0.0, -200.0];
        let mut stream = Streams::new(1, 0, Purpose::Match).get(0);
        let meetings = [[0, 1], [0, 2], [1, 2]].map(|[a, b]| {
            let chance = 1.0 / (1.0 + 10f64.powf((truth[b] - truth[a]) / 400.0));
            let mut game = || 2 * u8::from(stream.random_bool(chance));
            meeting([a, b], (0..2000).map(|_| game() + game()).collect())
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
    fn repeats_widen_the_interval_and_leave_the_estimate() {
        let all_differ = meeting([0, 1], [4, 2].repeat(200));
        let few_differ = MeetingPoints {
            distinct_pairs: 25,
            ..all_differ.clone()
        };
        let narrow = rate(2, &[all_differ])[0];
        let wide = rate(2, &[few_differ])[0];
        assert_eq!(wide.elo, narrow.elo);
        assert_eq!((2.0 * wide.elo).round(), 191.0);
        let ratio = (wide.high - wide.low) / (narrow.high - narrow.low);
        assert!((3.0..5.0).contains(&ratio), "{ratio}");
    }

    #[test]
    fn clean_sweeps_are_bounds_and_move_nobody_else() {
        // Player 0 wins every game, 3 beats only 4, and 1 and 2 share their points.
        let mut meetings = vec![meeting([1, 2], [4, 2, 1].repeat(10))];
        for a in 0..5 {
            let others = (a + 1..5).filter(|&b| [a, b] != [1, 2]);
            meetings.extend(others.map(|b| meeting([a, b], vec![4; 30])));
        }
        let ratings = rate(5, &meetings);
        let alone = rate(2, &[meeting([0, 1], [4, 2, 1].repeat(10))]);
        assert_eq!(ratings[1..3], alone[..]);
        assert!(ratings.is_sorted_by(|a, b| a.elo > b.elo), "{ratings:?}");
        assert!(ratings[0].high == f64::INFINITY && ratings[0].low > 300.0);
        assert!(ratings[3].low == f64::NEG_INFINITY && ratings[3].high < -300.0);
    }

    #[test]
    fn ten_lost_pairs_bound_the_loser_at_140_below() {
        // A score of 0.6915 wins ten times running with a chance of 2.5%.
        let loser = rate(2, &[meeting([0, 1], vec![4; 10])])[1];
        assert_eq!(loser.high.round(), -140.0);
        assert!(loser.elo < loser.high);
    }
}
