//! The ask/tell interface, on explicit state and with the randomness passed in.

use super::population;
use crate::core::random::{Stream, Streams, normal};

pub(crate) type Genes = Vec<f32>;

/// Everything that a strategy carries from one generation to the next.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    /// The genomes that play next.
    pub population: Vec<Genes>,
    /// The strategy's own numbers; how many there are never changes.
    pub memory: Vec<f64>,
}

impl State {
    /// The genomes whose fitness [`Strategy::tell`] needs.
    pub(crate) fn ask(&self) -> &[Genes] {
        &self.population
    }
}

pub(crate) trait Strategy: Send + Sync {
    /// The state before the first generation.
    fn start(&self, origin: &Origin, streams: Streams) -> State;

    /// From the fitness of each genome in `generation` (the first is 0), the next state and the
    /// mean of the best genomes.
    fn tell(
        &self,
        state: &State,
        fitness: &[f64],
        generation: u32,
        streams: Streams,
    ) -> (State, Genes);
}

/// Where a run starts.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub population_size: usize,
    pub gene_count: usize,
    /// The standard deviation of random genes.
    pub sigma: f64,
    /// Genomes to start from instead of random ones.
    pub saved: Vec<Genes>,
}

impl Origin {
    pub(super) fn random_genes(&self, stream: &mut Stream) -> Genes {
        (0..self.gene_count)
            .map(|_| population::gene(self.sigma * normal(stream)))
            .collect()
    }

    /// The centre of a search distribution: the saved genomes' mean, or a random genome.
    pub(super) fn centre(&self, streams: Streams) -> Vec<f64> {
        let genes = match self.saved.as_slice() {
            [] => self.random_genes(&mut streams.get(u64::MAX)),
            saved => population::mean(saved.iter()),
        };
        genes.into_iter().map(f64::from).collect()
    }
}

/// A value that moves geometrically from `first` to `last` and then stays. It depends on the
/// generation alone, so extending a run does not change its past.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub first: f64,
    pub last: f64,
    /// 0 keeps `first` for ever.
    pub generations: u32,
}

impl Schedule {
    pub(super) fn at(self, generation: u32) -> f64 {
        if self.generations == 0 {
            return self.first;
        }
        let progress = f64::from(generation.min(self.generations)) / f64::from(self.generations);
        libm::pow(self.first, 1.0 - progress) * libm::pow(self.last, progress)
    }
}
