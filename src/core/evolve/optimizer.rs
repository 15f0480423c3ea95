//! Runs a strategy by hand.

use super::{
    population::Genes,
    strategy::{Origin, State, Strategy},
};
use crate::{
    Error, Result,
    core::random::{Purpose, Streams},
};

/// The most genes in all, which keeps a population within memory.
const MOST_GENES: usize = 1 << 28;

/// A strategy with its state, for a loop of your own. It draws the same random numbers as a
/// [`Trainer`](crate::train::Trainer) with that seed.
pub struct Optimizer {
    strategy: Box<dyn Strategy>,
    state: State,
    seed: u64,
    generation: u32,
}

impl Optimizer {
    /// An optimizer before its first generation.
    pub fn new(strategy: Box<dyn Strategy>, origin: &Origin, seed: u64) -> Result<Self> {
        let all_genes = origin.population_size.saturating_mul(origin.gene_count);
        let saved_fit = origin
            .saved
            .iter()
            .all(|one| one.len() == origin.gene_count);
        if origin.population_size < 2 || !(1..=MOST_GENES).contains(&all_genes) || !saved_fit {
            let fix = format!(
                "give two or more genomes of equal length, with 1 to {MOST_GENES} genes in all"
            );
            return Err(Error::argument("this population cannot be evolved").fix(fix));
        }
        let state = strategy.start(origin, Streams::new(seed, 0, Purpose::Start));
        state.check(origin.population_size, origin.gene_count)?;
        Self::resume(strategy, state, seed, 0)
    }

    /// Goes on from the [`Optimizer::state`] that was reached after so many generations.
    ///
    /// ```
    /// # use evoku::{Registry, config::Config, evolve::*};
    /// let strategy = || Registry::built_in().strategy(&Config::parse("")?);
    /// let mut first = Optimizer::new(strategy()?, &Origin::random(2, 3, 1.0), 7)?;
    /// let mut second = Optimizer::resume(strategy()?, first.state().clone(), 7, 0)?;
    /// assert_eq!(first.tell(&[1.0, 0.0])?, second.tell(&[1.0, 0.0])?);
    /// assert_eq!(first.ask(), second.ask());
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn resume(
        strategy: Box<dyn Strategy>,
        state: State,
        seed: u64,
        generation: u32,
    ) -> Result<Self> {
        state.check(state.population.len().max(2), state.gene_count().max(1))?;
        if !strategy.accepts(&state) {
            return Err(Error::argument("this state is another strategy's")
                .fix("resume with the strategy that made it"));
        }
        Ok(Self {
            strategy,
            state,
            seed,
            generation,
        })
    }

    /// The genomes whose fitness is needed.
    pub fn ask(&self) -> &[Genes] {
        &self.state.population
    }

    /// Takes each genome's fitness, where higher is better, and makes the next population. Returns
    /// the strategy's best guess.
    pub fn tell(&mut self, fitness: &[f64]) -> Result<Genes> {
        let size = self.ask().len();
        if fitness.len() != size || fitness.iter().any(|value| value.is_nan()) {
            return Err(Error::argument("this is not a fitness for each genome")
                .fix(format!("give {size} numbers, none of them NaN")));
        }
        let next_generation = self.generation.saturating_add(1);
        let streams = Streams::new(self.seed, next_generation, Purpose::Breeding);
        let update = self
            .strategy
            .tell(&self.state, fitness, self.generation, streams);
        update.check(&self.state)?;
        self.state = update.state;
        self.generation = next_generation;
        Ok(update.mean)
    }

    /// All that must be saved to go on later, besides the seed and the generation.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The generations completed.
    pub fn generation(&self) -> u32 {
        self.generation
    }
}
