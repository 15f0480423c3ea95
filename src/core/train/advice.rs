//! Warnings about settings that do not do what they seem to.
//!
//! Networks, strategies, operators and the learner read their keys through [`Parameters`], which
//! remembers them. So one check finds every key that was changed and then left unread, also for a
//! user's own parts.

use super::{plan::Plan, tuning};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::Tally,
        config::{Config, ConfigBuilder, Format, LearningKind, OpeningSource},
        eval::tuples::large,
        learn::Learner,
        parameters::{KeyUse, Parameters},
        registry::Registry,
    },
};

/// The tables that a strategy and its operators read.
const STRATEGY_TABLES: [&str; 4] = ["strategy.", "selection.", "crossover.", "mutation."];
/// Each schedule's first and last value.
const SCHEDULES: [[&str; 2]; 2] = [
    ["mutation.sigma", "mutation.final_sigma"],
    ["learning.rate", "learning.final_rate"],
];

struct Adviser<'a> {
    config: &'a Config,
    /// The defaults of the config's game.
    usual: Config,
    keys: KeyUse,
}

/// The warnings about a config, each pointing at the line or flag of `builder` that it is about.
pub(crate) fn advise(
    registry: &Registry,
    builder: &ConfigBuilder,
    config: &Config,
) -> Result<Vec<Error>> {
    let adviser = Adviser {
        config,
        usual: registry.usual_config(Some(&config.game))?,
        keys: keys_in_use(registry, config)?,
    };
    let usual = adviser.usual.settings();
    // A resolved config may hold the defaults of an earlier release.
    let earlier = builder.is_resolved().then(|| Config::default().settings());

    let mut warnings = Vec::new();
    for (key, value) in config.settings() {
        let mut defaults = earlier.iter().chain([&usual]);
        if !defaults.any(|settings| settings.get(&key) == Some(&value)) {
            warnings.extend(adviser.about_changed_key(&key));
        }
    }
    warnings.extend(adviser.rising_schedules());
    warnings.extend(unreachable_target(config));
    warnings.extend(learning_never_begun(config));
    warnings.extend(adviser.crowded_out_ancestors());
    Ok(warnings
        .into_iter()
        .map(|warning| builder.locate(warning))
        .collect())
}

/// Builds the run's parts, to see what they read.
fn keys_in_use(registry: &Registry, config: &Config) -> Result<KeyUse> {
    let start = registry.start(&config.setup())?;
    let network = start.network(&config.network)?;
    let genes = tuning::genes_of_run(&start, config)?;
    let parameters = Parameters::for_strategy(config, genes.gene_count, genes.genes_per_neuron);
    // A lone learner is never bred.
    if config.population.size > 1 {
        registry.strategies.build(&parameters)?;
    }
    if let (LearningKind::Td, Some(gradient)) = (config.learning.kind, network.gradient) {
        Learner::new(&parameters, gradient, network.gene_count)?;
    }
    Ok(parameters.key_use().and(network.keys))
}

fn warning(key: &str, problem: impl Into<String>, fix: impl Into<String>) -> Error {
    Error::new(ErrorKind::Config, problem).at(key).fix(fix)
}

