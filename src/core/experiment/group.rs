//! Sorts runs into groups that differ only in their seeds, and names each by what sets it apart.

use super::{
    collection::{Collection, Kind},
    replicate::{Replicate, length_of},
    statistics::{Estimate, Measurement, mean, mean_curve, sorted_by},
};
use crate::core::{
    config::{Config, value_in_words},
    error::printable,
    store::{Metrics, Variant},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

/// With more differing keys than this, a group goes by the name of its folder.
const MOST_KEYS_IN_NAME: usize = 3;
const MOST_RUNS_IN_NAME: usize = 3;
/// Stands among the settings for those that changed in the course of a run.
const CHANGES: &str = "changes";

/// Runs of one config and one budget. There is at least one.
pub(crate) struct RunGroup {
    pub name: String,
    /// Its value of each key in which the groups differ.
    pub settings: BTreeMap<String, String>,
    pub runs: Vec<Replicate>,
    /// Each run's final score, once the comparison has found it.
    pub(super) finals: Vec<Measurement>,
    /// The folder that holds the runs, or the first of them.
    pub folder: PathBuf,
    naming: Naming,
}

/// What a group is named after, which depends on how it came into the comparison.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    /// Its runs were named one by one.
    Runs,
    Seeds,
    Sweep,
}

impl RunGroup {
    /// The groups among the runs of a collection that goes by `name`.
    pub(super) fn all_in(
        collection: &Collection,
        name: &str,
        mut runs: Vec<Replicate>,
    ) -> Vec<Self> {
        let sweep = match &collection.kind {
            Kind::Run => return split(runs, name, &collection.path, Naming::Runs),
            Kind::Seeds => return split(runs, name, &collection.path, Naming::Seeds),
            Kind::Sweep(sweep) => sweep,
        };

        let mut groups = Vec::new();
        for variant in &sweep.variants {
            let folder = collection.path.join(&variant.folder);
            let own_runs = runs.extract_if(.., |run| run.folder.path().starts_with(&folder));
            for mut group in split(own_runs.collect(), &variant.name, &folder, Naming::Sweep) {
                group.name += &departure(group.typical_run(), variant);
                groups.push(group);
            }
        }
        groups
    }

    /// Each run's final score.
    pub(crate) fn scores(&self) -> Vec<f64> {
        self.finals.iter().map(|one| one.score).collect()
    }

    /// The mean of the final scores.
    pub(crate) fn estimate(&self) -> Estimate {
        Estimate::of_scores(&self.finals)
    }

    /// The mean score after so many tournament games.
    pub(crate) fn curve(&self) -> Vec<(f64, Estimate)> {
        let point = |(row, share): (&Metrics, _)| (row.total_games as f64, Measurement::of(share));
        let curve = |run: &Replicate| {
            let points: Vec<_> = run.measurements().map(point).collect();
            sorted_by(&points, |&(games, _)| games)
        };
        mean_curve(self.runs.iter().map(curve).collect())
    }

    /// The tournament games of one of its runs, on average.
    pub(crate) fn mean_games(&self) -> f64 {
        mean(self.runs.iter().map(|run| run.tournament_games as f64))
    }

    /// The run with the highest final score; the first, among equals.
    pub(crate) fn best_run(&self) -> &Replicate {
        let scored = self.runs.iter().zip(self.scores());
        let best = scored.min_by(|(_, a), (_, b)| b.total_cmp(a));
        best.map_or(&self.runs[0], |(run, _)| run)
    }

    fn admits(&self, run: &Replicate) -> bool {
        let is_peer = |own: &Replicate| own.config.seed != run.config.seed && own.replicates(run);
        self.runs.iter().all(is_peer)
    }

    /// A run that has the group's budget. One that stopped early may have kept an older one.
    fn typical_run(&self) -> &Replicate {
        let whole = self.runs.iter().find(|run| run.early_stop.is_none());
        whole.unwrap_or(&self.runs[0])
    }
}

fn split(runs: Vec<Replicate>, name: &str, folder: &Path, naming: Naming) -> Vec<RunGroup> {
    let mut groups: Vec<RunGroup> = Vec::new();
    for run in runs {
        match groups.iter_mut().find(|group| group.admits(&run)) {
            Some(group) => group.runs.push(run),
            None => groups.push(RunGroup {
                name: printable(name),
                settings: BTreeMap::new(),
                runs: vec![run],
                finals: Vec::new(),
                folder: folder.to_owned(),
                naming,
            }),
        }
    }
    groups
}

/// What to add to a combination's name for a run that was resumed with another length or settings.
fn departure(run: &Replicate, variant: &Variant) -> String {
    let mut changes = run.config.describe_changes();
    let planned = variant.config.describe_changes();
    changes.retain(|change| !planned.contains(change));
    let mut parts: Vec<String> = changes.into_iter().map(|(_, change)| change).collect();
    let (key, length) = length_of(&run.config);
    if run.early_stop.is_none() && (key, length) != length_of(&variant.config) {
        parts.push(format!("{key}={length}"));
    }
    if parts.is_empty() {
        return String::new();
    }
    printable(&format!(" ({})", parts.join(", ")))
}

