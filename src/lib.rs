//! Evolves board-game evaluators by self-play.

mod error;
mod random;
mod simd;
mod text;

pub mod game;

pub use error::{Error, ErrorKind, Result};
