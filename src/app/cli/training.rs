//! What the training commands share: driving runs, showing their progress and summing them up.

mod config;
pub(super) mod memory;
mod ranks;
mod reporter;
mod runs;

pub(super) use {
    config::{ConfigOptions, RunSettings, Seeds, parse_seeds},
    ranks::{Ranks, count as rank_count},
    reporter::Reporter,
    runs::{Runs, check_none_lost, resume_command, try_engines, values_to_json},
};

use super::{
    interrupt,
    options::{DeviceOption, Threads},
    output::{self, Answer},
    progress::Progress,
};
use crate::{
    Error, Result,
    app::{report::Effort, web::WatchPage},
    core::{
        device::Device,
        error::printable,
        registry::Registry,
        search::parse_duration,
        simd,
        store::RunFolder,
        train::{Amendment, Ending, Run, is_reproducible, players_after},
    },
};
use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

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
    let mut reporter = Reporter::new(registry, &runs.path).with_progress();
    for folder in runs.folders.clone() {
        let mut run = ranks.distribute(match runs.first.take() {
            Some(first) => first,
            None => Run::open(registry, folder, &Amendment::default())?.0,
        });
        if runs.ending == Ending::Finished {
            let generation = run.state().generation;
            let outcome = train_one(&mut run, deadline, &mut reporter, page);
            if outcome.is_ok() || run.state().generation > generation {
                runs.are_new = false;
            }
            runs.ending = outcome?;
        }
        runs.has_written |= run.has_written;
        runs.work.include(&run.trainer.work);
        runs.histories.push(run.history()?);
    }
    reporter.finish().into_iter().for_each(output::warn);
    runs.has_written |= reporter.has_written;

    let report = RunFolder::at(&runs.path).report_path();
    runs.report = (report.is_file() && !reporter.is_failing).then_some(report);
    runs.seconds = started.elapsed().as_secs_f64();
    if let Some(page) = page {
        // With these flags, the command that goes on brings the open pages back to life.
        let port = page.server.address.port();
        page.end(runs.to_text(registry, &format!(" --watch --port {port}")));
    }
    let json = runs.to_json(registry, ranks);
    let answer = Answer::summary(options.common.json, json, runs.to_text(registry, ""));
    Ok(answer.then(match runs.ending {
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
    if !run.trainer.has_work() {
        reporter.complete(run).into_iter().for_each(output::warn);
        return Ok(Ending::Finished);
    }

    // A run may be resumed on a smaller machine than it began on.
    memory::check_fit(run.trainer.estimate_memory(&run.registry)?)?;
    print_header(run)?;
    let mut warnings = reproducibility_warnings(run)?;
    warnings.extend(reporter.write(run, Effort::NoGames));
    warnings.into_iter().for_each(output::warn);

    if let Some(page) = page {
        page.offer_game(run);
    }
    let ending = train_with_progress(run, deadline, reporter, page)?;
    // The closing score comes with no generation, so the page gets all the rows again.
    if let Some(page) = page {
        page.show_run(run)?;
    }

    reporter.end(run, ending).into_iter().for_each(output::warn);
    Ok(ending)
}

/// Passes each generation on to the progress bar, the report and the live page.
fn train_with_progress(
    run: &mut Run,
    deadline: Option<Instant>,
    reporter: &mut Reporter,
    page: Option<&WatchPage>,
) -> Result<Ending> {
    let started = Instant::now();
    let (unit, done, total) = progress_of(run);
    let mut progress = Progress::new(unit, done, total);
    let mut last_score = String::new();
    let mut forfeits_told = 0;
    let mut symptoms_told = HashSet::new();

    run.train_until(deadline, interrupt::watch(), &mut |run, metrics| {
        let (generation, work) = (metrics.generation, &run.trainer.work);
        if let Some(score) = metrics.score {
            // The opponent comes last, since a narrow terminal cuts off the line's end.
            let opponent = printable(&run.state().measure_opponent.name);
            last_score = format!(", {score:.2} at generation {generation} against {opponent}");
        }
        let speed = work.games as f64 / started.elapsed().as_secs_f64();
        let status = || match speed {
            ..10.0 => format!("{speed:.1} games/s{last_score}"),
            _ => format!("{} games/s{last_score}", output::count(speed as u64)),
        };
        progress.update(progress_of(run).1, status);

        let forfeits = work.forfeits - forfeits_told;
        forfeits_told = work.forfeits;
        if let Some(reason) = work.last_forfeit.as_ref().filter(|_| forfeits > 0) {
            let warning = format!("{forfeits} pairs of games had a forfeit; the last: {reason}");
            progress.warn(warning);
        }
        for symptom in run.symptoms(metrics) {
            if symptoms_told.insert(symptom) {
                progress.warn(format!("generation {generation}: {symptom}"));
            }
        }
        if let Some(warning) = reporter.refresh(run) {
            progress.warn(warning);
        }
        if let Some(page) = page {
            page.add(metrics, speed);
            page.offer_game(run);
        }
    })
}

/// What the length of a run is counted in, how many of those are done, and of how many.
fn progress_of(run: &Run) -> (&'static str, u64, u64) {
    let state = run.state();
    let generations = state.config.generations.into();
    match state.config.stop.games {
        0 => ("generation", state.generation.into(), generations),
        budget => ("game", state.total_games, budget),
    }
}

/// Says what is about to be trained, and on what hardware.
fn print_header(run: &Run) -> Result<()> {
    let state = run.state();
    let config = &state.next_config()?;
    let layout = run.start.network(&config.network)?.layout;
    let layers: Vec<String> = layout.layers().iter().map(usize::to_string).collect();
    let tuned = printable(&config.tuning.player);
    let (size, shape, kind) = (
        config.population.size,
        layers.join("-"),
        &config.network.kind,
    );
    let genomes = if config.tuning.is_of_engine() {
        format!("{size} sets of parameters for {tuned} (")
    } else if config.tuning.is_on() {
        format!("{size} settings for the search of {tuned} (")
    } else if size == 1 {
        format!("one {shape} network ({kind}, ")
    } else {
        format!("{size} {shape} networks ({kind}, ")
    };
    let ranks = match ranks::count() {
        0 | 1 => String::new(),
        count => format!("ranks {count}, "),
    };

    output::note(format_args!(
        "Training {}: {}, {genomes}{} genes), seed {}, {ranks}threads {}, SIMD {}",
        output::shell_path(run.folder().path()),
        run.start.title(),
        state.incumbent.genes.len(),
        config.seed,
        rayon::current_num_threads(),
        simd::name(),
    ));
    Ok(())
}

/// A warning for each opponent whose moves depend on more than the seed.
pub(super) fn reproducibility_warnings(run: &Run) -> Result<Vec<String>> {
    let mut names = players_after(run.state().whole_config(), run.state().generation)?;
    names.retain(|name| !is_reproducible(&run.registry, name));
    let warning = |name: &String| {
        let name = printable(name);
        format!("{name} is a clocked or outside opponent, so this run is not reproducible")
    };
    Ok(names.iter().map(warning).collect())
}
