//! A run folder's layout, and reading from it.

use super::{atomic::folder_of, checkpoint, envelope, metrics, plain, thinning::Spacing};
use crate::{
    Error, ErrorKind, Result,
    core::{
        error::shell_path,
        state::{Genome, Metrics, TrainingState},
    },
};
use std::{
    fs,
    path::{Path, PathBuf},
};

const CHECKPOINT: &str = "checkpoint.bin";
const PREVIOUS_CHECKPOINT: &str = "checkpoint.previous.bin";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RunFolder {
    path: PathBuf,
    /// Whether the user named the previous checkpoint, which then stands for the run.
    names_previous: bool,
}

/// What a run's checkpoint holds.
pub(crate) struct Loaded {
    pub state: TrainingState,
    /// The file that held it.
    pub path: PathBuf,
    /// Why the latest checkpoint could not be used, if this is the previous one.
    damage: Option<Error>,
}

impl Loaded {
    /// What to tell the user if this is the previous checkpoint.
    pub(crate) fn warning(&self) -> Option<String> {
        let message = self.damage.as_ref()?.to_string();
        let problem = message.lines().next().unwrap_or_default();
        let generation = self.state.generation;
        Some(format!(
            "{problem}; using the previous checkpoint, from generation {generation}"
        ))
    }
}

