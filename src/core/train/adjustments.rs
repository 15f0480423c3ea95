//! The values that a run cannot use as they stand, and what it uses instead.

use crate::core::{config::Config, parameters::KeyUse};
use toml::Value;

/// The value in effect for a key, where that is not the config's.
pub(super) struct Adjustment {
    pub used: Value,
    pub reason: &'static str,
}

/// `keys` is what the run's parts have made of the config.
pub(super) fn adjustment(config: &Config, keys: &KeyUse, key: &str) -> Option<Adjustment> {
    // Each island selects and plays by itself, and the largest sets the limits.
    let size = config.population.size.div_ceil(config.islands.count);
    let count = |given: usize, used: usize, reason| {
        let used_value = Value::Integer(used as i64);
        (given != used).then_some(Adjustment {
            used: used_value,
            reason,
        })
    };
    let at_most_half = |given: usize| {
        let reason = match config.islands.count {
            1 => "it counts for at most half the population",
            _ => "it counts for at most half of an island",
        };
        count(given, given.min(size / 2), reason)
    };
    let in_pairs = |given: usize| {
        let reason = "games are played in pairs";
        count(given, given.next_multiple_of(2), reason)
    };
    match key {
        "selection.parents" => at_most_half(config.selection.parents),
        "selection.elites" => at_most_half(config.selection.elites),
        "islands.migrants" => at_most_half(config.islands.migrants),
        "challenge.games" => in_pairs(config.challenge.games),
        "measure.games" => in_pairs(config.measure.games),
        "tournament.sample" => {
            // A sample is even, so this is the least with which a genome meets all the others.
            let everyone = (size - size % 2).max(2);
            let given = config.tournament.sample;
            let reason = "every genome then meets all the others";
            count(given, given.min(everyone), reason)
        }
        "learning.epsilon" if config.learning.epsilon < config.tournament.epsilon => {
            Some(Adjustment {
                used: config.tournament.epsilon.into(),
                reason: "tournament.epsilon is higher",
            })
        }
        _ => keys.rounded(key).map(|used| Adjustment {
            used: Value::Integer(used as i64),
            reason: "the network rounds it",
        }),
    }
}
