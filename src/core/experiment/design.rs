//! From what the user wants to vary to a sweep whose every variant is known to train.

use super::{
    collection::is_reserved,
    combination::{Alternative, Combination, games_in_generation},
};
use crate::{
    Error, Result,
    core::{
        config::{Config, ConfigBuilder, LENGTH_KEYS, MAX_BUDGET},
        error::{excerpt, printable},
        registry::Registry,
        store::{MOST_RUNS, MOST_VARIANTS, Variant, folder_name_for},
        train::{Plan, advise},
    },
};
use std::collections::BTreeSet;

const KEPT_LENGTH: &str = "The sweep keeps the length that its runs have already.";
const SCALED: &str = "Schedules are scaled to last the same number of games in every run.";

/// Every combination of one choice for each factor, and how they join an earlier sweep.
struct Design<'a> {
    base: &'a ConfigBuilder,
    combinations: Vec<Combination>,
    /// The variants that the folder holds already.
    earlier: &'a [Variant],
    is_length_varied: bool,
    /// Whether the user has said how long the runs are, and not left it to the config.
    is_length_chosen: bool,
}

/// A sweep that is known to train.
#[derive(Default)]
pub(crate) struct CheckedSweep {
    pub variants: Vec<Variant>,
    /// About settings that mislead, each once.
    pub warnings: BTreeSet<String>,
    /// About settings that do not act as they are written.
    pub notes: Vec<String>,
    /// The bytes that its largest run needs.
    pub peak_memory: u64,
}

/// Makes a trainer for each combination of the factors over `base`. Each `--vary` is a factor, and
/// all the `--case`s together are one. There is no sweep if an `earlier` variant is not among them.
pub(crate) fn design_sweep(
    registry: &Registry,
    base: &ConfigBuilder,
    [cases, vary]: [&[String]; 2],
    seed_count: usize,
    earlier: &[Variant],
) -> Result<Option<CheckedSweep>> {
    let cases = cases.iter().map(|text| Alternative::of_case(text));
    let mut factors: Vec<Vec<Alternative>> = vec![cases.collect::<Result<_>>()?];
    for text in vary {
        factors.push(Alternative::of_values(text)?);
    }
    factors.retain(|choices| !choices.is_empty());
    let varied = varied_keys(&factors, seed_count)?;
    let is_length_varied = LENGTH_KEYS.iter().any(|&key| varied.contains(key));
    let mut design = Design {
        base,
        combinations: combinations(registry, base, &factors)?,
        earlier,
        is_length_varied,
        is_length_chosen: is_length_varied || LENGTH_KEYS.iter().any(|key| base.has_flag_for(key)),
    };

    let mut sweep = CheckedSweep::default();
    if design.keep_earlier_length() {
        sweep.notes.push(KEPT_LENGTH.to_owned());
    }
    design.equalise_budgets();
    // The first scale that gives the earlier sweep's variants too is the one that it was made with.
    for scale in design.scales(registry) {
        let Some(variants) = design.variants(scale)? else {
            continue;
        };
        let mut is_scaled = false;
        for (one, Variant { name, config, .. }) in design.combinations.iter().zip(&variants) {
            is_scaled |= !differ_in_length_alone(&one.config, config);
            let (advice, adjusted) = advise(registry, &one.builder, config)?;
            sweep.warnings.extend(advice.iter().map(Error::to_string));
            let note = adjusted.map(|text| format!("{}: {text}", printable(name)));
            sweep.notes.extend(note);
            sweep.peak_memory = sweep.peak_memory.max(one.memory);
        }
        sweep.notes.extend(is_scaled.then(|| SCALED.to_owned()));
        return Ok(Some(CheckedSweep { variants, ..sweep }));
    }
    Ok(None)
}

/// The keys that the factors set, if those make a sweep that is allowed.
fn varied_keys(factors: &[Vec<Alternative>], seed_count: usize) -> Result<BTreeSet<String>> {
    let count = factors.iter().map(Vec::len).fold(1, usize::saturating_mul);
    if count > MOST_VARIANTS || count * seed_count > MOST_RUNS {
        let problem = format!("there would be {count} combinations");
        let fix = format!("keep to {MOST_VARIANTS}, and to {MOST_RUNS} runs in all");
        return Err(Error::argument(problem).fix(fix));
    }

    let mut varied = BTreeSet::new();
    for factor in factors {
        for key in BTreeSet::from_iter(factor.iter().flat_map(Alternative::keys)) {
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
            return Err(refusal.at(factor[0].flag));
        }
    }
    Ok(varied)
}

/// Each combination, of which no two are the same run. The last factor changes fastest.
fn combinations(
    registry: &Registry,
    base: &ConfigBuilder,
    factors: &[Vec<Alternative>],
) -> Result<Vec<Combination>> {
    let mut all_choices: Vec<Vec<&Alternative>> = vec![Vec::new()];
    for factor in factors {
        for chosen in std::mem::take(&mut all_choices) {
            all_choices.extend(factor.iter().map(|next| [&chosen[..], &[next]].concat()));
        }
    }

    let mut combinations: Vec<Combination> = Vec::new();
    for choices in all_choices {
        let combination = Combination::of(registry, base, &choices)?;
        for earlier in &combinations {
            combination.check_differs_from(earlier)?;
        }
        combinations.push(combination);
    }
    Ok(combinations)
}

