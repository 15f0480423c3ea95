//! Gaussian noise whose size is inherited and mutated too, by Schwefel's log-normal rule:
//! σ' = σ × exp(τ × N(0, 1)), with τ = 1 / √(2n) for n genes.

use super::{Mutation, gaussian::add_noise};
use crate::{
    Result,
    core::{eval::GENE_LIMIT, parameters::Parameters, random::Stream},
};

pub(crate) struct SelfAdaptive {
    /// The chance that a gene changes.
    pub rate: f64,
    pub first_sigma: f64,
    /// Noisy fitness lets step sizes drift, so they are held above this.
    pub least_sigma: f64,
}

pub(crate) fn build(parameters: &Parameters) -> Result<Box<dyn Mutation>> {
    Ok(Box::new(SelfAdaptive {
        rate: parameters.number("mutation.rate")?,
        first_sigma: parameters.number("mutation.sigma")?,
        least_sigma: parameters.number("mutation.final_sigma")?,
    }))
}

impl Mutation for SelfAdaptive {
    fn mutate(&self, genes: &mut [f32], sigma: f64, _generation: u32, stream: &mut Stream) -> f64 {
        let tau = 1.0 / (2.0 * genes.len() as f64).sqrt();
        let mutated_sigma = sigma * libm::exp(tau * stream.normal());
        let own_sigma = mutated_sigma.max(self.least_sigma).min(GENE_LIMIT.into());
        add_noise(genes, self.rate, own_sigma, stream);
        own_sigma
    }

    fn first_sigma(&self) -> f64 {
        self.first_sigma
    }
}
