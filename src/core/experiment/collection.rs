//! The runs that a path stands for: one, the seeds of one, or a sweep's.

use crate::{
    Result,
    core::{
        config::Config,
        store::{RunFolder, RunWriter, SeedList, Sweep},
    },
};
use std::path::{Path, PathBuf};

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
                return Ok(Self {
                    path: run.path().to_owned(),
                    kind: Kind::Run,
                    members: vec![Member::Saved(run)],
                });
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
        Ok(Self {
            path: path.to_owned(),
            kind: Kind::Seeds,
            members,
        })
    }

    pub(crate) fn of_sweep(path: &Path, sweep: Sweep) -> Self {
        Self {
            path: path.to_owned(),
            members: sweep.runs(path).into_iter().map(Member::planned).collect(),
            kind: Kind::Sweep(sweep),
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
