//! The one process that may write to a run folder.
//!
//! The checkpoint is the commit point. Rows and champions reach the disk before it and are cut back
//! to it on resuming; `best.genome` follows it and is mended from it.

use super::{CHAMPIONS, PREVIOUS, RunFolder};
use crate::{
    Error, ErrorKind, Result,
    core::store::{
        Checkpoint, Genome, Metrics,
        atomic::{self, TEMPORARY_PREFIX},
        metrics::HEADER,
    },
};
use std::{
    fs::{self, File, TryLockError},
    io::Write,
    path::{Path, PathBuf},
};

const LOCK: &str = ".lock";

pub(crate) struct RunWriter {
    folder: RunFolder,
    /// The operating system releases the lock however the process ends.
    _lock: File,
    unsaved_rows: String,
    unsaved_champions: Vec<Genome>,
}

impl RunWriter {
    /// Fails unless a new run may start in this folder.
    pub(crate) fn check_vacant(folder: &RunFolder) -> Result<()> {
        let path = folder.path();
        let ours = [
            folder.best_path(),
            folder.metrics_path(),
            folder.report_path(),
            path.join(CHAMPIONS),
        ];
        let (problem, fix) = if folder.holds_run() {
            (
                "this folder already holds a run".to_owned(),
                format!(
                    "continue it with `evoku resume {}`, or choose",
                    path.display()
                ),
            )
        } else if path.exists() && !path.is_dir() {
            (
                "this is a file, not a folder".to_owned(),
                "choose".to_owned(),
            )
        } else if let Some(file) = ours
            .into_iter()
            .chain([folder.config_path()])
            .find(|file| file.exists())
        {
            (
                format!("a new run would overwrite {}", file.display()),
                "move that away, or choose".to_owned(),
            )
        } else {
            return Ok(());
        };
        Err(Error::argument(problem)
            .in_file(path)
            .fix(format!("{fix} another folder with --out")))
    }

    /// Starts a new run.
    pub(crate) fn create(folder: RunFolder, checkpoint: &Checkpoint) -> Result<Self> {
        Self::check_vacant(&folder)?;
        fs::create_dir_all(folder.path()).map_err(|cause| Error::writing(folder.path(), &cause))?;
        let writer = Self::lock(folder)?;
        Self::check_vacant(&writer.folder)?;
        // From here on the run can be resumed, whatever else is missing.
        atomic::write(&writer.folder.checkpoint_path(), &checkpoint.to_bytes())?;
        writer.mend(checkpoint)?;
        Ok(writer)
    }

    pub(crate) fn lock(folder: RunFolder) -> Result<Self> {
        let path = folder.path().join(LOCK);
        let file = File::options()
            .create(true)
            .append(true)
            .open(&path)
            .map_err(|cause| Error::writing(&path, &cause))?;
        match file.try_lock() {
            Ok(()) => Ok(Self {
                folder,
                _lock: file,
                unsaved_rows: String::new(),
                unsaved_champions: Vec::new(),
            }),
            Err(TryLockError::Error(cause)) => Err(Error::writing(&path, &cause)),
            Err(TryLockError::WouldBlock) => Err(Error::new(
                ErrorKind::Locked,
                "another evoku process is using this run",
            )
            .in_file(folder.path())
            .fix("wait for it to finish, or stop it")),
        }
    }

    pub(crate) fn folder(&self) -> &RunFolder {
        &self.folder
    }

    /// Brings every other file into line with the checkpoint. A folder in order is left untouched.
    pub(crate) fn mend(&self, checkpoint: &Checkpoint) -> Result<()> {
        let folder = &self.folder;
        let rows: String = folder
            .metrics(checkpoint.generation)?
            .iter()
            .map(Metrics::row)
            .collect();
        let champions = folder.path().join(CHAMPIONS);
        fs::create_dir_all(&champions).map_err(|cause| Error::writing(&champions, &cause))?;
        let uncommitted = folder
            .champion_generations()
            .into_iter()
            .filter(|&generation| generation > checkpoint.generation);
        let leftovers = uncommitted.map(|generation| folder.champion_path(generation));
        for path in leftovers
            .chain(unfinished_files(folder.path()))
            .chain(unfinished_files(&champions))
        {
            fs::remove_file(&path).map_err(|cause| Error::writing(&path, &cause))?;
        }
        // Otherwise the next save would move a damaged checkpoint over the good previous one.
        if Checkpoint::load(&folder.checkpoint_path()).is_err() {
            atomic::write(&folder.checkpoint_path(), &checkpoint.to_bytes())?;
        }
        let best = checkpoint.best();
        atomic::update(&folder.champion_path(best.generation), &best.to_bytes())?;
        atomic::update(&folder.best_path(), &best.to_bytes())?;
        atomic::update(
            &folder.metrics_path(),
            (HEADER.to_owned() + &rows).as_bytes(),
        )?;
        match crate::core::config::Config::load(folder.config_path()) {
            Ok(config) if config == checkpoint.config => Ok(()),
            _ => atomic::write(
                &folder.config_path(),
                checkpoint.config.to_string().as_bytes(),
            ),
        }
    }

    /// Notes a completed generation for the next save.
    pub(crate) fn record(&mut self, checkpoint: &Checkpoint, metrics: &Metrics) {
        self.unsaved_rows += &metrics.row();
        if checkpoint.incumbent.generation == checkpoint.generation {
            self.unsaved_champions.push(checkpoint.best());
        }
    }

    /// Commits the generations recorded since the last save, if there are any.
    pub(crate) fn save(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        if self.unsaved_rows.is_empty() {
            return Ok(());
        }
        let folder = &self.folder;
        for genome in self.unsaved_champions.drain(..) {
            genome.save(folder.champion_path(genome.generation))?;
        }
        let (path, rows) = (
            folder.metrics_path(),
            std::mem::take(&mut self.unsaved_rows),
        );
        let append = |mut file: File| {
            let header = if file.metadata()?.len() == 0 {
                HEADER
            } else {
                ""
            };
            file.write_all((header.to_owned() + &rows).as_bytes())?;
            file.sync_data()
        };
        File::options()
            .create(true)
            .append(true)
            .open(&path)
            .and_then(append)
            .map_err(|cause| Error::writing(&path, &cause))?;
        atomic::write_keeping(
            &folder.checkpoint_path(),
            &checkpoint.to_bytes(),
            Some(&folder.path().join(PREVIOUS)),
        )?;
        atomic::update(&folder.best_path(), &checkpoint.best().to_bytes())
    }
}

fn unfinished_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| {
            entry
                .file_name()
                .to_string_lossy()
                .starts_with(TEMPORARY_PREFIX)
        })
        .map(|entry| entry.path())
}
