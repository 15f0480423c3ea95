//! The `board` network: one sigmoid layer over the 15×15 board as it lies, with every weight free.
//!
//! The root player is the one for whom the search is run. Its stones are fed as 1 and the other's
//! as -1, and the output is the position's worth to it.

mod evaluator;
mod inputs;
mod model;

pub(crate) use inputs::SIZE;
pub(super) use inputs::{INPUTS, input};
pub(crate) use model::BoardNetwork;
