//! The commands, run as users run them.

mod analyze;
mod bad_input;
mod brain;
#[cfg(unix)]
mod engines;
mod export;
mod games;
mod learning;
#[cfg(unix)]
mod nothing_lost;
mod play;
mod rank;
mod record_files;
mod records;
mod report;
mod sameness;
mod scratch;
mod settings;
mod training;
