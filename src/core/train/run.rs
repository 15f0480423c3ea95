//! A trainer with a run folder: the loop that saves as it goes.

use super::{Preview, Symptom, Trainer, Work};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Config,
        registry::Engines,
        store::{Checkpoint, Metrics, RunFolder, RunWriter},
    },
};
use std::{
    sync::atomic::AtomicBool,
    time::{Duration, Instant},
};

/// A save waits until play has taken this many times as long as the last save did.
const PLAY_PER_SAVE: u32 = 60;
const LONGEST_UNSAVED: Duration = Duration::from_secs(10);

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
    fn hear(&mut self, event: Event<'_>);

    fn wants_game(&self) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    OutOfTime,
    Interrupted,
}

pub(crate) struct Run {
    trainer: Trainer,
    writer: RunWriter,
}

impl Run {
    pub(crate) fn create(folder: RunFolder, trainer: Trainer) -> Result<Self> {
        Ok(Self {
            writer: RunWriter::create(folder, trainer.checkpoint())?,
            trainer,
        })
    }

    /// Opens a run, to go on to `generations` if given. Also says why the latest checkpoint could not
    /// be used, if the previous one had to be.
    pub(crate) fn open(
        folder: RunFolder,
        generations: Option<u32>,
        engines: &dyn Engines,
    ) -> Result<(Self, Option<Error>)> {
        let writer = RunWriter::lock(folder)?;
        let (folder, loaded) = (writer.folder(), writer.folder().load()?);
        let mut checkpoint = loaded.checkpoint;
        let written_total = written_generations(folder, &checkpoint.config)?;
        // A total that is already passed leaves the run as it is.
        let total = generations.unwrap_or(written_total);
        checkpoint.config.generations = if total >= checkpoint.generation {
            total
        } else {
            checkpoint.config.generations
        };
        let is_passed = total < checkpoint.generation;
        if is_passed && !checkpoint.is_finished() {
            return Err(Error::argument(format!(
                "the run is already at generation {}, past {total}",
                checkpoint.generation
            ))
            .in_file(folder.path())
            .fix("give the total number of generations, not the number to add"));
        }
        let trainer = Trainer::from_checkpoint(checkpoint, engines)
            .map_err(|error| error.in_file(folder.checkpoint_path()))?;
        writer.mend(trainer.checkpoint())?;
        Ok((Self { trainer, writer }, loaded.damage))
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

    pub(crate) fn checkpoint(&self) -> &Checkpoint {
        self.trainer.checkpoint()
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
        let play_defaults = self.checkpoint().config.setup().play_defaults()?;
        let (mut next_save, mut symptoms) = (Instant::now(), Vec::new());
        let ending = loop {
            if self.checkpoint().is_finished() {
                break Ok(Ending::Finished);
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break Ok(Ending::OutOfTime);
            }
            if let Some(game) = listener
                .wants_game()
                .then(|| self.trainer.preview())
                .flatten()
            {
                listener.hear(Event::Game(game));
            }
            let metrics = match self.trainer.advance(interrupt) {
                Ok(metrics) => metrics,
                Err(error) if error.kind() == ErrorKind::Interrupted => {
                    break Ok(Ending::Interrupted);
                }
                Err(error) => break Err(error),
            };
            self.writer.record(self.trainer.checkpoint(), &metrics);
            listener.hear(Event::Generation {
                metrics: &metrics,
                work: self.work(),
            });
            for symptom in Symptom::in_generation(&metrics, &play_defaults) {
                if !symptoms.contains(&symptom) {
                    symptoms.push(symptom);
                    listener.hear(Event::Symptom {
                        symptom,
                        generation: metrics.generation,
                    });
                }
            }
            let began = Instant::now();
            if began >= next_save {
                self.writer.save(self.trainer.checkpoint())?;
                next_save = Instant::now() + (began.elapsed() * PLAY_PER_SAVE).min(LONGEST_UNSAVED);
                listener.hear(Event::Saved);
            }
        };
        self.writer.save(self.trainer.checkpoint())?;
        ending
    }
}

/// The total in `config.toml`. Any other edit there is refused, since it would be silently unused.
fn written_generations(folder: &RunFolder, config: &Config) -> Result<u32> {
    if !folder.config_path().exists() {
        return Ok(config.generations);
    }
    let written = Config::load(folder.config_path())?;
    let (theirs, ours) = (
        Config {
            generations: config.generations,
            ..written.clone()
        }
        .to_string(),
        config.to_string(),
    );
    match theirs
        .lines()
        .zip(ours.lines())
        .find(|(theirs, ours)| theirs != ours)
    {
        None => Ok(written.generations),
        Some((theirs, ours)) => Err(Error::new(
            ErrorKind::Config,
            format!("`{theirs}` was `{ours}` when the run began"),
        )
        .in_file(folder.config_path())
        .fix(format!(
            "change it back, or start a new run from this one with `evoku train CONFIG --from {}`",
            folder.path().display()
        ))),
    }
}
