//! The device that the user asks for.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Where games are played. The results are the same, bit for bit, so no file records it.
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
pub(crate) struct DeviceChoice(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    wanted: Device,
    /// The name of the adapter that has played, if one has.
    adapter: Option<String>,
}

impl DeviceChoice {
    pub(crate) const CPU: &str = "cpu";

    pub(crate) fn choose(&self, device: Device) {
        self.state().wanted = device;
    }

    pub(crate) fn wanted(&self) -> Device {
        self.state().wanted
    }

    /// The adapter's name if it has played any game, and otherwise `cpu`.
    pub(crate) fn name(&self) -> String {
        let adapter = self.state().adapter.clone();
        adapter.unwrap_or_else(|| Self::CPU.to_owned())
    }

    pub(super) fn note_use_of(&self, adapter: &str) {
        self.state().adapter = Some(adapter.to_owned());
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
