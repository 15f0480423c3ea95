//! Clears away what a command has made, if it fails before it has played a generation.

use crate::core::store::{RunFolder, RunWriter, SeedList};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Removes its runs when it is dropped, unless it has been told to keep them.
#[derive(Default)]
pub(in crate::app::cli) struct NewFolders {
    runs: Vec<RunFolder>,
    /// The files and folders that did not exist, each after the folder that holds it.
    made: Vec<PathBuf>,
    out: PathBuf,
}

impl NewFolders {
    /// Call it before anything is made in `out`.
    pub(in crate::app::cli) fn at(out: &Path) -> Self {
        let mut made: Vec<PathBuf> = out.ancestors().map(Path::to_owned).collect();
        made.reverse();
        made.extend([SeedList::path_in(out), RunFolder::at(out).report_path()]);
        made.retain(|path| !path.exists());
        Self {
            runs: Vec::new(),
            made,
            out: out.to_owned(),
        }
    }

    /// Counts `out` itself as new, although it was made to reserve its name.
    pub(in crate::app::cli) fn with_reserved_name(mut self) -> Self {
        self.made.insert(0, self.out.clone());
        self
    }

    /// Call it before a run is made in this folder.
    pub(super) fn expect(&mut self, folder: &RunFolder) {
        if !folder.path().exists() {
            self.made.push(folder.path().to_owned());
        }
    }

    /// Notes a run that this command has made.
    pub(super) fn add(&mut self, folder: RunFolder) {
        self.runs.push(folder);
    }

    pub(super) fn keep(&mut self) {
        self.runs.clear();
        self.made.clear();
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        // The failure that led here is the one to report, so these go unreported.
        for run in self.runs.drain(..) {
            if let Ok(writer) = RunWriter::lock(run) {
                writer.discard();
            }
        }
        // Another process may have begun a run here meanwhile.
        let mut folders = RunFolder::seeds_in(&self.out);
        folders.push(RunFolder::at(&self.out));
        let is_in_use = folders.iter().any(RunFolder::holds_run);
        for path in self.made.iter().rev() {
            if fs::remove_dir(path).is_err() && !is_in_use {
                let _ = fs::remove_file(path);
            }
        }
    }
}
