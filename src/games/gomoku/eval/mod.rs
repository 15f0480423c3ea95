//! Gomoku's evaluators.
//!
//! Each network family is a module: `stones`, `free_window`, `board`, `patterns` and `lines`. It
//! says how its network is built from a config and from genes, evaluated, exported and drawn. Beside
//! them lie the hand-written `classic`, and the `line_cache` that serves every evaluator that is a
//! sum over lines.

pub(crate) mod board;
mod classic;
pub(crate) mod free_window;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
mod line_cache;
pub(crate) mod lines;
pub(crate) mod patterns;
pub(crate) mod stones;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use classic::classic;
#[cfg(test)]
pub(crate) use {board::BoardNetwork, patterns::PatternNetwork, stones::StoneNetwork};
