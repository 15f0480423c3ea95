//! A run folder's layout, and reading from it.

use super::{atomic::folder_of, checkpoint, metrics};
use crate::{
    Error, ErrorKind, Result,
    core::state::{Genome, Metrics, TrainingState},
};
use std::{
    fs,
    path::{Path, PathBuf},
};

const CHECKPOINT: &str = "checkpoint.bin";
const PREVIOUS_CHECKPOINT: &str = "checkpoint.previous.bin";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RunFolder(PathBuf);

/// What a run's checkpoint holds.
pub(crate) struct Loaded {
    pub state: TrainingState,
    /// Why the latest checkpoint could not be used, if this is the previous one.
    pub damage: Option<Error>,
}

impl RunFolder {
    pub(crate) fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The run that `path` names: its folder, or its `checkpoint.bin`.
    pub(crate) fn find(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default();
        let folder = if name == CHECKPOINT || name == PREVIOUS_CHECKPOINT {
            Self::at(folder_of(path))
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

    /// The folder that `path` names and its runs: itself, or those of `train --seeds` by seed.
    pub(crate) fn find_all(path: &Path) -> Result<(PathBuf, Vec<Self>)> {
        let error = match Self::find(path) {
            Ok(run) => return Ok((run.0.clone(), vec![run])),
            Err(error) => error,
        };
        let seeds = numbered(path, |name| name.strip_prefix("seed-")?.parse::<u64>().ok());
        let folders = seeds.into_iter().map(|seed| Self::for_seed(path, seed));
        let runs: Vec<Self> = folders.filter(Self::holds_run).collect();
        if runs.is_empty() {
            return Err(error);
        }
        Ok((path.to_owned(), runs))
    }

    pub(crate) fn for_seed(parent: &Path, seed: u64) -> Self {
        Self(parent.join(format!("seed-{seed}")))
    }

    pub(crate) fn holds_run(&self) -> bool {
        self.checkpoint_path().is_file() || self.previous_checkpoint_path().is_file()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn checkpoint_path(&self) -> PathBuf {
        self.0.join(CHECKPOINT)
    }

    pub(super) fn previous_checkpoint_path(&self) -> PathBuf {
        self.0.join(PREVIOUS_CHECKPOINT)
    }

    pub(crate) fn best_path(&self) -> PathBuf {
        self.0.join("best.genome")
    }

    pub(crate) fn config_path(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    pub(crate) fn report_path(&self) -> PathBuf {
        self.0.join("report.html")
    }

    pub(super) fn metrics_path(&self) -> PathBuf {
        self.0.join("metrics.csv")
    }

    pub(super) fn champions_path(&self) -> PathBuf {
        self.0.join("champions")
    }

    pub(super) fn champion_path(&self, generation: u32) -> PathBuf {
        self.champions_path()
            .join(format!("{generation:06}.genome"))
    }

    /// The latest checkpoint or, if that is missing or damaged, the one before it.
    pub(crate) fn load(&self) -> Result<Loaded> {
        let error = match checkpoint::load(&self.checkpoint_path()) {
            Ok(state) => {
                return Ok(Loaded {
                    state,
                    damage: None,
                });
            }
            // Falling back from a later release's checkpoint would throw its work away.
            Err(error) if error.kind() == ErrorKind::Newer => return Err(error),
            Err(error) => error,
        };
        let Ok(state) = checkpoint::load(&self.previous_checkpoint_path()) else {
            return Err(error);
        };
        // A kill between a save's two renames leaves no latest checkpoint, and is no damage.
        let damage = self.checkpoint_path().exists().then_some(error);
        Ok(Loaded { state, damage })
    }

    /// The rows of the generations up to `last`.
    pub(crate) fn metrics(&self, last: u32) -> Result<Vec<Metrics>> {
        metrics::read(&self.metrics_path(), last)
    }

    /// The generations in which a new best genome was saved, in order.
    pub(crate) fn champion_generations(&self) -> Vec<u32> {
        numbered(&self.champions_path(), |name| {
            name.strip_suffix(".genome")?.parse().ok()
        })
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
            .in_file(&self.0)
            .fix(format!("name a generation up to {}", state.generation)));
        }
        if generation >= state.incumbent.generation {
            return Ok(state.best());
        }
        // The metrics know which file is due, so a missing one is an error and not an older genome.
        let rows = self.metrics(generation).unwrap_or_default();
        let due = match rows.last() {
            Some(row) if row.generation == generation => row.best_generation,
            _ => {
                let mut saved = self.champion_generations().into_iter();
                saved.rfind(|&saved| saved <= generation).unwrap_or(0)
            }
        };
        self.champion(due)
    }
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
