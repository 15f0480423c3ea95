//! What a player's name stands for.

use super::game_info::GameInfo;
use crate::{Error, Result, core::state::Genome};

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
pub(super) fn no_such_player(game: &GameInfo, name: &str) -> Error {
    Error::argument(format!("{} has no `{name}` player", game.name)).fix(format!(
        "name a run or {}, or name the game with --game",
        game.baseline_player()
    ))
}
