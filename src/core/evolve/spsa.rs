//! Simultaneous perturbation stochastic approximation, or SPSA (Spall 1992), as engine authors use it.
//!
//! The population is pairs of samples. In one, each gene is a step above or below the centre, by
//! the toss of a coin; the other has every step reversed. The difference in their fitness, divided
//! by the distance between them, estimates the gradient along every gene at once. It suits the
//! `mirrored` tournament, in which the two play each other.
//!
//! Its memory is the centre.

use super::{
    operators::Operators,
    population::{to_doubles, to_genes},
    sampling::{self, mirrored_pairs},
    strategy::{Origin, State, Strategy, Update},
};
use crate::{
    Result,
    core::{
        config::{Parameters, read},
        random::Streams,
    },
};
use ndarray::Array1;

/// Spall's exponents for runs of practical length: how fast the gain and the perturbation fall.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// Spall's stability constant, as a share of the expected length of the run.
const STABILITY_SHARE: f64 = 0.1;

struct Spsa {
    first_perturbation: f64,
    /// The perturbation falls no lower than this, so that whole numbers go on differing.
    least_perturbation: f64,
    /// The first move, in perturbations, if the same side of a gene wins every game.
    learning_rate: f64,
    /// The gain falls as if this many generations had been played before the first.
    stability: f64,
}

pub(super) fn build(parameters: &Parameters, _operators: &Operators) -> Result<Box<dyn Strategy>> {
    sampling::check(parameters, true)?;
    let expected_length = f64::from(read!(parameters, mutation.decay_generations));
    Ok(Box::new(Spsa {
        first_perturbation: read!(parameters, mutation.sigma),
        least_perturbation: read!(parameters, mutation.final_sigma),
        learning_rate: read!(parameters, strategy.learning_rate),
        stability: STABILITY_SHARE * expected_length,
    }))
}

impl Spsa {
    /// Spall's `c`, as a share of its first value.
    fn perturbation_left(&self, generation: u32) -> f64 {
        let least = self.least_perturbation / self.first_perturbation;
        libm::pow(f64::from(generation) + 1.0, -GAMMA).max(least.min(1.0))
    }

    /// Spall's `a`, as a share of its first value.
    fn gain_left(&self, generation: u32) -> f64 {
        libm::pow(1.0 + f64::from(generation) / (self.stability + 1.0), -ALPHA)
    }

    fn sample(&self, centre: Array1<f64>, size: usize, generation: u32, streams: Streams) -> State {
        let step = self.first_perturbation * self.perturbation_left(generation);
        let population = mirrored_pairs(&centre, size, streams, &|stream| {
            Array1::from_shape_simple_fn(centre.len(), || [step, -step][stream.below(2)])
        });
        State::new(population, centre.to_vec())
    }
}

impl Strategy for Spsa {
    fn start(&self, origin: &Origin, streams: Streams) -> State {
        let centre = origin.centre(streams).into();
        self.sample(centre, origin.population_size, 0, streams)
    }

    fn tell(&self, state: &State, fitness: &[f64], generation: u32, streams: Streams) -> Update {
        let (pairs, _) = state.population.as_chunks::<2>();
        let (results, _) = fitness.as_chunks::<2>();

        // An offset is ±c, so to multiply by it and divide by c² is to divide by it.
        let shrinkage = self.perturbation_left(generation);
        let gain = self.learning_rate * self.gain_left(generation) / (shrinkage * shrinkage);
        let mut centre = Array1::from(state.memory.clone());
        for ([up, down], [up_fitness, down_fitness]) in pairs.iter().zip(results) {
            let offset = (to_doubles(up) - to_doubles(down)) / 2.0;
            let lead = up_fitness - down_fitness;
            centre.scaled_add(gain * lead / pairs.len() as f64, &offset);
        }

        let mean = to_genes(&centre);
        let next = self.sample(centre, fitness.len(), generation.saturating_add(1), streams);
        Update::new(next, mean)
    }

    fn accepts(&self, state: &State) -> bool {
        state.memory.len() == state.gene_count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::Purpose;

    #[test]
    fn the_centre_moves_by_spalls_formula() {
        let spsa = Spsa {
            first_perturbation: 0.5,
            least_perturbation: 0.1,
            learning_rate: 2.0,
            stability: 10.0,
        };
        let streams = Streams::new(1, 0, Purpose::Breeding);
        let state = spsa.sample(Array1::zeros(64), 2, 7, streams);
        let update = spsa.tell(&state, &[0.75, 0.25], 7, streams);

        // The `a` with which the first move is the learning rate times the first perturbation.
        let a = 2.0 * (2.0 * 0.5 * 0.5) * 11f64.powf(0.602);
        let gain = a / (10.0 + 8.0f64).powf(0.602);
        let perturbation = 0.5 / 8f64.powf(0.101);
        for (gene, moved) in update.mean.into_iter().enumerate() {
            let up = f64::from(state.population[0][gene]);
            assert!((up.abs() - perturbation).abs() < 1e-6);
            assert_eq!(state.population[1][gene], -state.population[0][gene]);
            assert!((f64::from(moved) - gain * (0.75 - 0.25) / (2.0 * up)).abs() < 1e-5);
        }
        let raised = state.population[0].iter().filter(|&&gene| gene > 0.0);
        assert!((16..48).contains(&raised.count()));
    }
}
