//! The `Strategy` trait: ask and tell, on explicit state and with the randomness passed in. An
//! `Optimizer` runs one by hand.

use super::population::{self, Genes, to_gene};
use crate::{
    Error, Result,
    core::{
        eval::GENE_LIMIT,
        random::{Purpose, Stream, Streams},
    },
};

/// The most genes in all that an optimizer takes, which keeps a population within memory.
const MOST_GENES: usize = 1 << 28;

/// A way to improve a population.
///
/// A strategy keeps nothing in itself. Whatever it must remember goes in the [`State`], which a
/// checkpoint saves, and it draws only from the given streams. A run then resumes byte for byte.
///
/// ```
/// # use evoku::evolve::*;
/// /// Replaces every genome with the fittest.
/// struct Takeover;
///
/// impl Strategy for Takeover {
///     fn start(&self, origin: &Origin, streams: Streams) -> State {
///         let genome = |index| origin.random_genes(&mut streams.get(index as u64));
///         State::new((0..origin.population_size).map(genome).collect(), Vec::new())
///     }
///
///     fn tell(&self, state: &State, fitness: &[f64], _: u32, _: Streams) -> Update {
///         let fittest = (0..fitness.len()).max_by(|&a, &b| fitness[a].total_cmp(&fitness[b]));
///         let best = state.population[fittest.unwrap_or(0)].clone();
///         Update::new(State::new(vec![best.clone(); fitness.len()], Vec::new()), best)
///     }
/// }
///
/// let mut optimizer = Optimizer::new(Box::new(Takeover), &Origin::random(3, 2, 1.0), 1)?;
/// let second = optimizer.ask()[1].clone();
/// assert_eq!(optimizer.tell(&[0.0, 1.0, 0.5])?, second);
/// # Ok::<(), evoku::Error>(())
/// ```
pub trait Strategy: Send + Sync {
    /// The state before the first generation.
    fn start(&self, origin: &Origin, streams: Streams) -> State;

    /// The next state, from the fitness of each genome of `generation` (the first is 0). The
    /// population must keep its size.
    fn tell(&self, state: &State, fitness: &[f64], generation: u32, streams: Streams) -> Update;

    /// Whether [`Strategy::tell`] can use this state's memory. It is asked of every saved state,
    /// whose file may have been altered.
    fn accepts(&self, _state: &State) -> bool {
        true
    }
}

/// Everything that a strategy carries from one generation to the next.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// The genomes whose fitness is needed next.
    pub population: Vec<Genes>,
    /// The strategy's own numbers, as many as it likes. They must be finite.
    pub memory: Vec<f64>,
}

impl State {
    /// A state from its parts.
    ///
    /// ```
    /// let state = evoku::evolve::State::new(vec![vec![0.5; 3]; 10], Vec::new());
    /// assert_eq!(state.gene_count(), 3);
    /// ```
    pub fn new(population: Vec<Genes>, memory: Vec<f64>) -> Self {
        Self { population, memory }
    }

    /// How many genes each genome has.
    pub fn gene_count(&self) -> usize {
        self.population.first().map_or(0, Vec::len)
    }

    /// Checks the state that a strategy made, which may be a user's, before anything relies on it.
    pub(crate) fn check(&self, population_size: usize, gene_count: usize) -> Result<()> {
        let made = self.population.len();
        if made != population_size {
            return broken(&format!("{made} genomes instead of {population_size}"));
        }
        if !self.memory.iter().all(|value| value.is_finite()) {
            return broken("a memory that is not finite");
        }
        let mut genomes = self.population.iter();
        genomes.try_for_each(|genes| check_genes(genes, gene_count))
    }
}

/// What a strategy makes of one generation's fitness.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Update {
    /// The next state.
    pub state: State,
    /// The strategy's best guess, such as the mean of the fittest genomes.
    pub mean: Genes,
    /// For each new genome, the indices of its parents. Empty if the strategy has no parents.
    pub parents: Vec<Vec<usize>>,
}

impl Update {
    /// An update whose genomes have no parents of their own.
    pub fn new(state: State, mean: Genes) -> Self {
        Self {
            state,
            mean,
            parents: Vec::new(),
        }
    }

    /// Checks that it can follow `previous`.
    pub(crate) fn check(&self, previous: &State) -> Result<()> {
        let size = previous.population.len();
        self.state.check(size, previous.gene_count())?;
        check_genes(&self.mean, previous.gene_count())?;
        if self.parents.iter().flatten().any(|&parent| parent >= size) {
            return broken("a parent that is not in the population");
        }
        Ok(())
    }
}

fn check_genes(genes: &[f32], gene_count: usize) -> Result<()> {
    if genes.len() != gene_count {
        return broken(&format!("{} genes instead of {gene_count}", genes.len()));
    }
    if !population::is_within(genes, GENE_LIMIT) {
        return broken(&format!("a gene that is not a number within ±{GENE_LIMIT}"));
    }
    Ok(())
}

fn broken(what: &str) -> Result<()> {
    let error = Error::argument(format!("the strategy made {what}"));
    Err(error.fix("correct the strategy or its operators"))
}

/// Where a run starts.
///
/// ```
/// # use evoku::{Registry, config::Config, evolve::*};
/// let mut origin = Origin::random(8, 2, 1.0);
/// origin.saved.push(vec![3.0, 4.0]);
/// let genetic = Registry::built_in().strategy(&Config::parse("")?)?;
/// assert_eq!(Optimizer::new(genetic, &origin, 1)?.ask()[0], [3.0, 4.0]);
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Origin {
    /// How many genomes there are.
    pub population_size: usize,
    /// How many genes each has.
    pub gene_count: usize,
    /// The standard deviation of random genes.
    pub sigma: f64,
    /// Genomes to start from instead of random ones.
    pub saved: Vec<Genes>,
}

impl Origin {
    /// A start from normally distributed genes with this standard deviation.
    pub fn random(population_size: usize, gene_count: usize, sigma: f64) -> Self {
        Self {
            population_size,
            gene_count,
            sigma,
            saved: Vec::new(),
        }
    }

    /// A random genome.
    pub fn random_genes(&self, stream: &mut Stream) -> Genes {
        (0..self.gene_count)
            .map(|_| to_gene(self.sigma * stream.normal()))
            .collect()
    }

    /// The centre of a search distribution: the saved genomes' mean, or a random genome.
    pub(super) fn centre(&self, streams: Streams) -> Vec<f64> {
        let genes = if self.saved.is_empty() {
            // The low indices belong to the samples.
            self.random_genes(&mut streams.get(u64::MAX))
        } else {
            population::mean(self.saved.iter())
        };
        genes.into_iter().map(f64::from).collect()
    }
}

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
