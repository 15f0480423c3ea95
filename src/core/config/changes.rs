//! Settings that change in the course of a run.
//!
//! A config's keys hold their last values, and each entry of `[[changes]]` says what one of them
//! was up to some generation. So one file describes the whole run, and training it again makes the
//! same changes at the same generations.

use super::schema::{Change, Config};
use crate::{Error, ErrorKind, Result, core::error::excerpt};
use std::collections::{BTreeMap, BTreeSet};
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

impl Config {
    /// Every value by its dotted key. The changes are not among them.
    pub(crate) fn settings(&self) -> BTreeMap<String, Value> {
        let mut settings = BTreeMap::new();
        for (outer, value) in Table::try_from(self).unwrap_or_default() {
            match value {
                Value::Table(table) => {
                    let dotted = |(inner, value)| (format!("{outer}.{inner}"), value);
                    settings.extend(table.into_iter().map(dotted));
                }
                _ if outer == "changes" => {}
                value => _ = settings.insert(outer, value),
            }
        }
        settings
    }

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

    /// The config under which `generation` is played: the later changes are undone and left out.
    pub(crate) fn as_of(&self, generation: u32) -> Result<Self> {
        let made = self
            .changes
            .partition_point(|change| change.generation < generation);
        if made == self.changes.len() {
            return Ok(self.clone());
        }
        let mut config = self.clone();
        let later = config.changes.split_off(made);
        let mut table = Table::try_from(config).unwrap_or_default();
        for change in later.iter().rev() {
            undo(&mut table, change)?;
        }
        table.try_into().map_err(|cause: toml::de::Error| {
            bad_change(format!("a `before` does not fit: {}", cause.message()))
        })
    }

    /// Each config under which the run plays, in order.
    pub(crate) fn stages(&self) -> Result<Vec<Self>> {
        let mut ends: Vec<u32> = self.changes.iter().map(|one| one.generation).collect();
        ends.dedup();
        let earlier = ends.into_iter().map(|generation| self.as_of(generation));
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
        let mut old_values = played.settings();
        let mut changes = played.changes.clone();
        for key in played.differing_keys(&wanted) {
            changes.push(Change {
                generation,
                before: old_values.remove(&key),
                key,
            });
        }
        let config = Self { changes, ..wanted };
        config.check_changes()?;
        Ok(config)
    }

    /// Each change's generation, and the change in words, as in `mutation.sigma 0.4 to 0.2`.
    pub(crate) fn describe_changes(&self) -> Vec<(u32, String)> {
        let in_words = |value: Option<&Value>| value.map_or("unset".to_owned(), value_in_words);
        let last_values = self.settings();
        let describe = |(index, change): (usize, &Change)| {
            let mut later = self.changes[index + 1..].iter();
            let after = match later.find(|next| next.key == change.key) {
                Some(next) => in_words(next.before.as_ref()),
                None => in_words(last_values.get(&change.key)),
            };
            let before = in_words(change.before.as_ref());
            let words = format!("{} {before} to {after}", change.key);
            (change.generation, words)
        };
        self.changes.iter().enumerate().map(describe).collect()
    }

    /// Checks the list of changes, and the config of each stage that it describes.
    pub(crate) fn check_changes(&self) -> Result<()> {
        if self.changes.is_empty() {
            return Ok(());
        }
        if self.changes.len() > MOST_CHANGES {
            let problem = format!("a run may have {MOST_CHANGES} changes, and no more");
            return Err(bad_change(problem).fix("start a new run from this one with --from"));
        }
        if !self.changes.is_sorted_by_key(|change| change.generation) {
            return Err(bad_change("they are not in order of generation"));
        }
        for change in &self.changes {
            check_changeable(&change.key).map_err(|error| error.under("changes"))?;
        }

        let stages = self.stages()?;
        for stage in &stages {
            stage.check().map_err(|error| error.under("changes"))?;
        }
        stages
            .windows(2)
            .try_for_each(|pair| check_learning_start(&pair[0], &pair[1]))
    }
}

/// A value as it is written after `KEY=`.
pub(crate) fn value_in_words(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), str::to_owned)
}

fn check_changeable(key: &str) -> Result<()> {
    let is_fixed = FIXED_KEYS.iter().any(|start| key.starts_with(start));
    if is_fixed || LENGTH_KEYS.contains(&key) {
        return Err(
            Error::new(ErrorKind::Config, "this cannot change during a run")
                .at(excerpt(key))
                .fix("start a new run; `evoku train --from RUN` keeps the genomes"),
        );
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
        return Err(Error::new(ErrorKind::Config, problem)
            .at("learning.start")
            .fix(format!("write at most {generation}")));
    }
    Ok(())
}

/// Gives a key the value that it had before a change. Only a `[custom]` key can have had none.
fn undo(config: &mut Table, change: &Change) -> Result<()> {
    let unknown = || bad_change(format!("`{}` cannot be undone", excerpt(&change.key)));
    if let Some(name) = change.key.strip_prefix("custom.") {
        let custom = config.entry("custom").or_insert(Table::new().into());
        let custom = custom.as_table_mut().ok_or_else(unknown)?;
        match &change.before {
            Some(before) => custom.insert(name.to_owned(), before.clone()),
            None => custom.remove(name),
        };
        return Ok(());
    }

    let slot = match change.key.split_once('.') {
        Some((outer, inner)) => config.get_mut(outer).and_then(|table| table.get_mut(inner)),
        None => config.get_mut(&change.key),
    };
    match (slot, &change.before) {
        (Some(slot), Some(before)) if !slot.is_table() && change.key != "changes" => {
            *slot = before.clone();
            Ok(())
        }
        _ => Err(unknown()),
    }
}

fn bad_change(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Config, problem).at("changes").fix(
        "give each [[changes]] a `generation`, a `key`, and as `before` the key's value until then",
    )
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
}
