//! Gaussian noise whose size follows a schedule.

use super::Mutation;
use crate::{
    Result,
    core::{
        evolve::{population::to_gene, schedule::Schedule},
        parameters::Parameters,
        random::Stream,
    },
};

pub(in crate::core::evolve) struct Gaussian {
    /// The chance that a gene changes.
    pub rate: f64,
    pub sigma: Schedule,
}

pub(crate) fn build(parameters: &Parameters) -> Result<Box<dyn Mutation>> {
    Ok(Box::new(Gaussian {
        rate: parameters.number("mutation.rate")?,
        sigma: Schedule::of_sigma(parameters)?,
    }))
}

impl Mutation for Gaussian {
    fn mutate(&self, genes: &mut [f32], _sigma: f64, generation: u32, stream: &mut Stream) -> f64 {
        let sigma = self.sigma.at(generation);
        add_noise(genes, self.rate, sigma, stream);
        sigma
    }

    fn first_sigma(&self) -> f64 {
        self.sigma.first
    }
}

/// Adds normal noise of deviation `sigma` to each gene, with the chance `rate`.
pub(super) fn add_noise(genes: &mut [f32], rate: f64, sigma: f64, stream: &mut Stream) {
    for gene in genes {
        if rate >= 1.0 || stream.uniform() < rate {
            *gene = to_gene(f64::from(*gene) + sigma * stream.normal());
        }
    }
}
