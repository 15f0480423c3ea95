//! Warnings about settings that do not do what they seem to.
//!
//! Networks, strategies and operators read their keys through [`Parameters`], which remembers them.
//! So one check finds every key that was changed and then left unread, also for a user's own parts.

use super::{algorithm::genes_of_run, plan::Plan};
use crate::{
    Error, Result,
    core::{
        arena::Tally,
        config::{
            Config, ConfigBuilder, Format, KeyUse, LearningKind, OpeningSource, Parameters,
            Provenance, THE_START, key_error, value_in_words,
        },
        eval::tuples::large,
        registry::Registry,
    },
};
use std::collections::BTreeMap;
use toml::Value;

/// The tables that a strategy and its operators read.
const STRATEGY_TABLES: [&str; 4] = ["strategy", "selection", "crossover", "mutation"];
/// The table of each schedule, and the keys of its first and last value.
const SCHEDULES: [[&str; 3]; 2] = [
    ["mutation", "mutation.sigma", "mutation.final_sigma"],
    ["learning", "learning.rate", "learning.final_rate"],
];
/// Why the end of a schedule is not read.
const NO_DECAY: &str = "mutation.decay_generations is 0";

/// The warnings about a config, each pointing at the line or flag of `builder` that it is about.
/// Beside them is a sentence on the values that the user did not choose and that the run cannot use
/// as they stand. Those are no mistake, and so draw no warning.
pub(crate) fn advise(
    registry: &Registry,
    builder: &ConfigBuilder,
    config: &Config,
) -> Result<(Vec<Error>, Option<String>)> {
    let configs = config.stages()?;
    let stages = configs.iter().map(|stage| KeyChecker::new(registry, stage));
    let stages: Vec<KeyChecker<'_>> = stages.collect::<Result<_>>()?;
    let (first, last) = (&stages[0], &stages[stages.len() - 1]);
    let usual = registry.usual_config(Some(&config.game))?.settings();
    let supplied = supplied_settings(registry, builder, config)?;
    // A text with `[[changes]]` has its last stage at the top.
    let top = builder.value("changes").map_or(first, |_| last);

    let mut warnings = Vec::new();
    for (index, stage) in stages.iter().enumerate() {
        for (key, value) in &stage.settings {
            // A value is judged once, in the last stage that has it.
            let has_value = |other: &KeyChecker<'_>| other.settings.get(key) == Some(value);
            if stages[index + 1..].iter().any(has_value) {
                continue;
            }
            let source = if has_value(top) { key } else { "stages" };
            let provenance = builder.provenance(source);
            let is_chosen = stage.is_chosen(key, provenance, &supplied);
            // A flag can undo the point of an embedded config's key. To turn the measure off does not.
            let is_featured = provenance == Provenance::Embedded && !key.starts_with("measure.");
            let is_used_in =
                |other: &KeyChecker<'_>| has_value(other) && other.why_unused(key).is_none();

            let warning = if let Some(reason) = stage.why_unused(key)
                && (is_chosen || is_featured)
                && usual.get(key) != Some(value)
                && !stages.iter().any(is_used_in)
            {
                let problem = format!("this has no effect, since {reason}");
                key_error(key, problem, "leave it out")
            } else if is_chosen && let Some((used, reason)) = stage.adjustment(key) {
                let problem = format!("this has the same effect as {used}, since {reason}");
                key_error(key, problem, format!("write {used}"))
            } else {
                continue;
            };
            warnings.push(if source == key {
                warning
            } else {
                warning.under(source)
            });
        }
    }
    let rising_at_top: Vec<Error> = top.rising_schedules().collect();
    let rising_later = last
        .rising_schedules()
        .filter(|one| !rising_at_top.contains(one));
    warnings.extend(rising_later.map(|warning| warning.under("stages")));
    warnings.extend(rising_at_top);
    warnings.extend(unreachable_goals(config));
    warnings.extend(learned_genes_cleared(registry, first.config));
    warnings.extend(first.crowded_out_ancestors());
    let located = warnings.into_iter().map(|warning| builder.locate(warning));
    Ok((
        located.collect(),
        last.adjusted_defaults(builder, &supplied),
    ))
}

