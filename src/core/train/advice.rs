//! Warnings about settings that do not do what they seem to.
//!
//! Networks, strategies, operators and the learner read their keys through [`Parameters`], which
//! remembers them. So one check finds every key that was changed and then left unread, also for a
//! user's own parts.

use super::{
    adjustments::{Adjustment, adjustment},
    plan::Plan,
    tuning,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::Tally,
        config::{Config, ConfigBuilder, Format, LearningKind, OpeningSource, Origin, THE_START},
        eval::tuples::large,
        learn::Learner,
        parameters::{KeyUse, Parameters},
        registry::Registry,
    },
};
use std::collections::BTreeMap;
use toml::Value;

/// The tables that a strategy and its operators read.
const STRATEGY_TABLES: [&str; 4] = ["strategy.", "selection.", "crossover.", "mutation."];
/// Each schedule's first and last value.
const SCHEDULES: [[&str; 2]; 2] = [
    ["mutation.sigma", "mutation.final_sigma"],
    ["learning.rate", "learning.final_rate"],
];

/// Judges the keys of one stage of a run.
struct Adviser<'a> {
    config: &'a Config,
    keys: KeyUse,
}

/// The warnings about a config, each pointing at the line or flag of `builder` that it is about.
pub(crate) fn advise(
    registry: &Registry,
    builder: &ConfigBuilder,
    config: &Config,
) -> Result<Vec<Error>> {
    let adviser = Adviser::new(registry, config)?;
    let usual = registry.usual_config(Some(&config.game))?.settings();
    let chosen = chosen_keys(registry, builder, config)?;

    let mut warnings = Vec::new();
    for (key, value) in config.settings() {
        let is_chosen = chosen.contains(&key);
        // A flag can undo the point of an embedded config's key. To turn the measure off does not.
        let is_featured = builder.origin(&key) == Origin::Embedded && !key.starts_with("measure.");
        if let Some(reason) = adviser.why_unused(&key) {
            if (is_chosen || is_featured)
                && usual.get(&key) != Some(&value)
                && !is_used_earlier(registry, config, &key, &value)?
            {
                let problem = format!("this has no effect, since {reason}");
                warnings.push(warning(&key, problem, "leave it out"));
            }
        } else if is_chosen && let Some(Adjustment { used, reason }) = adviser.adjustment(&key) {
            let problem = format!("this has the same effect as {used}, since {reason}");
            warnings.push(warning(&key, problem, format!("write {used}")));
        }
    }
    warnings.extend(adviser.rising_schedules());
    warnings.extend(unreachable_target(config));
    warnings.extend(learning_never_begun(config));
    warnings.extend(genes_never_freed(config));
    warnings.extend(learned_genes_cleared(registry, config));
    warnings.extend(adviser.crowded_out_ancestors());
    Ok(warnings
        .into_iter()
        .map(|warning| builder.locate(warning))
        .collect())
}

/// A sentence on the values that the user did not choose and that the run cannot use as they stand.
/// They are no mistake, and so draw no warning.
pub(crate) fn adjusted_defaults(
    registry: &Registry,
    builder: &ConfigBuilder,
    config: &Config,
) -> Result<Option<String>> {
    let adviser = Adviser::new(registry, config)?;
    let chosen = chosen_keys(registry, builder, config)?;
    let mut adjusted = Vec::new();
    for (key, value) in config.settings() {
        if !chosen.contains(&key)
            && let Some(Adjustment { used, .. }) = adviser.adjustment(&key)
        {
            adjusted.push(format!("{key} = {value} acts as {used}"));
        }
    }
    Ok((!adjusted.is_empty()).then(|| format!("In this run, {}.", adjusted.join(", "))))
}

/// The settings that shape a run of this config, each with the value in effect. Two configs with
/// the same ones train alike. Those of an earlier stage are a table under its last generation.
pub(crate) fn settings_in_effect(
    registry: &Registry,
    config: &Config,
) -> Result<BTreeMap<String, Value>> {
    let mut settings = Adviser::new(registry, config)?.settings_in_effect();
    for change in &config.changes {
        let stage = config.as_of(change.generation)?;
        let earlier = Adviser::new(registry, &stage)?.settings_in_effect();
        settings.insert(change.generation.to_string(), earlier.into());
    }
    Ok(settings)
}

