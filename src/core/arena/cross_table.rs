//! The results of a round-robin.

use super::{
    rating::{self, Meeting, Rating},
    result::PairResult,
    schedule,
    tally::Tally,
};
use crate::core::random::mix;
use std::collections::HashSet;

/// One player's share of the points against another, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Share {
    pub score: f64,
    pub low: f64,
    pub high: f64,
}

impl Share {
    pub(crate) fn of(tally: &Tally) -> Self {
        let (low, high) = tally.interval();
        Self {
            score: tally.score(),
            low,
            high,
        }
    }

    pub(crate) fn is_clear_win(self) -> bool {
        self.low > 0.5
    }

    pub(crate) fn is_clear_loss(self) -> bool {
        self.high < 0.5
    }

    /// The other player's share.
    fn reversed(self) -> Self {
        Self {
            score: 1.0 - self.score,
            low: 1.0 - self.high,
            high: 1.0 - self.low,
        }
    }
}

/// The results of a round-robin in which every meeting has played equally many games.
pub(crate) struct CrossTable {
    players: usize,
    /// Without repeated openings, which are no new evidence for a rating.
    meetings: Vec<Meeting>,
    tallies: Vec<Tally>,
    distinct_openings: HashSet<u64>,
}

impl CrossTable {
    pub(super) fn new(players: usize) -> Self {
        let meeting = |players| Meeting {
            players,
            half_points: Vec::new(),
        };
        let meetings: Vec<Meeting> = schedule::round_robin(players).map(meeting).collect();
        Self {
            players,
            tallies: vec![Tally::default(); meetings.len()],
            meetings,
            distinct_openings: HashSet::new(),
        }
    }

    /// Adds one opening's result in every meeting.
    pub(super) fn add_opening(&mut self, results: &[PairResult]) {
        let games = results.iter().flat_map(|result| result.fingerprints);
        let fingerprint = games.fold(0, |so_far, game| mix(so_far) ^ game);
        if self.distinct_openings.insert(fingerprint) {
            for (meeting, result) in self.meetings.iter_mut().zip(results) {
                meeting.half_points.push(result.total());
            }
        }
        for (tally, result) in self.tallies.iter_mut().zip(results) {
            tally.add(result);
        }
    }

    pub(crate) fn games_per_meeting(&self) -> u64 {
        self.tallies.first().map_or(0, Tally::games)
    }

    pub(crate) fn distinct_openings(&self) -> u64 {
        self.distinct_openings.len() as u64
    }

    /// Every two players, with the results of the first.
    pub(crate) fn tallies(&self) -> impl Iterator<Item = ([usize; 2], &Tally)> {
        self.meetings
            .iter()
            .map(|meeting| meeting.players)
            .zip(&self.tallies)
    }

    /// How `player` did against `opponent`, unless they are the same.
    pub(crate) fn share(&self, player: usize, opponent: usize) -> Option<Share> {
        let in_order = [player.min(opponent), player.max(opponent)];
        let (_, tally) = self.tallies().find(|(players, _)| *players == in_order)?;
        let share = Share::of(tally);
        Some(if player < opponent {
            share
        } else {
            share.reversed()
        })
    }

    pub(crate) fn ratings(&self) -> Vec<Rating> {
        rating::rate(self.players, &self.meetings)
    }
}
