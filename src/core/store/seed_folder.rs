//! The folder of a `train --seeds`: a run for each seed, and `seeds.toml`, which lists them.
//!
//! The list is written before any run, so `resume` knows of the seeds that were never begun.

use super::{atomic, plain, run_folder::RunFolder};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Config, ConfigBuilder, MAX_SEED},
        text::read_text,
    },
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    fs,
    path::{Path, PathBuf},
};

const SIZE_LIMIT: u64 = 4 << 20;
const MOST_SEEDS: usize = 10_000;

/// The seeds that a folder should hold, and the config with which a missing one begins.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SeedList {
    pub seeds: Vec<u64>,
    pub config: Config,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredList {
    seeds: Vec<u64>,
    config: toml::Table,
}

impl SeedList {
    pub(crate) fn path_in(folder: &Path) -> PathBuf {
        folder.join("seeds.toml")
    }

    /// The list in this folder, if it has one. A folder with links among its runs is refused.
    pub(crate) fn load(folder: &Path) -> Result<Option<Self>> {
        RunFolder::check_seeds_in(folder)?;
        load_toml(&Self::path_in(folder), Self::parse)
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        let stored: StoredList = parse_toml(text)?;
        Ok(Self {
            seeds: checked_seeds(stored.seeds)?,
            config: read_config(&stored.config)?,
        })
    }

    /// Writes the list, together with any seeds that the folder's list has already.
    pub(crate) fn save(mut self, folder: &Path) -> Result<()> {
        let listed = Self::load(folder)?;
        self.seeds
            .extend(listed.iter().flat_map(|list| &list.seeds));
        let stored = StoredList {
            seeds: checked_seeds(self.seeds)?,
            config: toml::Table::try_from(&self.config).unwrap_or_default(),
        };
        save_text(&Self::path_in(folder), &to_toml(&stored))
    }

    /// Each seed's folder inside `folder`, with its config.
    pub(crate) fn runs(&self, folder: &Path) -> impl Iterator<Item = (RunFolder, Config)> {
        self.seeds.iter().map(move |&seed| {
            let config = Config {
                seed,
                ..self.config.clone()
            };
            (RunFolder::for_seed(folder, seed), config)
        })
    }
}

/// Reads a file of ours, if it exists.
pub(super) fn load_toml<T>(path: &Path, parse: fn(&str) -> Result<T>) -> Result<Option<T>> {
    plain::check(path)?;
    if !path.is_file() {
        return Ok(None);
    }
    let contents = parse(&read_text(path, SIZE_LIMIT)?);
    contents.map(Some).map_err(|error| error.in_file(path))
}

pub(super) fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|cause| {
        let offset = cause.span().map_or(0, |span| span.start);
        let line_ends = text.bytes().take(offset).filter(|&byte| byte == b'\n');
        malformed(cause.message()).at(format!("line {}", 1 + line_ends.count()))
    })
}

pub(super) fn to_toml(contents: &impl Serialize) -> String {
    // Every value has come from TOML, so there is no way to fail.
    toml::to_string(contents).unwrap_or_default()
}

/// Writes a file, and its folder if need be.
pub(super) fn save_text(path: &Path, text: &str) -> Result<()> {
    let folder = atomic::folder_of(path);
    fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, &cause))?;
    atomic::update(path, text.as_bytes())
}

/// A resolved config that is stored as a table of another file.
pub(super) fn read_config(table: &toml::Table) -> Result<Config> {
    ConfigBuilder::from_text(&table.to_string(), None)
        .and_then(|text| text.build(&[]))
        .map_err(|error| error.at("its config"))
}

/// The seeds in rising order, each once.
pub(super) fn checked_seeds(mut seeds: Vec<u64>) -> Result<Vec<u64>> {
    seeds.sort_unstable();
    seeds.dedup();
    if !(1..=MOST_SEEDS).contains(&seeds.len()) || seeds.iter().any(|&seed| seed > MAX_SEED) {
        let problem = format!("there must be 1 to {MOST_SEEDS} seeds, each below 2^63");
        return Err(malformed(problem).at("seeds"));
    }
    Ok(seeds)
}

pub(super) fn malformed(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Damaged, problem)
        .fix("restore the file, or delete it and repeat the command that made the folder")
}