/// The settings of a config's latest stage that decide its genes, each with the value in effect.
/// Two stages with the same ones train alike.
pub(crate) fn settings_in_effect(
    registry: &Registry,
    config: &Config,
) -> Result<BTreeMap<String, Value>> {
    let checker = KeyChecker::new(registry, config)?;
    let mut settings = config.settings();
    settings.retain(|key, _| match key.split('.').next() {
        _ if checker.why_unused(key).is_some() => false,
        Some("log") => false,
        Some("generations") => config.stop.games == 0,
        // Nothing that selects reads the measured score.
        Some("measure") => config.stop.target_score > 0.0,
        _ => true,
    });
    for (key, value) in &mut settings {
        if let Some((used, _)) = checker.adjustment(key) {
            *value = used;
        }
    }
    // A schedule that ends where it began has no length.
    for [table, first, last] in SCHEDULES {
        if !settings.contains_key(last) || settings.get(last) == settings.get(first) {
            settings.remove(last);
            settings.remove(&format!("{table}.decay_generations"));
        }
    }
    Ok(settings)
}

/// For a resolved config, the keys and values that evoku supplies, now or earlier.
fn supplied_settings(
    registry: &Registry,
    builder: &ConfigBuilder,
    config: &Config,
) -> Result<Vec<(String, Value)>> {
    if !builder.is_resolved() {
        return Ok(Vec::new());
    }
    let usual = registry.usual_config(Some(&config.game))?;
    let mut supplied = vec![Config::default(), usual];
    for text in registry.game(Some(&config.game))?.configs.values() {
        supplied.extend(ConfigBuilder::from_text(text, None)?.build(&[])?.stages()?);
    }
    Ok(supplied.iter().flat_map(Config::settings).collect())
}

/// Judges the keys of one stage of a run.
struct KeyChecker<'a> {
    config: &'a Config,
    settings: BTreeMap<String, Value>,
    keys: KeyUse,
    /// Whether the network has a layer for `learning.whiten`.
    can_whiten: bool,
}

impl<'a> KeyChecker<'a> {
    /// Builds the run's parts, to see what they read.
    fn new(registry: &Registry, config: &'a Config) -> Result<Self> {
        let start = registry.start(&config.setup())?;
        let network = start.network(&config.network)?;
        let gradient = network.gradient;
        let can_whiten = gradient.is_some_and(|gradient| !gradient.input_layers().is_empty());
        let mut keys = network.keys;
        // A lone learner is never bred.
        if config.population.size > 1 {
            let genes = genes_of_run(&start, config)?;
            let parameters =
                Parameters::for_strategy(config, genes.gene_count, genes.genes_per_neuron);
            registry.build_strategy(&parameters)?;
            keys.read.extend(parameters.key_use().read);
            if config.learning.kind != LearningKind::None {
                keys.read.push("selection.every".to_owned());
            }
        }
        Ok(Self {
            config,
            settings: config.settings(),
            keys,
            can_whiten,
        })
    }

    /// Whether the user chose a key's value. A resolved config lists every key, so there a value
    /// counts only if it shows an edit: if it is neither zero nor among the `supplied` ones.
    fn is_chosen(&self, key: &str, provenance: Provenance, supplied: &[(String, Value)]) -> bool {
        if provenance != Provenance::Text || supplied.is_empty() {
            return matches!(provenance, Provenance::Text | Provenance::Flag);
        }
        let (config, value) = (self.config, &self.settings[key]);
        let is_supplied = supplied
            .iter()
            .any(|known| known.0 == key && known.1 == *value);
        let is_switched_off = key.starts_with("measure.") && config.measure.games == 0;
        let is_level =
            key == "mutation.final_sigma" && config.mutation.final_sigma == config.mutation.sigma;
        !(is_supplied || is_switched_off || is_level) && value.as_float() != Some(0.0)
    }

    fn adjusted_defaults(
        &self,
        builder: &ConfigBuilder,
        supplied: &[(String, Value)],
    ) -> Option<String> {
        let is_changed = |key: &str| self.config.changes.iter().any(|change| change.key == key);
        let mut adjusted = Vec::new();
        for (key, value) in &self.settings {
            if !(is_changed(key) || self.is_chosen(key, builder.provenance(key), supplied))
                && let Some((used, _)) = self.adjustment(key)
            {
                adjusted.push(format!("{key} = {value} acts as {used}"));
            }
        }
        (!adjusted.is_empty()).then(|| format!("In this run, {}.", adjusted.join(", ")))
    }

