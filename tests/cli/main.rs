//! The commands, run as users run them.

mod analyze;
mod bad_input;
mod brain;
mod changing_course;
#[cfg(unix)]
mod engines;
mod export;
mod folders_cases;
mod games;
mod learning;
mod matches_cases;
#[cfg(unix)]
mod nothing_lost;
mod pages_cases;
mod pit;
mod play;
mod rank;
mod record_files;
mod records;
mod records_cases;
mod report;
mod resuming;
mod sameness;
mod scratch;
mod settings;
mod settings_cases;
mod sweep;
mod sweeps_cases;
mod training;
mod tune;
mod verdicts;
