//! What a run takes in from outside: its fixed players and its file of openings.
//!
//! Genomes and openings are copied in. An outside engine starts when it is to play, and only if the
//! user allows its command, so setting a trainer up starts none.

use super::tournament::measure_conditions;
use crate::{
    Error, Result,
    core::{
        arena::{GameRunner, OpeningLines, Participant},
        config::{Config, ConfigBuilder, LearningKind, OpeningSource, THE_START},
        device::Device,
        position::{Position, read_openings},
        registry::Registry,
        search::Limit,
        spec::{PlayerName, Source},
        state::{Opponent, TrainingState},
        store::plain,
    },
};
use std::{collections::BTreeSet, iter, path::Path};

const OPPONENTS: &str = "tournament.opponents";
const TUNED: &str = "tuning.player";
const MEASURED: &str = "measure.opponent";

/// Gives the state the players that its config names. Those that it has already are kept.
pub(super) fn find_players(
    registry: &Registry,
    start: &Position,
    state: &mut TrainingState,
) -> Result<()> {
    let config = &state.config;
    let find = |key: &str, name: &String| -> Result<Opponent> {
        let mut known = state.fixed_players();
        match known.find(|player| player.name == *name && !name.is_empty()) {
            Some(player) => Ok(player.clone()),
            None if name == THE_START && config.tuning.is_of_engine() => Ok(Opponent {
                name: name.clone(),
                genome: None,
            }),
            None => registry
                .find_opponent(name, start.info())
                .map_err(|error| error.under(key)),
        }
    };
    let names = &config.tournament.opponents;
    let opponents = names.iter().map(|name| find(OPPONENTS, name));
    let opponents = opponents.collect::<Result<_>>()?;
    state.measure_opponent = find(MEASURED, &config.measure.opponent)?;
    state.opponents = opponents;

    state.trained_against.extend(names.iter().cloned());
    state.trained_against.sort();
    state.trained_against.dedup();
    Ok(())
}

/// The lines of the config's file of openings, if it names one.
pub(super) fn load_openings(config: &Config, start: &Position) -> Result<OpeningLines> {
    let OpeningSource::File(path) = config.tournament.opening_source() else {
        return Ok(OpeningLines::default());
    };
    let key = "tournament.openings";
    let fix = "write \"random\", \"self-balanced\" or the path of a file of openings";
    plain::check_target(Path::new(path)).map_err(|error| error.under(key))?;
    let lines = read_openings(Path::new(path), start, fix).map_err(|error| error.under(key))?;
    Ok(lines.into())
}

/// What plays a state's games. Its fixed players are the opponents, and then the measured one.
pub(super) fn runner(
    registry: &Registry,
    start: &Position,
    state: &TrainingState,
) -> Result<Box<dyn GameRunner>> {
    let config = &state.config;
    let settings = config.search.settings();
    let tunes_engine = config.tuning.is_of_engine();
    if tunes_engine && registry.device.wanted() == Device::Gpu {
        return Err(Error::argument("an outside engine cannot play on a GPU")
            .at("--device gpu")
            .fix("use --device cpu"));
    }
    let mut lineup = start.lineup();
    lineup.set_device(&registry.device);
    lineup.start_engines_late(&registry.commands);
    match &state.tuned_player {
        _ if tunes_engine => lineup.set_tuned_engine(&config.tuning)?,
        Some(player) => lineup.set_tuned_player(player, settings)?,
        None => lineup.set_network(&config.network, settings)?,
    }

    let keys = iter::repeat_n(OPPONENTS, state.opponents.len()).chain([MEASURED]);
    for (key, opponent) in keys.zip(state.fixed_players()) {
        let added = if tunes_engine && opponent.name == THE_START {
            lineup.add_tuned_engine()
        } else {
            let player = registry.opponent(opponent);
            player.and_then(|player| lineup.add(&player.source, player.settings(settings)))
        };
        added.map_err(|error| error.under(key))?;
    }

    // A GPU that was asked for must be able to play the genomes' games, in every generation.
    let mut conditions = measure_conditions(config);
    conditions.keeps_games = config.learning.kind != LearningKind::None;
    lineup.check_device(&[Participant::Genes(&[])], &conditions)?;
    Ok(lineup)
}

impl Registry {
    /// Allows the commands that the user has typed among the flags that made this config.
    pub(crate) fn allow_typed_engines(&self, builder: &ConfigBuilder, config: &Config) {
        for (key, name) in players_of(config) {
            if let Some(command) = command_of(self, &name).filter(|_| builder.has_flag_for(key)) {
                self.commands.allow(command);
            }
        }
    }

    /// Fails unless the user allows every engine that a run meets in `generation` or later.
    pub(crate) fn check_engines_allowed(&self, config: &Config, generation: u32) -> Result<()> {
        for name in players_after(config, generation)? {
            if let Some(command) = command_of(self, &name) {
                let allowed = self.commands.check(&command);
                allowed.map_err(|error| error.under(key_of(config, &name)))?;
            }
        }
        Ok(())
    }

    /// Like [`Self::check_engines_allowed`], and starts each once, so that one which cannot start
    /// shows before any file is written.
    pub(crate) fn try_engines(&self, config: &Config, generation: u32) -> Result<()> {
        self.check_engines_allowed(config, generation)?;
        for name in players_after(config, generation)? {
            if command_of(self, &name).is_some() {
                let engine = self.player(&name)?;
                let settings = engine.settings(config.search.settings());
                let mut lineup = self.start(&config.setup())?.lineup();
                let started = lineup.add(&engine.source, settings);
                started.map_err(|error| error.under(key_of(config, &name)))?;
            }
        }
        Ok(())
    }
}

/// The players of one stage of a run, each after its key. An engine that the run tunes is among
/// them, with its starting values.
fn players_of(config: &Config) -> Vec<(&'static str, String)> {
    let mut players = Vec::new();
    if config.tuning.is_of_engine() {
        players.push((TUNED, config.tuning.player_with(&[])));
    }
    let opponents = config.tournament.opponents.iter();
    players.extend(opponents.map(|name| (OPPONENTS, name.clone())));
    players.push((MEASURED, config.measure.opponent.clone()));
    players
}

/// The key that names this player.
fn key_of(config: &Config, player: &str) -> &'static str {
    let mut players = players_of(config).into_iter();
    let found = players.find(|(_, name)| name == player);
    found.map_or("stages", |(key, _)| key)
}

/// The names of the players that a run with this config meets after `generation`.
pub(crate) fn players_after(config: &Config, generation: u32) -> Result<Vec<String>> {
    let stages = config.stages()?;
    let has_ended = |next: &Config| {
        let last_change = next.changes.last();
        last_change.is_some_and(|change| change.generation < generation)
    };
    let ended = stages[1..].iter().filter(|next| has_ended(next)).count();
    let players = stages[ended..].iter().flat_map(players_of);
    let names: BTreeSet<String> = players.map(|(_, name)| name).collect();
    Ok(Vec::from_iter(names))
}

/// The command that a player of this name starts, if it is an outside engine.
pub(crate) fn command_of(registry: &Registry, player: &str) -> Option<String> {
    let name = PlayerName::parse(player).map_or(player, |parsed| parsed.name);
    match registry.built_in_player(name)? {
        Source::Engine(command) => Some(command),
        _ => None,
    }
}

/// Whether a player's moves depend on the position and the seed alone.
pub(crate) fn is_reproducible(registry: &Registry, player: &str) -> bool {
    let limit = PlayerName::parse(player).ok().and_then(|name| name.limit);
    !matches!(limit, Some(Limit::Time(_))) && command_of(registry, player).is_none()
}
