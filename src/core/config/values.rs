//! A config's values by dotted key: the form in which files and flags change it, and in which
//! networks, strategies and operators read it.
//!
//! Each read is noted, so that the user can be warned of a setting which nothing reads.

use super::{
    schema::{Config, Network},
    table::{config_error, key_error, last_part, misfit, replace},
};
use crate::{Error, Result, core::error::excerpt};
use std::{cell::RefCell, collections::BTreeMap};
use toml::{Table, Value};

/// The value of a `[custom]` key that has none.
pub(super) const UNSET: &str = "unset";
/// A known key that takes more slips than this to reach is no likely meaning.
const MOST_SLIPS: usize = 4;

impl Config {
    /// Every value of the latest stage, by its dotted key.
    pub(crate) fn settings(&self) -> BTreeMap<String, Value> {
        let mut values = BTreeMap::new();
        self.visit(&mut |key, value| _ = values.insert(key.to_owned(), value));
        for (name, &number) in &self.custom {
            values.insert(format!("custom.{name}"), number.into());
        }
        values
    }

    /// Sets a key in the latest stage, and returns the value that it had. Limits are not checked.
    pub(super) fn set(&mut self, key: &str, value: &Value) -> Result<Option<Value>> {
        if let Some(name) = key.strip_prefix("custom.") {
            let old = self.custom.remove(name).map(Value::Float);
            if value.as_str() != Some(UNSET) {
                replace(self.custom.entry(name.to_owned()).or_default(), key, value)?;
            }
            return Ok(old);
        }
        if let Some(old) = self.replace(key, value) {
            return old.map(Some);
        }

        // What is no key may still be the heading of a table, with nothing under it.
        let mut keys: Vec<String> = self.settings().into_keys().collect();
        let unknown = unknown_key(&excerpt(key), &keys);
        keys.retain(|known| known.starts_with(&format!("{key}.")));
        if keys.is_empty() && key != "custom" {
            return Err(unknown);
        }
        if value.as_table().is_some_and(Table::is_empty) {
            return Ok(None);
        }
        let fix = format!("`{key}` is a table; set one of {}", keys.join(", "));
        Err(misfit(key, value, &fix))
    }
}

/// A value as it is written after `KEY=`.
pub(crate) fn value_in_words(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), str::to_owned)
}

fn unknown_key(key: &str, keys: &[String]) -> Error {
    let listing = "`evoku train --dry-run` lists every key";
    let fix = match (flag_for(last_part(key)), nearest_key(key, keys)) {
        (Some(flag), _) => format!("this is a flag and no key: use `{flag}`"),
        (None, Some(nearest)) => format!("did you mean `{nearest}`? {listing}"),
        (None, None) => listing.to_owned(),
    };
    config_error(format!("unknown key `{key}`"), fix)
}

fn nearest_key<'a>(key: &str, keys: &'a [String]) -> Option<&'a str> {
    let keys = keys.iter().map(String::as_str);
    let tables = keys.clone().filter_map(|key| key.split('.').next());
    // The right name under the wrong heading counts as two slips.
    let distance = |known: &&str| {
        let whole = strsim::damerau_levenshtein(known, key);
        let name_alone = strsim::damerau_levenshtein(last_part(known), last_part(key));
        (whole.min(2 * name_alone + 2), whole)
    };
    let known = keys.chain(tables).chain(["custom", "stages"]);
    let nearest = known.min_by_key(distance)?;
    (distance(&nearest).0 <= MOST_SLIPS).then_some(nearest)
}

/// The flag that does what a key of this name would. These say how a run is carried out, which
/// changes none of its genes, and so a config has no place for them.
fn flag_for(name: &str) -> Option<&'static str> {
    Some(match name {
        "threads" | "thread" | "num_threads" | "jobs" | "workers" | "cores" | "cpus" => {
            "--threads N"
        }
        "out" | "output" => "--out DIR",
        "seeds" => "--seeds 1..5",
        "watch" => "--watch",
        "json" => "--json",
        "dry_run" => "--dry-run",
        _ => return None,
    })
}

