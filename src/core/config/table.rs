//! Declares a table of the config, so that a key's type, default and limits stand on one line.

use crate::{Error, ErrorKind, Result};
use std::{fmt::Display, ops::RangeInclusive};

/// Makes a struct, its `Default` and its `check_limits` from lines of the form
/// `key: Type = default, within low..=high;`.
macro_rules! table {
    (
        $(#[$struct_doc:meta])*
        $visibility:vis struct $name:ident as $prefix:literal {$(
            $(#[$key_doc:meta])*
            $key:ident: $type:ty = $default:expr $(, within $range:expr)?;
        )*}
    ) => {
        $(#[$struct_doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        $visibility struct $name {$(
            $(#[$key_doc])*
            pub(crate) $key: $type,
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default),* }
            }
        }

        impl $name {
            /// Checks that each of this table's numbers is within its range.
            pub(crate) fn check_limits(&self) -> $crate::Result<()> {
                $($(super::table::within(concat!($prefix, stringify!($key)), self.$key, $range)?;)?)*
                Ok(())
            }
        }
    };
}
pub(super) use table;

pub(super) fn within<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(
        Error::new(ErrorKind::Config, format!("{value} is out of range"))
            .at(key)
            .fix(format!(
                "write a number from {} to {}",
                range.start(),
                range.end()
            )),
    )
}
