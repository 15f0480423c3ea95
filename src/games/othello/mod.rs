//! Othello: its rules and evaluators.

pub(crate) mod eval;
pub mod rules;
pub(crate) mod spec;
