//! Gomoku's evaluators.
//!
//! Each network family is a folder: `window`, `patterns`, `lines` and so on. Its `model.rs` ties
//! together how the network is built from genes, evaluated, exported and drawn. Beside them lie the
//! hand-written `classic`, the `plain` baseline, and the `line_cache` that serves every evaluator
//! that is a sum over lines.

pub(crate) mod board;
mod classic;
mod free_window;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
mod line_cache;
pub(crate) mod lines;
mod patterns;
mod plain;
pub(crate) mod stones;
#[cfg(test)]
pub(crate) mod tests;
mod window;

pub(crate) use board::BoardNetwork;
pub(crate) use classic::classic;
pub(crate) use free_window::FreeWindowNetwork;
pub(crate) use lines::LineNetwork;
pub(crate) use patterns::PatternNetwork;
pub(crate) use plain::PlainEvaluator;
pub(crate) use stones::StoneNetwork;
pub(crate) use window::WindowNetwork;
