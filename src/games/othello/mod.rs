//! Othello: its rules, evaluators and record formats.

pub(crate) mod eval;
mod records;
pub mod rules;
pub(crate) mod spec;