    /// Why a key changes nothing in this stage, if it does not.
    fn why_unused(&self, key: &str) -> Option<String> {
        let config = self.config;
        let (tournament, measure) = (&config.tournament, &config.measure);
        let (table, name) = key.split_once('.')?;
        let is_unread = !self.keys.was_read(key);
        let is_of_strategy = STRATEGY_TABLES.contains(&table) && key != "strategy.kind";
        let has_read = |name| self.keys.was_read(&format!("{table}.{name}"));
        let has_opening_file = matches!(tournament.opening_source(), OpeningSource::File(_));
        let is_engine_alone = config.tuning.is_of_engine()
            && tournament.opponents.is_empty()
            && measure.opponent == THE_START;
        let meets_only_mirror =
            tournament.format == Format::Mirrored && !tournament.has_outsiders();

        let reason = match key {
            // First come the keys of the run's parts, which those parts did not read.
            _ if is_unread && table == "network" && name != "kind" => {
                &format!("the `{}` network does not read it", config.network.kind)
            }
            _ if is_unread && table == "custom" => "no strategy or operator reads it",
            "learning.kind" => return None,
            _ if is_unread && table == "learning" && config.learning.kind == LearningKind::None => {
                "learning.kind is `none`"
            }
            _ if is_unread && is_of_strategy => match key {
                _ if config.population.size == 1 => "a lone genome is not bred",
                "strategy.final_factor" if has_read("optimiser") => NO_DECAY,
                "mutation.final_sigma" if has_read("decay_generations") => NO_DECAY,
                _ if table != "strategy" && has_read("kind") => {
                    let kind = value_in_words(&self.settings[&format!("{table}.kind")]);
                    &format!("`{kind}` {table} does not read it")
                }
                _ => &format!("the `{}` strategy does not read it", config.strategy.kind),
            },

            // The rest are read, but another key overrides them.
            "population.initial_sigma" if is_unread && !config.starts_at_random() => {
                "the run starts from saved genomes"
            }
            "search.depth" | "search.threats" | "search.beam" if is_engine_alone => {
                "only the outside engine plays"
            }
            "search.depth" | "search.threats" if config.search.nodes > 0 => {
                "search.nodes chooses the full search"
            }
            "search.whole_iterations" | "search.afresh" if config.search.nodes == 0 => {
                "search.nodes is 0"
            }
            "population.interleave" if config.population.start_from.len() < 2 => {
                "the run does not start from several players"
            }
            "tournament.sample" if tournament.format != Format::Sampled => {
                "tournament.format is not `sampled`"
            }
            "tournament.group_size" if tournament.format != Format::Groups => {
                "tournament.format is not `groups`"
            }
            "islands.migrants" | "islands.every" if config.islands.count == 1 => {
                "islands.count is 1"
            }
            "islands.every" if config.islands.migrants == 0 => "islands.migrants is 0",
            "sharing.scales" if !config.sharing.is_on() => "sharing.free_after is empty",
            "crossover.kind" if config.crossover.probability == 0.0 => "crossover.probability is 0",
            "strategy.step_rate" if meets_only_mirror => {
                "a pair that meets only itself shows nothing of its step sizes"
            }
            "tournament.opening_plies" if has_opening_file && measure.games == 0 => {
                "every opening comes from the file"
            }
            "mutation.sigma" | "mutation.final_sigma" | "mutation.decay_generations"
                if self.keys.was_read("mutation.rate") && config.mutation.rate == 0.0 =>
            {
                "mutation.rate is 0"
            }
            "learning.final_rate" if config.learning.decay_generations == 0 => {
                "learning.decay_generations is 0"
            }
            "learning.sigma" | "learning.mutation_scale" if config.population.size == 1 => {
                "a lone genome is not bred"
            }
            "learning.piece_noise" if config.network.kind != large::KIND => {
                "only `large-tuples` networks take a bonus for pieces"
            }
            "learning.whiten" if !self.can_whiten => &format!(
                "the `{}` network has no layer to whiten",
                config.network.kind
            ),
            "measure.opponent" | "measure.every" if measure.games == 0 => "measure.games is 0",
            _ => return None,
        };
        Some(reason.to_owned())
    }

    /// For a key that is used, but not with its value: the value in effect, and the reason.
    fn adjustment(&self, key: &str) -> Option<(Value, &'static str)> {
        let config = self.config;
        if self.why_unused(key).is_some() {
            return None;
        }
        if key == "learning.epsilon" && config.learning.epsilon < config.tournament.epsilon {
            let used = config.tournament.epsilon.into();
            return Some((used, "tournament.epsilon is higher"));
        }

        let given = self.settings[key].as_integer()? as usize;
        // Each island selects and plays by itself, and the largest sets the limits.
        let size = config.population.size.div_ceil(config.islands.count);
        let half_reason = match config.islands.count {
            1 => "it counts for at most half the population",
            _ => "it counts for at most half of an island",
        };
        let (used, reason) = match key {
            "selection.parents" | "selection.elites" | "islands.migrants" => {
                (given.min(size / 2), half_reason)
            }
            "challenge.games" | "measure.games" => {
                (given.next_multiple_of(2), "games are played in pairs")
            }
            "tournament.sample" => {
                // A sample is even, so this is the least with which a genome meets all the others.
                let everyone = (size - size % 2).max(2);
                let reason = "every genome then meets all the others";
                (given.min(everyone), reason)
            }
            _ => {
                let (_, used) = self.keys.rounded.iter().rfind(|(own, _)| own == key)?;
                (*used, "the network rounds it")
            }
        };
        (used != given).then_some((Value::Integer(used as i64), reason))
    }

