//! `report.html`: one self-contained page about a run, the seeds of one, or a comparison.
//!
//! See `docs/runs.md`.

mod champions;
mod comparison;
mod comparison_page;
mod curves;
mod html;
mod run;
mod weights;

pub(crate) use champions::Effort;
pub(crate) use comparison::ComparisonFiles;
pub(crate) use comparison_page::{differences, failures};
pub(crate) use curves::learning_curve;
pub(crate) use html::Listing;
pub(crate) use run::{run_page, seed_folder_around, update_spread, update_spreads_in};
