//! Keeps `report.html` current during training, within a small share of the time.

use crate::{
    Result,
    app::{
        cli::interrupt,
        report::{self, Effort},
    },
    core::{
        registry::Registry,
        store::{RunFolder, atomic},
        train::{Ending, History, Run},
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
    /// The folder of seeds that the runs lie in, whose page is kept current too.
    parent: Option<PathBuf>,
    /// When the report may next be rewritten.
    next_due: Instant,
    is_failing: bool,
    has_written: bool,
}

impl Reporter {
    /// For runs that have their own pages and no other.
    pub(in crate::app::cli) fn new(registry: &Registry) -> Self {
        Self {
            registry: registry.clone(),
            parent: None,
            next_due: Instant::now(),
            is_failing: false,
            has_written: false,
        }
    }

    /// For the run or the seeds in this folder. One run may be a seed that was named by itself.
    pub(super) fn for_folder(registry: &Registry, path: &Path) -> Self {
        let parent = if RunFolder::at(path).holds_run() {
            report::seed_folder_around(path)
        } else {
            Some(path.to_owned())
        };
        Self {
            parent,
            ..Self::new(registry)
        }
    }

    pub(super) fn is_current(&self) -> bool {
        !self.is_failing
    }

    pub(super) fn has_written(&self) -> bool {
        self.has_written
    }

    pub(super) fn begin(&mut self, folder: &RunFolder) -> Option<String> {
        self.write(folder, |_| Effort::NoGames)
    }

    /// Rewrites the report, if it is due, once this process has played `games`.
    pub(super) fn refresh(&mut self, folder: &RunFolder, games: u64) -> Option<String> {
        if Instant::now() < self.next_due {
            return None;
        }
        let effort = if games >= GAMES_BEFORE_REPLAYS {
            Effort::Replays
        } else {
            Effort::NoGames
        };
        self.write(folder, |_| effort)
    }

    /// Writes the closing report, with as many games as the length of the run justifies.
    pub(in crate::app::cli) fn end(&mut self, run: &Run, ending: Ending) -> Option<String> {
        self.write(run.folder(), |history| match ending {
            Ending::Finished => Effort::Budget(history.tournament_games / GAMES_PER_REPORT_GAME),
            // The user's clock has run out, however long the run was before.
            Ending::OutOfTime => Effort::Budget(run.work().games / GAMES_PER_REPORT_GAME),
            Ending::Interrupted => Effort::NoGames,
        })
    }

    /// Writes a finished run's closing report, if a kill kept it from being written or
    /// the page that is there is not what the run's data gives.
    pub(in crate::app::cli) fn complete(&mut self, run: &Run) -> Option<String> {
        let saved = History::read(&self.registry, run.folder());
        if saved.is_ok_and(|history| has_closing_report(&history)) {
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

    fn write(
        &mut self,
        folder: &RunFolder,
        effort: impl FnOnce(&History) -> Effort,
    ) -> Option<String> {
        let started = Instant::now();
        let outcome = self.write_pages(folder, effort);
        self.next_due =
            Instant::now() + (started.elapsed() * TRAINING_PER_REPORT).max(SHORTEST_WAIT);
        self.has_written = true;
        self.note(outcome)
    }

    /// The warning for a failure that does not follow another.
    fn note(&mut self, outcome: Result<()>) -> Option<String> {
        let was_failing = std::mem::replace(&mut self.is_failing, outcome.is_err());
        let error = outcome.err().filter(|_| !was_failing)?;
        Some(format!("the report is not up to date: {error}"))
    }

    fn write_pages(
        &mut self,
        folder: &RunFolder,
        effort: impl FnOnce(&History) -> Effort,
    ) -> Result<()> {
        let history = History::read(&self.registry, folder)?;
        let page = report::run_page(&history, effort(&history), &mut |_, _| {
            interrupt::control_flow()
        })?;
        atomic::update(&folder.report_path(), page.as_bytes())?;
        self.write_parent_page()
    }

    fn write_parent_page(&mut self) -> Result<()> {
        if let Some(parent) = &self.parent {
            self.has_written |= report::update_spread(&self.registry, parent)?;
        }
        Ok(())
    }
}

fn has_closing_report(history: &History) -> bool {
    // A budget of no games keeps the page's own cross-table.
    let rebuild = || {
        report::run_page(history, Effort::Budget(0), &mut |_, _| {
            interrupt::control_flow()
        })
    };
    let path = history.folder.report_path();
    report::is_complete(history)
        && rebuild().is_ok_and(|page| atomic::holds(&path, page.as_bytes()))
}
