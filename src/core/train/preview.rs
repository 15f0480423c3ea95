//! A look at one game of the coming tournament, which changes nothing.

use super::{
    Trainer,
    runner::{Pairing, Seat},
    tournament::{self, Tournament},
};
use crate::{
    Error, ErrorKind,
    core::random::{Purpose, Streams},
};

#[derive(Clone, Debug)]
pub(crate) struct Preview {
    pub generation: u32,
    pub names: [String; 2],
    /// Each move's place in the list of legal moves, which needs no notation.
    pub choices: Vec<usize>,
}

impl Trainer {
    /// The first game of the next generation's tournament.
    pub(super) fn preview(&self) -> Option<Preview> {
        let (now, generation) = (&self.checkpoint, self.checkpoint.generation + 1);
        let streams = |purpose| Streams::new(now.config.seed, generation, purpose);
        let (seats, size, mut first) = (tournament::seats(now), now.state.ask().len(), None);
        let mut stop_at_first = |_: &[Seat<'_>], pairings: &[Pairing]| {
            first = pairings.first().copied();
            Err(Error::new(
                ErrorKind::Interrupted,
                "only the first pairing is wanted",
            ))
        };
        let _ = Tournament::hold(
            &now.config.tournament,
            &seats,
            size,
            streams(Purpose::Schedule),
            &mut stop_at_first,
        );
        let pairing = first?;
        let name = |seat: usize| match seats[seat] {
            Seat::Opponent(index) => now.opponents[index].name.clone(),
            _ if seat < size => format!("genome {}", seat + 1),
            _ => "a past champion".to_owned(),
        };
        let players = pairing.seats.map(|seat| seats[seat]);
        let choices = self
            .runner
            .first_game(players, streams(Purpose::Tournament), pairing.opening)
            .ok()?;
        Some(Preview {
            generation,
            names: pairing.seats.map(name),
            choices,
        })
    }
}
