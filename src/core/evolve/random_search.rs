//! Random search: a control, which shows what inheritance adds.
//!
//! Every generation is drawn afresh, as the first was, and its best guess is its fittest genome.
//! It has no memory. Only the trainer's challenge keeps the best genome so far.

use super::{
    operators::Operators,
    population::ranking,
    sampling,
    strategy::{Origin, State, Strategy, Update},
};
use crate::{
    Result,
    core::{
        config::{Parameters, read},
        parallel,
        random::Streams,
    },
};

struct RandomSearch {
    /// The standard deviation of the genes.
    sigma: f64,
}

pub(super) fn build(parameters: &Parameters, _operators: &Operators) -> Result<Box<dyn Strategy>> {
    sampling::refuse_learning(parameters)?;
    let sigma = read!(parameters, population.initial_sigma);
    Ok(Box::new(RandomSearch { sigma }))
}

impl Strategy for RandomSearch {
    fn start(&self, origin: &Origin, streams: Streams) -> State {
        let genome = |index: usize| match origin.saved.get(index) {
            Some(genes) => genes.clone(),
            None => origin.random_genes(&mut streams.get(index as u64)),
        };
        State::new(parallel::map(0..origin.population_size, genome), Vec::new())
    }

    fn tell(&self, state: &State, fitness: &[f64], _generation: u32, streams: Streams) -> Update {
        let fittest = state.population[ranking(fitness)[0]].clone();
        let origin = Origin::random(fitness.len(), state.gene_count(), self.sigma);
        Update::new(self.start(&origin, streams), fittest)
    }
}
