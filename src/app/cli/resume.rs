//! `evoku resume`: continues a run, all the seeds of one, or a sweep.

use super::{
    interrupt,
    output::{self, Answer},
    progress::Progress,
    sweep,
    training::{self, Runs, TrainingOptions, memory},
};
use crate::{
    Error, Result,
    core::{
        config::{MAX_BUDGET, MAX_GENERATIONS},
        experiment::{Collection, Kind, Member, is_shorter},
        registry::Registry,
        store::{RunFolder, RunWriter, Sweep},
        train::{Amendment, Rewind, Run, Trainer},
    },
};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku resume checkpoints/default-1 --generations 400\n  \
                  evoku resume RUN --set mutation.sigma=0.1 --generations 400 --out BRANCH\n  \
                  evoku resume RUN --from-generation 100 --set seed=2 --out BRANCH")]
pub(super) struct Args {
    /// The run folder or one of its checkpoints, a folder of seeds, or a sweep
    run: PathBuf,
    /// The total to reach, counting the generations already done
    #[arg(long, value_name = "TOTAL")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_GENERATIONS)))]
    generations: Option<u32>,
    /// The total of tournament games to reach, counting those already played
    #[arg(long, value_name = "TOTAL", conflicts_with = "generations")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_BUDGET))]
    games: Option<u64>,
    /// Go on with another value of a config key; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Go on in this new folder, and leave the run as it is
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on from the end of this earlier generation; 0 is the run's start
    #[arg(long, value_name = "N", requires = "out")]
    from_generation: Option<u32>,
    #[command(flatten)]
    options: TrainingOptions,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    training::launch(registry, &args.options.common, |ranks| {
        let collection = Collection::find(&args.run)?;
        let amendment = Amendment {
            generations: args.generations,
            games: args.games,
            settings: args.set.clone(),
        };
        if let Kind::Sweep(plan) = collection.kind {
            let plan = args.amend_sweep(registry, plan, &amendment)?;
            return sweep::train(registry, &args.options.common, &args.run, plan, ranks);
        }

        if args.from_generation.is_none() {
            training::try_engines(registry, &collection, &amendment)?;
        }
        let page = training::start_page(&args.options)?;
        let runs = args.open_runs(registry, &collection, &amendment)?;
        training::train(registry, &args.options, runs, ranks, page.as_ref())
    })
}

impl Args {
    /// Checks that a sweep can go on, and saves the length that was asked for, if one was.
    fn amend_sweep(&self, registry: &Registry, mut plan: Sweep, to: &Amendment) -> Result<Sweep> {
        if !self.set.is_empty() || self.out.is_some() || self.options.watch {
            return Err(Error::argument("a sweep takes no --set, --out or --watch")
                .in_file(&self.run)
                .fix("resume one of the folders inside it, or start another sweep"));
        }
        for variant in plan.variants.iter_mut().filter(|_| !to.is_empty()) {
            let (wanted, _) = to.apply(registry, &variant.config)?;
            if is_shorter(&wanted, &variant.config) {
                return Err(Error::argument("this would shorten the sweep's runs")
                    .in_file(&self.run)
                    .fix("give a larger total, or none to finish the sweep as it is"));
            }
            variant.config = variant.config.clone().with_length_of(&wanted);
        }
        training::try_engines(registry, &Collection::of_sweep(&self.run, plan.clone()), to)?;
        if !to.is_empty() {
            plan.save(&self.run)?;
        }
        Ok(plan)
    }

    /// Makes each run ready to go on: where it is, or as a branch in `--out`.
    fn open_runs(
        &self,
        registry: &Registry,
        collection: &Collection,
        amendment: &Amendment,
    ) -> Result<Runs> {
        let mut runs = match &self.out {
            Some(out) => {
                check_branches(collection, out)?;
                Runs::in_new_folder(out)
            }
            None => Runs::in_folder(&collection.path),
        };
        // Every run must be able to go on as asked, before any of them is changed.
        for folder in collection.saved().filter(|_| !amendment.is_empty()) {
            if self.from_generation.is_none() {
                let (trainer, _) = Trainer::resume(registry, folder, amendment, None)?;
                if !self.set.is_empty() {
                    memory::check_fit(trainer.estimate_memory(registry)?)?;
                }
            }
            if matches!(collection.kind, Kind::Seeds) && !self.set.is_empty() {
                let state = folder.load()?.state;
                if amendment.apply(registry, state.whole_config())?.0.seed != state.config.seed {
                    let error = Error::argument("these runs are told apart by their seeds");
                    let fix = "change the seed of one run at a time";
                    return Err(error.at("--set, seed").fix(fix));
                }
            }
        }

        let mut warned = HashSet::new();
        for member in &collection.members {
            let folder = member.folder();
            match member {
                Member::Saved(_) => {}
                Member::Unbegun(_, config) => {
                    let path = output::shell_path(folder.path());
                    output::note(format_args!("{path} is missing, and begins afresh."));
                    let trainer = Trainer::with_registry(registry, config)?;
                    Run::create(registry, folder.clone(), trainer)?;
                }
                Member::Lost(_) => continue,
            }
            let (run, warnings) = match &self.out {
                Some(out) => {
                    let branch = runs.expect_new(branch_of(collection, folder, out));
                    let mut show = Progress::follow("generation", "playing the past again");
                    let on_progress = &mut |done: u32, all: u32| _ = show(done.into(), all.into());
                    let rewind = self.from_generation.map(|generation| Rewind {
                        generation,
                        interrupt: interrupt::watch(),
                        on_progress,
                    });
                    Run::branch(registry, folder, branch, amendment, rewind)?
                }
                None => Run::open(registry, folder.clone(), amendment)?,
            };
            runs.add(run);
            // Seeds often share a warning, which is then given once.
            let is_new = |warning: &String| warned.insert(warning.clone());
            warnings.into_iter().filter(is_new).for_each(output::warn);
        }
        runs.lost = collection.lost();
        if runs.lost.len() == collection.members.len() {
            training::check_none_lost(&runs.lost)?;
        }
        Ok(runs)
    }
}

/// Where the branch of one of the collection's runs goes.
fn branch_of(collection: &Collection, original: &RunFolder, out: &Path) -> RunFolder {
    match (&collection.kind, original.seed()) {
        (Kind::Seeds, Some(seed)) => RunFolder::for_seed(out, seed),
        _ => RunFolder::at(out),
    }
}

/// Fails unless every run has a checkpoint to branch from, and a vacant folder in `out`.
fn check_branches(collection: &Collection, out: &Path) -> Result<()> {
    let mut originals = collection.members.iter().map(Member::folder);
    if let Some(empty) = originals.find(|folder| !folder.holds_run()) {
        let problem = "this seed has no checkpoint to branch from";
        let fix = "first resume its folder without --out";
        return Err(Error::argument(problem).in_file(empty.path()).fix(fix));
    }
    RunWriter::check_vacant(&RunFolder::at(out))?;
    for original in collection.saved() {
        RunWriter::check_vacant(&branch_of(collection, original, out))?;
    }
    Ok(())
}
