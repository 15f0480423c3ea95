//! The one list of the built-in games, and the library's shortcuts that use it.

use super::{draughts, gomoku, othello, tictactoe};
use crate::{
    Error, Result,
    core::{
        arena::Contestant,
        config::Config,
        game::{Game, Notation},
        registry::{GameSpec, Registry},
        search::Settings,
        train::Trainer,
    },
};
use std::{any::Any, path::Path};

impl Registry {
    /// Gomoku, which is the default, Othello, Russian draughts and tic-tac-toe, with the built-in
    /// strategies and operators.
    pub fn built_in() -> Self {
        let mut registry = Self::new();
        registry
            .add_game(gomoku::spec::spec())
            .add_game(othello::spec::spec())
            .add_game(draughts::spec::spec())
            .add_game(tictactoe::spec::spec());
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
    contestant_of(gomoku::spec::spec, name, start, settings)
        .or_else(|| contestant_of(othello::spec::spec, name, start, settings))
        .or_else(|| contestant_of(draughts::spec::spec, name, start, settings))
        .or_else(|| contestant_of(tictactoe::spec::spec, name, start, settings))
        .unwrap_or_else(|| {
            Err(
                Error::argument("only the built-in games have named players")
                    .fix("use `Contestant::new` with your evaluator"),
            )
        })
}

/// The player, if `G` is the game `Known`. The caller names its game by type alone, so the two
/// types can only be compared at run time.
fn contestant_of<Known: Notation, G: Game>(
    spec: fn() -> GameSpec<Known>,
    name: &str,
    start: &G,
    settings: Settings,
) -> Option<Result<Contestant<G>>> {
    let start = (start as &dyn Any).downcast_ref::<Known>()?;
    let spec = spec();
    let registry = Registry::built_in();
    let found = registry
        .find_opponent(name, spec.info())
        .and_then(|opponent| registry.resolve_opponent(&opponent, settings))
        .and_then(|(source, settings)| spec.contestant(&source, start, settings, None));
    (&found as &dyn Any).downcast_ref().cloned()
}
