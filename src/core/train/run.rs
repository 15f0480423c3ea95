//! A trainer with a run folder: the loop that saves as it goes.

use super::{games::Work, health::Symptom, preview::Preview, trainer::Trainer};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Config, LearningKind},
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
}

impl Run {
    pub(crate) fn create(registry: &Registry, folder: RunFolder, trainer: Trainer) -> Result<Self> {
        let writer = RunWriter::create(folder, trainer.state())?;
        Self::new(registry, trainer, writer)
    }

    /// Opens a run, to go on to `generations` if given. Also says why the latest checkpoint could
    /// not be used, if the previous one had to be.
    pub(crate) fn open(
        registry: &Registry,
        folder: RunFolder,
        generations: Option<u32>,
    ) -> Result<(Self, Option<Error>)> {
        let writer = RunWriter::lock(folder)?;
        let folder = writer.folder();
        let loaded = folder.load()?;
        let mut state = loaded.state;

        let written_total = written_generations(registry, folder, &state.config)?;
        let total = generations.unwrap_or(written_total);
        if total >= state.generation {
            state.config.generations = total;
        } else if !state.is_finished() {
            let problem = format!(
                "the run is already at generation {}, past {total}",
                state.generation
            );
            return Err(Error::argument(problem)
                .in_file(folder.path())
                .fix("give the total number of generations, not the number to add"));
        }

        let trainer = Trainer::from_state(registry, state)
            .map_err(|error| error.in_file(folder.checkpoint_path()))?;
        writer.repair(trainer.state())?;
        Ok((Self::new(registry, trainer, writer)?, loaded.damage))
    }

    fn new(registry: &Registry, trainer: Trainer, writer: RunWriter) -> Result<Self> {
        let start = registry.start(&trainer.state().config.setup())?;
        Ok(Self {
            trainer,
            writer,
            registry: registry.clone(),
            start,
            symptoms: Vec::new(),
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

    pub(crate) fn work(&self) -> &Work {
        &self.trainer.work
    }

    /// Trains until the run is finished, a generation ends after the deadline, or `interrupt` is
    /// set. However it ends, every completed generation is saved.
    pub(crate) fn train(
        &mut self,
        deadline: Option<Instant>,
        interrupt: &AtomicBool,
        listener: &mut dyn Listener,
    ) -> Result<Ending> {
        let longest_unsaved = match self.state().config.learning.kind {
            LearningKind::None => LONGEST_UNSAVED,
            LearningKind::Td => LONGEST_UNSAVED_LEARNING,
        };
        let mut next_save = Instant::now();
        let ending = loop {
            if self.state().is_finished() {
                break Ok(Ending::Finished);
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break Ok(Ending::OutOfTime);
            }
            match self.play_generation(interrupt, listener) {
                Ok(()) => {}
                Err(error) if error.kind() == ErrorKind::Interrupted => {
                    break Ok(Ending::Interrupted);
                }
                Err(error) => break Err(error),
            }
            let began = Instant::now();
            if began >= next_save {
                self.writer.save(self.trainer.state())?;
                next_save = Instant::now() + (began.elapsed() * PLAY_PER_SAVE).min(longest_unsaved);
                listener.on_event(Event::Saved);
            }
        };
        self.writer.save(self.trainer.state())?;
        ending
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
        let metrics = self.trainer.advance(interrupt)?;
        self.writer.record(self.trainer.state(), &metrics);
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

/// The total in `config.toml`. Any other edit there is refused, since it would be silently unused.
fn written_generations(registry: &Registry, folder: &RunFolder, config: &Config) -> Result<u32> {
    let path = folder.config_path();
    if !path.exists() {
        return Ok(config.generations);
    }
    let mut written = registry.load_config(&path)?;
    let total = std::mem::replace(&mut written.generations, config.generations);
    if written == *config {
        return Ok(total);
    }
    let written_text = written.to_string();
    let own_text = config.to_string();
    let mut lines = written_text.lines().zip(own_text.lines());
    let problem = match lines.find(|(written, own)| written != own) {
        Some((written, own)) => format!("`{written}` was `{own}` when the run began"),
        None => "its [custom] keys differ from those with which the run began".to_owned(),
    };
    Err(Error::new(ErrorKind::Config, problem)
        .in_file(path)
        .fix(format!(
            "change it back, or start a new run from this one with `evoku train CONFIG --from {}`",
            folder.path().display()
        )))
}
