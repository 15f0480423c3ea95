//! Reads TOML in the order of its lines, and traces a fault to its line.

use super::table::key_error;
use crate::Result;
use serde::{Deserialize, de::IntoDeserializer};
use toml::{Value, de::DeTable};

/// The most bytes in a config, or in a file of an engine's parameters.
pub(super) const SIZE_LIMIT: u64 = 1 << 20;

/// The offset, key and value of each entry of a text. With `flatten`, a table that is not empty
/// gives way to its own entries, under dotted keys.
pub(super) fn entries(text: &str, flatten: bool) -> Result<Vec<(usize, String, Value)>> {
    let malformed = |cause: toml::de::Error| {
        let place = line_at(text, cause.span().map_or(0, |span| span.start));
        let fix = "write TOML: `key = value` lines under `[table]` headings, with text in quotes \
                   and a point in decimals";
        key_error(&place, cause.message().trim(), fix)
    };
    let top = DeTable::parse(text).map_err(malformed)?;
    let mut tables = vec![(String::new(), top.get_ref())];
    let mut entries = Vec::new();
    while let Some((prefix, table)) = tables.pop() {
        for (name, value) in table {
            let key = format!("{prefix}{}", name.get_ref());
            let inner = value.get_ref().as_table();
            if let Some(inner) = inner.filter(|inner| flatten && !inner.is_empty()) {
                tables.push((key + ".", inner));
            } else {
                let value = Value::deserialize(value.clone().into_deserializer());
                entries.push((name.span().start, key, value.map_err(malformed)?));
            }
        }
    }
    entries.sort_by_key(|&(offset, ..)| offset);
    Ok(entries)
}

pub(super) fn line_at(text: &str, offset: usize) -> String {
    let line_ends = text.bytes().take(offset).filter(|&byte| byte == b'\n');
    format!("line {}", 1 + line_ends.count())
}
