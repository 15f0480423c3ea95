//! Lays settings over the defaults, and traces a fault to the line or flag that caused it.

use super::{
    layer::{self, Setting, last_part},
    names::expected_names,
    schema::{CONFIG_FORMAT, Config},
    unknown_key::unknown_key,
    version_1,
};
use crate::{
    Error, ErrorKind, Result,
    core::{error::excerpt, parameters::normal_name, text::read_text},
};
use std::path::Path;
use toml::{Table, Value};

const SIZE_LIMIT: u64 = 1 << 20;
/// Keys that end so hold a name, whose letter case does not matter. Other texts may be paths.
const NAME_KEYS: [&str; 5] = ["game", "kind", "rule", "format", "candidate"];
/// The place of every setting that was adopted.
const ANCESTOR: &str = "the genome that the run starts from";

/// Where a key's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The game's defaults, or the genome that the run starts from.
    Default,
    /// A config that comes with evoku.
    Embedded,
    /// A resolved config, which lists every key whether or not its run uses it.
    Resolved,
    /// Any other config.
    Text,
    Flag,
}

/// Settings as the user wrote them; later ones win.
#[derive(Clone, Debug, Default)]
pub(crate) struct ConfigBuilder {
    settings: Vec<Setting>,
    /// How many of them came from the text. The rest came from flags.
    from_text: usize,
    is_embedded: bool,
}

impl ConfigBuilder {
    pub(crate) fn from_text(text: &str, file: Option<&str>) -> Result<Self> {
        let settings = layer::read_text(text, file)?;
        Ok(Self {
            from_text: settings.len(),
            settings,
            is_embedded: false,
        })
    }

    /// The settings of a config that comes with evoku.
    pub(crate) fn embedded(text: &str, name: &str) -> Result<Self> {
        Ok(Self {
            is_embedded: true,
            ..Self::from_text(text, Some(name))?
        })
    }

    pub(crate) fn from_file(path: &Path) -> Result<Self> {
        Self::from_text(&read_text(path, SIZE_LIMIT)?, Some(&path.to_string_lossy()))
    }

    /// Adds `KEY=VALUE`, given with `flag`.
    pub(crate) fn set(&mut self, assignment: &str, flag: &str) -> Result<()> {
        self.settings
            .push(layer::read_assignment(assignment, flag)?);
        Ok(())
    }

    /// Gives a key the value that the run's ancestor has, unless it is set already.
    pub(crate) fn adopt(&mut self, key: &str, value: Value) {
        if self.last(key).is_none() {
            self.settings.push(Setting {
                key: key.to_owned(),
                value,
                file: None,
                place: ANCESTOR.to_owned(),
            });
        }
    }

    /// The first name in `population.start_from`, or else the player to tune, if there is one.
    pub(crate) fn first_ancestor(&self) -> Option<&str> {
        let first_name = |key| match &self.last(key)?.value {
            Value::Array(names) => names.first()?.as_str(),
            name => name.as_str().filter(|name| !name.is_empty()),
        };
        first_name("population.start_from").or_else(|| first_name("tuning.player"))
    }

    /// A flag that sets `generations` lifts the text's budget of games, which would override it.
    pub(crate) fn prefer_given_generations(&mut self) -> Result<()> {
        if self.has_flag_for("generations") && !self.has_flag_for("stop.games") {
            self.set("stop.games=0", "--generations")?;
        }
        Ok(())
    }

    /// Whether a flag sets this key.
    pub(crate) fn has_flag_for(&self, key: &str) -> bool {
        let flags = &self.settings[self.from_text..];
        flags.iter().any(|flag| flag.key == key)
    }

    pub(crate) fn origin(&self, key: &str) -> Origin {
        match self.settings.iter().rposition(|setting| setting.key == key) {
            None => Origin::Default,
            Some(index) if self.settings[index].place == ANCESTOR => Origin::Default,
            Some(index) if index >= self.from_text => Origin::Flag,
            Some(_) if self.is_embedded => Origin::Embedded,
            Some(_) if self.is_resolved() => Origin::Resolved,
            Some(_) => Origin::Text,
        }
    }

    /// The value that the settings give a key, if they do.
    pub(crate) fn value(&self, key: &str) -> Option<&Value> {
        Some(&self.last(key)?.value)
    }

    /// The game that the settings name, if they do.
    pub(crate) fn game(&self) -> Option<&str> {
        self.last("game")?.value.as_str()
    }

    /// The config, with the keys that are left out taken from `game_defaults`, of which later ones
    /// win. Names are not checked here, since only a registry knows them.
    pub(crate) fn build(&self, game_defaults: &[&str]) -> Result<Config> {
        self.check_format()?;
        let mut defaults = Vec::new();
        if !self.is_resolved() {
            for text in game_defaults {
                defaults.extend(layer::read_text(text, Some("the game's defaults"))?);
            }
        }

        let mut table =
            Table::try_from(Config::default()).map_err(|cause| problem(cause.to_string()))?;
        table.insert("custom".to_owned(), Table::new().into());
        table.insert("changes".to_owned(), Value::Array(Vec::new()));
        if let Some(Value::Table(tuning)) = table.get_mut("tuning") {
            tuning.insert("parameters".to_owned(), Value::Array(Vec::new()));
        }
        for setting in defaults.iter().chain(&self.settings) {
            apply(&mut table, setting).map_err(|error| setting.locate(error))?;
        }
        let mut config = deserialize(table).map_err(|error| self.locate(error))?;
        if config.learning.rate == 0.0 && self.is_rate_set_alone() {
            config.learning.final_rate = 0.0;
        }
        config.check().map_err(|error| self.locate(error))?;
        config.check_changes().map_err(|error| self.locate(error))?;

        if config.format == 1 || self.is_resolved() && self.last("format").is_none() {
            let flags = &self.settings[self.from_text..];
            version_1::migrate(&mut config, |key| !flags.iter().any(|flag| flag.key == key));
        }
        Ok(config)
    }

