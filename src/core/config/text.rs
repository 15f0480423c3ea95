//! Reads TOML in the order of its lines, and traces a fault to its line.

use super::table::key_error;
use crate::{Error, Result};
use serde::{Deserialize, de::IntoDeserializer};
use toml::{
    Spanned, Value,
    de::{DeTable, DeValue},
};

/// The most bytes in a config, or in a file of an engine's parameters.
pub(super) const SIZE_LIMIT: u64 = 1 << 20;

/// One key of a table, with all that is under it.
pub(super) struct Entry<'a> {
    pub key: String,
    text: &'a str,
    offset: usize,
    value: Spanned<DeValue<'a>>,
}

impl<'a> Entry<'a> {
    /// The entries at the top of a text.
    pub(super) fn all_in(text: &'a str) -> Result<Vec<Self>> {
        let table = DeTable::parse(text).map_err(|cause| malformed(text, &cause))?;
        Ok(Self::in_order(text, table.get_ref()))
    }

    /// The entries under this one, if it is a table.
    pub(super) fn inner(&self) -> Option<Vec<Self>> {
        Some(Self::in_order(self.text, self.value.get_ref().as_table()?))
    }

    fn in_order(text: &'a str, table: &DeTable<'a>) -> Vec<Self> {
        let entries = table.iter().map(|(key, value)| Self {
            key: key.get_ref().to_string(),
            text,
            offset: key.span().start,
            value: value.clone(),
        });
        let mut entries: Vec<Self> = entries.collect();
        entries.sort_by_key(|entry| entry.offset);
        entries
    }

    pub(super) fn value(&self) -> Result<Value> {
        let value = Value::deserialize(self.value.clone().into_deserializer());
        value.map_err(|cause| malformed(self.text, &cause))
    }

    /// Such as `line 3`.
    pub(super) fn line(&self) -> String {
        line_at(self.text, self.offset)
    }
}

fn malformed(text: &str, cause: &toml::de::Error) -> Error {
    let place = line_at(text, cause.span().map_or(0, |span| span.start));
    let fix = "write TOML: `key = value` lines under `[table]` headings, with text in quotes and \
               a point in decimals";
    key_error(&place, cause.message().trim(), fix)
}

fn line_at(text: &str, offset: usize) -> String {
    let line_ends = text.bytes().take(offset).filter(|&byte| byte == b'\n');
    format!("line {}", 1 + line_ends.count())
}
