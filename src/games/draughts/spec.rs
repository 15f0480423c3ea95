//! Russian draughts' registration.

use crate::core::registry::{BuiltIn, GameNetwork, PlayDefaults, built_in::no_such_network};
use crate::{
    Result,
    core::{
        config::{self, Board, GameKind, NetworkKind},
        eval::{SigmoidNetwork, TupleNetwork},
        search::DynEvaluator,
    },
    games::draughts::{
        eval::{Classic, Men},
        rules::Draughts,
    },
};

impl BuiltIn for Draughts {
    const KIND: GameKind = GameKind::Draughts;
    const PLAY_DEFAULTS: PlayDefaults = PlayDefaults {
        depth: 4,
        beam: 0,
        opening_plies: 4,
        healthy_length: 20.0..=150.0,
        healthy_distinct_share: 0.6,
    };
    const CHAMPION: &'static [u8] = include_bytes!("../../../checkpoints/draughts-champion.genome");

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
            NetworkKind::Tuples => Ok(GameNetwork::new(TupleNetwork::<Men>::new(
                tuple_length,
                phases,
                tempo,
            ))),
            _ => Err(no_such_network(network, Self::KIND, "tuples or board")),
        }
    }

    fn hand_written(name: &str) -> Option<DynEvaluator<Self>> {
        (name == "classic").then(|| DynEvaluator::new(Classic))
    }
}
