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
    table::{config_error, key_error},
    values::{UNSET, value_in_words},
};
use crate::{Error, Result, core::error::excerpt};
use std::{collections::BTreeMap, fmt};
use toml::Value;

const MOST_CHANGES: usize = 256;
/// The keys that say when a run ends. Changing them does not alter any generation.
pub(crate) const LENGTH_KEYS: [&str; 2] = ["generations", "stop.games"];
/// Keys that begin so say what the genes mean or where they came from.
const FIXED_KEYS: [&str; 11] = [
    "format",
    "game",
    "rules_edition",
    "champion_edition",
    "board.",
    "network.",
    "sharing.",
    "tuning.",
    "population.initial_sigma",
    "population.start_from",
    "population.interleave",
];

impl Config {
    /// The keys in which two configs differ, apart from the length of their runs.
    pub(crate) fn differing_keys(&self, other: &Self) -> Vec<String> {
        self.differences_to(other).into_keys().collect()
    }

    /// The values that turn this config into `other`, apart from the length of its run.
    fn differences_to(&self, other: &Self) -> BTreeMap<String, Value> {
        let own = self.settings();
        let mut values = other.settings();
        for key in own.keys() {
            values.entry(key.clone()).or_insert(UNSET.into());
        }
        values.retain(|key, value| {
            own.get(key) != Some(value) && !LENGTH_KEYS.contains(&key.as_str())
        });
        values
    }

    /// This config with one seed, which holds in every stage.
    pub(crate) fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self.changes.retain(|change| change.key != "seed");
        self
    }

    /// This config, for a run that is as long as `other`'s.
    pub(crate) fn with_length_of(mut self, other: &Self) -> Self {
        self.generations = other.generations;
        self.stop.games = other.stop.games;
        self
    }

    /// The config under which `generation` is played, without the stages that begin later.
    pub(crate) fn as_of(&self, generation: u32) -> Result<Self> {
        let mut config = self.clone();
        while let Some(change) = config.changes.pop_if(|last| last.generation >= generation) {
            config.set(&change.key, &change.old_value())?;
        }
        Ok(config)
    }

    /// Each config under which the run plays, in order.
    pub(crate) fn stages(&self) -> Result<Vec<Self>> {
        let stages = self.changes.chunk_by(|a, b| a.generation == b.generation);
        let earlier = stages.map(|changes| self.as_of(changes[0].generation));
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

        let mut config = self.as_of(generation)?.with_length_of(&wanted);
        config.add_stage(generation, config.differences_to(&wanted))?;
        config.check_changes()?;
        Ok(config)
    }

    /// Each change's generation, and the change in words, as in `mutation.sigma 0.4 to 0.2`.
    pub(crate) fn describe_changes(&self) -> Vec<(u32, String)> {
        let describe = |change: &Change| {
            let before = value_in_words(&change.old_value());
            let after = value_in_words(&self.value_after(change));
            (
                change.generation,
                format!("{} {before} to {after}", change.key),
            )
        };
        self.changes.iter().map(describe).collect()
    }

    /// Checks that the run can make its changes, and the config of each stage.
    pub(crate) fn check_changes(&self) -> Result<()> {
        if self.changes.len() > MOST_CHANGES {
            let problem = format!("a run may have {MOST_CHANGES} changes, and no more");
            let fix = "start a new run from this one with --from";
            return Err(config_error(problem, fix));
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
    pub(super) fn with_written_stages(mut self, list: &Value, held_keys: &[&str]) -> Result<Self> {
        let unnumbered = || {
            let fix = "under each [[stages]], write one from 1 on, and then the keys that change";
            config_error("each stage needs a `from_generation`", fix)
        };
        let mut previous = None;
        for stage in list.as_array().ok_or_else(unnumbered)? {
            let mut values = BTreeMap::new();
            flatten("", stage, &mut values);
            let first = values.remove("from_generation");
            let after = first.and_then(|first| first.as_integer()?.checked_sub(1)?.try_into().ok());
            let after: u32 = after.ok_or_else(unnumbered)?;
            if previous.replace(after) >= Some(after) {
                return Err(out_of_order());
            }
            values.retain(|key, _| !held_keys.contains(&key.as_str()));
            self.add_stage(after, values)?;
        }
        self.check_changes()?;
        Ok(self)
    }

    /// Migrates a text with `[[changes]]`, which is written backwards: its top level, this config, is
    /// the last stage, and each entry says what one key was until some generation.
    pub(super) fn with_stored_changes(mut self, list: &Value) -> Result<Self> {
        let fix = "give each [[changes]] a `generation`, a `key`, and as `before` the key's value \
                   until then";
        let changes = list.clone().try_into();
        self.changes =
            changes.map_err(|cause: toml::de::Error| config_error(cause.message(), fix))?;
        let known = self.settings();
        for Change { key, before, .. } in &self.changes {
            let has_old_value = known.contains_key(key) && before.is_some();
            if !has_old_value && !key.starts_with("custom.") {
                let problem = format!("`{}` cannot be undone", excerpt(key));
                return Err(config_error(problem, fix));
            }
        }
        self.restaged()
    }

    /// Checks the changes, and makes them again from the start. They then have the order and
    /// spelling of written stages.
    pub(crate) fn restaged(&self) -> Result<Self> {
        self.check_changes()?;
        let mut config = self.as_of(0)?;
        for (generation, values) in self.later_stages() {
            config.add_stage(generation, values)?;
        }
        Ok(config)
    }

    /// Sets these keys for all that comes after `generation`.
    fn add_stage(&mut self, generation: u32, values: BTreeMap<String, Value>) -> Result<()> {
        for (key, value) in values {
            let before = self.set(&key, &value)?;
            self.changes.push(Change {
                generation,
                key,
                before,
            });
        }
        Ok(())
    }

    /// The keys that each later stage sets, with the last generation before that stage.
    fn later_stages(&self) -> Vec<(u32, BTreeMap<String, Value>)> {
        let mut stages = Vec::new();
        for changes in self.changes.chunk_by(|a, b| a.generation == b.generation) {
            let mut values = BTreeMap::new();
            for change in changes {
                values.insert(change.key.clone(), self.value_after(change));
            }
            stages.push((changes[0].generation, values));
        }
        stages
    }

    /// The value that a change's key has in the stage that follows it.
    fn value_after(&self, change: &Change) -> Value {
        let is_next =
            |next: &&Change| next.key == change.key && next.generation > change.generation;
        match self.changes.iter().find(is_next) {
            Some(next) => next.old_value(),
            None => self.settings().remove(&change.key).unwrap_or(UNSET.into()),
        }
    }
}

/// Adds the values of a table and of the tables in it, by dotted key.
fn flatten(prefix: &str, table: &Value, values: &mut BTreeMap<String, Value>) {
    for (name, value) in table.as_table().into_iter().flatten() {
        let key = format!("{prefix}{}", normal_key(name));
        if value.is_table() {
            flatten(&format!("{key}."), value, values);
        } else {
            values.insert(key, value.clone());
        }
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
            let first = u64::from(after) + 1;
            writeln!(f, "\n[[stages]]\nfrom_generation = {first}")?;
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
        let problem = "this cannot change during a run";
        return Err(key_error(&excerpt(key), problem, fix));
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
    let fix = "put the earliest first";
    config_error("they are not in order of generation", fix)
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
    fn a_new_seed_holds_in_every_stage() {
        let config = Config::parse("stages = [{ from_generation = 3, seed = 9 }]").unwrap();
        assert_eq!(Ok(config.with_seed(4)), Config::parse("seed = 4"));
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
