//! Where games are played: on the CPU's threads, or on a GPU.
//!
//! A game that has shaders implements [`Gpu`]. An [`Offload`] hands it the pairs of games that it
//! can play, and leaves the others to the CPU. The games are the same on both. With the feature
//! `gpu`, `context` and `arithmetic` hold what the shaders of any game need.

// Without the feature no game implements `Gpu`.
#![cfg_attr(not(feature = "gpu"), allow(dead_code, unused_imports))]

#[cfg(feature = "gpu")]
mod arithmetic;
#[cfg(feature = "gpu")]
mod context;
mod offload;

#[cfg(feature = "gpu")]
pub(crate) use arithmetic::{EXACT_ARITHMETIC, check_arithmetic};
#[cfg(feature = "gpu")]
pub(crate) use context::{Bindings, GpuContext, find_adapter};
pub(crate) use offload::Offload;

use crate::{
    Result,
    core::{config::Network, eval::Score, game::Game, parallel::lock},
};
use std::sync::{Arc, Mutex, atomic::AtomicBool};

/// Where games are played. The results are the same, bit for bit, so no file records it.
///
/// ```
/// use evoku::{Device, Registry};
///
/// let mut registry = Registry::new();
/// registry.set_device(Device::Auto);
/// // No game has been played, so no GPU has been tried yet.
/// assert_eq!(registry.device_name(), "cpu");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Device {
    /// A real GPU where that is faster, and otherwise the CPU
    Auto,
    /// The CPU's threads
    #[default]
    Cpu,
    /// A GPU, or a software driver; it is an error if there is none, or if it cannot play the games
    Gpu,
}

/// The device that is asked for, and the one that has played. Clones share both.
#[derive(Clone, Default)]
pub(crate) struct DeviceChoice(Arc<Mutex<DeviceState>>);

#[derive(Default)]
struct DeviceState {
    wanted: Device,
    /// The name of the adapter that has played, if one has.
    adapter: Option<String>,
}

impl DeviceChoice {
    pub(crate) const CPU: &str = "cpu";

    pub(crate) fn choose(&self, device: Device) {
        lock(&self.0).wanted = device;
    }

    pub(crate) fn wanted(&self) -> Device {
        lock(&self.0).wanted
    }

    /// The adapter's name if it has played any game, and otherwise `cpu`.
    pub(crate) fn name(&self) -> String {
        let adapter = lock(&self.0).adapter.clone();
        adapter.unwrap_or_else(|| Self::CPU.to_owned())
    }
}

/// A genome with the plain search.
#[derive(Clone, Copy)]
pub(crate) struct GpuPlayer<'a> {
    pub network: &'a Network,
    pub genes: &'a [f32],
    pub depth: u8,
    /// How many of the best-ranked moves are tried at a node; 0 means all.
    pub beam: usize,
}

/// A game that has begun and is not over.
pub(crate) struct Task<'a, G: Game> {
    /// Who has each side, by their places among the job's players.
    pub players: [usize; 2],
    pub opening: &'a [G::Move],
}

/// How far each game is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// To its end.
    Finish,
    /// Through one search, for its score.
    Judge,
}

/// Games that can be played in any order.
pub(crate) struct Job<'a, G: Game> {
    pub start: &'a G,
    /// Those that only the CPU can play are `None`.
    pub players: &'a [Option<GpuPlayer<'a>>],
    pub tasks: &'a [Task<'a, G>],
    pub goal: Goal,
    /// Once this is set, the job is given up.
    pub interrupt: &'a AtomicBool,
}

/// What came of a task.
pub(crate) struct Played<G: Game> {
    /// The moves after the opening.
    pub moves: Vec<G::Move>,
    /// For [`Goal::Judge`], the search's score.
    pub score: Score,
}

/// Plays one game's rules, search and networks on a GPU, exactly as the CPU does.
pub(crate) trait Gpu<G: Game>: Send + Sync {
    /// Says why this network cannot play from `start`, if it cannot. This opens nothing.
    fn check(&self, start: &G, network: &Network) -> Result<()>;

    /// Whether there is an adapter, and it is more than a software driver.
    fn is_real(&self) -> bool;

    /// Opens the adapter at the first call, and returns its name.
    fn open(&self) -> Result<&str>;

    /// What came of each task. One that it cannot vouch for is `None`, and left to the CPU.
    fn play(&self, job: &Job<'_, G>) -> Result<Vec<Option<Played<G>>>>;
}
