//! Lays settings over the defaults, one at a time, so that a fault is traced to its line.

use super::{
    Config, GameKind, embedded,
    layer::{self, Setting},
    named,
};
use crate::{
    Error, ErrorKind, Result,
    core::{error::excerpt, text::read_text},
};
use std::path::Path;
use toml::{Table, Value};

const SIZE_LIMIT: u64 = 1 << 20;

impl Config {
    /// Reads TOML text. Keys that it leaves out take their game's defaults.
    pub fn parse(text: &str) -> Result<Self> {
        ConfigBuilder::from_text(text, None)?.resolve()
    }

    /// Reads a TOML file or, if there is no such file, the embedded config of that name.
    pub fn load(path_or_name: impl AsRef<Path>) -> Result<Self> {
        ConfigBuilder::open(path_or_name.as_ref())?.resolve()
    }

    /// This config with one key changed, written as `population.size=64`.
    pub fn with(&self, assignment: &str) -> Result<Self> {
        let mut draft = ConfigBuilder::from_text(&self.to_string(), None)?;
        draft.set(assignment, "the change")?;
        draft.resolve()
    }
}

/// Settings as the user wrote them; later ones win.
#[derive(Clone, Debug, Default)]
pub(crate) struct ConfigBuilder(Vec<Setting>);

impl ConfigBuilder {
    pub(crate) fn from_text(text: &str, file: Option<&str>) -> Result<Self> {
        layer::read_text(text, file).map(Self)
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        match embedded::find(&name) {
            // A run folder may well be called `quick` too.
            Some(text) if !path.is_file() => Self::from_text(text, Some(&name)),
            None if !path.exists() => {
                let names: Vec<_> = embedded::CONFIGS.iter().map(|(name, _)| *name).collect();
                Err(Error::new(
                    ErrorKind::Unreadable,
                    "there is no such file or embedded config",
                )
                .in_file(path)
                .fix(format!("name a TOML file or one of: {}", names.join(", "))))
            }
            _ => Self::from_text(&read_text(path, SIZE_LIMIT)?, Some(&name)),
        }
    }

    pub(crate) fn set(&mut self, assignment: &str, flag: &str) -> Result<()> {
        self.0.push(layer::read_assignment(assignment, flag)?);
        Ok(())
    }

    pub(crate) fn resolve(&self) -> Result<Config> {
        let game = self
            .last("game")
            .and_then(|setting| named::<GameKind>(setting.value.as_str()?).ok());
        let defaults = |name: &str| embedded::find(name).unwrap_or_default();
        let mut table: Table = defaults("default")
            .parse()
            .map_err(|error: toml::de::Error| problem(error.message()))?;
        for setting in layer::read_text(defaults(&game.unwrap_or_default().to_string()), None)?
            .iter()
            .chain(&self.0)
        {
            apply(&mut table, setting).map_err(|error| setting.blame(error))?;
        }
        let config: Config = table
            .try_into()
            .map_err(|error: toml::de::Error| problem(error.message()))?;
        config.check_limits().map_err(|error| self.blame(error))?;
        Ok(config)
    }

    /// Points an error about a key at the line or flag that set it.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match error.place().and_then(|key| self.last(key)) {
            Some(setting) => setting.blame(error),
            None => match self.0.first().and_then(|setting| setting.file.as_ref()) {
                Some(file) if error.kind() == ErrorKind::Config => error.in_file(file),
                _ => error,
            },
        }
    }

    fn last(&self, key: &str) -> Option<&Setting> {
        self.0.iter().rfind(|setting| setting.key == key)
    }
}

fn problem(text: impl Into<String>) -> Error {
    Error::new(ErrorKind::Config, text)
}

fn apply(table: &mut Table, Setting { key, value, .. }: &Setting) -> Result<()> {
    let slot = match key.split_once('.') {
        Some((outer, inner)) => table.get_mut(outer).and_then(|outer| outer.get_mut(inner)),
        None => table.get_mut(key),
    };
    let Some(slot) = slot else {
        return Err(unknown_key(table, key));
    };
    let wanted = |what: String| {
        problem(format!("{} does not fit here", excerpt(&value.to_string())))
            .at(key)
            .fix(what)
    };
    *slot = match (&*slot, value) {
        (Value::Table(_), Value::Table(_)) => return Ok(()),
        (Value::Table(keys), _) => {
            let keys: Vec<_> = keys.keys().map(|inner| format!("{key}.{inner}")).collect();
            return Err(wanted(format!(
                "`{key}` is a table; set one of {}",
                keys.join(", ")
            )));
        }
        (Value::Float(_), &Value::Integer(whole)) => Value::Float(whole as f64),
        (Value::Array(_), Value::String(_)) => Value::Array(vec![value.clone()]),
        // Only the measured opponent can be a path, whose case matters.
        (Value::String(_), Value::String(name)) if key != "measure.opponent" => {
            name.to_lowercase().replace('_', "-").into()
        }
        (old, _) if old.same_type(value) => value.clone(),
        (old, _) => return Err(wanted(format!("write {}, such as {old}", describe(old)))),
    };
    table
        .clone()
        .try_into::<Config>()
        .map(drop)
        .map_err(|error| {
            wanted(match (value, error.message().rsplit_once(", expected ")) {
                (Value::String(_), Some((_, choices))) => format!("write {choices}"),
                (&Value::Integer(whole), _) if whole < 0 => {
                    "write a number that is not negative".to_owned()
                }
                (Value::Integer(_), _) => {
                    "write a smaller number; docs/config.md lists the limits".to_owned()
                }
                _ => "write a list of texts in quotes".to_owned(),
            })
        })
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

fn unknown_key(table: &Table, key: &str) -> Error {
    let known = table.iter().flat_map(|(outer, value)| {
        let inner = value
            .as_table()
            .into_iter()
            .flat_map(Table::keys)
            .map(move |inner| format!("{outer}.{inner}"));
        inner.chain([outer.clone()])
    });
    let key = excerpt(key);
    let last_part = |key: &str| key.rsplit('.').next().unwrap_or(key).to_owned();
    // A key under the wrong heading is as near as one with a single slip.
    let distance = |known: &String| {
        let whole = strsim::damerau_levenshtein(known, &key);
        (
            whole.min(2 * strsim::damerau_levenshtein(&last_part(known), &last_part(&key)) + 2),
            whole,
        )
    };
    let nearest = known.min_by_key(distance).unwrap_or_default();
    problem(format!("unknown key `{key}`")).fix(format!(
        "did you mean `{nearest}`? `evoku train --dry-run` lists every key"
    ))
}
