//! An evolution strategy with mirrored samples and rank-shaped fitness (Salimans et al. 2017).
//!
//! The population is pairs of samples, `centre + offset` and `centre - offset`. Weighting each
//! offset by its rank estimates the gradient of fitness, and the centre takes a step along it.
//!
//! Its memory is the centre.

use super::{
    operators::Operators,
    population::{ranking, to_doubles, to_genes},
    schedule::Schedule,
    strategy::{Origin, State, Strategy, Update},
};
use crate::{
    Result,
    core::{parameters::Parameters, random::Streams},
};
use ndarray::Array1;
use rayon::prelude::*;

pub(super) struct Antithetic {
    pub sigma: Schedule,
    /// The step is this × the samples' mean offset, weighted by rank from -1 to 1.
    pub learning_rate: f64,
}

pub(super) fn build(parameters: &Parameters, _operators: &Operators) -> Result<Box<dyn Strategy>> {
    Ok(Box::new(Antithetic {
        sigma: Schedule::of_sigma(parameters)?,
        learning_rate: parameters.number("strategy.learning_rate")?,
    }))
}

impl Antithetic {
    fn sample(&self, centre: Array1<f64>, size: usize, generation: u32, streams: Streams) -> State {
        let sigma = self.sigma.at(generation);
        let mirrored_pair = |pair: usize| {
            let mut stream = streams.get(pair as u64);
            let offset = Array1::from_shape_simple_fn(centre.len(), || sigma * stream.normal());
            [
                to_genes(&(&centre + &offset)),
                to_genes(&(&centre - &offset)),
            ]
        };
        let population = (0..size / 2)
            .into_par_iter()
            .flat_map_iter(mirrored_pair)
            .collect();
        State::new(population, centre.to_vec())
    }
}

impl Strategy for Antithetic {
    fn start(&self, origin: &Origin, streams: Streams) -> State {
        self.sample(
            origin.centre(streams).into(),
            origin.population_size,
            0,
            streams,
        )
    }

    fn tell(&self, state: &State, fitness: &[f64], generation: u32, streams: Streams) -> Update {
        let size = fitness.len();
        let old_centre = Array1::from(state.memory.clone());
        let mut centre = old_centre.clone();

        // The fittest genome has the weight 1 and the least fit -1. Equal genomes share the mean of
        // their weights, so a tie moves nothing.
        let mut fitter = 0;
        for equals in ranking(fitness).chunk_by(|&a, &b| fitness[a] == fitness[b]) {
            let weight = 1.0 - (2 * fitter + equals.len() - 1) as f64 / (size - 1) as f64;
            for &index in equals {
                let offset = to_doubles(&state.population[index]) - &old_centre;
                centre.scaled_add(self.learning_rate * weight / size as f64, &offset);
            }
            fitter += equals.len();
        }

        let mean = to_genes(&centre);
        Update::new(
            self.sample(centre, size, generation.saturating_add(1), streams),
            mean,
        )
    }

    fn accepts(&self, state: &State) -> bool {
        state.memory.len() == state.gene_count()
    }
}
