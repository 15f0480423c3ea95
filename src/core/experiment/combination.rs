//! One level of each factor of a sweep, and the run that they resolve to.

use super::{budget::scale_schedules, factor::Level, inputs::Inputs};
use crate::{
    Error, Result,
    core::{
        config::{Config, ConfigBuilder},
        error::excerpt,
        registry::Registry,
        train::{Trainer, adopt_from_ancestor, settings_in_effect},
    },
};
use std::collections::{BTreeMap, BTreeSet};
use toml::Value;

/// Each schedule's first value, last value and length.
const SCHEDULES: [[&str; 3]; 2] = [
    [
        "mutation.sigma",
        "mutation.final_sigma",
        "mutation.decay_generations",
    ],
    [
        "learning.rate",
        "learning.final_rate",
        "learning.decay_generations",
    ],
];

/// Some levels over a base config.
#[derive(Clone)]
pub(super) struct Settings {
    name: String,
    builder: ConfigBuilder,
    /// The keys that the levels set.
    own_keys: BTreeSet<String>,
}

/// A combination that is known to train.
pub(super) struct Combination {
    pub name: String,
    pub builder: ConfigBuilder,
    pub config: Config,
    /// The bytes that one of its runs needs.
    pub memory: u64,
    own_keys: BTreeSet<String>,
    stages: Vec<Stage>,
}

/// All that decides the genes of a run, between two of its `[[changes]]`.
#[derive(PartialEq)]
struct Stage {
    after_generation: u32,
    settings: BTreeMap<String, Value>,
}

impl Settings {
    pub(super) fn over(base: &ConfigBuilder) -> Self {
        Self {
            name: String::new(),
            builder: base.clone(),
            own_keys: BTreeSet::new(),
        }
    }

    /// These settings and a level that was given with `flag`.
    pub(super) fn and(&self, level: &Level, flag: &str) -> Result<Self> {
        let mut settings = self.clone();
        for assignment in &level.assignments {
            settings.builder.set(assignment, flag)?;
        }
        settings.builder.prefer_given_generations()?;
        settings.own_keys.extend(level.keys());
        if !settings.name.is_empty() {
            settings.name += ", ";
        }
        settings.name += &level.name;
        Ok(settings)
    }
}

impl Combination {
    pub(super) fn resolve(registry: &Registry, settings: Settings) -> Result<Self> {
        let Settings {
            name,
            mut builder,
            own_keys,
        } = settings;
        let in_combination = |error| locate(error, &name);
        adopt_from_ancestor(registry, &mut builder).map_err(in_combination)?;
        let config = registry.resolve(&builder).map_err(in_combination)?;
        registry.allow_typed_engines(&builder, &config);
        let trainer = Trainer::with_registry(registry, &config)
            .map_err(|error| in_combination(builder.locate(error)))?;

        let stages = config.stages()?.into_iter();
        let stages = stages.map(|stage| Stage::of(registry, &stage));
        let mut stages: Vec<Stage> = stages.collect::<Result<_>>()?;
        // The trainer holds the players and openings of the first stage.
        let inputs = Inputs::of(trainer.state());
        for (key, value) in &mut stages[0].settings {
            if let Some(checksum) = inputs.checksum(key) {
                *value = checksum.into();
            }
        }
        Ok(Self {
            memory: trainer.estimate_memory(registry)?,
            name,
            builder,
            config,
            own_keys,
            stages,
        })
    }

    /// Fails if the two would train to the same genes, since their comparison would mean nothing.
    pub(super) fn check_differs_from(&self, other: &Self) -> Result<()> {
        let mut problem = format!("`{}` repeats `{}`", self.name, other.name);
        if self.name == other.name || self.config == other.config {
            return Err(Error::argument(problem).fix("leave one of them out"));
        }
        if self.stages != other.stages {
            return Ok(());
        }
        let [own, others] = [self, other].map(|one| one.config.settings());
        let keys: BTreeSet<&String> = own.keys().chain(others.keys()).collect();
        let differing = keys
            .into_iter()
            .filter(|&key| own.get(key) != others.get(key));
        let differing: Vec<&str> = differing.map(String::as_str).collect();
        problem += &format!(
            ": beside the other settings, these values of {} train alike",
            differing.join(" and ")
        );
        Err(Error::argument(problem)
            .fix("leave one of them out; --case lists only the combinations that you want"))
    }

    /// The config, with its schedules counted in generations of `usual_games` if that is given. A
    /// schedule that the combination sets itself stays as it is written.
    pub(super) fn scaled_config(&self, usual_games: Option<u64>) -> Result<Config> {
        let Some(usual_games) = usual_games else {
            return Ok(self.config.clone());
        };
        let is_scaled = |key: &str| {
            let is_in_effect = self.stages.iter().any(|one| one.settings.contains_key(key));
            is_in_effect && !self.own_keys.contains(key)
        };
        scale_schedules(&self.config, usual_games, is_scaled)
            .map_err(|error| locate(error, &self.name))
    }
}

impl Stage {
    fn of(registry: &Registry, config: &Config) -> Result<Self> {
        let alone = Config {
            changes: Vec::new(),
            ..config.clone()
        };
        let mut settings = settings_in_effect(registry, &alone)?;
        settings.retain(|key, _| match key.split('.').next() {
            Some("log") => false,
            Some("generations") => config.stop.games == 0,
            // Nothing that selects reads the measured score.
            Some("measure") => config.stop.target_score > 0.0,
            _ => true,
        });
        for [first, last, length] in SCHEDULES {
            let last_value = settings.get(last);
            if last_value.is_none() || last_value == settings.get(first) {
                settings.remove(last);
                settings.remove(length);
            }
        }
        Ok(Self {
            after_generation: config.changes.last().map_or(0, |change| change.generation),
            settings,
        })
    }
}

fn locate(error: Error, name: &str) -> Error {
    error.at(format!("in `{}`", excerpt(name)))
}
