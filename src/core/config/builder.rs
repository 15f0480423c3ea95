//! Lays a text and flags over the defaults, and traces a fault to the line or flag that caused it.

use super::{
    names::normal_key,
    schema::{CONFIG_FORMAT, Config},
    table::key_error,
    text::{SIZE_LIMIT, entries, line_at, update},
    version_1,
};
use crate::{
    Error, ErrorKind, Result,
    core::{error::excerpt, text::read_text},
};
use std::path::Path;
use toml::Value;
use toml_edit::DocumentMut;

/// No config has this many keys, and the first unknown one is all that gets reported.
const MOST_KEYS: usize = 1000;
/// The keys that list a run's stages: today's, and the one that stored configs may have.
const STAGE_KEYS: [&str; 2] = ["stages", "changes"];

/// Where a key's value comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Provenance {
    /// The game's defaults, or the genome that the run starts from.
    Default,
    /// A config that comes with evoku.
    Embedded,
    /// Any other config.
    Text,
    Flag,
}

#[derive(Clone)]
struct Setting {
    /// Dotted and in lower case.
    key: String,
    value: Value,
    provenance: Provenance,
    /// Such as `line 3`, or the flag that set it.
    place: String,
}

/// Settings as the user wrote them; later ones win.
#[derive(Clone, Default)]
pub(crate) struct ConfigBuilder {
    settings: Vec<Setting>,
    /// The name of the text, if it has one.
    file: Option<String>,
}

impl ConfigBuilder {
    pub(crate) fn from_text(text: &str, file: Option<&str>) -> Result<Self> {
        let mut builder = Self {
            settings: Vec::new(),
            file: file.map(str::to_owned),
        };
        let read = builder.read(text.trim_start_matches('\u{feff}'));
        read.map_err(|error| builder.in_file(error))?;
        Ok(builder)
    }

    /// The settings of a config that comes with evoku.
    pub(crate) fn embedded(text: &str, name: &str) -> Result<Self> {
        let mut builder = Self::from_text(text, Some(name))?;
        for setting in &mut builder.settings {
            setting.provenance = Provenance::Embedded;
        }
        Ok(builder)
    }

    pub(crate) fn from_file(path: &Path) -> Result<Self> {
        Self::from_text(&read_text(path, SIZE_LIMIT)?, Some(&path.to_string_lossy()))
    }

    /// Adds `KEY=VALUE`, given with `flag`. A value that is not TOML is text, so a shell needs no
    /// inner quotes.
    pub(crate) fn set(&mut self, assignment: &str, flag: &str) -> Result<()> {
        let Some((key, value)) = assignment.split_once('=') else {
            let problem = format!("`{}` has no value", excerpt(assignment));
            let fix = "write KEY=VALUE, as in population.size=64";
            return Err(key_error(flag, problem, fix));
        };
        let value = value.trim().parse().unwrap_or_else(|_| value.trim().into());
        self.push(key, value, Provenance::Flag, flag);
        Ok(())
    }

    /// Gives a key the value that the run's ancestor has, unless it is set already.
    pub(crate) fn adopt(&mut self, key: &str, value: Value) {
        if self.last(key).is_none() {
            let place = "the genome that the run starts from";
            self.push(key, value, Provenance::Default, place);
        }
    }

