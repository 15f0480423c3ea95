//! A trainer with a run folder: the loop that saves as it goes.

use super::{
    history::RunHistory,
    resume::{Amendment, Rewind},
    trainer::Trainer,
};
use crate::{
    ErrorKind, Result,
    core::{
        config::LearningKind,
        position::Position,
        registry::Registry,
        state::{Metrics, TrainingState},
        store::{RunFolder, RunWriter, is_snapshot_due},
    },
};
use std::{
    sync::atomic::AtomicBool,
    time::{Duration, Instant},
};

/// A save waits until play has taken this many times as long as the last save did.
const PLAY_PER_SAVE: u32 = 60;
const LONGEST_UNSAVED: Duration = Duration::from_secs(10);
/// A learning run's checkpoint is far larger.
const LONGEST_UNSAVED_LEARNING: Duration = Duration::from_secs(60);

/// Random players' games say nothing about a population, so their length is not judged before this
/// generation.
const FIRST_JUDGED_GENERATION: u32 = 20;
const LEAST_DIVERSITY: f64 = 1e-3;

/// Why training returned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ending {
    #[default]
    Finished,
    OutOfTime,
    Interrupted,
}

pub(crate) struct Run {
    pub trainer: Trainer,
    pub registry: Registry,
    /// The first position of its game.
    pub start: Position,
    /// Whether this process has written to the folder.
    pub has_written: bool,
    pub writer: RunWriter,
}

impl Run {
    pub(crate) fn create(registry: &Registry, folder: RunFolder, trainer: Trainer) -> Result<Self> {
        let writer = RunWriter::create(folder, trainer.state(), None)?;
        Self::new(registry, trainer, writer)
    }

    /// Opens a run to go on with it, and returns what the user should be warned of.
    pub(crate) fn open(
        registry: &Registry,
        folder: RunFolder,
        amendment: &Amendment,
    ) -> Result<(Self, Vec<String>)> {
        let writer = RunWriter::lock(folder)?;
        let (trainer, mut warnings) = Trainer::resume(registry, &writer.folder, amendment, None)?;
        if writer.folder.names_previous {
            warnings.push(format!(
                "the run goes back to its previous checkpoint, and forgets what it played after generation {}",
                trainer.generation()
            ));
        }
        let mut run = Self::new(registry, trainer, writer)?;
        run.has_written = run.writer.repair(run.trainer.state())?;
        Ok((run, warnings))
    }

    /// Like [`Run::open`], but goes on in `folder` and leaves `original` as it is. With a
    /// `rewind`, it goes on from an earlier generation.
    pub(crate) fn branch(
        registry: &Registry,
        original: &RunFolder,
        folder: RunFolder,
        amendment: &Amendment,
        rewind: Option<Rewind<'_>>,
    ) -> Result<(Self, Vec<String>)> {
        let (mut trainer, warnings) = Trainer::resume(registry, original, amendment, rewind)?;
        trainer.may_measure_end = true;
        let writer = RunWriter::create(folder, trainer.state(), Some(original))?;
        Ok((Self::new(registry, trainer, writer)?, warnings))
    }

    fn new(registry: &Registry, trainer: Trainer, writer: RunWriter) -> Result<Self> {
        Ok(Self {
            start: registry.start_of_run(&trainer.state().config)?,
            trainer,
            registry: registry.clone(),
            has_written: true,
            writer,
        })
    }

    pub(crate) fn folder(&self) -> &RunFolder {
        &self.writer.folder
    }

    pub(crate) fn state(&self) -> &TrainingState {
        self.trainer.state()
    }

    /// The run as it was last saved.
    pub(crate) fn history(&self) -> Result<RunHistory> {
        RunHistory::of(&self.registry, self.folder(), self.state())
    }

    /// Trains until the run is finished, a generation ends after the deadline, or `interrupt` is
    /// set. However it ends, every completed generation is saved.
    pub(crate) fn train_until(
        &mut self,
        deadline: Option<Instant>,
        interrupt: &AtomicBool,
        after_generation: &mut dyn FnMut(&Self, &Metrics),
    ) -> Result<Ending> {
        let played = self.play(deadline, interrupt, after_generation);
        if self.writer.has_unsaved() {
            self.save()?;
        }
        match played {
            Ok(()) if self.state().is_finished() => Ok(Ending::Finished),
            Ok(()) => Ok(Ending::OutOfTime),
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(Ending::Interrupted),
            Err(error) => Err(error),
        }
    }

    fn play(
        &mut self,
        deadline: Option<Instant>,
        interrupt: &AtomicBool,
        after_generation: &mut dyn FnMut(&Self, &Metrics),
    ) -> Result<()> {
        self.check_engines_allowed(self.state().generation.saturating_add(1))?;
        let mut next_save = Instant::now();
        let is_late = || deadline.is_some_and(|deadline| Instant::now() >= deadline);
        while !self.state().is_finished() && !is_late() {
            let (metrics, lineage) = self.trainer.advance(interrupt)?;
            self.writer.record(self.trainer.state(), &metrics, &lineage);
            let began = Instant::now();
            // The files must not depend on when they are saved, and a change of settings may alter
            // how much of the past is kept.
            let state = self.state();
            if began >= next_save || is_snapshot_due(state) || state.has_change_due() {
                self.save()?;
                let longest_wait = match self.state().config.learning.kind {
                    LearningKind::None => LONGEST_UNSAVED,
                    LearningKind::Td => LONGEST_UNSAVED_LEARNING,
                };
                next_save = Instant::now() + longest_wait.min(began.elapsed() * PLAY_PER_SAVE);
            }
            after_generation(self, &metrics);
        }

        if self.trainer.lacks_closing_score() {
            self.check_engines_allowed(self.state().generation)?;
            self.trainer.measure_closing_score(interrupt)?;
            self.save()?;
        }
        Ok(())
    }

    /// This must come before any game, since the other ranks of a cluster start what they are sent.
    fn check_engines_allowed(&self, generation: u32) -> Result<()> {
        let config = self.state().whole_config();
        self.registry.check_engines_allowed(config, generation)
    }

    fn save(&mut self) -> Result<()> {
        self.has_written = true;
        self.writer.save(self.trainer.state())
    }

    /// The signs in its latest generation that the population has stopped learning, with advice.
    pub(crate) fn symptoms(&self, metrics: &Metrics) -> Vec<&'static str> {
        let config = &self.state().config;
        let usual = &self.start.info().play_defaults;
        let mut signs = Vec::new();
        // Learners are close relatives, and move on by their gradients.
        if metrics.diversity < LEAST_DIVERSITY && !config.learning.is_on_in(metrics.generation) {
            signs.push("gene diversity has collapsed; raise mutation.rate or mutation.sigma");
        }
        if (metrics.distinct_games as f64) < usual.healthy_distinct_share * metrics.games as f64 {
            signs.push("many games are identical; raise tournament.opening_plies or the mutation");
        }
        // How long an outside engine's games are is its own affair.
        if metrics.generation < FIRST_JUDGED_GENERATION || config.tuning.is_of_engine() {
            return signs;
        }
        if metrics.mean_game_length < *usual.healthy_length.start() {
            signs.push(
                "games are very short, so the population is not defending; try a hall of fame",
            );
        } else if metrics.mean_game_length > *usual.healthy_length.end() {
            signs.push("games are very long, so the population only defends; try a hall of fame");
        }
        signs
    }
}
