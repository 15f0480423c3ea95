//! Files: genomes, checkpoints and run folders. See `docs/runs.md`.
//!
//! ```
//! use evoku::{config::Config, store::Genome, train::Trainer};
//!
//! let trainer = Trainer::new(&Config::load("quick")?)?;
//! let genome = trainer.best_genome().expect("the game is registered");
//! assert_eq!(Genome::from_bytes(&genome.to_bytes())?, genome);
//! # Ok::<(), evoku::Error>(())
//! ```

pub(crate) mod atomic;
pub(crate) mod plain;

pub(crate) mod checkpoint;
mod envelope;
mod genome;
mod payloads;

pub(crate) mod metrics;
mod retention;
mod run_folder;
mod run_lists;
mod run_writer;
mod tables;
#[cfg(test)]
mod tests;

pub use crate::core::state::{Genome, Metrics};
pub(crate) use checkpoint::check_learning_size;
#[cfg(any(test, fuzzing))]
pub(crate) use envelope::wrap;
pub(crate) use envelope::{FORMAT_VERSION, FileKind, read_header};
#[cfg(feature = "cli")]
pub(crate) use genome::check_search_genes;
pub(crate) use retention::is_snapshot_due;
pub(crate) use run_folder::{CHECKPOINT, METRICS, RUN_ARCHIVES, RUN_FILES, RunFolder};
pub(crate) use run_lists::{MOST_RUNS, MOST_VARIANTS, SeedList, Sweep, Variant, folder_name_for};
pub(crate) use run_writer::RunWriter;
pub(crate) use tables::tournament_checksum;
