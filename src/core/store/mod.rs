//! Files: genomes, checkpoints and run folders. See `docs/formats.md`.
//!
//! ```
//! use evoku::{config::Config, store::Genome, train::Trainer};
//!
//! let trainer = Trainer::new(&Config::load("quick")?)?;
//! let genome = trainer.best_genome().expect("the game is registered");
//! assert_eq!(Genome::from_bytes(&genome.to_bytes())?, genome);
//! # Ok::<(), evoku::Error>(())
//! ```

pub(crate) mod plain;
pub(crate) mod saving;

pub(crate) mod atomic;
mod envelope;
mod version_1;
mod version_2;

mod sections;
mod table_file;
mod thinning;

pub(crate) mod checkpoint;
mod genome;
mod learning;
mod lineage;
pub(crate) mod metrics;

mod checksums;
mod run_folder;

mod own_tables;
mod snapshots;

mod run_writer;
mod seed_folder;
mod sweep_file;
#[cfg(test)]
mod tests;

pub use crate::core::state::{Genome, Metrics};
pub(crate) use checksums::of_tournament as tournament_checksum;
#[cfg(any(test, fuzzing))]
pub(crate) use envelope::wrap;
pub(crate) use envelope::{FORMAT_VERSION, FileKind, read_header};
#[cfg(any(test, feature = "mpi"))]
pub(crate) use envelope::{pack, unpack};
#[cfg(feature = "cli")]
pub(crate) use genome::check_search_genes;
pub(crate) use learning::check_size as check_learning_size;
pub(crate) use run_folder::RunFolder;
pub(crate) use run_writer::RunWriter;
pub(crate) use seed_folder::SeedList;
pub(crate) use sweep_file::{MOST_RUNS, MOST_VARIANTS, Sweep, Variant, folder_name_for};
