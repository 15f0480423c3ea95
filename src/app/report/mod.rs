//! `report.html`: one self-contained page about a run, the seeds of one, or a comparison.
//!
//! See `docs/runs.md`.

mod champions;
mod comparison;
mod curves;
mod html;
mod replay;
mod run;
mod seeds;
mod weights;

pub(crate) use champions::{Effort, cycling_and_forgetting};
pub(crate) use comparison::ComparisonFiles;
pub(crate) use curves::learning_curve;
pub(crate) use run::run_page;
pub(crate) use seeds::{seed_folder_around, update_spread, update_spreads_in};
