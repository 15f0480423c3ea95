//! Many runs: planning a sweep, finding its runs, and comparing groups of them.
//!
//! The unit of every statistic here is the run. Seeds differ far more than the games of one match
//! do, so only several seeds can show that a setting matters. See `docs/experiments.md`.

mod collection;
mod design;
mod statistics;

mod curve;
mod grouping;
mod matches;

mod comparison;

pub(crate) use collection::{Collection, Kind, Member};
pub(crate) use comparison::{Comparison, Difference, Group};
pub(crate) use design::{CheckedSweep, Design, Factor};
pub(crate) use grouping::folder_name;
pub(crate) use matches::HeadToHead;
