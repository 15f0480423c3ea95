//! The commands, run as users run them.

mod analyze;
mod bad_input;
mod brain;
mod champions;
mod changing_course;
mod coevolution;
#[cfg(unix)]
mod engine_tuning;
#[cfg(unix)]
mod engines;
mod evolution;
mod export;
mod fair_comparisons;
mod fair_matches;
mod games;
mod gpu;
mod kept_settings;
mod labels;
mod learning;
#[cfg(unix)]
mod nothing_lost;
mod one_engine;
#[cfg(unix)]
mod othello_engines;
mod pit;
mod play;
mod rank;
mod record_files;
mod record_formats;
mod records;
mod refereeing;
mod report;
mod resuming;
mod run_folders;
mod sameness;
mod scratch;
mod search_learning;
mod settings;
mod shipped;
mod sweep;
mod training;
mod tune;
mod verdicts;