    /// A strategy that selects parents begins with no more saved genomes than it has places.
    fn crowded_out_ancestors(&self) -> Option<Error> {
        let population = &self.config.population;
        let size = population.size;
        let has_places = size == 1 || self.keys.was_read("selection.kind");
        (has_places && population.start_from.len() > size).then(|| {
            let problem = format!("only the first {size} of these have a place in the population");
            key_error("population.start_from", problem, "raise population.size")
        })
    }

    fn rising_schedules(&self) -> impl Iterator<Item = Error> {
        SCHEDULES
            .into_iter()
            .filter_map(|[_, first_key, last_key]| {
                let first = self.settings[first_key].as_float()?;
                let last = self.settings[last_key].as_float()?;
                let problem = format!("{first} is below {last_key}, so the step rises to {last}");
                let fix = format!("set {last_key} to {first} or less");
                let rises = first < last && self.why_unused(last_key).is_none();
                rises.then(|| key_error(first_key, problem, fix))
            })
    }
}

/// Warnings of what a run is meant to reach, and cannot.
fn unreachable_goals(config: &Config) -> Vec<Error> {
    let mut warnings = Vec::new();
    // A run stops on the low end of its score's interval, which even a clean sweep leaves below 1.
    let games = config.measure.games;
    let (highest, _) = Tally::clean_sweep(games.div_ceil(2) as u64).interval();
    if games > 0 && config.stop.target_score > highest {
        let problem = format!(
            "this can never be met: winning all of {games} games shows a score of only {highest:.4}"
        );
        let fix = "lower it, or raise measure.games";
        warnings.push(key_error("stop.target_score", problem, fix));
    }

    let last = Plan::of(config).generations;
    let mut ends_before = |key, goal| {
        let problem = format!("the run ends at generation {last}, before {goal}");
        warnings.push(key_error(key, problem, "lower it, or train for longer"));
    };
    if config.learning.is_awaited_in(last) {
        ends_before("learning.start", "anything is learned");
    }
    if config.sharing.free_after.last() >= Some(&last) {
        ends_before("sharing.free_after", "all its genes are free");
    }
    warnings
}

/// While a run waits to learn, the genes that only learning sets are held at zero.
fn learned_genes_cleared(registry: &Registry, config: &Config) -> Option<Error> {
    if !config.learning.is_awaited_in(1) {
        return None;
    }
    let name = config.population.start_from.first()?;
    let start = registry.start(&config.setup()).ok()?;
    let ancestor = registry.genome_in(config, name, &start).ok()??;
    let network = registry.network_of(&ancestor).ok()?;
    let unshared = ancestor.genes.get(network.shared_genes..)?;
    unshared.iter().any(|&gene| gene != 0.0).then(|| {
        let problem = "waiting for learning clears what the first genomes have learned";
        key_error("learning.start", problem, "write 0")
    })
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
        let (warnings, _) = advise(&registry, &builder, &config).unwrap();
        warnings.iter().map(Error::to_string).collect()
    }

    #[test]
    fn no_embedded_or_shipped_config_draws_a_warning() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/checkpoints");
        let paths = std::fs::read_dir(folder).unwrap().flatten();
        let names = paths.map(|entry| entry.path().to_string_lossy().into_owned());
        let shipped = names.filter(|name| name.ends_with(".toml"));
        let registry = Registry::built_in();
        for name in shipped.chain(registry.embedded_config_names().map(str::to_owned)) {
            assert_eq!(warnings(&name, ""), [""; 0], "{name}");
        }
    }

    #[test]
    fn a_key_that_an_earlier_stage_uses_draws_none() {
        let now = "strategy.kind=cma selection.parents=5";
        assert_eq!(warnings("default", now).len(), 1);
        let earlier = "changes=[{generation=2,key='strategy.kind',before='genetic'}]";
        assert_eq!(warnings("default", &format!("{now} {earlier}")), [""; 0]);
    }

    #[test]
    fn a_stage_is_judged_by_its_own_settings() {
        for (stage, key) in [
            ("strategy.kind='cma',selection.elites=5", "selection.elites"),
            ("mutation.sigma=0.001", "mutation.sigma"),
        ] {
            let settings = format!("selection.parents=5 stages=[{{from_generation=3,{stage}}}]");
            let drawn = warnings("default", &settings);
            assert_eq!(drawn.len(), 1, "{drawn:?}");
            assert!(drawn[0].starts_with(&format!("--set, stages: {key}: ")));
        }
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
