//! `evoku resume`: continues a run, all the seeds of one, or a sweep.

use super::{
    interrupt,
    output::{self, Answer},
    progress::Progress,
    sweep,
    training::{self, Ranks, Runs, TrainingOptions, memory},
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
        resume(registry, &args, ranks)
    })
}

fn resume(registry: &Registry, args: &Args, ranks: &Ranks) -> Result<Answer> {
    let collection = Collection::find(&args.run)?;
    let amendment = Amendment {
        generations: args.generations,
        games: args.games,
        settings: args.set.clone(),
    };
    if let Kind::Sweep(plan) = collection.kind {
        return resume_sweep(registry, args, plan, &amendment, ranks);
    }

    if args.from_generation.is_none() {
        training::try_engines(registry, &collection, &amendment)?;
    }
    let page = training::start_page(&args.options)?;
    let runs = match &args.out {
        Some(out) => branch_runs(registry, &collection, out, &amendment, args.from_generation)?,
        None => open_runs(registry, &collection, &amendment)?,
    };
    training::train(registry, &args.options, runs, ranks, page.as_ref())
}

/// Goes on with a sweep, to the length that was asked for if one was.
fn resume_sweep(
    registry: &Registry,
    args: &Args,
    mut plan: Sweep,
    amendment: &Amendment,
    ranks: &Ranks,
) -> Result<Answer> {
    let path = &args.run;
    if !args.set.is_empty() || args.out.is_some() || args.options.watch {
        return Err(Error::argument("a sweep takes no --set, --out or --watch")
            .in_file(path)
            .fix("resume one of the folders inside it, or start another sweep"));
    }
    let is_lengthened = !amendment.is_empty();
    for variant in plan.variants.iter_mut().filter(|_| is_lengthened) {
        let wanted = amendment.apply(registry, &variant.config)?;
        if is_shorter(&wanted, &variant.config) {
            return Err(Error::argument("this would shorten the sweep's runs")
                .in_file(path)
                .fix("give a larger total, or none to finish the sweep as it is"));
        }
        variant.config = variant.config.clone().with_length_of(&wanted);
    }
    let collection = Collection::of_sweep(path, plan.clone());
    training::try_engines(registry, &collection, amendment)?;
    if is_lengthened {
        plan.save(path)?;
    }
    sweep::train(registry, &args.options.common, path, plan, ranks)
}

fn open_runs(registry: &Registry, collection: &Collection, amendment: &Amendment) -> Result<Runs> {
    check_all(registry, collection, amendment)?;
    check_seeds_kept(registry, collection, amendment)?;
    let mut runs = Runs::in_folder(&collection.path);
    let mut warned = HashSet::new();
    for member in &collection.members {
        if let Member::Unbegun(folder, config) = member {
            let path = output::shell_path(folder.path());
            output::note(format_args!("{path} is missing, and begins afresh."));
            let trainer = Trainer::with_registry(registry, config)?;
            Run::create(registry, folder.clone(), trainer)?;
        }
        if !matches!(member, Member::Lost(_)) {
            let (run, warnings) = Run::open(registry, member.folder().clone(), amendment)?;
            warn_once(&mut warned, warnings);
            runs.add(run);
        }
    }
    runs.lost = collection.lost();
    if runs.lost.len() == collection.members.len() {
        training::check_none_lost(&runs.lost)?;
    }
    Ok(runs)
}

fn branch_runs(
    registry: &Registry,
    collection: &Collection,
    out: &Path,
    amendment: &Amendment,
    from_generation: Option<u32>,
) -> Result<Runs> {
    let mut originals = collection.members.iter().map(Member::folder);
    if let Some(empty) = originals.find(|folder| !folder.holds_run()) {
        let problem = "this seed has no checkpoint to branch from";
        let fix = "first resume its folder without --out";
        return Err(Error::argument(problem).in_file(empty.path()).fix(fix));
    }
    let branch_of = |original: &RunFolder| match (&collection.kind, original.seed()) {
        (Kind::Seeds, Some(seed)) => RunFolder::for_seed(out, seed),
        _ => RunFolder::at(out),
    };
    RunWriter::check_vacant(&RunFolder::at(out))?;
    for original in collection.saved() {
        RunWriter::check_vacant(&branch_of(original))?;
    }
    if from_generation.is_none() {
        check_all(registry, collection, amendment)?;
    }
    check_seeds_kept(registry, collection, amendment)?;

    let mut runs = Runs::in_new_folder(out);
    let mut warned = HashSet::new();
    for original in collection.saved() {
        runs.add_new(branch_of(original), |folder| {
            let mut show = Progress::follow("generation", "playing the past again");
            let on_progress = &mut |done: u32, total: u32| _ = show(done.into(), total.into());
            let rewind = from_generation.map(|generation| Rewind {
                generation,
                interrupt: interrupt::watch(),
                on_progress,
            });
            let (run, warnings) = Run::branch(registry, original, folder, amendment, rewind)?;
            drop(show);
            warn_once(&mut warned, warnings);
            Ok(run)
        })?;
    }
    Ok(runs)
}

/// Makes sure that every run can go on as asked, before any of them is changed.
fn check_all(registry: &Registry, collection: &Collection, amendment: &Amendment) -> Result<()> {
    if amendment.is_empty() {
        return Ok(());
    }
    for folder in collection.saved() {
        let (trainer, _) = Trainer::resume(registry, folder, amendment, None)?;
        if !amendment.settings.is_empty() {
            memory::check_fit(trainer.estimate_memory(registry)?)?;
        }
    }
    Ok(())
}

fn check_seeds_kept(
    registry: &Registry,
    collection: &Collection,
    amendment: &Amendment,
) -> Result<()> {
    if matches!(collection.kind, Kind::Run) || amendment.settings.is_empty() {
        return Ok(());
    }
    for folder in collection.saved() {
        let state = folder.load()?.state;
        if amendment.apply(registry, state.whole_config())?.seed != state.config.seed {
            return Err(Error::argument("these runs are told apart by their seeds")
                .at("--set, seed")
                .fix("change the seed of one run at a time"));
        }
    }
    Ok(())
}

/// Seeds often share a warning, which is then given once.
fn warn_once(warned: &mut HashSet<String>, warnings: Vec<String>) {
    for warning in warnings {
        if warned.insert(warning.clone()) {
            output::warn(warning);
        }
    }
}
