//! Where games are played: on the CPU's threads, or on a GPU.
//!
//! A game that has shaders implements [`Gpu`]. An [`Offload`] hands it the pairs of games that it
//! can play, and leaves the others to the CPU. The games are the same on both. With the feature
//! `gpu`, `context` and `arithmetic` hold what the shaders of any game need.

// Without the feature no game implements `Gpu`.
#![cfg_attr(not(feature = "gpu"), allow(dead_code, unused_imports))]

#[cfg(feature = "gpu")]
mod arithmetic;
mod choice;
#[cfg(feature = "gpu")]
mod context;
mod gpu;
mod offload;
mod pace;

#[cfg(feature = "gpu")]
pub(crate) use arithmetic::{EXACT_ARITHMETIC, check_arithmetic};
pub use choice::Device;
pub(crate) use choice::DeviceChoice;
#[cfg(feature = "gpu")]
pub(crate) use context::{Bindings, Context, find_adapter};
pub(crate) use gpu::{Goal, Gpu, GpuPlayer, Job, Played, Task};
pub(crate) use offload::Offload;
