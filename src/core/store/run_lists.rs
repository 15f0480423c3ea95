//! The files that list the runs of a folder: `seeds.toml` for `train --seeds`, and `sweep.toml`.
//!
//! Each is written before any run begins, so `resume` knows of the runs that were never begun. How
//! far a run has come is in its own folder. A sweep only adds which runs have diverged.

use super::{atomic, checkpoint::read_config, plain, run_folder::RunFolder};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Config, MAX_SEED},
        error::excerpt,
        text::read_text,
    },
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

const SIZE_LIMIT: u64 = 4 << 20;
const MOST_SEEDS: usize = 10_000;
pub(crate) const MOST_VARIANTS: usize = 100;
pub(crate) const MOST_RUNS: usize = 10_000;
const LONGEST_FOLDER_NAME: usize = 100;

/// The seeds that a folder should hold, and the config with which a missing one begins. Here and
/// in a sweep, the config is a table of TOML while it is in the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SeedList<C = Config> {
    pub seeds: Vec<u64>,
    pub config: C,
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
        let stored: SeedList<toml::Table> = parse_toml(text)?;
        Ok(Self {
            seeds: checked_seeds(stored.seeds)?,
            config: read_config(&stored.config.to_string())?,
        })
    }

    /// Writes the list, together with any seeds that the folder's list has already.
    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        let listed = Self::load(folder)?.map_or(Vec::new(), |list| list.seeds);
        let stored = SeedList {
            seeds: checked_seeds([&listed[..], &self.seeds].concat())?,
            config: to_table(&self.config),
        };
        let text = toml::to_string(&stored).unwrap_or_default();
        atomic::create_folder(folder)?;
        atomic::update(&Self::path_in(folder), text.as_bytes())
    }

    /// Each seed's folder inside `folder`, with its config.
    pub(crate) fn runs(&self, folder: &Path) -> impl Iterator<Item = (RunFolder, Config)> {
        let seeds = self.seeds.iter();
        seeds.map(move |&seed| run_of_seed(folder, &self.config, seed))
    }
}

/// Variants of a config, each of which is trained with each of the seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sweep<C = Config> {
    pub seeds: Vec<u64>,
    pub variants: Vec<Variant<C>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Variant<C = Config> {
    pub name: String,
    /// The name of the folder that holds its seeds.
    pub folder: String,
    pub config: C,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub divergences: Vec<Divergence>,
}

/// A run that could not go on, since its learning diverged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Divergence {
    seed: u64,
    /// Its last good generation.
    generation: u32,
}

impl<C> Variant<C> {
    /// Whether this seed diverged when it last tried to go on from `generation`.
    pub(crate) fn has_diverged(&self, seed: u64, generation: u32) -> bool {
        self.divergences.contains(&Divergence { seed, generation })
    }

    /// Notes after which generation a seed has diverged, or that it has not.
    pub(crate) fn note_divergence(&mut self, seed: u64, generation: Option<u32>) {
        let all = &mut self.divergences;
        all.retain(|known| known.seed != seed);
        if let Some(generation) = generation {
            let place = all.partition_point(|known| known.seed < seed);
            all.insert(place, Divergence { seed, generation });
        }
    }

    fn with_config<D>(&self, config: D) -> Variant<D> {
        Variant {
            name: self.name.clone(),
            folder: self.folder.clone(),
            config,
            divergences: self.divergences.clone(),
        }
    }
}

impl Sweep {
    pub(crate) fn path_in(folder: &Path) -> PathBuf {
        folder.join("sweep.toml")
    }

    /// The sweep in this folder, if it holds one.
    pub(crate) fn load(folder: &Path) -> Result<Option<Self>> {
        let sweep = load_toml(&Self::path_in(folder), Self::parse)?;
        if let Some(sweep) = &sweep {
            sweep.check_inside(folder)?;
        }
        Ok(sweep)
    }

