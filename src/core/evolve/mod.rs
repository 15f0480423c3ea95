//! Strategies that improve vectors of genes, behind one ask/tell interface. They know no game.

mod antithetic;
mod cma;
mod covariance;
pub(crate) mod crossover;
mod genetic;
pub(crate) mod mutation;
pub(crate) mod population;
pub(crate) mod selection;
mod strategy;
#[cfg(test)]
mod tests;

pub(crate) use antithetic::Antithetic;
pub(crate) use cma::Cma;
pub(crate) use covariance::Covariance;
pub(crate) use genetic::Genetic;
pub(crate) use strategy::{Genes, Origin, Schedule, State, Strategy};
