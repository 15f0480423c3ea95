//! A run in stages, each with settings of its own.
//!
//! A config is written in the order in which it happens: its top level is the start, and each of its
//! `[[stages]]` sets some keys from a generation on. So one file describes the whole run.
//!
//! A trainer needs the settings of the stage that it has reached. So the fields of a [`Config`] hold
//! its latest stage, and [`Config::as_of`] gives the config of the run up to an earlier generation.

use super::{
    names::normal_key,
    schema::{Change, Config},
    table::key_error,
    values::{Draft, UNSET, flatten, value_in_words},
};
use crate::{Error, ErrorKind, Result, core::error::excerpt};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};
use toml::{Table, Value};

const MOST_CHANGES: usize = 256;
/// The keys that say when a run ends. Changing them does not alter any generation.
const LENGTH_KEYS: [&str; 2] = ["generations", "stop.games"];
/// Keys that begin so say what the genes mean or where they came from.
const FIXED_KEYS: [&str; 10] = [
    "format",
    "game",
    "rules_edition",
    "board.",
    "network.",
    "sharing.",
    "tuning.",
    "population.initial_sigma",
    "population.start_from",
    "population.interleave",
];

/// The keys that each later stage sets, by the last generation before that stage.
type Stages = BTreeMap<u32, BTreeMap<String, Value>>;

impl Config {
    /// The keys in which two configs differ, apart from the length of their runs.
    pub(crate) fn differing_keys(&self, other: &Self) -> Vec<String> {
        let own = self.settings();
        let others = other.settings();
        let keys: BTreeSet<&String> = own.keys().chain(others.keys()).collect();
        keys.into_iter()
            .filter(|&key| own.get(key) != others.get(key) && !LENGTH_KEYS.contains(&key.as_str()))
            .cloned()
            .collect()
    }

    /// This config, for a run that is as long as `other`'s.
    pub(crate) fn with_length_of(mut self, other: &Self) -> Self {
        self.generations = other.generations;
        self.stop.games = other.stop.games;
        self
    }

    /// The config under which `generation` is played, without the stages that begin later.
    pub(crate) fn as_of(&self, generation: u32) -> Result<Self> {
        let is_made = |change: &Change| change.generation < generation;
        let (made, later) = self.changes.split_at(self.changes.partition_point(is_made));
        if later.is_empty() {
            return Ok(self.clone());
        }
        let mut draft = Draft::of(self);
        for change in later.iter().rev() {
            draft.set(&change.key, &change.old_value())?;
        }
        let changes = made.to_vec();
        Ok(Self {
            changes,
            ..draft.finish()?
        })
    }

    /// Each config under which the run plays, in order.
    pub(crate) fn stages(&self) -> Result<Vec<Self>> {
        let ends = self.later_stages().into_keys();
        let earlier = ends.map(|generation| self.as_of(generation));
        earlier.chain([Ok(self.clone())]).collect()
    }

    /// The config of a run that follows this one up to `generation`, and `wanted` after it.
    pub(crate) fn changed_after(&self, generation: u32, wanted: Self) -> Result<Self> {
        let keys = self.differing_keys(&wanted);
        if keys.is_empty() {
            return Ok(self.clone().with_length_of(&wanted));
        }
        keys.iter().try_for_each(|key| check_changeable(key))?;
        if let Some(last) = self.changes.last()
            && last.generation > generation
        {
            let due = last.generation;
            let problem = format!("the run has yet to make its change after generation {due}");
            let fix = format!("first resume it with --generations {due}");
            return Err(Error::argument(problem).fix(fix));
        }

        let played = self.as_of(generation)?;
        let keys = played.differing_keys(&wanted);
        let stage = Stages::from([(generation, wanted.values_of(keys))]);
        played.with_length_of(&wanted).followed_by(stage)
    }

    /// Each change's generation, and the change in words, as in `mutation.sigma 0.4 to 0.2`.
    pub(crate) fn describe_changes(&self) -> Vec<(u32, String)> {
        let stages = self.later_stages();
        let describe = |change: &Change| {
            let Change {
                generation, key, ..
            } = change;
            let before = value_in_words(&change.old_value());
            let after = value_in_words(&stages[generation][key]);
            (*generation, format!("{key} {before} to {after}"))
        };
        self.changes.iter().map(describe).collect()
    }

    /// Checks that the run can make its changes, and the config of each stage.
    pub(crate) fn check_changes(&self) -> Result<()> {
        if self.changes.len() > MOST_CHANGES {
            let problem = format!("a run may have {MOST_CHANGES} changes, and no more");
            return Err(refusal(
                problem,
                "start a new run from this one with --from",
            ));
        }
        if !self.changes.is_sorted_by_key(|change| change.generation) {
            return Err(out_of_order());
        }
        for change in &self.changes {
            check_changeable(&change.key)?;
        }
        let stages = self.stages()?;
        stages.iter().try_for_each(Self::check)?;
        let mut pairs = stages.iter().zip(&stages[1..]);
        pairs.try_for_each(|(earlier, later)| check_learning_start(earlier, later))
    }

