//! A look at one game of the coming tournament, which changes nothing.

use super::{
    conditions,
    tournament::{self, Tournament},
    trainer::Trainer,
};
use crate::{
    Error, ErrorKind,
    core::{
        arena::{Batch, Conditions, Pairing, Participant},
        game::MoveIndex,
        random::{Purpose, Streams},
    },
};
use std::sync::atomic::AtomicBool;

#[derive(Clone, Debug)]
pub(crate) struct Preview {
    pub generation: u32,
    pub names: [String; 2],
    pub moves: Vec<MoveIndex>,
}

impl Trainer {
    /// The first game of the next generation's tournament.
    pub(super) fn preview(&self) -> Option<Preview> {
        let state = &self.state;
        let generation = state.generation + 1;
        let streams = |purpose| Streams::new(state.config.seed, generation, purpose);
        let participants = tournament::participants(state);
        let pairing = self.first_pairing(streams(Purpose::Schedule))?;

        let batch = Batch {
            participants: &participants,
            pairings: &[pairing],
            conditions: &Conditions {
                keeps_games: true,
                ..conditions::of_tournament(state, participants.len() - 1)
            },
            streams: streams(Purpose::Tournament),
            interrupt: &AtomicBool::new(false),
        };
        let result = self.runner.prepare(&batch)(0).ok()?;

        let name = |player: usize| match participants[player] {
            Participant::Fixed(index) => state.opponents[index].name.clone(),
            _ if player < state.strategy.population.len() => format!("genome {}", player + 1),
            _ => "a past champion".to_owned(),
        };
        let moves = result.games.into_iter().next()?.moves;
        Some(Preview {
            generation,
            names: pairing.players.map(name),
            moves,
        })
    }

    fn first_pairing(&self, streams: Streams) -> Option<Pairing> {
        let mut first = None;
        let mut stop_at_first = |pairings: &[Pairing]| {
            first = pairings.first().copied();
            Err(Error::new(
                ErrorKind::Interrupted,
                "only the first pairing is wanted",
            ))
        };
        let _ = Tournament::play(&self.state, streams, &mut stop_at_first);
        first
    }
}
