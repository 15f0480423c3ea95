//! Gomoku: its rules, evaluators, records and the Gomocup protocol.

pub(crate) mod eval;
#[cfg(feature = "gpu")]
mod gpu;
pub(crate) mod protocol;
pub(crate) mod records;
pub mod rules;

use crate::{
    ErrorKind, Result,
    core::{
        config::{Board, key_error, named},
        spec::GameSpec,
    },
};
use eval::{board, classic, free_window, lines, patterns, stones};
use protocol::launch_engine;
use rules::{Gomoku, MAX_SIZE, MIN_SIZE, Rule};

const NAME: &str = "gomoku";
const CHAMPION: &[u8] = include_bytes!("../../../checkpoints/gomoku-regions-tuned.genome");
const STANDARD_CHAMPION: &[u8] = include_bytes!("../../../checkpoints/gomoku-standard.genome");
const RENJU_CHAMPION: &[u8] = include_bytes!("../../../checkpoints/gomoku-renju.genome");
const CHAMPION_2: &[u8] = include_bytes!("../../../checkpoints/gomoku-lines-tuned.genome");
const CHAMPION_1: &[u8] = include_bytes!("../../../checkpoints/gomoku-patterns.genome");

/// What the game brings to the registry.
pub(crate) fn spec() -> GameSpec<Gomoku> {
    let spec = GameSpec::with_boards(NAME, start)
        .label("Gomoku")
        .network("window", stones::window_network)
        .network("free-window", free_window::network)
        .network("stones", stones::network)
        .network("board", board::network)
        .network("patterns", patterns::network)
        .network("lines", lines::network)
        .network("regions", lines::region_model::network)
        .hand_written("classic", classic)
        .champion("champion", CHAMPION)
        .specialist(|start| start.rule() == Rule::Standard, STANDARD_CHAMPION)
        .specialist(|start| start.rule() == Rule::Renju, RENJU_CHAMPION)
        .champion("champion-2", CHAMPION_2)
        .champion("champion-1", CHAMPION_1)
        .config("default", include_str!("../../../configs/default.toml"))
        .config("quick", include_str!("../../../configs/quick.toml"))
        .config("wide", include_str!("../../../configs/wide.toml"))
        .config("deep", include_str!("../../../configs/deep.toml"))
        .config("full", include_str!("../../../configs/full.toml"))
        .config("lines", include_str!("../../../configs/lines.toml"))
        .config("strong", include_str!("../../../configs/strong.toml"))
        .config("champion", include_str!("../../../configs/champion.toml"))
        .config("dense", include_str!("../../../configs/dense.toml"))
        .config("original", include_str!("../../../configs/original.toml"))
        .search(2, 8)
        .opening_plies(4)
        .healthy_games(10.0..=100.0, 0.6)
        .record_format(records::SGF)
        .record_format(records::PSQ)
        .opening_notation(records::OFFSETS)
        .swap2()
        .engines(launch_engine);
    #[cfg(feature = "gpu")]
    let spec = spec.gpu(gpu::GomokuGpu::default());
    spec
}

fn start(board: &Board) -> Result<Gomoku> {
    let size = board.size();
    if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
        let fix = format!("write a number from {MIN_SIZE} to {MAX_SIZE}");
        return Err(key_error(
            "board.size",
            format!("{size} is out of range"),
            fix,
        ));
    }
    let rule =
        named(board.rule()).map_err(|error| error.of_kind(ErrorKind::Config).at("board.rule"))?;
    Gomoku::new(size, rule)
}
