//! What `train` and `resume` share: driving runs, showing their progress and summing them up.

mod display;
pub(super) mod memory;
mod options;
mod ranks;
mod reporter;
mod summary;
mod watch;

pub(super) use {options::TrainingOptions, ranks::Ranks};

use super::{interrupt, output};
use crate::{
    Result,
    app::web::Watching,
    core::{
        registry::Registry,
        store::RunFolder,
        train::{Ending, Run},
    },
};
use display::ProgressDisplay;
use reporter::Reporter;
use std::{path::Path, sync::Arc, time::Instant};
use summary::Summary;

/// Sets up signals, threads and MPI, and runs `command` in the process that directs the training.
pub(super) fn launch(
    registry: &Registry,
    options: &TrainingOptions,
    command: impl FnOnce(&Ranks) -> Result<()>,
) -> Result<()> {
    interrupt::watch();
    options.threads.start()?;
    ranks::run_on_first(registry, command)
}

/// Starts the live page, if one is wanted. Call it before any run folder is made, so that a port
/// that is taken leaves nothing behind.
pub(super) fn start_page(options: &TrainingOptions) -> Result<Option<Arc<Watching>>> {
    if !options.watch {
        return Ok(None);
    }
    Ok(Some(watch::serve(options.port)?))
}

/// Trains the runs in `path` one after another, and prints the summary.
pub(super) fn train(
    registry: &Registry,
    options: &TrainingOptions,
    path: &Path,
    runs: Vec<Run>,
    ranks: &Ranks,
    page: Option<&Watching>,
) -> Result<()> {
    let mut runs: Vec<Run> = runs.into_iter().map(|run| ranks.distribute(run)).collect();
    let started = Instant::now();
    let deadline = options.time.map(|time| started + time);
    let mut reporter = Reporter::new(registry, path);

    let mut ending = Ending::Finished;
    for run in &mut runs {
        if ending == Ending::Finished && !run.state().is_finished() {
            ending = train_one(run, deadline, &mut reporter, page)?;
        }
    }

    let report = RunFolder::at(path).report_path();
    let has_report = report.is_file() && reporter.is_current();
    let summary = Summary {
        path,
        runs: &runs,
        ending,
        seconds: started.elapsed().as_secs_f64(),
        report: has_report.then_some(&report),
    };
    if options.json {
        output::note(summary.to_text()?);
        output::result(summary.to_json(ranks))?;
    } else {
        output::result(summary.to_text()?)?;
    }

    if let Some(page) = page {
        page.end();
    }
    if ending == Ending::Interrupted {
        return Err(interrupt::error());
    }
    Ok(())
}

/// Trains one run until it finishes, the deadline passes or a signal arrives.
fn train_one(
    run: &mut Run,
    deadline: Option<Instant>,
    reporter: &mut Reporter,
    page: Option<&Watching>,
) -> Result<Ending> {
    display::print_header(run)?;
    display::warn_if_not_reproducible(run)?;
    if let Some(warning) = reporter.begin(run.folder()) {
        output::warn(warning);
    }
    if let Some(page) = page {
        watch::begin(page, run)?;
    }

    let mut display = ProgressDisplay::new(run, reporter, page);
    let ending = run.train(deadline, interrupt::watch(), &mut display)?;
    drop(display);

    if let Some(warning) = reporter.end(run, ending) {
        output::warn(warning);
    }
    Ok(ending)
}
