//! Othello: its rules and evaluators.

pub(crate) mod eval;
mod pgn;
pub mod rules;
pub(crate) mod spec;
