//! Othello's evaluators.

mod classic;
mod features;
mod heuristic;
mod inputs;
mod large_tuple_board;
mod stability;
#[cfg(test)]
mod tests;
mod tuple_board;

pub(crate) use classic::Classic;
pub(crate) use heuristic::Heuristic;
pub(crate) use large_tuple_board::LinesAndCorners;
pub(crate) use tuple_board::{Discs, DiscsAndFeatures};

/// a1, h1, a8 and h8.
const CORNERS: u64 = 0x8100_0000_0000_0081;
const COLUMN_A: u64 = 0x0101_0101_0101_0101;
const COLUMN_H: u64 = COLUMN_A << 7;
const ROW_1: u64 = 0xff;
const ROW_8: u64 = ROW_1 << 56;
const EDGES: u64 = COLUMN_A | COLUMN_H | ROW_1 | ROW_8;
/// The corners' diagonal neighbours.
const X_SQUARES: u64 = 0x0042_0000_0000_4200;

/// The number of squares in a bitboard.
#[inline(always)]
fn count(squares: u64) -> i32 {
    squares.count_ones() as i32
}
