//! Evaluators: the [`Evaluator`] trait, the [`Model`] trait that makes them from genes, and the
//! built-in networks and hand-written tables.

mod blueprint;
pub(crate) mod draughts;
mod evaluator;
pub(crate) mod gomoku;
mod kernel;
mod layer;
mod model;
mod network;
pub(crate) mod othello;
mod sigmoid_network;
pub(crate) mod tictactoe;
mod tuples;

pub(crate) use blueprint::{Blueprint, Tensors};
pub use evaluator::{Evaluator, SCORE_LIMIT, Score};
pub(crate) use model::GENE_LIMIT;
pub use model::Model;
pub(crate) use network::Network;
pub use sigmoid_network::{Inputs, SigmoidEvaluator, SigmoidNetwork};
pub(crate) use tuples::TupleNetwork;
