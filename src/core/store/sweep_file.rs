//! `sweep.toml`: every run of a sweep, written before the first begins.
//!
//! It is all the state that a sweep has. How far each run has come is in that run's folder, and this
//! only adds which runs have diverged.

use super::{
    plain,
    run_folder::RunFolder,
    seed_folder::{
        checked_seeds, load_toml, malformed, parse_toml, read_config, save_text, to_toml,
    },
};
use crate::{
    Result,
    core::{config::Config, error::excerpt},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

pub(crate) const MOST_VARIANTS: usize = 100;
pub(crate) const MOST_RUNS: usize = 10_000;
const LONGEST_FOLDER_NAME: usize = 100;

/// Variants of a config, each of which is trained with each of the seeds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sweep {
    pub seeds: Vec<u64>,
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variant {
    pub name: String,
    /// The name of the folder that holds its seeds.
    pub folder: String,
    pub config: Config,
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

impl Variant {
    /// Whether this seed diverged when it last tried to go on from `generation`.
    pub(crate) fn has_diverged(&self, seed: u64, generation: u32) -> bool {
        self.divergences.contains(&Divergence { seed, generation })
    }

    /// Notes after which generation a seed has diverged, or that it has not.
    pub(crate) fn note_divergence(&mut self, seed: u64, generation: Option<u32>) {
        self.divergences.retain(|known| known.seed != seed);
        self.divergences
            .extend(generation.map(|generation| Divergence { seed, generation }));
        self.divergences.sort_by_key(|known| known.seed);
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSweep {
    seeds: Vec<u64>,
    variants: Vec<StoredVariant>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredVariant {
    name: String,
    folder: String,
    config: toml::Table,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    divergences: Vec<Divergence>,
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
        let stored: StoredSweep = parse_toml(text)?;
        let seeds = checked_seeds(stored.seeds)?;
        let count = stored.variants.len();
        if !(1..=MOST_VARIANTS).contains(&count) || count * seeds.len() > MOST_RUNS {
            return Err(malformed(format!(
                "a sweep has 1 to {MOST_VARIANTS} variants, and at most {MOST_RUNS} runs"
            )));
        }

        let mut variants = Vec::new();
        let mut folders = HashSet::new();
        for StoredVariant {
            name,
            folder,
            config,
            divergences,
        } in stored.variants
        {
            let place = format!("variant `{}`", excerpt(&name));
            if folder != folder_name_for(&folder) || !folders.insert(folder.to_lowercase()) {
                return Err(malformed("its folder is not a plain name of its own").at(place));
            }
            let config = read_config(&config).map_err(|error| error.at(place))?;
            variants.push(Variant {
                name,
                folder,
                config,
                divergences,
            });
        }
        Ok(Self { seeds, variants })
    }

    pub(crate) fn to_text(&self) -> String {
        let store = |variant: &Variant| StoredVariant {
            name: variant.name.clone(),
            folder: variant.folder.clone(),
            config: toml::Table::try_from(&variant.config).unwrap_or_default(),
            divergences: variant.divergences.clone(),
        };
        to_toml(&StoredSweep {
            seeds: self.seeds.clone(),
            variants: self.variants.iter().map(store).collect(),
        })
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        self.check_inside(folder)?;
        save_text(&Self::path_in(folder), &self.to_text())
    }

    /// Each run's folder and config. Every variant gets its first seed before any gets its second,
    /// so a sweep that is cut short is still a fair comparison.
    pub(crate) fn runs(&self, folder: &Path) -> Vec<(RunFolder, Config)> {
        let mut runs = Vec::new();
        for &seed in &self.seeds {
            for variant in &self.variants {
                let config = Config {
                    seed,
                    ..variant.config.clone()
                };
                runs.push((
                    RunFolder::for_seed(&folder.join(&variant.folder), seed),
                    config,
                ));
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
