//! What the training commands share: driving runs, showing their progress and summing them up.

mod config;
mod display;
mod engines;
pub(super) mod memory;
mod new_folders;
mod options;
mod ranks;
mod reporter;
mod runs;
mod summary;
mod watch;

pub(super) use {
    config::{ConfigOptions, RunSettings, Seeds, parse_seeds},
    display::reproducibility_warnings,
    engines::try_engines,
    new_folders::NewFolders,
    options::{CommonOptions, TrainingOptions},
    ranks::{Ranks, count as rank_count},
    reporter::Reporter,
    runs::{Runs, check_none_lost},
    summary::resume_command,
};

use super::{interrupt, output};
use crate::{
    Error, Result,
    app::web::Watching,
    core::{
        device::Device,
        registry::Registry,
        store::RunFolder,
        train::{Ending, Run, Work},
    },
};
use display::ProgressDisplay;
use std::{sync::Arc, time::Instant};
use summary::Summary;

/// Sets up signals, threads, the device and MPI, and runs `command` in the process that directs the training.
pub(super) fn launch(
    registry: &Registry,
    options: &CommonOptions,
    command: impl FnOnce(&Ranks) -> Result<()>,
) -> Result<()> {
    interrupt::watch();
    options.threads.start()?;
    registry.device.choose(match options.device.device {
        device if rank_count() == 1 => device,
        Device::Gpu => {
            return Err(Error::argument("MPI ranks play on their CPUs only")
                .at("--device gpu")
                .fix("start one process, or use --device cpu"));
        }
        _ => Device::Cpu,
    });
    if options.allow_engines {
        registry.commands.allow_all();
    }
    ranks::run_on_first(registry, |ranks| {
        interrupt::announce();
        command(ranks)
    })
}

/// Starts the live page, if one is wanted. Call it before any run folder is made, so that a port
/// that is taken leaves nothing behind.
pub(super) fn start_page(options: &TrainingOptions) -> Result<Option<Arc<Watching>>> {
    if !options.watch {
        return Ok(None);
    }
    Ok(Some(watch::serve(options.port)?))
}

/// Trains the runs one after another, and prints the summary.
pub(super) fn train(
    registry: &Registry,
    options: &TrainingOptions,
    mut runs: Runs,
    ranks: &Ranks,
    page: Option<&Watching>,
) -> Result<()> {
    let started = Instant::now();
    let deadline = options.common.time.map(|time| started + time);
    let mut reporter = Reporter::for_folder(registry, &runs.path);
    let mut has_written = runs.has_written;
    let mut work = Work::default();
    let mut histories = Vec::new();

    let mut ending = Ending::Finished;
    for run in runs.open_each(registry) {
        let mut run = ranks.distribute(run?);
        if ending == Ending::Finished {
            let generation = run.state().generation;
            let outcome = train_one(&mut run, deadline, &mut reporter, page);
            if outcome.is_ok() || run.state().generation > generation {
                runs.new_folders.keep();
            }
            ending = outcome?;
        }
        has_written |= run.has_written();
        work.include(run.work());
        histories.push(run.history()?);
    }
    reporter.finish().into_iter().for_each(output::warn);

    let report = RunFolder::at(&runs.path).report_path();
    let has_report = report.is_file() && reporter.is_current();
    let summary = Summary {
        path: &runs.path,
        resume_command: resume_command(registry, &runs.path),
        runs: &histories,
        lost: &runs.lost,
        work: &work,
        has_written: has_written || reporter.has_written(),
        ending,
        device: registry.device.name(),
        seconds: started.elapsed().as_secs_f64(),
        report: has_report.then_some(&report),
    };
    if options.common.json {
        output::note(summary.to_text());
        output::result(summary.to_json(ranks))?;
    } else {
        output::result(summary.to_text())?;
    }

    if let Some(page) = page {
        watch::end(page, &summary.to_text());
    }
    if ending == Ending::Interrupted {
        return Err(interrupt::error());
    }
    check_none_lost(&runs.lost)
}

/// Trains one run until it finishes, the deadline passes or a signal arrives.
fn train_one(
    run: &mut Run,
    deadline: Option<Instant>,
    reporter: &mut Reporter,
    page: Option<&Watching>,
) -> Result<Ending> {
    if let Some(page) = page {
        watch::begin(page, run)?;
    }
    if !run.has_work() {
        reporter.complete(run).into_iter().for_each(output::warn);
        return Ok(Ending::Finished);
    }

    // A run may be resumed on a smaller machine than it began on.
    memory::check_fit(run.estimate_memory()?)?;
    display::print_header(run)?;
    reproducibility_warnings(run)?
        .into_iter()
        .for_each(output::warn);
    reporter
        .begin(run.folder())
        .into_iter()
        .for_each(output::warn);

    let mut display = ProgressDisplay::new(run, reporter, page);
    let ending = run.train(deadline, interrupt::watch(), &mut display)?;
    drop(display);
    if let Some(page) = page {
        watch::conclude(page, run)?;
    }

    reporter.end(run, ending).into_iter().for_each(output::warn);
    Ok(ending)
}