impl Design<'_> {
    /// Gives the combinations the earlier sweep's length, unless a flag asks for more. Says whether
    /// that is another length than they had.
    fn keep_earlier_length(&mut self) -> bool {
        let Some(Variant { config: kept, .. }) = self.earlier.first() else {
            return false;
        };
        let asked = kept.clone().with_length_of(&self.combinations[0].config);
        if self.is_length_varied || self.is_length_chosen && !is_shorter(&asked, kept) {
            return false;
        }
        for combination in &mut self.combinations {
            combination.config = combination.config.clone().with_length_of(kept);
        }
        games_in_run(&asked) != games_in_run(kept)
    }

    /// Whether the runs end after a number of games, and not of generations.
    fn has_budgets(&self) -> bool {
        self.combinations
            .iter()
            .all(|one| one.config.stop.games > 0)
    }

    /// If nobody chose a length and the runs would play different numbers of games, gives them all
    /// the first one's.
    fn equalise_budgets(&mut self) {
        let first = self.earlier.first().map(|one| &one.config);
        let budget = games_in_run(first.unwrap_or(&self.combinations[0].config));
        let departs = |config: &Config| games_in_run(config) != budget;
        let are_unequal = self.combinations.iter().any(|one| departs(&one.config));
        // An earlier sweep of unequal budgets was made so on purpose.
        let is_on_purpose = self.earlier.iter().any(|one| departs(&one.config));
        if are_unequal && !is_on_purpose && !self.is_length_chosen && !self.has_budgets() {
            for combination in &mut self.combinations {
                combination.config.stop.games = budget.min(MAX_BUDGET);
            }
        }
    }

    /// The scales to try. Each is the games of the generation in which schedules are counted, or
    /// none if each run counts its own generations.
    fn scales(&self, registry: &Registry) -> Vec<Option<u64>> {
        let scale = |config: &Config| Some(games_in_generation(config));
        let mut scales: Vec<_> = self.earlier.iter().map(|one| scale(&one.config)).collect();
        scales.dedup();
        if !self.has_budgets() {
            scales.insert(0, None);
        } else if !scales.is_empty() {
            scales.push(None);
        } else {
            // The first combination's schedules stay as they are written, unless the budget is the
            // user's and there is a control like the base config.
            let mut own = self.combinations.iter().map(|one| scale(&one.config));
            let control = registry.resolve(self.base).ok().as_ref().and_then(scale);
            let usual = own.find(|own| self.is_length_chosen && *own == control);
            scales.push(usual.unwrap_or(scale(&self.combinations[0].config)));
        }
        scales
    }

    /// The combinations as variants on this scale, if every earlier variant is among them. Those
    /// keep their folders, and are never shortened.
    fn variants(&self, scale: Option<u64>) -> Result<Option<Vec<Variant>>> {
        let mut unmatched: Vec<&Variant> = self.earlier.iter().collect();
        let mut folders: Vec<String> = unmatched.iter().map(|one| one.folder.clone()).collect();
        let mut variants = Vec::new();
        for combination in &self.combinations {
            let config = self.with_earlier_bounds(combination.scaled_config(scale)?);
            let name = combination.name.clone();
            let is_same = |earlier: &&Variant| {
                let is_same_length = !self.is_length_varied || earlier.name == name;
                earlier.config == config
                    || is_same_length && differ_in_length_alone(&earlier.config, &config)
            };
            let mut variant = match unmatched.iter().position(is_same) {
                Some(index) => unmatched.remove(index).clone(),
                None => Variant {
                    name: String::new(),
                    folder: take_folder_name(&name, &mut folders),
                    config: config.clone(),
                    divergences: Vec::new(),
                },
            };
            variant.name = name;
            if !is_shorter(&config, &variant.config) {
                variant.config = config;
            }
            variants.push(variant);
        }
        Ok(unmatched.is_empty().then_some(variants))
    }

    /// A sweep goes on keeping as much of its runs' past as it did, whatever the defaults now are.
    fn with_earlier_bounds(&self, mut config: Config) -> Config {
        let Some(Variant { config: kept, .. }) = self.earlier.first() else {
            return config;
        };
        if self.base.value("log.kept_generations").is_none() {
            config.log.kept_generations = kept.log.kept_generations;
        }
        if self.base.value("log.snapshot_megabytes").is_none() {
            config.log.snapshot_megabytes = kept.log.snapshot_megabytes;
        }
        config
    }
}

/// The tournament games of a whole run.
fn games_in_run(config: &Config) -> u64 {
    Plan::of(config).tournament_games()
}

/// Whether a run of `config` ends sooner than it would with the length of `other`.
pub(crate) fn is_shorter(config: &Config, other: &Config) -> bool {
    match (config.stop.games, other.stop.games) {
        (own @ 1.., others @ 1..) => own < others,
        _ => games_in_run(config) < games_in_run(&config.clone().with_length_of(other)),
    }
}

fn differ_in_length_alone(a: &Config, b: &Config) -> bool {
    a.clone().with_length_of(b) == *b
}

/// Adds a folder name to those that are taken. It is none of them, whatever their letter case.
fn take_folder_name(name: &str, taken: &mut Vec<String>) -> String {
    let name = name.replace(", ", ",");
    let is_taken = |folder: &str| {
        is_reserved(folder) || taken.iter().any(|other| other.eq_ignore_ascii_case(folder))
    };
    let mut folder = folder_name_for(&name);
    let mut number = 1;
    while is_taken(&folder) {
        number += 1;
        folder = folder_name_for(&format!("{number}-{name}"));
    }
    taken.push(folder.clone());
    folder
}
