//! What the training commands share: driving runs, showing their progress and summing them up.

mod config;
mod display;
pub(super) mod memory;
mod ranks;
mod reporter;
mod runs;
mod summary;

pub(super) use {
    config::{ConfigOptions, RunSettings, Seeds, parse_seeds},
    display::reproducibility_warnings,
    ranks::{Ranks, count as rank_count},
    reporter::Reporter,
    runs::{Runs, check_none_lost, try_engines},
    summary::{resume_command, values_to_json},
};

use super::{
    interrupt,
    options::{DeviceOption, Threads},
    output::{self, Answer},
};
use crate::{
    Error, Result,
    app::{report::Effort, web::WatchPage},
    core::{
        device::Device,
        registry::Registry,
        search::parse_duration,
        store::RunFolder,
        train::{Ending, Run, Work},
    },
};
use display::ProgressDisplay;
use std::time::{Duration, Instant};
use summary::Summary;

/// The flags of `train`, `resume` and `sweep`.
#[derive(clap::Args)]
pub(super) struct CommonOptions {
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    device: DeviceOption,
    /// Stop after the generation in which this much time has passed, such as 90s
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    pub time: Option<Duration>,
    /// Start the `engine:` opponents that a config or a run names, without asking
    #[arg(long)]
    allow_engines: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

/// The flags of `train` and `resume`.
#[derive(clap::Args)]
pub(super) struct TrainingOptions {
    /// Show the curves and a tournament game in the browser, live
    #[arg(long)]
    pub watch: bool,
    /// The page's port; 0 is any that is free [default: 8715 if it is free]
    #[arg(long, value_name = "N", requires = "watch")]
    port: Option<u16>,
    #[command(flatten)]
    pub common: CommonOptions,
}

/// Sets up signals, threads, the device and MPI, and runs `command` in the process that directs the training.
pub(super) fn launch(
    registry: &Registry,
    options: &CommonOptions,
    command: impl FnOnce(&Ranks) -> Result<Answer>,
) -> Result<Answer> {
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
pub(super) fn start_page(options: &TrainingOptions) -> Result<Option<WatchPage>> {
    if !options.watch {
        return Ok(None);
    }
    let page = WatchPage::serve(options.port)?;
    output::note(format_args!("Watch at {}", page.server.url()));
    Ok(Some(page))
}

/// Trains the runs one after another, and sums them up.
pub(super) fn train(
    registry: &Registry,
    options: &TrainingOptions,
    mut runs: Runs,
    ranks: &Ranks,
    page: Option<&WatchPage>,
) -> Result<Answer> {
    let started = Instant::now();
    let deadline = options.common.time.map(|time| started + time);
    let mut reporter = Reporter::for_folder(registry, &runs.path);
    let mut work = Work::default();
    let mut histories = Vec::new();

    let mut ending = Ending::Finished;
    for run in runs.open_each(registry) {
        let mut run = ranks.distribute(run?);
        if ending == Ending::Finished {
            let generation = run.state().generation;
            let outcome = train_one(&mut run, deadline, &mut reporter, page);
            if outcome.is_ok() || run.state().generation > generation {
                runs.are_new = false;
            }
            ending = outcome?;
        }
        runs.has_written |= run.has_written;
        work.include(run.work());
        histories.push(run.history()?);
    }
    reporter.finish().into_iter().for_each(output::warn);
    runs.has_written |= reporter.has_written;

    let report = RunFolder::at(&runs.path).report_path();
    let summary = Summary {
        registry,
        runs: &runs,
        histories: &histories,
        work,
        ending,
        seconds: started.elapsed().as_secs_f64(),
        report: (report.is_file() && !reporter.is_failing).then_some(&report),
    };
    if let Some(page) = page {
        // With these flags, the command that goes on brings the open pages back to life.
        let port = page.server.address.port();
        page.end(summary.to_text(&format!(" --watch --port {port}")));
    }
    let json = summary.to_json(ranks);
    let answer = Answer::summary(options.common.json, json, summary.to_text(""));
    Ok(answer.then(match ending {
        Ending::Interrupted => Err(interrupt::error()),
        _ => check_none_lost(&runs.lost),
    }))
}

/// Trains one run until it finishes, the deadline passes or a signal arrives.
fn train_one(
    run: &mut Run,
    deadline: Option<Instant>,
    reporter: &mut Reporter,
    page: Option<&WatchPage>,
) -> Result<Ending> {
    if let Some(page) = page {
        page.show_run(run)?;
    }
    if !run.has_work() {
        reporter.complete(run).into_iter().for_each(output::warn);
        return Ok(Ending::Finished);
    }

    // A run may be resumed on a smaller machine than it began on.
    memory::check_fit(run.trainer.estimate_memory(&run.registry)?)?;
    display::print_header(run)?;
    let mut warnings = reproducibility_warnings(run)?;
    warnings.extend(reporter.write(run, Effort::NoGames));
    warnings.into_iter().for_each(output::warn);

    let mut display = ProgressDisplay::new(run, reporter, page);
    if let Some(page) = page {
        page.offer_game(run);
    }
    let ending = run.train_until(deadline, interrupt::watch(), &mut |run, metrics| {
        display.show_generation(run, metrics);
    })?;
    drop(display);
    // The closing score comes with no generation, so the page gets all the rows again.
    if let Some(page) = page {
        page.show_run(run)?;
    }

    reporter.end(run, ending).into_iter().for_each(output::warn);
    Ok(ending)
}
