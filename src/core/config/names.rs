//! The names by which a config chooses things. They match whatever their letter case.

use crate::{Error, ErrorKind, Result, core::error::excerpt};
use serde::de::DeserializeOwned;

/// Things that a config chooses by name, in the order in which they were added.
#[derive(Clone)]
pub(crate) struct Choices<T>(Vec<(String, T)>);

impl<T> Default for Choices<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Choices<T> {
    /// Adds a choice, or replaces the one of that name.
    pub(crate) fn add(&mut self, name: &str, choice: T) {
        match self.0.iter_mut().find(|(known, _)| same_name(known, name)) {
            Some((_, old)) => *old = choice,
            None => self.0.push((normal_name(name), choice)),
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&T> {
        let found = self.0.iter().find(|(known, _)| same_name(known, name));
        found.map(|(_, choice)| choice)
    }

    /// The choice that the config's `key` names, or an error that lists them all.
    pub(crate) fn choose(&self, key: &str, name: &str) -> Result<&T> {
        self.get(name)
            .ok_or_else(|| unknown_name(name, &self.names().collect::<Vec<_>>()).at(key))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, choice)| choice)
    }
}

/// The error for a name that is none of the `known` ones.
pub(crate) fn unknown_name(name: &str, known: &[&str]) -> Error {
    let problem = format!("`{}` is not known", excerpt(name));
    Error::new(ErrorKind::Config, problem).fix(format!("write one of `{}`", known.join("`, `")))
}

/// A name as files hold it: in lower case, with hyphens between its words.
pub(crate) fn normal_name(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

/// Names match whatever their letter case and hyphens, so `Two_Point` is `twopoint`.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    normal_name(a).replace('-', "") == normal_name(b).replace('-', "")
}

/// A key as the schema has it: in lower case, with underscores between its words.
pub(crate) fn normal_key(key: &str) -> String {
    key.trim().to_lowercase().replace('-', "_")
}

/// The variant of an enum with this name, in any letter case.
pub(crate) fn named<T: DeserializeOwned>(name: &str) -> Result<T> {
    let value = toml::Value::String(name.trim().to_lowercase());
    value.try_into().map_err(|error: toml::de::Error| {
        Error::argument(format!("`{}` is not known", excerpt(name)))
            .fix(format!("write {}", expected_names(&error)))
    })
}

/// The list of variants with which serde's message for an unknown one ends.
pub(super) fn expected_names(error: &toml::de::Error) -> &str {
    let parts = error.message().rsplit_once(", expected ");
    parts.map_or("another name", |(_, names)| names)
}
