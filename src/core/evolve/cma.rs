//! CMA-ES with Hansen's default parameters, and its separable form (Ros and Hansen 2008).
//!
//! Its memory is the step size, the mean, the two evolution paths and the covariance matrix.

use super::{
    Covariance, Genes, Origin, State, Strategy,
    covariance::dot,
    population::{gene, ranking},
};
use crate::core::{
    eval::GENE_LIMIT,
    random::{Streams, normal},
};
use rayon::prelude::*;

pub(crate) struct Cma {
    pub covariance: Covariance,
    pub first_sigma: f64,
}

struct Distribution {
    sigma: f64,
    mean: Vec<f64>,
    sigma_path: Vec<f64>,
    covariance_path: Vec<f64>,
    matrix: Vec<f64>,
}

struct Rates {
    weights: Vec<f64>,
    effective_parents: f64,
    sigma_path: f64,
    damping: f64,
    covariance_path: f64,
    rank_one: f64,
    rank_many: f64,
}

impl Rates {
    fn new(genes: usize, population: usize, covariance: Covariance) -> Self {
        let (n, parents) = (genes as f64, population / 2);
        let raw: Vec<f64> = (1..=parents)
            .map(|rank| libm::log((population as f64 + 1.0) / 2.0 / rank as f64))
            .collect();
        let total: f64 = raw.iter().sum();
        let weights: Vec<f64> = raw.iter().map(|weight| weight / total).collect();
        let mu = 1.0 / dot(&weights, &weights);
        let sigma_path = (mu + 2.0) / (n + mu + 5.0);
        // A diagonal has fewer entries to learn, so it can learn faster.
        let haste = if covariance == Covariance::Diagonal {
            (n + 2.0) / 3.0
        } else {
            1.0
        };
        let rank_one = (haste * 2.0 / ((n + 1.3) * (n + 1.3) + mu)).min(1.0);
        Self {
            weights,
            effective_parents: mu,
            sigma_path,
            damping: 1.0 + 2.0 * (((mu - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0) + sigma_path,
            covariance_path: (4.0 + mu / n) / (n + 4.0 + 2.0 * mu / n),
            rank_one,
            rank_many: (haste * 2.0 * (mu - 2.0 + 1.0 / mu) / ((n + 2.0) * (n + 2.0) + mu))
                .min(1.0 - rank_one),
        }
    }

    /// Fades a path at `rate` and adds a step, scaled so that random steps keep its length.
    fn advance(&self, path: &mut [f64], rate: f64, step: &[f64], share: f64) {
        let scale = share * (rate * (2.0 - rate) * self.effective_parents).sqrt();
        path.iter_mut()
            .zip(step)
            .for_each(|(value, step)| *value = (1.0 - rate) * *value + scale * step);
    }
}

impl Cma {
    fn sample(&self, distribution: Distribution, size: usize, streams: Streams) -> State {
        let Distribution {
            sigma,
            mean,
            sigma_path,
            covariance_path,
            matrix,
        } = distribution;
        let factor = self.covariance.factor(&matrix, mean.len());
        let genome = |index: usize| {
            let mut stream = streams.get(index as u64);
            let noise: Vec<f64> = mean.iter().map(|_| normal(&mut stream)).collect();
            mean.iter()
                .zip(self.covariance.multiply(&factor, &noise))
                .map(|(mean, step)| gene(mean + sigma * step))
                .collect()
        };
        let population = (0..size).into_par_iter().map(genome).collect();
        State {
            population,
            memory: [vec![sigma], mean, sigma_path, covariance_path, matrix].concat(),
        }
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

    fn tell(
        &self,
        state: &State,
        fitness: &[f64],
        generation: u32,
        streams: Streams,
    ) -> (State, Genes) {
        let n = state.population[0].len();
        let rates = Rates::new(n, fitness.len(), self.covariance);
        let part = |index: usize| state.memory[1 + index * n..][..n].to_vec();
        let (sigma, matrix) = (state.memory[0], state.memory[1 + 3 * n..].to_vec());
        let mut next = Distribution {
            sigma,
            mean: part(0),
            sigma_path: part(1),
            covariance_path: part(2),
            matrix,
        };

        let offset = |index: usize| {
            state.population[index]
                .iter()
                .zip(&next.mean)
                .map(|(&x, mean)| (f64::from(x) - mean) / sigma)
                .collect()
        };
        let offsets: Vec<Vec<f64>> = ranking(fitness)
            .into_iter()
            .take(rates.weights.len())
            .map(offset)
            .collect();
        let step: Vec<f64> = (0..n)
            .map(|gene| {
                offsets
                    .iter()
                    .zip(&rates.weights)
                    .map(|(y, w)| w * y[gene])
                    .sum()
            })
            .collect();
        next.mean
            .iter_mut()
            .zip(&step)
            .for_each(|(mean, step)| *mean += sigma * step);

        let whitened = self
            .covariance
            .solve(&self.covariance.factor(&next.matrix, n), &step);
        rates.advance(&mut next.sigma_path, rates.sigma_path, &whitened, 1.0);
        let dimensions = n as f64;
        let random_length =
            dimensions.sqrt() * (1.0 - 0.25 / dimensions + 1.0 / (21.0 * dimensions * dimensions));
        let length = dot(&next.sigma_path, &next.sigma_path).sqrt() / random_length;
        let growth = (rates.sigma_path / rates.damping * (length - 1.0)).min(1.0);
        next.sigma = (sigma * libm::exp(growth)).clamp(1e-20, GENE_LIMIT.into());

        // While the step size is far too small, the path would stretch the matrix instead.
        let warmed_up =
            (1.0 - libm::pow(1.0 - rates.sigma_path, 2.0 * f64::from(generation + 1))).sqrt();
        let share = f64::from(length / warmed_up < 1.4 + 2.0 / (dimensions + 1.0));
        rates.advance(
            &mut next.covariance_path,
            rates.covariance_path,
            &step,
            share,
        );
        let withheld = (1.0 - share) * rates.covariance_path * (2.0 - rates.covariance_path);
        let kept = 1.0 - rates.rank_one * (1.0 - withheld) - rates.rank_many;
        next.matrix.iter_mut().for_each(|entry| *entry *= kept);
        self.covariance
            .add_outer(&mut next.matrix, rates.rank_one, &next.covariance_path);
        for (offset, weight) in offsets.iter().zip(&rates.weights) {
            self.covariance
                .add_outer(&mut next.matrix, rates.rank_many * weight, offset);
        }
        let mean = next.mean.iter().map(|&value| gene(value)).collect();
        (self.sample(next, fitness.len(), streams), mean)
    }
}
