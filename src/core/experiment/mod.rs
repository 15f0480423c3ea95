//! Many runs: planning a sweep, finding its runs, and comparing groups of them.
//!
//! The unit of every statistic here is the run. Seeds differ far more than the games of one match
//! do, so only several seeds can show that a setting matters. See `docs/experiments.md`.

mod collection;
mod combination;
mod comparison;
mod design;
mod group;
mod replicate;
mod roster;
mod statistics;

pub(crate) use collection::{Collection, Kind, Member, check_not_own_file, folder_name};
pub(crate) use comparison::{Comparison, Difference};
pub(crate) use design::{design_sweep, is_shorter};
pub(crate) use group::{RunGroup, dated_changes};
pub(crate) use replicate::has_settings_of;
pub(crate) use roster::{FailedRun, Roster};
