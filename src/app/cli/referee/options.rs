//! The flags that `pit` and `rank` share.

use crate::{
    Error, Result,
    app::cli::{
        openings,
        options::{GameOptions, SearchOptions, Threads, parse_probability},
        output,
    },
    core::{
        arena::Openings,
        error::printable,
        random::{Purpose, Streams},
        registry::{EngineOptions, Position, parse_duration, read_openings},
    },
};
use rand::seq::SliceRandom;
use std::{ops::RangeInclusive, path::PathBuf, time::Duration};

/// Longer matches reuse their balanced openings, which take a while to find.
const MAX_BALANCED_OPENINGS: u64 = 2000;
const DEFAULT_SEED: u64 = 1;
const MEMORY_RANGE: RangeInclusive<f64> = (1u64 << 20) as f64..=(1u64 << 40) as f64;

#[derive(clap::Args)]
pub(in crate::app::cli) struct MatchOptions {
    #[command(flatten)]
    pub(super) game: GameOptions,
    #[command(flatten)]
    pub(super) search: SearchOptions,
    /// random, balanced, none, or a file of openings; each is played with both colours
    #[arg(long, value_name = "FILE", default_value = "random")]
    openings: String,
    /// The moves of a random opening [default: the game's usual number]
    #[arg(long, value_name = "N", conflicts_with = "openings")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=40))]
    opening_plies: Option<u8>,
    /// Play a file's openings in an order drawn from the seed
    #[arg(long)]
    shuffle: bool,
    /// The chance that either side plays a random move
    #[arg(
        long,
        value_name = "P",
        default_value = "0",
        allow_negative_numbers = true
    )]
    #[arg(value_parser = parse_probability)]
    pub(super) epsilon: f64,
    /// The seed of the openings and random moves [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Save each result in this file, and go on from the results that it holds
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
    /// How far an engine may overrun its clock before it forfeits [default: 2s]
    #[arg(long, value_name = "T", value_parser = parse_margin)]
    time_margin: Option<Duration>,
    /// How long an engine may take to start [default: 5s]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    start_time: Option<Duration>,
    /// The memory that each engine is told it may use; 0 is no limit [default: 350MB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Save all that each engine reads and writes, in files in this folder
    #[arg(long, value_name = "DIR")]
    engine_log: Option<PathBuf>,
    #[command(flatten)]
    pub(super) threads: Threads,
}

/// What `--openings` names.
#[derive(Clone, Copy, PartialEq)]
enum OpeningKind {
    None,
    Random,
    Balanced,
    File,
}

/// A length of time, which may be zero.
fn parse_margin(text: &str) -> Result<Duration> {
    match text.trim().trim_end_matches(['m', 's']) {
        "0" => Ok(Duration::ZERO),
        _ => parse_duration(text),
    }
}

/// A size in bytes. As at Gomocup, a megabyte is 2^20 of them.
fn parse_memory(text: &str) -> Result<u64> {
    let text = text.to_lowercase().replace(' ', "");
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit: Option<u64> = match &text[number.len()..] {
        "m" | "mb" | "mib" => Some(1 << 20),
        "g" | "gb" | "gib" => Some(1 << 30),
        _ => None,
    };
    let bytes = unit.zip(number.parse::<f64>().ok());
    match bytes.map(|(unit, number)| unit as f64 * number) {
        _ if number == "0" => Ok(0),
        Some(bytes) if MEMORY_RANGE.contains(&bytes) => Ok(bytes as u64),
        _ => Err(Error::argument("this is not a size from 1MB to 1024GB")
            .fix("write a number and its unit, as in 350MB or 2GB, or 0 for no limit")),
    }
}

impl MatchOptions {
    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    pub(super) fn set_engine_options(&self, options: &mut EngineOptions) {
        options.start_time = self.start_time.unwrap_or(options.start_time);
        options.time_margin = self.time_margin.unwrap_or(options.time_margin);
        options.memory = self.memory.unwrap_or(options.memory);
        options.log_folder.clone_from(&self.engine_log);
    }

