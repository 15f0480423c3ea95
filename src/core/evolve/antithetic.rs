//! An evolution strategy with mirrored samples and rank-shaped fitness (Salimans et al. 2017).
//!
//! The population is pairs of samples, `centre + offset` and `centre - offset`. Weighting each
//! offset by its rank estimates the direction in which fitness rises, and the centre takes a step
//! along it. The estimate comes from the games' results alone: nothing is differentiated.
//!
//! Its memory is the centre. If it keeps running means or step sizes, those follow.

use super::{
    operators::{Decay, Operators},
    population::{ranking, to_doubles, to_genes},
    sampling::{self, mirrored_pairs},
    strategy::{Origin, State, Strategy, Update},
};
use crate::{
    Result,
    core::{
        config::{Optimiser, Parameters, read},
        random::Streams,
    },
};
use ndarray::{Array1, arr1};

/// The share of Adam's old mean square in the new one.
const SQUARES_KEPT: f64 = 0.99;
/// The logarithm of a gene's factor on the step size stays within ± this, a factor of 20.
const LARGEST_LOG_STEP: f64 = 3.0;

struct Antithetic {
    sigma: Decay,
    /// The step is this × the samples' mean offset, weighted by rank from -1 to 1.
    learning_rate: f64,
    /// A factor on that rate. Luck in the games shakes the centre in proportion to the rate, so a
    /// falling one lets it settle.
    rate_factor: Decay,
    /// The share of the last step in the next one.
    momentum: f64,
    /// Whether each gene's step is divided by its usual size, as in Adam (Kingma and Ba 2015).
    is_adam: bool,
    /// How fast each gene's own step size adapts, as in separable natural evolution strategies
    /// (Schaul, Glasmachers and Schmidhuber 2011).
    step_rate: f64,
}

/// The strategy's memory, with a value for each gene.
struct Memory {
    centre: Array1<f64>,
    /// The running mean of the estimates.
    velocity: Array1<f64>,
    /// The running mean of their squares.
    squares: Array1<f64>,
    /// The logarithm of the factor on the scheduled step size.
    log_steps: Array1<f64>,
    /// The weight that `squares` has gathered. It starts at 0 and tends to 1.
    weight: f64,
}

pub(super) fn build(parameters: &Parameters, _operators: &Operators) -> Result<Box<dyn Strategy>> {
    sampling::check(parameters, true)?;
    let sigma = Decay::of_sigma(parameters);
    let last_factor = match sigma.generations {
        0 => 1.0,
        _ => read!(parameters, strategy.final_factor),
    };
    Ok(Box::new(Antithetic {
        sigma,
        rate_factor: Decay {
            first: 1.0,
            last: last_factor,
            ..sigma
        },
        learning_rate: read!(parameters, strategy.learning_rate),
        momentum: read!(parameters, strategy.momentum),
        is_adam: read!(parameters, strategy.optimiser) == Optimiser::Adam,
        step_rate: read!(parameters, strategy.step_rate),
    }))
}

impl Memory {
    /// Reads what [`Memory::values`] wrote, or a centre alone.
    fn read(values: &[f64], gene_count: usize) -> Self {
        let part = |index: usize| match values.get(index * gene_count..(index + 1) * gene_count) {
            Some(part) => arr1(part),
            None => Array1::zeros(gene_count),
        };
        Self {
            centre: part(0),
            velocity: part(1),
            squares: part(2).mapv(f64::abs),
            log_steps: part(3).clamp(-LARGEST_LOG_STEP, LARGEST_LOG_STEP),
            weight: values
                .get(4 * gene_count)
                .map_or(0.0, |weight| weight.abs()),
        }
    }

    fn values(&self) -> Vec<f64> {
        let parts = [&self.centre, &self.velocity, &self.squares, &self.log_steps];
        let values = parts.into_iter().flatten().chain([&self.weight]);
        values.copied().collect()
    }

    /// The deviation of each gene's offsets.
    fn step_sizes(&self, sigma: f64) -> Array1<f64> {
        self.log_steps.mapv(|log| sigma * libm::exp(log))
    }
}

/// Each genome with its weight, the fittest first. That has the weight 1, and the least fit -1.
/// Equal genomes share the mean of their weights, so a tie moves nothing.
fn rank_weights(fitness: &[f64]) -> Vec<(usize, f64)> {
    let size = fitness.len();
    let mut weights = Vec::with_capacity(size);
    for equals in ranking(fitness).chunk_by(|&a, &b| fitness[a] == fitness[b]) {
        let fitter = weights.len();
        let weight = 1.0 - (2 * fitter + equals.len() - 1) as f64 / (size - 1) as f64;
        weights.extend(equals.iter().map(|&index| (index, weight)));
    }
    weights
}

impl Antithetic {
    /// Whether the centre is all that it remembers.
    fn is_plain(&self) -> bool {
        self.momentum == 0.0 && !self.is_adam && self.step_rate == 0.0
    }

    fn sample(&self, memory: Memory, size: usize, generation: u32, streams: Streams) -> State {
        let step_sizes = memory.step_sizes(self.sigma.at(generation));
        let population = mirrored_pairs(&memory.centre, size, streams, &|stream| {
            step_sizes.mapv(|step_size| step_size * stream.normal())
        });
        if self.is_plain() {
            State::new(population, memory.centre.to_vec())
        } else {
            State::new(population, memory.values())
        }
    }