/// The keys whose values the user chose. A resolved config lists every key, so there a value counts
/// only if it shows an edit: if it is neither zero nor one that evoku supplies, now or earlier.
fn chosen_keys(
    registry: &Registry,
    builder: &ConfigBuilder,
    config: &Config,
) -> Result<Vec<String>> {
    let mut supplied = vec![Config::default().settings()];
    if builder.is_resolved() {
        supplied.push(registry.usual_config(Some(&config.game))?.settings());
        for text in registry.game(Some(&config.game))?.configs.values() {
            let embedded = ConfigBuilder::from_text(text, None)?;
            supplied.push(embedded.build(&[])?.settings());
        }
    }
    let is_chosen = |(key, value): &(String, Value)| match builder.origin(key) {
        Origin::Default | Origin::Embedded => false,
        Origin::Text | Origin::Flag => true,
        Origin::Resolved => {
            let is_supplied = supplied.iter().any(|known| known.get(key) == Some(value));
            let is_switched_off = key.starts_with("measure.") && config.measure.games == 0;
            let is_level = key == "mutation.final_sigma"
                && config.mutation.final_sigma == config.mutation.sigma;
            !(is_supplied || is_switched_off || is_level) && value.as_float() != Some(0.0)
        }
    };
    let chosen = config.settings().into_iter().filter(is_chosen);
    Ok(chosen.map(|(key, _)| key).collect())
}