impl Adviser<'_> {
    fn about_changed_key(&self, key: &str) -> Option<Error> {
        if let Some(used) = self.keys.rounded(key) {
            let problem = format!("this has the same effect as {used}");
            let fix = format!("write {used}, or a value that differs more");
            return Some(warning(key, problem, fix));
        }
        let reason = self.why_unread(key).or_else(|| self.why_idle(key))?;
        let problem = format!("this has no effect, since {reason}");
        Some(warning(key, problem, "leave it out"))
    }

    /// For a key that belongs to one of the run's parts, why that part did not read it.
    fn why_unread(&self, key: &str) -> Option<String> {
        let config = self.config;
        let is_for_strategy = STRATEGY_TABLES.iter().any(|table| key.starts_with(table));
        if self.keys.was_read(key) {
            None
        } else if key.starts_with("network.") && key != "network.kind" {
            Some(format!(
                "the `{}` network does not read it",
                config.network.kind
            ))
        } else if key.starts_with("custom.") {
            Some("no strategy or operator reads it".to_owned())
        } else if key.starts_with("learning.") && config.learning.kind == LearningKind::None {
            Some("learning.kind is `none`".to_owned()).filter(|_| key != "learning.kind")
        } else if let Some(table) = self.schedule_without_end(key) {
            Some(format!("{table}.decay_generations is 0"))
        } else if is_for_strategy && config.population.size == 1 {
            Some("a lone genome is not bred".to_owned()).filter(|_| key != "strategy.kind")
        } else if is_for_strategy {
            Some(format!("{} does not read it", self.reader_of(key)))
        } else {
            None
        }
    }

    /// The table of the schedule whose last value this is, if that schedule never moves.
    fn schedule_without_end<'k>(&self, key: &'k str) -> Option<&'k str> {
        let (table, _) = key.split_once('.')?;
        let is_last_value = SCHEDULES.iter().any(|&[_, last]| last == key);
        let has_length = self.keys.was_read(&format!("{table}.decay_generations"));
        (is_last_value && has_length).then_some(table)
    }

    /// The operator whose table holds this key if the strategy has one, or else the strategy.
    fn reader_of(&self, key: &str) -> String {
        let config = self.config;
        let operators = [
            ("selection", &config.selection.kind),
            ("mutation", &config.mutation.kind),
        ];
        for (table, kind) in operators {
            if key.starts_with(table) && self.keys.was_read(&format!("{table}.kind")) {
                return format!("`{kind}` {table}");
            }
        }
        format!("the `{}` strategy", config.strategy.kind)
    }

    /// For a key that the trainer reads, or that another key overrides, why it changes nothing.
    fn why_idle(&self, key: &str) -> Option<String> {
        let Config {
            population,
            tournament,
            selection,
            learning,
            measure,
            ..
        } = self.config;
        let has_opening_file = matches!(tournament.opening_source(), OpeningSource::File(_));
        let half = population.size / 2;
        // A lower count is no mistake: it may come from a config for a larger population.
        let is_capped = |count: usize, usual: usize| count > usual && usual >= half;
        let usual = &self.usual.selection;
        let at_most_half = "it counts for at most half the population";

        let reason = match key {
            "population.initial_sigma"
                if !self.config.starts_at_random() && !self.keys.was_read(key) =>
            {
                "the run starts from saved genomes"
            }
            "search.depth" | "search.threats" if self.config.tuning.is_on() => {
                "a tuning run uses the full search"
            }
            "population.interleave" if population.start_from.len() < 2 => {
                "the run does not start from several players"
            }
            "tournament.sample" if tournament.format != Format::Sampled => {
                "tournament.format is not `sampled`"
            }
            "tournament.opening_plies" if has_opening_file && measure.games == 0 => {
                "every opening comes from the file"
            }
            "selection.parents" if is_capped(selection.parents, usual.parents) => at_most_half,
            "selection.elites" if is_capped(selection.elites, usual.elites) => at_most_half,
            "mutation.sigma" | "mutation.final_sigma" | "mutation.decay_generations"
                if self.keys.was_read("mutation.rate") && self.config.mutation.rate == 0.0 =>
            {
                "mutation.rate is 0"
            }
            "learning.sigma" | "learning.mutation_scale" if population.size == 1 => {
                "a lone genome is not bred"
            }
            "learning.epsilon"
                if learning.epsilon.max(self.usual.learning.epsilon) <= tournament.epsilon =>
            {
                "tournament.epsilon is at least as high"
            }
            "learning.piece_noise" if self.config.network.kind != large::KIND => {
                "only `large-tuples` networks take a bonus for pieces"
            }
            "measure.opponent" | "measure.every" if measure.games == 0 => "measure.games is 0",
            _ => return None,
        };
        Some(reason.to_owned())
    }

    /// A strategy that selects parents begins with no more saved genomes than it has places.
    fn crowded_out_ancestors(&self) -> Option<Error> {
        let population = &self.config.population;
        let size = population.size;
        let has_places = size == 1 || self.keys.was_read("selection.kind");
        (has_places && population.start_from.len() > size).then(|| {
            let problem = format!("only the first {size} of these have a place in the population");
            warning("population.start_from", problem, "raise population.size")
        })
    }

    fn rising_schedules(&self) -> Vec<Error> {
        let values = Parameters::of(self.config);
        let mut warnings = Vec::new();
        for [first_key, last_key] in SCHEDULES {
            if self.keys.was_read(last_key)
                && let (Ok(first), Ok(last)) = (values.number(first_key), values.number(last_key))
                && first < last
            {
                let problem = format!("{first} is below {last_key}, so the step rises to {last}");
                let fix = format!("set {last_key} to {first} or less");
                warnings.push(warning(first_key, problem, fix));
            }
        }
        warnings
    }
}

