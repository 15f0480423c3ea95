//! The runs that one command trains.

use super::new_folders::NewFolders;
use crate::{
    Error, ErrorKind, Result,
    app::cli::output,
    core::{
        registry::Registry,
        store::RunFolder,
        train::{Amendment, Run},
    },
};
use std::path::{Path, PathBuf};

/// Runs that are ready to go on. Only the first is kept open, so that a hundred seeds need no more
/// memory and files than one.
pub(in crate::app::cli) struct Runs {
    /// The run folder, or the parent of the seeds' folders.
    pub(super) path: PathBuf,
    first: Option<Run>,
    others: Vec<RunFolder>,
    /// Seeds that have no checkpoint.
    pub lost: Vec<RunFolder>,
    /// Whether making them ready changed any file.
    pub(super) has_written: bool,
    /// This comes after `first`, which must give up its lock before its folder can be removed.
    pub(super) new_folders: NewFolders,
}

impl Runs {
    pub(in crate::app::cli) fn in_folder(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            first: None,
            others: Vec::new(),
            lost: Vec::new(),
            has_written: false,
            new_folders: NewFolders::default(),
        }
    }

    /// For new runs, which are removed again if the command fails before it has played a generation.
    pub(in crate::app::cli) fn in_new_folder(path: &Path, new_folders: NewFolders) -> Self {
        Self {
            new_folders,
            ..Self::in_folder(path)
        }
    }

    /// Adds the run that `make` begins in this folder.
    pub(in crate::app::cli) fn add_new(
        &mut self,
        folder: RunFolder,
        make: impl FnOnce(RunFolder) -> Result<Run>,
    ) -> Result<()> {
        self.new_folders.expect(&folder);
        let run = make(folder)?;
        self.new_folders.add(run.folder().clone());
        self.add(run);
        Ok(())
    }

    pub(in crate::app::cli) fn add(&mut self, run: Run) {
        self.has_written |= run.has_written();
        match self.first {
            None => self.first = Some(run),
            Some(_) => self.others.push(run.folder().clone()),
        }
    }

    /// Hands over each run, which is opened when its turn comes.
    pub(super) fn open_each<'a>(
        &mut self,
        registry: &'a Registry,
    ) -> impl Iterator<Item = Result<Run>> + use<'a> {
        let open = |folder| Ok(Run::open(registry, folder, &Amendment::default())?.0);
        let first = self.first.take().map(Ok);
        let others = std::mem::take(&mut self.others);
        first.into_iter().chain(others.into_iter().map(open))
    }
}

/// Fails if any runs have lost their checkpoints, and names them.
pub(in crate::app::cli) fn check_none_lost(lost: &[RunFolder]) -> Result<()> {
    if lost.is_empty() {
        return Ok(());
    }
    let names: Vec<String> = lost
        .iter()
        .map(|run| output::shell_path(run.path()))
        .collect();
    let problem = format!(
        "there is no checkpoint to go on from in {}",
        names.join(", ")
    );
    Err(Error::new(ErrorKind::Unreadable, problem).fix(
        "restore checkpoint.bin; or move the folder away, and `resume` or `train --seeds` \
         begins that seed afresh",
    ))
}
