//! Othello's registration.

use super::{BuiltIn, Customs, Family, built_in::no_such_network};
use crate::{
    Result,
    config::{self, Board, GameKind, NetworkKind},
    eval::{
        SigmoidNetwork, TupleNetwork,
        othello::{Classic, Discs, DiscsAndFeatures, Heuristic},
    },
    game::othello::Othello,
    search::Mind,
};

impl BuiltIn for Othello {
    const KIND: GameKind = GameKind::Othello;
    const CUSTOMS: Customs =
        Customs { depth: 4, beam: 0, opening_plies: 8, healthy_length: 15.0..=70.0, healthy_distinct_share: 0.6 };
    const CHAMPION: &'static [u8] = include_bytes!("../../checkpoints/othello-champion.genome");

    fn start(_board: Board) -> Result<Self> {
        Ok(Self::default())
    }

    fn family(&self, network: &config::Network) -> Result<Family<Self>> {
        let &config::Network { kind, hidden, tempo, tuple_length, phases, .. } = network;
        match kind {
            NetworkKind::Board => Ok(Family::new(SigmoidNetwork::new(hidden))),
            NetworkKind::Tuples => Ok(Family::new(TupleNetwork::<Discs>::new(tuple_length, phases, tempo))),
            NetworkKind::Patterns => {
                Ok(Family::new(TupleNetwork::<DiscsAndFeatures>::new(tuple_length, phases, tempo)))
            }
            _ => Err(no_such_network(network, Self::KIND, "tuples, patterns or board")),
        }
    }

    fn hand_written(name: &str) -> Option<Mind<Self>> {
        match name {
            "classic" => Some(Mind::new(Classic)),
            "heuristic" => Some(Mind::new(Heuristic)),
            _ => None,
        }
    }
}
