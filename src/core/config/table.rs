//! Declares the tables of the config, so that a key's type, default and limits stand on one line.

use crate::{Error, ErrorKind, Result};
use std::{fmt::Display, ops::RangeInclusive};

/// Makes structs, each with its `Default` and its `check_limits`, from lines of the form
/// `key: Type = default, within low..=high;`. A line `[key]: Type;` adds an inner table.
macro_rules! tables {
    ($(
        $(#[$struct_doc:meta])*
        $visibility:vis struct $name:ident as $prefix:literal {
            $([$table:ident]: $table_type:ty;)*
            $($(#[$key_doc:meta])* $key:ident: $type:ty = $default:expr $(, within $range:expr)?;)*
        }
    )*) => {$(
        $(#[$struct_doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        $visibility struct $name {
            $(pub(crate) $table: $table_type,)*
            $($(#[$key_doc])* pub(crate) $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($table: Default::default(),)* $($key: $default,)* }
            }
        }

        impl $name {
            /// Checks that each number is within its range.
            pub(crate) fn check_limits(&self) -> $crate::Result<()> {
                $($(super::table::within(concat!($prefix, stringify!($key)), self.$key, $range)?;)?)*
                $(self.$table.check_limits()?;)*
                Ok(())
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

/// An error or a warning about a key. A `ConfigBuilder` can trace it to the key's line or flag.
pub(crate) fn key_error(key: &str, problem: impl Into<String>, fix: impl Into<String>) -> Error {
    Error::new(ErrorKind::Config, problem).at(key).fix(fix)
}

/// The error for a text that is not TOML.
pub(super) fn malformed(text: &str, cause: &toml::de::Error) -> Error {
    let place = line_at(text, cause.span().map_or(0, |span| span.start));
    let fix = "write TOML: `key = value` lines under `[table]` headings, with text in quotes and \
               a point in decimals";
    key_error(&place, cause.message().trim(), fix)
}

pub(super) fn line_at(text: &str, offset: usize) -> String {
    let line_ends = text.bytes().take(offset).filter(|&byte| byte == b'\n');
    format!("line {}", 1 + line_ends.count())
}
