//! A player as it is entered in matches, and as it plays: with an engine, a clock and noise.

use super::{conditions::Conditions, stopwatch::MoveTimer};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Network,
        engine::{Choice, Engine, MoveTimes, Player},
        eval::{Evaluator, Score},
        game::{Game, Side},
        random::Stream,
        record::Termination,
        search::{DynEvaluator, Limit, Noise, Settings, Verdict, gumbel},
    },
};
use std::{sync::Arc, time::Duration};

/// Ranks are divided by this before a move is sampled, so that the lower ones come up more often.
const SAMPLING_TEMPERATURE: f64 = 1.5;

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
    /// Its network and genes, if it is a genome. A GPU plays from these.
    pub(crate) genome: Option<Arc<(Network, Vec<f32>)>>,
    /// Whether it explores in noisy games, as a genome in training does.
    pub(super) explores: bool,
    /// How it answers a turn of Swap2, if its game has that.
    pub(crate) swap2: Option<AnswerSwap2<G>>,
}

/// [`Engine::swap2`]. Through this pointer it is compiled only for the games that have the rule.
pub(crate) type AnswerSwap2<G> =
    fn(&mut Engine<G>, &Settings, &mut Stream) -> Result<Vec<<G as Game>::Move>>;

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
            genome: None,
            explores: false,
            swap2: None,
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
    /// The contestant's, with what is left of any game clock.
    settings: Settings,
    /// Drawn at its first move of each game.
    piece_bonus: Option<f32>,
    times: MoveTimes,
}

impl<'a, G: Game> Competitor<'a, G> {
    pub(super) fn new(contestant: &'a Contestant<G>, start: &G) -> Result<Self> {
        Ok(Self {
            contestant,
            engine: contestant.player.engine(start)?,
            settings: contestant.settings,
            piece_bonus: None,
            times: MoveTimes::default(),
        })
    }

    /// Begins a game on `side` with a full clock, at the position to which `opening` has led.
    pub(super) fn begin(&mut self, opened: &G, opening: &[G::Move], side: Side) {
        self.engine.begin(opened, opening, side);
        self.settings.limit = self.contestant.settings.limit;
        self.piece_bonus = None;
    }

    /// How long it has taken. An outside engine keeps its own times, which leave out its starting.
    pub(super) fn times(&self) -> MoveTimes {
        self.engine.times().unwrap_or(self.times)
    }

    /// Its move. In a noisy game, equal moves are drawn at random.
    pub(super) fn choose(
        &mut self,
        conditions: &Conditions,
        stream: &mut Stream,
    ) -> Result<Choice<G::Move>> {
        let noise = conditions
            .is_noisy()
            .then(|| self.noise(conditions, stream));
        let timer = self.start_timer(conditions);
        let choice = self.engine.choose(&self.settings, stream, noise, None);
        if let Some(timer) = timer {
            self.charge(&timer, conditions.time_margin, choice.as_ref().err())?;
        }
        choice
    }

    /// A move that is drawn from the softmax of its ranks. One who does not explore chooses as usual.
    pub(super) fn sample(
        &mut self,
        conditions: &Conditions,
        stream: &mut Stream,
    ) -> Result<Choice<G::Move>> {
        if self.contestant.explores {
            // The highest of ranks with Gumbel noise is a draw from their softmax.
            let noisy = |(mv, rank)| (mv, rank + SAMPLING_TEMPERATURE * f64::from(gumbel(stream)));
            let moves = self.engine.ranked_moves()?.into_iter().map(noisy);
            if let Some((mv, _)) = moves.max_by(|one, other| one.1.total_cmp(&other.1)) {
                return Ok(Choice { mv, score: None });
            }
        }
        self.choose(conditions, stream)
    }

    /// The stones that it places at a turn of Swap2, which counts as one move.
    pub(super) fn swap2(
        &mut self,
        conditions: &Conditions,
        stream: &mut Stream,
    ) -> Result<Vec<G::Move>> {
        let answer = self.contestant.swap2;
        let answer = answer.ok_or_else(|| Error::argument("this player cannot open by Swap2"))?;
        let timer = self.start_timer(conditions);
        let stones = answer(&mut self.engine, &self.settings, stream);
        if let Some(timer) = timer {
            self.charge(&timer, conditions.time_margin, stones.as_ref().err())?;
        }
        stones
    }

    /// Training does not read the time at every move, unless a game clock needs it.
    fn start_timer(&self, conditions: &Conditions) -> Option<MoveTimer> {
        let is_timed = conditions.times_moves || matches!(self.settings.limit, Limit::Clock(_));
        is_timed.then(|| MoveTimer::start(self.engine.times()))
    }

    /// Notes the time of a move, which may have ended in a `fault`. Fails if its game clock has run
    /// out by more than `margin`.
    fn charge(&mut self, timer: &MoveTimer, margin: Duration, fault: Option<&Error>) -> Result<()> {
        let elapsed = timer.elapsed(self.engine.times());
        let move_time = match (&self.contestant.player, self.settings.limit) {
            (Player::Search(_), Limit::Time(time)) => Some(time),
            _ => None,
        };
        self.times.add_move(elapsed, move_time);

        // The random player has no clock, and a failure that ends the match must not become a loss.
        let is_excused = matches!(self.contestant.player, Player::Random)
            || fault.is_some_and(|fault| fault.kind() != ErrorKind::Player);
        let Some(mut clock) = self.settings.limit.clock().filter(|_| !is_excused) else {
            return Ok(());
        };
        let forgiven = elapsed.saturating_sub(clock.remaining).min(margin);
        if !clock.charge(elapsed - forgiven) {
            return Err(Termination::Time.error());
        }
        self.settings.limit = Limit::Clock(clock);
        Ok(())
    }

    fn noise(&mut self, conditions: &Conditions, stream: &mut Stream) -> Noise {
        if !self.contestant.explores {
            return Noise::default();
        }
        if conditions.piece_noise > 0.0 && self.piece_bonus.is_none() {
            self.piece_bonus = Some(conditions.piece_noise * stream.normal() as f32);
        }
        Noise {
            rank_scale: conditions.rank_noise,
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
}
