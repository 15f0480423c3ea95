//! Gomoku: the first to put five stones in a row wins.
//!
//! ```
//! use evoku::game::{Game, gomoku::{Cell, Gomoku}};
//!
//! let mut position = Gomoku::default();
//! let centre = Cell::new(7, 7).unwrap();
//! position.play(centre)?;
//! assert!(position.play(centre).is_err());
//! # Ok::<(), evoku::Error>(())
//! ```

mod board;
mod cell;
mod line;
#[cfg(test)]
pub(crate) mod naive;
mod notation;
mod point;
mod position;
mod renju;
mod rule;
#[cfg(test)]
mod tests;
mod threats;

pub use cell::Cell;
pub(crate) use cell::{DIAGONALS, LINES, LineSet, MAX_SIZE, MIN_SIZE};
pub(crate) use line::Line;
pub(crate) use point::Point;
pub use position::Gomoku;
pub(crate) use position::Undo;
pub use rule::Rule;
