//! `evoku resume`: continues a run, or all the seeds of one.

use super::{
    output,
    training::{self, Ranks, TrainingOptions},
};
use crate::{
    Result,
    core::{config::MAX_GENERATIONS, registry::Registry, store::RunFolder, train::Run},
};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoku resume checkpoints/default-1 --generations 400")]
pub(super) struct Args {
    /// The run folder, or its checkpoint.bin
    run: PathBuf,
    /// The total to reach, counting the generations already done
    #[arg(long, value_name = "TOTAL")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_GENERATIONS)))]
    generations: Option<u32>,
    #[command(flatten)]
    options: TrainingOptions,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    training::launch(registry, &args.options, |ranks| {
        resume_runs(registry, &args, ranks)
    })
}

fn resume_runs(registry: &Registry, args: &Args, ranks: &Ranks) -> Result<()> {
    let (path, folders) = RunFolder::find_all(&args.run)?;
    let page = training::start_page(&args.options)?;
    let mut runs = Vec::new();
    for folder in folders {
        runs.push(open_run(registry, folder, args.generations)?);
    }
    training::train(registry, &args.options, &path, runs, ranks, page.as_deref())
}

/// Opens a run, with a warning if its latest checkpoint is damaged.
fn open_run(registry: &Registry, folder: RunFolder, generations: Option<u32>) -> Result<Run> {
    let (run, damage) = Run::open(registry, folder, generations)?;
    if let Some(damage) = damage {
        let message = damage.to_string();
        let problem = message.lines().next().unwrap_or_default();
        let generation = run.state().generation;
        output::warn(format_args!(
            "{problem}; going on from the previous checkpoint, at generation {generation}"
        ));
    }
    Ok(run)
}
