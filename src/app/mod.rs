//! The third layer: the front ends. A module imports only from those above it.

mod draw;
mod exchange;
mod life;
mod match_state;
mod play;
mod review;

// Without its feature, this is still built for its tests.
#[cfg(any(test, feature = "mpi"))]
mod cluster;
// Without its feature, this is still built for its tests and its flags.
#[cfg_attr(not(feature = "screen"), allow(dead_code))]
mod screen;

mod report;
mod web;

#[cfg(any(test, fuzzing))]
pub mod fuzz;

pub mod cli;

#[cfg(feature = "python")]
mod python;
