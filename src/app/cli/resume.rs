//! `evoku resume`: continues a run, or all the seeds of one.

use super::{
    output,
    players::ENGINES,
    ranks::{self, Ranks},
    training::TrainingOptions,
};
use crate::{
    Result,
    core::{config::MAX_GENERATIONS, store::RunFolder, train::Run},
};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoku resume checkpoints/default-1 --generations 400")]
pub(super) struct Args {
    /// The run folder, or its checkpoint.bin
    run: PathBuf,
    /// The total to reach, counting the generations already done
    #[arg(long, value_name = "TOTAL", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_GENERATIONS)))]
    generations: Option<u32>,
    #[command(flatten)]
    options: TrainingOptions,
}

pub(super) fn run(args: Args) -> Result<()> {
    ranks::join(&args.options, |ranks| lead(&args, ranks))
}

fn lead(args: &Args, ranks: &Ranks) -> Result<()> {
    let (path, folders) = RunFolder::find_all(&args.run)?;
    let page = args.options.page()?;
    let open = |folder| {
        let (run, damage) = Run::open(folder, args.generations, &ENGINES)?;
        if let Some(damage) = damage {
            let (problem, generation) = (damage.to_string(), run.checkpoint().generation);
            let problem = problem.lines().next().unwrap_or_default();
            output::warn(format_args!(
                "{problem}; going on from the previous checkpoint, at generation {generation}"
            ));
        }
        Ok(run)
    };
    args.options.train(
        &path,
        folders.into_iter().map(open).collect::<Result<_>>()?,
        ranks,
        page.as_deref(),
    )
}
