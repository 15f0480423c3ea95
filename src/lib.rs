//! Evolves board-game evaluators by self-play.

mod error;
mod random;
mod simd;
mod text;

pub mod arena;
pub mod eval;
mod evolve;
pub mod game;
pub mod search;

pub use error::{Error, ErrorKind, Result};
