//! The [`Game`] trait, and each built-in game's rules and notation.

mod diagram;
pub mod gomoku;
pub(crate) mod notation;
mod rules;
mod side;

pub(crate) use diagram::{Diagram, Look, Piece};
pub(crate) use notation::Notation;
pub use rules::{Force, Game, Tactics};
pub use side::{Outcome, Side};
