//! Russian draughts: its rules, evaluators and records.

pub(crate) mod eval;
pub(crate) mod pdn;
pub mod rules;

use crate::core::{
    eval::tuples::{
        TupleNetwork,
        large::{self, LargeTupleNetwork},
    },
    spec::{GameNetwork, GameSpec},
};
use eval::{
    Classic,
    planes::{self, PlaneNetwork},
};
use rules::{Counting, Draughts};

const CHAMPION: &[u8] = include_bytes!("../../../checkpoints/draughts-large-planes.genome");
const CHAMPION_2: &[u8] = include_bytes!("../../../checkpoints/draughts-large-tuples.genome");
const CHAMPION_1: &[u8] = include_bytes!("../../../checkpoints/draughts-tuples.genome");

/// What the game brings to the registry.
pub(crate) fn spec() -> GameSpec<Draughts> {
    GameSpec::new("draughts", Draughts::default())
        .earlier_rules(Draughts::default().counted_by(Counting::FirstEdition))
        .label("Russian draughts")
        .network("tuples", |_, parameters| {
            TupleNetwork::from_parameters(parameters).map(GameNetwork::with_layout)
        })
        .network(large::KIND, |_, parameters| {
            LargeTupleNetwork::from_parameters(parameters).map(GameNetwork::with_layout)
        })
        .network(planes::KIND, |_, _| {
            Ok(GameNetwork::with_layout(PlaneNetwork::SMALL))
        })
        .network("large-planes", |_, _| {
            Ok(GameNetwork::with_layout(PlaneNetwork::LARGE))
        })
        .sigmoid_network("board")
        .hand_written("classic", || Classic)
        .champion("champion", CHAMPION)
        .champion("champion-2", CHAMPION_2)
        .champion("champion-1", CHAMPION_1)
        .config("draughts", include_str!("../../../configs/draughts.toml"))
        .config(
            "draughts-strong",
            include_str!("../../../configs/draughts-strong.toml"),
        )
        .config(
            "draughts-champion",
            include_str!("../../../configs/draughts-champion.toml"),
        )
        .search(4, 0)
        .opening_plies(4)
        .healthy_games(20.0..=150.0, 0.6)
        .record_format(pdn::FORMAT)
}
