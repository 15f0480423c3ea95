//! Keeps `report.html` current during training, within a small share of the time.

use crate::{
    Result,
    app::{
        cli::{interrupt, progress::Progress},
        report::{self, Effort},
    },
    core::{
        registry::Registry,
        store::{RunFolder, atomic},
        train::{Ending, Run, RunHistory},
    },
};
use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// A report waits until training has taken this many times as long as the last report did.
const TRAINING_PER_REPORT: u32 = 200;
const SHORTEST_WAIT: Duration = Duration::from_secs(2);
/// The closing report plays one game for every so many of training.
const GAMES_PER_REPORT_GAME: u64 = 80;
/// After this many games of training, the few that the replays need no longer count.
const GAMES_BEFORE_REPLAYS: u64 = 1000;

/// Its methods return a warning when writing starts to fail; the run goes on regardless.
pub(in crate::app::cli) struct Reporter {
    registry: Registry,
    /// The folder that the runs lie in. If it holds seeds, its page is kept current too.
    parent: Option<PathBuf>,
    /// When the report may next be rewritten.
    next_due: Instant,
    shows_progress: bool,
    pub(super) is_failing: bool,
    pub(super) has_written: bool,
}

impl Reporter {
    /// For the runs in this folder. One run may be a seed that was named by itself.
    pub(in crate::app::cli) fn new(registry: &Registry, path: &Path) -> Self {
        let parent = if RunFolder::at(path).holds_run() {
            report::seed_folder_around(path)
        } else {
            Some(path.to_owned())
        };
        Self {
            registry: registry.clone(),
            parent,
            next_due: Instant::now(),
            shows_progress: false,
            is_failing: false,
            has_written: false,
        }
    }

    /// Shows the progress of a closing report's games, which can take minutes. A sweep does without,
    /// as its own bar is still up then.
    pub(super) fn with_progress(self) -> Self {
        Self {
            shows_progress: true,
            ..self
        }
    }

    /// Rewrites the report of a run that is saved, if that is due.
    pub(super) fn refresh(&mut self, run: &Run) -> Option<String> {
        if run.writer.has_unsaved() || Instant::now() < self.next_due {
            return None;
        }
        match run.trainer.work.games {
            GAMES_BEFORE_REPLAYS.. => self.write(run, Effort::Replays),
            _ => self.write(run, Effort::NoGames),
        }
    }

    /// Writes the closing report, with as many games as the length of the run justifies.
    pub(in crate::app::cli) fn end(&mut self, run: &Run, ending: Ending) -> Option<String> {
        let effort = match ending {
            Ending::Finished => Effort::Budget(run.state().total_games / GAMES_PER_REPORT_GAME),
            // The user's clock has run out, however long the run was before.
            Ending::OutOfTime => Effort::Budget(run.trainer.work.games / GAMES_PER_REPORT_GAME),
            Ending::Interrupted => Effort::NoGames,
        };
        self.write(run, effort)
    }

    /// Writes a finished run's closing report, if a kill kept it from being written or
    /// the page that is there is not what the run's data gives.
    pub(in crate::app::cli) fn complete(&mut self, run: &Run) -> Option<String> {
        let path = run.folder().report_path();
        // A budget of no games keeps the page's own cross-table.
        let page = self.page_of(run, Effort::Budget(0));
        if page.is_ok_and(|page| atomic::holds(&path, page.as_bytes())) {
            return None;
        }
        self.end(run, Ending::Finished)
    }

    /// Brings the page of the folder of seeds up to date, if there is one.
    pub(super) fn finish(&mut self) -> Option<String> {
        let outcome = self.write_parent_page();
        if self.is_failing {
            return None;
        }
        self.note(outcome)
    }

    pub(super) fn write(&mut self, run: &Run, effort: Effort) -> Option<String> {
        let started = Instant::now();
        let outcome = self
            .page_of(run, effort)
            .and_then(|page| atomic::update(&run.folder().report_path(), page.as_bytes()))
            .and_then(|()| self.write_parent_page());
        let wait = started.elapsed() * TRAINING_PER_REPORT;
        self.next_due = Instant::now() + wait.max(SHORTEST_WAIT);
        self.has_written = true;
        self.note(outcome)
    }

    /// The warning for a failure that does not follow another.
    fn note(&mut self, outcome: Result<()>) -> Option<String> {
        let was_failing = std::mem::replace(&mut self.is_failing, outcome.is_err());
        let error = outcome.err().filter(|_| !was_failing)?;
        Some(format!("the report is not up to date: {error}"))
    }

    fn write_parent_page(&mut self) -> Result<()> {
        if let Some(parent) = &self.parent {
            self.has_written |= report::update_spread(&self.registry, parent)?;
        }
        Ok(())
    }

    fn page_of(&self, run: &Run, effort: Effort) -> Result<String> {
        let history = RunHistory::read(&self.registry, run.folder())?;
        if self.shows_progress {
            let mut on_progress = Progress::follow("game", "past champions, for the report");
            report::run_page(&history, effort, &mut on_progress)
        } else {
            report::run_page(&history, effort, &mut |_, _| interrupt::control_flow())
        }
    }
}
