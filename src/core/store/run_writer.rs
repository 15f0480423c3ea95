//! The one process that may write to a run folder.
//!
//! The checkpoint is the commit point. Rows and champions reach the disk before it and are cut back
//! to it on resuming; `best.genome` follows it and is repaired from it.

use super::{
    atomic::{self, TEMPORARY_PREFIX},
    checkpoint, lineage, metrics,
    run_folder::RunFolder,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Config, ConfigBuilder},
        state::{Descent, Genome, Metrics, TrainingState},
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
    /// Whole lines of `lineage.csv`.
    unsaved_lineage: Vec<u8>,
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
            folder.lineage_path(),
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
        Self::claim(folder)?.begin(state)
    }

    /// Starts a run that shares its past with `original`, which is only read.
    pub(crate) fn branch(
        folder: RunFolder,
        original: &RunFolder,
        state: &TrainingState,
    ) -> Result<Self> {
        let writer = Self::claim(folder)?;
        let folder = &writer.folder;
        create_folder(&folder.champions_path())?;

        let paths = [
            RunFolder::config_path,
            RunFolder::metrics_path,
            RunFolder::lineage_path,
        ];
        for path_in in paths {
            copy_if_present(&path_in(original), &path_in(folder))?;
        }
        for generation in original.champion_generations() {
            let copy = folder.champion_path(generation);
            copy_if_present(&original.champion_path(generation), &copy)?;
        }
        update_config(&folder.config_path(), state.whole_config())?;
        writer.begin(state)
    }

    /// Makes and locks a folder for a new run.
    fn claim(folder: RunFolder) -> Result<Self> {
        Self::check_vacant(&folder)?;
        create_folder(folder.path())?;
        let writer = Self::lock(folder)?;
        // Another process may have started a run here before we had the lock.
        Self::check_vacant(&writer.folder)?;
        Ok(writer)
    }

    fn begin(self, state: &TrainingState) -> Result<Self> {
        // From here on the run can be resumed, whatever else is missing.
        atomic::write(&self.folder.checkpoint_path(), &checkpoint::to_bytes(state))?;
        self.repair(state)?;
        Ok(self)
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
                unsaved_lineage: Vec::new(),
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

    /// Brings every file into line with the state, and says whether that changed any. A folder in
    /// order is left untouched.
    pub(crate) fn repair(&self, state: &TrainingState) -> Result<bool> {
        let folder = &self.folder;
        let rows = folder.metrics_to_rewrite(state.generation)?;
        create_folder(&folder.champions_path())?;
        self.remove_leftovers(state.generation)?;

        // The config goes first, since it has the last word on how the run goes on.
        let mut has_changed = update_config(&folder.config_path(), state.whole_config())?;
        // The next save must not move a damaged checkpoint over the good previous one.
        let saved = checkpoint::load(&folder.checkpoint_path());
        if !saved.is_ok_and(|saved| saved.whole_config() == state.whole_config()) {
            atomic::write(&folder.checkpoint_path(), &checkpoint::to_bytes(state))?;
            has_changed = true;
        }

        let best = state.best();
        // A champion's file tells how things stood when it won, so it is only replaced if it is lost.
        let champion_path = folder.champion_path(best.generation);
        if !Genome::load(&champion_path).is_ok_and(|saved| saved.genes == best.genes) {
            best.save(champion_path)?;
            has_changed = true;
        }
        has_changed |= update_genome(&folder.best_path(), &best)?;

        let table = [metrics::header(), metrics::lines(&rows)].concat();
        if !atomic::holds(&folder.metrics_path(), &table) {
            atomic::write(&folder.metrics_path(), &table)?;
            has_changed = true;
        }
        Ok(has_changed)
    }

    /// Notes a completed generation for the next save.
    pub(crate) fn record(&mut self, state: &TrainingState, metrics: &Metrics, genomes: &[Descent]) {
        self.unsaved_rows.push(metrics.clone());
        if state.incumbent.generation == state.generation {
            self.unsaved_champions.push(state.best());
        }
        if state.config.log.lineage {
            let lines = lineage::lines(state.generation, genomes);
            self.unsaved_lineage.extend(lines);
        }
    }

    /// Whether generations have been recorded since the last save.
    pub(crate) fn has_unsaved(&self) -> bool {
        !self.unsaved_rows.is_empty()
    }

    /// Commits the state, with the generations recorded since the last save.
    pub(crate) fn save(&mut self, state: &TrainingState) -> Result<()> {
        let folder = &self.folder;
        for genome in self.unsaved_champions.drain(..) {
            genome.save(folder.champion_path(genome.generation))?;
        }
        let rows = metrics::lines(&std::mem::take(&mut self.unsaved_rows));
        append(&folder.metrics_path(), &metrics::header(), &rows)?;
        let genomes = std::mem::take(&mut self.unsaved_lineage);
        append(&folder.lineage_path(), lineage::HEADER, &genomes)?;

        let bytes = checkpoint::to_bytes(state);
        atomic::write_keeping(
            &folder.checkpoint_path(),
            &bytes,
            &folder.previous_checkpoint_path(),
        )?;
        update_genome(&folder.best_path(), &state.best())?;
        Ok(())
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

        let path = folder.lineage_path();
        if path.exists() {
            lineage::cut_back(&path, last_generation)
                .map_err(|cause| Error::writing(&path, &cause))?;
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

/// Adds lines to a table, and begins it with its header if it is new.
fn append(path: &Path, header: &[u8], lines: &[u8]) -> Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    let write = || {
        let mut file = open_to_append(path)?;
        if file.metadata()?.len() == 0 {
            file.write_all(header)?;
        }
        file.write_all(lines)?;
        file.sync_data()
    };
    write().map_err(|cause| Error::writing(path, &cause))
}

fn copy_if_present(original: &Path, copy: &Path) -> Result<()> {
    let Ok(mut source) = File::open(original) else {
        return Ok(());
    };
    // `fs::copy` would pass on the permissions of a run that is kept read-only.
    let mut write = || {
        let mut target = File::create(copy)?;
        io::copy(&mut source, &mut target)?;
        target.sync_data()
    };
    write().map_err(|cause| Error::writing(copy, &cause))
}

/// Saves a genome and says so, unless the file holds it already, in whatever format version.
fn update_genome(path: &Path, genome: &Genome) -> Result<bool> {
    if Genome::load(path).as_ref() == Ok(genome) {
        return Ok(false);
    }
    genome.save(path)?;
    Ok(true)
}

/// Makes the file say what the config says, with its comments kept. Returns whether it changed.
fn update_config(path: &Path, config: &Config) -> Result<bool> {
    let Ok(old_text) = read_text(path, LARGEST_CONFIG) else {
        atomic::write(path, config.to_string().as_bytes())?;
        return Ok(true);
    };
    let written = ConfigBuilder::from_text(&old_text, None).and_then(|text| text.build(&[]));
    if written.as_ref() == Ok(config) {
        return Ok(false);
    }
    atomic::write(path, config.edit_text(&old_text).as_bytes())?;
    Ok(true)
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
