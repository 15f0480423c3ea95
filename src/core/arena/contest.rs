//! A match between two contestants.

mod round_robin;

pub(crate) use round_robin::{CrossTable, Share};

use super::{Conditions, Contestant, Openings, PairResult, PlayedGame, Tally};
use crate::{
    ErrorKind, Result,
    core::{
        game::Game,
        random::{Purpose, Streams},
    },
};
use rayon::prelude::*;
use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

/// A match of seeded random openings, each played with both colours, on all of rayon's threads.
/// Its openings are ones that no training run draws.
#[derive(Clone)]
pub struct Match<G: Game> {
    conditions: Conditions<G>,
    pairs: u64,
    seed: u64,
}

impl<G: Game> Match<G> {
    /// 1,000 games from `start` after four random moves, with seed 1.
    pub fn new(start: G) -> Self {
        Self::under(Conditions {
            start,
            openings: Openings::Random { plies: 4 },
            epsilon: 0.0,
        })
    }

    pub(crate) fn under(conditions: Conditions<G>) -> Self {
        Self {
            conditions,
            pairs: 500,
            seed: 1,
        }
    }

    /// Sets the number of games, rounded up to whole pairs.
    pub fn games(self, games: u64) -> Self {
        Self {
            pairs: games.div_ceil(2),
            ..self
        }
    }

    /// Sets the seed of the openings and of any random moves.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how many random moves open each game.
    pub fn opening_plies(mut self, plies: usize) -> Self {
        self.conditions.openings = Openings::Random { plies };
        self
    }

    /// Plays the match and returns `a`'s results.
    pub fn play(&self, a: &Contestant<G>, b: &Contestant<G>) -> Result<Tally> {
        self.play_watched([a, b], &mut |_, _| ControlFlow::Continue(()))
    }

    /// Shows `watch` each pair in order, with the tally so far, until it breaks. Where the match
    /// stops therefore does not depend on the number of threads.
    pub(crate) fn play_watched(
        &self,
        contestants: [&Contestant<G>; 2],
        watch: &mut Watcher<'_, G>,
    ) -> Result<Tally> {
        const BATCH_TIME: Duration = Duration::from_millis(250);
        let streams = Streams::new(self.seed, 0, Purpose::Match);
        let (mut tally, mut next, mut batch) =
            (Tally::default(), 0, 2 * rayon::current_num_threads() as u64);
        while next < self.pairs {
            let (began, end) = (Instant::now(), self.pairs.min(next + batch));
            let play = |number| self.conditions.play_pair(contestants, streams, number);
            for games in (next..end).into_par_iter().map(play).collect::<Vec<_>>() {
                let games = match games {
                    Err(error) if error.kind() == ErrorKind::Interrupted && tally.games() > 0 => {
                        return Ok(tally);
                    }
                    games => games?,
                };
                tally.add(&PairResult::new(&games));
                if watch(&games, &tally).is_break() {
                    return Ok(tally);
                }
            }
            next = end;
            batch *= if began.elapsed() < BATCH_TIME { 2 } else { 1 };
        }
        Ok(tally)
    }
}

type Watcher<'a, G> =
    dyn FnMut(&[PlayedGame<<G as Game>::Move>; 2], &Tally) -> ControlFlow<()> + 'a;
