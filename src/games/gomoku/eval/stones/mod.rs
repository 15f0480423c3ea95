//! The `stones` network: a sigmoid layer seen from each stone, with weights shared along lines.
//!
//! The input is the 15×15 window centred on a stone, from its owner's side. A position is worth the
//! outputs summed over the mover's stones, minus those summed over the waiting side's. Each hidden
//! unit sees only one line through the stone, so the score is also a sum over the board's lines,
//! and can be read from a table.

mod figures;
mod matrices;
mod model;
mod table;
mod weights;

pub(super) use figures::{draw, line_map, scale_of};
pub(crate) use matrices::StoneMatrices;
pub(crate) use model::StoneNetwork;
pub(super) use table::StoneTable;
pub(crate) use weights::UNITS_PER_GROUP;
pub(super) use weights::{
    DIRECTIONS, FEED_GENES, Feed, Group, StoneWeights, WINDOW_INPUTS, WINDOW_SIZE,
};
