//! A run's runner, and the outside engines among its fixed players.

use crate::{
    Result,
    core::{arena::GameRunner, registry::Registry, state::TrainingState},
};

/// What plays a state's games. Its fixed players are the opponents, and then the measured one.
pub(super) fn runner(registry: &Registry, state: &TrainingState) -> Result<Box<dyn GameRunner>> {
    let config = &state.config;
    let settings = config.search.settings();
    let mut lineup = registry.start(&config.setup())?.lineup();
    match &state.tuned_player {
        Some(player) => lineup.set_tuned_player(player, settings)?,
        None => lineup.set_network(&config.network, settings)?,
    }
    let opponents = state
        .opponents
        .iter()
        .map(|opponent| ("tournament.opponents", opponent));
    for (key, opponent) in opponents.chain([("measure.opponent", &state.measure_opponent)]) {
        registry
            .resolve_opponent(opponent, settings)
            .and_then(|(source, settings)| lineup.add(&source, settings))
            .map_err(|error| error.under(key))?;
    }
    Ok(lineup)
}
