//! TOML as the user laid it out: read in the order of its lines, and changed with its comments kept.

use super::{names::normal_key, table::key_error};
use crate::Result;
use serde::{Deserialize, de::IntoDeserializer};
use toml::{Value, de::DeTable};
use toml_edit::{Item, TableLike};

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

/// Gives a table the values of `fresh`, by changing only what differs.
pub(super) fn update(table: &mut dyn TableLike, fresh: &dyn TableLike) {
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys {
        if !fresh.contains_key(&normal_key(&key)) {
            table.remove(&key);
        }
    }
    for (key, fresh_item) in fresh.iter() {
        let old = table
            .iter_mut()
            .find(|(old_key, _)| normal_key(old_key.get()) == key);
        match old {
            Some((_, item)) => update_item(item, fresh_item),
            None => _ = table.insert(key, fresh_item.clone()),
        }
    }
}

fn update_item(item: &mut Item, fresh: &Item) {
    if let (Some(table), Some(fresh)) = (item.as_table_like_mut(), fresh.as_table_like()) {
        update(table, fresh);
    } else if let (Some(value), Some(fresh)) = (item.as_value_mut(), fresh.as_value()) {
        // The decor is the spaces and the comment around the value.
        let decor = value.decor().clone();
        *value = fresh.clone();
        *value.decor_mut() = decor;
    } else if let (Some(list), Some(fresh)) =
        (item.as_array_of_tables_mut(), fresh.as_array_of_tables())
    {
        while list.len() > fresh.len() {
            list.remove(fresh.len());
        }
        for (index, fresh_table) in fresh.iter().enumerate() {
            match list.get_mut(index) {
                Some(table) => update(table, fresh_table),
                None => list.push(fresh_table.clone()),
            }
        }
    }
}
