//! A player as users write it: `NAME`, `NAME@4`, `NAME@100ms`, `NAME@10s+0.1s`, `NAME@5000nodes` or
//! `NAME@level3`.

use super::info::GameInfo;
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        search::{Clock, Level, Limit, MAX_DEPTH, parse_duration},
        state::Genome,
    },
};
use std::{num::NonZero, path::Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlayerName<'a> {
    pub name: &'a str,
    /// The player's own search, if it has one.
    pub limit: Option<Limit>,
}

impl<'a> PlayerName<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        // An `@` may also be part of a path or of an engine's command.
        let (name, limit) = match text.rsplit_once('@') {
            Some((name, suffix)) if looks_like_limit(suffix) && !Path::new(text).exists() => {
                let limit = parse_limit(suffix).map_err(|error| error.at(excerpt(text)))?;
                (name, Some(limit))
            }
            _ => (text, None),
        };
        Ok(Self { name, limit })
    }
}

fn looks_like_limit(suffix: &str) -> bool {
    let lowered = suffix.to_lowercase();
    let number = lowered.strip_prefix("level").unwrap_or(suffix);
    let begins_like_number = number.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    begins_like_number && !suffix.contains(['/', '\\', ' ', ':'])
}

fn parse_limit(text: &str) -> Result<Limit> {
    let text = text.to_lowercase();
    if text.contains('+') {
        return Clock::parse(&text).map(Limit::Clock);
    }
    let limit = if let Some(number) = text.strip_prefix("level") {
        number.parse().ok().and_then(Level::new).map(Limit::Level)
    } else if let Some(number) = text.strip_suffix("nodes") {
        number.parse().ok().map(NonZero::get).map(Limit::Nodes)
    } else if let Ok(depth @ 1..=MAX_DEPTH) = text.parse() {
        Some(Limit::Depth(depth))
    } else {
        parse_duration(&text).ok().map(Limit::Time)
    };
    limit.ok_or_else(|| {
        Error::argument(format!("`{}` is not a search limit", excerpt(&text))).fix(format!(
            "write a depth from 1 to {MAX_DEPTH}, a time such as 100ms, a game clock such as \
             10s+0.1s, a budget such as 5000nodes, or level1 to level5"
        ))
    })
}

/// What a name stands for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    /// A genome from a file or a run.
    Saved(Box<Genome>),
    /// A shipped genome, such as `champion`, of whichever game is played.
    Champion(String),
    /// A hand-written evaluator, such as `classic`, of whichever game is played.
    HandWritten(String),
    Random,
    /// The command that starts an outside engine.
    Engine(String),
}

impl Source {
    /// The player `champion`.
    pub(crate) fn champion() -> Self {
        Self::Champion("champion".to_owned())
    }

    /// The players with an evaluator that come with a game, the strongest first.
    pub(crate) fn built_in(game: &GameInfo) -> impl Iterator<Item = Self> {
        let champions = game
            .champions
            .names()
            .map(|name| Self::Champion(name.to_owned()));
        champions.chain(game.hand_written.iter().cloned().map(Self::HandWritten))
    }

    pub(crate) fn saved(&self) -> Option<&Genome> {
        match self {
            Self::Saved(genome) => Some(genome),
            _ => None,
        }
    }

    /// Whether it can play this game, on some board.
    pub(crate) fn plays(&self, game: &GameInfo) -> bool {
        match self {
            Self::Saved(genome) => genome.setup.game == game.name,
            Self::Champion(name) => game.champions.get(name).is_some(),
            Self::HandWritten(name) => game.hand_written.contains(name),
            Self::Random => true,
            Self::Engine(_) => game.plays_engines,
        }
    }

    /// The genome with which it plays this game before a board is chosen, if it has one.
    pub(crate) fn usual_genome(&self, game: &GameInfo) -> Result<Option<Genome>> {
        match self {
            Self::Champion(name) => match game.champions.get(name) {
                Some(bytes) => Genome::from_bytes(bytes).map(Some),
                None => Err(no_such_player(game, name)),
            },
            other => Ok(other.saved().cloned()),
        }
    }
}

/// The error for a built-in name that belongs to other games.
pub(crate) fn no_such_player(game: &GameInfo, name: &str) -> Error {
    Error::argument(format!("{} has no `{name}` player", game.name)).fix(format!(
        "name a run or {}, or name the game with --game",
        game.baseline_player()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_suffix_sets_the_players_own_search() {
        let clock = Limit::Time(Duration::from_millis(100));
        let game_clock = Clock::parse("10s+100ms").map(Limit::Clock).ok();
        for (text, name, limit) in [
            ("run@10s+0.1s", "run", game_clock),
            ("classic@4", "classic", Some(Limit::Depth(4))),
            ("run:40@100MS", "run:40", Some(clock)),
            ("a@b@500nodes", "a@b", Some(Limit::Nodes(500))),
            ("a@Level5", "a", Some(Limit::Level(Level::HIGHEST))),
            ("me@2026/best.genome", "me@2026/best.genome", None),
        ] {
            assert_eq!(PlayerName::parse(text), Ok(PlayerName { name, limit }));
        }
        for limit in ["0", "33", "-1", "4x", "10+1", "level6"] {
            assert!(PlayerName::parse(&format!("classic@{limit}")).is_err());
        }
    }
}
