use super::StoneNetwork;
use crate::{
    core::{
        eval::{Evaluator, Model, NetworkLayout, properties::from_scratch},
        game::{Game, properties::config},
        store::Genome,
    },
    games::gomoku::{
        eval::{plain::PlainEvaluator, tests::random_genes},
        rules::{Cell, Gomoku, Rule, naive::random_position},
    },
};
use proptest::prelude::*;

/// The move that an evaluator ranks highest.
fn favourite(evaluator: &impl Evaluator<Gomoku>, position: &Gomoku) -> Option<Cell> {
    let mut position = position.clone();
    let mut evaluator = evaluator.clone();
    evaluator.reset(&position, position.side_to_move());
    let mut moves = Vec::new();
    position.candidates(&mut moves);
    moves
        .into_iter()
        .max_by_key(|&cell| evaluator.score_after(&mut position, cell))
}

#[test]
fn all_ten_units_are_live_where_stones_has_eight() {
    let window = StoneNetwork::window(10, true);
    let genes = random_genes(&window, 1);
    assert_eq!(genes.len(), 24);
    assert_eq!(window.live_units(&genes), Some(10));
    assert_eq!(window.live_units(&[]), Some(0));
    assert_eq!(StoneNetwork::stones(10, true).live_units(&genes), Some(8));
}

#[test]
fn silencing_any_unit_of_the_shipped_network_changes_some_moves() {
    let window = StoneNetwork::window(10, true);
    let file = include_bytes!("../../../../../checkpoints/gomoku-window.genome");
    let genes = Genome::from_bytes(file).unwrap().genes;
    assert_eq!(window.live_units(&genes), Some(10));

    let fast = window.compile(&genes);
    let whole = PlainEvaluator::from_stones(window.matrices(&genes), &fast);
    for unit in 0..window.hidden {
        let mut matrices = window.matrices(&genes);
        matrices.network.output_weights[unit] = 0.0;
        let silenced = PlainEvaluator::from_stones(matrices, &fast);
        let changes_a_move = (0..300).any(|seed| {
            let position = random_position(15, Rule::Freestyle, 10, seed);
            let best = favourite(&fast, &position);
            // A tie that rounding alone could decide proves nothing.
            favourite(&silenced, &position) != best && favourite(&whole, &position) == best
        });
        assert!(changes_a_move, "unit {unit} changes no move");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..config() })]

    #[test]
    fn the_tables_equal_the_forward_pass(
        size in 5..=20u8,
        hidden in 8..26usize,
        tempo: bool,
        plies in 1..60usize,
        seed: u64,
    ) {
        let position = random_position(size, Rule::Freestyle, plies, seed);
        // Each stone has four entries, and each is rounded for every group or pair in it.
        for (model, roundings) in [
            (StoneNetwork::stones(hidden, tempo), 4 * plies * hidden / 8),
            (StoneNetwork::window(hidden, tempo), plies * (hidden + 4)),
        ] {
            let genes = random_genes(&model, seed);
            let fast = model.compile(&genes);
            let plain = PlainEvaluator::from_stones(model.matrices(&genes), &fast);
            let error = from_scratch(&fast, &position) - from_scratch(&plain, &position);
            prop_assert!(error.abs() <= 1 + roundings as i32);
        }
    }
}
