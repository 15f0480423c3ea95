//! A match between every two of several contestants, all on the same openings.

use super::Match;
use crate::{
    Result,
    core::{
        arena::{
            Contestant, PairResult, PlayedGame, Tally,
            rating::{self, Meeting, Rating},
            schedule,
        },
        game::Game,
        random::{Purpose, Streams, mix},
    },
};
use rayon::prelude::*;
use std::{
    collections::HashSet,
    ops::ControlFlow,
    time::{Duration, Instant},
};

/// One player's share of the points against another, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Share {
    pub score: f64,
    pub low: f64,
    pub high: f64,
}

impl Share {
    pub(crate) fn is_clear_win(self) -> bool {
        self.low > 0.5
    }

    pub(crate) fn is_clear_loss(self) -> bool {
        self.high < 0.5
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
    fn new(players: usize) -> Self {
        let meetings: Vec<Meeting> = schedule::round_robin(players)
            .map(|players| Meeting {
                players,
                half_points: Vec::new(),
            })
            .collect();
        Self {
            players,
            tallies: vec![Tally::default(); meetings.len()],
            meetings,
            distinct_openings: HashSet::new(),
        }
    }

    fn add_opening(&mut self, results: &[PairResult]) {
        let fingerprint = results
            .iter()
            .flat_map(|result| result.fingerprints)
            .fold(0, |all, game| mix(all) ^ game);
        if self.distinct_openings.insert(fingerprint) {
            self.meetings
                .iter_mut()
                .zip(results)
                .for_each(|(meeting, pair)| meeting.half_points.push(pair.total()));
        }
        self.tallies
            .iter_mut()
            .zip(results)
            .for_each(|(tally, pair)| tally.add(pair));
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
        let (_, tally) = self
            .tallies()
            .find(|(players, _)| *players == [player.min(opponent), player.max(opponent)])?;
        let (score, (low, high)) = (tally.score(), tally.interval());
        Some(match player < opponent {
            true => Share { score, low, high },
            false => Share {
                score: 1.0 - score,
                low: 1.0 - high,
                high: 1.0 - low,
            },
        })
    }

    pub(crate) fn ratings(&self) -> Vec<Rating> {
        rating::rate(self.players, &self.meetings)
    }
}

/// Sees the two players' numbers and their pair of games, in the first of which they sit in order.
type Watcher<'a, G> =
    dyn FnMut([usize; 2], &[PlayedGame<<G as Game>::Move>; 2]) -> ControlFlow<()> + 'a;

impl<G: Game> Match<G> {
    /// Plays this match between every two contestants. It goes opening by opening, so that the table
    /// is whole and fair wherever `watch` breaks.
    pub(crate) fn round_robin(
        &self,
        contestants: &[Contestant<G>],
        watch: &mut Watcher<'_, G>,
    ) -> Result<CrossTable> {
        const BATCH_TIME: Duration = Duration::from_millis(250);
        let streams = Streams::new(self.seed, 0, Purpose::Match);
        let meetings: Vec<[usize; 2]> = schedule::round_robin(contestants.len()).collect();
        let (mut table, mut opening) = (CrossTable::new(contestants.len()), Vec::new());
        let count = meetings.len() as u64;
        let play = |index: u64| {
            let players = meetings[(index % count) as usize];
            let games = self.conditions.play_pair(
                players.map(|player| &contestants[player]),
                streams,
                index / count,
            );
            games.map(|games| (players, games))
        };
        let (total, mut next, mut batch) = (
            self.pairs * count,
            0,
            2 * rayon::current_num_threads() as u64,
        );
        while next < total {
            let (began, end) = (Instant::now(), total.min(next + batch));
            for (players, games) in (next..end)
                .into_par_iter()
                .map(play)
                .collect::<Result<Vec<_>>>()?
            {
                opening.push(PairResult::new(&games));
                if opening.len() == meetings.len() {
                    table.add_opening(&std::mem::take(&mut opening));
                }
                if watch(players, &games).is_break() {
                    return Ok(table);
                }
            }
            next = end;
            batch *= if began.elapsed() < BATCH_TIME { 2 } else { 1 };
        }
        Ok(table)
    }
}