    /// Moves the centre by the running mean of the estimates, and adapts each gene's step size.
    fn follow(&self, memory: &mut Memory, moments: [Array1<f64>; 2], sigma: f64, rate: f64) {
        let [estimate, spread] = moments;
        if self.is_adam {
            memory.weight = SQUARES_KEPT * memory.weight + (1.0 - SQUARES_KEPT);
        }
        for (gene, step_size) in memory.step_sizes(sigma).into_iter().enumerate() {
            let estimate = estimate[gene];
            let velocity = &mut memory.velocity[gene];
            *velocity = self.momentum * *velocity + (1.0 - self.momentum) * estimate;
            if self.is_adam {
                let square = &mut memory.squares[gene];
                *square = SQUARES_KEPT * *square + (1.0 - SQUARES_KEPT) * (estimate * estimate);
                if *square > 0.0 {
                    let usual_size = (*square / memory.weight).sqrt();
                    memory.centre[gene] += rate * step_size * *velocity / usual_size;
                }
            } else {
                memory.centre[gene] += rate * *velocity;
            }

            let change = self.step_rate * spread[gene] / (step_size * step_size);
            if change.is_finite() {
                let log = &mut memory.log_steps[gene];
                *log = (*log + change).clamp(-LARGEST_LOG_STEP, LARGEST_LOG_STEP);
            }
        }
    }
}

impl Strategy for Antithetic {
    fn start(&self, origin: &Origin, streams: Streams) -> State {
        let centre = origin.centre(streams);
        let memory = Memory::read(&centre, centre.len());
        self.sample(memory, origin.population_size, 0, streams)
    }

    fn tell(&self, state: &State, fitness: &[f64], generation: u32, streams: Streams) -> Update {
        let size = fitness.len();
        let rate = self.learning_rate * self.rate_factor.at(generation);
        let mut memory = Memory::read(&state.memory, state.gene_count());
        let old_centre = memory.centre.clone();
        let offsets = rank_weights(fitness).into_iter().map(|(index, weight)| {
            let offset = to_doubles(&state.population[index]) - &old_centre;
            (weight, offset)
        });

        if self.is_plain() {
            memory.log_steps.fill(0.0);
            for (weight, offset) in offsets {
                let factor = rate * weight / size as f64;
                memory.centre.scaled_add(factor, &offset);
            }
        } else {
            // The weighted mean of the offsets says where to go. That of their squares says, for
            // each gene, whether large offsets did better than small ones.
            let mut estimate = Array1::zeros(old_centre.len());
            let mut spread = Array1::<f64>::zeros(old_centre.len());
            for (weight, offset) in offsets {
                estimate.scaled_add(weight / size as f64, &offset);
                spread.scaled_add(weight / size as f64, &(&offset * &offset));
            }
            let sigma = self.sigma.at(generation);
            self.follow(&mut memory, [estimate, spread], sigma, rate);
        }

        let mean = to_genes(&memory.centre);
        let next = self.sample(memory, size, generation.saturating_add(1), streams);
        Update::new(next, mean)
    }

    fn accepts(&self, state: &State) -> bool {
        let genes = state.gene_count();
        [genes, 4 * genes + 1].contains(&state.memory.len())
    }
}

#[cfg(test)]
mod tests {
    use crate::core::evolve::{
        Genes, Optimizer, Origin,
        tests::{advance, strategy},
    };

    /// The optimizer and its centre after so many generations on two genes that start at zero.
    fn climb(settings: &str, fitness: fn(&[f64]) -> f64, generations: u32) -> (Optimizer, Genes) {
        let text = format!(
            "mutation = {{ sigma = 0.1, final_sigma = 0.1, decay_generations = 10 }}\n\
             strategy = {{ kind = 'antithetic', learning_rate = 1, {settings} }}"
        );
        let origin = Origin::random(200, 2, 0.0);
        let mut optimizer = Optimizer::new(strategy(&text), &origin, 1).unwrap();
        let mut centre = Genes::new();
        for _ in 0..generations {
            centre = advance(&mut optimizer, fitness);
        }
        (optimizer, centre)
    }

    #[test]
    fn momentum_gathers_speed_on_a_slope() {
        let distance = |settings, generations| climb(settings, |x| x[0], generations).1[0];
        let first = distance("momentum = 0.9", 1) / distance("momentum = 0", 1);
        let later = distance("momentum = 0.9", 100) / distance("momentum = 0", 100);
        assert!((first - 0.1).abs() < 1e-3, "{first}");
        assert!((later - 0.91).abs() < 0.01, "{later}");
    }

    #[test]
    fn the_rate_falls_to_its_final_factor() {
        let step = |settings, generation| {
            let distance = |generations| climb(settings, |x| x[0], generations).1[0];
            distance(generation) - distance(generation - 1)
        };
        let ratio = |generation| {
            step("final_factor = 0.25", generation) / step("final_factor = 1", generation)
        };
        assert!((ratio(6) - 0.5).abs() < 0.01, "{}", ratio(6));
        assert!((ratio(20) - 0.25).abs() < 0.01, "{}", ratio(20));
    }

    #[test]
    fn adam_moves_as_fast_along_a_gentle_slope_as_along_a_steep_one() {
        let ratio = |settings| {
            let (_, centre) = climb(settings, |x| x[0] + x[1] / 4.0, 50);
            centre[1] / centre[0]
        };
        assert!(ratio("optimiser = 'plain'") < 0.3);
        assert!(ratio("optimiser = 'adam'") > 0.85);
    }

    #[test]
    fn a_gene_that_must_be_precise_gets_a_smaller_step() {
        let (optimizer, _) = climb(
            "step_rate = 0.3",
            |x| -100.0 * x[0] * x[0] - x[1] * x[1],
            20,
        );
        let spread = |gene: usize| -> f32 {
            let squares = optimizer.ask().iter().map(|genes| genes[gene].powi(2));
            squares.sum::<f32>().sqrt()
        };
        assert!(spread(1) > 4.0 * spread(0), "{} {}", spread(0), spread(1));
    }
}
