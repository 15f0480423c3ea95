//! Gomoku: its rules, evaluators, records and the Gomocup protocol.

pub(crate) mod eval;
#[cfg(feature = "gpu")]
mod gpu;
pub(crate) mod protocol;
pub(crate) mod records;
pub mod rules;
pub(crate) mod spec;
