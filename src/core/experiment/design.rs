//! From what the user wants to vary to a sweep whose every variant is known to train.

use crate::{
    Error, Result,
    core::{
        config::{Config, ConfigBuilder, MAX_BUDGET, normal_key},
        error::excerpt,
        registry::Registry,
        store::{MOST_RUNS, MOST_VARIANTS, Sweep, Variant, folder_name_for},
        train::{Plan, Trainer, adopt_from_ancestor, advise},
    },
};
use std::collections::BTreeSet;

/// Alternatives, of which each variant takes one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Factor {
    /// The flag that gave it.
    flag: &'static str,
    levels: Vec<Level>,
}

#[derive(Clone, Debug, PartialEq)]
struct Level {
    name: String,
    /// Each is `KEY=VALUE`.
    assignments: Vec<String>,
}

impl Factor {
    /// Reads `KEY=V1,V2`.
    pub(crate) fn of_key(text: &str) -> Result<Self> {
        let (key, values) = text.split_once('=').unwrap_or((text, ""));
        let values = split_outside_brackets(values, |letter| letter == ',');
        if values.iter().any(|value| value.is_empty()) {
            return Err(
                Error::argument(format!("`{}` lacks a value", excerpt(text)))
                    .at("--vary")
                    .fix("write KEY=V1,V2, as in crossover.kind=average,none"),
            );
        }
        let level = |value: &str| {
            let assignment = format!("{}={value}", normal_key(key));
            Level {
                name: assignment.clone(),
                assignments: vec![assignment],
            }
        };
        Ok(Self {
            flag: "--vary",
            levels: values.into_iter().map(level).collect(),
        })
    }

    /// Reads alternatives of the form `NAME: KEY=VALUE KEY=VALUE`.
    pub(crate) fn of_cases(texts: &[String]) -> Result<Self> {
        let level = |text: &String| {
            let (name, assignments) = text.split_once(':').unwrap_or((text, ""));
            if name.contains('=') || name.trim().is_empty() {
                return Err(Error::argument(format!("`{}` has no name", excerpt(text)))
                    .at("--case")
                    .fix("write 'NAME: KEY=VALUE KEY=VALUE', as in 'calm: mutation.sigma=0.1'"));
            }
            let words = split_outside_brackets(assignments, char::is_whitespace).into_iter();
            Ok(Level {
                name: name.trim().to_owned(),
                assignments: words
                    .filter(|word| !word.is_empty())
                    .map(str::to_owned)
                    .collect(),
            })
        };
        Ok(Self {
            flag: "--case",
            levels: texts.iter().map(level).collect::<Result<_>>()?,
        })
    }

