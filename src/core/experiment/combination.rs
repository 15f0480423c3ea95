//! What a sweep varies, as `--vary` and `--case` give it, and the run that one choice for each
//! factor resolves to.

use super::replicate::inputs_of;
use crate::{
    Error, Result,
    core::{
        config::{Config, ConfigBuilder, MAX_GENERATIONS, normal_key},
        error::excerpt,
        registry::Registry,
        train::{Plan, Trainer, adopt_from_ancestor, settings_in_effect},
    },
};
use std::collections::{BTreeMap, BTreeSet};
use toml::Value;

/// The keys that count the generations of a schedule.
const SCHEDULE_KEYS: [&str; 3] = [
    "mutation.decay_generations",
    "learning.decay_generations",
    "learning.start",
];

/// One of the ways in which a factor can be set.
pub(super) struct Alternative {
    /// The flag that gave it.
    pub flag: &'static str,
    name: String,
    /// Each is `KEY=VALUE`.
    assignments: Vec<String>,
}

impl Alternative {
    /// Reads `KEY=V1,V2` as a choice for each value.
    pub(super) fn of_values(text: &str) -> Result<Vec<Self>> {
        let (key, values) = text.split_once('=').unwrap_or((text, ""));
        let values = split_outside_brackets(values, |letter| letter == ',');
        if values.contains(&"") {
            let error = Error::argument(format!("`{}` lacks a value", excerpt(text))).at("--vary");
            return Err(error.fix("write KEY=V1,V2, as in crossover.kind=average,none"));
        }
        let choice = |value: &str| {
            let assignment = format!("{}={value}", normal_key(key));
            Self {
                flag: "--vary",
                name: assignment.clone(),
                assignments: vec![assignment],
            }
        };
        Ok(values.into_iter().map(choice).collect())
    }

    /// Reads `NAME: KEY=VALUE KEY=VALUE`.
    pub(super) fn of_case(text: &str) -> Result<Self> {
        let (name, assignments) = text.split_once(':').unwrap_or((text, ""));
        if name.contains('=') || name.trim().is_empty() {
            return Err(Error::argument(format!("`{}` has no name", excerpt(text)))
                .at("--case")
                .fix("write 'NAME: KEY=VALUE KEY=VALUE', as in 'calm: mutation.sigma=0.1'"));
        }
        let mut words = split_outside_brackets(assignments, char::is_whitespace);
        words.retain(|word| !word.is_empty());
        Ok(Self {
            flag: "--case",
            name: name.trim().to_owned(),
            assignments: words.into_iter().map(str::to_owned).collect(),
        })
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = String> {
        let pairs = self.assignments.iter().map(|one| one.split_once('='));
        pairs.flatten().map(|(key, _)| normal_key(key))
    }
}

/// Splits text, but not within a list or quotes, since those belong to one value.
fn split_outside_brackets(text: &str, is_separator: fn(char) -> bool) -> Vec<&str> {
    let mut depth = 0usize;
    let mut open_quote = None;
    let separates = |letter: char| {
        match (open_quote, letter) {
            (Some(quote), _) if quote == letter => open_quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => open_quote = Some(letter),
            (None, '[') => depth += 1,
            (None, ']') => depth = depth.saturating_sub(1),
            (None, _) => return depth == 0 && is_separator(letter),
        }
        false
    };
    text.split(separates).map(str::trim).collect()
}

/// One choice for each factor, which is known to train.
pub(super) struct Combination {
    pub name: String,
    pub builder: ConfigBuilder,
    pub config: Config,
    /// The bytes that one of its runs needs.
    pub memory: u64,
    /// The keys that the choices set.
    own_keys: BTreeSet<String>,
    /// All that decides its genes: the settings in effect, by the generation after which they begin.
    stages: Vec<(u32, BTreeMap<String, Value>)>,
}

impl Combination {
    pub(super) fn of(
        registry: &Registry,
        base: &ConfigBuilder,
        choices: &[&Alternative],
    ) -> Result<Self> {
        let mut builder = base.clone();
        for choice in choices {
            for assignment in &choice.assignments {
                builder.set(assignment, choice.flag)?;
            }
            builder.prefer_given_generations()?;
        }
        let names: Vec<&str> = choices.iter().map(|choice| choice.name.as_str()).collect();
        let name = names.join(", ");

        let in_combination = |error| locate(error, &name);
        adopt_from_ancestor(registry, &mut builder).map_err(in_combination)?;
        let config = registry.resolve(&builder).map_err(in_combination)?;
        registry.allow_typed_engines(&builder, &config);
        let trainer = Trainer::with_registry(registry, &config)
            .map_err(|error| in_combination(builder.locate(error)))?;

        let mut stages = Vec::new();
        for stage in config.stages()? {
            let after = stage.changes.last().map_or(0, |change| change.generation);
            stages.push((after, settings_in_effect(registry, &stage)?));
        }
        // The trainer holds the players and openings of the first stage.
        for (key, checksum) in inputs_of(trainer.state()) {
            if let Some(value) = stages[0].1.get_mut(key) {
                *value = checksum.into();
            }
        }
        Ok(Self {
            memory: trainer.estimate_memory(registry)?,
            name,
            builder,
            config,
            own_keys: choices.iter().flat_map(|choice| choice.keys()).collect(),
            stages,
        })
    }

