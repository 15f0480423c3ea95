//! The players that a command names, and the conditions under which they meet.

use super::{
    openings,
    options::{GameOptions, SearchOptions, Threads, parse_probability},
    output,
};
use crate::{
    Error, Result,
    core::{
        arena::{Conditions, Contest, Openings},
        error::printable,
        registry::{Lineup, PlayerName, Position, Registry, Source, engine_clock, read_openings},
        search::Limit,
    },
};

/// Longer matches reuse their balanced openings, which take a while to find.
const MAX_BALANCED_OPENINGS: u64 = 2000;

/// A player as the user named it, looked up.
pub(super) struct ResolvedPlayer {
    /// As typed, with any `@` suffix.
    pub label: String,
    /// Without the `@` suffix.
    pub name: String,
    pub source: Source,
    /// The search limit that the `@` suffix gives.
    pub limit: Option<Limit>,
}

impl ResolvedPlayer {
    /// The player that the user named, or else the strongest that comes with the default game.
    pub(super) fn find_or_strongest(registry: &Registry, text: Option<&str>) -> Result<Self> {
        Self::find(
            registry,
            text.unwrap_or(registry.game(None)?.strongest_player()),
        )
    }

    pub(super) fn find(registry: &Registry, text: &str) -> Result<Self> {
        let PlayerName { name, limit } = PlayerName::parse(text)?;
        Ok(Self {
            label: printable(text),
            name: name.to_owned(),
            source: registry.find_player(name)?,
            limit,
        })
    }
}

/// A player ready for a match.
pub(super) struct MatchPlayer {
    pub label: String,

    /// Its search settings in words.
    pub search: String,
    /// The opponents that helped to select its genome.
    pub trained_against: Vec<String>,
}

#[derive(clap::Args)]
pub(super) struct MatchOptions {
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    search: SearchOptions,
    /// random, balanced, none, or a file of openings; each is played with both colours
    #[arg(long, value_name = "FILE", default_value = "random")]
    openings: String,
    /// The moves of a random opening [default: the game's usual number]
    #[arg(long, value_name = "N", conflicts_with = "openings")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=40))]
    opening_plies: Option<u8>,
    /// The chance that either side plays a random move
    #[arg(
        long,
        value_name = "P",
        default_value = "0",
        allow_negative_numbers = true
    )]
    #[arg(value_parser = parse_probability)]
    pub epsilon: f64,
    /// The seed of the openings and random moves
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub threads: Threads,
}

impl MatchOptions {
    /// The first position of the game that the flags and the first genome name.
    pub(super) fn start(
        &self,
        registry: &Registry,
        players: &[ResolvedPlayer],
    ) -> Result<Position> {
        let genome = players.iter().find_map(|player| player.source.saved());
        self.game.start(registry, genome)
    }

    /// Settles how a player searches, and enters it in the line-up of the game of `start`.
    pub(super) fn enter(
        &self,
        player: &ResolvedPlayer,
        start: &Position,
        lineup: &mut dyn Lineup,
    ) -> Result<MatchPlayer> {
        let settings = self
            .search
            .settings(player.limit, &start.info().play_defaults);
        let search = match (&player.source, player.limit) {
            (Source::Random, _) => "no search".to_owned(),
            (Source::Engine(_), Some(Limit::Depth(_) | Limit::Nodes(_) | Limit::Level(_))) => {
                let error = Error::argument("an engine can be given only a clock")
                    .fix("write a time, as in @100ms");
                return Err(error.in_file(&player.label));
            }
            (Source::Engine(_), _) => format!("{:?} a move", engine_clock(settings.limit)),
            _ => settings.to_string(),
        };
        lineup
            .add(&player.source, settings)
            .map_err(|error| error.in_file(&player.name))?;
        let trained_against = player
            .source
            .genome(start.info())?
            .map(|genome| genome.trained_against)
            .unwrap_or_default();
        Ok(MatchPlayer {
            label: player.label.clone(),

            search,
            trained_against,
        })
    }

    /// A match of `games` games, rounded up to whole pairs.
    pub(super) fn build_match(&self, start: &Position, games: u64) -> Result<Contest> {
        if games % 2 == 1 {
            output::note(format_args!(
                "Each opening is played with both colours, so there will be {} games.",
                games + 1
            ));
        }
        let openings = match self.openings.to_lowercase().as_str() {
            "none" => Openings::Random { plies: 0 },
            "random" => Openings::Random {
                plies: self
                    .opening_plies
                    .map_or(start.info().play_defaults.opening_plies, usize::from),
            },
            "balanced" => Openings::Listed(openings::find(
                start,
                games.div_ceil(2).min(MAX_BALANCED_OPENINGS),
                self.seed,
            )?),
            _ => {
                let fix = "give --openings random, balanced, none or a file of openings";
                Openings::Listed(read_openings(self.openings.as_ref(), start, fix)?)
            }
        };
        let conditions = Conditions {
            openings,
            epsilon: self.epsilon,
            rank_noise: 0.0,
            keeps_games: false,
        };
        Ok(Contest {
            seed: self.seed,
            ..Contest::new(conditions, games)
        })
    }

    /// The conditions in words, for the head of a result.
    pub(super) fn describe(&self) -> String {
        let noise = if self.epsilon > 0.0 {
            format!(", epsilon {}", self.epsilon)
        } else {
            String::new()
        };
        format!(
            "openings: {}, seed {}{noise}",
            printable(&self.openings),
            self.seed
        )
    }
}

impl MatchPlayer {
    /// A warning for results that involve an opponent which helped to select this player.
    pub(super) fn caveat(&self) -> Option<String> {
        let label = &self.label;
        let opponents = printable(&self.trained_against.join(", "));
        if opponents.is_empty() {
            return None;
        }
        Some(format!(
            "{label} was trained against {opponents}; \
             a score against those is no evidence of strength."
        ))
    }
}
