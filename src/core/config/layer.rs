//! Reads TOML text or a `KEY=VALUE` into settings that remember where they were written.

use crate::{Error, ErrorKind, Result, core::error::excerpt};
use toml::{Table, Value, de::DeTable};

/// No config has this many keys, and the first unknown one is all that gets reported.
const MOST_KEYS: usize = 1000;

/// One key with its value.
#[derive(Clone, Debug)]
pub(super) struct Setting {
    /// Dotted and in lower case.
    pub key: String,
    pub value: Value,
    pub file: Option<String>,
    /// Such as `line 3`, or the flag that set it.
    pub place: String,
}

impl Setting {
    /// Points an error at this setting.
    pub(super) fn locate(&self, error: Error) -> Error {
        in_file(error.at(&self.place), self.file.as_deref())
    }
}

/// A key as it stands in the text.
struct Entry {
    offset: usize,
    key: String,
    value: Value,
}

/// The settings of a TOML text, in the order of its lines.
pub(super) fn read_text(text: &str, file: Option<&str>) -> Result<Vec<Setting>> {
    let text = text.trim_start_matches('\u{feff}');
    let malformed = |cause| in_file(malformed(text, &cause), file);
    // One parse gives the places of the keys, and the other their values.
    let spans = DeTable::parse(text).map_err(malformed)?;
    let values: Table = text.parse().map_err(malformed)?;
    let mut entries = Vec::new();
    collect_entries(spans.get_ref(), &values, "", &mut entries);
    entries.sort_by_key(|entry| entry.offset);
    entries.truncate(MOST_KEYS);

    let mut settings: Vec<Setting> = Vec::new();
    for entry in entries {
        let setting = Setting {
            key: entry.key,
            value: entry.value,
            file: file.map(str::to_owned),
            place: line_at(text, entry.offset),
        };
        // TOML itself refuses a repeated key, unless the two differ in letter case.
        if let Some(earlier) = settings.iter().find(|earlier| earlier.key == setting.key) {
            let problem = format!(
                "`{}` is already set on {}",
                excerpt(&setting.key),
                earlier.place
            );
            let error = Error::new(ErrorKind::Config, problem).fix("remove one of the two");
            return Err(setting.locate(error));
        }
        settings.push(setting);
    }
    Ok(settings)
}

/// Reads `KEY=VALUE`. A value that is not TOML is text, so a shell needs no inner quotes.
pub(super) fn read_assignment(assignment: &str, flag: &str) -> Result<Setting> {
    let Some((key, value)) = assignment.split_once('=') else {
        let problem = format!("`{}` has no value", excerpt(assignment));
        return Err(Error::new(ErrorKind::Config, problem)
            .at(flag)
            .fix("write KEY=VALUE, as in population.size=64"));
    };
    let value = value.trim();
    Ok(Setting {
        key: normal_key(key),
        value: value.parse().unwrap_or_else(|_| Value::from(value)),
        file: None,
        place: flag.to_owned(),
    })
}

pub(crate) fn normal_key(key: &str) -> String {
    key.trim().to_lowercase().replace('-', "_")
}

/// A key's name without its table's.
pub(super) fn last_part(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

fn collect_entries(spans: &DeTable<'_>, values: &Table, prefix: &str, entries: &mut Vec<Entry>) {
    for (name, spanned) in spans {
        let Some(value) = values.get(name.get_ref().as_ref()) else {
            continue;
        };
        let key = format!("{prefix}{}", normal_key(name.get_ref()));
        match (spanned.get_ref().as_table(), value.as_table()) {
            (Some(spans), Some(values)) if !values.is_empty() => {
                collect_entries(spans, values, &format!("{key}."), entries);
            }
            _ => entries.push(Entry {
                offset: name.span().start,
                key,
                value: value.clone(),
            }),
        }
    }
}

/// The error for a text that is not TOML.
pub(super) fn malformed(text: &str, cause: &toml::de::Error) -> Error {
    let offset = cause.span().map_or(0, |span| span.start);
    Error::new(ErrorKind::Config, cause.message().trim())
        .at(line_at(text, offset))
        .fix(
            "write TOML: `key = value` lines under `[table]` headings, with text in quotes and a \
             point in decimals",
        )
}

pub(super) fn line_at(text: &str, offset: usize) -> String {
    let line_ends = text.bytes().take(offset).filter(|&byte| byte == b'\n');
    format!("line {}", 1 + line_ends.count())
}

fn in_file(error: Error, file: Option<&str>) -> Error {
    match file {
        Some(file) => error.in_file(file),
        None => error,
    }
}
