//! The one process that may write to a run folder.
//!
//! The checkpoint is the commit point. Rows, champions and snapshots reach the disk before it and
//! are cut back to it on resuming. `best.genome` and the thinning of the past follow it, and are
//! repaired from it.

use super::{
    atomic::{self, TEMPORARY_PREFIX, create_folder},
    checkpoint, checksums, lineage, metrics,
    run_folder::RunFolder,
    saving::Saving,
    snapshots,
    table_file::{self, append, cut_back},
    thinning::Spacing,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Config, ConfigBuilder},
        error::shell_path,
        state::{Descent, Genome, Metrics, TrainingState},
        text::read_text,
    },
};
use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

const LARGEST_CONFIG: u64 = 1 << 20;

pub(crate) struct RunWriter {
    folder: RunFolder,
    /// The operating system releases the lock however the process ends.
    _lock: File,
    unsaved_rows: Vec<Metrics>,
    unsaved_champions: Vec<Genome>,
    /// Whole lines of `lineage.csv`.
    unsaved_lineage: Vec<u8>,
    unsaved_checksums: Vec<u8>,
    /// The spacing to which this process last thinned `lineage.csv`.
    lineage_spacing: Spacing,
}

impl RunWriter {
    /// Fails unless a new run may start in this folder.
    pub(crate) fn check_vacant(folder: &RunFolder) -> Result<()> {
        folder.check_files()?;
        let path = folder.path();
        let refuse = |problem: String, first_fix: String| {
            let fix = format!("{first_fix}choose another folder with --out");
            Err(Error::argument(problem).in_file(path).fix(fix))
        };
        if folder.holds_run() {
            let fix = format!("continue it with `evoku resume {}`, or ", shell_path(path));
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
            folder.snapshots_path(),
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
        // Once the checkpoint is there the run can be resumed, whatever else is missing.
        Self::begin(folder, state, |folder| save_checkpoint(folder, state))
    }

    /// Starts a run that shares its past with `original`, which is only read.
    pub(crate) fn branch(
        folder: RunFolder,
        original: &RunFolder,
        state: &TrainingState,
    ) -> Result<Self> {
        Self::begin(folder, state, |folder| {
            copy_past(original, folder, state.generation)?;
            update_config(&folder.config_path(), state.whole_config())?;
            save_checkpoint(folder, state)
        })
    }

    /// Makes a new run whole, beginning with what `fill` puts there, or leaves no file of it.
    fn begin(
        folder: RunFolder,
        state: &TrainingState,
        fill: impl FnOnce(&RunFolder) -> Result<()>,
    ) -> Result<Self> {
        let _saving = Saving::begin();
        let mut writer = Self::claim(folder)?;
        match fill(&writer.folder).and_then(|()| writer.repair(state)) {
            Ok(_) => Ok(writer),
            Err(error) => {
                writer.discard();
                Err(error)
            }
        }
    }

    /// Removes every file of a run that has only just been made, as far as that is possible.
    pub(crate) fn discard(self) {
        let _ = fs::remove_dir_all(self.folder.champions_path());
        let _ = fs::remove_dir_all(self.folder.snapshots_path());
        for path in self.folder.files() {
            let _ = fs::remove_file(path);
        }
    }

    /// Makes and locks a folder for a new run.
    fn claim(folder: RunFolder) -> Result<Self> {
        Self::check_vacant(&folder)?;
        create_folder(folder.path())?;
        let writer = Self::lock(folder)?;
        // Another process may have started a run here before we had the lock.
        Self::check_vacant(&writer.folder)?;
        // Checksums that were left by a deleted run would disown the rows of this one.
        cut_back(&writer.folder.checksums_path(), 0)?;
        Ok(writer)
    }

    pub(crate) fn lock(folder: RunFolder) -> Result<Self> {
        folder.check_files()?;
        let path = folder.lock_path();
        let file = open_to_lock(&path).map_err(|cause| Error::writing(&path, &cause))?;
        match file.try_lock() {
            Ok(()) => Ok(Self {
                folder,
                _lock: file,
                unsaved_rows: Vec::new(),
                unsaved_champions: Vec::new(),
                unsaved_lineage: Vec::new(),
                unsaved_checksums: Vec::new(),
                lineage_spacing: Spacing::KEEPS_ALL,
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
    pub(crate) fn repair(&mut self, state: &TrainingState) -> Result<bool> {
        let _saving = Saving::begin();
        let goes_back = self.folder.names_previous();
        self.folder = RunFolder::at(self.folder.path());
        let folder = &self.folder;
        let rows = folder.metrics_to_rewrite(state.generation)?;
        create_folder(&folder.champions_path())?;

        // The config goes first, since it has the last word on how the run goes on.
        let mut has_changed = update_config(&folder.config_path(), state.whole_config())?;
        // The next save must not move a damaged checkpoint over the good previous one.
        let saved = checkpoint::load(&folder.checkpoint_path());
        if goes_back || !saved.is_ok_and(|saved| saved.whole_config() == state.whole_config()) {
            save_checkpoint(folder, state)?;
            has_changed = true;
        }
        self.remove_leftovers(state.generation)?;

        let best = state.best();
        // A champion's file tells how things stood when it won, so it is only replaced if it is lost.
        let champion_path = folder.champion_path(best.generation);
        if !Genome::load(&champion_path).is_ok_and(|saved| saved.genes == best.genes) {
            atomic::update(&champion_path, &best.to_bytes())?;
            has_changed = true;
        }
        has_changed |= update_genome(&folder.best_path(), &best)?;

        let table = [metrics::header(), metrics::lines(&rows)].concat();
        if !atomic::holds(&folder.metrics_path(), &table) {
            atomic::update(&folder.metrics_path(), &table)?;
            has_changed = true;
        }

        if state.generation == 0 {
            snapshots::keep(folder, state)?;
        }
        self.thin(state)?;
        Ok(has_changed)
    }

    /// Notes a completed generation for the next save.
    pub(crate) fn record(&mut self, state: &TrainingState, metrics: &Metrics, genomes: &[Descent]) {
        self.unsaved_rows.push(metrics.clone());
        if state.incumbent.generation == state.generation {
            self.unsaved_champions.push(state.best());
        }
        let logged = if state.config.log.lineage {
            genomes
        } else {
            &[]
        };
        if Spacing::of(state).keeps(state.generation) {
            self.unsaved_lineage
                .extend(lineage::lines(state.generation, logged));
        }
        self.unsaved_checksums
            .extend(checksums::line(metrics, logged));
    }

    /// Whether generations have been recorded since the last save.
    pub(crate) fn has_unsaved(&self) -> bool {
        !self.unsaved_rows.is_empty()
    }

    /// Whether the run must be saved now, so that its files do not depend on when it is saved. A
    /// change of settings may alter how much of the past is kept.
    pub(crate) fn must_save(state: &TrainingState) -> bool {
        snapshots::is_due(state) || state.has_change_due()
    }

    /// Commits the state, with the generations recorded since the last save.
    pub(crate) fn save(&mut self, state: &TrainingState) -> Result<()> {
        let _saving = Saving::begin();
        let folder = &self.folder;
        for genome in self.unsaved_champions.drain(..) {
            atomic::update(&folder.champion_path(genome.generation), &genome.to_bytes())?;
        }
        let sums = std::mem::take(&mut self.unsaved_checksums);
        append(&folder.checksums_path(), checksums::HEADER, &sums)?;
        let rows = metrics::lines(&std::mem::take(&mut self.unsaved_rows));
        append(&folder.metrics_path(), &metrics::header(), &rows)?;
        let genomes = std::mem::take(&mut self.unsaved_lineage);
        append(&folder.lineage_path(), lineage::HEADER, &genomes)?;
        snapshots::keep(folder, state)?;

        let bytes = checkpoint::to_bytes(state);
        atomic::write_keeping(
            &folder.checkpoint_path(),
            &bytes,
            &folder.previous_checkpoint_path(),
        )?;
        update_genome(&folder.best_path(), &state.best())?;
        self.thin(state)
    }

    /// Removes the champions and the lineage for which `log.kept_generations` has no more room.
    fn thin(&mut self, state: &TrainingState) -> Result<()> {
        let spacing = Spacing::of(state);
        if spacing == Spacing::KEEPS_ALL {
            return Ok(());
        }
        let folder = &self.folder;
        for generation in spacing.surplus(&folder.champion_generations()) {
            remove(&folder.champion_path(generation))?;
        }
        if spacing != self.lineage_spacing {
            table_file::retain(&folder.lineage_path(), |row| spacing.keeps(row))?;
            self.lineage_spacing = spacing;
        }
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
        leftovers.extend(unfinished_files(&folder.snapshots_path()));
        for generation in folder.snapshot_generations() {
            if generation > last_generation {
                leftovers.push(folder.snapshot_path(generation));
            }
        }
        leftovers.iter().try_for_each(|path| remove(path))?;

        cut_back(&folder.checksums_path(), last_generation)?;
        cut_back(&folder.lineage_path(), last_generation)
    }
}

fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(|cause| Error::writing(path, &cause))
}

/// Not in append mode, in which Windows cannot lock a file.
fn open_to_lock(path: &Path) -> io::Result<File> {
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}

fn save_checkpoint(folder: &RunFolder, state: &TrainingState) -> Result<()> {
    atomic::update(&folder.checkpoint_path(), &checkpoint::to_bytes(state))
}

/// Copies the files that a checkpoint cannot bring back. The tables are cut back to `last` later.
fn copy_past(original: &RunFolder, branch: &RunFolder, last: u32) -> Result<()> {
    let paths = [
        RunFolder::config_path,
        RunFolder::metrics_path,
        RunFolder::lineage_path,
        RunFolder::checksums_path,
    ];
    for path_in in paths {
        if path_in(original).exists() {
            atomic::copy(&path_in(original), &path_in(branch))?;
        }
    }
    create_folder(&branch.champions_path())?;
    for generation in original.champion_generations() {
        // What is no genome may be a hard link to any file at all.
        if generation <= last && original.champion(generation).is_ok() {
            atomic::copy(
                &original.champion_path(generation),
                &branch.champion_path(generation),
            )?;
        }
    }
    for generation in original.snapshot_generations() {
        let snapshot = original.snapshot_path(generation);
        if generation <= last && checkpoint::load(&snapshot).is_ok() {
            create_folder(&branch.snapshots_path())?;
            atomic::copy(&snapshot, &branch.snapshot_path(generation))?;
        }
    }
    Ok(())
}

/// Saves a genome and says so, unless the file holds it already, in whatever format version.
fn update_genome(path: &Path, genome: &Genome) -> Result<bool> {
    if Genome::load(path).as_ref() == Ok(genome) {
        return Ok(false);
    }
    atomic::update(path, &genome.to_bytes())?;
    Ok(true)
}

/// Makes the file say what the config says, with its comments kept. Returns whether it changed.
fn update_config(path: &Path, config: &Config) -> Result<bool> {
    let Ok(old_text) = read_text(path, LARGEST_CONFIG) else {
        atomic::update(path, config.to_string().as_bytes())?;
        return Ok(true);
    };
    let written = ConfigBuilder::from_text(&old_text, None).and_then(|text| text.build(&[]));
    if written.as_ref() == Ok(config) {
        return Ok(false);
    }
    atomic::update(path, config.edit_text(&old_text).as_bytes())?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{Seek, Write};

    #[test]
    fn the_lock_is_not_opened_in_append_mode() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(".lock");
        let mut file = open_to_lock(&path).unwrap();
        file.write_all(b"a").unwrap();
        file.rewind().unwrap();
        file.write_all(b"b").unwrap();
        assert_eq!(fs::read(path).unwrap(), b"b");
    }
}
