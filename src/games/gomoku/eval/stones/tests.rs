use super::StoneNetwork;
use crate::{
    core::{
        eval::{
            Evaluator, Model, NetworkLayout,
            properties::{from_scratch, output_of},
        },
        game::{Game, properties::config},
        store::Genome,
    },
    games::gomoku::{
        eval::tests::{random_genes, stones_by_definition},
        rules::{Cell, Gomoku, Rule, naive::random_position},
    },
};
use proptest::prelude::*;

/// The move that leaves the opponent the lowest output.
fn favourite(position: &Gomoku, output: &dyn Fn(&Gomoku) -> f64) -> Option<Cell> {
    let mut moves = Vec::new();
    position.candidates(&mut moves);
    moves.into_iter().min_by_key(|&cell| {
        let mut after = position.clone();
        after.play_unchecked(cell);
        (output(&after) * 1e6) as i64
    })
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
    let whole = window.matrices(&genes);
    for unit in 0..window.hidden {
        let mut silenced = whole.clone();
        silenced.network.units[unit].output = 0.0;
        let changes_a_move = (0..300).any(|seed| {
            let position = random_position(15, Rule::Freestyle, 10, seed);
            let best = favourite(&position, &|after| output_of(&fast, after));
            let plainly =
                |matrices| favourite(&position, &|after| stones_by_definition(matrices, after));
            // A tie that rounding alone could decide proves nothing.
            plainly(&silenced) != best && plainly(&whole) == best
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
            let plain = stones_by_definition(&model.matrices(&genes), &position) * fast.unit();
            let error = from_scratch(&fast, &position) - plain as i32;
            prop_assert!(error.abs() <= 1 + roundings as i32);
        }
    }
}
