//! An evolution strategy with mirrored samples and rank-shaped fitness (Salimans et al. 2017).
//!
//! Its memory is the centre of the search distribution.

use super::{
    Genes, Origin, Schedule, State, Strategy,
    population::{narrow, ranking, widen},
};
use crate::core::random::{Streams, normal};
use ndarray::Array1;
use rayon::prelude::*;

pub(crate) struct Antithetic {
    pub sigma: Schedule,
    /// The step is this × the samples' mean offset, weighted by rank from -1 to 1.
    pub learning_rate: f64,
}

impl Antithetic {
    fn sample(&self, centre: Array1<f64>, size: usize, generation: u32, streams: Streams) -> State {
        let sigma = self.sigma.at(generation);
        let mirrored = |pair: usize| {
            let mut stream = streams.get(pair as u64);
            let offset = Array1::from_shape_simple_fn(centre.len(), || sigma * normal(&mut stream));
            [narrow(&(&centre + &offset)), narrow(&(&centre - &offset))]
        };
        let population = (0..size / 2)
            .into_par_iter()
            .flat_map_iter(mirrored)
            .collect();
        State {
            population,
            memory: centre.to_vec(),
        }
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

    fn tell(
        &self,
        state: &State,
        fitness: &[f64],
        generation: u32,
        streams: Streams,
    ) -> (State, Genes) {
        let (size, old_centre) = (fitness.len(), Array1::from(state.memory.clone()));
        let mut centre = old_centre.clone();
        let mut ahead = 0;
        // Equal genomes share the mean of their ranks, so a tie moves nothing.
        for equals in ranking(fitness).chunk_by(|&a, &b| fitness[a] == fitness[b]) {
            let weight = 1.0 - (2 * ahead + equals.len() - 1) as f64 / (size - 1) as f64;
            for &index in equals {
                centre.scaled_add(
                    self.learning_rate * weight / size as f64,
                    &(widen(&state.population[index]) - &old_centre),
                );
            }
            ahead += equals.len();
        }
        let mean = narrow(&centre);
        (self.sample(centre, size, generation + 1, streams), mean)
    }
}
