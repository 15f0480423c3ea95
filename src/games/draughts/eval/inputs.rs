//! The `board` network's view of draughts: the 32 dark squares for men, then again for kings.

use super::facing;
use crate::{
    core::{
        eval::Inputs,
        game::{Side, squares},
    },
    games::draughts::rules::Draughts,
};

impl Inputs for Draughts {
    const INPUTS: usize = 64;

    fn inputs(&self, side: Side, mut set: impl FnMut(usize, i8)) {
        for (owner, value) in [(side, 1), (!side, -1)] {
            for (pieces, first) in [(self.men(owner), 0), (self.kings(owner), 32)] {
                squares(facing(side, pieces))
                    .for_each(|square| set(first + usize::from(square / 2), value));
            }
        }
    }
}
