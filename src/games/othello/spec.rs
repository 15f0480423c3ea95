//! Othello's registration.

use crate::core::registry::{BuiltIn, GameNetwork, PlayDefaults, built_in::no_such_network};
use crate::{
    Result,
    core::{
        config::{self, Board, GameKind, NetworkKind},
        eval::{SigmoidNetwork, TupleNetwork},
        search::DynEvaluator,
    },
    games::othello::{
        eval::{Classic, Discs, DiscsAndFeatures, Heuristic},
        rules::Othello,
    },
};

impl BuiltIn for Othello {
    const KIND: GameKind = GameKind::Othello;
    const PLAY_DEFAULTS: PlayDefaults = PlayDefaults {
        depth: 4,
        beam: 0,
        opening_plies: 8,
        healthy_length: 15.0..=70.0,
        healthy_distinct_share: 0.6,
    };
    const CHAMPION: &'static [u8] = include_bytes!("../../../checkpoints/othello-champion.genome");

    fn start(_board: Board) -> Result<Self> {
        Ok(Self::default())
    }

    fn family(&self, network: &config::Network) -> Result<GameNetwork<Self>> {
        let &config::Network {
            kind,
            hidden,
            tempo,
            tuple_length,
            phases,
            ..
        } = network;
        match kind {
            NetworkKind::Board => Ok(GameNetwork::new(SigmoidNetwork::new(hidden))),
            NetworkKind::Tuples => Ok(GameNetwork::new(TupleNetwork::<Discs>::new(
                tuple_length,
                phases,
                tempo,
            ))),
            NetworkKind::Patterns => Ok(GameNetwork::new(TupleNetwork::<DiscsAndFeatures>::new(
                tuple_length,
                phases,
                tempo,
            ))),
            _ => Err(no_such_network(
                network,
                Self::KIND,
                "tuples, patterns or board",
            )),
        }
    }

    fn hand_written(name: &str) -> Option<DynEvaluator<Self>> {
        match name {
            "classic" => Some(DynEvaluator::new(Classic)),
            "heuristic" => Some(DynEvaluator::new(Heuristic)),
            _ => None,
        }
    }
}
