//! The `lines` network: a large network that learns a value and a ranking of the moves.
//!
//! 1. From an empty cell, each side has a *pattern* in each of the four directions: its stones
//!    within four cells each way, as far as an opposing stone or the wall.
//! 2. Each pattern has a vector of *channels* for the side to move and another for the waiting
//!    side. A cell adds its eight vectors to a bias and takes ReLU, which is where threats in two
//!    directions meet. The pattern with no stone is zero and the bias is never positive, so cells
//!    far from every stone are zero.
//! 3. The value pools the cells by adding them up, and applies one layer of ReLU units beside a
//!    linear term. It is the log-odds that the side to move wins.
//! 4. A cell's rank as a move is a dot product with its channels.
//!
//! `pattern` numbers the patterns and `genes` lays out the weights. Play goes through `evaluator`,
//! `accumulator` and `quantised`, and learning through `features` and `gradient`.

mod accumulator;
pub(crate) mod benchmark;
mod evaluator;
mod features;
mod figures;
mod genes;
mod gradient;
mod model;
mod pattern;
mod quantised;
mod sharing;
#[cfg(test)]
mod tests;
mod value_head;
mod vector;

pub(crate) use model::LineNetwork;
