//! The [`Game`] trait, and each built-in game's rules and notation.

mod diagram;
pub(crate) mod notation;
mod rules;
mod side;

pub(crate) use diagram::{Diagram, Look, Piece};
pub(crate) use notation::Notation;
pub use rules::{Game, Tactics};
pub use side::{Outcome, Side};
