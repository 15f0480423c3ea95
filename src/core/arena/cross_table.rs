//! The results of a match or a tournament, in which a repeated pair of games is no new evidence.

use super::{
    PairOrigin, PairResult, Pairing,
    rating::{self, MeetingPoints, Rating},
    schedule,
    tally::Tally,
};
use crate::core::random::mix;
use std::collections::HashMap;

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
            repeats: Repeats {
                is_repeatable,
                ..Repeats::default()
            },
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
        if let Some(mut origin) = origin {
            // Under Swap2, each game begins where its opener chose.
            if let [Some(first), Some(second)] = pair.swap2 {
                let both = |index: usize| mix(first.keys[index]) ^ second.keys[index];
                origin.key = both(0);
                origin.symmetric_key = both(1);
            }
            self.repeats.mark(self.next_pairing().players, origin, pair);
        }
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

/// Recognises pairs of games whose openings are mirror images of one another. A player breaks ties
/// by the order of the moves, so the games differ, though the opening has asked nothing new.
///
/// All the images of an opening count for as much as the one with the most different pairs. Each
/// image's first pair is taken for the same pair, and so is each image's second, and so on.
#[derive(Default)]
struct Repeats {
    /// Whether an opening always gives the same games, so that no image has a second pair.
    is_repeatable: bool,
    /// By meeting and pair: how many different pairs its image had before it.
    places: HashMap<u64, u64>,
    /// By meeting and image: how many different pairs it has had.
    counts: HashMap<u64, u64>,
    /// By meeting, opening and place: the first pair to be played.
    originals: HashMap<u64, [u64; 2]>,
}

impl Repeats {
    /// Gives a pair the fingerprints of the earlier one that it repeats, if there is one.
    fn mark(&mut self, players: [usize; 2], origin: PairOrigin, pair: &mut PairResult) {
        // Games that are expected to hold a random move are new evidence, wherever they begin.
        if origin.random_share * pair.total_moves() as f64 >= 1.0 {
            return;
        }
        let in_meeting = |words: &[u64]| {
            let players = players.map(|player| player as u64);
            let words = players.iter().chain(words);
            words.fold(0, |hash, &word| mix(hash ^ word))
        };

        let mut place = 0;
        if !self.is_repeatable {
            let count = self.counts.entry(in_meeting(&[origin.key])).or_default();
            let known = self.places.entry(in_meeting(&pair.fingerprints));
            place = *known.or_insert(*count);
            *count = (*count).max(place + 1);
        }
        let original = self
            .originals
            .entry(in_meeting(&[origin.symmetric_key, place]));
        pair.fingerprints = *original.or_insert(pair.fingerprints);
    }
}

#[cfg(test)]
mod tests {
    use super::{super::tally::tests::pair, *};

    /// How many pairs count, of those given as an image of one opening and a pair's number.
    fn counted(random_share: f64, pairs: &[(u64, u64)]) -> f64 {
        let mut repeats = Repeats::default();
        let mut tally = Tally::default();
        for &(key, id) in pairs {
            let origin = PairOrigin {
                key,
                symmetric_key: 0,
                random_share,
            };
            let mut pair = pair([2, 0], id);
            repeats.mark([0, 1], origin, &mut pair);
            tally.add(&pair);
        }
        tally.independent_pairs()
    }

    #[test]
    fn the_images_of_an_opening_count_for_as_much_as_one_of_them() {
        let once_each = [(1, 10), (2, 20), (3, 30)];
        assert_eq!(counted(0.0, &once_each.repeat(2)), 1.0);
        assert_eq!(counted(0.01, &once_each), 1.0);
        assert_eq!(counted(0.5, &once_each), 3.0);
        // On a clock, one image may give several pairs.
        assert_eq!(counted(0.0, &[(1, 10), (2, 20), (2, 21), (1, 11)]), 2.0);
    }
}
