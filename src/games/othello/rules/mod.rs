//! Othello on bitboards.
//!
//! A move places a disc so that it encloses a straight run of the opponent's discs, which are then
//! flipped. A pass is a move too, and is legal only when there is no other. The game ends when
//! neither side can place a disc, and the side with more discs wins.
//!
//! ```
//! use evoku::game::{Game, Side, othello::Othello};
//!
//! let mut position = Othello::default();
//! let mut moves = Vec::new();
//! position.legal_moves(&mut moves);
//! assert_eq!(moves.len(), 4);
//!
//! position.play(moves[0])?;
//! assert_eq!(position.side_to_move(), Side::Second);
//! assert_eq!(position.move_count(), 3);
//! # Ok::<(), evoku::Error>(())
//! ```

mod bitboard;
mod notation;
mod position;
#[cfg(test)]
mod tests;

pub(crate) use bitboard::mobility;
pub use position::{Move, Othello};
