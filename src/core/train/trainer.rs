//! The trainer: a run's state, with the algorithm and the games that move it on.

use super::{
    algorithm::Algorithm,
    change,
    games::{Games, Work},
    generation::Generation,
};
use crate::{
    Error, Result,
    core::{
        arena::GameRunner,
        registry::Registry,
        state::{Descent, Genome, Metrics, TrainingState},
        store::{atomic, checkpoint},
    },
};
use std::{
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

/// Puts a runner of its own around the one that plays a state's games in this process.
type Wrap = Arc<dyn Fn(&TrainingState, Box<dyn GameRunner>) -> Box<dyn GameRunner> + Send + Sync>;

/// Evolves a population in memory, on all of rayon's threads. The same config gives the same genes
/// on any machine.
pub struct Trainer {
    pub(super) state: TrainingState,
    pub(super) algorithm: Algorithm,
    /// Its fixed players are the tournament's opponents, and then the measured one.
    pub(super) runner: Box<dyn GameRunner>,
    /// Where the config's game and network are known by name, if they are, so that files can name
    /// them too.
    pub(super) registry: Option<Registry>,
    /// Kept for the new runner that a change of settings needs.
    pub(super) wrap: Option<Wrap>,
    pub(super) work: Work,
}

impl Trainer {
    /// Plays the next generation, unless the run is over.
    pub fn step(&mut self) -> Result<Option<Metrics>> {
        if self.state.is_finished() {
            return Ok(None);
        }
        let (metrics, _) = self.advance(&AtomicBool::new(false))?;
        Ok(Some(metrics))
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
        self.registry.is_some().then(|| self.state.best())
    }

    /// Writes a checkpoint, atomically, from which [`Trainer::load`] goes on.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        if self.registry.is_none() {
            return Err(Error::argument("only a registered game can be saved")
                .fix("add it to a `Registry`, and use `Trainer::with_registry`"));
        }
        atomic::write(path.as_ref(), &checkpoint::to_bytes(&self.state))
    }

    pub(crate) fn state(&self) -> &TrainingState {
        &self.state
    }

    /// Plays a generation. If that fails or is interrupted, the state stays as it was.
    pub(super) fn advance(&mut self, interrupt: &AtomicBool) -> Result<(Metrics, Vec<Descent>)> {
        if let Some(mut changed) = self.after_change()? {
            let record = changed.advance_unchanged(interrupt)?;
            *self = changed;
            return Ok(record);
        }
        self.advance_unchanged(interrupt)
    }

    fn advance_unchanged(&mut self, interrupt: &AtomicBool) -> Result<(Metrics, Vec<Descent>)> {
        let next = self.state.generation + 1;
        let outcome = self.generation_numbered(next, interrupt).play()?;
        Ok(outcome.apply(&mut self.state))
    }

    /// A trainer with the settings of the next generation, if they are new.
    pub(super) fn after_change(&self) -> Result<Option<Self>> {
        let (Some(registry), true) = (&self.registry, self.state.has_change_due()) else {
            return Ok(None);
        };
        let mut changed = Self::from_state(registry, change::apply(registry, &self.state)?)?;
        changed.work = self.work.clone();
        Ok(Some(match &self.wrap {
            Some(wrap) => changed.with_wrapped_runner(wrap.clone()),
            None => changed,
        }))
    }

    /// Tries each change that is still to come, so that a fault in one shows before any training.
    pub(super) fn check_planned_changes(&self) -> Result<()> {
        let (Some(registry), Some(planned)) = (&self.registry, &self.state.planned) else {
            return Ok(());
        };
        let mut generations: Vec<u32> = planned.changes.iter().map(|one| one.generation).collect();
        generations.retain(|&generation| generation >= self.state.generation);
        generations.dedup();

        let mut state = self.state.clone();
        for generation in generations {
            state.generation = generation;
            state = Self::from_state(registry, change::apply(registry, &state)?)?.state;
        }
        Ok(())
    }

    /// Whether the run would end here with a best genome that has not been measured.
    pub(super) fn lacks_closing_score(&self) -> bool {
        let state = &self.state;
        let measure = &state.config.measure;
        let is_measured = measure.is_due_in(state.generation) || state.closing_score.is_some();
        state.generation > 0 && measure.games > 0 && !is_measured
    }

    /// Measures the best genome out of turn. The next generation forgets the result, so a longer
    /// run is the same whether or not it stopped here.
    pub(super) fn measure_closing_score(&mut self, interrupt: &AtomicBool) -> Result<()> {
        let best = self.state.incumbent.genes.clone();
        let mut generation = self.generation_numbered(self.state.generation, interrupt);
        self.state.closing_score = Some(generation.measure(&best)?);
        Ok(())
    }

    /// The fitness that the population gets in the next generation's tournament. A change of
    /// settings that is due is made first, and may replace the population.
    pub(crate) fn population_fitness(&mut self, interrupt: &AtomicBool) -> Result<Vec<f64>> {
        if let Some(changed) = self.after_change()? {
            *self = changed;
        }
        let next = self.state.generation.saturating_add(1);
        let (standings, _) = self
            .generation_numbered(next, interrupt)
            .play_tournament()?;
        Ok(standings.fitness())
    }

    pub(super) fn generation_numbered<'a>(
        &'a mut self,
        generation: u32,
        interrupt: &'a AtomicBool,
    ) -> Generation<'a> {
        Generation {
            state: &self.state,
            algorithm: &self.algorithm,
            games: Games {
                runner: &*self.runner,
                work: &mut self.work,
                seed: self.state.config.seed,
                generation,
                interrupt,
                counts_forfeits: self.state.config.tuning.is_of_engine(),
            },
        }
    }

    /// Has its games played by another runner, which may use the present one.
    pub(crate) fn with_wrapped_runner(self, wrap: Wrap) -> Self {
        Self {
            runner: wrap(&self.state, self.runner),
            wrap: Some(wrap),
            ..self
        }
    }

    #[cfg(any(test, feature = "mpi"))]
    pub(crate) fn runner(&self) -> &dyn GameRunner {
        &*self.runner
    }
}
