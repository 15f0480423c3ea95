//! A player with its limits, as a match enters it.

use crate::core::{
    config::Network,
    engine::Player,
    eval::Evaluator,
    game::Game,
    search::{DynEvaluator, Limit, Settings},
};
use std::sync::Arc;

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
            genome: None,
            explores: false,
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
