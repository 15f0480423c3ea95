//! What the user sees while a run trains: a header, a progress bar, warnings and the live page.

use super::{ranks, reporter::Reporter};
use crate::{
    Result,
    app::{
        cli::{output, progress::Progress},
        web::WatchPage,
    },
    core::{
        error::printable,
        simd,
        store::Metrics,
        train::{Run, is_reproducible, players_after},
    },
};
use std::{collections::HashSet, time::Instant};

/// Says what is about to be trained, and on what hardware.
pub(super) fn print_header(run: &Run) -> Result<()> {
    let state = run.state();
    let config = &state.next_config()?;
    let layout = run.start.network(&config.network)?.layout;
    let layers: Vec<String> = layout.layers().iter().map(usize::to_string).collect();
    let tuned = printable(&config.tuning.player);
    let genomes = if config.tuning.is_of_engine() {
        format!("sets of parameters for {tuned} (")
    } else if config.tuning.is_on() {
        format!("settings for the search of {tuned} (")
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
        run.start.title(),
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
    let mut names = players_after(run.state().whole_config(), run.state().generation)?;
    names.retain(|name| !is_reproducible(&run.registry, name));
    let warning = |name: &String| {
        let name = printable(name);
        format!("{name} is a clocked or outside opponent, so this run is not reproducible")
    };
    Ok(names.iter().map(warning).collect())
}

/// Passes each generation on to the progress bar, the report and the live page.
pub(super) struct ProgressDisplay<'a> {
    reporter: &'a mut Reporter,
    page: Option<&'a WatchPage>,
    progress: Progress,
    started: Instant,
    /// The latest measurement, in words.
    score: String,
    /// The forfeits and the symptoms that the user has been told of.
    forfeits: u64,
    symptoms: HashSet<&'static str>,
}

impl<'a> ProgressDisplay<'a> {
    pub(super) fn new(run: &Run, reporter: &'a mut Reporter, page: Option<&'a WatchPage>) -> Self {
        let (unit, done, total) = progress_of(run);
        Self {
            reporter,
            page,
            progress: Progress::new(unit, done, total),
            started: Instant::now(),
            score: String::new(),
            forfeits: 0,
            symptoms: HashSet::new(),
        }
    }

    pub(super) fn show_generation(&mut self, run: &Run, metrics: &Metrics) {
        let (generation, work) = (metrics.generation, run.work());
        if let Some(score) = metrics.score {
            // The opponent comes last, since a narrow terminal cuts off the line's end.
            let opponent = printable(&run.state().measure_opponent.name);
            self.score = format!(", {score:.2} at generation {generation} against {opponent}");
        }
        let games_per_second = (work.games as f64 / self.started.elapsed().as_secs_f64()) as u64;
        if let Some(page) = self.page {
            page.add(metrics, games_per_second);
        }
        let (_, done, _) = progress_of(run);
        self.progress.update(done, || {
            format!("{} games/s{}", output::count(games_per_second), self.score)
        });

        let new_forfeits = work.forfeits - self.forfeits;
        self.forfeits = work.forfeits;
        if let Some(reason) = work.last_forfeit.as_ref().filter(|_| new_forfeits > 0) {
            self.progress.warn(format_args!(
                "{new_forfeits} pairs of games had a forfeit; the last: {reason}"
            ));
        }
        for symptom in run.symptoms(metrics) {
            if self.symptoms.insert(symptom) {
                let warning = format!("generation {generation}: {symptom}");
                self.progress.warn(warning);
            }
        }
        if let Some(warning) = self.reporter.refresh(run) {
            self.progress.warn(warning);
        }
        if let Some(page) = self.page {
            page.offer_game(run);
        }
    }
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
