//! What a run copies in from outside: its fixed players and its file of openings.

use crate::{
    Result,
    core::{
        arena::OpeningLines,
        config::{Config, OpeningSource, THE_START},
        registry::{PlayerName, Position, Registry, Source, read_openings},
        state::{Opponent, TrainingState},
        store::plain,
    },
};
use std::path::Path;

/// Gives the state the players that its config names. Those that it has already are kept.
pub(super) fn find_players(
    registry: &Registry,
    start: &Position,
    state: &mut TrainingState,
) -> Result<()> {
    let config = &state.config;
    let find = |key: &str, name: &String| -> Result<Opponent> {
        let mut known = state.opponents.iter().chain([&state.measure_opponent]);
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
    let opponents = names.iter().map(|name| find("tournament.opponents", name));
    let opponents = opponents.collect::<Result<_>>()?;
    state.measure_opponent = find("measure.opponent", &config.measure.opponent)?;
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

/// The names of the fixed players that a run with this config meets after `generation`. An engine
/// that it tunes is among them, with its starting values.
pub(crate) fn players_after(config: &Config, generation: u32) -> Result<Vec<String>> {
    let stages = config.stages()?;
    let has_ended = |next: &Config| {
        let last_change = next.changes.last();
        last_change.is_some_and(|change| change.generation < generation)
    };
    let ended = stages[1..].iter().filter(|next| has_ended(next)).count();

    let mut names = Vec::new();
    if config.tuning.is_of_engine() {
        names.push(config.tuning.player_with(&[]));
    }
    for stage in stages.into_iter().skip(ended) {
        names.extend(stage.tournament.opponents);
        names.push(stage.measure.opponent);
    }
    names.sort();
    names.dedup();
    Ok(names)
}

/// The command that a player of this name starts, if it is an outside engine.
pub(crate) fn command_of(registry: &Registry, player: &str) -> Option<String> {
    let name = PlayerName::parse(player).map_or(player, |parsed| parsed.name);
    match registry.built_in_player(name)? {
        Source::Engine(command) => Some(command),
        _ => None,
    }
}
