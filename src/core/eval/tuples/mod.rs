//! N-tuple networks (Lucas 2008) for games on an 8×8 bitboard: a weight for everything that each
//! short run of squares can hold.
//!
//! A position is always seen by the side that has just moved, so one function serves every depth.

mod evaluator;
mod layout;
mod network;
#[cfg(test)]
pub(crate) mod properties;
mod tuple_board;
mod weights;

pub(crate) use network::TupleNetwork;
pub(crate) use tuple_board::{MOST_FEATURES, TupleBoard, line};
