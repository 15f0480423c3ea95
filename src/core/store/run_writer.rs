//! The one process that may write to a run folder.
//!
//! The checkpoint is the commit point. Rows and champions reach the disk before it and are cut back
//! to it on resuming; `best.genome` follows it and is repaired from it.

use super::{
    atomic::{self, TEMPORARY_PREFIX},
    checkpoint, metrics,
    run_folder::RunFolder,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Config, ConfigBuilder},
        state::{Genome, Metrics, TrainingState},
        text::read_text,
    },
};
use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

const LOCK: &str = ".lock";
const LARGEST_CONFIG: u64 = 1 << 20;

pub(crate) struct RunWriter {
    folder: RunFolder,
    /// The operating system releases the lock however the process ends.
    _lock: File,
    unsaved_rows: Vec<Metrics>,
    unsaved_champions: Vec<Genome>,
}

impl RunWriter {
    /// Fails unless a new run may start in this folder.
    pub(crate) fn check_vacant(folder: &RunFolder) -> Result<()> {
        let path = folder.path();
        let refuse = |problem: String, first_fix: String| {
            let fix = format!("{first_fix}choose another folder with --out");
            Err(Error::argument(problem).in_file(path).fix(fix))
        };
        if folder.holds_run() {
            let fix = format!("continue it with `evoku resume {}`, or ", path.display());
            return refuse("this folder already holds a run".to_owned(), fix);
        }
        if path.exists() && !path.is_dir() {
            return refuse("this is a file, not a folder".to_owned(), String::new());
        }
        let run_files = [
            folder.best_path(),
            folder.metrics_path(),
            folder.report_path(),
            folder.champions_path(),
            folder.config_path(),
        ];
        if let Some(file) = run_files.iter().find(|file| file.exists()) {
            let problem = format!("a new run would overwrite {}", file.display());
            return refuse(problem, "move that away, or ".to_owned());
        }
        Ok(())
    }

    /// Starts a new run.
    pub(crate) fn create(folder: RunFolder, state: &TrainingState) -> Result<Self> {
        Self::check_vacant(&folder)?;
        create_folder(folder.path())?;
        let writer = Self::lock(folder)?;
        // Another process may have started a run here before we had the lock.
        Self::check_vacant(&writer.folder)?;
        // From here on the run can be resumed, whatever else is missing.
        atomic::write(
            &writer.folder.checkpoint_path(),
            &checkpoint::to_bytes(state),
        )?;
        writer.repair(state)?;
        Ok(writer)
    }

    pub(crate) fn lock(folder: RunFolder) -> Result<Self> {
        let path = folder.path().join(LOCK);
        let file = open_to_append(&path).map_err(|cause| Error::writing(&path, &cause))?;
        match file.try_lock() {
            Ok(()) => Ok(Self {
                folder,
                _lock: file,
                unsaved_rows: Vec::new(),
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
    pub(crate) fn repair(&self, state: &TrainingState) -> Result<()> {
        let folder = &self.folder;
        let rows = folder.metrics(state.generation)?;
        create_folder(&folder.champions_path())?;
        self.remove_leftovers(state.generation)?;

        // Otherwise the next save would move a damaged checkpoint over the good previous one.
        if checkpoint::load(&folder.checkpoint_path()).is_err() {
            atomic::write(&folder.checkpoint_path(), &checkpoint::to_bytes(state))?;
        }
        let best = state.best();
        update_genome(&folder.champion_path(best.generation), &best)?;
        update_genome(&folder.best_path(), &best)?;
        atomic::update(
            &folder.metrics_path(),
            &[metrics::header(), metrics::lines(&rows)].concat(),
        )?;
        update_config(&folder.config_path(), &state.config)
    }

    /// Notes a completed generation for the next save.
    pub(crate) fn record(&mut self, state: &TrainingState, metrics: &Metrics) {
        self.unsaved_rows.push(metrics.clone());
        if state.incumbent.generation == state.generation {
            self.unsaved_champions.push(state.best());
        }
    }

    /// Commits the generations recorded since the last save, if there are any.
    pub(crate) fn save(&mut self, state: &TrainingState) -> Result<()> {
        if self.unsaved_rows.is_empty() {
            return Ok(());
        }
        let folder = &self.folder;
        for genome in self.unsaved_champions.drain(..) {
            genome.save(folder.champion_path(genome.generation))?;
        }
        let path = folder.metrics_path();
        let rows = std::mem::take(&mut self.unsaved_rows);
        append_rows(&path, &rows).map_err(|cause| Error::writing(&path, &cause))?;

        let bytes = checkpoint::to_bytes(state);
        atomic::write_keeping(
            &folder.checkpoint_path(),
            &bytes,
            &folder.previous_checkpoint_path(),
        )?;
        update_genome(&folder.best_path(), &state.best())
    }

    /// Removes what a killed process wrote after its last checkpoint.
    fn remove_leftovers(&self, last_generation: u32) -> Result<()> {
        let folder = &self.folder;
        let mut leftovers = unfinished_files(folder.path());
        leftovers.extend(unfinished_files(&folder.champions_path()));
        for generation in folder.champion_generations() {
            if generation > last_generation {
                leftovers.push(folder.champion_path(generation));
            }
        }
        for path in leftovers {
            fs::remove_file(&path).map_err(|cause| Error::writing(&path, &cause))?;
        }
        Ok(())
    }
}

fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::writing(path, &cause))
}

fn open_to_append(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path)
}

fn append_rows(path: &Path, rows: &[Metrics]) -> io::Result<()> {
    let mut file = open_to_append(path)?;
    let mut bytes = Vec::new();
    if file.metadata()?.len() == 0 {
        bytes = metrics::header();
    }
    bytes.extend(metrics::lines(rows));
    file.write_all(&bytes)?;
    file.sync_data()
}

/// Saves a genome, unless the file holds it already, in whatever format version.
fn update_genome(path: &Path, genome: &Genome) -> Result<()> {
    if Genome::load(path).as_ref() == Ok(genome) {
        return Ok(());
    }
    genome.save(path)
}

/// Makes the file say what the config says, and keeps its comments.
fn update_config(path: &Path, config: &Config) -> Result<()> {
    let Ok(old_text) = read_text(path, LARGEST_CONFIG) else {
        return atomic::write(path, config.to_string().as_bytes());
    };
    let written = ConfigBuilder::from_text(&old_text, None).and_then(|text| text.build(&[]));
    if written.as_ref() == Ok(config) {
        return Ok(());
    }
    atomic::write(path, config.edit_text(&old_text).as_bytes())
}

fn unfinished_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_unfinished = |entry: &fs::DirEntry| {
        entry
            .file_name()
            .to_string_lossy()
            .starts_with(TEMPORARY_PREFIX)
    };
    entries
        .filter(is_unfinished)
        .map(|entry| entry.path())
        .collect()
}
