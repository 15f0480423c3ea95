//! Gomoku: its rules, evaluators, records and the Gomocup protocol.

pub(crate) mod eval;
pub(crate) mod protocol;
pub(crate) mod records;
pub mod rules;
pub(crate) mod spec;
