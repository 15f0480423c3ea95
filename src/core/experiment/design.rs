//! From what the user wants to vary to a sweep whose every variant is known to train.

use super::{
    collection::is_reserved,
    combination::{Alternative, Combination, games_in_generation},
};
use crate::{
    Error, Result,
    core::{
        config::{Config, ConfigBuilder, MAX_BUDGET},
        error::{excerpt, printable},
        registry::Registry,
        store::{MOST_RUNS, MOST_VARIANTS, Sweep, Variant, folder_name_for},
        train::{Plan, adjusted_defaults, advise},
    },
};
use std::collections::BTreeSet;

const LENGTH_KEYS: [&str; 2] = ["generations", "stop.games"];

/// Every combination of one choice for each factor, over a base config.
pub(crate) struct Design<'a> {
    base: ConfigBuilder,
    factors: Vec<Vec<Alternative>>,
    /// The sweep that the folder holds already, to which this one adds.
    earlier: Option<&'a Sweep>,
}

/// A sweep that is known to train.
pub(crate) struct CheckedSweep {
    pub sweep: Sweep,
    /// About settings that mislead, each once.
    pub warnings: BTreeSet<String>,
    /// About settings that do not act as they are written.
    pub notes: Vec<String>,
    /// The bytes that its largest run needs.
    pub peak_memory: u64,
}

impl<'a> Design<'a> {
    /// Each `--vary` is a factor, and all the `--case`s together are one.
    pub(crate) fn new(
        base: ConfigBuilder,
        cases: &[String],
        vary: &[String],
        earlier: Option<&'a Sweep>,
    ) -> Result<Self> {
        let cases = cases.iter().map(|text| Alternative::of_case(text));
        let mut factors: Vec<Vec<Alternative>> = vec![cases.collect::<Result<_>>()?];
        for text in vary {
            factors.push(Alternative::of_values(text)?);
        }
        factors.retain(|choices| !choices.is_empty());
        Ok(Self {
            base,
            factors,
            earlier,
        })
    }

    /// The sweep, once a trainer has been made for each of its variants. There is none if the
    /// earlier sweep has a variant that this one lacks.
    pub(crate) fn check(&self, registry: &Registry, seeds: &[u64]) -> Result<Option<CheckedSweep>> {
        let earlier_seeds = self.earlier.iter().flat_map(|sweep| &sweep.seeds);
        let seeds: BTreeSet<u64> = earlier_seeds.chain(seeds).copied().collect();
        self.check_factors(seeds.len())?;
        let mut combinations = self.combinations(registry)?;

        let mut notes = Vec::new();
        if self.keep_earlier_length(&mut combinations) {
            notes.push("The sweep keeps the length that its runs have already.".to_owned());
        }
        self.equalise_budgets(&mut combinations);
        let Some(variants) = self.variants(registry, &combinations)? else {
            return Ok(None);
        };

        let mut warnings = BTreeSet::new();
        let mut is_scaled = false;
        for (combination, variant) in combinations.iter().zip(&variants) {
            is_scaled |= !differ_in_length_alone(&combination.config, &variant.config);
            let advice = advise(registry, &combination.builder, &variant.config)?;
            warnings.extend(advice.iter().map(Error::to_string));
            let adjusted = adjusted_defaults(registry, &combination.builder, &variant.config)?;
            notes.extend(adjusted.map(|text| format!("{}: {text}", printable(&variant.name))));
        }
        if is_scaled {
            notes.push(
                "Schedules are scaled to last the same number of games in every run.".to_owned(),
            );
        }
        let memories = combinations.iter().map(|one| one.memory);
        Ok(Some(CheckedSweep {
            sweep: Sweep {
                seeds: Vec::from_iter(seeds),
                variants,
            },
            warnings,
            notes,
            peak_memory: memories.max().unwrap_or(0),
        }))
    }

