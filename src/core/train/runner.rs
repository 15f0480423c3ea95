//! Where a batch of games is played.

use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{Conditions, Contestant, PairResult},
        game::Game,
        random::Streams,
        search::{DynModel, Settings},
    },
};
use rayon::prelude::*;
use std::sync::{
    OnceLock,
    atomic::{AtomicBool, Ordering},
};

/// A player in a batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Seat<'a> {
    Genes(&'a [f32]),
    /// One of the run's fixed opponents.
    Opponent(usize),
    Yardstick,
}

/// Two seats, and the opening that they play with both colours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pairing {
    pub seats: [usize; 2],
    pub opening: u64,
}

pub(crate) struct Batch<'a> {
    pub seats: &'a [Seat<'a>],
    pub pairings: &'a [Pairing],
    pub streams: Streams,
    /// Once this is set, the batch is given up.
    pub interrupt: &'a AtomicBool,
}

/// Plays the pairing with this number.
pub(crate) type PlayPairing<'a> = Box<dyn Fn(usize) -> Result<PairResult> + Sync + 'a>;

/// Plays batches. It hides the game from the trainer.
pub(crate) trait GameRunner: Send {
    /// Makes ready to play any of a batch's pairings here.
    fn seat<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a>;

    /// The results in the order of the pairings.
    fn play(&self, batch: &Batch<'_>) -> Result<Vec<PairResult>> {
        // Small pieces keep every thread busy to the end of the batch.
        (0..batch.pairings.len())
            .into_par_iter()
            .with_max_len(4)
            .map(&*self.seat(batch))
            .collect()
    }

    /// The first game of one pairing, as each move's place in the list of legal moves.
    fn first_game(
        &self,
        seats: [Seat<'_>; 2],
        streams: Streams,
        opening: u64,
    ) -> Result<Vec<usize>>;
}

/// A count of the games played.
#[derive(Clone, Debug, Default)]
pub(crate) struct Work {
    pub games: u64,
    pub moves: u64,
    /// The pairs in which an outside engine forfeited, and the latest reason.
    pub forfeits: u64,
    pub last_forfeit: Option<Error>,
}

impl Work {
    pub(super) fn add(&mut self, results: &[PairResult]) {
        for result in results {
            self.games += 2;
            self.moves += u64::from(result.moves[0] + result.moves[1]);
            if let Some(reason) = &result.forfeit {
                self.forfeits += 1;
                self.last_forfeit = Some(reason.clone());
            }
        }
    }
}

/// Plays on this machine's threads.
pub(super) struct LocalRunner<G: Game> {
    pub conditions: Conditions<G>,
    pub model: DynModel<G>,
    pub settings: Settings,
    pub opponents: Vec<Contestant<G>>,
    pub yardstick: Contestant<G>,
}

impl<G: Game> LocalRunner<G> {
    fn contestant(&self, seat: Seat<'_>) -> Contestant<G> {
        match seat {
            Seat::Genes(genes) => Contestant::searching(self.model.evaluator(genes), self.settings),
            Seat::Opponent(index) => self.opponents[index].clone(),
            Seat::Yardstick => self.yardstick.clone(),
        }
    }
}

impl<G: Game> GameRunner for LocalRunner<G> {
    fn seat<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a> {
        let compiled: Vec<OnceLock<Contestant<G>>> =
            batch.seats.iter().map(|_| OnceLock::new()).collect();
        Box::new(move |index| {
            if batch.interrupt.load(Ordering::Relaxed) {
                return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
            }
            let Pairing { seats, opening } = batch.pairings[index];
            let contestants =
                seats.map(|seat| compiled[seat].get_or_init(|| self.contestant(batch.seats[seat])));
            Ok(PairResult::new(&self.conditions.play_pair(
                contestants,
                batch.streams,
                opening,
            )?))
        })
    }

    fn first_game(
        &self,
        seats: [Seat<'_>; 2],
        streams: Streams,
        opening: u64,
    ) -> Result<Vec<usize>> {
        let [game, _] = self.conditions.play_pair(
            seats.map(|seat| self.contestant(seat)).each_ref(),
            streams,
            opening,
        )?;
        let (mut position, mut legal) = (self.conditions.start.clone(), Vec::new());
        let place = |mv| {
            legal.clear();
            position.legal_moves(&mut legal);
            position.play_unchecked(mv);
            legal.iter().position(|&other| other == mv)
        };
        Ok(game.moves.into_iter().map_while(place).collect())
    }
}