fn learning_never_begun(config: &Config) -> Option<Error> {
    let last = Plan::of(config).generations;
    config.learning.is_awaited_in(last).then(|| {
        let problem = format!("the run ends at generation {last}, before anything is learned");
        warning("learning.start", problem, "lower it, or train for longer")
    })
}

/// A run stops on the low end of its score's interval, which even a clean sweep leaves below 1.
fn unreachable_target(config: &Config) -> Option<Error> {
    let target = config.stop.target_score;
    if target == 0.0 {
        return None;
    }
    let games = config.measure.games;
    let (highest, _) = Tally::clean_sweep(games.div_ceil(2) as u64).interval();
    let problem = format!(
        "this can never be met: winning all of {games} games shows a score of only {highest:.4}"
    );
    let fix = "lower it, or raise measure.games";
    (target > highest).then(|| warning("stop.target_score", problem, fix))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warnings(config: &str, assignments: &str) -> Vec<String> {
        let registry = Registry::built_in();
        let mut builder = registry.open_config(config.as_ref()).unwrap();
        for assignment in assignments.split_whitespace() {
            builder.set(assignment, "--set").unwrap();
        }
        let config = registry.resolve(&builder).unwrap();
        let warnings = advise(&registry, &builder, &config).unwrap();
        warnings.iter().map(Error::to_string).collect()
    }

    #[test]
    fn no_embedded_config_draws_a_warning() {
        let registry = Registry::built_in();
        let names = registry.embedded_config_names();
        let drawn: Vec<_> = names.flat_map(|name| warnings(name, "")).collect();
        assert!(drawn.is_empty(), "{drawn:#?}");
    }

    #[test]
    fn the_last_setting_is_named_with_the_reason() {
        let learning = "game=tictactoe strategy.kind=genetic learning.kind=td";
        for (assignments, reason) in [
            ("network.kind=stones network.hidden=15", "same effect as 8"),
            ("network.kind=board network.phases=3", "`board` network"),
            ("selection.tournament_size=5", "`truncation` selection"),
            ("strategy.kind=cma crossover.kind=uniform", "`cma` strategy"),
            ("strategy.learning_rate=7", "`genetic` strategy"),
            (
                "mutation.kind=self-adaptive mutation.decay_generations=7",
                "`self-adaptive`",
            ),
            (
                "mutation.decay_generations=0 mutation.final_sigma=0.01",
                "generations is 0",
            ),
            (
                "tournament.format=knock-out tournament.sample=4",
                "not `sampled`",
            ),
            ("measure.games=0 measure.every=7", "measure.games is 0"),
            ("population.size=4 selection.elites=3", "at most half"),
            ("population.interleave=false", "several players"),
            (
                "population.size=2 population.start_from=['a','b','c']",
                "first 2",
            ),
            ("custom.bias=1", "no strategy or operator"),
            ("learning.rate=0.5", "learning.kind is `none`"),
            (
                &format!("{learning} learning.decay_generations=0 learning.final_rate=1"),
                "is 0",
            ),
            (
                &format!("{learning} population.size=1 crossover.kind=uniform"),
                "lone genome",
            ),
            (
                &format!("{learning} learning.rate=0.0001"),
                "the step rises",
            ),
            (
                &format!("{learning} generations=5 learning.start=5"),
                "before anything",
            ),
            ("mutation.sigma=0.001", "the step rises"),
            (
                "measure.games=20 stop.target_score=0.99",
                "can never be met",
            ),
        ] {
            let (before, _) = assignments.rsplit_once('=').unwrap();
            let key = before.rsplit(' ').next().unwrap();
            let [warning] = &warnings("default", assignments)[..] else {
                panic!("{assignments}: {:?}", warnings("default", assignments));
            };
            assert!(warning.starts_with(&format!("--set, {key}: ")), "{warning}");
            assert!(warning.contains(reason), "{warning}");
        }
    }

    #[test]
    fn a_setting_that_has_an_effect_draws_none() {
        for assignments in [
            "network.kind=stones network.hidden=16",
            "selection.kind=tournament selection.tournament_size=5",
            "strategy.kind=antithetic strategy.learning_rate=7 mutation.final_sigma=0",
            "network.kind=lines network.hidden=16 learning.kind=td learning.start=2",
            "measure.games=2000 stop.target_score=0.99",
        ] {
            assert_eq!(warnings("default", assignments), [""; 0]);
        }
    }
}
