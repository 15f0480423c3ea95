//! The trainer: a run's state, with the algorithm and the games that move it on.

use super::{
    algorithm::Algorithm,
    games::{Games, Work},
    generation::Generation,
};
use crate::{
    Error, Result,
    core::{
        arena::GameRunner,
        state::{Genome, Metrics, TrainingState},
        store::{atomic, checkpoint},
    },
};
use std::{path::Path, sync::atomic::AtomicBool};

/// Evolves a population in memory, on all of rayon's threads. The same config gives the same genes
/// on any machine.
pub struct Trainer {
    pub(super) state: TrainingState,
    pub(super) algorithm: Algorithm,
    /// Its fixed players are the tournament's opponents, and then the measured one.
    pub(super) runner: Box<dyn GameRunner>,
    /// Whether the config names the game and the network, so that files can too.
    pub(super) is_registered: bool,
    pub(super) work: Work,
}

impl Trainer {
    /// Plays the next generation, unless the run is over.
    pub fn step(&mut self) -> Result<Option<Metrics>> {
        if self.state.is_finished() {
            return Ok(None);
        }
        self.advance(&AtomicBool::new(false)).map(Some)
    }

    /// The generations completed.
    pub fn generation(&self) -> u32 {
        self.state.generation
    }

    /// The genes of the best genome so far.
    pub fn best_genes(&self) -> &[f32] {
        &self.state.incumbent.genes
    }

    /// The best genome so far, in a form that can be saved, if the game is a registered one.
    pub fn best_genome(&self) -> Option<Genome> {
        self.is_registered.then(|| self.state.best())
    }

    /// Writes a checkpoint, atomically, from which [`Trainer::load`] goes on.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        if !self.is_registered {
            return Err(Error::argument("only a registered game can be saved")
                .fix("add it to a `Registry`, and use `Trainer::with_registry`"));
        }
        atomic::write(path.as_ref(), &checkpoint::to_bytes(&self.state))
    }

    pub(crate) fn state(&self) -> &TrainingState {
        &self.state
    }

    /// Plays a generation. If that fails or is interrupted, the state stays as it was.
    pub(super) fn advance(&mut self, interrupt: &AtomicBool) -> Result<Metrics> {
        let generation = Generation {
            state: &self.state,
            algorithm: &self.algorithm,
            games: Games {
                runner: &*self.runner,
                work: &mut self.work,
                seed: self.state.config.seed,
                generation: self.state.generation + 1,
                interrupt,
            },
        };
        Ok(generation.play()?.apply(&mut self.state))
    }
}

#[cfg(any(test, feature = "mpi"))]
impl Trainer {
    pub(crate) fn runner(&self) -> &dyn GameRunner {
        &*self.runner
    }

    /// Has its games played by another runner, which may use the present one.
    pub(crate) fn replace_runner(
        self,
        wrap: impl FnOnce(Box<dyn GameRunner>) -> Box<dyn GameRunner>,
    ) -> Self {
        Self {
            runner: wrap(self.runner),
            ..self
        }
    }
}
