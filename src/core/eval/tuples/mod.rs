//! N-tuple networks, for games on an 8×8 bitboard.
//!
//! A tuple is a short list of squares. Each square is empty or holds a piece of either side, so a
//! tuple of n squares has 3ⁿ possible contents, and the network has a weight for each. A position's
//! score is the sum of the weights that its tuples select (Lucas 2008). The tuples are all the
//! straight runs of one length rather than random walks, after Jaśkowski (arXiv 1406.1509).
//!
//! A position is always seen by the side that has just moved, so one function serves every depth.
//!
//! A game describes its board in `tuple_board`. From that, `weights` decides which contents share a
//! weight, and `layout` plans the lookup tables. `network` turns genes into the weights of each
//! `phase`, and `evaluator` scores positions with them. `gradient` lets its genomes learn.
//!
//! `large` is a second family, with tables that only learning can fill.

mod evaluator;
mod figures;
mod gradient;
pub(crate) mod large;
mod layout;
mod network;
mod phase;
#[cfg(test)]
pub(crate) mod properties;
mod tuple_board;
mod weights;

pub(crate) use network::TupleNetwork;
pub(crate) use tuple_board::{MOST_FEATURES, TupleBoard, line};
