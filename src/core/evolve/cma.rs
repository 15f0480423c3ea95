//! CMA-ES with Hansen's default parameters ("The CMA Evolution Strategy: A Tutorial"), and its
//! separable form (Ros and Hansen 2008).
//!
//! Genomes are drawn from a normal distribution. Its mean moves to the better half's, its
//! covariance stretches along the steps that paid, and its step size grows while successive steps
//! point the same way.
//!
//! Its memory is the step size, the mean, the two evolution paths and the covariance matrix.

use super::{
    population::{ranking, to_gene},
    sampling,
    strategy::{Origin, State, Strategy, Update},
};
use crate::{
    Result,
    core::{
        config::{Parameters, key_error, read},
        eval::GENE_LIMIT,
        parallel,
        random::Streams,
    },
};
use std::ops::Range;

/// The full matrix grows with the square of the genes, and must fit in a checkpoint.
const MOST_GENES_FOR_FULL_MATRIX: usize = 2500;
const LEAST_SIGMA: f64 = 1e-20;
/// The smallest variance, which keeps the factor invertible.
const LEAST_VARIANCE: f64 = 1e-30;

struct Cma {
    covariance: Covariance,
    first_sigma: f64,
}

pub(super) fn build(parameters: &Parameters, covariance: Covariance) -> Result<Box<dyn Strategy>> {
    let genes = parameters.count("network.genes")?;
    if covariance == Covariance::Full && genes > MOST_GENES_FOR_FULL_MATRIX {
        let problem = format!("cma takes up to {MOST_GENES_FOR_FULL_MATRIX} genes, not {genes}");
        return Err(key_error("strategy.kind", problem, "write separable-cma"));
    }
    sampling::check(parameters, false)?;
    Ok(Box::new(Cma {
        covariance,
        first_sigma: read!(parameters, mutation.sigma),
    }))
}

/// The search distribution: the strategy's memory, with its parts named.
struct Distribution {
    sigma: f64,
    mean: Vec<f64>,
    /// A fading sum of the mean's steps with the covariance taken out. It sets the step size.
    sigma_path: Vec<f64>,
    /// A fading sum of the mean's steps as they are. It stretches the covariance.
    covariance_path: Vec<f64>,
    matrix: Vec<f64>,
}

impl Distribution {
    fn from_memory(memory: &[f64], genes: usize) -> Self {
        let vector = |index: usize| memory[1 + index * genes..][..genes].to_vec();
        Self {
            sigma: memory[0],
            mean: vector(0),
            sigma_path: vector(1),
            covariance_path: vector(2),
            matrix: memory[1 + 3 * genes..].to_vec(),
        }
    }

    fn into_memory(self) -> Vec<f64> {
        let vectors = [self.mean, self.sigma_path, self.covariance_path].concat();
        [vec![self.sigma], vectors, self.matrix].concat()
    }
}

/// The tutorial's default weights and learning rates, with its symbols.
struct Rates {
    /// w: the weight of each of the better half.
    weights: Vec<f64>,
    /// μ_eff: how many equally weighted parents would give the same variance.
    effective_parents: f64,
    /// c_σ
    sigma_path: f64,
    /// d_σ
    damping: f64,
    /// c_c
    covariance_path: f64,
    /// c_1
    rank_one: f64,
    /// c_μ
    rank_mu: f64,
}

