//! The `board` network's view of Othello: an input for each square, from a1 to h8.

use crate::{
    core::{
        eval::Inputs,
        game::{Side, squares},
    },
    games::othello::rules::Othello,
};

impl Inputs for Othello {
    const INPUTS: usize = 64;

    fn inputs(&self, side: Side, mut set: impl FnMut(usize, i8)) {
        for (owner, value) in [(side, 1), (!side, -1)] {
            for square in squares(self.discs(owner)) {
                set(square.into(), value);
            }
        }
    }
}
