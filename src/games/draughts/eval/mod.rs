//! The evaluators of Russian draughts.

mod classic;
mod inputs;
mod large_tuple_board;
#[cfg(test)]
mod tests;
mod tuple_board;

pub(crate) use classic::Classic;
pub(crate) use large_tuple_board::Blocks;
pub(crate) use tuple_board::Men;

use crate::{core::game::Side, games::draughts::rules::Draughts};

/// A bitboard as `side` sees it, with its own back row as row 1.
#[inline(always)]
fn facing(side: Side, board: u64) -> u64 {
    if side == Side::First {
        board
    } else {
        board.reverse_bits()
    }
}

/// The men and kings of both sides.
#[inline(always)]
fn occupied(position: &Draughts) -> u64 {
    let mut occupied = 0;
    for side in Side::BOTH {
        occupied |= position.men(side) | position.kings(side);
    }
    occupied
}
