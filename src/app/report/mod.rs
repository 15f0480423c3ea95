//! `report.html`: one self-contained page about a run, or about the seeds of one.
//!
//! See `docs/report.md`.

mod champions;
mod cross_table;
mod curves;
mod history;
mod html;
mod replay;
mod run;
mod spread;
mod weights;

pub(crate) use champions::Effort;
pub(crate) use curves::learning_curve;
pub(crate) use history::History;
pub(crate) use run::run_page;
pub(crate) use spread::write_spread;
