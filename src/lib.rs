//! Evolves board-game evaluators by self-play.
//!
//! [`train::Trainer`] evolves genes, an [`eval::Model`] turns them into an [`eval::Evaluator`], one
//! alpha-beta player searches with it, and [`arena::Match`] measures the result. To train a game of
//! your own, implement [`game::Game`] and [`eval::Inputs`], as `examples/connect_four.rs` does.

// Each room imports only from those above it.
mod error;
mod random;
mod simd;
mod text;

pub mod game;
mod life;

pub mod eval;

pub mod search;

pub mod arena;

mod evolve;

pub mod config;
pub mod store;

pub mod catalog;

pub mod train;

mod draw;
mod exchange;
mod play;

// Without its feature, each of these two is still built for its tests.
#[cfg(any(test, feature = "mpi"))]
mod cluster;
#[cfg(any(test, feature = "screen"))]
#[cfg_attr(not(feature = "screen"), allow(dead_code))]
mod screen;

mod protocol;
mod report;
mod web;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;

// The binaries' entry points, which are not part of the library's interface.
#[doc(hidden)]
pub mod cli;

pub use error::{Error, ErrorKind, Result};
