//! Othello's evaluators.

mod classic;
mod heuristic;
mod inputs;
mod stability;
mod terrain;
#[cfg(test)]
mod tests;

pub(crate) use classic::Classic;
pub(crate) use heuristic::Heuristic;
pub(crate) use terrain::{Discs, DiscsAndMobility};

const CORNERS: u64 = 0x8100_0000_0000_0081;
const COLUMN_A: u64 = 0x0101_0101_0101_0101;
const COLUMN_H: u64 = COLUMN_A << 7;
