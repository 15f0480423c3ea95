//! Adds a crossover and a strategy to the command line, for all the built-in games.
//!
//! ```sh
//! cargo run --release --example own_strategy -- train quick --set crossover.kind=blend
//! cargo run --release --example own_strategy -- train quick --set strategy.kind=cross-entropy \
//!     --set custom.smoothing=0.2
//! ```

use evoku::{
    Registry,
    config::Parameters,
    evolve::{Crossover, Genes, Operators, Origin, State, Strategy, Stream, Streams, Update},
};
use std::process::ExitCode;

/// Each gene is drawn uniformly from the interval between the parents' genes.
struct Blend;

impl Crossover for Blend {
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream) {
        for (gene, other) in child.iter_mut().zip(other) {
            *gene += stream.uniform() as f32 * (other - *gene);
        }
    }
}

/// The cross-entropy method: it samples each gene from a normal distribution, and moves that
/// distribution towards the one which fits the best samples.
///
/// Its memory is the mean and the variance of each gene in turn. Checkpoints hold the memory, so
/// the strategy needs no code of its own to be stopped and resumed.
struct CrossEntropy {
    /// The share of the way that the distribution moves in a generation.
    smoothing: f64,
    /// This much is added to each fitted variance, so that the search does not collapse.
    extra_variance: f64,
}

impl CrossEntropy {
    /// A config can hold any number under `[custom]`.
    fn build(parameters: &Parameters, _: &Operators) -> evoku::Result<Box<dyn Strategy>> {
        let least_sigma = parameters.number("mutation.final_sigma")?;
        let smoothing = parameters.number("custom.smoothing").unwrap_or(0.3);
        Ok(Box::new(Self {
            smoothing: smoothing.clamp(0.0, 1.0),
            extra_variance: least_sigma * least_sigma,
        }))
    }
}

impl Strategy for CrossEntropy {
    fn start(&self, origin: &Origin, streams: Streams) -> State {
        let mut memory = Vec::new();
        for gene in 0..origin.gene_count {
            let mean = origin.saved.first().map_or(0.0, |genes| genes[gene]);
            memory.extend([f64::from(mean), origin.sigma * origin.sigma]);
        }
        sample(memory, origin.population_size, streams)
    }

    fn tell(&self, state: &State, fitness: &[f64], _generation: u32, streams: Streams) -> Update {
        // The elites are the fittest quarter.
        let mut elites: Vec<usize> = (0..fitness.len()).collect();
        elites.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
        elites.truncate(fitness.len().div_ceil(4));

        let mut memory = Vec::new();
        for (gene, &[mean, variance]) in distributions(&state.memory).iter().enumerate() {
            let values = elites.iter().map(|&elite| state.population[elite][gene]);
            let (fitted_mean, fitted_variance) = fit(values.map(f64::from).collect());
            let wanted_variance = fitted_variance + self.extra_variance;
            memory.push(mean + self.smoothing * (fitted_mean - mean));
            memory.push(variance + self.smoothing * (wanted_variance - variance));
        }

        let means = distributions(&memory).iter().map(|&[mean, _]| mean as f32);
        let best_guess = means.collect();
        Update::new(sample(memory, fitness.len(), streams), best_guess)
    }

    fn accepts(&self, state: &State) -> bool {
        state.memory.len() == 2 * state.gene_count()
    }
}

/// Each gene's mean and variance.
fn distributions(memory: &[f64]) -> &[[f64; 2]] {
    memory.as_chunks().0
}

/// The mean and the variance of some values.
fn fit(values: Vec<f64>) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares = values.iter().map(|value| (value - mean) * (value - mean));
    (mean, squares.sum::<f64>() / count)
}

/// Draws a population. All its randomness comes from `streams`, so that a run can be repeated.
fn sample(memory: Vec<f64>, population_size: usize, streams: Streams) -> State {
    let genome = |index: usize| -> Genes {
        let mut stream = streams.get(index as u64);
        let draw = |&[mean, variance]: &[f64; 2]| (mean + variance.sqrt() * stream.normal()) as f32;
        distributions(&memory).iter().map(draw).collect()
    };
    let population = (0..population_size).map(genome).collect();
    State::new(population, memory)
}

pub(crate) fn main() -> ExitCode {
    let mut registry = Registry::built_in();
    registry
        .add_crossover("blend", |_parameters| Ok(Box::new(Blend)))
        .add_strategy("cross-entropy", CrossEntropy::build);
    evoku::cli::run(&registry)
}
