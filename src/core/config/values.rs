//! A config as TOML values by dotted key: the form in which files and flags change it.

use super::{names::expected_names, names::normal_name, schema::Config, table::key_error};
use crate::{Error, ErrorKind, Result, core::error::excerpt};
use std::collections::BTreeMap;
use toml::{Table, Value};

/// The value of a `[custom]` key that has none.
pub(super) const UNSET: &str = "unset";
/// Keys that end so hold a name, whose letter case does not matter. Other texts may be paths.
const NAME_KEYS: [&str; 5] = ["game", "kind", "rule", "format", "candidate"];
/// A known key that takes more slips than this to reach is no likely meaning.
const MOST_SLIPS: usize = 4;

impl Config {
    /// Every value of the latest stage, by its dotted key.
    pub(crate) fn settings(&self) -> BTreeMap<String, Value> {
        let mut table = Table::try_from(self).unwrap_or_default();
        table.remove("changes");
        flatten(table)
    }
}

/// The values of a table and of the tables in it, by dotted key.
pub(super) fn flatten(table: Table) -> BTreeMap<String, Value> {
    let mut values = BTreeMap::new();
    for (outer, value) in table {
        if let Value::Table(inner) = value {
            let dotted = |(key, value)| (format!("{outer}.{key}"), value);
            values.extend(inner.into_iter().map(dotted));
        } else {
            values.insert(outer, value);
        }
    }
    values
}

/// A value as it is written after `KEY=`.
pub(crate) fn value_in_words(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), str::to_owned)
}

/// One stage of a config, while its keys are being set.
pub(super) struct Draft(BTreeMap<String, Value>);

impl Draft {
    pub(super) fn of(config: &Config) -> Self {
        let mut values = config.settings();
        let parameters = values.entry("tuning.parameters".to_owned());
        parameters.or_insert(Value::Array(Vec::new()));
        Self(values)
    }

    /// Sets a key, and returns the value that it had. That value shows the type that the key takes.
    pub(super) fn set(&mut self, key: &str, value: &Value) -> Result<Option<Value>> {
        let is_custom = key.starts_with("custom.");
        if is_custom && value.as_str() == Some(UNSET) {
            return Ok(self.0.remove(key));
        }
        let any_number = is_custom.then_some(Value::Float(0.5));
        let Some(old) = self.0.get(key).or(any_number.as_ref()) else {
            return self.check_heading(key, value).map(|()| None);
        };
        let new = match (old, value) {
            (Value::Float(_), &Value::Integer(whole)) => Value::Float(whole as f64),
            (Value::Array(_), Value::String(_)) => Value::Array(vec![value.clone()]),
            (Value::String(_), Value::String(name)) if NAME_KEYS.contains(&last_part(key)) => {
                normal_name(name).into()
            }
            _ if old.same_type(value) => value.clone(),
            _ => {
                let fix = format!("write {}, such as {old}", describe(old));
                return Err(misfit(key, value, fix));
            }
        };
        Ok(self.0.insert(key.to_owned(), new))
    }

    /// The config. Its values have the right TOML types, but a number may still not fit its field,
    /// or a name be unknown.
    pub(super) fn finish(&self) -> Result<Config> {
        let mut table = Table::new();
        for (key, value) in &self.0 {
            let Some((outer, inner)) = key.split_once('.') else {
                table.insert(key.clone(), value.clone());
                continue;
            };
            if let Value::Table(keys) = table.entry(outer).or_insert(Table::new().into()) {
                keys.insert(inner.to_owned(), value.clone());
            }
        }
        serde_path_to_error::deserialize(table).map_err(|failure| {
            let path = failure.path().to_string();
            // An item of a list is at `key[2]`.
            self.explain(path.split('[').next().unwrap_or_default(), failure.inner())
        })
    }

    fn explain(&self, key: &str, cause: &toml::de::Error) -> Error {
        let Some(value) = self.0.get(key).filter(|_| key != "tuning.parameters") else {
            let fix = "give each [[tuning.parameters]] a `name`, a `start`, a `min` and a `max`";
            return key_error(key, cause.message(), fix);
        };
        let fix = match value {
            Value::String(_) => &format!("write {}", expected_names(cause)),
            Value::Integer(..0) => "write a number that is not negative",
            Value::Integer(_) => "write a smaller number; docs/config.md lists the limits",
            _ => "write a list of texts in quotes",
        };
        misfit(key, value, fix.to_owned())
    }

    /// What is no key may still be the heading of a table, with nothing under it.
    fn check_heading(&self, name: &str, value: &Value) -> Result<()> {
        let prefix = format!("{name}.");
        let keys = self.0.keys().filter(|key| key.starts_with(&prefix));
        let keys: Vec<&str> = keys.map(String::as_str).collect();
        if keys.is_empty() && name != "custom" {
            return Err(self.unknown_key(&excerpt(name)));
        }
        if value.as_table().is_some_and(Table::is_empty) {
            return Ok(());
        }
        let fix = format!("`{name}` is a table; set one of {}", keys.join(", "));
        Err(misfit(name, value, fix))
    }

    fn unknown_key(&self, key: &str) -> Error {
        let listing = "`evoku train --dry-run` lists every key";
        let fix = match (flag_for(last_part(key)), self.nearest_key(key)) {
            (Some(flag), _) => format!("this is a flag and no key: use `{flag}`"),
            (None, Some(nearest)) => format!("did you mean `{nearest}`? {listing}"),
            (None, None) => listing.to_owned(),
        };
        Error::new(ErrorKind::Config, format!("unknown key `{key}`")).fix(fix)
    }

    fn nearest_key(&self, key: &str) -> Option<&str> {
        let keys = self.0.keys().map(String::as_str);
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

/// A key's name without its table's.
fn last_part(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

fn misfit(key: &str, value: &Value, fix: String) -> Error {
    let problem = format!("{} does not fit here", excerpt(&value.to_string()));
    key_error(key, problem, fix)
}

fn describe(value: &Value) -> &'static str {
    match value {
        Value::Integer(_) => "a whole number",
        Value::Float(_) => "a number",
        Value::Boolean(_) => "true or false",
        Value::Array(_) => "a list of texts in quotes",
        _ => "a text in quotes",
    }
}
