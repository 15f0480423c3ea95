//! The one list of the built-in games, and the library's shortcuts that use it.

use super::{draughts, gomoku, othello, tictactoe};
use crate::{
    Error, Result,
    core::{
        arena::Contestant, config::Config, engine::Engine, game::Game, registry::Registry,
        search::Settings, train::Trainer,
    },
};
use std::path::Path;

impl Registry {
    /// Gomoku, which is the default, Othello, Russian draughts and tic-tac-toe, with the built-in
    /// strategies and operators.
    pub fn built_in() -> Self {
        let mut registry = Self::new();
        registry
            .add_game(gomoku::spec())
            .add_game(othello::spec())
            .add_game(draughts::spec())
            .add_game(tictactoe::spec());
        registry
    }
}

impl Config {
    /// Reads TOML text for a built-in game. Keys that it leaves out take their game's defaults.
    pub fn parse(text: &str) -> Result<Self> {
        Registry::built_in().parse_config(text)
    }

    /// Reads a TOML file or, if there is no such file, the embedded config of that name.
    pub fn load(path_or_name: impl AsRef<Path>) -> Result<Self> {
        Registry::built_in().load_config(path_or_name)
    }

    /// This config of a built-in game with one key changed, written as `population.size=64`.
    pub fn with(&self, assignment: &str) -> Result<Self> {
        Registry::built_in().change_config(self, assignment)
    }
}

impl Trainer {
    /// A trainer for the built-in game and network that the config names.
    pub fn new(config: &Config) -> Result<Self> {
        Self::with_registry(&Registry::built_in(), config)
    }
}

/// The player of a built-in game with this name: a genome file, a run folder, `RUN:40`, `champion`,
/// `champion-1`, `classic` or `random`.
pub fn contestant<G: Game>(name: &str, start: &G, settings: Settings) -> Result<Contestant<G>> {
    let registry = Registry::built_in();
    let named = registry.player(name)?;
    let player = registry.typed_player(&named.source, start).ok_or_else(|| {
        Error::argument("only the built-in games have named players")
            .fix("use `Contestant::new` or `Engine::new` with your evaluator")
    })?;
    Ok(Contestant::of(player?, named.settings(settings)))
}

/// The engine of a player that [`contestant`] knows, at `start`. Its limits are those that each
/// call gives, so the name may have none. `champion` keeps the genome that suits the rule of `start`.
///
/// ```
/// use evoku::{catalog, game::draughts::Draughts};
///
/// assert!(catalog::engine("champion", &Draughts::default()).is_ok());
/// assert!(catalog::engine("champion@100ms", &Draughts::default()).is_err());
/// ```
pub fn engine<G: Game>(name: &str, start: &G) -> Result<Engine<G>> {
    let no_limit = Settings::infinite();
    let contestant = contestant(name, start, no_limit)?;
    if contestant.settings != no_limit {
        return Err(Error::argument("an engine's name has no limit")
            .in_file(name)
            .fix("leave out the @, and give the limit to `Engine::go`"));
    }
    contestant.player.engine(start)
}
