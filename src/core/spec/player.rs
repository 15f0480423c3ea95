//! A player as users write it: `NAME`, `NAME@4`, `NAME@100ms`, `NAME@5000nodes` or `NAME@level3`.

use super::info::GameInfo;
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        search::{Level, Limit, MAX_DEPTH, parse_duration},
        state::Genome,
    },
};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlayerName<'a> {
    pub name: &'a str,
    /// The player's own search, if it has one.
    pub limit: Option<Limit>,
}

impl<'a> PlayerName<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        // An `@` may also be part of a path or of an engine's command.
        if let Some((name, suffix)) = text.rsplit_once('@')
            && looks_like_limit(suffix)
            && !Path::new(text).exists()
        {
            let limit = parse_limit(suffix).map_err(|error| error.at(excerpt(text)))?;
            return Ok(Self {
                name,
                limit: Some(limit),
            });
        }
        Ok(Self {
            name: text,
            limit: None,
        })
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
    let limit = if let Some(number) = text.strip_prefix("level") {
        number.parse().ok().and_then(Level::new).map(Limit::Level)
    } else if let Some(number) = text.strip_suffix("nodes") {
        number
            .parse()
            .ok()
            .filter(|&nodes| nodes > 0)
            .map(Limit::Nodes)
    } else if let Ok(depth @ 1..=MAX_DEPTH) = text.parse() {
        Some(Limit::Depth(depth))
    } else {
        parse_duration(&text).ok().map(Limit::Time)
    };
    limit.ok_or_else(|| {
        Error::argument(format!("`{}` is not a search limit", excerpt(&text))).fix(format!(
            "write a depth from 1 to {MAX_DEPTH}, a time such as 100ms, a budget such as \
             5000nodes, or level1 to level5"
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

    /// The genome with which it plays this game, if it has one.
    pub(crate) fn genome(&self, game: &GameInfo) -> Result<Option<Genome>> {
        match self {
            Self::Champion(name) => match game.champion(name)? {
                Some(genome) => Ok(Some(genome)),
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
        let parsed = |text| PlayerName::parse(text).map(|player| (player.name, player.limit));
        assert_eq!(parsed("classic@4"), Ok(("classic", Some(Limit::Depth(4)))));
        assert_eq!(
            parsed("run:40@100MS"),
            Ok(("run:40", Some(Limit::Time(Duration::from_millis(100)))))
        );
        assert_eq!(parsed("a@b@500nodes"), Ok(("a@b", Some(Limit::Nodes(500)))));
        assert_eq!(
            parsed("a@Level5"),
            Ok(("a", Some(Limit::Level(Level::HIGHEST))))
        );
        assert_eq!(
            parsed("me@2026/best.genome"),
            Ok(("me@2026/best.genome", None))
        );
        assert!(
            [
                "classic@0",
                "classic@33",
                "classic@-1",
                "classic@4x",
                "a@level6"
            ]
            .into_iter()
            .all(|text| parsed(text).is_err())
        );
    }
}
