//! What the user sees while a run trains: a header, a progress bar and warnings.

use super::{ranks, reporter::Reporter};
use crate::{
    Result,
    app::{
        cli::{output, progress::Progress},
        web::Watching,
    },
    core::{
        config::Config,
        error::printable,
        registry::PlayerName,
        search::Limit,
        simd,
        store::{Metrics, RunFolder},
        train::{Event, Listener, Run, Work, command_of, players_after},
    },
};
use std::time::Instant;

/// Says what is about to be trained, and on what hardware.
pub(super) fn print_header(run: &Run) -> Result<()> {
    let state = run.state();
    let config = &state.next_config()?;
    let layout = run.start().network(&config.network)?.layout;
    let layers: Vec<String> = layout.layers().iter().map(usize::to_string).collect();
    let genomes = if config.tuning.is_of_engine() {
        format!(
            "sets of parameters for {} (",
            printable(&config.tuning.player)
        )
    } else if config.tuning.is_on() {
        format!(
            "settings for the search of {} (",
            printable(&config.tuning.player)
        )
    } else {
        format!("{} networks ({}, ", layers.join("-"), config.network.kind)
    };
    let ranks = match ranks::count() {
        0 | 1 => String::new(),
        count => format!("ranks {count}, "),
    };

    output::note(format_args!(
        "Training {}: {}, {} {genomes}{} genes), seed {}, {ranks}threads {}, SIMD {}",
        output::shell_path(run.folder().path()),
        run.start().title(),
        config.population.size,
        state.incumbent.genes.len(),
        config.seed,
        rayon::current_num_threads(),
        simd::name(),
    ));
    Ok(())
}

/// A warning for each opponent whose moves depend on more than the seed.
pub(in crate::app::cli) fn reproducibility_warnings(run: &Run) -> Result<Vec<String>> {
    let state = run.state();
    let mut warnings = Vec::new();
    for name in players_after(state.whole_config(), state.generation)? {
        let is_clocked = matches!(PlayerName::parse(&name)?.limit, Some(Limit::Time(_)));
        if is_clocked || command_of(run.registry(), &name).is_some() {
            warnings.push(format!(
                "{} is a clocked or outside opponent, so this run is not reproducible",
                printable(&name)
            ));
        }
    }
    Ok(warnings)
}

/// Passes a run's events on to the progress bar, the report and the live page.
pub(super) struct ProgressDisplay<'a> {
    reporter: &'a mut Reporter,
    page: Option<&'a Watching>,
    folder: RunFolder,
    progress: Progress,
    /// Whether the bar counts tournament games, and not generations.
    has_budget: bool,
    /// With all its changes, so that each score is told with the opponent of its time.
    config: Config,
    /// The latest measurement's generation and score.
    score: Option<(u32, f64)>,
    started: Instant,
    /// The games that this process has played.
    games: u64,
    /// The forfeits that the user has been told of.
    forfeits: u64,
}

impl<'a> ProgressDisplay<'a> {
    pub(super) fn new(run: &Run, reporter: &'a mut Reporter, page: Option<&'a Watching>) -> Self {
        let state = run.state();
        let progress = match state.config.stop.games {
            0 => Progress::new(
                "generation",
                state.generation.into(),
                state.config.generations.into(),
            ),
            budget => Progress::new("game", state.total_games, budget),
        };
        Self {
            reporter,
            page,
            folder: run.folder().clone(),
            progress,
            has_budget: state.config.stop.games > 0,
            config: state.whole_config().clone(),
            score: None,
            started: Instant::now(),
            games: 0,
            forfeits: 0,
        }
    }

    fn show_generation(&mut self, metrics: &Metrics, work: &Work) {
        self.games = work.games;
        if let Some(score) = metrics.score {
            self.score = Some((metrics.generation, score));
        }

        let games_per_second = (work.games as f64 / self.started.elapsed().as_secs_f64()) as u64;
        if let Some(page) = self.page {
            page.add(metrics, games_per_second);
        }
        let done = if self.has_budget {
            metrics.total_games
        } else {
            metrics.generation.into()
        };
        self.progress.update(done, || {
            let score = self
                .score
                .and_then(|score| describe_score(&self.config, score));
            let pace = output::count(games_per_second);
            format!("{pace} games/s{}", score.unwrap_or_default())
        });
    }

    fn warn_of_new_forfeits(&mut self, work: &Work) {
        let new_forfeits = work.forfeits - self.forfeits;
        self.forfeits = work.forfeits;
        if new_forfeits == 0 {
            return;
        }
        if let Some(reason) = &work.last_forfeit {
            self.progress.warn(format_args!(
                "{new_forfeits} pairs of games had a forfeit; the last: {reason}"
            ));
        }
    }
}

/// The generation comes before the opponent, since a narrow terminal cuts off the line's end.
fn describe_score(config: &Config, (generation, score): (u32, f64)) -> Option<String> {
    let opponent = printable(&config.as_of(generation).ok()?.measure.opponent);
    Some(format!(
        ", {score:.2} at generation {generation} against {opponent}"
    ))
}

impl Listener for ProgressDisplay<'_> {
    fn on_event(&mut self, event: Event<'_>) {
        match event {
            Event::Generation { metrics, work } => {
                self.show_generation(metrics, work);
                self.warn_of_new_forfeits(work);
            }
            Event::Symptom {
                symptom,
                generation,
            } => {
                self.progress
                    .warn(format_args!("generation {generation}: {symptom}"));
            }
            Event::Saved => {
                if let Some(warning) = self.reporter.refresh(&self.folder, self.games) {
                    self.progress.warn(warning);
                }
            }
            Event::Game(game) => {
                if let Some(page) = self.page {
                    page.show(game);
                }
            }
        }
    }

    fn wants_game(&self) -> bool {
        self.page.is_some_and(Watching::wants_game)
    }
}
