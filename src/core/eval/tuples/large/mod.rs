//! Large n-tuple networks: tables that are too big for evolution alone, and are filled by learning.
//!
//! A game names a few shapes, such as an edge or a corner block. Each image of a shape under the
//! board's symmetries is a tuple, and all images read the same table, as in Buro's Logistello. The
//! weights that the tuples select and the outputs of a few hidden units add up to the log-odds that
//! the side to move wins. Nothing is judged by hand: the input is which piece stands where.
//!
//! A game describes its board in `board`. From that, `table` decides which contents share a gene,
//! and `layout` where every tuple finds its weight. `hidden` is the layer of units. `evaluator`
//! scores positions in integers, `gradient` gives the learner its derivatives, and `network` ties
//! them to the genes.

mod board;
mod evaluator;
mod figures;
mod gradient;
mod hidden;
mod layout;
mod network;
#[cfg(test)]
pub(crate) mod properties;
mod table;

pub(crate) use board::{LargeTupleBoard, Shape, View, rectangle};
pub(crate) use network::LargeTupleNetwork;

/// The `network.kind` of these networks.
pub(crate) const KIND: &str = "large-tuples";

/// The score of an output of 1.
const UNIT: f32 = 1024.0;
