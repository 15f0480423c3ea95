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
        random::{Purpose, Streams},
        registry::{EngineOptions, Position, read_openings},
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
    #[command(flatten)]
    engines: EngineFlags,
    /// Start the engine of a run that tuned one, without asking
    #[arg(long)]
    pub(super) allow_engines: bool,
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

impl MatchOptions {
    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    pub(super) fn set_engine_options(&self, options: &mut EngineOptions) {
        self.engines.apply(options);
    }

    pub(super) fn warn_of_engine_flags(&self) {
        self.engines.warn_of_each();
        if self.allow_engines {
            output::warn("--allow-engines has no effect, as no engine plays");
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
