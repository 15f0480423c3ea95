//! What `train` and `resume` share: driving runs, showing their progress and saying what comes next.

use super::{
    interrupt,
    options::Threads,
    output,
    progress::Progress,
    ranks::{self, Ranks},
    reporter::Reporter,
    watch,
};
use crate::{
    Result,
    app::web::Watching,
    core::{
        config::name_of,
        error::printable,
        registry::{PlayerName, Source, parse_duration},
        search::Limit,
        simd,
        store::{EarlyStop, Metrics, RunFolder},
        train::{Ending, Event, Listener, Run},
    },
};
use serde_json::json;
use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

#[derive(clap::Args)]
pub(super) struct TrainingOptions {
    #[command(flatten)]
    threads: Threads,
    /// Stop after the generation in which this much time has passed, such as 90s
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Show the curves and a tournament game in the browser, live
    #[arg(long)]
    watch: bool,
    /// The page's port; 0 is any that is free [default: 8715 if it is free]
    #[arg(long, value_name = "N", requires = "watch")]
    port: Option<u16>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

impl TrainingOptions {
    pub(super) fn prepare(&self) -> Result<()> {
        interrupt::watch();
        self.threads.start()
    }

    /// Starts the page, if one is wanted. A port that is taken must show before any run is made.
    pub(super) fn page(&self) -> Result<Option<Arc<Watching>>> {
        self.watch.then(|| watch::serve(self.port)).transpose()
    }

    /// Trains the runs in `path` one after another.
    pub(super) fn train(
        &self,
        path: &Path,
        runs: Vec<Run>,
        ranks: &Ranks,
        page: Option<&Watching>,
    ) -> Result<()> {
        let mut runs: Vec<Run> = runs.into_iter().map(|run| ranks.spread(run)).collect();
        let began = Instant::now();
        let mut ending = Ending::Finished;
        let mut reporter = Reporter::new(path);
        for run in &mut runs {
            if ending == Ending::Finished && !run.checkpoint().is_finished() {
                introduce(run)?;
                reporter
                    .begin(run.folder())
                    .into_iter()
                    .for_each(output::warn);
                page.map(|page| watch::begin(page, run)).transpose()?;
                let mut display = Display::new(run, &mut reporter, page);
                ending = run.train(
                    self.time.map(|time| began + time),
                    interrupt::watch(),
                    &mut display,
                )?;
                drop(display);
                reporter.end(run, ending).into_iter().for_each(output::warn);
            }
        }
        let seconds = began.elapsed().as_secs_f64();
        let total = |count: fn(&Run) -> u64| runs.iter().map(count).sum::<u64>();
        let (games, moves) = (total(|run| run.work().games), total(|run| run.work().moves));
        let report = Some(RunFolder::at(path).report_path())
            .filter(|report| report.is_file() && reporter.is_current());
        let summary = summary(path, &runs, ending, (games, seconds), report.as_deref())?;
        if self.json {
            output::note(summary);
            let generation = runs.iter().map(|run| run.checkpoint().generation).min();
            let folders: Vec<_> = runs
                .iter()
                .map(|run| run.folder().path().to_string_lossy())
                .collect();
            output::result(json!({
                "run": path.to_string_lossy(),
                "generation": generation,
                "games": games,
                "moves": moves,
                "seconds": seconds,
                "ranks": ranks::launched(),
                "traffic": ranks.traffic(),
                "runs": folders,
                "report": report.as_deref().map(Path::to_string_lossy),
                "finished": ending == Ending::Finished,
                "trained_against": runs.first().map(|run| &run.checkpoint().trained_against),
            }))?;
        } else {
            output::result(summary)?;
        }
        page.inspect(|page| page.end());
        if ending == Ending::Interrupted {
            Err(interrupt::error())
        } else {
            Ok(())
        }
    }
}

fn introduce(run: &Run) -> Result<()> {
    let (checkpoint, config) = (run.checkpoint(), &run.checkpoint().config);
    let layers: Vec<String> = checkpoint
        .best()
        .layout()?
        .layers()
        .iter()
        .map(usize::to_string)
        .collect();
    output::note(format_args!(
        "Training {}: {}, {} {} networks ({}, {} genes), seed {}, {}threads {}, SIMD {}",
        output::word(run.folder().path()),
        config.setup(),
        config.population.size,
        layers.join("-"),
        name_of(&config.network.kind),
        checkpoint.incumbent.genes.len(),
        config.seed,
        Some(ranks::launched())
            .filter(|&count| count > 1)
            .map_or(String::new(), |count| format!("ranks {count}, ")),
        rayon::current_num_threads(),
        simd::name(),
    ));
    for opponent in checkpoint.opponents.iter().chain([&checkpoint.yardstick]) {
        let PlayerName { name, limit } = PlayerName::parse(&opponent.name)?;
        let is_engine =
            opponent.genome.is_none() && matches!(Source::find(name)?, Source::Engine(_));
        if is_engine || matches!(limit, Some(Limit::Time(_))) {
            let name = printable(&opponent.name);
            output::warn(format_args!(
                "{name} is a clocked or outside opponent, so this run is not reproducible"
            ));
        }
    }
    Ok(())
}

struct Display<'a> {
    reporter: &'a mut Reporter,
    page: Option<&'a Watching>,
    folder: RunFolder,
    progress: Progress,
    yardstick: String,
    score: String,
    began: Instant,
    games: u64,
    forfeits: u64,
}

