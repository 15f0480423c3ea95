//! Evolves board-game evaluators by self-play.

mod error;
mod life;
mod random;
mod simd;
mod store;
mod text;

pub mod arena;
pub mod eval;
mod evolve;
pub mod cli;
pub mod game;
pub mod search;

pub use error::{Error, ErrorKind, Result};
