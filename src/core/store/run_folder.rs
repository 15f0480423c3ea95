//! A run folder's layout, and reading from it.

mod writer;

pub(crate) use writer::RunWriter;

use super::{Checkpoint, Genome, Metrics, metrics};
use crate::{Error, ErrorKind, Result};
use std::{
    fs,
    path::{Path, PathBuf},
};

const CHECKPOINT: &str = "checkpoint.bin";
const PREVIOUS: &str = "checkpoint.previous.bin";
const CHAMPIONS: &str = "champions";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RunFolder(PathBuf);

/// A run's checkpoint, and why the latest could not be used if this is the previous one.
pub(crate) struct Loaded {
    pub checkpoint: Checkpoint,
    pub damage: Option<Error>,
}

impl RunFolder {
    pub(crate) fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The run that `path` names: its folder, or its `checkpoint.bin`.
    pub(crate) fn find(path: &Path) -> Result<Self> {
        let is_named_checkpoint = path
            .file_name()
            .is_some_and(|name| name == CHECKPOINT || name == PREVIOUS);
        let folder = match path.parent() {
            Some(parent) if is_named_checkpoint => Self::at(if parent == Path::new("") {
                Path::new(".")
            } else {
                parent
            }),
            _ if path.is_file() => {
                Checkpoint::load(path)?;
                return Err(Error::new(
                    ErrorKind::WrongFile,
                    "this checkpoint is not in a run folder",
                )
                .in_file(path)
                .fix(format!("put it in a folder of its own as {CHECKPOINT}")));
            }
            _ => Self::at(path),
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

    /// The folder that `path` names and its runs: itself, or those of `train --seeds` by rising seed.
    pub(crate) fn find_all(path: &Path) -> Result<(PathBuf, Vec<Self>)> {
        let seeds = numbered(path, |name| name.strip_prefix("seed-")?.parse::<u64>().ok());
        let runs: Vec<Self> = seeds
            .into_iter()
            .map(|seed| Self::for_seed(path, seed))
            .filter(Self::holds_run)
            .collect();
        match Self::find(path) {
            Ok(run) => Ok((run.0.clone(), vec![run])),
            Err(error) if runs.is_empty() => Err(error),
            Err(_) => Ok((path.to_owned(), runs)),
        }
    }

    pub(crate) fn for_seed(parent: &Path, seed: u64) -> Self {
        Self(parent.join(format!("seed-{seed}")))
    }

    pub(crate) fn holds_run(&self) -> bool {
        self.checkpoint_path().is_file() || self.0.join(PREVIOUS).is_file()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn checkpoint_path(&self) -> PathBuf {
        self.0.join(CHECKPOINT)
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

    fn metrics_path(&self) -> PathBuf {
        self.0.join("metrics.csv")
    }

    fn champion_path(&self, generation: u32) -> PathBuf {
        self.0
            .join(CHAMPIONS)
            .join(format!("{generation:06}.genome"))
    }

    /// The latest checkpoint or, if that is missing or damaged, the one before it.
    pub(crate) fn load(&self) -> Result<Loaded> {
        match Checkpoint::load(&self.checkpoint_path()) {
            Ok(checkpoint) => Ok(Loaded {
                checkpoint,
                damage: None,
            }),
            // Falling back from a later release's checkpoint would throw its work away.
            Err(error) if error.kind() == ErrorKind::Newer => Err(error),
            Err(error) => match Checkpoint::load(&self.0.join(PREVIOUS)) {
                Ok(checkpoint) => Ok(Loaded {
                    checkpoint,
                    damage: self.checkpoint_path().exists().then_some(error),
                }),
                Err(_) => Err(error),
            },
        }
    }

    /// The rows of the generations up to `last`.
    pub(crate) fn metrics(&self, last: u32) -> Result<Vec<Metrics>> {
        metrics::read(&self.metrics_path(), last)
    }

    /// The generations in which a new best genome was saved, in order.
    pub(crate) fn champion_generations(&self) -> Vec<u32> {
        numbered(&self.0.join(CHAMPIONS), |name| {
            name.strip_suffix(".genome")?.parse().ok()
        })
    }

    /// The genome that became the best in one of [`Self::champion_generations`].
    pub(crate) fn champion(&self, generation: u32) -> Result<Genome> {
        Genome::load(self.champion_path(generation))
    }

    /// The run's best genome as it stood after `generation`.
    pub(crate) fn best_at(&self, generation: u32) -> Result<Genome> {
        let checkpoint = self.load()?.checkpoint;
        if generation > checkpoint.generation {
            return Err(Error::argument(format!(
                "the run has not reached generation {generation}"
            ))
            .in_file(&self.0)
            .fix(format!("name a generation up to {}", checkpoint.generation)));
        }
        // The metrics know which file is due, so a missing one is an error and not an older genome.
        let logged = self
            .metrics(generation)
            .ok()
            .and_then(|mut rows| rows.pop())
            .filter(|row| row.generation == generation);
        let saved = || {
            self.champion_generations()
                .into_iter()
                .rfind(|&saved| saved <= generation)
                .unwrap_or(0)
        };
        match generation >= checkpoint.incumbent.generation {
            true => Ok(checkpoint.best()),
            false => Genome::load(
                self.champion_path(logged.map_or_else(saved, |row| row.best_generation)),
            ),
        }
    }
}

fn numbered<T: Ord>(folder: &Path, number: impl Fn(&str) -> Option<T>) -> Vec<T> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut numbers: Vec<T> = entries
        .filter_map(|entry| number(entry.file_name().to_str()?))
        .collect();
    numbers.sort();
    numbers
}
