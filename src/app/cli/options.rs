//! Flags that several commands share.

use super::{host::Host, output};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{MAX_BEAM, Setup, normal_name},
        device::Device,
        engine::{EngineOptions, parse_memory},
        error::excerpt,
        game::{Notation, Side, notation::play_moves},
        position::Position,
        record_files::RecordFile,
        registry::Registry,
        search::{Level, Limit, MAX_DEPTH, Settings, parse_duration, parse_margin},
        spec::PlayDefaults,
        store::Genome,
    },
};
use clap::value_parser;
use std::{
    path::{Path, PathBuf},
    time::Duration,
};

#[derive(clap::Args)]
pub(super) struct Threads {
    /// Threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Starts the global thread pool. A host has made a pool for the command already.
    pub(super) fn start(&self) -> Result<()> {
        if Host::current().is_some() {
            return Ok(());
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().map_err(|cause| {
            Error::new(ErrorKind::System, format!("cannot start threads: {cause}"))
                .fix("ask for fewer with --threads")
        })
    }
}

#[derive(clap::Args)]
pub(super) struct DeviceOption {
    /// Where games are played; the results are the same. auto takes a real GPU when that is faster
    #[arg(long, default_value = "auto", ignore_case = true)]
    pub device: Device,
}

#[derive(clap::Args)]
pub(super) struct GameOptions {
    /// The game, such as gomoku, othello, draughts or tictactoe [default: the genome's game, or
    /// the program's first]
    #[arg(long, value_name = "G")]
    game: Option<String>,
    /// Gomoku's rule: freestyle, standard or renju [default: the genome's, or freestyle]
    #[arg(long)]
    rule: Option<String>,
    /// Gomoku's board size [default: the genome's, or 15]
    #[arg(long, value_name = "N")]
    size: Option<u8>,
}

impl GameOptions {
    pub(super) fn is_given(&self) -> bool {
        self.game.is_some() || self.rule.is_some() || self.size.is_some()
    }

    /// The first position that the flags name, with whatever they leave open taken from a genome.
    pub(super) fn start(&self, registry: &Registry, genome: Option<&Genome>) -> Result<Position> {
        self.start_of_record(registry, genome, None)
    }

    /// Finds a game of a record file, which may need these flags to say what game it is.
    pub(super) fn open_record(
        &self,
        registry: &Registry,
        path: &Path,
        number: usize,
    ) -> Result<RecordFile> {
        let mut file = RecordFile::open(registry, path, number)?;
        file.is_game_stated = self.game.is_some() || self.rule.is_some();
        file.is_rule_stated = self.rule.is_some();
        Ok(file)
    }

    /// Like [`Self::start`], with what a record states laid over the genome's game and board. Tells
    /// the user what had to be assumed.
    pub(super) fn start_of_record(
        &self,
        registry: &Registry,
        genome: Option<&Genome>,
        record: Option<&RecordFile>,
    ) -> Result<Position> {
        let setup = match genome {
            Some(genome) => genome.setup.clone(),
            None => registry.usual_start(None)?.setup().clone(),
        };
        let Some(record) = record else {
            return self.start_over(registry, setup);
        };
        let start = self.start_over(registry, record.setup_over(registry, setup)?)?;
        if let Some(note) = record.note(&start) {
            let hint = if !record.names_game() && self.game.is_none() {
                "; --game chooses another"
            } else if record.assumed_rule(&start).is_some() {
                "; --rule chooses another"
            } else {
                ""
            };
            output::warn(note + hint);
        }
        Ok(start)
    }

    /// The first position that the flags name, with whatever they leave open taken from `setup`.
    fn start_over(&self, registry: &Registry, mut setup: Setup) -> Result<Position> {
        if let Some(name) = &self.game {
            let usual = registry
                .usual_start(Some(name))
                .map_err(|error| error.at("--game"))?;
            if usual.setup().game != setup.game {
                setup = usual.setup().clone();
            }
        }
        let game = registry.game(Some(&setup.game))?;
        if !game.has_board_choice && (self.rule.is_some() || self.size.is_some()) {
            let problem = format!("{} has no choice of rule or size", game.name);
            return Err(Error::argument(problem).fix("leave out --rule and --size"));
        }
        setup.board.size = self.size.unwrap_or(setup.board.size);
        setup.board.rule = self.rule.as_deref().map_or(setup.board.rule, normal_name);

        // The game speaks of config keys, where the user gave flags.
        registry.start(&setup).map_err(|error| match error.place() {
            Some("board.size") if self.size.is_some() => error.instead_at("--size"),
            Some("board.rule") if self.rule.is_some() => error.instead_at("--rule"),
            _ => error,
        })
    }
}

#[derive(clap::Args)]
pub(super) struct PositionOptions {
    /// Start from this position
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// Play these moves first
    #[arg(long, value_name = "TEXT")]
    moves: Option<String>,
}

impl PositionOptions {
    pub(super) fn is_given(&self) -> bool {
        self.position.is_some() || self.moves.is_some()
    }

    /// Replaces the position with that of `--position`, if it is given.
    pub(super) fn set_up<G: Notation>(&self, position: &mut G) -> Result<()> {
        if let Some(text) = &self.position {
            *position = position
                .read_position(text)
                .map_err(|error| error.at("--position"))?;
        }
        Ok(())
    }