    /// This config, followed by the `[[stages]]` of a text. They leave the `held_keys` as they are.
    pub(super) fn with_written_stages(self, list: &Value, held_keys: &[&str]) -> Result<Self> {
        let unnumbered = || {
            let fix = "under each [[stages]], write one from 1 on, and then the keys that change";
            refusal("each stage needs a `from_generation`", fix)
        };
        let tables: Vec<Table> = list.clone().try_into().map_err(|_| unnumbered())?;
        let mut stages = Stages::new();
        for table in tables {
            let normal = |(key, value): (String, Value)| (normal_key(&key), value);
            let mut values: BTreeMap<_, _> = flatten(table).into_iter().map(normal).collect();
            let first = values.remove("from_generation");
            let after = first.and_then(|first| first.as_integer()?.checked_sub(1)?.try_into().ok());
            let after: u32 = after.ok_or_else(unnumbered)?;
            if stages.range(after..).next().is_some() {
                return Err(out_of_order());
            }
            values.retain(|key, _| !held_keys.contains(&key.as_str()));
            stages.insert(after, values);
        }
        self.followed_by(stages)
    }

    /// Migrates a text with `[[changes]]`, which is written backwards: its top level, this config, is
    /// the last stage, and each entry says what one key was until some generation.
    pub(super) fn with_stored_changes(mut self, list: &Value) -> Result<Self> {
        let fix = "give each [[changes]] a `generation`, a `key`, and as `before` the key's value \
                   until then";
        let changes = list.clone().try_into();
        self.changes = changes.map_err(|cause: toml::de::Error| refusal(cause.message(), fix))?;
        let known = self.settings();
        for Change { key, before, .. } in &self.changes {
            let has_old_value = known.contains_key(key) && before.is_some();
            if !has_old_value && !key.starts_with("custom.") {
                return Err(refusal(format!("`{}` cannot be undone", excerpt(key)), fix));
            }
        }
        self.check_changes()?;
        self.as_of(0)?.followed_by(self.later_stages())
    }

    /// This config, and then more stages.
    fn followed_by(self, stages: Stages) -> Result<Self> {
        let mut draft = Draft::of(&self);
        let mut changes = self.changes;
        for (generation, values) in stages {
            for (key, value) in values {
                let before = draft.set(&key, &value)?;
                changes.push(Change {
                    generation,
                    key,
                    before,
                });
            }
        }
        let config = Self {
            changes,
            ..draft.finish()?
        };
        config.check_changes()?;
        Ok(config)
    }

    /// The stages after the first.
    fn later_stages(&self) -> Stages {
        let mut values = self.values_of(self.changes.iter().map(|change| change.key.clone()));
        let mut stages = Stages::new();
        for change in self.changes.iter().rev() {
            if let Some(new_value) = values.insert(change.key.clone(), change.old_value()) {
                let stage = stages.entry(change.generation).or_default();
                stage.entry(change.key.clone()).or_insert(new_value);
            }
        }
        stages
    }

    fn values_of(&self, keys: impl IntoIterator<Item = String>) -> BTreeMap<String, Value> {
        let settings = self.settings();
        let value_of = |key: &str| settings.get(key).cloned().unwrap_or(UNSET.into());
        keys.into_iter()
            .map(|key| (key.clone(), value_of(&key)))
            .collect()
    }
}

impl Change {
    fn old_value(&self) -> Value {
        self.before.clone().unwrap_or(UNSET.into())
    }
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = self.as_of(0);
        let text = toml::to_string(start.as_ref().unwrap_or(self));
        f.write_str(&text.map_err(|_| fmt::Error)?)?;
        for (after, values) in self.later_stages() {
            writeln!(
                f,
                "\n[[stages]]\nfrom_generation = {}",
                u64::from(after) + 1
            )?;
            for (key, value) in values {
                // The name of a `[custom]` key may need quotes.
                let parts = key
                    .splitn(2, '.')
                    .map(|part| toml_edit::Key::new(part).to_string());
                writeln!(f, "{} = {value}", parts.collect::<Vec<_>>().join("."))?;
            }
        }
        Ok(())
    }
}

fn check_changeable(key: &str) -> Result<()> {
    if FIXED_KEYS.iter().any(|start| key.starts_with(start)) || LENGTH_KEYS.contains(&key) {
        let fix = "start a new run; `evoku train --from RUN` keeps the genomes";
        return Err(key_error(
            &excerpt(key),
            "this cannot change during a run",
            fix,
        ));
    }
    Ok(())
}

