//! Russian draughts' registration.

use super::{BuiltIn, Customs, Family, built_in::no_such_network};
use crate::{
    Result,
    config::{self, Board, GameKind, NetworkKind},
    eval::{
        SigmoidNetwork, TupleNetwork,
        draughts::{Classic, Men},
    },
    game::draughts::Draughts,
    search::Mind,
};

impl BuiltIn for Draughts {
    const KIND: GameKind = GameKind::Draughts;
    const CUSTOMS: Customs =
        Customs { depth: 4, beam: 0, opening_plies: 4, healthy_length: 20.0..=150.0, healthy_distinct_share: 0.6 };
    const CHAMPION: &'static [u8] = include_bytes!("../../checkpoints/draughts-champion.genome");

    fn start(_board: Board) -> Result<Self> {
        Ok(Self::default())
    }

    fn family(&self, network: &config::Network) -> Result<Family<Self>> {
        let &config::Network { kind, hidden, tempo, tuple_length, phases, .. } = network;
        match kind {
            NetworkKind::Board => Ok(Family::new(SigmoidNetwork::new(hidden))),
            NetworkKind::Tuples => Ok(Family::new(TupleNetwork::<Men>::new(tuple_length, phases, tempo))),
            _ => Err(no_such_network(network, Self::KIND, "tuples or board")),
        }
    }

    fn hand_written(name: &str) -> Option<Mind<Self>> {
        (name == "classic").then(|| Mind::new(Classic))
    }
}
