//! Tic-tac-toe: three in a row on a 3×3 board, small enough to search to the end.
//!
//! ```
//! use evoku::game::{Game, Outcome, Side, tictactoe::TicTacToe};
//!
//! // If both sides always take the first free cell, X completes a diagonal.
//! let mut position = TicTacToe::default();
//! while position.outcome().is_none() {
//!     let mut moves = Vec::new();
//!     position.legal_moves(&mut moves);
//!     position.play(moves[0])?;
//! }
//! assert_eq!(position.outcome(), Some(Outcome::Win(Side::First)));
//! # Ok::<(), evoku::Error>(())
//! ```

mod notation;
mod position;
#[cfg(test)]
mod tests;

pub(crate) use position::LINES;
pub use position::{Move, TicTacToe};
