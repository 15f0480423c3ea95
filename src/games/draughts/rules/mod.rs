//! Russian draughts on bitboards.
//!
//! Men step diagonally forwards, and capture both forwards and backwards. Kings fly: they move and
//! capture over any distance. Capturing is compulsory, but any capture may be chosen. A side that
//! cannot move has lost, and repetitions and slow endings are drawn.
//!
//! ```
//! use evoku::game::{Game, Side, draughts::Draughts};
//!
//! let mut position = Draughts::default();
//! let mut moves = Vec::new();
//! position.legal_moves(&mut moves);
//! assert_eq!(moves.len(), 7);
//!
//! position.play(moves[0])?;
//! assert_eq!(position.side_to_move(), Side::Second);
//! # Ok::<(), evoku::Error>(())
//! ```

mod board;
mod capture;
mod draw;
mod fen;
mod geometry;
mod illegal;
mod moves;
mod notation;
mod numbering;
mod position;
#[cfg(test)]
mod tests;

pub(crate) use draw::Counting;
pub(crate) use geometry::{DARK, LONG_DIAGONAL};
pub use moves::Move;
pub(crate) use notation::SEPARATORS;
pub(crate) use numbering::Numbering;
pub use position::Draughts;
