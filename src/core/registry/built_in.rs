//! What a game supplies in order to be built in, and the one list of those that are.

use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{self, Board, GameKind, Setup, name_of},
        eval::{Model, NetworkLayout},
        game::{Game, Notation},
        search::{DynEvaluator, DynModel, Limit, Settings},
        store::Genome,
    },
};
use std::{ops::RangeInclusive, sync::Arc};

pub(crate) trait BuiltIn: Notation {
    const KIND: GameKind;
    const PLAY_DEFAULTS: PlayDefaults;
    /// The bytes of the shipped champion's genome.
    const CHAMPION: &'static [u8];

    fn start(board: Board) -> Result<Self>;

    /// The network of this description, if it can play on this position's board.
    fn family(&self, network: &config::Network) -> Result<GameNetwork<Self>>;

    /// The hand-written evaluator of this name. Every game has `classic`.
    fn hand_written(name: &str) -> Option<DynEvaluator<Self>>;
}

/// How a game is played unless the user says otherwise.
#[derive(Clone, Debug)]
pub(crate) struct PlayDefaults {
    pub depth: u8,
    pub beam: usize,
    pub opening_plies: usize,
    /// Mean game lengths outside this range show that a population has lost attack or defence.
    pub healthy_length: RangeInclusive<f64>,
    /// A smaller share of distinct games shows that a population has collapsed.
    pub healthy_distinct_share: f64,
}

impl PlayDefaults {
    pub(crate) fn settings(&self, limit: Option<Limit>) -> Settings {
        Settings::new(limit.unwrap_or(Limit::Depth(self.depth))).with_beam(self.beam)
    }
}

/// A built-in network.
pub(crate) struct GameNetwork<G: Game> {
    pub model: DynModel<G>,
    pub layout: Arc<dyn NetworkLayout>,
}

impl<G: Game> GameNetwork<G> {
    pub(crate) fn new(model: impl Model<G> + NetworkLayout + Clone) -> Self {
        Self {
            layout: Arc::new(model.clone()),
            model: DynModel::new(model),
        }
    }
}

impl<G: BuiltIn> GameNetwork<G> {
    /// The network that a genome's genes are for, if it can play from `start`.
    pub(crate) fn of(genome: &Genome, start: &G) -> Result<Self> {
        if genome.setup.game != G::KIND {
            return Err(Error::argument(format!(
                "this genome plays {}, not {}",
                genome.setup.game,
                G::KIND
            ))
            .fix("choose players of one game, or leave out --game"));
        }
        let family = start.family(&genome.network)?;
        if genome.genes.len() != family.model.gene_count {
            let problem = format!(
                "there are {} genes where its network has {}",
                genome.genes.len(),
                family.model.gene_count
            );
            return Err(Error::new(ErrorKind::Damaged, problem).fix("restore the file from a copy"));
        }
        Ok(family)
    }
}

pub(crate) fn no_such_network(network: &config::Network, game: GameKind, kinds: &str) -> Error {
    Error::new(
        ErrorKind::Config,
        format!("{game} has no `{}` network", name_of(&network.kind)),
    )
    .at("network.kind")
    .fix(format!("write {kinds}"))
}

/// Evaluates `$body`, a `Result`, with `$start` as the first position of the setup's game.
macro_rules! with_game {
    ($setup:expr, $start:ident => $body:expr) => {{
        use $crate::{core::config::GameKind, games};
        let setup: $crate::core::config::Setup = $setup;
        match setup.game {
            GameKind::Gomoku => with_game!(@one games::gomoku::rules::Gomoku, setup, $start => $body),
            GameKind::Othello => with_game!(@one games::othello::rules::Othello, setup, $start => $body),
            GameKind::Draughts => with_game!(@one games::draughts::rules::Draughts, setup, $start => $body),
            GameKind::TicTacToe => with_game!(@one games::tictactoe::rules::TicTacToe, setup, $start => $body),
        }
    }};
    (@one $game:ty, $setup:ident, $start:ident => $body:expr) => {
        match <$game as $crate::core::registry::BuiltIn>::start($setup.board) {
            Ok($start) => $body,
            Err(error) => Err(error),
        }
    };
}
pub(crate) use with_game;

impl Setup {
    pub(crate) fn play_defaults(self) -> Result<PlayDefaults> {
        fn of<G: BuiltIn>(_: &G) -> PlayDefaults {
            G::PLAY_DEFAULTS
        }
        with_game!(self, start => Ok(of(&start)))
    }
}

impl Genome {
    /// The layout of its network, which is checked against its genes.
    pub(crate) fn layout(&self) -> Result<Arc<dyn NetworkLayout>> {
        with_game!(self.setup, start => GameNetwork::of(self, &start).map(|family| family.layout))
    }
}