/// Whether the key has this value, and an effect, in a stage before the last.
fn is_used_earlier(registry: &Registry, config: &Config, key: &str, value: &Value) -> Result<bool> {
    for stage in config.stages()?.iter().rev().skip(1) {
        if stage.settings().get(key) == Some(value)
            && Adviser::new(registry, stage)?.why_unused(key).is_none()
        {
            return Ok(true);
        }
    }
    Ok(false)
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

impl<'a> Adviser<'a> {
    fn new(registry: &Registry, config: &'a Config) -> Result<Self> {
        let keys = keys_in_use(registry, config)?;
        Ok(Self { config, keys })
    }

    fn why_unused(&self, key: &str) -> Option<String> {
        self.why_unread(key).or_else(|| self.why_idle(key))
    }

    /// For a key that is used, the value in effect, if that is another.
    fn adjustment(&self, key: &str) -> Option<Adjustment> {
        adjustment(self.config, &self.keys, key).filter(|_| self.why_unused(key).is_none())
    }

    fn settings_in_effect(&self) -> BTreeMap<String, Value> {
        let mut settings = self.config.settings();
        settings.retain(|key, _| self.why_unused(key).is_none());
        for (key, value) in &mut settings {
            if let Some(adjustment) = self.adjustment(key) {
                *value = adjustment.used;
            }
        }
        settings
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
        } else if key == "strategy.final_factor" && config.strategy.kind == "antithetic" {
            Some("mutation.decay_generations is 0".to_owned())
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
            ("crossover", &config.crossover.kind),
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
            measure,
            ..
        } = self.config;
        let has_opening_file = matches!(tournament.opening_source(), OpeningSource::File(_));

        let has_guests = tournament.hall_of_fame > 0 || !tournament.opponents.is_empty();

        let is_engine_alone = self.config.tuning.is_of_engine()
            && tournament.opponents.is_empty()
            && measure.opponent == THE_START;

        let reason = match key {
            "population.initial_sigma"
                if !self.config.starts_at_random() && !self.keys.was_read(key) =>
            {
                "the run starts from saved genomes"
            }
            "search.depth" | "search.threats" | "search.beam" if is_engine_alone => {
                "only the outside engine plays"
            }
            "search.depth" | "search.threats" if self.config.search.nodes > 0 => {
                "a tuning run uses the full search"
            }
            "population.interleave" if population.start_from.len() < 2 => {
                "the run does not start from several players"
            }
            "tournament.sample" if tournament.format != Format::Sampled => {
                "tournament.format is not `sampled`"
            }
            "tournament.group_size" if tournament.format != Format::Groups => {
                "tournament.format is not `groups`"
            }
            "islands.migrants" | "islands.every" if self.config.islands.count == 1 => {
                "islands.count is 1"
            }
            "islands.every" if self.config.islands.migrants == 0 => "islands.migrants is 0",
            "sharing.scales" if !self.config.sharing.is_on() => "sharing.free_after is empty",
            "crossover.kind" if self.config.crossover.probability == 0.0 => {
                "crossover.probability is 0"
            }
            "strategy.step_rate" if tournament.format == Format::Mirrored && !has_guests => {
                "a pair that meets only itself shows nothing of its step sizes"
            }
            "tournament.opening_plies" if has_opening_file && measure.games == 0 => {
                "every opening comes from the file"
            }
            "mutation.sigma" | "mutation.final_sigma" | "mutation.decay_generations"
                if self.keys.was_read("mutation.rate") && self.config.mutation.rate == 0.0 =>
            {
                "mutation.rate is 0"
            }
            "learning.sigma" | "learning.mutation_scale" if population.size == 1 => {
                "a lone genome is not bred"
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

fn genes_never_freed(config: &Config) -> Option<Error> {
    let last = Plan::of(config).generations;
    (last <= *config.sharing.free_after.last()?).then(|| {
        let problem = format!("the run ends at generation {last}, before all its genes are free");
        warning(
            "sharing.free_after",
            problem,
            "lower it, or train for longer",
        )
    })
}

/// While a run waits to learn, the genes that only learning sets are held at zero.
fn learned_genes_cleared(registry: &Registry, config: &Config) -> Option<Error> {
    if !config.learning.is_awaited_in(1) {
        return None;
    }
    let source = registry.find_player(config.population.start_from.first()?);
    let game = registry.game(Some(&config.game)).ok()?;
    let ancestor = source.ok()?.genome(game).ok()??;
    let network = registry.network_of(&ancestor).ok()?;
    let unshared = ancestor.genes.get(network.shared_genes..)?;
    unshared.iter().any(|&gene| gene != 0.0).then(|| {
        let problem = "waiting for learning clears what the first genomes have learned";
        warning("learning.start", problem, "write 0")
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
    fn no_shipped_config_draws_a_warning() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/checkpoints");
        let paths = std::fs::read_dir(folder).unwrap().flatten();
        let names = paths.map(|entry| entry.path().to_string_lossy().into_owned());
        let configs = names.filter(|name| name.ends_with(".toml"));
        let drawn: Vec<_> = configs.flat_map(|name| warnings(&name, "")).collect();
        assert!(drawn.is_empty(), "{drawn:#?}");
    }

    #[test]
    fn a_key_that_an_earlier_stage_uses_draws_none() {
        let now = "strategy.kind=cma selection.parents=5";
        assert_eq!(warnings("default", now).len(), 1);
        let earlier = "changes=[{generation=2,key='strategy.kind',before='genetic'}]";
        assert_eq!(warnings("default", &format!("{now} {earlier}")), [""; 0]);
    }

    #[test]
    fn values_with_one_effect_are_the_same_settings() {
        let registry = Registry::built_in();
        let in_effect = |parents: usize| {
            let text = format!("population.size = 8\nselection.parents = {parents}");
            settings_in_effect(&registry, &registry.parse_config(&text).unwrap()).unwrap()
        };
        assert_eq!(in_effect(40), in_effect(4));
        assert_ne!(in_effect(3), in_effect(4));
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
            ("population.size=8 selection.parents=16", "as 4, since"),
            ("population.size=8 selection.parents=5", "as 4, since"),
            (
                "population.size=8 tournament.format=sampled tournament.sample=10",
                "as 8, since",
            ),
            ("tournament.group_size=4", "not `groups`"),
            ("islands.migrants=3", "islands.count is 1"),
            ("islands.count=8 islands.migrants=4", "half of an island"),
            (
                "crossover.kind=none crossover.probability=0.5",
                "`none` crossover",
            ),
            (
                "crossover.probability=0 crossover.kind=uniform",
                "probability is 0",
            ),
            ("sharing.scales=[0.5]", "is empty"),
            (
                "network.kind=free-window sharing.scales=[1,1] sharing.free_after=[5,200]",
                "before all its genes are free",
            ),
            (
                "strategy.kind=antithetic tournament.format=mirrored tournament.hall_of_fame=0 \
                 strategy.step_rate=1",
                "meets only itself",
            ),
            (
                "strategy.kind=antithetic mutation.decay_generations=0 strategy.final_factor=0.5",
                "generations is 0",
            ),
            ("challenge.games=5", "as 6, since"),
            ("measure.games=5", "as 6, since"),
            (
                &format!("{learning} learning.epsilon=0.05"),
                "as 0.1, since",
            ),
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
