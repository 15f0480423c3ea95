//! Gaussian noise whose size is inherited and mutated too, by Schwefel's log-normal rule.

use super::{Mutate, gaussian::add_noise};
use crate::core::{
    eval::GENE_LIMIT,
    random::{Stream, normal},
};

pub(crate) struct SelfAdaptive {
    /// The chance that a gene changes.
    pub rate: f64,
    pub first_sigma: f64,
    /// Noisy fitness lets step sizes drift, so they are held above this.
    pub least_sigma: f64,
}

impl Mutate for SelfAdaptive {
    fn first_sigma(&self) -> f64 {
        self.first_sigma
    }

    fn mutate(
        &self,
        genes: &mut [f32],
        inherited: f64,
        _generation: u32,
        stream: &mut Stream,
    ) -> f64 {
        let learning_rate = 1.0 / (2.0 * genes.len() as f64).sqrt();
        let sigma = (inherited * libm::exp(learning_rate * normal(stream)))
            .max(self.least_sigma)
            .min(GENE_LIMIT.into());
        add_noise(genes, self.rate, sigma, stream);
        sigma
    }
}