    /// The first name in `population.start_from`, or else the player to tune, if there is one.
    pub(crate) fn first_ancestor(&self) -> Option<&str> {
        let first_name = |key| match self.value(key)? {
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

    pub(crate) fn has_flag_for(&self, key: &str) -> bool {
        self.provenance(key) == Provenance::Flag
    }

    pub(crate) fn provenance(&self, key: &str) -> Provenance {
        let setting = self.last(key);
        setting.map_or(Provenance::Default, |setting| setting.provenance)
    }

    /// The value that the settings give a key, if they do.
    pub(crate) fn value(&self, key: &str) -> Option<&Value> {
        Some(&self.last(key)?.value)
    }

    /// The game that the settings name, if they do.
    pub(crate) fn game(&self) -> Option<&str> {
        self.value("game")?.as_str()
    }

    /// Whether the text is a resolved config, which must mean what it meant when it was written.
    pub(crate) fn is_resolved(&self) -> bool {
        let text = self.settings.iter().filter(|setting| setting.is_in_text());
        let is_in_text = |key| text.clone().any(|setting| setting.key == key);
        version_1::KEYS.into_iter().all(is_in_text)
    }

    /// The config, with the keys that are left out taken from `game_defaults`, of which later ones
    /// win. Names are not checked here, since only a registry knows them.
    pub(crate) fn build(&self, game_defaults: &[&str]) -> Result<Config> {
        // A later format is named before its keys are refused as unknown.
        let format = self.value("format").and_then(Value::as_integer);
        if let Some(format) = format.filter(|&format| format > CONFIG_FORMAT.into()) {
            let problem = format!("{format} is newer than this release reads ({CONFIG_FORMAT})");
            let error = key_error("format", problem, "upgrade evoku");
            return Err(self.locate(error.of_kind(ErrorKind::Newer)));
        }

        let mut config = Config::default();
        for text in game_defaults.iter().filter(|_| !self.is_resolved()) {
            Self::from_text(text, Some("the game's defaults"))?.lay_over(&mut config)?;
        }
        self.lay_over(&mut config)?;
        self.finish(config).map_err(|error| self.locate(error))
    }

    /// Sets the keys of the config's top level.
    fn lay_over(&self, config: &mut Config) -> Result<()> {
        for setting in &self.settings {
            if !STAGE_KEYS.contains(&setting.key.as_str()) {
                let set = config.set(&setting.key, &setting.value);
                set.map_err(|error| self.blame(setting, error))?;
            }
        }
        Ok(())
    }

    /// Points an error about a key at the line or flag that set it.
    pub(crate) fn locate(&self, error: Error) -> Error {
        let has_text = self.settings.iter().any(Setting::is_in_text);
        match error.place().and_then(|key| self.last(key)) {
            Some(setting) => self.blame(setting, error),
            None if error.kind() == ErrorKind::Config && has_text => self.in_file(error),
            None => error,
        }
    }

    /// Checks the top level of a config, and adds its stages.
    fn finish(&self, mut config: Config) -> Result<Config> {
        // A flag holds for the whole run, unless the stages were given after it.
        let settings = self.settings.iter().rev();
        let later = settings.take_while(|setting| setting.key != "stages");
        let flags = later.filter(|setting| setting.provenance == Provenance::Flag);
        let mut held_keys: Vec<&str> = flags.map(|flag| flag.key.as_str()).collect();

        // A rate of 0 without a `final_rate` beside it means no learning. It must not rise to a last
        // value that was meant for another first one.
        let last_rate = self.provenance("learning.final_rate");
        let is_alone =
            last_rate != Provenance::Flag && last_rate != self.provenance("learning.rate");
        if config.learning.rate == 0.0 && is_alone {
            config.learning.final_rate = 0.0;
            if held_keys.contains(&"learning.rate") {
                held_keys.push("learning.final_rate");
            }
        }
        config.check()?;
        if config.format == 1 || self.is_resolved() && self.value("format").is_none() {
            version_1::migrate(&mut config, |key| !self.has_flag_for(key));
        }

        let (key, staged) = match STAGE_KEYS.map(|key| self.value(key)) {
            [None, None] => return Ok(config),
            [Some(list), None] => ("stages", config.with_written_stages(list, &held_keys)),
            [None, Some(list)] => ("changes", config.with_stored_changes(list)),
            [Some(_), Some(_)] => {
                let problem = "this is the earlier form of `stages`, which are set too";
                return Err(key_error("changes", problem, "use `stages` alone"));
            }
        };
        staged.map_err(|error| error.under(key))
    }

    /// Adds the settings of a TOML text, in the order of its lines.
    fn read(&mut self, text: &str) -> Result<()> {
        for (offset, key, value) in entries(text, true)?.into_iter().take(MOST_KEYS) {
            let (key, line) = (normal_key(&key), line_at(text, offset));
            // TOML itself refuses a repeated key, unless the two differ in letter case.
            if let Some(earlier) = self.last(&key) {
                let problem = format!("`{}` is already set on {}", excerpt(&key), earlier.place);
                return Err(key_error(&line, problem, "remove one of the two"));
            }
            self.push(&key, value, Provenance::Text, &line);
        }
        Ok(())
    }

    fn push(&mut self, key: &str, value: Value, provenance: Provenance, place: &str) {
        self.settings.push(Setting {
            key: normal_key(key),
            value,
            provenance,
            place: place.to_owned(),
        });
    }

    fn last(&self, key: &str) -> Option<&Setting> {
        self.settings.iter().rfind(|setting| setting.key == key)
    }

    fn blame(&self, setting: &Setting, error: Error) -> Error {
        if setting.is_in_text() {
            self.in_file(error.at(&setting.place))
        } else {
            error.at(&setting.place)
        }
    }

    fn in_file(&self, error: Error) -> Error {
        match &self.file {
            Some(file) => error.in_file(file),
            None => error,
        }
    }
}

impl Setting {
    fn is_in_text(&self) -> bool {
        matches!(self.provenance, Provenance::Embedded | Provenance::Text)
    }
}

impl Config {
    /// The text of this config, made from `old_text` by changing only what differs. A text that
    /// cannot be edited so is replaced.
    pub(crate) fn edit_text(&self, old_text: &str) -> String {
        let fresh_text = self.to_string();
        let documents = [old_text, &fresh_text].map(str::parse::<DocumentMut>);
        let [Ok(mut document), Ok(fresh)] = documents else {
            return fresh_text;
        };
        update(document.as_table_mut(), fresh.as_table());

        let edited_text = document.to_string();
        let edited = ConfigBuilder::from_text(&edited_text, None).and_then(|text| text.build(&[]));
        if edited.as_ref() == Ok(self) {
            edited_text
        } else {
            fresh_text
        }
    }
}
