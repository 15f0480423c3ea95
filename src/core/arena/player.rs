//! The `Player` trait, and the players that need nothing from outside.

use super::result::MoveTimes;
use crate::{
    Error, ErrorKind, Result,
    core::{
        eval::{Evaluator, Score},
        game::{Game, Side},
        random::{Purpose, Stream, Streams},
        search::{DynEvaluator, DynSearcher, Limit, Noise, Settings, score::Verdict},
    },
};
use rand::{RngExt, seq::IndexedRandom};
use std::sync::Arc;

/// One side of one game at a time.
pub(crate) trait Player<G: Game> {
    /// Begins a game on `side`, at the `position` to which `opening` has led.
    fn begin(&mut self, position: &G, opening: &[G::Move], side: Side);

    /// Follows a move by either side.
    fn follow(&mut self, mv: G::Move);

    /// A legal move. In a noisy game, equal moves are drawn at random. An error of the kind
    /// `Player` forfeits the game, and any other ends the match.
    fn choose(&mut self, position: &G, stream: &mut Stream, is_noisy: bool) -> Result<G::Move>;

    /// The value of the search that chose the last move, if one did: the evaluator's output, or ±∞
    /// for a forced result.
    fn last_value(&self) -> Option<f32> {
        None
    }

    /// How long it has taken over its moves, if it is timed.
    fn times(&self) -> Option<MoveTimes> {
        None
    }
}

/// Makes a player for each pair of games.
pub(crate) trait PlayerFactory<G: Game>: Send + Sync {
    fn player(&self) -> Result<Box<dyn Player<G> + '_>>;

    /// The share of its moves that are known to be random.
    fn random_share(&self) -> f64 {
        0.0
    }

    /// For an outside engine, the same one under another command. The two share their processes.
    fn with_command(&self, _command: &str) -> Option<Result<Contestant<G>>> {
        None
    }
}

/// Someone who can be entered in matches, any number at once.
#[derive(Clone)]
pub struct Contestant<G: Game>(Arc<dyn PlayerFactory<G>>);

impl<G: Game> Contestant<G> {
    /// The alpha-beta player with this evaluator.
    pub fn new(evaluator: impl Evaluator<G>, settings: Settings) -> Self {
        Self::searching(DynEvaluator::new(evaluator), settings)
    }

    /// A player of uniformly random legal moves.
    pub fn random() -> Self {
        Self::from_factory(RandomFactory)
    }

    pub(crate) fn searching(evaluator: DynEvaluator<G>, settings: Settings) -> Self {
        Self::exploring(evaluator, settings, 0.0, 0.0)
    }

    /// A searching player that, in noisy games, explores with this much noise of each kind.
    pub(super) fn exploring(
        evaluator: DynEvaluator<G>,
        settings: Settings,
        rank_noise: f32,
        piece_noise: f32,
    ) -> Self {
        Self::from_factory(SearchFactory {
            evaluator,
            settings,
            rank_noise,
            piece_noise,
        })
    }

    pub(crate) fn from_factory(factory: impl PlayerFactory<G> + 'static) -> Self {
        Self(Arc::new(factory))
    }

    /// One move in the `position` to which `moves` have led, with equal moves drawn at random.
    pub(crate) fn choose_once(
        &self,
        position: &G,
        moves: &[G::Move],
        seed: u64,
    ) -> Result<G::Move> {
        let mut stream = Streams::new(seed, moves.len() as u32, Purpose::Play).get(position.key());
        let mut player = self.player()?;
        player.begin(position, moves, position.side_to_move());
        player.choose(position, &mut stream, true)
    }

    pub(crate) fn player(&self) -> Result<Box<dyn Player<G> + '_>> {
        self.0.player()
    }

    pub(crate) fn with_command(&self, command: &str) -> Option<Result<Self>> {
        self.0.with_command(command)
    }

    pub(super) fn random_share(&self) -> f64 {
        self.0.random_share()
    }
}

struct SearchFactory<G: Game> {
    evaluator: DynEvaluator<G>,
    settings: Settings,
    rank_noise: f32,
    piece_noise: f32,
}

