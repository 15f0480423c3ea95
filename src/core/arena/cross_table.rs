//! The results of a tournament.

use super::{
    rating::{self, Meeting, Rating},
    result::PairResult,
    tally::Tally,
};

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
    pub(crate) fn reversed(self) -> Self {
        Self {
            score: 1.0 - self.score,
            low: 1.0 - self.high,
            high: 1.0 - self.low,
        }
    }
}

/// The results of a tournament in which every meeting has played equally many games.
pub(crate) struct CrossTable {
    players: usize,
    meetings: Vec<Meeting>,
    tallies: Vec<Tally>,
    /// The results of an opening that some meetings have still to play.
    unfinished: Vec<PairResult>,
}

impl CrossTable {
    pub(crate) fn new(players: usize, meetings: &[[usize; 2]]) -> Self {
        let meeting = |&players| Meeting {
            players,
            half_points: Vec::new(),
            distinct_pairs: 0,
        };
        Self {
            players,
            meetings: meetings.iter().map(meeting).collect(),
            tallies: vec![Tally::default(); meetings.len()],
            unfinished: Vec::new(),
        }
    }

    /// Adds the next result, in the order of the meetings for each opening. An opening counts once
    /// every meeting has played it, so that the table is whole and fair wherever play stops.
    pub(crate) fn add(&mut self, result: PairResult) {
        self.unfinished.push(result);
        if self.unfinished.len() < self.meetings.len() {
            return;
        }
        let meetings = self.meetings.iter_mut().zip(&mut self.tallies);
        for ((meeting, tally), result) in meetings.zip(self.unfinished.drain(..)) {
            tally.add(&result);
            meeting.half_points.push(result.total());
            meeting.distinct_pairs = tally.independent_pairs() as usize;
        }
    }

    pub(crate) fn games_per_meeting(&self) -> u64 {
        self.tallies.first().map_or(0, Tally::games)
    }

    /// The number of different pairs of games in the meeting that has the fewest.
    pub(crate) fn fewest_distinct_pairs(&self) -> u64 {
        let counts = self.meetings.iter().map(|meeting| meeting.distinct_pairs);
        counts.min().unwrap_or(0) as u64
    }

    /// Every meeting's players, with the results of the first.
    pub(crate) fn tallies(&self) -> impl Iterator<Item = ([usize; 2], &Tally)> {
        self.meetings
            .iter()
            .map(|meeting| meeting.players)
            .zip(&self.tallies)
    }

    /// How `player` did against `opponent`, if they met.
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

    /// Each player's rating. At least one opening must have been played.
    pub(crate) fn ratings(&self) -> Vec<Rating> {
        rating::rate(self.players, &self.meetings)
    }
}