impl RunFolder {
    pub(crate) fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            names_previous: false,
        }
    }

    /// The run that `path` names: its folder, or one of its two checkpoints.
    pub(crate) fn find(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default();
        let folder = if name == CHECKPOINT || name == PREVIOUS_CHECKPOINT {
            Self {
                names_previous: name == PREVIOUS_CHECKPOINT,
                ..Self::at(folder_of(path))
            }
        } else if path.is_file() {
            // Any other kind of file gets its own error here.
            checkpoint::load(path)?;
            return Err(Error::new(
                ErrorKind::WrongFile,
                "this checkpoint is not in a run folder",
            )
            .in_file(path)
            .fix(format!("put it in a folder of its own as {CHECKPOINT}")));
        } else {
            Self::at(path)
        };
        folder.check_files()?;
        if folder.holds_run() {
            return Ok(folder);
        }
        Err(Error::new(
            ErrorKind::Unreadable,
            format!("there is no run here: no {CHECKPOINT}"),
        )
        .in_file(path)
        .fix("name a folder that `evoku train` made, or start a run with `evoku train`"))
    }

    /// Whether `path` is the latest checkpoint of a run that has an earlier one to fall back on.
    pub(crate) fn is_checkpoint_of_run(path: &Path) -> bool {
        path.ends_with(CHECKPOINT)
            && Self::at(folder_of(path))
                .previous_checkpoint_path()
                .is_file()
    }

    /// The seeds' folders inside `parent`, by seed, whether or not they hold a checkpoint.
    pub(crate) fn seeds_in(parent: &Path) -> Vec<Self> {
        let seeds = numbered(parent, seed_in_name).into_iter();
        seeds.map(|seed| Self::for_seed(parent, seed)).collect()
    }

    /// The seed in the folder's name, if it is named as one of several seeds.
    pub(crate) fn seed(&self) -> Option<u64> {
        seed_in_name(self.path.file_name()?.to_str()?)
    }

    pub(crate) fn for_seed(parent: &Path, seed: u64) -> Self {
        Self::at(parent.join(format!("seed-{seed}")))
    }

    pub(crate) fn holds_run(&self) -> bool {
        self.checkpoint_path().is_file() || self.previous_checkpoint_path().is_file()
    }

    /// Fails if any file of the run is a link, a pipe or a device. The user's own files beside them
    /// may be anything.
    pub(crate) fn check_files(&self) -> Result<()> {
        for path in self.files() {
            plain::check(&path)?;
        }
        plain::check_with_entries(&self.champions_path())?;
        plain::check_with_entries(&self.snapshots_path())
    }

    /// Fails unless this folder of seeds, and every run in it, keeps all its files inside.
    pub(crate) fn check_seeds_in(parent: &Path) -> Result<()> {
        plain::check(&Self::at(parent).report_path())?;
        for seed in Self::seeds_in(parent) {
            plain::check(seed.path())?;
            seed.check_files()?;
        }
        Ok(())
    }

    /// Every file that a run may have, but its champions and snapshots.
    pub(super) fn files(&self) -> [PathBuf; 9] {
        [
            self.checkpoint_path(),
            self.previous_checkpoint_path(),
            self.config_path(),
            self.best_path(),
            self.metrics_path(),
            self.lineage_path(),
            self.checksums_path(),
            self.report_path(),
            self.lock_path(),
        ]
    }

    pub(crate) fn names_previous(&self) -> bool {
        self.names_previous
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn checkpoint_path(&self) -> PathBuf {
        self.path.join(CHECKPOINT)
    }

    pub(super) fn previous_checkpoint_path(&self) -> PathBuf {
        self.path.join(PREVIOUS_CHECKPOINT)
    }

    pub(crate) fn best_path(&self) -> PathBuf {
        self.path.join("best.genome")
    }

    pub(crate) fn config_path(&self) -> PathBuf {
        self.path.join("config.toml")
    }

    pub(crate) fn report_path(&self) -> PathBuf {
        self.path.join("report.html")
    }

    pub(crate) fn metrics_path(&self) -> PathBuf {
        self.path.join("metrics.csv")
    }

    pub(super) fn lineage_path(&self) -> PathBuf {
        self.path.join("lineage.csv")
    }

    pub(super) fn checksums_path(&self) -> PathBuf {
        self.path.join(".checksums")
    }

    pub(super) fn lock_path(&self) -> PathBuf {
        self.path.join(".lock")
    }

    pub(super) fn champions_path(&self) -> PathBuf {
        self.path.join("champions")
    }

    pub(crate) fn champion_path(&self, generation: u32) -> PathBuf {
        self.champions_path()
            .join(format!("{generation:06}.genome"))
    }

    pub(super) fn snapshots_path(&self) -> PathBuf {
        self.path.join("snapshots")
    }

    pub(crate) fn snapshot_path(&self, generation: u32) -> PathBuf {
        self.snapshots_path().join(format!("{generation:06}.bin"))
    }

    /// The generations after which a snapshot was saved, in order.
    pub(crate) fn snapshot_generations(&self) -> Vec<u32> {
        let generation_in = |name: &str| {
            let generation = name.strip_suffix(".bin")?.parse().ok()?;
            self.snapshot_path(generation)
                .ends_with(name)
                .then_some(generation)
        };
        numbered(&self.snapshots_path(), generation_in)
    }

    /// The latest checkpoint, or the one before it if that was named or the latest is of no use.
    pub(crate) fn load(&self) -> Result<Loaded> {
        self.check_files()?;
        if self.names_previous {
            return Ok(Loaded {
                state: checkpoint::load(&self.previous_checkpoint_path())?,
                path: self.previous_checkpoint_path(),
                damage: None,
            });
        }
        let error = match checkpoint::load(&self.checkpoint_path()) {
            Ok(state) => {
                return Ok(Loaded {
                    state,
                    path: self.checkpoint_path(),
                    damage: None,
                });
            }
            // Falling back from a later release's checkpoint would throw its work away.
            Err(error) if error.kind() == ErrorKind::Newer && self.is_checkpoint_intact() => {
                return Err(error);
            }
            Err(error) => error,
        };
        let Ok(state) = checkpoint::load(&self.previous_checkpoint_path()) else {
            return Err(error);
        };
        // A kill between a save's two renames leaves no latest checkpoint, and is no damage.
        let damage = self.checkpoint_path().exists().then_some(error);
        Ok(Loaded {
            state,
            path: self.previous_checkpoint_path(),
            damage,
        })
    }

    fn is_checkpoint_intact(&self) -> bool {
        let bytes = envelope::read(&self.checkpoint_path());
        bytes.is_ok_and(|bytes| envelope::matches_checksum(&bytes))
    }

    /// The rows of the generations up to `last`.
    pub(crate) fn metrics(&self, last: u32) -> Result<Vec<Metrics>> {
        Ok(metrics::read(&self.metrics_path(), last)?.rows)
    }

    /// Like [`Self::metrics`], but refuses a file that holds the user's own work.
    pub(crate) fn metrics_to_rewrite(&self, last: u32) -> Result<Vec<Metrics>> {
        let path = self.metrics_path();
        let contents = metrics::read(&path, last)?;
        let Some(edit) = contents.edit else {
            return Ok(contents.rows);
        };
        let problem = format!("{edit}, and going on would overwrite that");
        Err(Error::argument(problem).in_file(path).fix(
            "keep your version under another name, and undo the edit here or delete this file",
        ))
    }

    /// The generations in which a new best genome was saved, in order.
    pub(crate) fn champion_generations(&self) -> Vec<u32> {
        let generation_in = |name: &str| {
            let generation = name.strip_suffix(".genome")?.parse().ok()?;
            self.champion_path(generation)
                .ends_with(name)
                .then_some(generation)
        };
        numbered(&self.champions_path(), generation_in)
    }

    /// The genome that became the best in one of [`Self::champion_generations`].
    pub(crate) fn champion(&self, generation: u32) -> Result<Genome> {
        Genome::load(self.champion_path(generation))
    }

    /// The run's best genome as it stood after `generation`.
    pub(crate) fn best_at(&self, generation: u32) -> Result<Genome> {
        let state = self.load()?.state;
        if generation > state.generation {
            return Err(Error::argument(format!(
                "the run has not reached generation {generation}"
            ))
            .in_file(&self.path)
            .fix(format!("name a generation up to {}", state.generation)));
        }
        if generation >= state.incumbent.generation {
            return Ok(state.best());
        }
        // The metrics know which file is due, so a missing one is an error and not an older genome.
        let rows = self.metrics(generation).unwrap_or_default();
        let spacing = Spacing::of(&state);
        let due = match rows.last() {
            Some(row) if row.generation == generation => Some(row.best_generation),
            _ if spacing.keeps(generation) => {
                let mut saved = self.champion_generations().into_iter();
                saved.rfind(|&saved| saved <= generation).or(Some(0))
            }
            _ => None,
        };
        if let Some(due) = due.filter(|&due| self.champion_path(due).exists()) {
            return self.champion(due);
        }

        let mut fix = format!(
            "get it back with `evoku resume {} --from-generation {generation} --generations {} --out NEW`",
            shell_path(&self.path),
            generation.max(1)
        );
        if !spacing.keeps(generation) {
            fix = format!("name a multiple of {}, or {fix}", spacing.0);
        }
        let problem = format!("the run no longer has its best genome of generation {generation}");
        Err(Error::new(ErrorKind::Unreadable, problem)
            .in_file(due.map_or(self.champions_path(), |due| self.champion_path(due)))
            .fix(fix))
    }
}

fn seed_in_name(name: &str) -> Option<u64> {
    name.strip_prefix("seed-")?.parse().ok()
}

/// The numbers in the names of a folder's entries, in rising order.
fn numbered<T: Ord>(folder: &Path, number: impl Fn(&str) -> Option<T>) -> Vec<T> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut numbers: Vec<T> = entries
        .filter_map(|entry| number(entry.file_name().to_str()?))
        .collect();
    numbers.sort();
    numbers
}
