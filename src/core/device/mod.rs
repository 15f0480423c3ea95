//! Where games are played: on the CPU's threads, or on a GPU.
//!
//! A game that has shaders implements [`Gpu`]. An [`Offload`] hands it the pairs of games that it
//! can play, and leaves the others to the CPU. The games are the same on both.

// Without the feature no game implements `Gpu`.
#![cfg_attr(not(feature = "gpu"), allow(dead_code, unused_imports))]

mod choice;
mod gpu;
mod offload;
mod pace;

pub use choice::Device;
pub(crate) use choice::DeviceChoice;
pub(crate) use gpu::{Goal, Gpu, GpuPlayer, Job, Played, Task};
pub(crate) use offload::Offload;
