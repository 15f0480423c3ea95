//! Keeps `report.html` current during training, within a small share of the time.

use crate::{
    Result,
    app::{
        cli::interrupt,
        report::{self, Effort, History},
    },
    core::{
        registry::Registry,
        store::{RunFolder, atomic},
        train::{Ending, Run},
    },
};
use std::{
    path::Path,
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
pub(super) struct Reporter {
    registry: Registry,
    /// The run folder, or the parent of the seeds' folders.
    root: RunFolder,
    /// When the report may next be rewritten.
    next_due: Instant,
    is_failing: bool,
}

impl Reporter {
    pub(super) fn new(registry: &Registry, path: &Path) -> Self {
        Self {
            registry: registry.clone(),
            root: RunFolder::at(path),
            next_due: Instant::now(),
            is_failing: false,
        }
    }

    pub(super) fn is_current(&self) -> bool {
        !self.is_failing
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
            Effort::Games(0)
        } else {
            Effort::NoGames
        };
        self.write(folder, |_| effort)
    }

    /// Writes the closing report, with as many games as the length of the run justifies.
    pub(super) fn end(&mut self, run: &Run, ending: Ending) -> Option<String> {
        self.write(run.folder(), |history| match ending {
            Ending::Finished => Effort::Budget(history.tournament_games() / GAMES_PER_REPORT_GAME),
            // The user's clock has run out, however long the run was before.
            Ending::OutOfTime => Effort::Budget(run.work().games / GAMES_PER_REPORT_GAME),
            Ending::Interrupted => Effort::NoGames,
        })
    }

    fn write(
        &mut self,
        folder: &RunFolder,
        effort: impl FnOnce(&History) -> Effort,
    ) -> Option<String> {
        let started = Instant::now();
        let failure = self.write_pages(folder, effort).err();
        self.next_due =
            Instant::now() + (started.elapsed() * TRAINING_PER_REPORT).max(SHORTEST_WAIT);
        let was_failing = std::mem::replace(&mut self.is_failing, failure.is_some());
        failure
            .filter(|_| !was_failing)
            .map(|error| format!("the report is not up to date: {error}"))
    }

    fn write_pages(
        &self,
        folder: &RunFolder,
        effort: impl FnOnce(&History) -> Effort,
    ) -> Result<()> {
        let history = History::read(&self.registry, folder)?;
        let page = report::run_page(&history, effort(&history), &mut |_, _| {
            interrupt::control_flow()
        })?;
        atomic::write(&folder.report_path(), page.as_bytes())?;
        if *folder == self.root {
            return Ok(());
        }

        // The run is one of several seeds, which also have a page in common.
        let (path, seeds) = RunFolder::find_all(self.root.path())?;
        let histories = seeds
            .iter()
            .map(|seed| History::read(&self.registry, seed))
            .collect::<Result<Vec<_>>>()?;
        report::write_spread(&path, &histories)
    }
}