    /// Plays `--moves`, and returns them.
    pub(super) fn play<G: Notation>(&self, position: &mut G) -> Result<Vec<G::Move>> {
        play_moves(position, self.moves.as_deref().unwrap_or_default())
            .map_err(|error| error.at("--moves"))
    }
}

#[derive(clap::Args)]
pub(super) struct SearchOptions {
    /// Use the plain search to this depth [default: 2 for gomoku, 4 for othello and draughts, 9
    /// for tictactoe]
    #[arg(long, value_name = "D", group = "limit")]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u8>,
    /// Use the full search for this long a move, such as 100ms
    #[arg(long, value_name = "T", group = "limit", value_parser = parse_duration)]
    move_time: Option<Duration>,
    /// Use the full search for this many positions a move, which is reproducible
    #[arg(long, value_name = "N", group = "limit", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Add threat search to the plain search
    #[arg(long)]
    pub threats: bool,
    /// Moves that the plain search tries at each node; 0 is all [default: 8 for gomoku, otherwise
    /// 0]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=MAX_BEAM as i64))]
    pub beam: Option<u16>,
}

impl SearchOptions {
    pub(super) fn limit(&self) -> Option<Limit> {
        self.depth
            .map(Limit::Depth)
            .or(self.move_time.map(Limit::Time))
            .or(self.nodes.map(Limit::Nodes))
    }

    /// Whether any flag asks for one search or the other.
    pub(super) fn is_given(&self) -> bool {
        self.limit().is_some() || self.threats || self.beam.is_some()
    }

    /// The settings of a player that may have a limit of its own.
    pub(super) fn settings(&self, own: Option<Limit>, play_defaults: &PlayDefaults) -> Settings {
        let beam = self.beam.map_or(play_defaults.beam, usize::from);
        play_defaults
            .settings(own.or(self.limit()))
            .with_threats(self.threats)
            .with_beam(beam)
    }
}

// How outside engines are run.
#[derive(clap::Args)]
pub(super) struct EngineFlags {
    /// How far an engine may overrun its time for a move [default: 2s], or any player its game
    /// clock [default: 0]
    #[arg(long, value_name = "T", value_parser = parse_margin)]
    pub time_margin: Option<Duration>,
    /// How long an engine may take to start [default: 5s]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    start_time: Option<Duration>,
    /// The memory that each engine is told it may use; 0 is no limit [default: 350MB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Save all that each engine reads and writes, in files in this folder
    #[arg(long, value_name = "DIR")]
    engine_log: Option<PathBuf>,
}

impl EngineFlags {
    pub(super) fn apply(&self, options: &mut EngineOptions) {
        options.start_time = self.start_time.unwrap_or(options.start_time);
        options.time_margin = self.time_margin.unwrap_or(options.time_margin);
        options.memory = self.memory.unwrap_or(options.memory);
        options.log_folder.clone_from(&self.engine_log);
    }

    /// The limits as words to put before an engine's command, with which a run then keeps them.
    pub(super) fn as_words(&self) -> String {
        let mut words = String::new();
        if let Some(time) = self.time_margin {
            words += &format!("time-margin={} ", in_millis(time));
        }
        if let Some(time) = self.start_time {
            words += &format!("start-time={} ", in_millis(time));
        }
        if let Some(bytes) = self.memory {
            words += &format!("memory={}MB ", bytes as f64 / f64::from(1 << 20));
        }
        words
    }

    /// Warns of each flag that is given, for a command in which no engine plays.
    pub(super) fn warn_of_each(&self) {
        self.warn_of_each_unless(false);
    }

    /// The same, where a game clock may use the time margin.
    pub(super) fn warn_of_each_unless(&self, has_game_clock: bool) {
        for (flag, is_given) in [
            (
                "--time-margin",
                self.time_margin.is_some() && !has_game_clock,
            ),
            ("--start-time", self.start_time.is_some()),
            ("--memory", self.memory.is_some()),
            ("--engine-log", self.engine_log.is_some()),
        ] {
            if is_given {
                output::warn(format_args!("{flag} has no effect, as no engine plays"));
            }
        }
    }
}

/// A time as a command takes it, rounded up to whole milliseconds.
pub(super) fn in_millis(time: Duration) -> String {
    format!("{}ms", time.as_micros().div_ceil(1000))
}

pub(super) fn parse_probability(text: &str) -> Result<f64> {
    match text.trim().parse() {
        Ok(chance @ 0.0..=1.0) => Ok(chance),
        _ => Err(Error::argument("this is not a chance").fix("write a number from 0 to 1")),
    }
}

pub(super) fn parse_level(text: &str) -> Result<Level> {
    let level = text.trim().parse().ok().and_then(Level::new);
    level.ok_or_else(|| Error::argument("this is not a level").fix("write a number from 1 to 5"))
}

/// A side by its colour, the colour's first letter, or its place in the order of play.
pub(super) fn parse_side(text: &str, colours: [&str; 2], game: &str) -> Result<Side> {
    for (side, order) in Side::BOTH.into_iter().zip(["first", "second"]) {
        let colour = colours[side.index()];
        let initial = colour.get(..1).unwrap_or(colour);
        let names = [colour, initial, order];
        if names
            .iter()
            .any(|name| name.eq_ignore_ascii_case(text.trim()))
        {
            return Ok(side);
        }
    }

    let [first, second] = colours;
    let error = Error::argument(format!("`{}` is no side in {game}", excerpt(text)));
    Err(error.fix(format!("write {first}, {second}, first or second")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_goes_by_colour_initial_or_order() {
        let parse = |text| parse_side(text, ["White", "Black"], "draughts").ok();
        for text in ["white", "W", " First "] {
            assert_eq!(parse(text), Some(Side::First));
        }
        for text in ["BLACK", "b", "second"] {
            assert_eq!(parse(text), Some(Side::Second));
        }
        assert_eq!(parse("x"), None);
    }
}
