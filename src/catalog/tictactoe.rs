//! Tic-tac-toe's registration.

use super::{BuiltIn, Customs, Family, built_in::no_such_network};
use crate::{
    Result,
    config::{self, Board, GameKind, NetworkKind},
    eval::{SigmoidNetwork, tictactoe::Classic},
    game::tictactoe::TicTacToe,
    search::Mind,
};

impl BuiltIn for TicTacToe {
    const KIND: GameKind = GameKind::TicTacToe;
    const CUSTOMS: Customs = Customs {
        depth: 9,
        beam: 0,
        opening_plies: 2,
        // Good play repeats a few short games, so neither is a sign of trouble.
        healthy_length: 0.0..=9.0,
        healthy_distinct_share: 0.0,
    };
    const CHAMPION: &'static [u8] = include_bytes!("../../checkpoints/tictactoe-champion.genome");

    fn start(_board: Board) -> Result<Self> {
        Ok(Self::default())
    }

    fn family(&self, network: &config::Network) -> Result<Family<Self>> {
        let &config::Network { kind, hidden, .. } = network;
        match kind {
            NetworkKind::Board => Ok(Family::new(SigmoidNetwork::new(hidden))),

            _ => Err(no_such_network(network, Self::KIND, "board")),
        }
    }

    fn hand_written(name: &str) -> Option<Mind<Self>> {
        (name == "classic").then(|| Mind::new(Classic))
    }
}
