//! The outside engines of a folder of runs.

use crate::{
    Result,
    core::{
        experiment::{Collection, Member},
        registry::Registry,
        train::{Amendment, Resumption, players_after},
    },
};
use std::collections::HashSet;

/// Makes sure that the engines which the runs have yet to meet are allowed and can start, before
/// any run is changed.
pub(in crate::app::cli) fn try_engines(
    registry: &Registry,
    collection: &Collection,
    amendment: &Amendment,
) -> Result<()> {
    let mut tried = HashSet::new();
    for member in &collection.members {
        let (config, next) = match member {
            Member::Unbegun(_, config) => ((**config).clone(), 1),
            // A run that cannot go on says why when it is opened.
            Member::Saved(folder) => match Resumption::of(registry, folder, amendment) {
                Ok(run) if run.has_work() => {
                    let state = run.trainer.state();
                    (
                        state.whole_config().clone(),
                        state.generation.saturating_add(1),
                    )
                }
                _ => continue,
            },
            Member::Lost(_) => continue,
        };
        if tried.insert(players_after(&config, next)?) {
            let outcome = registry.try_engines(&config, next);
            outcome.map_err(|error| error.in_file(member.folder().path()))?;
        }
    }
    Ok(())
}
