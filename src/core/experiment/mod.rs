//! Many runs: planning a sweep, finding its runs, and comparing groups of them.
//!
//! The unit of every statistic here is the run. Seeds differ far more than the games of one match
//! do, so only several seeds can show that a setting matters. See `docs/experiments.md`.

mod budget;
mod collection;
mod factor;
mod inputs;
mod own_files;
mod statistics;

mod combination;
mod design;

mod names;
mod replicate;
mod roster;

mod curve;
mod grouping;
mod matches;

mod comparison;

pub(crate) use budget::is_shorter;
pub(crate) use collection::{Collection, Kind, Member};
pub(crate) use comparison::{Comparison, Difference, Group};
pub(crate) use design::{CheckedSweep, Design};
pub(crate) use factor::Factor;
pub(crate) use matches::HeadToHead;
pub(crate) use names::folder_name;
pub(crate) use own_files::check_not_own_file;
pub(crate) use roster::{Failure, Roster};
