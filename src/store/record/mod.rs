//! Game records.

pub(crate) mod pdn;
