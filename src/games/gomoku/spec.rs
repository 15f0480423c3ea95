//! Gomoku's registration.

use super::{
    eval::{board, classic, free_window, lines, patterns, stones},
    protocol::launch_engine,
    records,
    rules::{Gomoku, MAX_SIZE, MIN_SIZE},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Board, named},
        spec::GameSpec,
    },
};

const NAME: &str = "gomoku";
const CHAMPION: &[u8] = include_bytes!("../../../checkpoints/gomoku-lines-tuned.genome");
const CHAMPION_1: &[u8] = include_bytes!("../../../checkpoints/gomoku-patterns.genome");

pub(crate) fn spec() -> GameSpec<Gomoku> {
    let spec = GameSpec::with_boards(NAME, start)
        .label("Gomoku")
        .network("window", stones::window_network)
        .network("free-window", free_window::network)
        .network("stones", stones::network)
        .network("board", board::network)
        .network("patterns", patterns::network)
        .network("lines", lines::network)
        .hand_written("classic", classic)
        .champion("champion", CHAMPION)
        .champion("champion-1", CHAMPION_1)
        .config("default", include_str!("../../../configs/default.toml"))
        .config("quick", include_str!("../../../configs/quick.toml"))
        .config("wide", include_str!("../../../configs/wide.toml"))
        .config("deep", include_str!("../../../configs/deep.toml"))
        .config("full", include_str!("../../../configs/full.toml"))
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
        .engines(launch_engine);
    #[cfg(feature = "gpu")]
    let spec = spec.gpu(super::gpu::GomokuGpu::default());
    spec
}

fn start(board: &Board) -> Result<Gomoku> {
    let size = board.size();
    if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
        let fix = format!("write a number from {MIN_SIZE} to {MAX_SIZE}");
        return Err(refusal("board.size", format!("{size} is out of range")).fix(fix));
    }
    let rule =
        named(board.rule()).map_err(|error| error.of_kind(ErrorKind::Config).at("board.rule"))?;
    Gomoku::new(size, rule)
}

fn refusal(key: &str, problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Config, problem).at(key)
}