    /// Fails if the two would train to the same genes, since their comparison would mean nothing.
    pub(super) fn check_differs_from(&self, other: &Self) -> Result<()> {
        let reason = if self.stages == other.stages {
            "beside the other settings, they train alike"
        } else if self.name == other.name {
            "they have one name"
        } else {
            return Ok(());
        };
        let problem = format!("`{}` repeats `{}`: {reason}", self.name, other.name);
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
            let is_in_effect = self.stages.iter().any(|(_, own)| own.contains_key(key));
            is_in_effect && !self.own_keys.contains(key)
        };
        scale_schedules(&self.config, usual_games, is_scaled)
            .map_err(|error| locate(error, &self.name))
    }
}

fn locate(error: Error, name: &str) -> Error {
    error.at(format!("in `{}`", excerpt(name)))
}

pub(super) fn games_in_generation(config: &Config) -> u64 {
    Plan::of(config).tournament_games_per_generation
}

/// The config with schedules that last as many games as they would if a generation had
/// `usual_games`. That covers its `[[changes]]`, and the keys for which `is_scaled` holds.
fn scale_schedules(
    config: &Config,
    usual_games: u64,
    is_scaled: impl Fn(&str) -> bool,
) -> Result<Config> {
    let factor = usual_games as f64 / games_in_generation(config).max(1) as f64;
    // 0 turns a schedule off, so it stays 0 and nothing else becomes 0.
    let scale = |generations: u32| match generations {
        0 => 0,
        _ => ((f64::from(generations) * factor).round() as u32).clamp(1, MAX_GENERATIONS),
    };

    let mut scaled = config.clone();
    let counts = [
        &mut scaled.mutation.decay_generations,
        &mut scaled.learning.decay_generations,
        &mut scaled.learning.start,
    ];
    for (key, count) in SCHEDULE_KEYS.into_iter().zip(counts) {
        if is_scaled(key) {
            *count = scale(*count);
        }
    }
    if is_scaled("sharing.free_after") {
        for generation in &mut scaled.sharing.free_after {
            *generation = scale(*generation);
        }
    }
    for change in &mut scaled.changes {
        change.generation = scale(change.generation);
        if SCHEDULE_KEYS.contains(&change.key.as_str())
            && is_scaled(&change.key)
            && let Some(Value::Integer(before)) = &mut change.before
        {
            *before = scale(*before as u32).into();
        }
    }
    scaled.restaged()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_schedule_keeps_its_length_in_games() {
        let text = "population.size = 4\ntournament.hall_of_fame = 0\n\
                    mutation.decay_generations = 40\n\
                    learning = { kind = 'td', start = 10, decay_generations = 0 }\n\
                    changes = [{ generation = 20, key = 'mutation.decay_generations', before = 8 }]";
        let config = Config::parse(text).unwrap();
        assert_eq!(games_in_generation(&config), 12);

        let scaled = scale_schedules(&config, 36, |_| true).unwrap();
        assert_eq!(scaled.mutation.decay_generations, 120);
        assert_eq!(scaled.learning.start, 30);
        assert_eq!(scaled.learning.decay_generations, 0);
        assert_eq!(scaled.as_of(60).unwrap().mutation.decay_generations, 24);
        assert_eq!(scaled.as_of(61).unwrap().mutation.decay_generations, 120);

        let wide = Config::load("wide").unwrap();
        let scaled = scale_schedules(&wide, games_in_generation(&wide) / 2, |_| true).unwrap();
        assert_eq!(scaled.sharing.free_after, [256, 384]);
    }

    #[test]
    fn a_list_or_a_quoted_text_is_one_value() {
        let choices =
            Alternative::of_values(r#"Tournament.Opponents=[], ["a", "b"],'c,d'"#).unwrap();
        let names: Vec<&str> = choices.iter().map(|choice| &*choice.name).collect();
        assert_eq!(
            names,
            [
                "tournament.opponents=[]",
                r#"tournament.opponents=["a", "b"]"#,
                "tournament.opponents='c,d'"
            ]
        );
    }
}
