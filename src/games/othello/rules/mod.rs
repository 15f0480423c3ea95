//! Othello on bitboards. A pass is a move, and legal only when there is no other.
//!
//! ```
//! use evoku::game::{Game, othello::Othello};
//!
//! assert_eq!(Othello::default().move_count(), 4);
//! ```

mod bitboard;
mod notation;
mod position;
#[cfg(test)]
mod tests;

pub(crate) use bitboard::mobility;
pub use position::{Move, Othello};
