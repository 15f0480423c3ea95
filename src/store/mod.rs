//! File formats.

pub(crate) mod record;
