//! The [`Game`] trait: the rules of a two-player game, as the search and the trainer see them.
//!
//! ```
//! use evoku::game::{Game, Outcome, Side, tictactoe::TicTacToe};
//!
//! // Both sides play their first legal move until the game ends.
//! let mut position = TicTacToe::default();
//! while position.outcome().is_none() {
//!     let mut moves = Vec::new();
//!     position.legal_moves(&mut moves);
//!     position.play(moves[0])?;
//! }
//! assert_eq!(position.outcome(), Some(Outcome::Win(Side::First)));
//! # Ok::<(), evoku::Error>(())
//! ```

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
