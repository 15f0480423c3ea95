//! The evaluators of Russian draughts.

mod classic;
#[cfg(test)]
mod tests;
mod tuples;

pub(crate) use classic::Classic;

use crate::{
    core::{
        eval::Inputs,
        game::{Side, squares},
    },
    games::draughts::rules::Draughts,
};

const DARK_SQUARES: usize = 32;

/// The `board` network has an input for a man on each dark square, and then one for a king.
impl Inputs for Draughts {
    const INPUTS: usize = 2 * DARK_SQUARES;

    fn inputs(&self, side: Side, mut set: impl FnMut(usize, i8)) {
        for (owner, value) in [(side, 1), (!side, -1)] {
            for (pieces, first) in [(self.men(owner), 0), (self.kings(owner), DARK_SQUARES)] {
                for square in squares(facing(side, pieces)) {
                    // Every second square is dark, so halving numbers them from 0 to 31.
                    set(first + usize::from(square / 2), value);
                }
            }
        }
    }
}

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
