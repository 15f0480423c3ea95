//! Evaluators score positions for the search.
//!
//! An [`Evaluator`] gives a position's worth to the side to move. A [`Model`] is a family of
//! evaluators, one for each vector of genes, and is what evolution works on. [`SigmoidNetwork`] is
//! a ready-made model for any game that implements [`Inputs`].
//!
//! ```
//! use evoku::eval::{Evaluator, Model, SigmoidNetwork};
//! use evoku::game::{Side, tictactoe::TicTacToe};
//!
//! // Each hidden unit has nine input weights, a bias and an output weight. The last gene is the
//! // output bias.
//! let model = SigmoidNetwork::<TicTacToe>::new(2);
//! assert_eq!(model.gene_count(), 2 * 11 + 1);
//!
//! let mut genes = vec![0.0; model.gene_count()];
//! genes[22] = 0.5;
//! let mut evaluator = model.compile(&genes);
//!
//! let position = TicTacToe::default();
//! evaluator.reset(&position, Side::First);
//! let score = evaluator.score(&position);
//!
//! // Scores are integers. Dividing by the unit gives the network's output.
//! let unit = Evaluator::<TicTacToe>::unit(&evaluator);
//! assert_eq!(f64::from(score) / unit, 0.5);
//! ```

mod cache;
mod evaluator;
pub(crate) mod figure;
mod gradient;
pub(crate) mod kernel;
mod layout;
#[cfg(test)]
pub(crate) mod properties;
pub(crate) mod sigmoid;
pub(crate) mod tuples;

pub(crate) use cache::ScoreCache;
pub use evaluator::{Evaluator, Model, SCORE_LIMIT, Score};
pub(crate) use evaluator::{GENE_LIMIT, GeneReader, sanitize_genes};
pub use gradient::{Example, Gradient, GradientSums, InputLayer, cross_entropy};
pub(crate) use layout::{NetworkLayout, Sharing, SigmoidWeights, Tensors, tensor, vector};
pub use sigmoid::{Inputs, SigmoidEvaluator, SigmoidNetwork};
