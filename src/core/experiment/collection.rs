//! The runs that a path stands for: one, the seeds of one, or a sweep's. Also the names that evoku
//! keeps for itself in their folders, and what a report calls those folders.

use crate::{
    Error, Result,
    core::{
        config::Config,
        error::printable,
        store::{
            RUN_ARCHIVES, RUN_FILES, RunFolder, RunWriter, SeedList, Sweep, atomic::folder_of,
        },
    },
};
use std::path::{Component, Path, PathBuf};

const OF_SEEDS: [&str; 2] = ["report.html", "seeds.toml"];
const OF_SWEEP: [&str; 7] = [
    "curves.csv",
    "curves.svg",
    "differences.csv",
    "report.html",
    "scores.csv",
    "scores.svg",
    "sweep.toml",
];

pub(crate) struct Collection {
    pub path: PathBuf,
    pub kind: Kind,
    /// Every run that should be there, whether or not it is.
    pub members: Vec<Member>,
}

pub(crate) enum Kind {
    Run,
    Seeds,
    Sweep(Sweep),
}

pub(crate) enum Member {
    /// It has a checkpoint.
    Saved(RunFolder),
    /// It can begin, with this config.
    Unbegun(RunFolder, Box<Config>),
    /// It has no checkpoint, and to begin it again would overwrite what is left of it.
    Lost(RunFolder),
}

impl Collection {
    pub(crate) fn find(path: &Path) -> Result<Self> {
        let no_run = match RunFolder::find(path) {
            Ok(run) => {
                let path = run.path().to_owned();
                return Ok(Self::new(&path, Kind::Run, vec![Member::Saved(run)]));
            }
            Err(error) => error,
        };
        if let Some(sweep) = Sweep::load(path)? {
            return Ok(Self::of_sweep(path, sweep));
        }

        let list = SeedList::load(path)?;
        let listed = list.iter().flat_map(|list| list.runs(path));
        let mut members: Vec<Member> = listed.map(Member::planned).collect();
        for folder in RunFolder::seeds_in(path) {
            if !members.iter().any(|member| *member.folder() == folder) {
                members.push(Member::found(folder));
            }
        }
        if list.is_none() && !members.iter().any(|member| member.saved().is_some()) {
            return Err(no_run);
        }
        members.sort_by_key(|member| member.folder().seed());
        Ok(Self::new(path, Kind::Seeds, members))
    }

    pub(crate) fn of_sweep(path: &Path, sweep: Sweep) -> Self {
        let members = sweep.runs(path).into_iter().map(Member::planned).collect();
        Self::new(path, Kind::Sweep(sweep), members)
    }

    fn new(path: &Path, kind: Kind, members: Vec<Member>) -> Self {
        Self {
            path: path.to_owned(),
            kind,
            members,
        }
    }

    /// The runs that have a checkpoint.
    pub(crate) fn saved(&self) -> impl Iterator<Item = &RunFolder> {
        self.members.iter().filter_map(Member::saved)
    }

    pub(crate) fn lost(&self) -> Vec<RunFolder> {
        let is_lost = |member: &&Member| matches!(member, Member::Lost(_));
        let lost = self.members.iter().filter(is_lost);
        lost.map(|member| member.folder().clone()).collect()
    }
}

impl Member {
    fn found(folder: RunFolder) -> Self {
        if folder.holds_run() {
            Self::Saved(folder)
        } else {
            Self::Lost(folder)
        }
    }

    fn planned((folder, config): (RunFolder, Config)) -> Self {
        if RunWriter::check_vacant(&folder).is_ok() {
            Self::Unbegun(folder, Box::new(config))
        } else {
            Self::found(folder)
        }
    }

    pub(crate) fn folder(&self) -> &RunFolder {
        match self {
            Self::Saved(folder) | Self::Unbegun(folder, _) | Self::Lost(folder) => folder,
        }
    }

    fn saved(&self) -> Option<&RunFolder> {
        matches!(self, Self::Saved(_)).then(|| self.folder())
    }
}

/// Whether a folder of this name would be taken for one of evoku's own, or by Windows for a device.
pub(super) fn is_reserved(name: &str) -> bool {
    let name = name.to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    let is_device = matches!(stem, "con" | "prn" | "aux" | "nul")
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit]
            if digit.is_ascii_digit());
    let own_names = [&RUN_FILES[..], &RUN_ARCHIVES, &OF_SEEDS, &OF_SWEEP].concat();
    is_device || own_names.contains(&name.as_str()) || RunFolder::at(name).seed().is_some()
}

/// Fails if an output at `path` would take the place of a file of a run, of seeds or of a sweep.
pub(crate) fn check_not_own_file(path: &Path) -> Result<()> {
    // Writing to a link would reach the file behind it.
    let target = whole_path(path);
    // Some file systems ignore letter case.
    let name = target.file_name().unwrap_or_default().to_ascii_lowercase();
    let is_among = |names: &[&str]| names.iter().any(|own| name == *own);
    let folder = folder_of(&target);
    let is_run = |folder: &Path| RunFolder::at(folder).holds_run();
    let is_in_archive = RUN_ARCHIVES.iter().any(|name| folder.ends_with(name));
    let has_name_of_run = is_among(&RUN_FILES) || is_among(&RUN_ARCHIVES);

    let owner = if is_in_archive && is_run(folder_of(folder)) || has_name_of_run && is_run(folder) {
        "a run"
    } else if is_among(&OF_SWEEP) && Sweep::path_in(folder).exists() {
        "a sweep"
    } else if is_among(&OF_SEEDS) && !RunFolder::seeds_in(folder).is_empty() {
        "a folder of seeds"
    } else {
        return Ok(());
    };
    let error = Error::argument(format!("this is {owner}'s own file"));
    Err(error.in_file(path).fix("name another file"))
}

/// The last part of a path. A report may be passed on, so it should not show where it was made.
pub(crate) fn folder_name(path: &Path) -> String {
    last_parts(&whole_path(path), 1)
}

/// For each path, as few of its last parts as tell it from the others.
pub(super) fn distinct_names<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let paths: Vec<PathBuf> = paths.map(whole_path).collect();
    let name = |path: &PathBuf| {
        let shared_parts = |other: &PathBuf| {
            let pairs = path.components().rev().zip(other.components().rev());
            pairs.take_while(|(own, others)| own == others).count()
        };
        let others = paths.iter().filter(|other| *other != path);
        last_parts(path, 1 + others.map(shared_parts).max().unwrap_or(0))
    };
    paths.iter().map(name).collect()
}

/// The parts of a path with a slash between them, on any system.
pub(super) fn last_parts(path: &Path, count: usize) -> String {
    let names = path.components().filter_map(|part| match part {
        Component::Normal(name) => Some(name.to_string_lossy()),
        _ => None,
    });
    let names: Vec<_> = names.collect();
    printable(&names[names.len().saturating_sub(count)..].join("/"))
}

fn whole_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
