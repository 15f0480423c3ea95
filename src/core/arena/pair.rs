//! The unit of all play: one opening, played once with each colour.

use super::{
    opening::{Opening, Openings},
    player::{Competitor, Contestant, Exploration},
    result::{PairResult, PlayedGame},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        engine::{Choice, random_move},
        game::{Game, MoveIndexer, Outcome, Side},
        random::{Stream, mix},
    },
};
use bincode::{Decode, Encode};
use std::sync::atomic::{AtomicBool, Ordering};

/// A game that lasts this long is a draw. Only one without a rule against repetition can.
const LONGEST_GAME: usize = 10_000;
/// Room for this many moves spares most games a second allocation.
const USUAL_LENGTH: usize = 128;

/// What all the games of a match or tournament share.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Conditions {
    pub openings: Openings,
    /// The chance that a move is random.
    pub epsilon: f64,
    /// The scale of the noise on genomes' ranking of the moves at the root.
    pub rank_noise: f32,
    /// The deviation of the bonus for pieces that a genome draws for each game.
    pub piece_noise: f32,
    /// Whether results hand back the games' moves and search values.
    pub keeps_games: bool,
}

/// A finished game, in the game's own moves.
struct FinishedGame<M> {
    moves: Vec<M>,
    values: Vec<Option<f32>>,
    outcome: Outcome,
    forfeit: Option<Error>,
    fingerprint: u64,
}

impl Conditions {
    /// Games after this many random moves, and with none later.
    pub(crate) fn random_openings(plies: usize) -> Self {
        Self {
            openings: Openings::Random { plies },
            epsilon: 0.0,
            rank_noise: 0.0,
            piece_noise: 0.0,
            keeps_games: false,
        }
    }

    /// Whether anything after the opening is left to chance.
    pub(crate) fn is_noisy(&self) -> bool {
        self.epsilon > 0.0 || self.rank_noise > 0.0 || self.piece_noise > 0.0
    }

    /// Plays an opening twice. The games depend on it, the players and the stream alone.
    pub(super) fn play_pair<G: Game>(
        &self,
        start: &G,
        [a, b]: [&Contestant<G>; 2],
        opening: &Opening<G>,
        stream: &mut Stream,
        interrupt: &AtomicBool,
    ) -> Result<PairResult> {
        let mut a = Competitor::new(a, start)?;
        let mut b = Competitor::new(b, start)?;
        let games = [
            self.play_game([&mut a, &mut b], opening, stream, interrupt)?,
            self.play_game([&mut b, &mut a], opening, stream, interrupt)?,
        ];

        let opening_plies = opening.moves.len();
        let mut result = PairResult {
            half_points: half_points(games.each_ref().map(|game| game.outcome)),
            moves: games
                .each_ref()
                .map(|game| (game.moves.len() - opening_plies) as u32),
            fingerprints: games.each_ref().map(|game| game.fingerprint),
            forfeits: games.each_ref().map(|game| game.forfeit.clone()),
            times: [a.times(), b.times()],
            games: Vec::new(),
        };
        if self.keeps_games {
            let mut indexer = MoveIndexer::new();
            result.games.extend(games.map(|game| PlayedGame {
                moves: indexer.indices_of(start, &game.moves),
                first_mover: start.side_to_move(),
                opening_plies,
                values: game.values,
                outcome: game.outcome,
            }));
        }
        Ok(result)
    }

    fn play_game<'a, G: Game>(
        &self,
        mut players: [&mut Competitor<'a, G>; 2],
        opening: &Opening<G>,
        stream: &mut Stream,
        interrupt: &AtomicBool,
    ) -> Result<FinishedGame<G::Move>> {
        for side in Side::BOTH {
            players[side.index()].begin(&opening.position, &opening.moves, side);
        }
        let mut game = FinishedGame {
            moves: Vec::with_capacity(USUAL_LENGTH),
            values: Vec::new(),
            outcome: Outcome::Draw,
            forfeit: None,
            fingerprint: opening.position.key(),
        };
        game.moves.extend_from_slice(&opening.moves);

        let exploration = self.is_noisy().then_some(Exploration {
            rank_noise: self.rank_noise,
            piece_noise: self.piece_noise,
        });
        let mut legal_moves = Vec::new();
        loop {
            // Both engines follow the game, so either has its position.
            let position = players[0].engine.position();
            if position.outcome().is_some() || game.moves.len() >= LONGEST_GAME {
                game.outcome = position.outcome().unwrap_or(Outcome::Draw);
                return Ok(game);
            }
            // With a deep search, one game can take minutes.
            if interrupt.load(Ordering::Relaxed) {
                return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
            }

            let side = position.side_to_move();
            let choice = if exploration.is_some() && stream.uniform() < self.epsilon {
                random_move(position, stream, &mut legal_moves).map(|mv| Choice { mv, score: None })
            } else {
                players[side.index()].choose(stream, exploration)
            };
            let Choice { mv, score } = match choice {
                Ok(choice) => choice,
                // A failure that is not the player's own must not become a result.
                Err(error) if error.kind() != ErrorKind::Player => return Err(error),
                Err(reason) => {
                    game.forfeit = Some(reason);
                    game.outcome = Outcome::Win(!side);
                    return Ok(game);
                }
            };
            if self.keeps_games {
                game.values.push(players[side.index()].value(score));
            }

            for player in &mut players {
                player.engine.follow(mv);
            }
            game.moves.push(mv);
            game.fingerprint = extend_fingerprint(game.fingerprint, players[0].engine.position());
        }
    }
}

/// The result of a pair whose moves after the opening were chosen elsewhere, if they make two whole,
/// legal games.
pub(crate) fn replay_pair<G: Game>(
    start: &G,
    opening: &[G::Move],
    games: [&[G::Move]; 2],
) -> Option<PairResult> {
    let mut opened = start.clone();
    for &mv in opening {
        opened.play_unchecked(mv);
    }
    let [first, second] = games.map(|moves| {
        let mut position = opened.clone();
        let mut fingerprint = position.key();
        for &mv in moves {
            position.play(mv).ok()?;
            fingerprint = extend_fingerprint(fingerprint, &position);
        }
        Some((position.outcome()?, fingerprint))
    });
    let ends = [first?, second?];
    Some(PairResult {
        half_points: half_points(ends.map(|(outcome, _)| outcome)),
        moves: games.map(|moves| moves.len() as u32),
        fingerprints: ends.map(|(_, fingerprint)| fingerprint),
        forfeits: [None, None],
        times: Default::default(),
        games: Vec::new(),
    })
}

/// A's half points. It has the first side in the first game, and the second side in the second.
fn half_points(outcomes: [Outcome; 2]) -> [u8; 2] {
    Side::BOTH.map(|side| (outcomes[side.index()].sign(side) + 1) as u8)
}

/// A game's fingerprint once it has reached one more position.
fn extend_fingerprint(fingerprint: u64, position: &impl Game) -> u64 {
    mix(fingerprint) ^ position.key()
}
