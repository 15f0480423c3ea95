//! Evaluators: the [`Evaluator`] trait, the [`Model`] trait that makes them from genes, and the
//! built-in networks and hand-written tables.

mod evaluator;
pub(crate) mod gomoku;
mod kernel;
mod layer;
mod model;
mod network;

pub use evaluator::{Evaluator, SCORE_LIMIT, Score};
pub(crate) use model::GENE_LIMIT;
pub use model::Model;
pub(crate) use network::Network;
