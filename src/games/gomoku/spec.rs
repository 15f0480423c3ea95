//! Gomoku's registration.

use super::{
    eval::{
        BoardNetwork, FreeWindowNetwork, LineNetwork, PatternNetwork, PlainEvaluator, StoneNetwork,
        WindowNetwork, board, classic, stones::UNITS_PER_GROUP,
    },
    protocol::launch_engine,
    records,
    rules::{Gomoku, MAX_SIZE, MIN_SIZE},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::Contestant,
        config::{Board, Network, Parameters, named},
        eval::Model,
        registry::{GameNetwork, GameSpec},
        search::Settings,
        state::Genome,
    },
};

const NAME: &str = "gomoku";
const CHAMPION: &[u8] = include_bytes!("../../../checkpoints/gomoku-lines-tuned.genome");
const CHAMPION_1: &[u8] = include_bytes!("../../../checkpoints/gomoku-patterns.genome");

pub(crate) fn spec() -> GameSpec<Gomoku> {
    let spec = GameSpec::with_boards(NAME, start)
        .label("Gomoku")
        .network("window", window_network)
        .network("free-window", free_window_network)
        .network("stones", stones_network)
        .network("board", board_network)
        .network("patterns", patterns_network)
        .network("lines", lines_network)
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

fn stones_network(_start: &Gomoku, parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    let hidden = line_units(parameters, "stones", UNITS_PER_GROUP)?;
    let tempo = parameters.flag("network.tempo")?;
    Ok(GameNetwork::with_layout(StoneNetwork { hidden, tempo }))
}

fn window_network(_start: &Gomoku, parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    Ok(GameNetwork::with_layout(window(parameters)?))
}

fn free_window_network(_start: &Gomoku, parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    FreeWindowNetwork::new(window(parameters)?).map(GameNetwork::with_layout)
}

fn window(parameters: &Parameters) -> Result<WindowNetwork> {
    Ok(WindowNetwork {
        hidden: line_units(parameters, "window", 2)?,
        tempo: parameters.flag("network.tempo")?,
    })
}

/// The hidden units of a network that reads each line through a stone both ways. Units come
/// in multiples of `step`.
fn line_units(parameters: &Parameters, kind: &str, step: usize) -> Result<usize> {
    let hidden = parameters.count("network.hidden")?;
    if hidden < UNITS_PER_GROUP {
        let problem = format!("the {kind} network needs eight units for its lines");
        return Err(refusal("network.hidden", problem).fix("write 8 or more"));
    }
    parameters.note_rounding("network.hidden", hidden - hidden % step);
    Ok(hidden)
}

fn board_network(start: &Gomoku, parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    let size = start.size();
    if size != board::SIZE {
        let problem = format!(
            "the board network has a weight for each cell of 15×15 and cannot play size {size}"
        );
        return Err(
            refusal("network.kind", problem).fix("use size 15, or a window or patterns network")
        );
    }
    let hidden = parameters.count("network.hidden")?;
    Ok(GameNetwork::with_layout(BoardNetwork { hidden }))
}

fn patterns_network(_start: &Gomoku, parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    let hidden = parameters.count("network.hidden")?;
    Ok(GameNetwork::with_layout(PatternNetwork { hidden }))
}

fn lines_network(_start: &Gomoku, parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    let channels = parameters.count("network.hidden")?;
    Ok(GameNetwork::with_layout(LineNetwork::new(channels)?))
}

fn refusal(key: &str, problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Config, problem).at(key)
}

/// A gomoku sigmoid network played by plain forward passes. It is here for the benchmark, and is
/// not part of the library's interface.
pub fn baseline(genome: &Genome, settings: Settings) -> Option<Contestant<Gomoku>> {
    let Network { hidden, tempo, .. } = genome.network;
    let genes = &genome.genes;
    let evaluator = match (genome.setup.game.as_str(), genome.network.kind.as_str()) {
        (NAME, "stones") => {
            let model = StoneNetwork { hidden, tempo };
            PlainEvaluator::from_stones(model.matrices(genes), &model.compile(genes))
        }
        (NAME, "window") => {
            let model = WindowNetwork { hidden, tempo };
            PlainEvaluator::from_stones(model.matrices(genes), &model.compile(genes))
        }
        (NAME, "board") => PlainEvaluator::from_board(BoardNetwork { hidden }, genes),
        _ => return None,
    };
    Some(Contestant::new(evaluator, settings))
}
