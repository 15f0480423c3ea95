use super::Classic;
use crate::{
    core::{eval::Evaluator, game::notation::play_moves},
    games::tictactoe::rules::TicTacToe,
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
