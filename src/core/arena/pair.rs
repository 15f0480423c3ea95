//! The unit of all play: one opening, played once with each colour.

use super::{Contestant, Openings, Player, player::random_move};
use crate::{
    Error, ErrorKind, Result,
    core::{
        game::{Game, Outcome, Side},
        random::{Stream, Streams, mix},
    },
};
use rand::RngExt;

/// A game that lasts this long is a draw. Only a user's game without a rule against repetition can.
const LONGEST_GAME: usize = 10_000;

/// What all the games of a match or tournament share.
#[derive(Clone)]
pub(crate) struct Conditions<G: Game> {
    pub start: G,
    pub openings: Openings<G::Move>,
    /// The chance that a move is random.
    pub epsilon: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct PlayedGame<M> {
    /// The opening, then the players' moves.
    pub moves: Vec<M>,
    pub opening_plies: usize,
    pub outcome: Outcome,
    /// Why the loser forfeited, if it did.
    pub forfeit: Option<Error>,
    fingerprint: u64,
}

/// A pair of games between A and B, in the first of which A has the first side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PairResult {
    /// A's half points in each game: 0, 1 or 2.
    pub half_points: [u8; 2],
    /// The moves that the players made in each game.
    pub moves: [u32; 2],
    /// Equal for games with the same moves.
    pub fingerprints: [u64; 2],
    /// Why a game was forfeited, if one was.
    pub forfeit: Option<Error>,
}

impl PairResult {
    pub(crate) fn new<M>(games: &[PlayedGame<M>; 2]) -> Self {
        Self {
            half_points: Side::BOTH.map(|side| (games[side.index()].outcome.sign(side) + 1) as u8),
            moves: games
                .each_ref()
                .map(|game| (game.moves.len() - game.opening_plies) as u32),
            fingerprints: games.each_ref().map(|game| game.fingerprint),
            forfeit: games.iter().find_map(|game| game.forfeit.clone()),
        }
    }

    /// A's half points from both games: 0 to 4.
    pub(crate) fn total(&self) -> u8 {
        self.half_points[0] + self.half_points[1]
    }
}

impl<G: Game> Conditions<G> {
    /// Plays opening `number` twice. The games depend on the players, streams and number alone.
    pub(crate) fn play_pair(
        &self,
        [a, b]: [&Contestant<G>; 2],
        streams: Streams,
        number: u64,
    ) -> Result<[PlayedGame<G::Move>; 2]> {
        let mut stream = streams.get(number);
        let (opening, position) = self.openings.draw(&self.start, number, &mut stream);
        let (mut a, mut b) = (a.player()?, b.player()?);
        let first = self.play_game([&mut *a, &mut *b], &opening, position.clone(), &mut stream)?;
        Ok([
            first,
            self.play_game([&mut *b, &mut *a], &opening, position, &mut stream)?,
        ])
    }

    fn play_game<'a>(
        &self,
        mut players: [&mut (dyn Player<G> + 'a); 2],
        opening: &[G::Move],
        mut position: G,
        stream: &mut Stream,
    ) -> Result<PlayedGame<G::Move>> {
        Side::BOTH
            .into_iter()
            .for_each(|side| players[side.index()].begin(&position, opening, side));
        let (mut moves, mut scratch) = (Vec::with_capacity(128), Vec::new());
        moves.extend_from_slice(opening);
        let (mut fingerprint, mut forfeit, is_noisy) = (position.key(), None, self.epsilon > 0.0);
        let outcome = loop {
            if let Some(outcome) = position
                .outcome()
                .or((moves.len() >= LONGEST_GAME).then_some(Outcome::Draw))
            {
                break outcome;
            }
            let side = position.side_to_move();
            let choice = if is_noisy && stream.random::<f64>() < self.epsilon {
                random_move(&position, stream, &mut scratch)
            } else {
                players[side.index()].choose(&position, stream, is_noisy)
            };
            match choice {
                Ok(mv) => {
                    position.play_unchecked(mv);
                    players.iter_mut().for_each(|player| player.follow(mv));
                    moves.push(mv);
                    fingerprint = mix(fingerprint) ^ position.key();
                }
                Err(reason) if reason.kind() == ErrorKind::Interrupted => return Err(reason),
                Err(reason) => {
                    forfeit = Some(reason);
                    break Outcome::Win(!side);
                }
            }
        };
        Ok(PlayedGame {
            moves,
            opening_plies: opening.len(),
            outcome,
            forfeit,
            fingerprint,
        })
    }
}
