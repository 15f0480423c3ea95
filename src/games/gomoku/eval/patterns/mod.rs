//! The `patterns` network: a small layer that combines the four line shapes at each empty cell.
//!
//! It has four heads. Two give a cell's worth to the side to move and to the waiting side, and the
//! score is their difference summed over the empty cells. The other two rank the cell as a move:
//! one from the mover's shapes, and one from the shapes that the move would deny the opponent.

mod evaluator;
mod figures;
mod model;
mod shape;
mod table;
mod weights;

pub(crate) use model::PatternNetwork;
pub(super) use shape::{SHAPES, STONES_AND_FRAMES, freestyle_shape};
