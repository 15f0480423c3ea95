//! Othello: its rules, evaluators, record formats and protocols.

pub(crate) mod eval;
pub(crate) mod protocol;
mod records;
pub mod rules;

use crate::core::{
    eval::tuples::{
        TupleNetwork,
        large::{self, LargeTupleNetwork},
    },
    spec::{GameNetwork, GameSpec},
};
use eval::{Classic, Heuristic};
use records::{ggf, pgn, wthor};
use rules::Othello;

const CHAMPION: &[u8] = include_bytes!("../../../checkpoints/othello-full-search-tuned.genome");
const CHAMPION_2: &[u8] = include_bytes!("../../../checkpoints/othello-large-tuples.genome");
const CHAMPION_1: &[u8] = include_bytes!("../../../checkpoints/othello-patterns.genome");

/// What the game brings to the registry.
pub(crate) fn spec() -> GameSpec<Othello> {
    GameSpec::new("othello", Othello::default())
        .label("Othello")
        .network("tuples", |_, parameters| {
            let network = TupleNetwork::from_parameters(parameters)?;
            Ok(GameNetwork::with_layout(network.without_features()))
        })
        .network("patterns", |_, parameters| {
            TupleNetwork::from_parameters(parameters).map(GameNetwork::with_layout)
        })
        .network(large::KIND, |_, parameters| {
            LargeTupleNetwork::from_parameters(parameters).map(GameNetwork::with_layout)
        })
        .sigmoid_network("board")
        .hand_written("classic", || Classic)
        .hand_written("heuristic", || Heuristic)
        .champion("champion", CHAMPION)
        .champion("champion-2", CHAMPION_2)
        .champion("champion-1", CHAMPION_1)
        .config("othello", include_str!("../../../configs/othello.toml"))
        .config(
            "othello-strong",
            include_str!("../../../configs/othello-strong.toml"),
        )
        .search(4, 0)
        .opening_plies(8)
        .healthy_games(15.0..=70.0, 0.6)
        .record_format(pgn::FORMAT)
        .record_format(ggf::FORMAT)
        .record_format(wthor::FORMAT)
        .engines(protocol::launch_engine)
}
