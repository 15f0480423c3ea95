//! Tic-tac-toe's hand-written evaluator: the lines that each side can still complete.

use crate::{
    core::{
        eval::{Evaluator, Score},
        game::{Game, Side},
    },
    games::tictactoe::rules::{LINES, TicTacToe},
};

/// The worth of a line that the opponent has not entered, by the marks on it.
const LINE: [Score; 4] = [0, 1, 3, 9];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Classic;

impl Evaluator<TicTacToe> for Classic {
    fn score(&mut self, position: &TicTacToe) -> Score {
        let prospects = |side: Side| -> Score {
            let open = LINES
                .iter()
                .filter(|&line| line & position.marks(!side) == 0);
            open.map(|line| LINE[(line & position.marks(side)).count_ones() as usize])
                .sum()
        };
        prospects(position.side_to_move()) - prospects(!position.side_to_move())
    }
}
