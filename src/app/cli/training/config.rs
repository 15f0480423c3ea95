//! The config, length and seeds of new runs, as `train`, `tune` and `sweep` take them.

use crate::{
    Error, Result,
    app::cli::output,
    core::{
        config::{ConfigBuilder, MAX_BUDGET, MAX_SEED},
        registry::Registry,
    },
};
use std::path::PathBuf;

const MAX_SEEDS: usize = 100;

#[derive(clap::Args)]
pub(in crate::app::cli) struct ConfigOptions {
    /// A TOML file, or the name of an embedded config such as quick, dense or othello
    #[arg(default_value = "default")]
    pub config: PathBuf,
    #[command(flatten)]
    settings: RunSettings,
}

/// The flags that lie over a config.
#[derive(clap::Args)]
pub(in crate::app::cli) struct RunSettings {
    /// Generations to run
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    generations: Option<String>,
    /// Train until this many tournament games, whatever `generations` says
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_BUDGET))]
    games: Option<u64>,
    /// Override a config key; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Write each genome's fitness and parents to lineage.csv
    #[arg(long)]
    lineage: bool,
}

impl ConfigOptions {
    /// The config file with these flags applied over it.
    pub(in crate::app::cli) fn builder(&self, registry: &Registry) -> Result<ConfigBuilder> {
        let mut builder = registry.open_config(&self.config)?;
        self.settings.apply(&mut builder)?;
        Ok(builder)
    }
}

impl RunSettings {
    pub(in crate::app::cli) fn apply(&self, builder: &mut ConfigBuilder) -> Result<()> {
        for assignment in &self.set {
            builder.set(assignment, "--set")?;
        }
        if let Some(generations) = &self.generations {
            builder.set(&format!("generations={generations}"), "--generations")?;
        }
        if let Some(games) = self.games {
            if self.generations.is_some() {
                output::warn("--generations has no effect beside --games");
            }
            builder.set(&format!("stop.games={games}"), "--games")?;
        }
        if self.lineage {
            builder.set("log.lineage=true", "--lineage")?;
        }
        builder.prefer_given_generations()
    }
}

#[derive(Clone)]
pub(in crate::app::cli) struct Seeds(pub Vec<u64>);

/// Reads seeds and inclusive ranges of seeds, separated by commas.
pub(in crate::app::cli) fn parse_seeds(text: &str) -> Result<Seeds> {
    let bad = || {
        Error::argument("these are not seeds")
            .fix(format!("write up to {MAX_SEEDS}, as in 1..5 or 1,4,9"))
    };
    let seed = |text: &str| match text.trim_start_matches('=').trim().parse::<u64>() {
        Ok(seed) if seed <= MAX_SEED => Ok(seed),
        _ => Err(bad()),
    };
    let mut seeds = Vec::new();
    for part in text.split(',') {
        let (first, last) = part.split_once("..").unwrap_or((part, part));
        let range = seed(first)?..=seed(last)?;
        if range.is_empty() {
            return Err(bad());
        }
        seeds.extend(range.take(MAX_SEEDS + 1));
    }
    seeds.sort_unstable();
    seeds.dedup();
    if seeds.len() > MAX_SEEDS {
        return Err(bad());
    }
    Ok(Seeds(seeds))
}
