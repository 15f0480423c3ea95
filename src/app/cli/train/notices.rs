//! What the user should know of a config before its run begins.

use crate::{
    Result,
    app::cli::output,
    core::{
        config::{Config, ConfigBuilder},
        error::printable,
        registry::Registry,
        train::advise,
    },
};

/// Warns of settings that mislead, and says what a run takes from its ancestors.
pub(in crate::app::cli) fn print(
    registry: &Registry,
    builder: &ConfigBuilder,
    config: &Config,
) -> Result<()> {
    for warning in advise(registry, builder, config)? {
        output::warn(warning);
    }
    if let [first, others @ ..] = &config.population.start_from[..] {
        let others = match others.len() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        output::note(format_args!(
            "Starting from {}{others}: {}, with the {} network. The step size starts afresh at \
             mutation.sigma = {}; `evoku resume` would keep a run's own.",
            printable(first),
            registry.start(&config.setup())?.title(),
            config.network.kind,
            config.mutation.sigma,
        ));
    }
    Ok(())
}
