//! How commands show the values that a run has tuned.

pub(super) use super::training::values_to_json;
