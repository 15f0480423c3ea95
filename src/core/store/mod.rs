//! Files: genomes, checkpoints, run folders and game records. See `docs/formats.md`.

pub(crate) mod atomic;
mod checkpoint;
mod envelope;
mod genome;
pub(crate) mod metrics;
mod run_folder;
mod stored;
#[cfg(test)]
mod tests;

pub(crate) use checkpoint::{Champion, Checkpoint, EarlyStop, Opponent};
#[cfg(any(test, fuzzing))]
pub(crate) use envelope::wrap;
pub(crate) use envelope::{FORMAT_VERSION, FileKind, kind_of};
#[cfg(any(test, feature = "mpi"))]
pub(crate) use envelope::{pack, unpack};
pub use genome::Genome;
pub use metrics::Metrics;
pub(crate) use run_folder::{RunFolder, RunWriter};
