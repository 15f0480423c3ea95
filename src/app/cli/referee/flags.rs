//! The flags that `pit` and `rank` share, and the openings that they ask for.

use crate::{
    Error, Result,
    app::cli::{
        openings,
        options::{EngineFlags, GameOptions, SearchOptions, Threads, parse_probability},
        output,
    },
    core::{
        arena::{Fairness, Openings},
        engine::{OpeningRule, Swap2},
        error::printable,
        position::{Position, read_openings},
        random::{Purpose, Streams},
        search::{Clock, Limit},
    },
};
use rand::seq::SliceRandom;
use std::path::PathBuf;

/// Longer matches reuse their balanced or level openings, which take a while to find.
const MAX_FAIR_OPENINGS: u64 = 2000;
const DEFAULT_SEED: u64 = 1;
/// A random opening under Swap2 stands in for the opener's stones.
const SWAP2_PLIES: usize = 3;

#[derive(clap::Args)]
pub(in crate::app::cli) struct MatchOptions {
    #[command(flatten)]
    pub(super) game: GameOptions,
    #[command(flatten)]
    pub(super) search: SearchOptions,
    /// Use the full search on a game clock: a base time and an increment, such as 10s+0.1s
    #[arg(long, value_name = "T+T", group = "limit", value_parser = Clock::parse)]
    pub(super) clock: Option<Clock>,
    /// random, balanced, level, none, or a file of openings; each is played with both colours [default:
    /// random, or with swap2 none]
    #[arg(long, value_name = "FILE")]
    openings: Option<String>,
    /// free, or for gomoku swap2, by which the players place the first stones and choose colours
    #[arg(long, value_name = "RULE", default_value = "free", value_parser = OpeningRule::parse)]
    pub(super) opening_rule: OpeningRule,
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
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

impl MatchOptions {
    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    /// The limit of the players that have none of their own, if a flag gives one.
    pub(super) fn limit(&self) -> Option<Limit> {
        self.clock.map(Limit::Clock).or(self.search.limit())
    }

    pub(super) fn has_swap2(&self) -> bool {
        self.opening_rule == OpeningRule::Swap2
    }

    /// `--openings` or its default.
    fn opening_source(&self) -> &str {
        match &self.openings {
            Some(source) => source,
            None if self.has_swap2() && self.opening_plies.is_none() => "none",
            None => "random",
        }
    }

    fn has_opening_file(&self) -> bool {
        let source = self.opening_source().to_lowercase();
        !matches!(source.as_str(), "none" | "random") && Fairness::named(&source).is_none()
    }

    /// Fails unless the opening rule can go on from so many moves.
    fn check_length(&self, plies: usize) -> Result<()> {
        if self.has_swap2() && Swap2::at(plies).is_none() {
            let problem = format!("Swap2 cannot go on from an opening of {plies} moves");
            return Err(Error::argument(problem).fix("give openings of 3 or 5 moves, or none"));
        }
        Ok(())
    }

    /// The openings for so many pairs of games.
    pub(super) fn openings(&self, start: &Position, pairs: u64) -> Result<Openings> {
        if self.shuffle && !self.has_opening_file() {
            output::warn("--shuffle has no effect without a file of --openings");
        }
        if let Some(fairness) = Fairness::named(self.opening_source()) {
            if self.has_swap2() {
                return Err(
                    Error::argument("under Swap2 the players balance the opening")
                        .at("--openings")
                        .fix("leave the flag out, or give a file of openings of 3 or 5 moves"),
                );
            }
            let count = pairs.min(MAX_FAIR_OPENINGS);
            return openings::find(start, fairness, count, self.seed()).map(Openings::Listed);
        }
        Ok(match self.opening_source().to_lowercase().as_str() {
            "none" => Openings::Random { plies: 0 },
            "random" => {
                let usual = match self.opening_rule {
                    OpeningRule::Free => start.info().play_defaults.opening_plies,
                    OpeningRule::Swap2 => SWAP2_PLIES,
                };
                let plies = self.opening_plies.map_or(usual, usize::from);
                self.check_length(plies)
                    .map_err(|error| error.at("--opening-plies"))?;
                Openings::Random { plies }
            }
            _ => {
                let fix = "give --openings random, balanced, level, none or a file of openings";
                let path = self.opening_source();
                let mut lines = read_openings(path.as_ref(), start, fix)?;
                for (line, number) in lines.iter().zip(1..) {
                    let locate = |error: Error| error.at(format!("opening {number}")).in_file(path);
                    self.check_length(line.len()).map_err(locate)?;
                }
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
        match openings {
            Openings::Listed(lines) if self.has_opening_file() => {
                let moves = lines.iter().map(|line| line.iter().map(|mv| mv.0));
                let words = moves.flat_map(|line| line.chain([u32::MAX]));
                format!("{} with checksum {}", lines.len(), checksum(words))
            }
            Openings::Random { plies } => format!("{plies} random moves"),
            // A new champion finds other level ones. More of them begin with the same first.
            Openings::Listed(lines)
                if Fairness::named(self.opening_source()) == Some(Fairness::Level) =>
            {
                let first = lines.iter().take(1).flatten().map(|mv| mv.0);
                format!("level, from checksum {}", checksum(first))
            }
            // The seed and the release settle balanced ones, and more of them begin with the same.
            _ => self.opening_source().to_lowercase(),
        }
    }

    /// The openings and the random moves in words.
    pub(super) fn describe(&self) -> String {
        let mut text = match (self.opening_rule, self.opening_source()) {
            (OpeningRule::Free, source) => format!("openings: {}", printable(source)),
            (OpeningRule::Swap2, "none") => "openings: Swap2".to_owned(),
            (OpeningRule::Swap2, source) => format!("openings: Swap2 from {}", printable(source)),
        };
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

/// Stands for these numbers in the terms of a match.
pub(super) fn checksum(words: impl Iterator<Item = u32>) -> String {
    let bytes: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    format!("{:08x}", crc32fast::hash(&bytes))
}
