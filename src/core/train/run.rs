//! A trainer with a run folder: the loop that saves as it goes.

use super::{
    games::Work,
    health::Symptom,
    history::History,
    preview::Preview,
    resume::{Amendment, Resumption, Rewind},
    trainer::Trainer,
};
use crate::{
    ErrorKind, Result,
    core::{
        config::LearningKind,
        registry::{Position, Registry},
        state::{Metrics, TrainingState},
        store::{RunFolder, RunWriter},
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

/// What a run tells its listener.
pub(crate) enum Event<'a> {
    /// A generation is complete. The work is all that this process has done.
    Generation {
        metrics: &'a Metrics,
        work: &'a Work,
    },
    /// The first sign of this symptom.
    Symptom { symptom: Symptom, generation: u32 },
    /// The folder is up to date.
    Saved,
    /// A game of the tournament that is about to begin, for a listener that wants one.
    Game(Preview),
}

pub(crate) trait Listener {
    fn on_event(&mut self, event: Event<'_>);

    /// Whether to play an [`Event::Game`] before the next generation.
    fn wants_game(&self) -> bool;
}

/// Why training returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    OutOfTime,
    Interrupted,
}

pub(crate) struct Run {
    trainer: Trainer,
    writer: RunWriter,
    registry: Registry,
    start: Position,
    /// The symptoms that this process has reported.
    symptoms: Vec<Symptom>,
    /// A run that ended under the first release is left as it is, without a closing score.
    may_measure_end: bool,
    /// Whether this process has written to the folder.
    has_written: bool,
}

impl Run {
    pub(crate) fn create(registry: &Registry, folder: RunFolder, trainer: Trainer) -> Result<Self> {
        let writer = RunWriter::create(folder, trainer.state())?;
        Self::new(registry, trainer, writer)
    }

    /// Opens a run to go on with it, and returns what the user should be warned of.
    pub(crate) fn open(
        registry: &Registry,
        folder: RunFolder,
        amendment: &Amendment,
    ) -> Result<(Self, Vec<String>)> {
        let mut writer = RunWriter::lock(folder)?;
        let resumption = Resumption::of(registry, writer.folder(), amendment)?;
        let trainer = resumption.trainer;
        let mut warnings = resumption.warnings;
        if writer.folder().names_previous() {
            warnings.push(format!(
                "the run goes back to its previous checkpoint, and forgets what it played after generation {}",
                trainer.generation()
            ));
        }
        let run = Self {
            has_written: writer.repair(trainer.state())?,
            may_measure_end: resumption.may_measure_end,
            ..Self::new(registry, trainer, writer)?
        };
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
        let resumption = Resumption::rewound(registry, original, amendment, rewind)?;
        let writer = RunWriter::branch(folder, original, resumption.trainer.state())?;
        let run = Self::new(registry, resumption.trainer, writer)?;
        Ok((run, resumption.warnings))
    }

    fn new(registry: &Registry, trainer: Trainer, writer: RunWriter) -> Result<Self> {
        let start = registry.start_of_run(&trainer.state().config)?;
        Ok(Self {
            trainer,
            writer,
            registry: registry.clone(),
            start,
            symptoms: Vec::new(),
            may_measure_end: true,
            has_written: true,
        })
    }

    #[cfg(feature = "mpi")]
    pub(crate) fn with_trainer(self, change: impl FnOnce(Trainer) -> Trainer) -> Self {
        Self {
            trainer: change(self.trainer),
            ..self
        }
    }

    pub(crate) fn folder(&self) -> &RunFolder {
        self.writer.folder()
    }

    pub(crate) fn state(&self) -> &TrainingState {
        self.trainer.state()
    }

    pub(crate) fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The first position of its game.
    pub(crate) fn start(&self) -> &Position {
        &self.start
    }

    /// The most bytes that the rest of it needs.
    pub(crate) fn estimate_memory(&self) -> Result<u64> {
        self.trainer.estimate_memory(&self.registry)
    }

    pub(crate) fn work(&self) -> &Work {
        &self.trainer.work
    }

    pub(crate) fn has_written(&self) -> bool {
        self.has_written
    }

    /// The run as it was last saved.
    pub(crate) fn history(&self) -> Result<History> {
        History::of(&self.registry, self.folder(), self.state())
    }

    /// Whether [`Run::train`] has games to play.
    pub(crate) fn has_work(&self) -> bool {
        !self.state().is_finished() || self.may_measure_end && self.trainer.lacks_closing_score()
    }

    /// Trains until the run is finished, a generation ends after the deadline, or `interrupt` is
    /// set. However it ends, every completed generation is saved.
    pub(crate) fn train(
        &mut self,
        deadline: Option<Instant>,
        interrupt: &AtomicBool,
        listener: &mut dyn Listener,
    ) -> Result<Ending> {
        self.check_engines_allowed(self.state().generation.saturating_add(1))?;
        let ending = self.play_to_end(deadline, interrupt, listener);
        if self.writer.has_unsaved() {
            self.save()?;
        }
        match ending {
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(Ending::Interrupted),
            ending => ending,
        }
    }

    fn play_to_end(
        &mut self,
        deadline: Option<Instant>,
        interrupt: &AtomicBool,
        listener: &mut dyn Listener,
    ) -> Result<Ending> {
        let mut next_save = Instant::now();
        let is_late = || deadline.is_some_and(|deadline| Instant::now() >= deadline);
        while !self.state().is_finished() && !is_late() {
            self.play_generation(interrupt, listener)?;
            let began = Instant::now();
            if began >= next_save || RunWriter::must_save(self.state()) {
                self.save()?;
                let wait = began.elapsed() * PLAY_PER_SAVE;
                next_save = Instant::now() + wait.min(self.longest_unsaved());
                listener.on_event(Event::Saved);
            }
        }

        if self.may_measure_end && self.trainer.lacks_closing_score() {
            self.check_engines_allowed(self.state().generation)?;
            self.trainer.measure_closing_score(interrupt)?;
            self.save()?;
        }
        Ok(if self.state().is_finished() {
            Ending::Finished
        } else {
            Ending::OutOfTime
        })
    }

    /// This must come before any game, since the other ranks of a cluster start what they are sent.
    fn check_engines_allowed(&self, generation: u32) -> Result<()> {
        self.registry
            .check_engines_allowed(self.state().whole_config(), generation)
    }

    fn longest_unsaved(&self) -> Duration {
        match self.state().config.learning.kind {
            LearningKind::None => LONGEST_UNSAVED,
            LearningKind::Td => LONGEST_UNSAVED_LEARNING,
        }
    }

    fn save(&mut self) -> Result<()> {
        self.has_written = true;
        self.writer.save(self.trainer.state())
    }

    fn play_generation(
        &mut self,
        interrupt: &AtomicBool,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        if listener.wants_game()
            && let Some(game) = self.trainer.preview()
        {
            listener.on_event(Event::Game(game));
        }
        let (metrics, genomes) = self.trainer.advance(interrupt)?;
        self.writer.record(self.trainer.state(), &metrics, &genomes);
        listener.on_event(Event::Generation {
            metrics: &metrics,
            work: self.work(),
        });

        let usual = &self.start.info().play_defaults;
        for symptom in Symptom::in_generation(&metrics, &self.state().config, usual) {
            if !self.symptoms.contains(&symptom) {
                self.symptoms.push(symptom);
                listener.on_event(Event::Symptom {
                    symptom,
                    generation: metrics.generation,
                });
            }
        }
        Ok(())
    }
}
