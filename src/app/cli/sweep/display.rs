//! What the user sees while a sweep trains: one bar for all its runs, and each warning once.

use crate::{
    Result,
    app::cli::{output, progress::Progress, training},
    core::{
        config::Config,
        experiment::folder_name,
        store::{Sweep, atomic::folder_of},
        train::{Event, Listener, Plan, Run},
    },
};
use std::{collections::HashSet, fmt::Display, path::Path};

/// Progress is counted in tournament games, which runs of any shape have in common.
pub(super) struct SweepDisplay {
    progress: Progress,
    run_count: usize,
    /// The present run's number, from 1, and the name of its variant's folder.
    run_number: usize,
    variant: String,
    /// The games that are planned for the runs before the present one, and for the present one.
    games_before: u64,
    games_planned: u64,
    /// Whether any generation has been played, so that the time left can be told.
    has_begun: bool,
    warned: HashSet<String>,
}

impl SweepDisplay {
    pub(super) fn new(path: &Path, sweep: &Sweep) -> Self {
        let variants = sweep.variants.iter();
        let budgets = variants.map(|variant| Plan::of(&variant.config).tournament_games());
        let seeds = sweep.seeds.len();
        let total = budgets
            .fold(0, u64::saturating_add)
            .saturating_mul(seeds as u64);
        output::note(format_args!(
            "Sweeping {}: {} combinations × {seeds} seeds, {} tournament games in all",
            output::shell_path(path),
            sweep.variants.len(),
            output::count(total),
        ));
        Self {
            progress: Progress::new("game", 0, total),
            run_count: sweep.variants.len() * seeds,
            run_number: 0,
            variant: String::new(),
            games_before: 0,
            games_planned: 0,
            has_begun: false,
            warned: HashSet::new(),
        }
    }

    /// Moves on to the next run, whose config in the sweep is `planned`.
    pub(super) fn begin(&mut self, run: &Run, planned: &Config) -> Result<()> {
        self.run_number += 1;
        self.variant = folder_name(folder_of(run.folder().path()));
        self.games_before = self.games_before.saturating_add(self.games_planned);
        self.games_planned = Plan::of(planned).tournament_games();
        if !self.has_begun {
            // What an earlier command played took none of this one's time.
            self.progress
                .skip_to(self.position(run.state().total_games));
        }
        for warning in training::reproducibility_warnings(run)? {
            self.warn_once(warning.clone(), warning);
        }
        Ok(())
    }

    pub(super) fn warn(&self, text: impl Display) {
        self.progress.warn(text);
    }

    fn warn_once(&mut self, kind: String, text: String) {
        if self.warned.insert(kind) {
            self.warn(text);
        }
    }

    fn position(&self, games_of_run: u64) -> u64 {
        self.games_before
            .saturating_add(games_of_run.min(self.games_planned))
    }
}

impl Listener for SweepDisplay {
    fn on_event(&mut self, event: Event<'_>) {
        let variant = &self.variant;
        match event {
            Event::Generation { metrics, work } => {
                self.has_begun = true;
                let position = self.position(metrics.total_games);
                self.progress.update(position, || {
                    format!("run {} of {}, {variant}", self.run_number, self.run_count)
                });
                if let Some(reason) = &work.last_forfeit {
                    let text = format!("{variant}: a game was forfeited: {reason}");
                    self.warn_once(format!("{variant} forfeit"), text);
                }
            }
            Event::Symptom {
                symptom,
                generation,
            } => {
                let text = format!("{variant}, generation {generation}: {symptom}");
                self.warn_once(format!("{variant} {symptom}"), text);
            }
            Event::Saved | Event::Game(_) => {}
        }
    }

    fn wants_game(&self) -> bool {
        false
    }
}