/// Runs that were named one by one are seeds of one group if nothing else sets them apart. If that
/// would leave nothing to compare, they stay as they are.
pub(super) fn pool_lone_runs(groups: &mut Vec<RunGroup>) {
    let belongs_to = |pool: &RunGroup, group: &RunGroup| {
        let are_lone = pool.naming == Naming::Runs && group.naming == Naming::Runs;
        are_lone && pool.admits(&group.runs[0])
    };
    let Some((first, others)) = groups.split_first() else {
        return;
    };
    if others.iter().all(|group| belongs_to(first, group)) {
        return;
    }

    for group in std::mem::take(groups) {
        match groups.iter_mut().find(|pool| belongs_to(pool, &group)) {
            Some(pool) => pool.runs.extend(group.runs),
            None => groups.push(group),
        }
    }
}

/// Gives each group its values of the keys in which the groups differ.
pub(super) fn note_differences(groups: &mut [RunGroup]) {
    let settings = |group: &RunGroup| settings_in_words(&group.typical_run().config);
    let plain: Vec<_> = groups.iter().map(settings).collect();
    let keys: BTreeSet<&String> = plain.iter().flat_map(BTreeMap::keys).collect();
    for key in keys {
        let names = plain.iter().map(|settings| settings.get(key));
        let named = groups.iter().map(RunGroup::typical_run).zip(names);
        let value = |(run, name): (&Replicate, Option<&String>)| {
            // Where runs have one name for different contents, a checksum tells them apart.
            let is_namesake = |(other, its_name)| run.differs_in(key, other) && its_name == name;
            match name {
                None => "none".to_owned(),
                Some(name) if named.clone().any(is_namesake) => {
                    format!("{name} #{:08x}", run.inputs[key.as_str()])
                }
                Some(name) => name.clone(),
            }
        };
        let values: Vec<String> = named.clone().map(value).collect();
        if values.iter().any(|value| *value != values[0]) {
            for (group, value) in groups.iter_mut().zip(values) {
                group.settings.insert(key.clone(), printable(&value));
            }
        }
    }
}

/// The settings that can set a group apart.
fn settings_in_words(config: &Config) -> BTreeMap<String, String> {
    let mut settings = BTreeMap::new();
    for (key, value) in config.settings() {
        let is_overruled = key == "generations" && config.stop.games > 0;
        if key != "seed" && !key.starts_with("log.") && !is_overruled {
            settings.insert(key, value_in_words(&value));
        }
    }
    if !config.changes.is_empty() {
        settings.insert(CHANGES.to_owned(), dated_changes(config).join("; "));
    }
    settings
}

/// Each change of settings in words, with its generation.
pub(crate) fn dated_changes(config: &Config) -> Vec<String> {
    let dated = |(generation, change)| format!("{change} after generation {generation}");
    config.describe_changes().into_iter().map(dated).collect()
}

/// Brings the groups' settings into their names, if those are few and tell them all apart. Runs
/// that were named one by one keep their own names too.
pub(super) fn name_groups(groups: &mut [RunGroup]) {
    let terms = |group: &RunGroup| -> Vec<String> {
        let pairs = group.settings.iter().filter(|(key, _)| *key != CHANGES);
        pairs.map(|(key, value)| format!("{key}={value}")).collect()
    };
    let by_settings = |group: &RunGroup| printable(&terms(group).join(", "));
    let are_few = |group| (1..=MOST_KEYS_IN_NAME).contains(&terms(group).len());
    let names: BTreeSet<String> = groups.iter().map(by_settings).collect();
    let are_telling = groups.iter().all(are_few) && names.len() == groups.len();

    let mut taken = BTreeSet::new();
    for group in groups {
        let name = match (group.naming, are_telling) {
            (Naming::Runs, true) => format!("{} ({})", list_runs(group), by_settings(group)),
            (Naming::Runs, false) => list_runs(group),
            (Naming::Seeds, true) => by_settings(group),
            (Naming::Seeds, false) | (Naming::Sweep, _) => group.name.clone(),
        };
        group.name = name.clone();
        let mut number = 1;
        while !taken.insert(group.name.clone()) {
            number += 1;
            group.name = format!("{name} ({number})");
        }
    }
}

fn list_runs(group: &RunGroup) -> String {
    let listed = group.runs.iter().take(MOST_RUNS_IN_NAME);
    let labels: Vec<&str> = listed.map(|run| run.label.as_str()).collect();
    match group.runs.len() - labels.len() {
        0 => labels.join(", "),
        more => format!("{} and {more} more", labels.join(", ")),
    }
}
