//! Russian draughts on bitboards: flying kings, and compulsory captures freely chosen.
//!
//! ```
//! use evoku::game::{Game, draughts::Draughts};
//!
//! assert_eq!(Draughts::default().move_count(), 7);
//! ```

mod board;
mod capture;
mod draw;
mod fen;
mod geometry;
mod moves;
mod notation;
mod position;
#[cfg(test)]
mod tests;

pub(crate) use geometry::{DARK, LONG_DIAGONAL};
pub use moves::Move;
pub use position::Draughts;
