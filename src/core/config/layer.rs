//! Reads TOML text or a `KEY=VALUE` into settings that remember where they were written.

use crate::{Error, ErrorKind, Result, core::error::excerpt};
use toml::{Table, Value, de::DeTable};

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
    pub(super) fn blame(&self, error: Error) -> Error {
        located(error.at(&self.place), self.file.as_deref())
    }
}

fn located(error: Error, file: Option<&str>) -> Error {
    match file {
        Some(file) => error.in_file(file),
        None => error,
    }
}

fn normal_key(key: &str) -> String {
    key.trim().to_lowercase().replace('-', "_")
}

pub(super) fn read_text(text: &str, file: Option<&str>) -> Result<Vec<Setting>> {
    let text = text.trim_start_matches('\u{feff}');
    let line_at = |offset: usize| {
        format!(
            "line {}",
            1 + text
                .bytes()
                .take(offset)
                .filter(|&byte| byte == b'\n')
                .count()
        )
    };
    let malformed = |error: toml::de::Error| {
        let problem = Error::new(ErrorKind::Config, error.message().trim())
            .at(line_at(error.span().map_or(0, |span| span.start)))
            .fix(
                "write TOML: `key = value` lines under `[table]` headings, with text in quotes and a point in decimals",
            );
        located(problem, file)
    };
    let (spans, values) = (
        DeTable::parse(text).map_err(malformed)?,
        text.parse::<Table>().map_err(malformed)?,
    );
    let mut found = Vec::new();
    collect(spans.get_ref(), &values, "", &mut found);
    // No config has this many keys, and the first unknown one is all that gets reported.
    found.sort_by_key(|&(offset, ..)| offset);
    found.truncate(1000);
    let mut settings: Vec<Setting> = Vec::new();
    for (offset, key, value) in found {
        let setting = Setting {
            key,
            value,
            file: file.map(str::to_owned),
            place: line_at(offset),
        };
        if let Some(earlier) = settings.iter().find(|earlier| earlier.key == setting.key) {
            let problem = format!(
                "`{}` is already set on {}",
                excerpt(&setting.key),
                earlier.place
            );
            return Err(
                setting.blame(Error::new(ErrorKind::Config, problem).fix("remove one of the two"))
            );
        }
        settings.push(setting);
    }
    Ok(settings)
}

fn collect(
    spans: &DeTable<'_>,
    values: &Table,
    prefix: &str,
    found: &mut Vec<(usize, String, Value)>,
) {
    for (name, spanned) in spans {
        let Some(value) = values.get(name.get_ref().as_ref()) else {
            continue;
        };
        let key = format!("{prefix}{}", normal_key(name.get_ref()));
        match (spanned.get_ref().as_table(), value.as_table()) {
            (Some(spans), Some(values)) if !values.is_empty() => {
                collect(spans, values, &format!("{key}."), found)
            }
            _ => found.push((name.span().start, key, value.clone())),
        }
    }
}

/// Reads `KEY=VALUE`. A value that is not TOML is text, so a shell needs no inner quotes.
pub(super) fn read_assignment(assignment: &str, flag: &str) -> Result<Setting> {
    let Some((key, value)) = assignment.split_once('=') else {
        let problem = format!("`{}` has no value", excerpt(assignment));
        return Err(Error::new(ErrorKind::Config, problem)
            .at(flag)
            .fix("write KEY=VALUE, as in population.size=64"));
    };
    let value = value
        .trim()
        .parse()
        .unwrap_or_else(|_| Value::String(value.trim().to_owned()));
    Ok(Setting {
        key: normal_key(key),
        value,
        file: None,
        place: flag.to_owned(),
    })
}