impl Rates {
    fn new(genes: usize, population: usize, covariance: Covariance) -> Self {
        let n = genes as f64;
        let raw_weight = |rank: usize| libm::log((population as f64 + 1.0) / 2.0 / rank as f64);
        let raw_weights: Vec<f64> = (1..=population / 2).map(raw_weight).collect();
        let total: f64 = raw_weights.iter().sum();
        let weights: Vec<f64> = raw_weights.iter().map(|weight| weight / total).collect();
        let mu = 1.0 / dot(&weights, &weights);

        // A diagonal has fewer entries to learn, so it can learn faster.
        let speed_up = match covariance {
            Covariance::Diagonal => (n + 2.0) / 3.0,
            Covariance::Full => 1.0,
        };
        let sigma_path = (mu + 2.0) / (n + mu + 5.0);
        let rank_one = (speed_up * 2.0 / ((n + 1.3) * (n + 1.3) + mu)).min(1.0);
        let rank_mu = speed_up * 2.0 * (mu - 2.0 + 1.0 / mu) / ((n + 2.0) * (n + 2.0) + mu);
        Self {
            weights,
            effective_parents: mu,
            sigma_path,
            damping: 1.0 + 2.0 * (((mu - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0) + sigma_path,
            covariance_path: (4.0 + mu / n) / (n + 4.0 + 2.0 * mu / n),
            rank_one,
            rank_mu: rank_mu.min(1.0 - rank_one),
        }
    }

    /// Fades a path at `rate` and adds a `share` of a step, scaled so that random steps would keep
    /// the path's length.
    fn extend_path(&self, path: &mut [f64], rate: f64, step: &[f64], share: f64) {
        let scale = share * (rate * (2.0 - rate) * self.effective_parents).sqrt();
        for (value, step) in path.iter_mut().zip(step) {
            *value = (1.0 - rate) * *value + scale * step;
        }
    }
}

impl Cma {
    fn sample(&self, distribution: Distribution, size: usize, streams: Streams) -> State {
        let (sigma, mean) = (distribution.sigma, &distribution.mean);
        let factor = self.covariance.factor(&distribution.matrix, mean.len());
        let genome = |index: usize| {
            let mut stream = streams.get(index as u64);
            let noise: Vec<f64> = mean.iter().map(|_| stream.normal()).collect();
            let offset = self.covariance.multiply(&factor, &noise);
            mean.iter()
                .zip(offset)
                .map(|(mean, offset)| to_gene(mean + sigma * offset))
                .collect()
        };
        let population = parallel::map(0..size, genome);
        State::new(population, distribution.into_memory())
    }

    /// Cumulative step-size adaptation. Returns the path's length relative to a random walk's:
    /// above 1 the steps agree and should be longer, and below 1 they cancel.
    fn adapt_sigma(&self, distribution: &mut Distribution, rates: &Rates, step: &[f64]) -> f64 {
        let factor = self.covariance.factor(&distribution.matrix, step.len());
        let whitened_step = self.covariance.solve(&factor, step);
        let path = &mut distribution.sigma_path;
        rates.extend_path(path, rates.sigma_path, &whitened_step, 1.0);

        let n = step.len() as f64;
        let random_length = n.sqrt() * (1.0 - 0.25 / n + 1.0 / (21.0 * n * n));
        let length = dot(path, path).sqrt() / random_length;
        let growth = (rates.sigma_path / rates.damping * (length - 1.0)).min(1.0);
        let sigma = distribution.sigma * libm::exp(growth);
        distribution.sigma = sigma.clamp(LEAST_SIGMA, GENE_LIMIT.into());
        length
    }
}

impl Strategy for Cma {
    fn start(&self, origin: &Origin, streams: Streams) -> State {
        let distribution = Distribution {
            sigma: self.first_sigma,
            mean: origin.centre(streams),
            sigma_path: vec![0.0; origin.gene_count],
            covariance_path: vec![0.0; origin.gene_count],
            matrix: self.covariance.identity(origin.gene_count),
        };
        self.sample(distribution, origin.population_size, streams)
    }

    fn tell(&self, state: &State, fitness: &[f64], generation: u32, streams: Streams) -> Update {
        let genes = state.gene_count();
        let rates = Rates::new(genes, fitness.len(), self.covariance);
        let mut distribution = Distribution::from_memory(&state.memory, genes);

        // The mean moves by the weighted offsets of the better half.
        let mut offsets = Vec::new();
        let mut step = vec![0.0; genes];
        for (index, weight) in ranking(fitness).into_iter().zip(&rates.weights) {
            // How far this parent lies from the mean, in step sizes.
            let pairs = state.population[index].iter().zip(&distribution.mean);
            let gaps = pairs.map(|(&gene, mean)| f64::from(gene) - mean);
            let offset: Vec<f64> = gaps.map(|gap| gap / distribution.sigma).collect();
            add_scaled(&mut step, *weight, &offset);
            offsets.push(offset);
        }
        add_scaled(&mut distribution.mean, distribution.sigma, &step);

        let length = self.adapt_sigma(&mut distribution, &rates, &step);

        // While the step size is far too small, the path would stretch the matrix instead, so it
        // is stalled. A young path is short, and its length is corrected for that first.
        let age = 2.0 * (f64::from(generation) + 1.0);
        let warm_up = (1.0 - libm::pow(1.0 - rates.sigma_path, age)).sqrt();
        let is_usual_length = length / warm_up < 1.4 + 2.0 / (genes as f64 + 1.0);
        let share = if is_usual_length { 1.0 } else { 0.0 };
        let path = &mut distribution.covariance_path;
        rates.extend_path(path, rates.covariance_path, &step, share);

        // The matrix fades, and gains the rank-one update from the path and the rank-μ update from
        // the parents' offsets.
        let matrix = &mut distribution.matrix;
        let withheld = (1.0 - share) * rates.covariance_path * (2.0 - rates.covariance_path);
        let kept = 1.0 - rates.rank_one * (1.0 - withheld) - rates.rank_mu;
        for entry in matrix.iter_mut() {
            *entry *= kept;
        }
        self.covariance.add_outer(matrix, rates.rank_one, path);
        for (offset, weight) in offsets.iter().zip(&rates.weights) {
            let rate = rates.rank_mu * weight;
            self.covariance.add_outer(matrix, rate, offset);
        }

        let mean = distribution.mean.iter().copied().map(to_gene).collect();
        Update::new(self.sample(distribution, fitness.len(), streams), mean)
    }

    fn accepts(&self, state: &State) -> bool {
        let genes = state.gene_count();
        state.memory.len() == 1 + 3 * genes + self.covariance.entries(genes)
    }
}

/// Which entries of the covariance matrix are kept.
///
/// The full one is stored as a packed lower triangle and factored by Cholesky (Krause, Arbonès and
/// Igel 2016), which unlike an eigendecomposition is a fixed sequence of operations.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Covariance {
    Full,
    Diagonal,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Adds `factor` × each value to its sum.
fn add_scaled(sums: &mut [f64], factor: f64, values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

impl Covariance {
    /// How many numbers a matrix of `size` rows takes.
    fn entries(self, size: usize) -> usize {
        match self {
            Self::Full => size * (size + 1) / 2,
            Self::Diagonal => size,
        }
    }

    /// Where a row is stored. Its last entry is the one on the diagonal.
    fn stored(self, row: usize) -> Range<usize> {
        self.entries(row)..self.entries(row + 1)
    }

    /// The column of a row's first stored entry.
    fn first_column(self, row: usize) -> usize {
        match self {
            Self::Full => 0,
            Self::Diagonal => row,
        }
    }

    fn identity(self, size: usize) -> Vec<f64> {
        let mut matrix = vec![0.0; self.entries(size)];
        for row in 0..size {
            matrix[self.stored(row).end - 1] = 1.0;
        }
        matrix
    }

    /// Adds `weight` × the outer product of `vector` with itself.
    fn add_outer(self, matrix: &mut [f64], weight: f64, vector: &[f64]) {
        for (row, value) in vector.iter().enumerate() {
            let others = &vector[self.first_column(row)..];
            add_scaled(&mut matrix[self.stored(row)], weight * value, others);
        }
    }

    /// The lower triangular A for which A Aᵀ is the matrix, stored in the same way.
    fn factor(self, matrix: &[f64], size: usize) -> Vec<f64> {
        let mut factor = matrix.to_vec();
        for row in 0..size {
            let stored = self.stored(row);
            for (index, column) in stored.clone().zip(self.first_column(row)..) {
                // What the columns to the left do not yet explain of this entry.
                let pivot_row = self.stored(column);
                let pivot = pivot_row.end - 1;
                let explained = dot(
                    &factor[stored.start..index],
                    &factor[pivot_row.start..pivot],
                );
                let rest = factor[index] - explained;
                factor[index] = if column == row {
                    rest.max(LEAST_VARIANCE).sqrt()
                } else {
                    rest / factor[pivot]
                };
            }
        }
        factor
    }

    /// A × `vector`.
    fn multiply(self, factor: &[f64], vector: &[f64]) -> Vec<f64> {
        let product = |row| dot(&factor[self.stored(row)], &vector[self.first_column(row)..]);
        (0..vector.len()).map(product).collect()
    }

    /// A⁻¹ × `vector`, by forward substitution.
    fn solve(self, factor: &[f64], vector: &[f64]) -> Vec<f64> {
        let mut solution: Vec<f64> = Vec::with_capacity(vector.len());
        for (row, value) in vector.iter().enumerate() {
            let stored = self.stored(row);
            let diagonal = factor[stored.end - 1];
            let known = dot(&factor[stored], &solution[self.first_column(row)..]);
            solution.push((value - known) / diagonal);
        }
        solution
    }
}
