//! Gaussian noise whose size follows a schedule.

use super::Mutate;
use crate::core::{
    evolve::{Schedule, population::gene},
    random::{Stream, normal},
};
use rand::RngExt;

pub(crate) struct Gaussian {
    /// The chance that a gene changes.
    pub rate: f64,
    pub sigma: Schedule,
}

impl Mutate for Gaussian {
    fn first_sigma(&self) -> f64 {
        self.sigma.first
    }

    fn mutate(
        &self,
        genes: &mut [f32],
        _inherited: f64,
        generation: u32,
        stream: &mut Stream,
    ) -> f64 {
        let sigma = self.sigma.at(generation);
        add_noise(genes, self.rate, sigma, stream);
        sigma
    }
}

pub(super) fn add_noise(genes: &mut [f32], rate: f64, sigma: f64, stream: &mut Stream) {
    for value in genes {
        if rate >= 1.0 || stream.random::<f64>() < rate {
            *value = gene(f64::from(*value) + sigma * normal(stream));
        }
    }
}
