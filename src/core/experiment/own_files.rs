//! The names that evoku keeps for itself in the folder of a run, of seeds or of a sweep.

use crate::{
    Error, Result,
    core::store::{RunFolder, Sweep, atomic::folder_of},
};
use std::path::Path;

const OF_RUN: [&str; 10] = [
    ".lock",
    "best.genome",
    "champions",
    "checkpoint.bin",
    "checkpoint.previous.bin",
    "config.toml",
    "lineage.csv",
    "metrics.csv",
    "report.html",
    "snapshots",
];
const OF_SEEDS: [&str; 2] = ["report.html", "seeds.toml"];
const OF_SWEEP: [&str; 7] = [
    "curves.csv",
    "curves.svg",
    "differences.csv",
    "report.html",
    "scores.csv",
    "scores.svg",
    "sweep.toml",
];

/// Whether a folder of this name would be taken for one of evoku's own, or by Windows for a device.
pub(super) fn is_reserved(name: &str) -> bool {
    let name = name.to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    let is_device = matches!(stem, "con" | "prn" | "aux" | "nul")
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit]
            if digit.is_ascii_digit());
    let own_names = [&OF_RUN[..], &OF_SEEDS, &OF_SWEEP].concat();
    is_device || own_names.contains(&name.as_str()) || RunFolder::at(name).seed().is_some()
}

/// Fails if an output at `path` would take the place of a file of a run, of seeds or of a sweep.
pub(crate) fn check_not_own_file(path: &Path) -> Result<()> {
    // Writing to a link would reach the file behind it.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    match owner_of(&target) {
        Some(owner) => Err(Error::argument(format!("this is {owner}'s own file"))
            .in_file(path)
            .fix("name another file")),
        None => Ok(()),
    }
}

fn owner_of(path: &Path) -> Option<&'static str> {
    // Some file systems ignore letter case.
    let name = path.file_name()?.to_str()?.to_lowercase();
    let is_among = |names: &[&str]| names.contains(&name.as_str());
    let folder = folder_of(path);
    let is_run = |folder: &Path| RunFolder::at(folder).holds_run();
    let is_subfolder = folder.ends_with("champions") || folder.ends_with("snapshots");
    let is_of_past = is_subfolder && is_run(folder_of(folder));

    if is_of_past || is_among(&OF_RUN) && is_run(folder) {
        Some("a run")
    } else if is_among(&OF_SWEEP) && Sweep::path_in(folder).exists() {
        Some("a sweep")
    } else if is_among(&OF_SEEDS) && !RunFolder::seeds_in(folder).is_empty() {
        Some("a folder of seeds")
    } else {
        None
    }
}