/// While a run waits to learn, its unshared genes are held at zero. To begin waiting in the middle
/// of a run would wipe them out.
fn check_learning_start(earlier: &Config, later: &Config) -> Result<()> {
    let generation = later.changes.last().map_or(0, |change| change.generation);
    if later.learning.is_awaited_in(generation.saturating_add(1))
        && !earlier.learning.is_awaited_in(generation.max(1))
    {
        let problem = "waiting for learning would clear genes that the run already uses";
        let fix = format!("write at most {generation}");
        return Err(key_error("learning.start", problem, fix));
    }
    Ok(())
}

fn out_of_order() -> Error {
    refusal(
        "they are not in order of generation",
        "put the earliest first",
    )
}

fn refusal(problem: impl Into<String>, fix: &str) -> Error {
    Error::new(ErrorKind::Config, problem).fix(fix)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(config: &Config, generation: u32, assignment: &str) -> Result<Config> {
        config.changed_after(generation, config.with(assignment)?)
    }

    #[test]
    fn each_generation_gets_the_settings_of_its_time() {
        let first = Config::parse("mutation.sigma = 0.5").unwrap();
        let second = change(&first, 3, "mutation.sigma=0.3").unwrap();
        let third = change(&second, 7, "custom.bias=2").unwrap();
        let last = change(&third, 7, "mutation.sigma=0.2").unwrap();

        assert_eq!(Config::parse(&last.to_string()).unwrap(), last);
        assert_eq!(last.stages().unwrap(), [first, second, last.clone()]);
        let sigmas = [3, 4, 7, 8].map(|generation| last.as_of(generation).unwrap().mutation.sigma);
        assert_eq!(sigmas, [0.5, 0.3, 0.3, 0.2]);
        assert_eq!(last.describe_changes()[0].1, "mutation.sigma 0.5 to 0.3");
    }

    #[test]
    fn a_change_that_is_taken_back_at_once_leaves_no_trace() {
        let first = Config::parse("seed = 1").unwrap();
        let changed = change(&first, 3, "seed=2").unwrap();
        assert_eq!(change(&changed, 3, "seed=1").unwrap(), first);
    }

    #[test]
    fn a_list_that_cannot_be_followed_is_refused() {
        for (entry, expected) in [
            ("key = 'network.hidden', before = 8", "cannot change"),
            ("key = 'mutation.sigmma', before = 8", "cannot be undone"),
            ("key = 'mutation', before = {}", "cannot be undone"),
            ("key = 'mutation.sigma', before = 'a'", "does not fit"),
            ("key = 'population.size', before = 0", "out of range"),
        ] {
            let text = format!("changes = [{{ generation = 2, {entry} }}]");
            let error = Config::parse(&text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    const STAGED: &str = "mutation.sigma = 0.5\n[[stages]]\nfrom_generation = 4\n\
                          custom.bias = 2.0\nmutation.sigma = 0.3\n\n\
                          [[stages]]\nfrom_generation = 8\ncustom.bias = \"unset\"\n";

    #[test]
    fn stored_changes_become_the_same_stages() {
        let stored = "mutation.sigma = 0.3\nchanges = [\
                      { generation = 3, key = 'mutation.sigma', before = 0.5 },\
                      { generation = 3, key = 'custom.bias' },\
                      { generation = 7, key = 'custom.bias', before = 2 }]";
        let config = Config::parse(stored).unwrap();
        assert_eq!(config, Config::parse(STAGED).unwrap());
        let (_, stages) = STAGED.split_once('\n').unwrap();
        assert!(config.to_string().ends_with(stages), "{config}");
    }

    #[test]
    fn a_flag_holds_in_every_stage() {
        let config = Config::parse(STAGED).unwrap().with("mutation.sigma=0.1");
        for stage in config.unwrap().stages().unwrap() {
            assert_eq!(stage.mutation.sigma, 0.1);
        }
    }

    #[test]
    fn stages_that_cannot_be_followed_are_refused() {
        for (stage, expected) in [
            ("from_generation = 0", "needs a `from_generation`"),
            ("from_generation = 3 }, { from_generation = 3", "order"),
            ("from_generation = 3, network.hidden = 8", "cannot change"),
            ("from_generation = 3, mutation.sigmma = 8", "did you mean"),
            ("from_generation = 3, search.depth = 13", "out of range"),
        ] {
            let error = Config::parse(&format!("stages = [{{ {stage} }}]")).unwrap_err();
            assert_eq!(error.place(), Some("line 1, stages"));
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
