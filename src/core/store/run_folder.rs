//! A run folder's layout, and reading from it.

use super::{atomic::folder_of, checkpoint, envelope, metrics, plain};
use crate::{
    Error, ErrorKind, Result,
    core::state::{Genome, Metrics, TrainingState},
};
use std::{
    fs,
    path::{Path, PathBuf},
};

pub(crate) const CHECKPOINT: &str = "checkpoint.bin";
pub(super) const PREVIOUS_CHECKPOINT: &str = "checkpoint.previous.bin";
pub(super) const CONFIG: &str = "config.toml";
pub(super) const BEST: &str = "best.genome";
pub(crate) const METRICS: &str = "metrics.csv";
pub(super) const LINEAGE: &str = "lineage.csv";
pub(super) const CHECKSUMS: &str = ".checksums";
pub(super) const REPORT: &str = "report.html";
pub(super) const LOCK: &str = ".lock";
pub(super) const CHAMPIONS: &str = "champions";
pub(super) const SNAPSHOTS: &str = "snapshots";

pub(crate) const RUN_ARCHIVES: [&str; 2] = [CHAMPIONS, SNAPSHOTS];
/// Every file that a run may have, but its champions and snapshots.
pub(crate) const RUN_FILES: [&str; 9] = [
    CHECKPOINT,
    PREVIOUS_CHECKPOINT,
    CONFIG,
    BEST,
    METRICS,
    LINEAGE,
    CHECKSUMS,
    REPORT,
    LOCK,
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RunFolder {
    path: PathBuf,
    /// Whether the user named the previous checkpoint, which then stands for the run.
    pub names_previous: bool,
}

/// What a run's checkpoint holds.
pub(crate) struct Loaded {
    pub state: TrainingState,
    /// The file that held it.
    pub path: PathBuf,
    /// What to tell the user, if the latest checkpoint could not be used and this is the previous.
    pub warning: Option<String>,
}

/// A subfolder of a run that has a file for each of some generations.
pub(crate) struct Archive {
    pub folder: PathBuf,
    extension: &'static str,
}

impl Archive {
    pub(crate) fn path(&self, generation: u32) -> PathBuf {
        let name = format!("{generation:06}{}", self.extension);
        self.folder.join(name)
    }

    /// The generations that have a file, in order.
    pub(crate) fn generations(&self) -> Vec<u32> {
        numbered(&self.folder, |name| {
            let generation = name.strip_suffix(self.extension)?.parse().ok()?;
            self.path(generation).ends_with(name).then_some(generation)
        })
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
                path: folder_of(path).to_owned(),
                names_previous: name == PREVIOUS_CHECKPOINT,
            }
        } else if path.is_file() {
            // Any other kind of file gets its own error here.
            checkpoint::load(path)?;
            let problem = "this checkpoint is not in a run folder";
            return Err(Error::new(ErrorKind::WrongFile, problem)
                .in_file(path)
                .fix(format!("put it in a folder of its own as {CHECKPOINT}")));
        } else {
            Self::at(path)
        };
        folder.check_files()?;
        if folder.holds_run() {
            return Ok(folder);
        }
        let problem = format!("there is no run here: no {CHECKPOINT}");
        Err(Error::new(ErrorKind::Unreadable, problem)
            .in_file(path)
            .fix("name a folder that `evoku train` made, or start a run with `evoku train`"))
    }

    /// Whether `path` is the latest checkpoint of a run that has an earlier one to fall back on.
    pub(crate) fn is_checkpoint_of_run(path: &Path) -> bool {
        path.ends_with(CHECKPOINT) && path.with_file_name(PREVIOUS_CHECKPOINT).is_file()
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
        self.file(CHECKPOINT).is_file() || self.file(PREVIOUS_CHECKPOINT).is_file()
    }

    /// Fails if any file of the run is a link, a pipe or a device. The user's own files beside them
    /// may be anything.
    pub(crate) fn check_files(&self) -> Result<()> {
        for name in RUN_FILES {
            plain::check(&self.file(name))?;
        }
        plain::check_with_entries(&self.file(CHAMPIONS))?;
        plain::check_with_entries(&self.file(SNAPSHOTS))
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

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub(crate) fn best_path(&self) -> PathBuf {
        self.file(BEST)
    }

    pub(crate) fn config_path(&self) -> PathBuf {
        self.file(CONFIG)
    }

    pub(crate) fn report_path(&self) -> PathBuf {
        self.file(REPORT)
    }

    /// The genomes that became the best, by the generation in which they did.
    pub(crate) fn champions(&self) -> Archive {
        Archive {
            folder: self.file(CHAMPIONS),
            extension: ".genome",
        }
    }

    pub(crate) fn champion(&self, generation: u32) -> Result<Genome> {
        Genome::load(self.champions().path(generation))
    }

    /// Earlier checkpoints, by the generation after which they were saved.
    pub(crate) fn snapshots(&self) -> Archive {
        Archive {
            folder: self.file(SNAPSHOTS),
            extension: ".bin",
        }
    }

    /// The latest checkpoint, or the one before it if that was named or the latest is of no use.
    pub(crate) fn load(&self) -> Result<Loaded> {
        self.check_files()?;
        let load = |name, damage: Option<String>| -> Result<Loaded> {
            let path = self.file(name);
            let state = checkpoint::load(&path)?;
            let warning = damage.map(|message| {
                let problem = message.lines().next().unwrap_or_default();
                let generation = state.generation;
                format!("{problem}; using the previous checkpoint, from generation {generation}")
            });
            Ok(Loaded {
                state,
                path,
                warning,
            })
        };
        if self.names_previous {
            return load(PREVIOUS_CHECKPOINT, None);
        }
        load(CHECKPOINT, None).or_else(|error| {
            let latest = self.file(CHECKPOINT);
            // Falling back from a later release's checkpoint would throw its work away.
            if error.kind() == ErrorKind::Newer
                && envelope::read(&latest).is_ok_and(|bytes| envelope::matches_checksum(&bytes))
            {
                return Err(error);
            }
            // A kill between a save's two renames leaves no latest checkpoint, and is no damage.
            let damage = latest.exists().then(|| error.to_string());
            load(PREVIOUS_CHECKPOINT, damage).map_err(|_| error)
        })
    }

    /// The rows of the generations up to `last`.
    pub(crate) fn metrics(&self, last: u32) -> Result<Vec<Metrics>> {
        Ok(metrics::read(&self.file(METRICS), last)?.rows)
    }

    /// Like [`Self::metrics`], but refuses a file that holds the user's own work.
    pub(crate) fn metrics_to_rewrite(&self, last: u32) -> Result<Vec<Metrics>> {
        let path = self.file(METRICS);
        let contents = metrics::read(&path, last)?;
        let Some(edit) = contents.edit else {
            return Ok(contents.rows);
        };
        let problem = format!("{edit}, and going on would overwrite that");
        Err(Error::argument(problem).in_file(path).fix(
            "keep your version under another name, and undo the edit here or delete this file",
        ))
    }

    /// Fails if the run, whose checkpoint holds `latest`, has not played this generation.
    pub(crate) fn check_reached(&self, generation: u32, latest: &TrainingState) -> Result<()> {
        if generation <= latest.generation {
            return Ok(());
        }
        let problem = format!("the run has not reached generation {generation}");
        let fix = format!("name a generation up to {}", latest.generation);
        Err(Error::argument(problem).in_file(&self.path).fix(fix))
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
    numbers.sort_unstable();
    numbers
}
