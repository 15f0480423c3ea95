//! The [`Game`] trait, and each built-in game's rules and notation.

mod bits;
mod diagram;
pub mod draughts;
pub mod gomoku;
mod grid;
pub(crate) mod notation;
pub mod othello;
pub(crate) mod perft;
#[cfg(test)]
pub(crate) mod properties;
mod refusal;
mod rules;
mod side;
pub mod tictactoe;

pub(crate) use bits::squares;
pub(crate) use diagram::{Diagram, Look, Piece};
pub(crate) use notation::Notation;
pub(crate) use rules::play_line;
pub use rules::{Force, Game, Tactics};
pub use side::{Outcome, Side};