    /// Points an error about a key at the line or flag that set it.
    pub(crate) fn locate(&self, error: Error) -> Error {
        if let Some(setting) = error.place().and_then(|key| self.last(key)) {
            return setting.locate(error);
        }
        match self
            .settings
            .first()
            .and_then(|setting| setting.file.as_ref())
        {
            Some(file) if error.kind() == ErrorKind::Config => error.in_file(file),
            _ => error,
        }
    }

    /// Whether the text is a resolved config, which must mean what it meant when it was written.
    pub(crate) fn is_resolved(&self) -> bool {
        let text = &self.settings[..self.from_text];
        version_1::KEYS
            .iter()
            .all(|key| text.iter().any(|setting| setting.key == *key))
    }

    /// Whether `learning.rate` is set without a `final_rate` beside it. A rate of 0 then means no
    /// learning, and must not rise to a last value that was meant for another first one.
    fn is_rate_set_alone(&self) -> bool {
        let [first, last] = ["learning.rate", "learning.final_rate"].map(|key| self.origin(key));
        first != last && last != Origin::Flag
    }

    /// A later format is named before its keys are refused as unknown.
    fn check_format(&self) -> Result<()> {
        match self
            .last("format")
            .and_then(|setting| setting.value.as_integer())
        {
            Some(format) if format > CONFIG_FORMAT.into() => {
                let problem =
                    format!("{format} is newer than this release reads ({CONFIG_FORMAT})");
                let error = Error::new(ErrorKind::Newer, problem)
                    .at("format")
                    .fix("upgrade evoku");
                Err(self.locate(error))
            }
            _ => Ok(()),
        }
    }

    fn last(&self, key: &str) -> Option<&Setting> {
        self.settings.iter().rfind(|setting| setting.key == key)
    }
}

fn problem(text: impl Into<String>) -> Error {
    Error::new(ErrorKind::Config, text)
}

fn misfit(key: &str, value: &Value, fix: String) -> Error {
    problem(format!("{} does not fit here", excerpt(&value.to_string())))
        .at(key)
        .fix(fix)
}

fn value_at<'a>(table: &'a mut Table, key: &str) -> Option<&'a mut Value> {
    match key.split_once('.') {
        Some(("custom", name)) => {
            let custom = table.get_mut("custom")?.as_table_mut()?;
            Some(custom.entry(name).or_insert(Value::Float(0.5)))
        }
        Some((outer, inner)) => table.get_mut(outer)?.get_mut(inner),
        None => table.get_mut(key),
    }
}

/// Puts a setting in the table, whose present value shows the type that the key takes.
fn apply(table: &mut Table, setting: &Setting) -> Result<()> {
    let Setting { key, value, .. } = setting;
    let Some(slot) = value_at(table, key) else {
        return Err(unknown_key(table, key));
    };
    *slot = match (&*slot, value) {
        (Value::Table(_), Value::Table(_)) => return Ok(()),
        (Value::Table(inner), _) => {
            let keys: Vec<String> = inner.keys().map(|name| format!("{key}.{name}")).collect();
            let fix = format!("`{key}` is a table; set one of {}", keys.join(", "));
            return Err(misfit(key, value, fix));
        }
        (Value::Float(_), &Value::Integer(whole)) => Value::Float(whole as f64),
        (Value::Array(_), Value::String(_)) => Value::Array(vec![value.clone()]),
        (Value::String(_), Value::String(name)) if NAME_KEYS.contains(&last_part(key)) => {
            normal_name(name).into()
        }
        (old, _) if old.same_type(value) => value.clone(),
        (old, _) => {
            return Err(misfit(
                key,
                value,
                format!("write {}, such as {old}", describe(old)),
            ));
        }
    };
    Ok(())
}

/// The table as a config. Its values have the right TOML types, but a number may still not fit its
/// field, or a name be unknown.
fn deserialize(mut table: Table) -> Result<Config> {
    let failure = match serde_path_to_error::deserialize(table.clone()) {
        Ok(config) => return Ok(config),
        Err(failure) => failure,
    };
    let path = failure.path().to_string();
    // An item of a list is at `key[2]`.
    let key = path.split('[').next().unwrap_or_default();
    if key == "changes" {
        return Err(problem(failure.inner().message())
            .at(key)
            .fix("give each [[changes]] a `generation`, a `key` and a `before`"));
    }
    if key == "tuning.parameters" {
        return Err(problem(failure.inner().message())
            .at(key)
            .fix("give each [[tuning.parameters]] a `name`, a `start`, a `min` and a `max`"));
    }
    let Some(value) = value_at(&mut table, key) else {
        return Err(problem(failure.inner().message()));
    };
    let fix = match value {
        Value::String(_) => format!("write {}", expected_names(failure.inner())),
        Value::Integer(..0) => "write a number that is not negative".to_owned(),
        Value::Integer(_) => "write a smaller number; docs/config.md lists the limits".to_owned(),
        _ => "write a list of texts in quotes".to_owned(),
    };
    Err(misfit(key, value, fix))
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
