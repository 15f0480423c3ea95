//! Russian draughts' registration.

use super::{
    eval::{Classic, Men},
    pdn,
    rules::Draughts,
};
use crate::core::{
    eval::TupleNetwork,
    registry::{GameNetwork, GameSpec},
};

const CHAMPION_1: &[u8] = include_bytes!("../../../checkpoints/draughts-champion.genome");

pub(crate) fn spec() -> GameSpec<Draughts> {
    GameSpec::new("draughts", Draughts::default())
        .label("Russian draughts")
        .network("tuples", |_, parameters| {
            TupleNetwork::<Men>::from_parameters(parameters).map(GameNetwork::with_layout)
        })
        .sigmoid_network("board")
        .hand_written("classic", || Classic)
        .champion("champion", CHAMPION_1)
        .champion("champion-1", CHAMPION_1)
        .config("draughts", include_str!("../../../configs/draughts.toml"))
        .search(4, 0)
        .opening_plies(4)
        .healthy_games(20.0..=150.0, 0.6)
        .record_format(pdn::FORMAT)
}
