//! `evoku compare`: says which groups of runs differ, on a page and in the terminal.

mod summary;

use super::{interrupt, options::Threads, output::Answer, progress::Progress};
use crate::{
    Result,
    app::report::ComparisonFiles,
    core::{
        experiment::{Collection, Comparison, Kind},
        registry::Registry,
    },
};
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku compare runs/small runs/large --out size.html\n  \
                  evoku compare study --games 2000")]
pub(super) struct Args {
    /// Runs, folders of seeds or sweeps. Runs that differ only in their seeds form a group
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The page, beside which its CSV and SVG files are written [default: comparison.html, or a
    /// lone sweep's report.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Games between every two groups' best genomes; 0 plays none [default: from 40 to 1000, by
    /// the length of the runs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=100_000))]
    games: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// A comparison as it is printed.
pub(super) struct Outcome {
    pub text: String,
    pub json: Value,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    let found = args.runs.iter().map(|path| Collection::find(path));
    let collections: Vec<Collection> = found.collect::<Result<_>>()?;
    let files = files_for(&collections, args.out.as_deref());
    args.threads.start()?;
    interrupt::watch();

    let outcome = write(registry, &collections, &files, args.games)?;
    Ok(Answer::summary(args.json, outcome.json, outcome.text))
}

fn files_for(collections: &[Collection], out: Option<&Path>) -> ComparisonFiles {
    if let [only] = collections
        && matches!(only.kind, Kind::Sweep(_))
    {
        let own = ComparisonFiles::of_sweep(&only.path);
        if out.is_none_or(|page| page == own.page()) {
            return own;
        }
    }
    ComparisonFiles::at(out.unwrap_or(Path::new("comparison.html")))
}

/// Compares the runs and writes the files. `games` is for each meeting of two best genomes.
pub(super) fn write(
    registry: &Registry,
    collections: &[Collection],
    files: &ComparisonFiles,
    games: Option<u64>,
) -> Result<Outcome> {
    files.check_replaceable()?;
    let mut on_progress = Progress::follow("game", "comparing");
    let comparison = Comparison::of(registry, collections, games, &mut on_progress)?;
    drop(on_progress);

    files.write(&comparison)?;
    Ok(Outcome {
        text: summary::to_text(&comparison, files),
        json: summary::to_json(&comparison, files),
    })
}