    fn check_factors(&self, seed_count: usize) -> Result<()> {
        let counts = self.factors.iter().map(Vec::len);
        let count = counts.fold(1, usize::saturating_mul);
        if count > MOST_VARIANTS || count * seed_count > MOST_RUNS {
            let problem = format!("there would be {count} combinations");
            let fix = format!("keep to {MOST_VARIANTS}, and to {MOST_RUNS} runs in all");
            return Err(Error::argument(problem).fix(fix));
        }

        let mut varied = BTreeSet::new();
        for factor in &self.factors {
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
        Ok(())
    }

    /// Each combination, of which no two are the same run. The last factor changes fastest.
    fn combinations(&self, registry: &Registry) -> Result<Vec<Combination>> {
        let mut all_choices: Vec<Vec<&Alternative>> = vec![Vec::new()];
        for factor in &self.factors {
            for chosen in std::mem::take(&mut all_choices) {
                all_choices.extend(factor.iter().map(|next| [&chosen[..], &[next]].concat()));
            }
        }

        let mut combinations: Vec<Combination> = Vec::new();
        for choices in all_choices {
            let combination = Combination::of(registry, &self.base, &choices)?;
            for earlier in &combinations {
                combination.check_differs_from(earlier)?;
            }
            combinations.push(combination);
        }
        Ok(combinations)
    }

    fn is_length_varied(&self) -> bool {
        let mut keys = self.factors.iter().flatten().flat_map(Alternative::keys);
        keys.any(|key| LENGTH_KEYS.contains(&key.as_str()))
    }

    /// Whether the user has said how long the runs are, and not left it to the config.
    fn is_length_chosen(&self) -> bool {
        self.is_length_varied() || LENGTH_KEYS.iter().any(|key| self.base.has_flag_for(key))
    }

    fn earlier_variants(&self) -> &[Variant] {
        self.earlier.map_or(&[], |sweep| &sweep.variants)
    }

    /// Gives the combinations the earlier sweep's length, unless a flag asks for more. Says whether
    /// that is another length than they had.
    fn keep_earlier_length(&self, combinations: &mut [Combination]) -> bool {
        let Some(Variant { config: kept, .. }) = self.earlier_variants().first() else {
            return false;
        };
        let asked = kept.clone().with_length_of(&combinations[0].config);
        if self.is_length_varied() || self.is_length_chosen() && !is_shorter(&asked, kept) {
            return false;
        }
        for combination in combinations {
            combination.config = combination.config.clone().with_length_of(kept);
        }
        games_in_run(&asked) != games_in_run(kept)
    }

    /// If nobody chose a length and the runs would play different numbers of games, gives them all
    /// the first one's.
    fn equalise_budgets(&self, combinations: &mut [Combination]) {
        let earlier = self.earlier_variants().iter();
        let earlier: Vec<u64> = earlier.map(|one| games_in_run(&one.config)).collect();
        let own = combinations.iter().map(|one| games_in_run(&one.config));
        let own: Vec<u64> = own.collect();
        let budget = *earlier.first().unwrap_or(&own[0]);
        let are_equal = |budgets: &[u64]| budgets.iter().all(|&games| games == budget);

        let is_settled = self.is_length_chosen() || have_budgets(combinations);
        // An earlier sweep of unequal budgets was made so on purpose.
        if !is_settled && are_equal(&earlier) && !are_equal(&own) {
            for combination in combinations {
                combination.config.stop.games = budget.min(MAX_BUDGET);
            }
        }
    }

    /// The variants, under the first scale of schedules that gives the earlier sweep's too.
    fn variants(
        &self,
        registry: &Registry,
        combinations: &[Combination],
    ) -> Result<Option<Vec<Variant>>> {
        for scale in self.scales(registry, combinations) {
            let configs = combinations.iter().map(|one| one.scaled_config(scale));
            let configs = configs.collect::<Result<_>>()?;
            if let Some(variants) = self.add_to_earlier(combinations, configs) {
                return Ok(Some(variants));
            }
        }
        Ok(None)
    }

    /// The scales to try. Each is the games of the generation in which schedules are counted, or
    /// none if each run counts its own generations.
    fn scales(&self, registry: &Registry, combinations: &[Combination]) -> Vec<Option<u64>> {
        let earlier = self.earlier_variants().iter();
        let mut scales: Vec<Option<u64>> = earlier
            .map(|one| Some(games_in_generation(&one.config)))
            .collect();
        scales.dedup();
        if !have_budgets(combinations) {
            scales.insert(0, None);
        } else if self.earlier.is_some() {
            scales.push(None);
        } else {
            scales.push(Some(self.usual_generation(registry, combinations)));
        }
        scales
    }

    /// The games of a generation of the combination whose schedules stay as they are written. That
    /// is the first, unless the budget is the user's and one is a control like the base config.
    fn usual_generation(&self, registry: &Registry, combinations: &[Combination]) -> u64 {
        let base = registry.resolve(&self.base).ok();
        let control = base.map(|config| games_in_generation(&config));
        let games = |one: &Combination| games_in_generation(&one.config);
        let is_present = |&control: &u64| combinations.iter().any(|one| games(one) == control);
        control
            .filter(|control| self.is_length_chosen() && is_present(control))
            .unwrap_or(games(&combinations[0]))
    }

    /// The combinations as variants with these configs, if every earlier variant is among them.
    /// Those keep their folders, and are never shortened.
    fn add_to_earlier(
        &self,
        combinations: &[Combination],
        configs: Vec<Config>,
    ) -> Option<Vec<Variant>> {
        let mut unmatched: Vec<&Variant> = self.earlier_variants().iter().collect();
        let mut folders: Vec<String> = unmatched.iter().map(|one| one.folder.clone()).collect();
        let is_length_varied = self.is_length_varied();
        let mut variants = Vec::new();
        for (combination, config) in combinations.iter().zip(configs) {
            let config = self.with_earlier_bounds(config);
            let name = combination.name.clone();
            let is_same = |earlier: &&Variant| {
                let is_same_length = !is_length_varied || earlier.name == name;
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
        unmatched.is_empty().then_some(variants)
    }

    /// A sweep goes on keeping as much of its runs' past as it did, whatever the defaults now are.
    fn with_earlier_bounds(&self, mut config: Config) -> Config {
        let Some(Variant { config: kept, .. }) = self.earlier_variants().first() else {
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

/// Whether the runs end after a number of games, and not of generations.
fn have_budgets(combinations: &[Combination]) -> bool {
    combinations.iter().all(|one| one.config.stop.games > 0)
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
