//! How long players take over their moves.

use super::{
    player::{Contestant, Player, PlayerFactory},
    result::MoveTimes,
    stopwatch::Stopwatch,
};
use crate::{
    Result,
    core::{
        game::{Game, Side},
        random::Stream,
    },
};
use std::time::Duration;

impl<G: Game> Contestant<G> {
    /// The same contestant with its moves timed, against `clock` if it has one.
    pub(crate) fn timed(&self, clock: Option<Duration>) -> Self {
        Self::from_factory(TimedFactory {
            contestant: self.clone(),
            clock,
        })
    }
}

struct TimedFactory<G: Game> {
    contestant: Contestant<G>,
    clock: Option<Duration>,
}

struct TimedPlayer<'a, G: Game> {
    player: Box<dyn Player<G> + 'a>,
    clock: Option<Duration>,
    times: MoveTimes,
}

impl<G: Game> PlayerFactory<G> for TimedFactory<G> {
    fn player(&self) -> Result<Box<dyn Player<G> + '_>> {
        Ok(Box::new(TimedPlayer {
            player: self.contestant.player()?,
            clock: self.clock,
            times: MoveTimes::default(),
        }))
    }

    fn random_share(&self) -> f64 {
        self.contestant.random_share()
    }
}

impl<G: Game> Player<G> for TimedPlayer<'_, G> {
    fn begin(&mut self, position: &G, opening: &[G::Move], side: Side) {
        self.player.begin(position, opening, side);
    }

    fn follow(&mut self, mv: G::Move) {
        self.player.follow(mv);
    }

    fn choose(&mut self, position: &G, stream: &mut Stream, is_noisy: bool) -> Result<G::Move> {
        let stopwatch = Stopwatch::start();
        let choice = self.player.choose(position, stream, is_noisy);
        self.times.add_move(stopwatch.elapsed(), self.clock);
        choice
    }

    fn last_value(&self) -> Option<f32> {
        self.player.last_value()
    }

    fn times(&self) -> Option<MoveTimes> {
        // A player that times itself can leave out what is no thinking, such as starting up.
        self.player.times().or(Some(self.times))
    }
}
