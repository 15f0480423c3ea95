//! Sorts runs into groups that differ only in their seeds, and names each by what sets it apart.

use super::collection::{Collection, Kind};
use crate::{
    Result,
    core::{
        config::{Config, value_in_words},
        error::printable,
        registry::Registry,
        train::History,
    },
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

/// With more differing keys than this, a group goes by the name of its folder.
const MOST_KEYS_IN_NAME: usize = 3;
/// Stands among the settings for those that changed in the course of a run.
const CHANGES: &str = "changes";

/// Runs of one config. There is at least one.
pub(super) struct RunGroup {
    pub name: String,
    /// The values of the keys in which the groups differ.
    pub values: Vec<String>,
    pub runs: Vec<History>,
    /// The folder that holds the runs, or the first of them.
    pub folder: PathBuf,
    /// Whether the user chose its name.
    is_named: bool,
}

pub(super) struct Grouping {
    /// The keys in which the groups differ.
    pub keys: Vec<String>,
    pub groups: Vec<RunGroup>,
    /// Runs that have not begun, have no checkpoint, or lag behind finished ones of their group.
    pub left_out: usize,
}

impl Grouping {
    pub(super) fn of(registry: &Registry, collections: &[Collection]) -> Result<Self> {
        let mut groups = Vec::new();
        for collection in collections {
            let histories = collection.saved().map(|run| History::read(registry, run));
            let mut runs: Vec<History> = histories.collect::<Result<_>>()?;
            runs.retain(|run| run.generation > 0);
            add_collection(&mut groups, collection, runs);
        }
        pool_lone_runs(&mut groups);
        for group in &mut groups {
            if group.runs.iter().any(|run| run.is_finished) {
                group.runs.retain(|run| run.is_finished);
            }
        }

        let keys = note_differences(&mut groups);
        name_groups(&mut groups, &keys);
        let planned: usize = collections.iter().map(|one| one.members.len()).sum();
        let kept: usize = groups.iter().map(|group| group.runs.len()).sum();
        Ok(Self {
            keys,
            groups,
            left_out: planned - kept,
        })
    }
}

fn add_collection(groups: &mut Vec<RunGroup>, collection: &Collection, mut runs: Vec<History>) {
    let Kind::Sweep(sweep) = &collection.kind else {
        groups.extend(split_by_settings(&collection.path, runs));
        return;
    };
    for variant in &sweep.variants {
        let folder = collection.path.join(&variant.folder);
        let is_own = |run: &mut History| run.folder.path().parent() == Some(&folder);
        let own_runs = runs.extract_if(.., is_own).collect();
        for mut group in split_by_settings(&folder, own_runs) {
            // A run may have been resumed with other settings since.
            group.is_named = differ_in_seed_alone(&group.runs[0].config, &variant.config);
            if group.is_named {
                group.name = printable(&variant.name);
            }
            groups.push(group);
        }
    }
}

fn split_by_settings(folder: &Path, runs: Vec<History>) -> Vec<RunGroup> {
    let mut groups: Vec<RunGroup> = Vec::new();
    for run in runs {
        let is_alike =
            |group: &&mut RunGroup| differ_in_seed_alone(&group.runs[0].config, &run.config);
        match groups.iter_mut().find(is_alike) {
            Some(group) => group.runs.push(run),
            None => groups.push(RunGroup {
                name: folder_name(folder),
                values: Vec::new(),
                runs: vec![run],
                folder: folder.to_owned(),
                is_named: false,
            }),
        }
    }
    groups
}

fn differ_in_seed_alone(a: &Config, b: &Config) -> bool {
    let reseeded = Config {
        seed: b.seed,
        ..a.clone()
    };
    reseeded.with_length_of(b) == *b
}

/// Runs that were named one by one are seeds of one group if nothing else sets them apart. If that
/// would leave nothing to compare, they stay as they are.
fn pool_lone_runs(groups: &mut Vec<RunGroup>) {
    let is_lone = |group: &RunGroup| group.runs[0].folder.path() == group.folder;
    let belongs_to = |pool: &RunGroup, run: &History| {
        let first = &pool.runs[0].config;
        let is_new_seed = pool
            .runs
            .iter()
            .all(|own| own.config.seed != run.config.seed);
        let is_as_long = first.clone().with_length_of(&run.config) == *first;
        is_lone(pool) && is_new_seed && is_as_long && differ_in_seed_alone(first, &run.config)
    };
    let Some((first, others)) = groups.split_first() else {
        return;
    };
    if others
        .iter()
        .all(|group| is_lone(group) && belongs_to(first, &group.runs[0]))
    {
        return;
    }

    for group in std::mem::take(groups) {
        let is_its_pool =
            |pool: &&mut RunGroup| is_lone(&group) && belongs_to(pool, &group.runs[0]);
        match groups.iter_mut().find(is_its_pool) {
            Some(pool) => pool.runs.extend(group.runs),
            None => groups.push(group),
        }
    }
}

/// Gives each group its values of the keys in which the groups differ, and returns those keys.
fn note_differences(groups: &mut [RunGroup]) -> Vec<String> {
    let settings: Vec<_> = groups
        .iter()
        .map(|group| settings_in_words(&group.runs[0].config))
        .collect();
    let all_keys: BTreeSet<&String> = settings.iter().flat_map(BTreeMap::keys).collect();
    let differs = |&key: &&String| {
        settings
            .iter()
            .any(|own| own.get(key) != settings[0].get(key))
    };
    let keys: Vec<String> = all_keys.into_iter().filter(differs).cloned().collect();

    for (group, own) in groups.iter_mut().zip(&settings) {
        let value = |key| {
            own.get(key)
                .map_or("none".to_owned(), |value| printable(value))
        };
        group.values = keys.iter().map(value).collect();
    }
    keys
}

/// The settings that can set a group apart.
fn settings_in_words(config: &Config) -> BTreeMap<String, String> {
    let mut settings = config.settings();
    settings.remove("seed");
    settings.remove("log.lineage");
    if config.stop.games > 0 {
        settings.remove("generations");
    }
    let in_words = |(key, value)| (key, value_in_words(&value));
    let mut settings: BTreeMap<String, String> = settings.into_iter().map(in_words).collect();

    let dated = |(generation, change)| format!("{change} after generation {generation}");
    let changes: Vec<String> = config.describe_changes().into_iter().map(dated).collect();
    if !changes.is_empty() {
        settings.insert(CHANGES.to_owned(), changes.join("; "));
    }
    settings
}

/// Names the groups by their settings, if those are few and tell them all apart.
fn name_groups(groups: &mut [RunGroup], keys: &[String]) {
    let by_settings = |group: &RunGroup| {
        let pairs = keys
            .iter()
            .zip(&group.values)
            .filter(|(key, _)| *key != CHANGES);
        let parts: Vec<String> = pairs.map(|(key, value)| format!("{key}={value}")).collect();
        parts.join(", ")
    };
    let names: BTreeSet<String> = groups.iter().map(by_settings).collect();
    let key_count = keys.iter().filter(|key| *key != CHANGES).count();
    if (1..=MOST_KEYS_IN_NAME).contains(&key_count) && names.len() == groups.len() {
        for group in groups.iter_mut().filter(|group| !group.is_named) {
            group.name = printable(&by_settings(group));
        }
    }

    let mut taken = BTreeSet::new();
    for group in groups {
        let name = group.name.clone();
        let mut number = 1;
        while !taken.insert(group.name.clone()) {
            number += 1;
            group.name = format!("{name} ({number})");
        }
    }
}

/// The last part of a path. A report may be passed on, so it should not show where it was made.
pub(crate) fn folder_name(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    printable(&whole.file_name().unwrap_or_default().to_string_lossy())
}
