//! Configs of format version 1, which had no `format` key.

use super::schema::{CONFIG_FORMAT, Config};
use std::{borrow::Cow, slice::from_mut};

/// Every key of version 1. A config that sets them all was written out by evoku, or is as good as
/// one, and takes nothing from its game's defaults.
pub(super) const KEYS: [&str; 43] = [
    "game",
    "seed",
    "generations",
    "board.size",
    "board.rule",
    "network.kind",
    "network.hidden",
    "network.tempo",
    "network.tuple_length",
    "network.phases",
    "population.size",
    "population.initial_sigma",
    "population.start_from",
    "search.depth",
    "search.beam",
    "search.threats",
    "tournament.format",
    "tournament.sample",
    "tournament.rounds",
    "tournament.opening_plies",
    "tournament.epsilon",
    "tournament.hall_of_fame",
    "tournament.opponents",
    "strategy.kind",
    "strategy.learning_rate",
    "selection.kind",
    "selection.parents",
    "selection.tournament_size",
    "selection.elites",
    "crossover.kind",
    "mutation.kind",
    "mutation.rate",
    "mutation.sigma",
    "mutation.final_sigma",
    "mutation.decay_generations",
    "mutation.weight_decay",
    "challenge.candidate",
    "challenge.games",
    "measure.opponent",
    "measure.games",
    "measure.every",
    "stop.plateau",
    "stop.target_score",
];

/// Makes a config of version 1 say, in today's terms, what it meant then. `is_old` tells whether
/// the value of a key dates from then, and was not set since.
pub(super) fn migrate(config: &mut Config, is_old: impl Fn(&str) -> bool) {
    config.format = CONFIG_FORMAT;

    // In version 1, a step size that was to fall to zero got there in one generation.
    let mutation = &mut config.mutation;
    let has_schedule = match config.strategy.kind.as_str() {
        "genetic" => mutation.kind == "gaussian",
        kind => kind == "antithetic",
    };
    let is_old_schedule = is_old("mutation.final_sigma") && is_old("mutation.decay_generations");
    if has_schedule && is_old_schedule && mutation.final_sigma == 0.0 {
        mutation.decay_generations = mutation.decay_generations.min(1);
    }

    let pin = |key: &str, names: &mut [String]| {
        for name in names.iter_mut().filter(|_| is_old(key)) {
            *name = pin_champion(name).into_owned();
        }
    };
    pin("population.start_from", &mut config.population.start_from);
    pin("tournament.opponents", &mut config.tournament.opponents);
    pin("measure.opponent", from_mut(&mut config.measure.opponent));
}

/// A player's name from version 1, in which `champion` meant today's `champion-1`.
pub(crate) fn pin_champion(player: &str) -> Cow<'_, str> {
    let (name, limit) = player.split_at(player.find('@').unwrap_or(player.len()));
    if name.eq_ignore_ascii_case("champion") {
        format!("champion-1{limit}").into()
    } else {
        player.into()
    }
}
