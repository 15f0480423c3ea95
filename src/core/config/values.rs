//! A config's values by dotted key: the form in which files and flags change it.

use super::{
    schema::Config,
    table::{config_error, last_part, misfit, replace},
};
use crate::{Error, Result, core::error::excerpt};
use std::collections::BTreeMap;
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
