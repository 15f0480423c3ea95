//! Evaluators: the [`Evaluator`] trait, the [`Model`] trait that makes them from genes, and the
//! built-in networks and hand-written tables.

pub(crate) mod evaluator;
pub(crate) mod kernel;
pub(crate) mod layer;
pub(crate) mod layout;
pub(crate) mod model;
pub(crate) mod network;
pub(crate) mod sigmoid_network;
pub(crate) mod tuples;

pub use evaluator::{Evaluator, SCORE_LIMIT, Score};
pub(crate) use layout::{NetworkLayout, Tensors};
pub(crate) use model::GENE_LIMIT;
pub use model::Model;
pub(crate) use network::Network;
pub use sigmoid_network::{Inputs, SigmoidEvaluator, SigmoidNetwork};
pub(crate) use tuples::TupleNetwork;