impl<'a> Display<'a> {
    fn new(run: &Run, reporter: &'a mut Reporter, page: Option<&'a Watching>) -> Self {
        let checkpoint = run.checkpoint();
        Self {
            reporter,
            page,
            folder: run.folder().clone(),
            games: 0,
            progress: Progress::new(
                "generation",
                checkpoint.generation.into(),
                checkpoint.config.generations.into(),
            ),
            yardstick: printable(&checkpoint.yardstick.name),
            score: String::new(),
            began: Instant::now(),
            forfeits: 0,
        }
    }
}

impl Listener for Display<'_> {
    fn hear(&mut self, event: Event<'_>) {
        match event {
            Event::Generation { metrics, work } => {
                self.games = work.games;
                if let Some(score) = metrics.score {
                    self.score = format!(", {score:.2} against {}", self.yardstick);
                }
                let rate = (work.games as f64 / self.began.elapsed().as_secs_f64()) as u64;
                self.page.inspect(|page| page.add(metrics, rate));
                self.progress.update(metrics.generation.into(), || {
                    format!("{} games/s{}", output::count(rate), self.score)
                });
                let new_forfeits =
                    work.forfeits - std::mem::replace(&mut self.forfeits, work.forfeits);
                if let Some(reason) = work.last_forfeit.as_ref().filter(|_| new_forfeits > 0) {
                    self.progress.warn(format_args!(
                        "{new_forfeits} pairs of games had a forfeit; the last: {reason}"
                    ));
                }
            }
            Event::Symptom {
                symptom,
                generation,
            } => self
                .progress
                .warn(format_args!("generation {generation}: {symptom}")),
            Event::Saved => self
                .reporter
                .refresh(&self.folder, self.games)
                .into_iter()
                .for_each(|text| self.progress.warn(text)),
            Event::Game(game) => _ = self.page.map(|page| page.show(game)),
        }
    }

    fn wants_game(&self) -> bool {
        self.page.is_some_and(Watching::wants_game)
    }
}

fn summary(
    path: &Path,
    runs: &[Run],
    ending: Ending,
    (games, seconds): (u64, f64),
    report: Option<&Path>,
) -> Result<String> {
    let mut lines = vec![match ending {
        Ending::Finished if games == 0 => {
            "The run is already finished; nothing was changed.".to_owned()
        }
        Ending::Finished => format!("Finished: {} games in {seconds:.1}s.", output::count(games)),
        Ending::OutOfTime => format!(
            "Out of time, and saved: {} games in {seconds:.1}s.",
            output::count(games)
        ),
        Ending::Interrupted => "Interrupted, and saved.".to_owned(),
    }];
    for run in runs {
        lines.extend(standing(run)?);
    }
    lines.extend(report.map(|report| format!("Report: {}", output::word(report))));
    let Some(first) = runs.first() else {
        return Ok(lines.join("\n"));
    };
    let (path, checkpoint) = (output::word(path), first.checkpoint());
    lines.push(format!(
        "\nNext:\n  evoku pit {} classic --games 2000",
        output::word(&first.folder().best_path())
    ));
    lines.push(match (ending, checkpoint.early_stop) {
        (Ending::Finished, None) => {
            format!(
                "  evoku resume {path} --generations {}",
                checkpoint.generation.saturating_mul(2)
            )
        }
        (Ending::Finished, Some(_)) => format!(
            "  evoku train CONFIG --from {}",
            output::word(first.folder().path())
        ),
        _ => format!("  evoku resume {path}"),
    });
    Ok(lines.join("\n"))
}

fn standing(run: &Run) -> Result<Vec<String>> {
    let (checkpoint, best) = (run.checkpoint(), output::word(&run.folder().best_path()));
    let (generation, total) = (checkpoint.generation, checkpoint.config.generations);
    let reason = match checkpoint.early_stop {
        Some(EarlyStop::Plateau) => ", stopped at a plateau",
        Some(EarlyStop::Target) => ", stopped at the target score",
        None => "",
    };
    let mut lines = vec![format!(
        "Best genome: {best} (generation {generation} of {total}{reason})"
    )];
    let measured = run.folder().metrics(generation)?.into_iter().rev().find_map(|row| match row {
        Metrics { generation, score: Some(score), score_low: Some(low), score_high: Some(high), .. } => Some(format!(
            "  {score:.3} (95%: {low:.3} to {high:.3}) against {} at generation {generation}: {} games, {}",
            printable(&checkpoint.yardstick.name),
            checkpoint.config.measure.games.next_multiple_of(2),
            checkpoint.config.search.settings(),
        )),
        _ => None,
    });
    lines.extend(measured);
    if !checkpoint.trained_against.is_empty() {
        let opponents = printable(&checkpoint.trained_against.join(", "));
        lines.push(format!(
            "  Trained against {opponents}; a score against those is no evidence of strength."
        ));
    }
    Ok(lines)
}
