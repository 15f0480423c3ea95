//! The runs that one command trains.

use crate::{
    Error, ErrorKind, Result,
    app::cli::output,
    core::{
        experiment::{Collection, Member},
        registry::Registry,
        store::{RunFolder, RunWriter, SeedList},
        train::{Amendment, Run, Trainer, players_after},
    },
};
use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

/// Runs that are ready to go on. Only the first is kept open, so that a hundred seeds need no more
/// memory and files than one.
///
/// If the command fails before it has played a generation, dropping this clears away what it made.
pub(in crate::app::cli) struct Runs {
    /// The run folder, or the parent of the seeds' folders.
    pub(super) path: PathBuf,
    first: Option<Run>,
    folders: Vec<RunFolder>,
    /// Seeds that have no checkpoint.
    pub lost: Vec<RunFolder>,
    /// Whether this command has changed any file.
    pub(super) has_written: bool,
    /// Whether this command has made the runs, and none has played yet.
    pub(super) are_new: bool,
    /// The files and folders that did not exist, each after the folder that holds it.
    pub new_paths: Vec<PathBuf>,
}

impl Runs {
    pub(in crate::app::cli) fn in_folder(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            first: None,
            folders: Vec::new(),
            lost: Vec::new(),
            has_written: false,
            are_new: false,
            new_paths: Vec::new(),
        }
    }

    /// For new runs. Call it before anything is made in `path`.
    pub(in crate::app::cli) fn in_new_folder(path: &Path) -> Self {
        let mut runs = Self::in_folder(path);
        runs.are_new = true;
        let paths = &mut runs.new_paths;
        paths.extend(path.ancestors().map(Path::to_owned));
        paths.reverse();
        paths.extend([SeedList::path_in(path), RunFolder::at(path).report_path()]);
        paths.retain(|path| !path.exists());
        runs
    }

    /// Notes that a run is about to be made in this folder.
    pub(in crate::app::cli) fn expect_new(&mut self, folder: RunFolder) -> RunFolder {
        if !folder.path().exists() {
            self.new_paths.push(folder.path().to_owned());
        }
        folder
    }

    pub(in crate::app::cli) fn add(&mut self, run: Run) {
        self.has_written |= run.has_written;
        self.folders.push(run.folder().clone());
        self.first.get_or_insert(run);
    }

    /// Hands over each run, which is opened when its turn comes.
    pub(super) fn open_each<'a>(
        &mut self,
        registry: &'a Registry,
    ) -> impl Iterator<Item = Result<Run>> + use<'a> {
        let open = |folder| Ok(Run::open(registry, folder, &Amendment::default())?.0);
        let first = self.first.take().map(Ok);
        let others = self.folders.clone().into_iter().skip(1);
        first.into_iter().chain(others.map(open))
    }
}

impl Drop for Runs {
    fn drop(&mut self) {
        if !self.are_new {
            return;
        }
        // An open run holds the lock of its folder.
        self.first = None;
        // The failure that led here is the one to report, so these go unreported.
        for writer in self.folders.drain(..).flat_map(RunWriter::lock) {
            writer.discard();
        }
        // Another process may have begun a run here meanwhile.
        let mut folders = RunFolder::seeds_in(&self.path);
        folders.push(RunFolder::at(&self.path));
        let is_in_use = folders.iter().any(RunFolder::holds_run);
        for path in self.new_paths.iter().rev() {
            if fs::remove_dir(path).is_err() && !is_in_use {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// Fails if any runs have lost their checkpoints, and names them.
pub(in crate::app::cli) fn check_none_lost(lost: &[RunFolder]) -> Result<()> {
    if lost.is_empty() {
        return Ok(());
    }
    let names = lost.iter().map(|run| output::shell_path(run.path()));
    let names = Vec::from_iter(names).join(", ");
    let problem = format!("there is no checkpoint to go on from in {names}");
    Err(Error::new(ErrorKind::Unreadable, problem).fix(
        "restore checkpoint.bin; or move the folder away, and `resume` or `train --seeds` \
         begins that seed afresh",
    ))
}

/// Makes sure that the engines which the runs have yet to meet are allowed and can start, before
/// any run is changed.
pub(in crate::app::cli) fn try_engines(
    registry: &Registry,
    collection: &Collection,
    amendment: &Amendment,
) -> Result<()> {
    let mut tried = HashSet::new();
    for member in &collection.members {
        let (config, next) = match member {
            Member::Unbegun(_, config) => ((**config).clone(), 1),
            // A run that cannot go on says why when it is opened.
            Member::Saved(folder) => match Trainer::resume(registry, folder, amendment, None) {
                Ok((trainer, _)) if trainer.has_work() => {
                    let next = trainer.generation().saturating_add(1);
                    (trainer.state().whole_config().clone(), next)
                }
                _ => continue,
            },
            Member::Lost(_) => continue,
        };
        if tried.insert(players_after(&config, next)?) {
            let outcome = registry.try_engines(&config, next);
            outcome.map_err(|error| error.in_file(member.folder().path()))?;
        }
    }
    Ok(())
}
