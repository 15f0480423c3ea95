//! Ways to vary a child.

use super::population::to_gene;
use crate::{
    Result,
    core::{
        config::{Build, Choices, Parameters, read},
        eval::GENE_LIMIT,
        random::Stream,
    },
};
use std::sync::Arc;

/// Varies a child. Each genome carries a step size, which a mutation may use and change.
///
/// ```
/// # use evoku::{Registry, evolve::*};
/// /// Draws one gene afresh.
/// struct Redraw;
///
/// impl Mutation for Redraw {
///     fn mutate(&self, genes: &mut [f32], sigma: f64, _: u32, stream: &mut Stream) -> f64 {
///         genes[stream.below(genes.len())] = stream.normal() as f32;
///         sigma
///     }
/// }
///
/// let mut registry = Registry::built_in();
/// registry.add_mutation("redraw", |_parameters| Ok(Box::new(Redraw)));
/// assert!(registry.strategy(&registry.parse_config("mutation.kind = 'redraw'")?).is_ok());
/// # Ok::<(), evoku::Error>(())
/// ```
pub trait Mutation: Send + Sync {
    /// Mutates a child whose parents' mean step size was `sigma`, and returns the child's own.
    fn mutate(&self, genes: &mut [f32], sigma: f64, generation: u32, stream: &mut Stream) -> f64;

    /// The step size with which every genome starts.
    fn first_sigma(&self) -> f64 {
        1.0
    }
}

/// The built-in values of `mutation.kind`.
pub(super) fn built_in() -> Choices<Build<dyn Mutation>> {
    let mut kinds = Choices::<Build<dyn Mutation>>::default();
    kinds.add("gaussian", Arc::new(Gaussian::build));
    kinds.add("self-adaptive", Arc::new(SelfAdaptive::build));
    kinds
}

/// Gaussian noise whose size follows a schedule.
pub(super) struct Gaussian {
    /// The chance that a gene changes.
    rate: f64,
    sigma: Decay,
}

impl Gaussian {
    pub(super) fn build(parameters: &Parameters) -> Result<Box<dyn Mutation>> {
        Ok(Box::new(Self {
            rate: read!(parameters, mutation.rate),
            sigma: Decay::of_sigma(parameters),
        }))
    }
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

/// Gaussian noise whose size is inherited and mutated too, by Schwefel's log-normal rule:
/// σ' = σ × exp(τ × N(0, 1)), with τ = 1 / √(2n) for n genes.
pub(super) struct SelfAdaptive {
    /// The chance that a gene changes.
    rate: f64,
    first_sigma: f64,
    /// Noisy fitness lets step sizes drift, so they are held above this.
    least_sigma: f64,
}

impl SelfAdaptive {
    pub(super) fn build(parameters: &Parameters) -> Result<Box<dyn Mutation>> {
        Ok(Box::new(Self {
            rate: read!(parameters, mutation.rate),
            first_sigma: read!(parameters, mutation.sigma),
            least_sigma: read!(parameters, mutation.final_sigma),
        }))
    }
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

/// Adds normal noise of deviation `sigma` to each gene, with the chance `rate`.
fn add_noise(genes: &mut [f32], rate: f64, sigma: f64, stream: &mut Stream) {
    for gene in genes {
        if rate >= 1.0 || stream.uniform() < rate {
            *gene = to_gene(f64::from(*gene) + sigma * stream.normal());
        }
    }
}

/// A value that moves geometrically from `first` to `last` and then stays. It depends on the
/// generation alone, so extending a run does not change its past.
#[derive(Clone, Copy)]
pub(super) struct Decay {
    pub first: f64,
    pub last: f64,
    /// 0 keeps `first` for ever.
    pub generations: u32,
}

impl Decay {
    /// The schedule of `mutation.sigma`.
    pub(super) fn of_sigma(parameters: &Parameters) -> Self {
        let first = read!(parameters, mutation.sigma);
        let generations = read!(parameters, mutation.decay_generations);
        let last = match generations {
            0 => first,
            _ => read!(parameters, mutation.final_sigma),
        };
        Self {
            first,
            last,
            generations,
        }
    }

    pub(super) fn at(self, generation: u32) -> f64 {
        if self.generations == 0 {
            return self.first;
        }
        let progress = f64::from(generation.min(self.generations)) / f64::from(self.generations);
        // A geometric fall never reaches zero, so that one is a straight line.
        if self.last == 0.0 {
            return self.first * (1.0 - progress);
        }
        libm::pow(self.first, 1.0 - progress) * libm::pow(self.last, progress)
    }
}
