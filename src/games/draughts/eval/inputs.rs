//! The `board` network's view of draughts: the 32 dark squares for men, then again for kings.

use super::facing;
use crate::{
    core::{
        eval::Inputs,
        game::{Side, squares},
    },
    games::draughts::rules::Draughts,
};

const DARK_SQUARES: usize = 32;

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
