//! The evaluators of Russian draughts.

mod classic;
mod inputs;
#[cfg(test)]
mod tests;
mod tuple_board;

pub(crate) use classic::Classic;
pub(crate) use tuple_board::Men;

use crate::core::game::Side;

/// A bitboard as `side` sees it, with its own back row as row 1.
#[inline(always)]
fn facing(side: Side, board: u64) -> u64 {
    if side == Side::First {
        board
    } else {
        board.reverse_bits()
    }
}
