//! Tic-tac-toe: small enough to search to the end.
//!
//! ```
//! use evoku::game::{Game, tictactoe::TicTacToe};
//!
//! assert_eq!(TicTacToe::default().move_count(), 9);
//! ```

mod notation;
mod position;
#[cfg(test)]
mod tests;

pub(crate) use position::LINES;
pub use position::{Move, TicTacToe};
