//! What the user should know of a config before its run begins.

use crate::{
    Result,
    app::cli::output,
    core::{
        config::{Config, ConfigBuilder},
        error::printable,
        registry::Registry,
        train::{Plan, adjusted_defaults, advise},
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
    if let Some(sentence) = adjusted_defaults(registry, builder, config)? {
        output::note(sentence);
    }
    let kept = config.log.kept_generations;
    if config.log.lineage && (1..Plan::of(config).generations).contains(&kept) {
        output::note(format_args!(
            "lineage.csv will keep at most {kept} generations, spread over the run. \
             `--set log.kept_generations=0` keeps all."
        ));
    }
    let edition = registry.usual_config(Some(&config.game))?.rules_edition;
    if config.rules_edition < edition {
        output::note(format_args!(
            "This config keeps edition {} of the rules, with which it gives the genes that it \
             always gave. `--set rules_edition={edition}` trains by today's.",
            config.rules_edition
        ));
    }
    if let [first, others @ ..] = &config.population.start_from[..] {
        let others = match others.len() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let steps = if config.learning.is_on_in(1) {
            format!("It learns from the rate {:.4}.", config.learning.rate)
        } else {
            format!(
                "The step size starts afresh at mutation.sigma = {}; `evoku resume` would keep a \
                 run's own.",
                config.mutation.sigma
            )
        };
        output::note(format_args!(
            "Starting from {}{others}: {}, with the {} network. {steps}",
            printable(first),
            registry.start(&config.setup())?.title(),
            config.network.kind,
        ));
    }
    Ok(())
}
