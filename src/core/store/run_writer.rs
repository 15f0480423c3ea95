//! The one process that may write to a run folder.
//!
//! The checkpoint is the commit point. Rows, champions and snapshots reach the disk before it and
//! are cut back to it on resuming. `best.genome` and the thinning of the past follow it, and are
//! repaired from it.

use super::{
    atomic::{self, Saving, create_folder},
    checkpoint, metrics,
    retention::{Spacing, keep_snapshot},
    run_folder::*,
    tables::{
        self, CHECKSUMS_HEADER, LINEAGE_HEADER, append, checksums_line, cut_back, lineage_lines,
    },
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Config,
        error::shell_path,
        state::{Descent, Genome, Metrics, TrainingState},
        text::read_text,
    },
};
use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
};

const LARGEST_CONFIG: u64 = 1 << 20;

pub(crate) struct RunWriter {
    pub folder: RunFolder,
    /// The operating system releases the lock however the process ends.
    _lock: File,
    unsaved: Unsaved,
    /// The spacing to which this process last thinned `lineage.csv`.
    lineage_spacing: Spacing,
}

/// What has been recorded since the last save: new champions, and whole lines of the three tables.
#[derive(Default)]
struct Unsaved {
    champions: Vec<Genome>,
    checksums: String,
    metrics: String,
    lineage: String,
}

impl RunWriter {
    /// Fails unless a new run may start in this folder.
    pub(crate) fn check_vacant(folder: &RunFolder) -> Result<()> {
        folder.check_files()?;
        let path = folder.path();
        let refuse = |problem: &str, first_fix: &str| {
            let fix = format!("{first_fix}choose another folder with --out");
            Err(Error::argument(problem).in_file(path).fix(fix))
        };
        if folder.holds_run() {
            let fix = format!("continue it with `evoku resume {}`, or ", shell_path(path));
            return refuse("this folder already holds a run", &fix);
        }
        if path.exists() && !path.is_dir() {
            return refuse("this is a file, not a folder", "");
        }
        for name in [BEST, METRICS, LINEAGE, REPORT, CHAMPIONS, SNAPSHOTS, CONFIG] {
            if folder.file(name).exists() {
                let problem = format!("a new run would overwrite {}", folder.file(name).display());
                return refuse(&problem, "move that away, or ");
            }
        }
        Ok(())
    }

    /// Makes a new run whole, or leaves no file of it. A branch shares its past with `original`,
    /// which is only read.
    pub(crate) fn create(
        folder: RunFolder,
        state: &TrainingState,
        original: Option<&RunFolder>,
    ) -> Result<Self> {
        let _saving = Saving::begin();
        Self::check_vacant(&folder)?;
        create_folder(folder.path())?;
        let mut writer = Self::lock(folder.clone())?;
        // Another process may have started a run here before we had the lock.
        Self::check_vacant(&folder)?;
        // Checksums that were left by a deleted run would disown the rows of this one.
        cut_back(&folder.file(CHECKSUMS), 0)?;

        let mut fill = || {
            if let Some(original) = original {
                copy_past(original, &folder, state.generation)?;
                update_config(&folder.config_path(), state.whole_config())?;
            }
            // Once the checkpoint is there the run can be resumed, whatever else is missing.
            atomic::update(&folder.file(CHECKPOINT), &checkpoint::to_bytes(state))?;
            writer.repair(state)
        };
        if let Err(error) = fill() {
            writer.discard();
            return Err(error);
        }
        Ok(writer)
    }

    /// Removes every file of a run that has only just been made, as far as that is possible.
    pub(crate) fn discard(self) {
        let _ = fs::remove_dir_all(self.folder.file(CHAMPIONS));
        let _ = fs::remove_dir_all(self.folder.file(SNAPSHOTS));
        for name in RUN_FILES {
            let _ = fs::remove_file(self.folder.file(name));
        }
    }

    pub(crate) fn lock(folder: RunFolder) -> Result<Self> {
        folder.check_files()?;
        let path = folder.file(LOCK);
        let file = open_to_lock(&path).map_err(|cause| Error::writing(&path, &cause))?;
        file.try_lock().map_err(|refusal| match refusal {
            TryLockError::Error(cause) => Error::writing(&path, &cause),
            TryLockError::WouldBlock => {
                Error::new(ErrorKind::Locked, "another evoku process is using this run")
                    .in_file(folder.path())
                    .fix("wait for it to finish, or stop it")
            }
        })?;
        Ok(Self {
            folder,
            _lock: file,
            unsaved: Unsaved::default(),
            lineage_spacing: Spacing::KEEPS_ALL,
        })
    }

