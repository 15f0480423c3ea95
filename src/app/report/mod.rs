//! `report.html`: one self-contained page about a run, the seeds of one, or a comparison.
//!
//! See `docs/report.md`.

mod champions;
mod comparison;
mod cross_table;
mod curves;
mod history;
mod html;
mod parameters;
mod previous;
mod replay;
mod run;
mod spread;
mod weights;

pub(crate) use champions::Effort;
pub(crate) use comparison::ComparisonFiles;
pub(crate) use curves::learning_curve;
pub(crate) use previous::is_complete;
pub(crate) use run::run_page;
pub(crate) use spread::{seed_folder_around, update_spread, update_spreads_in};
