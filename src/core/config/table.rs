//! Declares the tables of the config, so that a key's type, default and limits stand on one line.

use super::names::{expected_names, normal_name};
use crate::{Error, ErrorKind, Result, core::error::excerpt};
use serde::{Serialize, de::DeserializeOwned};
use std::{fmt::Display, ops::RangeInclusive};
use toml::Value;

/// Keys that end so hold a name, whose letter case does not matter. Other texts may be paths.
const NAME_KEYS: [&str; 6] = ["game", "kind", "rule", "format", "candidate", "optimiser"];

/// Makes structs from lines of the form `key: Type = default, within low..=high;`. A line
/// `[key]: Type;` adds an inner table. Fields that are no keys follow in `+ { ... }`.
macro_rules! tables {
    ($(
        $(#[$struct_doc:meta])*
        $visibility:vis struct $name:ident as $prefix:literal {
            $([$table:ident]: $table_type:ty;)*
            $($(#[$key_doc:meta])* $key:ident: $type:ty = $default:expr $(, within $range:expr)?;)*
        } $(+ { $($(#[$field_doc:meta])* $field:ident: $field_type:ty;)* })?
    )*) => {$(
        $(#[$struct_doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        $visibility struct $name {
            $(pub(crate) $table: $table_type,)*
            $($(#[$key_doc])* pub(crate) $key: $type,)*
            $($($(#[$field_doc])* pub(crate) $field: $field_type,)*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    $($table: Default::default(),)*
                    $($key: $default,)*
                    $($($field: Default::default(),)*)?
                }
            }
        }

        impl $name {
            /// Checks that each number is within its range.
            pub(crate) fn check_limits(&self) -> $crate::Result<()> {
                $($(super::table::within(concat!($prefix, stringify!($key)), self.$key, $range)?;)?)*
                $(self.$table.check_limits()?;)*
                Ok(())
            }

            /// Calls `visit` with each dotted key and its value.
            pub(super) fn visit(&self, visit: &mut dyn FnMut(&str, toml::Value)) {
                $(visit(concat!($prefix, stringify!($key)), super::table::to_value(&self.$key));)*
                $(self.$table.visit(visit);)*
            }

            /// Sets the field of a dotted key, if there is one, and returns its old value.
            pub(crate) fn replace(&mut self, key: &str, value: &toml::Value) -> Option<$crate::Result<toml::Value>> {
                match key.strip_prefix($prefix)? {
                    $(stringify!($key) => Some(super::table::replace(&mut self.$key, key, value)),)*
                    _ => None$(.or_else(|| self.$table.replace(key, value)))*,
                }
            }
        }
    )*};
}
pub(super) use tables;

pub(super) fn within<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let fix = format!("write a number from {} to {}", range.start(), range.end());
    Err(key_error(key, format!("{value} is out of range"), fix))
}

/// Every field that is within its limits has a value in TOML.
pub(super) fn to_value(field: &impl Serialize) -> Value {
    Value::try_from(field).unwrap_or(Value::Integer(i64::MAX))
}

/// Puts a value as the user wrote it into the field of `key`, and returns the field's old one.
pub(super) fn replace<T: Serialize + DeserializeOwned>(
    field: &mut T,
    key: &str,
    value: &Value,
) -> Result<Value> {
    let old = to_value(field);
    // A text alone stands for a list of one, and a name is spelled as files hold it.
    let new = match value {
        Value::String(_) if old.is_array() => Value::Array(vec![value.clone()]),
        Value::String(name) if NAME_KEYS.contains(&last_part(key)) => normal_name(name).into(),
        _ => value.clone(),
    };
    let typed = new.clone().try_into();
    *field = typed.map_err(|cause| misfit(key, value, &fix_for(key, &old, &new, &cause)))?;
    Ok(old)
}

/// What to write in place of a value that the field cannot hold. The old value shows its type.
fn fix_for(key: &str, old: &Value, new: &Value, cause: &toml::de::Error) -> String {
    let wanted = match (old, new) {
        _ if key == "tuning.parameters" => "tables with a `name`, a `start`, a `min` and a `max`",
        (Value::String(_), Value::String(_)) => expected_names(cause),
        (Value::Integer(_), Value::Integer(..0)) => "a number that is not negative",
        (Value::Integer(_), Value::Integer(_)) => {
            "a smaller number; docs/config.md lists the limits"
        }
        (Value::Integer(_), _) => &format!("a whole number, such as {old}"),
        (Value::Float(_), _) => &format!("a number, such as {old}"),
        (Value::Boolean(_), _) => "true or false",
        (Value::Array(_), _) if key.starts_with("sharing.") || key == "search.genes" => {
            "a list of numbers"
        }
        (Value::Array(_), _) => "a list of texts in quotes",
        _ => &format!("a text in quotes, such as {old}"),
    };
    format!("write {wanted}")
}

/// A key's name without its table's.
pub(super) fn last_part(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

pub(super) fn misfit(key: &str, value: &Value, fix: &str) -> Error {
    let problem = format!("{} does not fit here", excerpt(&value.to_string()));
    key_error(key, problem, fix)
}

/// An error or a warning about a key. A `ConfigBuilder` can trace it to the key's line or flag.
pub(crate) fn key_error(key: &str, problem: impl Into<String>, fix: impl Into<String>) -> Error {
    config_error(problem, fix).at(key)
}

/// Fails with an error about a key.
pub(crate) fn refuse<T>(key: &str, problem: impl Into<String>, fix: &str) -> Result<T> {
    Err(key_error(key, problem, fix))
}

pub(super) fn config_error(problem: impl Into<String>, fix: impl Into<String>) -> Error {
    Error::new(ErrorKind::Config, problem).fix(fix)
}