struct SearchPlayer<'a, G: Game> {
    factory: &'a SearchFactory<G>,
    /// Made for the first game, and used again for the second.
    searcher: Option<Box<dyn DynSearcher<G>>>,
    last_score: Option<Score>,
    /// Drawn at its first move of each game.
    piece_bonus: Option<f32>,
}

impl<G: Game> PlayerFactory<G> for SearchFactory<G> {
    fn player(&self) -> Result<Box<dyn Player<G> + '_>> {
        Ok(Box::new(SearchPlayer {
            factory: self,
            searcher: None,
            last_score: None,
            piece_bonus: None,
        }))
    }

    fn random_share(&self) -> f64 {
        match self.settings.limit {
            Limit::Level(level) => level.slip_chance(),
            _ => 0.0,
        }
    }
}

impl<G: Game> Player<G> for SearchPlayer<'_, G> {
    fn begin(&mut self, position: &G, _opening: &[G::Move], side: Side) {
        self.piece_bonus = None;
        match &mut self.searcher {
            Some(searcher) => searcher.reset(position, side),
            None => self.searcher = Some(self.factory.evaluator.searcher(position, side)),
        }
    }

    fn follow(&mut self, mv: G::Move) {
        if let Some(searcher) = &mut self.searcher {
            searcher.follow(mv);
        }
    }

    fn choose(&mut self, position: &G, stream: &mut Stream, is_noisy: bool) -> Result<G::Move> {
        let settings = &self.factory.settings;
        self.last_score = None;
        // The low levels make a careless move now and then.
        if let Limit::Level(level) = settings.limit
            && stream.random_bool(level.slip_chance())
        {
            let mut moves = Vec::new();
            position.candidates(&mut moves);
            return moves.choose(stream).copied().ok_or_else(no_move);
        }
        let searcher = self.searcher.as_mut().ok_or_else(no_move)?;
        let piece_noise = self.factory.piece_noise;
        if is_noisy && piece_noise > 0.0 && self.piece_bonus.is_none() {
            self.piece_bonus = Some(piece_noise * stream.normal() as f32);
        }
        let noise = is_noisy.then_some(Noise {
            stream,
            rank_scale: self.factory.rank_noise,
            piece_bonus: self.piece_bonus.unwrap_or(0.0),
        });
        let analysis = searcher.search(settings, noise).ok_or_else(no_move)?;
        self.last_score = Some(analysis.score);
        Ok(analysis.best)
    }

    fn last_value(&self) -> Option<f32> {
        let score = self.last_score?;
        Some(match Verdict::new(score, self.searcher.as_ref()?.unit()) {
            Verdict::Estimate(value) => value as f32,
            _ => f32::INFINITY.copysign(score as f32),
        })
    }
}

struct RandomFactory;

/// Holds a list for the legal moves, so that no move allocates.
struct RandomPlayer<M>(Vec<M>);

impl<G: Game> PlayerFactory<G> for RandomFactory {
    fn player(&self) -> Result<Box<dyn Player<G> + '_>> {
        Ok(Box::new(RandomPlayer(Vec::new())))
    }

    fn random_share(&self) -> f64 {
        1.0
    }
}

impl<G: Game> Player<G> for RandomPlayer<G::Move> {
    fn begin(&mut self, _position: &G, _opening: &[G::Move], _side: Side) {}

    fn follow(&mut self, _mv: G::Move) {}

    fn choose(&mut self, position: &G, stream: &mut Stream, _is_noisy: bool) -> Result<G::Move> {
        random_move(position, stream, &mut self.0)
    }
}

pub(super) fn random_move<G: Game>(
    position: &G,
    stream: &mut Stream,
    legal_moves: &mut Vec<G::Move>,
) -> Result<G::Move> {
    legal_moves.clear();
    position.legal_moves(legal_moves);
    legal_moves.choose(stream).copied().ok_or_else(no_move)
}

fn no_move() -> Error {
    Error::new(
        ErrorKind::Player,
        "the game has no outcome, yet there is no move to play",
    )
}
