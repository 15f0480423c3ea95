//! A config's values by key, as networks, strategies and operators read them.

use crate::{Error, ErrorKind, Result, core::error::excerpt};
use serde::Serialize;
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};
use toml::{Table, Value};

/// The values of a config, by dotted keys such as `mutation.rate`.
///
/// It remembers which keys were read, so that a setting which nothing reads can be pointed out.
#[derive(Debug, Default)]
pub struct Parameters {
    values: Table,
    key_use: RefCell<KeyUse>,
}

/// What has been made of a config's keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyUse {
    read: BTreeSet<String>,
    /// The value in effect, where that is not the one given.
    rounded: BTreeMap<String, usize>,
}

impl KeyUse {
    pub(crate) fn was_read(&self, key: &str) -> bool {
        self.read.contains(key)
    }

    pub(crate) fn rounded(&self, key: &str) -> Option<usize> {
        self.rounded.get(key).copied()
    }

    /// The uses of two readers together.
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.read.extend(other.read);
        self.rounded.extend(other.rounded);
        self
    }
}

impl Parameters {
    /// The fields of `tables`, each of which is a value or a table of values.
    pub(crate) fn of(tables: &impl Serialize) -> Self {
        Self {
            values: Table::try_from(tables).unwrap_or_default(),
            key_use: RefCell::default(),
        }
    }

    /// A config's values, with the facts about its network that a strategy may need.
    pub(crate) fn for_strategy(
        config: &impl Serialize,
        gene_count: usize,
        genes_per_neuron: usize,
    ) -> Self {
        let mut parameters = Self::of(config);
        parameters.add("network.genes", gene_count as i64);
        parameters.add("network.genes_per_neuron", genes_per_neuron as i64);
        parameters
    }

    /// Adds a value that follows from the config without being part of it.
    pub(crate) fn add(&mut self, key: &str, value: impl Into<Value>) {
        self.values.insert(key.to_owned(), value.into());
    }

    pub(crate) fn key_use(&self) -> KeyUse {
        self.key_use.borrow().clone()
    }

    /// States that a whole number acts as `used`, so that the user is told if they differ.
    pub(crate) fn note_rounding(&self, key: &str, used: usize) {
        if self.count(key) != Ok(used) {
            self.key_use
                .borrow_mut()
                .rounded
                .insert(key.to_owned(), used);
        }
    }

    /// A number, whole or not.
    pub fn number(&self, key: &str) -> Result<f64> {
        match self.get(key)? {
            Value::Float(number) => Ok(*number),
            Value::Integer(number) => Ok(*number as f64),
            _ => Err(wrong_type(key, "a number")),
        }
    }

    /// A whole number that is not negative.
    pub fn count(&self, key: &str) -> Result<usize> {
        let whole = self.get(key)?.as_integer();
        whole
            .and_then(|number| usize::try_from(number).ok())
            .ok_or_else(|| wrong_type(key, "a whole number"))
    }

    /// `true` or `false`.
    pub fn flag(&self, key: &str) -> Result<bool> {
        let flag = self.get(key)?.as_bool();
        flag.ok_or_else(|| wrong_type(key, "true or false"))
    }

    /// A text.
    pub fn text(&self, key: &str) -> Result<&str> {
        let text = self.get(key)?.as_str();
        text.ok_or_else(|| wrong_type(key, "a text in quotes"))
    }

    fn get(&self, key: &str) -> Result<&Value> {
        self.key_use.borrow_mut().read.insert(key.to_owned());
        let in_table = key
            .split_once('.')
            .and_then(|(table, name)| self.values.get(table)?.get(name));
        in_table.or(self.values.get(key)).ok_or_else(|| {
            Error::new(ErrorKind::Config, "this key is needed but not set")
                .at(key)
                .fix("add it to the config")
        })
    }
}

fn wrong_type(key: &str, wanted: &str) -> Error {
    Error::new(ErrorKind::Config, "the value is of the wrong type")
        .at(key)
        .fix(format!("write {wanted}"))
}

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
            .ok_or_else(|| unknown_name(name, self.names()).at(key))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, choice)| choice)
    }
}

/// The error for a name that is none of the `known` ones.
pub(crate) fn unknown_name<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let quoted: Vec<String> = known.map(|name| format!("`{name}`")).collect();
    let problem = format!("`{}` is not known", excerpt(name));
    Error::new(ErrorKind::Config, problem).fix(format!("write one of {}", quoted.join(", ")))
}

/// A name as files hold it: in lower case, with hyphens between its words.
pub(crate) fn normal_name(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

/// Names match whatever their letter case and hyphens, so `Two_Point` is `twopoint`.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    normal_name(a).replace('-', "") == normal_name(b).replace('-', "")
}
