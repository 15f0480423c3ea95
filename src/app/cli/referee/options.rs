//! The flags that `pit` and `rank` share.

use crate::{
    Result,
    app::cli::{
        engine_flags::EngineFlags,
        openings,
        options::{GameOptions, SearchOptions, Threads, parse_probability},
        output,
    },
    core::{
        arena::Openings,
        error::printable,
        position::{Position, read_openings},
        random::{Purpose, Streams},
    },
};
use rand::seq::SliceRandom;
use std::path::PathBuf;

/// Longer matches reuse their balanced openings, which take a while to find.
const MAX_BALANCED_OPENINGS: u64 = 2000;
const DEFAULT_SEED: u64 = 1;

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
    #[arg(long, value_name = "P", default_value = "0")]
    #[arg(value_parser = parse_probability, allow_negative_numbers = true)]
    pub(super) epsilon: f64,
    /// The seed of the openings and random moves [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Save each result in this file, and go on from the results that it holds
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
    #[command(flatten)]
    pub(super) engines: EngineFlags,
    /// Start the engine of a run that tuned one, without asking
    #[arg(long)]
    pub(super) allow_engines: bool,
    #[command(flatten)]
    pub(super) threads: Threads,
}

impl MatchOptions {
    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    fn has_opening_file(&self) -> bool {
        !["none", "random", "balanced"].contains(&self.openings.to_lowercase().as_str())
    }

    /// The openings for so many pairs of games.
    pub(super) fn openings(&self, start: &Position, pairs: u64) -> Result<Openings> {
        if self.shuffle && !self.has_opening_file() {
            output::warn("--shuffle has no effect without a file of --openings");
        }
        Ok(match self.openings.to_lowercase().as_str() {
            "none" => Openings::Random { plies: 0 },
            "random" => {
                let usual = start.info().play_defaults.opening_plies;
                let plies = self.opening_plies.map_or(usual, usize::from);
                Openings::Random { plies }
            }
            "balanced" => {
                let count = pairs.min(MAX_BALANCED_OPENINGS);
                Openings::Listed(openings::find(start, count, self.seed())?)
            }
            _ => {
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
        let reason = match openings {
            _ if self.seed.is_none() => return,
            Openings::Random { plies: 0 } => {
                "there is one opening; add --epsilon to vary the games"
            }
            _ if !self.has_opening_file() => return,
            _ if openings.count() <= Some(pairs) => "every seed plays all the file's openings",
            _ if self.shuffle => return,
            _ => "every seed plays the file's first openings; add --shuffle to draw others",
        };
        output::warn(format_args!("--seed has no effect on the games: {reason}"));
    }

    /// The openings in words that differ whenever the openings do.
    pub(super) fn identify(&self, openings: &Openings) -> String {
        let lines = match openings {
            Openings::Listed(lines) if self.has_opening_file() => lines,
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
        if self.shuffle && self.has_opening_file() {
            text += ", shuffled";
        }
        text += &format!(", seed {}", self.seed());
        if self.epsilon > 0.0 {
            text += &format!(", epsilon {}", self.epsilon);
        }
        text
    }
}