/// Reads a typed field of the config and notes its key, as in `read!(parameters, mutation.rate)`.
macro_rules! read {
    ($parameters:expr, $table:ident.$key:ident) => {
        $parameters
            .noting(concat!(stringify!($table), ".", stringify!($key)))
            .$table
            .$key
    };
}
pub(crate) use read;

/// The values of a config, by dotted keys such as `mutation.rate`.
///
/// ```
/// let mut registry = evoku::Registry::built_in();
/// registry.add_strategy("mine", |parameters, _operators| {
///     assert_eq!(parameters.count("population.size")?, 6);
///     Err(parameters.number("custom.smoothing").unwrap_err())
/// });
/// let config = registry.parse_config("strategy.kind = 'mine'\npopulation.size = 6")?;
/// let error = registry.strategy(&config).err().unwrap();
/// assert!(error.to_string().starts_with("custom.smoothing: this key is needed"));
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Parameters {
    config: Config,
    /// The same by key, for code that is not evoku's own.
    values: BTreeMap<String, Value>,
    key_use: RefCell<KeyUse>,
}

/// What has been made of a config's keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyUse {
    pub read: Vec<String>,
    /// The key and the value in effect of each whole number that may have been rounded.
    pub rounded: Vec<(String, usize)>,
}

impl KeyUse {
    pub(crate) fn was_read(&self, key: &str) -> bool {
        self.read.iter().any(|read| read == key)
    }
}

impl Network {
    /// The keys from which a network is built. A genome holds these and no others, so that it can
    /// be played without its run.
    pub(crate) fn parameters(&self) -> Parameters {
        let mut parameters = Parameters::of(&Config {
            network: self.clone(),
            ..Config::default()
        });
        let values = &mut parameters.values;
        values.retain(|key, _| key.starts_with("network."));
        parameters
    }
}

impl Parameters {
    pub(crate) fn of(config: &Config) -> Self {
        Self {
            config: config.clone(),
            values: config.settings(),
            key_use: RefCell::default(),
        }
    }

    /// A config's values, with the facts about its network that a strategy may need.
    pub(crate) fn for_strategy(config: &Config, genes: usize, genes_per_neuron: usize) -> Self {
        let mut parameters = Self::of(config);
        let mut add =
            |key: &str, count| parameters.values.insert(key.into(), Value::Integer(count));
        add("network.genes", genes as i64);
        add("network.genes_per_neuron", genes_per_neuron as i64);
        parameters
    }

    /// The config, of which this key is about to be read.
    pub(crate) fn noting(&self, key: &str) -> &Config {
        self.key_use.borrow_mut().read.push(key.to_owned());
        &self.config
    }

    /// States that a whole number acts as `used`, so that the user is told if they differ.
    pub(crate) fn note_rounding(&self, key: &str, used: usize) {
        let rounded = &mut self.key_use.borrow_mut().rounded;
        rounded.push((key.to_owned(), used));
    }

    pub(crate) fn key_use(&self) -> KeyUse {
        self.key_use.borrow().clone()
    }

    /// A number, whole or not.
    pub fn number(&self, key: &str) -> Result<f64> {
        self.get(key, "a number", |value| value.clone().try_into().ok())
    }

    /// A whole number that is not negative.
    pub fn count(&self, key: &str) -> Result<usize> {
        self.get(key, "a whole number", |value| value.clone().try_into().ok())
    }

    /// `true` or `false`.
    pub fn flag(&self, key: &str) -> Result<bool> {
        self.get(key, "true or false", Value::as_bool)
    }

    /// A text.
    pub fn text(&self, key: &str) -> Result<&str> {
        self.get(key, "a text in quotes", Value::as_str)
    }

    fn get<'a, T>(&'a self, key: &str, form: &str, cast: fn(&'a Value) -> Option<T>) -> Result<T> {
        self.noting(key);
        let Some(value) = self.values.get(key) else {
            let problem = "this key is needed but not set";
            return Err(key_error(key, problem, "add it to the config"));
        };
        cast(value).ok_or_else(|| misfit(key, value, &format!("write {form}")))
    }
}
