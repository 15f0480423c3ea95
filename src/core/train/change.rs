//! Takes a run from one stage of its config to the next.

use super::{algorithm::Algorithm, hall_of_fame, inputs, tuning};
use crate::{
    Result,
    core::{
        config::Config,
        registry::Registry,
        state::{Method, TrainingState},
    },
};

/// The state as its next generation needs it, under the settings that take effect then.
pub(super) fn apply(registry: &Registry, state: &TrainingState) -> Result<TrainingState> {
    let old = &state.config;
    let new = &state.next_config()?;
    let start = registry.start_of_run(new)?;
    let mut next = state.clone();
    next.early_stop = None;
    next.config = new.clone();
    next.planned = state.planned.clone().filter(|planned| planned != new);

    // The new config cannot tell that the genomes once learned, or were once selected.
    if state.generation > 0 {
        let so_far = Method::of_run(old, state.generation);
        next.ancestors_method = Some(state.ancestors_method.map_or(so_far, |own| own.and(so_far)));
    }

    inputs::find_players(registry, &start, &mut next)?;
    if new.tournament.openings != old.tournament.openings {
        next.openings = inputs::load_openings(new, &start)?;
    }

    if next.hall_of_fame.is_empty() {
        next.hall_of_fame.push(state.incumbent.clone());
    }
    hall_of_fame::trim(&mut next.hall_of_fame, new.tournament.hall_of_fame);

    if needs_restart(old, new) {
        let algorithm = Algorithm::new(registry, new, tuning::genes_of_run(&start, new)?)?;
        next.strategy = algorithm.restart(new, state.generation, next.strategy)?;
        next.parents.clear();
        let learners = state.learning.genomes.iter().cycle();
        next.learning.genomes = learners.take(new.population.size).cloned().collect();
    }
    Ok(next)
}

/// Whether the strategy must start again from the present genomes, because its memory no longer
/// fits, or holds a step size that the user now wants to replace.
fn needs_restart(old: &Config, new: &Config) -> bool {
    let adapts_its_step = match new.strategy.kind.as_str() {
        "genetic" => new.mutation.kind == "self-adaptive",
        kind => matches!(kind, "cma" | "separable-cma"),
    };
    new.population.size != old.population.size
        || new.strategy.kind != old.strategy.kind
        || adapts_its_step && new.mutation.sigma != old.mutation.sigma
}