    /// Brings every file into line with the state, and says whether that changed any. A folder in
    /// order is left untouched.
    pub(crate) fn repair(&mut self, state: &TrainingState) -> Result<bool> {
        let _saving = Saving::begin();
        let goes_back = std::mem::take(&mut self.folder.names_previous);
        let folder = &self.folder;
        let last = state.generation;
        let rows = folder.metrics_to_rewrite(last)?;
        create_folder(&folder.file(CHAMPIONS))?;

        // The config goes first, since it has the last word on how the run goes on.
        let mut has_changed = update_config(&folder.config_path(), state.whole_config())?;
        // The next save must not move a damaged checkpoint over the good previous one.
        let saved = checkpoint::load(&folder.file(CHECKPOINT));
        if goes_back || !saved.is_ok_and(|saved| saved.whole_config() == state.whole_config()) {
            atomic::update(&folder.file(CHECKPOINT), &checkpoint::to_bytes(state))?;
            has_changed = true;
        }

        // What a killed process wrote after the checkpoint goes.
        atomic::remove_unfinished(folder.path())?;
        for archive in [folder.champions(), folder.snapshots()] {
            atomic::remove_unfinished(&archive.folder)?;
            for later in archive.generations().into_iter().filter(|&own| own > last) {
                atomic::remove(&archive.path(later))?;
            }
        }
        cut_back(&folder.file(CHECKSUMS), last)?;
        cut_back(&folder.file(LINEAGE), last)?;

        let best = state.best();
        // A champion's file tells how things stood when it won, so it is only replaced if it is lost.
        let champion_path = folder.champions().path(best.generation);
        if !Genome::load(&champion_path).is_ok_and(|saved| saved.genes == best.genes) {
            has_changed |= update_genome(&champion_path, &best)?;
        }
        has_changed |= update_genome(&folder.best_path(), &best)?;

        let mut table = metrics::HEADER.to_owned();
        table.extend(rows.iter().map(metrics::line));
        has_changed |= !atomic::holds(&folder.file(METRICS), table.as_bytes());
        atomic::update(&folder.file(METRICS), table.as_bytes())?;

        if state.generation == 0 {
            keep_snapshot(folder, state)?;
        }
        self.thin(state)?;
        Ok(has_changed)
    }

    /// Notes a completed generation for the next save.
    pub(crate) fn record(&mut self, state: &TrainingState, row: &Metrics, genomes: &[Descent]) {
        let unsaved = &mut self.unsaved;
        unsaved.metrics += &metrics::line(row);
        if state.incumbent.generation == state.generation {
            unsaved.champions.push(state.best());
        }
        if Spacing::of(state).keeps(state.generation) {
            unsaved.lineage += &lineage_lines(state.generation, genomes);
        }
        unsaved.checksums += &checksums_line(row, genomes);
    }

    /// Whether generations have been recorded since the last save.
    pub(crate) fn has_unsaved(&self) -> bool {
        !self.unsaved.metrics.is_empty()
    }

    /// Commits the state, with the generations recorded since the last save.
    pub(crate) fn save(&mut self, state: &TrainingState) -> Result<()> {
        let _saving = Saving::begin();
        let folder = &self.folder;
        let new = std::mem::take(&mut self.unsaved);
        for genome in new.champions {
            let path = folder.champions().path(genome.generation);
            atomic::update(&path, &genome.to_bytes())?;
        }
        append(&folder.file(CHECKSUMS), CHECKSUMS_HEADER, &new.checksums)?;
        append(&folder.file(METRICS), metrics::HEADER, &new.metrics)?;
        append(&folder.file(LINEAGE), LINEAGE_HEADER, &new.lineage)?;
        keep_snapshot(folder, state)?;

        let [latest, previous] = [CHECKPOINT, PREVIOUS_CHECKPOINT].map(|name| folder.file(name));
        atomic::write_keeping(&latest, &checkpoint::to_bytes(state), &previous)?;
        update_genome(&folder.best_path(), &state.best())?;
        self.thin(state)
    }

    /// Removes the champions and the lineage for which `log.kept_generations` has no more room.
    fn thin(&mut self, state: &TrainingState) -> Result<()> {
        let spacing = Spacing::of(state);
        if spacing == Spacing::KEEPS_ALL {
            return Ok(());
        }
        let champions = self.folder.champions();
        for generation in spacing.surplus(&champions.generations()) {
            atomic::remove(&champions.path(generation))?;
        }
        if spacing != self.lineage_spacing {
            tables::retain(&self.folder.file(LINEAGE), |row| spacing.keeps(row))?;
            self.lineage_spacing = spacing;
        }
        Ok(())
    }
}

/// Not in append mode, in which Windows cannot lock a file.
fn open_to_lock(path: &Path) -> io::Result<File> {
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}

/// Copies the files that a checkpoint cannot bring back. The tables are cut back to `last` later.
fn copy_past(original: &RunFolder, branch: &RunFolder, last: u32) -> Result<()> {
    for name in [CONFIG, METRICS, LINEAGE, CHECKSUMS] {
        if original.file(name).exists() {
            atomic::copy(&original.file(name), &branch.file(name))?;
        }
    }
    // A file that is not what its name says may be a hard link to any file at all.
    let copy = |archive_of: fn(&RunFolder) -> Archive, is_sound: fn(&Path) -> bool| {
        let (from, to) = (archive_of(original), archive_of(branch));
        for generation in from.generations() {
            if generation <= last && is_sound(&from.path(generation)) {
                create_folder(&to.folder)?;
                atomic::copy(&from.path(generation), &to.path(generation))?;
            }
        }
        Ok(())
    };
    copy(RunFolder::champions, |path| Genome::load(path).is_ok())?;
    copy(RunFolder::snapshots, |path| checkpoint::load(path).is_ok())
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
    let text = match read_text(path, LARGEST_CONFIG) {
        Ok(old) if checkpoint::read_config(&old).as_ref() == Ok(config) => return Ok(false),
        Ok(old) => config.edit_text(&old),
        Err(_) => config.to_string(),
    };
    atomic::update(path, text.as_bytes())?;
    Ok(true)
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
