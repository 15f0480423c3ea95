//! How a run goes on learning from a genome that has learned.
//!
//! The mutations that suit evolution alone would wipe out what such a genome knows.

use crate::{
    Result,
    core::{
        config::{Config, ConfigBuilder, Learning, LearningKind},
        parameters::same_name,
        registry::Registry,
        state::{Genome, TrainingState},
    },
};

/// The beginnings of the keys that make up a way of learning.
const KEYS: [&str; 8] = [
    "learning.",
    "strategy.",
    "selection.",
    "crossover.",
    "mutation.",
    "population.size",
    "tournament.rounds",
    "challenge.every",
];
/// The strategy whose children inherit what their parents learned.
const INHERITING_STRATEGY: &str = "genetic";

/// Whether this ancestor has learned, and the settings choose no other way to go on. A resolved
/// config has chosen everything, and must give the genes that it gave.
pub(super) fn is_wanted(builder: &ConfigBuilder, ancestor: &Genome) -> bool {
    let text = |key| builder.value(key).and_then(|value| value.as_str());
    !ancestor.method.is_evolution()
        && !builder.is_resolved()
        && text("tuning.player").is_none_or(str::is_empty)
        && text("learning.kind").is_none_or(|kind| !same_name(kind, "none"))
        && text("strategy.kind").is_none_or(|kind| same_name(kind, INHERITING_STRATEGY))
}

/// Fills the keys that are left open with the ancestor's way of learning. `run` is the state of its
/// run, if that is what was named.
pub(super) fn adopt(
    registry: &Registry,
    builder: &mut ConfigBuilder,
    ancestor: &Genome,
    run: Option<&TrainingState>,
) -> Result<()> {
    let mut config = match run.filter(|run| run.config.learning.is_on_in(run.generation)) {
        Some(run) => {
            let mut config = run.config.clone();
            let age = run.generation - config.learning.start;
            skip_ahead(&mut config.learning, age);
            config
        }
        None => {
            let Some(mut config) = usual_way(registry, ancestor)? else {
                return Ok(());
            };
            // A genome's file does not say how far its schedule got, so take the gentlest rate.
            skip_ahead(&mut config.learning, u32::MAX);
            config
        }
    };
    // To wait for learning would clear the genes that only learning sets.
    config.learning.start = 0;

    // With no generations left to fall in, a last rate of the user's own would never be reached.
    if config.learning.decay_generations == 0 && builder.value("learning.final_rate").is_some() {
        config.learning.decay_generations = Learning::default().decay_generations;
    }

    for (key, value) in config.settings() {
        if KEYS.iter().any(|start| key.starts_with(start)) {
            builder.adopt(&key, value);
        }
    }
    Ok(())
}

/// The first of the game's embedded configs in which this genome's kind of network learns, or else
/// the game's defaults with learning turned on. A network with no gradient has none.
fn usual_way(registry: &Registry, genome: &Genome) -> Result<Option<Config>> {
    if registry.network_of(genome)?.gradient.is_none() {
        return Ok(None);
    }
    let game = registry.game(Some(&genome.setup.game))?;
    for text in game.configs.values() {
        let mut builder = ConfigBuilder::from_text(text, None)?;
        builder.adopt("game", game.name.as_str().into());
        let config = registry.resolve(&builder)?;
        if config.learning.kind != LearningKind::None && config.network.kind == genome.network.kind
        {
            return Ok(Some(config));
        }
    }
    let mut config = registry.usual_config(Some(&game.name))?;
    config.learning.kind = LearningKind::Td;
    INHERITING_STRATEGY.clone_into(&mut config.strategy.kind);
    Ok(Some(config))
}

/// Leaves of the rate's schedule what remains after so many generations of learning.
fn skip_ahead(learning: &mut Learning, age: u32) {
    let length = learning.decay_generations;
    if age < length {
        let progress = f64::from(age) / f64::from(length);
        learning.rate += progress * (learning.final_rate - learning.rate);
    } else if length > 0 {
        learning.rate = learning.final_rate;
    }
    learning.decay_generations = length.saturating_sub(age);
}
