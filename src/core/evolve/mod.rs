//! Strategies that improve vectors of genes, behind one ask-and-tell interface. They know no game.
//!
//! An [`Optimizer`] runs a [`Strategy`] on any problem: ask it for genomes, and tell it how fit
//! each one is.
//!
//! ```
//! use evoku::{Registry, evolve::{Optimizer, Origin}};
//!
//! let registry = Registry::built_in();
//! let strategy = registry.strategy(&registry.parse_config("strategy.kind = 'cma'")?)?;
//! let mut optimizer = Optimizer::new(strategy, &Origin::random(12, 3, 1.0), 1)?;
//!
//! // The fittest genes are all 2.
//! let fitness = |genes: &Vec<f32>| -genes.iter().map(|x| f64::from(x - 2.0).powi(2)).sum::<f64>();
//! for _ in 0..60 {
//!     let scores: Vec<f64> = optimizer.ask().iter().map(fitness).collect();
//!     optimizer.tell(&scores)?;
//! }
//! assert!(fitness(&optimizer.ask()[0]) > -0.001);
//! # Ok::<(), evoku::Error>(())
//! ```
//!
//! To train with a strategy or an operator of your own, implement [`Strategy`], [`Selection`],
//! [`Crossover`] or [`Mutation`], and add it to a [`Registry`](crate::Registry).

pub(crate) mod population;
mod strategy;

mod operators;
mod sampling;

mod antithetic;
mod cma;
mod genetic;
mod spsa;

pub(crate) mod shared_genes;
#[cfg(test)]
mod tests;

pub use crate::core::random::{Stream, Streams};
pub use operators::{Crossover, Mutation, Operators, Selection};
pub use population::Genes;
pub use strategy::{Optimizer, Origin, State, Strategy, Update};

use crate::{
    Result,
    core::config::{Choices, Parameters},
};
use std::sync::Arc;

/// Makes a strategy from the config's values, with whatever operators it needs.
pub(crate) type BuildStrategy =
    Arc<dyn Fn(&Parameters, &Operators) -> Result<Box<dyn Strategy>> + Send + Sync>;

/// The built-in values of `strategy.kind`.
pub(crate) fn strategies() -> Choices<BuildStrategy> {
    let cma =
        |covariance| -> BuildStrategy { Arc::new(move |keys, _| cma::build(keys, covariance)) };
    let mut kinds = Choices::<BuildStrategy>::default();
    kinds.add("genetic", Arc::new(genetic::build));
    kinds.add("antithetic", Arc::new(antithetic::build));
    kinds.add("spsa", Arc::new(spsa::build));
    kinds.add("cma", cma(cma::Covariance::Full));
    kinds.add("separable-cma", cma(cma::Covariance::Diagonal));
    kinds.add("random-search", Arc::new(sampling::build_random_search));
    kinds
}
