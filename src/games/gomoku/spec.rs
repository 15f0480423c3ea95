//! Gomoku's registration.

use crate::core::registry::{BuiltIn, GameNetwork, PlayDefaults, built_in::no_such_network};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::Contestant,
        config::{self, Board, GameKind, NetworkKind},
        search::{DynEvaluator, Settings},
        store::Genome,
    },
    games::gomoku::{
        eval::{
            BoardNetwork, PatternNetwork, PlainEvaluator, StoneNetwork, board, classic,
            stones::UNITS_PER_GROUP,
        },
        rules::Gomoku,
    },
};

impl BuiltIn for Gomoku {
    const KIND: GameKind = GameKind::Gomoku;
    const PLAY_DEFAULTS: PlayDefaults = PlayDefaults {
        depth: 2,
        beam: 8,
        opening_plies: 4,
        healthy_length: 10.0..=100.0,
        healthy_distinct_share: 0.6,
    };
    const CHAMPION: &'static [u8] = include_bytes!("../../../checkpoints/gomoku-champion.genome");

    fn start(board: Board) -> Result<Self> {
        Self::new(board.size, board.rule)
    }

    fn family(&self, network: &config::Network) -> Result<GameNetwork<Self>> {
        let &config::Network {
            kind,
            hidden,
            tempo,
            ..
        } = network;
        let refuse = |key, problem: String, fix| {
            Err(Error::new(ErrorKind::Config, problem).at(key).fix(fix))
        };
        match kind {
            NetworkKind::Stones if hidden < UNITS_PER_GROUP => refuse(
                "network.hidden",
                "the stones network needs eight units for its lines".to_owned(),
                "write 8 or more",
            ),
            NetworkKind::Stones => Ok(GameNetwork::new(StoneNetwork { hidden, tempo })),
            NetworkKind::Board if self.size() != board::SIZE => refuse(
                "network.kind",
                format!(
                    "the board network has a weight for each cell of 15×15 and cannot play size {}",
                    self.size()
                ),
                "use size 15, or a stones or patterns network",
            ),
            NetworkKind::Board => Ok(GameNetwork::new(BoardNetwork { hidden })),
            NetworkKind::Patterns => Ok(GameNetwork::new(PatternNetwork { hidden })),
            NetworkKind::Tuples => Err(no_such_network(
                network,
                Self::KIND,
                "stones, board or patterns",
            )),
        }
    }

    fn hand_written(name: &str) -> Option<DynEvaluator<Self>> {
        (name == "classic").then(|| DynEvaluator::new(classic()))
    }
}

/// A gomoku sigmoid network played by plain forward passes. It is here for the benchmark, and is not
/// part of the library's interface.
pub fn baseline(genome: &Genome, settings: Settings) -> Option<Contestant<Gomoku>> {
    let config::Network {
        kind,
        hidden,
        tempo,
        ..
    } = genome.network;
    let evaluator = match (genome.setup.game, kind) {
        (GameKind::Gomoku, NetworkKind::Stones) => {
            PlainEvaluator::from_stones(StoneNetwork { hidden, tempo }, &genome.genes)
        }
        (GameKind::Gomoku, NetworkKind::Board) => {
            PlainEvaluator::from_board(BoardNetwork { hidden }, &genome.genes)
        }
        _ => return None,
    };
    Some(Contestant::new(evaluator, settings))
}
