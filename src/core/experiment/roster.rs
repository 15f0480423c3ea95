//! Reads the runs of a comparison, and accounts for each one that takes no part in it.

use super::{
    collection::{Collection, Kind, Member, distinct_names, last_parts},
    group::{self, RunGroup},
    replicate::Replicate,
};
use crate::{
    Error, ErrorKind, Result,
    core::{error::printable, registry::Registry},
};
use std::{fmt::Display, path::Path};

const MOST_GROUPS: usize = 200;

#[derive(Default)]
pub(crate) struct Roster {
    /// In the order in which they were given.
    pub groups: Vec<RunGroup>,
    /// The runs of sweeps that diverged, which are in no group.
    pub failures: Vec<FailedRun>,
    /// What the reader must know in order not to be misled, such as each run that is left out.
    pub cautions: Vec<String>,
}

/// A run of a sweep whose learning diverged. Its history ends with its last good generation.
pub(crate) struct FailedRun {
    /// The name of its combination.
    pub group: String,
    pub run: Replicate,
    pub reason: String,
}

impl Roster {
    pub(crate) fn of(registry: &Registry, collections: &[Collection]) -> Result<Self> {
        let mut roster = Self::default();
        let names = distinct_names(collections.iter().map(|one| one.path.as_path()));
        for (collection, name) in collections.iter().zip(names) {
            // A lone folder's name would tell none of its runs apart.
            let is_named = collections.len() > 1 || matches!(collection.kind, Kind::Run);
            let runs = roster.read_all(registry, collection, is_named.then_some(&name))?;
            let runs = roster.leave_out_unlike(collection, runs);
            let groups = RunGroup::all_in(collection, &name, runs);
            roster.groups.extend(groups);
        }
        group::pool_lone_runs(&mut roster.groups);
        group::note_differences(&mut roster.groups);
        group::name_groups(&mut roster.groups);
        Ok(roster)
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = &Replicate> {
        self.groups.iter().flat_map(|group| &group.runs)
    }

    /// Fails unless there are runs to compare, all of one game and in not too many groups.
    pub(super) fn check_comparable(&self) -> Result<()> {
        let Some(first) = self.runs().next() else {
            return Err(self.why_empty());
        };
        if self.groups.len() > MOST_GROUPS {
            let problem = format!("there are {} groups", self.groups.len());
            return Err(Error::argument(problem).fix(format!("compare at most {MOST_GROUPS}")));
        }
        let game = &first.config.game;
        if let Some(other) = self.runs().find(|run| run.config.game != *game) {
            let error = Error::argument(format!("this is not a run of {game}, as the first is"));
            return Err(error
                .in_file(other.folder.path())
                .fix("compare runs of one game"));
        }
        Ok(())
    }

    fn why_empty(&self) -> Error {
        if !self.failures.is_empty() {
            let problem = "learning has diverged in every run, so there is nothing to compare";
            return Error::new(ErrorKind::Diverged, problem)
                .fix("try lower values of learning.rate");
        }
        let mut problem = "none of these runs has played a generation and can be read".to_owned();
        for caution in &self.cautions {
            problem += &format!("; {}", caution.trim_end_matches('.'));
        }
        Error::argument(problem).fix("continue them with `evoku resume`")
    }

    fn read_all(
        &mut self,
        registry: &Registry,
        collection: &Collection,
        name: Option<&String>,
    ) -> Result<Vec<Replicate>> {
        let mut runs = Vec::new();
        let mut unbegun = 0;
        for member in &collection.members {
            let path = member.folder().path();
            let inner = path.strip_prefix(&collection.path).unwrap_or(path);
            let label = Path::new(name.map_or("", String::as_str)).join(inner);
            let label = last_parts(&label, usize::MAX);
            let caution = &mut |message: &dyn Display, consequence: &str| {
                let problem = in_brief(message, path, &label);
                self.cautions.push(format!("{problem}{consequence}."));
            };
            match member {
                Member::Unbegun(..) => unbegun += 1,
                Member::Lost(_) => self.leave_out(&label, "it has no checkpoint"),
                Member::Saved(folder) => match Replicate::read(registry, folder, &label, caution) {
                    Ok(run) => runs.push(run),
                    Err(error) if matches!(collection.kind, Kind::Run) => return Err(error),
                    Err(error) => self.leave_out(&label, &in_brief(&error, path, &label)),
                },
            }
        }
        if unbegun > 0 {
            let place = name.map_or(String::new(), |name| format!(" of {name}"));
            self.cautions
                .push(format!("Runs{place} that have not begun: {unbegun}."));
        }
        Ok(runs)
    }

    /// Leaves out the runs that have diverged, that lag behind finished ones, or that are copies.
    fn leave_out_unlike(&mut self, collection: &Collection, all: Vec<Replicate>) -> Vec<Replicate> {
        let has_finished_run = all.iter().any(|run| run.is_finished);
        let mut kept: Vec<Replicate> = Vec::new();
        for run in all {
            let is_original = |other: &&Replicate| {
                let is_beside = other.folder.path().parent() == run.folder.path().parent();
                is_beside && other.config.seed == run.config.seed && other.replicates(&run)
            };
            if let Some(group) = diverged_in(collection, &run) {
                let generation = run.generation.saturating_add(1);
                let reason = format!("learning diverged in generation {generation}");
                self.failures.push(FailedRun { group, run, reason });
            } else if run.generation == 0 {
                self.leave_out(&run.label, "it has played no generation");
            } else if has_finished_run && !run.is_finished {
                self.leave_out(&run.label, "it is not finished");
            } else if let Some(original) = kept.iter().find(is_original) {
                self.leave_out(&run.label, &format!("it is a copy of {}", original.label));
            } else {
                kept.push(run);
            }
        }
        kept
    }

    fn leave_out(&mut self, label: &str, reason: &str) {
        self.cautions.push(format!("Left out {label}: {reason}."));
    }
}

/// The name of a run's combination, if it is in a sweep and its learning has diverged.
fn diverged_in(collection: &Collection, run: &Replicate) -> Option<String> {
    let Kind::Sweep(sweep) = &collection.kind else {
        return None;
    };
    let parent = run.folder.path().parent()?;
    let mut variants = sweep.variants.iter();
    let variant = variants.find(|variant| parent.ends_with(&variant.folder))?;
    let has_diverged = !run.is_finished && variant.has_diverged(run.config.seed, run.generation);
    has_diverged.then(|| printable(&variant.name))
}

/// The first line of a message about a file in `folder`, with `label` in place of that path.
fn in_brief(message: &dyn Display, folder: &Path, label: &str) -> String {
    let message = message.to_string();
    let line = message.lines().next().unwrap_or_default();
    let folder = printable(&folder.to_string_lossy());
    let rest = line.strip_prefix(folder.trim_end_matches(['/', '\\']));
    rest.map_or(line.to_owned(), |rest| format!("{label}{rest}"))
}
