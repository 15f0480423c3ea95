//! The names by which users choose among an enum's variants.

use crate::{Error, Result, core::error::excerpt};
use serde::de::DeserializeOwned;
use toml::Value;

/// The choice with this name, in any letter case.
pub(crate) fn named<T: DeserializeOwned>(name: &str) -> Result<T> {
    let value = Value::String(name.trim().to_lowercase());
    value.try_into().map_err(|error: toml::de::Error| {
        Error::argument(format!("`{}` is not known", excerpt(name)))
            .fix(format!("write {}", expected_names(&error)))
    })
}

/// The list of variants with which serde's message for an unknown one ends.
pub(super) fn expected_names(error: &toml::de::Error) -> &str {
    match error.message().rsplit_once(", expected ") {
        Some((_, names)) => names,
        None => "another name",
    }
}