    /// Fails if a link could lead any of its files out of `folder`.
    fn check_inside(&self, folder: &Path) -> Result<()> {
        plain::check(&RunFolder::at(folder).report_path())?;
        for variant in &self.variants {
            let group = folder.join(&variant.folder);
            plain::check(&group)?;
            RunFolder::check_seeds_in(&group)?;
        }
        Ok(())
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        let stored: Sweep<toml::Table> = parse_toml(text)?;
        let seeds = checked_seeds(stored.seeds)?;
        let count = stored.variants.len();
        if !(1..=MOST_VARIANTS).contains(&count) || count * seeds.len() > MOST_RUNS {
            return Err(malformed(format!(
                "a sweep has 1 to {MOST_VARIANTS} variants, and at most {MOST_RUNS} runs"
            )));
        }

        let mut variants = Vec::new();
        let mut folders = HashSet::new();
        for variant in stored.variants {
            let place = format!("variant `{}`", excerpt(&variant.name));
            let folder = &variant.folder;
            if *folder != folder_name_for(folder) || !folders.insert(folder.to_lowercase()) {
                return Err(malformed("its folder is not a plain name of its own").at(place));
            }
            let config = read_config(&variant.config.to_string());
            variants.push(variant.with_config(config.map_err(|error| error.at(place))?));
        }
        Ok(Self { seeds, variants })
    }

    pub(crate) fn to_text(&self) -> String {
        let store = |variant: &Variant| variant.with_config(to_table(&variant.config));
        let stored = Sweep {
            seeds: self.seeds.clone(),
            variants: self.variants.iter().map(store).collect(),
        };
        toml::to_string(&stored).unwrap_or_default()
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        self.check_inside(folder)?;
        atomic::create_folder(folder)?;
        atomic::update(&Self::path_in(folder), self.to_text().as_bytes())
    }

    /// Each run's folder and config. Every variant gets its first seed before any gets its second,
    /// so a sweep that is cut short is still a fair comparison.
    pub(crate) fn runs(&self, folder: &Path) -> Vec<(RunFolder, Config)> {
        let mut runs = Vec::new();
        for &seed in &self.seeds {
            for variant in &self.variants {
                let parent = folder.join(&variant.folder);
                runs.push(run_of_seed(&parent, &variant.config, seed));
            }
        }
        runs
    }
}

/// A name that any file system takes, that stays inside its folder, and that no shell or player's
/// name reads as something else.
pub(crate) fn folder_name_for(name: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._-+=,".contains(letter);
    let letters = name.chars().take(LONGEST_FOLDER_NAME);
    let plain: String = letters
        .map(|letter| if is_plain(letter) { letter } else { '_' })
        .collect();
    match plain.trim_matches(['.', '-']) {
        "" => "variant".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

fn run_of_seed(parent: &Path, config: &Config, seed: u64) -> (RunFolder, Config) {
    let config = config.clone().with_seed(seed);
    (RunFolder::for_seed(parent, seed), config)
}

fn to_table(config: &Config) -> toml::Table {
    // Every value has come from TOML, so there is no way to fail.
    config.to_string().parse().unwrap_or_default()
}

/// Reads a file of ours, if it exists.
fn load_toml<T>(path: &Path, parse: fn(&str) -> Result<T>) -> Result<Option<T>> {
    plain::check(path)?;
    if !path.is_file() {
        return Ok(None);
    }
    let contents = parse(&read_text(path, SIZE_LIMIT)?);
    contents.map(Some).map_err(|error| error.in_file(path))
}

fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|cause| {
        let offset = cause.span().map_or(0, |span| span.start);
        let line_ends = text.bytes().take(offset).filter(|&byte| byte == b'\n');
        malformed(cause.message()).at(format!("line {}", 1 + line_ends.count()))
    })
}

/// The seeds in rising order, each once.
fn checked_seeds(mut seeds: Vec<u64>) -> Result<Vec<u64>> {
    seeds.sort_unstable();
    seeds.dedup();
    if !(1..=MOST_SEEDS).contains(&seeds.len()) || seeds.iter().any(|&seed| seed > MAX_SEED) {
        let problem = format!("there must be 1 to {MOST_SEEDS} seeds, each below 2^63");
        return Err(malformed(problem).at("seeds"));
    }
    Ok(seeds)
}

fn malformed(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Damaged, problem)
        .fix("restore the file, or delete it and repeat the command that made the folder")
}
