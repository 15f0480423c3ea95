//! The [`Game`] trait, and each built-in game's rules and notation.

pub(crate) mod bits;
pub(crate) mod diagram;
pub(crate) mod grid;
pub(crate) mod notation;
pub(crate) mod perft;
#[cfg(test)]
pub(crate) mod properties;
pub(crate) mod refusal;
pub(crate) mod rules;
pub(crate) mod side;

pub(crate) use bits::squares;
pub(crate) use diagram::{Diagram, Look, Piece};
pub(crate) use notation::Notation;
pub(crate) use rules::play_line;
pub use rules::{Force, Game, Tactics};
pub use side::{Outcome, Side};