    fn keys(&self) -> BTreeSet<String> {
        let assignments = self.levels.iter().flat_map(|level| &level.assignments);
        let keys = assignments.filter_map(|assignment| assignment.split_once('='));
        keys.map(|(key, _)| normal_key(key)).collect()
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

/// Every combination of the factors' levels, over a base config.
pub(crate) struct Design {
    pub base: ConfigBuilder,
    pub factors: Vec<Factor>,
    pub seeds: Vec<u64>,
}

/// A sweep that is known to train.
pub(crate) struct CheckedSweep {
    pub sweep: Sweep,
    /// About settings that mislead, each once.
    pub warnings: BTreeSet<String>,
    /// The bytes that its largest run needs.
    pub peak_memory: u64,
}

impl Design {
    /// The sweep, once a trainer has been made for each of its variants.
    pub(crate) fn check(&self, registry: &Registry) -> Result<CheckedSweep> {
        self.check_factors()?;
        let mut variants: Vec<Variant> = Vec::new();
        let mut warnings = BTreeSet::new();
        let mut peak_memory = 0;
        for (name, mut builder) in self.combinations()? {
            let in_variant = |error: Error| error.at(format!("in `{}`", excerpt(&name)));
            adopt_from_ancestor(registry, &mut builder).map_err(in_variant)?;
            let config = registry.resolve(&builder).map_err(in_variant)?;
            let trainer = Trainer::with_registry(registry, &config)
                .map_err(|error| in_variant(builder.locate(error)))?;

            peak_memory = trainer.estimate_memory(registry)?.max(peak_memory);
            let advice = advise(registry, &builder, &config)?;
            warnings.extend(advice.iter().map(Error::to_string));

            let is_twin = |other: &&Variant| other.config == config || other.name == name;
            if let Some(twin) = variants.iter().find(is_twin) {
                let problem = format!("`{name}` repeats `{}`", twin.name);
                return Err(Error::argument(problem).fix("leave one of them out"));
            }
            variants.push(Variant {
                folder: free_folder_name(&name, &variants),
                name,
                config,
            });
        }

        if !self.is_length_chosen() {
            equalise_budgets(&mut variants);
        }
        let seeds = self.seeds.clone();
        Ok(CheckedSweep {
            sweep: Sweep { seeds, variants },
            warnings,
            peak_memory,
        })
    }

    fn check_factors(&self) -> Result<()> {
        let counts = self.factors.iter().map(|factor| factor.levels.len());
        let count = counts.fold(1, usize::saturating_mul);
        if count > MOST_VARIANTS || count * self.seeds.len() > MOST_RUNS {
            let problem = format!("there would be {count} combinations");
            let fix = format!("keep to {MOST_VARIANTS}, and to {MOST_RUNS} runs in all");
            return Err(Error::argument(problem).fix(fix));
        }

        let mut varied = BTreeSet::new();
        for factor in &self.factors {
            for key in factor.keys() {
                let refusal = if key == "seed" {
                    Error::argument("`seed` is not varied as a key").fix("use --seeds")
                } else if key == "game" {
                    Error::argument("scores in different games do not compare")
                        .fix("make a sweep for each game")
                } else if varied.insert(key.clone()) {
                    continue;
                } else {
                    Error::argument(format!("`{}` is varied twice", excerpt(&key)))
                        .fix("give all its values to one --vary")
                };
                return Err(refusal.at(factor.flag));
            }
        }
        Ok(())
    }

    /// Each combination's name and settings. The last factor changes fastest.
    fn combinations(&self) -> Result<Vec<(String, ConfigBuilder)>> {
        let mut combinations = vec![(String::new(), self.base.clone())];
        for factor in &self.factors {
            let mut longer = Vec::new();
            for (name, builder) in &combinations {
                for level in &factor.levels {
                    let mut builder = builder.clone();
                    for assignment in &level.assignments {
                        builder.set(assignment, factor.flag)?;
                    }
                    builder.prefer_given_generations()?;
                    let separator = if name.is_empty() { "" } else { ", " };
                    longer.push((format!("{name}{separator}{}", level.name), builder));
                }
            }
            combinations = longer;
        }
        Ok(combinations)
    }

    /// Whether the user has said how long the runs are, and not left it to the config.
    fn is_length_chosen(&self) -> bool {
        ["generations", "stop.games"].into_iter().any(|key| {
            let mut factors = self.factors.iter();
            self.base.has_flag_for(key) || factors.any(|factor| factor.keys().contains(key))
        })
    }
}

/// If the variants would play different numbers of games, gives them all the first one's.
fn equalise_budgets(variants: &mut [Variant]) {
    let budget = |config: &Config| Plan::of(config).tournament_games();
    let budgets: Vec<u64> = variants.iter().map(|one| budget(&one.config)).collect();
    let has_budgets = variants.iter().all(|one| one.config.stop.games > 0);
    if !has_budgets && budgets.iter().any(|&games| games != budgets[0]) {
        for variant in variants {
            variant.config.stop.games = budgets[0].min(MAX_BUDGET);
        }
    }
}

/// A folder name that no earlier variant has, even where letter case does not count.
fn free_folder_name(name: &str, earlier: &[Variant]) -> String {
    let name = name.replace(", ", ",");
    let is_taken = |folder: &str| {
        let mut folders = earlier.iter().map(|variant| &variant.folder);
        folders.any(|taken| taken.eq_ignore_ascii_case(folder))
    };
    let mut folder = folder_name_for(&name);
    let mut number = 1;
    while is_taken(&folder) {
        number += 1;
        folder = folder_name_for(&format!("{number}-{name}"));
    }
    folder
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_or_a_quoted_text_is_one_value() {
        let factor = Factor::of_key(r#"Tournament.Opponents=[], ["a", "b"],'c,d'"#).unwrap();
        let names: Vec<&str> = factor.levels.iter().map(|level| &*level.name).collect();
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
