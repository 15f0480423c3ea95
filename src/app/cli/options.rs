//! Flags that several commands share.

use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Board, GameKind, Setup, named},
        game::{Notation, notation::play_moves},
        registry::{PlayDefaults, parse_duration},
        search::{Level, Limit, MAX_BEAM, MAX_DEPTH, Settings},
        store::Genome,
    },
    games::gomoku::rules::{MAX_SIZE, MIN_SIZE, Rule},
};
use clap::value_parser;
use std::time::Duration;

#[derive(clap::Args)]
pub(super) struct Threads {
    /// Threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Starts the global thread pool.
    pub(super) fn start(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().map_err(|cause| {
            Error::new(ErrorKind::System, format!("cannot start threads: {cause}"))
                .fix("ask for fewer with --threads")
        })
    }
}

#[derive(clap::Args)]
pub(super) struct GameOptions {
    /// gomoku, othello, draughts or tictactoe [default: the genome's game, or gomoku]
    #[arg(long, value_name = "G", value_parser = named::<GameKind>)]
    game: Option<GameKind>,
    /// Gomoku's rule: freestyle, standard or renju [default: the genome's, or freestyle]
    #[arg(long, value_parser = named::<Rule>)]
    rule: Option<Rule>,
    /// Gomoku's board size [default: the genome's, or 15]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u8).range(i64::from(MIN_SIZE)..=i64::from(MAX_SIZE)))]
    size: Option<u8>,
}

impl GameOptions {
    pub(super) fn is_given(&self) -> bool {
        self.game.is_some() || self.rule.is_some() || self.size.is_some()
    }

    /// The flags, with whatever they leave open taken from the first genome.
    pub(super) fn setup(&self, genome: Option<&Genome>) -> Result<Setup> {
        self.setup_over(genome.map(|genome| genome.setup).unwrap_or_default())
    }

    /// The flags, with whatever they leave open taken from `defaults`.
    pub(super) fn setup_over(&self, defaults: Setup) -> Result<Setup> {
        let game = self.game.unwrap_or(defaults.game);
        if game != GameKind::Gomoku && (self.rule.is_some() || self.size.is_some()) {
            return Err(
                Error::argument(format!("{game} has no choice of rule or size"))
                    .fix("leave out --rule and --size"),
            );
        }
        Ok(Setup {
            game,
            board: Board {
                size: self.size.unwrap_or(defaults.board.size),
                rule: self.rule.unwrap_or(defaults.board.rule),
            },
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
    /// The position that the flags describe, starting from `position`.
    pub(super) fn reach<G: Notation>(&self, mut position: G) -> Result<G> {
        if let Some(text) = &self.position {
            position = position
                .read_position(text)
                .map_err(|error| error.at("--position"))?;
        }
        play_moves(&mut position, self.moves.as_deref().unwrap_or_default())
            .map_err(|error| error.at("--moves"))?;
        Ok(position)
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
    threats: bool,
    /// Moves that the plain search tries at each node; 0 is all [default: 8 for gomoku, otherwise
    /// 0]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=MAX_BEAM as i64))]
    beam: Option<u16>,
}

impl SearchOptions {
    pub(super) fn limit(&self) -> Option<Limit> {
        self.depth
            .map(Limit::Depth)
            .or(self.move_time.map(Limit::Time))
            .or(self.nodes.map(Limit::Nodes))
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

pub(super) fn parse_probability(text: &str) -> Result<f64> {
    let chance = text
        .trim()
        .parse()
        .ok()
        .filter(|chance| (0.0..=1.0).contains(chance));
    chance.ok_or_else(|| {
        Error::argument("this is not a chance").fix("write a number from 0 to 1, such as 0.1")
    })
}

pub(super) fn parse_level(text: &str) -> Result<Level> {
    let level = text.trim().parse().ok().and_then(Level::new);
    level.ok_or_else(|| Error::argument("this is not a level").fix("write a number from 1 to 5"))
}
