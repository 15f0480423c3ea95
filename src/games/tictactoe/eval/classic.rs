//! Tic-tac-toe's hand-written evaluator: the lines that each side can still complete.

use crate::{
    core::{
        eval::{Evaluator, Score},
        game::{Game, Side},
    },
    games::tictactoe::rules::{LINES, TicTacToe},
};

/// The score of a line that the opponent has not entered, by the number of marks on it.
const OPEN_LINE: [Score; 4] = [0, 1, 3, 9];

/// The player named `classic`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Classic;

impl Evaluator<TicTacToe> for Classic {
    fn score(&mut self, position: &TicTacToe) -> Score {
        let side = position.side_to_move();
        open_line_score(position, side) - open_line_score(position, !side)
    }
}

/// The total score of the lines that `side` can still complete.
fn open_line_score(position: &TicTacToe, side: Side) -> Score {
    let mut score = 0;
    for line in LINES {
        if line & position.marks(!side) == 0 {
            let marks = (line & position.marks(side)).count_ones();
            score += OPEN_LINE[marks as usize];
        }
    }
    score
}
