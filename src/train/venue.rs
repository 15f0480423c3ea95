//! Where a batch of games is played.

use crate::{
    Error, ErrorKind, Result,
    arena::{Conditions, Contestant, PairResult},
    game::Game,
    random::Streams,
    search::{Breed, Settings},
};
use rayon::prelude::*;
use std::sync::{
    OnceLock,
    atomic::{AtomicBool, Ordering},
};

/// A player in a batch.
#[derive(Clone, Copy, Debug)]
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

/// Plays batches. It hides the game from the trainer.
pub(crate) trait Venue: Send {
    /// The results in the order of the pairings.
    fn play(&self, batch: &Batch<'_>) -> Result<Vec<PairResult>>;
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
pub(super) struct LocalVenue<G: Game> {
    pub conditions: Conditions<G>,
    pub breed: Breed<G>,
    pub settings: Settings,
    pub opponents: Vec<Contestant<G>>,
    pub yardstick: Contestant<G>,
}

impl<G: Game> Venue for LocalVenue<G> {
    fn play(&self, batch: &Batch<'_>) -> Result<Vec<PairResult>> {
        let compiled: Vec<OnceLock<Contestant<G>>> = batch.seats.iter().map(|_| OnceLock::new()).collect();
        let contestant = |seat: usize| match batch.seats[seat] {
            Seat::Genes(genes) => {
                compiled[seat].get_or_init(|| Contestant::thinking(self.breed.mind(genes), self.settings))
            }
            Seat::Opponent(index) => &self.opponents[index],
            Seat::Yardstick => &self.yardstick,
        };
        let play = |pairing: &Pairing| {
            if batch.interrupt.load(Ordering::Relaxed) {
                return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
            }
            let games = self.conditions.play_pair(pairing.seats.map(contestant), batch.streams, pairing.opening)?;
            Ok(PairResult::new(&games))
        };
        // Small pieces keep every thread busy to the end of the batch.
        batch.pairings.par_iter().with_max_len(4).map(play).collect()
    }
}
