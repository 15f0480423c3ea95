//! What folders are called in a report. It may be passed on, so it should not show where it was made.

use crate::core::error::printable;
use std::path::{Component, Path, PathBuf};

/// The last part of a path.
pub(crate) fn folder_name(path: &Path) -> String {
    last_parts(&whole_path(path), 1)
}

/// For each path, as few of its last parts as tell it from the others.
pub(super) fn distinct_names<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let paths: Vec<PathBuf> = paths.map(whole_path).collect();
    let name = |path: &PathBuf| {
        let shared_parts = |other: &PathBuf| {
            let pairs = path.components().rev().zip(other.components().rev());
            pairs.take_while(|(own, others)| own == others).count()
        };
        let others = paths.iter().filter(|other| *other != path);
        last_parts(path, 1 + others.map(shared_parts).max().unwrap_or(0))
    };
    paths.iter().map(name).collect()
}

/// The parts of a path with a slash between them, on any system.
pub(super) fn last_parts(path: &Path, count: usize) -> String {
    let names = path.components().filter_map(|part| match part {
        Component::Normal(name) => Some(name.to_string_lossy()),
        _ => None,
    });
    let names: Vec<_> = names.collect();
    printable(&names[names.len().saturating_sub(count)..].join("/"))
}

fn whole_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
