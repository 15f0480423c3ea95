//! `evoku report`: rebuilds a run's `report.html`.

use super::{
    compare,
    export::has_extension,
    interrupt,
    options::Threads,
    output::{self, Answer},
    progress::Progress,
};
use crate::{
    Error, Result,
    app::report::{self, ComparisonFiles, Effort},
    core::{
        experiment::{Collection, Kind, check_not_own_file},
        registry::Registry,
        store::{RunFolder, atomic},
        train::RunHistory,
    },
};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku report checkpoints/default-1 --games 1000\n  \
                  evoku report RUN --svg curve.svg")]
pub(super) struct Args {
    /// The run folder, a folder of seeds, or a sweep
    run: PathBuf,
    /// Games between every two past champions; 0 leaves the cross-table out
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=100_000))]
    games: u64,
    /// Also write the learning curve alone, as an SVG image
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    let collection = Collection::find(&args.run)?;
    let path = collection.path.clone();
    let is_sweep = matches!(collection.kind, Kind::Sweep(_));
    if is_sweep && args.svg.is_some() {
        return Err(Error::argument("a sweep's curves are in its curves.svg")
            .in_file(&path)
            .fix("leave out --svg"));
    }
    let histories = collection
        .saved()
        .map(|folder| RunHistory::read(registry, folder))
        .collect::<Result<Vec<_>>>()?;
    if let Some(file) = &args.svg {
        check_replaceable(file)?;
        let curve = report::learning_curve(&histories).map_err(|error| error.in_file(&path))?;
        atomic::update(file, curve.as_bytes())?;
    }

    args.threads.start()?;
    interrupt::watch();
    for history in &histories {
        write_page(history, args.games)?;
    }
    report::update_spreads_in(registry, &collection)?;
    if is_sweep {
        let files = ComparisonFiles::of_sweep(&path);
        compare::write(registry, &[collection], &files, None)?;
    }

    let page = RunFolder::at(&path).report_path();
    let mut text = format!("Report: {}", output::shell_path(&page));
    if let Some(file) = &args.svg {
        text += &format!("\nLearning curve: {}", output::shell_path(file));
    }
    let svg = args.svg.as_ref().map(|file| file.to_string_lossy());
    let json = serde_json::json!({"report": page.to_string_lossy(), "svg": svg});
    Ok(Answer::new(args.json, json, text))
}

/// A curve is redrawn often, so it may replace an SVG image, but no other kind of file.
fn check_replaceable(file: &Path) -> Result<()> {
    check_not_own_file(file)?;
    if file.exists() && !has_extension(file, "svg") {
        return Err(Error::argument("this exists and is not an SVG image")
            .in_file(file)
            .fix("name a .svg file"));
    }
    Ok(())
}

/// Plays the games of one run's report and writes it. An interrupt leaves the old one in place.
fn write_page(history: &RunHistory, games: u64) -> Result<()> {
    let mut on_progress = Progress::follow("game", &history.name());
    let page = report::run_page(history, Effort::Games(games), &mut on_progress)?;
    drop(on_progress);
    let path = history.folder.report_path();
    if interrupt::is_requested() {
        let path = output::shell_path(&path);
        output::note(format_args!("Interrupted; {path} is as it was."));
        return Err(interrupt::error());
    }
    atomic::update(&path, page.as_bytes())
}
