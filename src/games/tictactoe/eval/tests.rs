use super::Classic;
use crate::{
    core::{
        eval::{
            Evaluator, Example, GradientSums, Model, SigmoidNetwork, cross_entropy,
            gradient::check_against_finite_differences,
        },
        game::{Side, notation::play_moves, properties::moves_of},
        random::{Purpose, Streams},
    },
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

#[test]
fn the_sigmoid_networks_gradient_is_that_of_what_it_plays() {
    let model = SigmoidNetwork::<TicTacToe>::new(5);
    let mut stream = Streams::new(1, 0, Purpose::Start).get(0);
    let genes: Vec<f32> = (0..model.gene_count())
        .map(|_| stream.normal() as f32)
        .collect();
    let mut position = TicTacToe::default();
    play_moves(&mut position, "b2 a1 c1").unwrap();

    let gradient = model.gradient().unwrap();
    let mut features = Vec::new();
    gradient.encode(&position, moves_of(&position)[0], &mut features);
    let examples = [Example::new(&features, 0.8)];
    check_against_finite_differences(&*gradient, &genes, &examples);

    // Whichever side it searches for, the evaluator scores for the side to move.
    let mut evaluator = model.compile(&genes);
    let mut played_loss = 0.0;
    for root in Side::BOTH {
        evaluator.reset(&position, root);
        let unit = Evaluator::<TicTacToe>::unit(&evaluator);
        let output = f64::from(evaluator.score(&position)) / unit;
        played_loss += cross_entropy(output as f32, 0.8).0;
    }
    let loss = gradient.accumulate(&genes, &examples, &mut GradientSums::new(genes.len()));
    assert!((loss - played_loss).abs() < 0.02, "{loss}, {played_loss}");
}
