//! The `board` network's view of tic-tac-toe: an input for each cell, from a1 to c3.

use crate::{
    core::{
        eval::Inputs,
        game::{Side, squares},
    },
    games::tictactoe::rules::TicTacToe,
};

impl Inputs for TicTacToe {
    const INPUTS: usize = 9;

    fn inputs(&self, side: Side, mut set: impl FnMut(usize, i8)) {
        for (owner, value) in [(side, 1), (!side, -1)] {
            for cell in squares(self.marks(owner).into()) {
                set(cell.into(), value);
            }
        }
    }
}
