//! Russian draughts: its rules, evaluators and records.

pub(crate) mod eval;
pub(crate) mod pdn;
pub mod rules;
pub(crate) mod spec;