    pub(super) fn warn_of_engine_flags(&self) {
        for (flag, is_given) in [
            ("--time-margin", self.time_margin.is_some()),
            ("--start-time", self.start_time.is_some()),
            ("--memory", self.memory.is_some()),
            ("--engine-log", self.engine_log.is_some()),
        ] {
            if is_given {
                output::warn(format_args!("{flag} has no effect, as no engine plays"));
            }
        }
    }

    fn opening_kind(&self) -> OpeningKind {
        match self.openings.to_lowercase().as_str() {
            "none" => OpeningKind::None,
            "random" => OpeningKind::Random,
            "balanced" => OpeningKind::Balanced,
            _ => OpeningKind::File,
        }
    }

    /// The openings for so many pairs of games.
    pub(super) fn openings(&self, start: &Position, pairs: u64) -> Result<Openings> {
        let kind = self.opening_kind();
        if self.shuffle && kind != OpeningKind::File {
            output::warn("--shuffle has no effect without a file of --openings");
        }
        Ok(match kind {
            OpeningKind::None => Openings::Random { plies: 0 },
            OpeningKind::Random => Openings::Random {
                plies: self
                    .opening_plies
                    .map_or(start.info().play_defaults.opening_plies, usize::from),
            },
            OpeningKind::Balanced => {
                let count = pairs.min(MAX_BALANCED_OPENINGS);
                Openings::Listed(openings::find(start, count, self.seed())?)
            }
            OpeningKind::File => {
                let fix = "give --openings random, balanced, none or a file of openings";
                let mut lines = read_openings(self.openings.as_ref(), start, fix)?;
                if self.shuffle {
                    // The games draw from the streams of generation 0.
                    lines.shuffle(&mut Streams::new(self.seed(), 1, Purpose::Match).get(0));
                }
                Openings::Listed(lines)
            }
        })
    }

    /// Warns if `--seed` cannot change which openings are played: for a match with no random move,
    /// a second seed would then look like a second opinion.
    pub(super) fn warn_of_idle_seed(&self, openings: &Openings, pairs: u64) {
        let Some(count) = openings.count().filter(|_| self.seed.is_some()) else {
            return;
        };
        let reason = match self.opening_kind() {
            OpeningKind::None | OpeningKind::Random => {
                "there is one opening; add --epsilon to vary the games"
            }
            OpeningKind::File if pairs >= count => "every seed plays all the file's openings",
            OpeningKind::File if !self.shuffle => {
                "every seed plays the file's first openings; add --shuffle to draw others"
            }
            _ => return,
        };
        output::warn(format_args!("--seed has no effect on the games: {reason}"));
    }

    /// The openings in words that differ whenever the openings do.
    pub(super) fn identify(&self, openings: &Openings) -> String {
        let lines = match openings {
            Openings::Listed(lines) if self.opening_kind() == OpeningKind::File => lines,
            Openings::Random { plies } => return format!("{plies} random moves"),
            // The seed and the release settle balanced ones, and more of them begin with the same.
            _ => return self.openings.to_lowercase(),
        };
        let mut checksum = crc32fast::Hasher::new();
        for line in lines {
            for index in line.iter().map(|index| index.0).chain([u32::MAX]) {
                checksum.update(&index.to_le_bytes());
            }
        }
        format!("{} with checksum {:08x}", lines.len(), checksum.finalize())
    }

    /// The conditions in words, for the head of a result.
    pub(super) fn describe(&self) -> String {
        let mut text = format!("openings: {}", printable(&self.openings));
        if let Some(plies) = self.opening_plies {
            text += &format!(", {plies} moves long");
        }
        if self.shuffle && self.opening_kind() == OpeningKind::File {
            text += ", shuffled";
        }
        text += &format!(", seed {}", self.seed());
        if self.epsilon > 0.0 {
            text += &format!(", epsilon {}", self.epsilon);
        }
        text
    }
}
