//! A player with its limits, as a match enters it.

use super::stopwatch::Stopwatch;
use crate::{
    Result,
    core::{
        engine::{Choice, Engine, MoveTimes, Player},
        eval::{Evaluator, Score},
        game::{Game, Side},
        random::Stream,
        search::{DynEvaluator, Limit, Noise, Settings, Verdict},
    },
};
use std::time::Duration;

/// Someone who can be entered in matches, any number at once.
///
/// ```
/// use evoku::{arena::{Contestant, Match}, eval::Evaluator, search::Settings};
/// use evoku::game::tictactoe::TicTacToe;
///
/// /// Knows nothing, and leaves it all to the search.
/// #[derive(Clone)]
/// struct Zero;
///
/// impl Evaluator<TicTacToe> for Zero {
///     fn score(&mut self, _position: &TicTacToe) -> i32 {
///         0
///     }
/// }
///
/// let perfect = Contestant::new(Zero, Settings::depth(9));
/// let games = Match::new(TicTacToe::default()).opening_plies(0).games(10);
/// assert_eq!(games.play(&perfect, &Contestant::random())?.losses(), 0);
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone)]
pub struct Contestant<G: Game> {
    pub(crate) player: Player<G>,
    pub(crate) settings: Settings,
    /// Whether it explores in noisy games, as a genome in training does.
    pub(super) explores: bool,
    /// Whether results say how long it took.
    pub(crate) is_timed: bool,
    /// The time for a move, beyond which it counts as an overrun.
    pub(crate) clock: Option<Duration>,
}

impl<G: Game> Contestant<G> {
    /// The alpha-beta player with this evaluator.
    pub fn new(evaluator: impl Evaluator<G>, settings: Settings) -> Self {
        Self::of(Player::Search(DynEvaluator::new(evaluator)), settings)
    }

    /// A player of uniformly random legal moves.
    pub fn random() -> Self {
        Self::of(Player::Random, Settings::depth(1))
    }

    pub(crate) fn of(player: Player<G>, settings: Settings) -> Self {
        Self {
            player,
            settings,
            explores: false,
            is_timed: false,
            clock: None,
        }
    }

    /// The share of its moves that are known to be random.
    pub(super) fn random_share(&self) -> f64 {
        match (&self.player, self.settings.limit) {
            (Player::Random, _) => 1.0,
            (Player::Search(_), Limit::Level(level)) => level.slip_chance(),
            _ => 0.0,
        }
    }
}

/// A contestant in a pair of games.
pub(super) struct Competitor<'a, G: Game> {
    contestant: &'a Contestant<G>,
    pub engine: Engine<G>,
    /// Drawn at its first move of each game.
    piece_bonus: Option<f32>,
    times: MoveTimes,
}

/// How much a genome explores: the scale of the noise on its ranking of the root's moves, and the
/// deviation of its bonus for pieces.
#[derive(Clone, Copy)]
pub(super) struct Exploration {
    pub rank_noise: f32,
    pub piece_noise: f32,
}

impl<'a, G: Game> Competitor<'a, G> {
    pub(super) fn new(contestant: &'a Contestant<G>, start: &G) -> Result<Self> {
        Ok(Self {
            contestant,
            engine: contestant.player.engine(start)?,
            piece_bonus: None,
            times: MoveTimes::default(),
        })
    }

    /// Begins a game on `side`, at the `position` to which `opening` has led.
    pub(super) fn begin(&mut self, position: &G, opening: &[G::Move], side: Side) {
        self.piece_bonus = None;
        self.engine.begin(position, opening, side);
    }

    /// Its move. In a noisy game, which has an `exploration`, equal moves are drawn at random.
    pub(super) fn choose(
        &mut self,
        stream: &mut Stream,
        exploration: Option<Exploration>,
    ) -> Result<Choice<G::Move>> {
        let contestant = self.contestant;
        let noise = exploration.map(|exploration| self.noise(exploration, stream));
        let stopwatch = contestant.is_timed.then(Stopwatch::start);
        let choice = self
            .engine
            .choose(&contestant.settings, stream, noise, None);
        if let Some(stopwatch) = stopwatch {
            self.times.add_move(stopwatch.elapsed(), contestant.clock);
        }
        choice
    }

    fn noise(&mut self, exploration: Exploration, stream: &mut Stream) -> Noise {
        if !self.contestant.explores {
            return Noise::default();
        }
        if exploration.piece_noise > 0.0 && self.piece_bonus.is_none() {
            self.piece_bonus = Some(exploration.piece_noise * stream.normal() as f32);
        }
        Noise {
            rank_scale: exploration.rank_noise,
            piece_bonus: self.piece_bonus.unwrap_or(0.0),
        }
    }

    /// The score of its last choice as the evaluator's output, or ±∞ for a forced result.
    pub(super) fn value(&mut self, score: Option<Score>) -> Option<f32> {
        let score = score?;
        Some(match self.engine.scale().ok()?.evaluate(score).verdict {
            Verdict::Estimate(value) => value as f32,
            _ => f32::INFINITY.copysign(score as f32),
        })
    }

    pub(super) fn times(&self) -> MoveTimes {
        self.engine.times().unwrap_or(self.times)
    }
}
