//! The results of a match or a tournament.

use super::{
    PairOrigin, PairResult, Pairing, Repeats,
    rating::{self, MeetingPoints, Rating},
    schedule,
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

/// The results of a contest. An opening counts once every meeting has played it, so that the table
/// is whole and fair wherever play stops.
pub(crate) struct CrossTable {
    meetings: Vec<[usize; 2]>,
    /// The results of each meeting's first player.
    tallies: Vec<Tally>,
    /// That player's half points in each pair so far, in the order of play.
    half_points: Vec<u8>,
    /// The results of an opening that some meetings have still to play.
    unfinished: Vec<PairResult>,
    repeats: Repeats,
}

impl CrossTable {
    /// An empty table. `is_repeatable` promises that an opening always gives the same games.
    pub(crate) fn new(meetings: &[[usize; 2]], is_repeatable: bool) -> Self {
        Self {
            meetings: meetings.to_vec(),
            tallies: vec![Tally::default(); meetings.len()],
            half_points: Vec::new(),
            unfinished: Vec::new(),
            repeats: Repeats::new(is_repeatable),
        }
    }

    /// How many pairs of games it has been given.
    pub(crate) fn pairs(&self) -> usize {
        self.half_points.len()
    }

    pub(crate) fn games(&self) -> u64 {
        2 * self.pairs() as u64
    }

    pub(crate) fn next_pairing(&self) -> Pairing {
        schedule::pairing(&self.meetings, self.pairs())
    }

    pub(super) fn add(&mut self, pair: &mut PairResult, origin: Option<PairOrigin>) {
        self.repeats.mark(self.next_pairing().players, origin, pair);
        self.half_points.push(pair.total());
        self.unfinished.push(pair.clone());
        if self.unfinished.len() == self.meetings.len() {
            for (tally, pair) in self.tallies.iter_mut().zip(self.unfinished.drain(..)) {
                tally.add(&pair);
            }
        }
    }

    pub(crate) fn games_per_meeting(&self) -> u64 {
        self.tallies.first().map_or(0, Tally::games)
    }

    /// The results of the first meeting, which in a match is the only one.
    pub(crate) fn first_tally(&self) -> &Tally {
        &self.tallies[0]
    }

    /// Every meeting's players, with the results of the first.
    pub(crate) fn tallies(&self) -> impl Iterator<Item = ([usize; 2], &Tally)> {
        self.meetings.iter().copied().zip(&self.tallies)
    }

    /// How `player` did against `opponent`, if they met.
    pub(crate) fn share(&self, player: usize, opponent: usize) -> Option<Share> {
        self.tallies().find_map(|(players, tally)| {
            if players == [opponent, player] {
                return Some(Share::of(tally).reversed());
            }
            (players == [player, opponent]).then(|| Share::of(tally))
        })
    }

    /// Each player's rating. At least one opening must have been played.
    pub(crate) fn ratings(&self) -> Vec<Rating> {
        let openings = self.half_points.chunks_exact(self.meetings.len());
        let meeting = |(index, (players, tally)): (usize, (_, &Tally))| MeetingPoints {
            players,
            half_points: openings.clone().map(|opening| opening[index]).collect(),
            distinct_pairs: tally.independent_pairs() as usize,
        };
        let meetings: Vec<MeetingPoints> = self.tallies().enumerate().map(meeting).collect();
        rating::rate(schedule::player_count(&self.meetings), &meetings)
    }
}
