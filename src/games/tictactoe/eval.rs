//! Tic-tac-toe's evaluators. They matter only to a search that stops short of the end.

use crate::{
    core::{
        eval::{Evaluator, Inputs, Score},
        game::{Game, Side, squares},
    },
    games::tictactoe::rules::{LINES, TicTacToe},
};

/// The score of a line that the opponent has not entered, by the number of marks on it.
const OPEN_LINE: [Score; 4] = [0, 1, 3, 9];

/// The player named `classic`, which counts the lines that each side can still complete.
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

/// The `board` network has an input for each cell, from a1 to c3.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{
        eval::{
            Example, Model, SigmoidNetwork, cross_entropy,
            properties::{check_against_finite_differences, features_of, loss_of, random_genes},
        },
        game::{moves_of, notation::play_moves},
    };

    #[test]
    fn classic_counts_the_lines_through_a_mark() {
        let score_after = |moves| {
            let mut position = TicTacToe::default();
            play_moves(&mut position, moves).unwrap();
            -Classic.score(&position)
        };
        assert_eq!(["", "b1", "a1", "b2"].map(score_after), [0, 2, 3, 4]);
    }

    #[test]
    fn the_sigmoid_networks_gradient_is_that_of_what_it_plays() {
        let model = SigmoidNetwork::<TicTacToe>::new(5);
        let genes = random_genes(model.gene_count());
        let mut position = TicTacToe::default();
        play_moves(&mut position, "b2 a1 c1").unwrap();

        let features = features_of(&model, &position, moves_of(&position)[0]);
        let examples = [Example::new(&features, 0.8)];
        check_against_finite_differences(&model, &genes, 0..genes.len(), &examples);

        // Whichever side it searches for, the evaluator scores for the side to move.
        let mut evaluator = model.compile(&genes);
        let mut played_loss = 0.0;
        for root in Side::BOTH {
            evaluator.reset(&position, root);
            let unit = Evaluator::<TicTacToe>::unit(&evaluator);
            let output = f64::from(evaluator.score(&position)) / unit;
            played_loss += cross_entropy(output as f32, 0.8).0;
        }
        let loss = loss_of(&model, &genes, &features, 0.8);
        assert!((loss - played_loss).abs() < 0.02, "{loss}, {played_loss}");
    }
}
