//! Reads the runs of a comparison, and accounts for each one that takes no part in it.

use super::{
    collection::{Collection, Kind, Member},
    names::{distinct_names, last_parts},
    replicate::Replicate,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        error::printable,
        registry::Registry,
        state::Genome,
        store::{RunFolder, Variant},
    },
};
use std::path::Path;

pub(crate) struct Roster<'a> {
    pub(super) sources: Vec<Source<'a>>,
    pub failures: Vec<Failure>,
    /// About the runs that are left out or have a damaged file, each by name.
    pub cautions: Vec<String>,
}

/// A path that the user named, with its runs that take part.
pub(super) struct Source<'a> {
    pub collection: &'a Collection,
    pub name: String,
    pub runs: Vec<Replicate>,
}

/// A run of a sweep whose learning diverged.
#[derive(Clone)]
pub(crate) struct Failure {
    /// The name of its combination.
    pub group: String,
    pub folder: RunFolder,
    pub label: String,
    pub seed: u64,
    /// Its last good generation, and the tournament games until then.
    pub generation: u32,
    pub games: u64,
}

impl Failure {
    pub(crate) fn in_words(&self) -> String {
        let generation = self.generation.saturating_add(1);
        format!("learning diverged in generation {generation}")
    }
}

impl<'a> Roster<'a> {
    pub(crate) fn of(registry: &Registry, collections: &'a [Collection]) -> Result<Self> {
        let mut roster = Self {
            sources: Vec::new(),
            failures: Vec::new(),
            cautions: Vec::new(),
        };
        let names = distinct_names(collections.iter().map(|one| one.path.as_path()));
        for (collection, name) in collections.iter().zip(names) {
            // A lone folder's name would tell none of its runs apart.
            let is_named = collections.len() > 1 || matches!(collection.kind, Kind::Run);
            let mut runs = roster.read_all(registry, collection, is_named.then_some(&name))?;
            roster.leave_out_unlike(collection, &mut runs);
            roster.sources.push(Source {
                collection,
                name,
                runs,
            });
        }
        Ok(roster)
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = &Replicate> {
        self.sources.iter().flat_map(|source| &source.runs)
    }

    pub(super) fn check_any_run(&self) -> Result<()> {
        if self.runs().next().is_some() {
            return Ok(());
        }
        if !self.failures.is_empty() {
            let problem = "learning has diverged in every run, so there is nothing to compare";
            return Err(
                Error::new(ErrorKind::Diverged, problem).fix("try lower values of learning.rate")
            );
        }
        let mut problem = "none of these runs has played a generation and can be read".to_owned();
        for caution in &self.cautions {
            problem += &format!("; {}", caution.trim_end_matches('.'));
        }
        Err(Error::argument(problem).fix("continue them with `evoku resume`"))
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
            let mut parts = vec![name.cloned().unwrap_or_default()];
            parts.push(last_parts(inner, usize::MAX));
            parts.retain(|part| !part.is_empty());
            let label = parts.join("/");

            match member {
                Member::Unbegun(..) => unbegun += 1,
                Member::Lost(_) => self.leave_out(&label, "it has no checkpoint"),
                Member::Saved(folder) => match self.read(registry, folder, &label) {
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

    fn read(&mut self, registry: &Registry, folder: &RunFolder, label: &str) -> Result<Replicate> {
        let loaded = folder.load()?;
        let mut run = Replicate::of(registry, folder, &loaded.state, label.to_owned())?;
        let brief = |message: &dyn ToString| in_brief(message, folder.path(), label);
        if let Some(warning) = loaded.warning() {
            self.cautions.push(format!("{}.", brief(&warning)));
        }
        if let Err(error) = Genome::load(folder.best_path()) {
            let problem = brief(&error);
            self.cautions
                .push(format!("{problem}; using the genome in the checkpoint."));
        }
        if !run.config.population.start_from.is_empty() {
            match folder.champion(0) {
                Ok(ancestor) => run.inputs.add_ancestor(&ancestor),
                Err(error) => self.cautions.push(format!(
                    "{}; so the genes from which the run began are not known.",
                    brief(&error)
                )),
            }
        }
        Ok(run)
    }

    /// Leaves out the runs that have diverged, that lag behind finished ones, or that are copies.
    fn leave_out_unlike(&mut self, collection: &Collection, runs: &mut Vec<Replicate>) {
        let has_finished_run = runs.iter().any(|run| run.is_finished);
        for run in std::mem::take(runs) {
            let seed = run.config.seed;
            let variant = variant_of(collection, &run.folder);
            let is_original = |other: &&Replicate| {
                let is_beside = other.folder.path().parent() == run.folder.path().parent();
                is_beside && other.config.seed == seed && other.replicates(&run)
            };
            if let Some(variant) = variant
                && !run.is_finished
                && variant.has_diverged(seed, run.generation)
            {
                self.failures.push(Failure {
                    group: printable(&variant.name),
                    folder: run.folder.clone(),
                    label: run.label.clone(),
                    seed,
                    generation: run.generation,
                    games: run.tournament_games,
                });
            } else if run.generation == 0 {
                self.leave_out(&run.label, "it has played no generation");
            } else if has_finished_run && !run.is_finished {
                self.leave_out(&run.label, "it is not finished");
            } else if let Some(original) = runs.iter().find(is_original) {
                self.leave_out(&run.label, &format!("it is a copy of {}", original.label));
            } else {
                runs.push(run);
            }
        }
    }

    fn leave_out(&mut self, label: &str, reason: &str) {
        self.cautions.push(format!("Left out {label}: {reason}."));
    }
}

/// The combination of a sweep that a run belongs to.
pub(super) fn variant_of<'a>(collection: &'a Collection, run: &RunFolder) -> Option<&'a Variant> {
    let Kind::Sweep(sweep) = &collection.kind else {
        return None;
    };
    let parent = run.path().parent()?;
    let mut variants = sweep.variants.iter();
    variants.find(|variant| parent.ends_with(&variant.folder))
}

/// The first line of a message about a file in `folder`, with `label` in place of that path.
fn in_brief(message: &dyn ToString, folder: &Path, label: &str) -> String {
    let message = message.to_string();
    let line = message.lines().next().unwrap_or_default();
    match line.strip_prefix(&printable(&folder.to_string_lossy())) {
        Some(rest) if rest.starts_with(['/', '\\', ':']) => format!("{label}{rest}"),
        Some(rest) => format!("{label}/{rest}"),
        None => line.to_owned(),
    }
}
