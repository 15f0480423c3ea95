use super::{WindowEvaluator, WindowNetwork};
use crate::{
    core::{
        eval::{Evaluator, Model, NetworkLayout, SCORE_LIMIT},
        game::{Game, Side, properties::config},
        store::Genome,
    },
    games::gomoku::{
        eval::{
            PlainEvaluator, StoneNetwork,
            tests::{check_incremental, extreme_genes, from_scratch, random_genes},
        },
        rules::{Cell, Gomoku, Rule, naive::random_position},
    },
};
use proptest::prelude::*;

const USUAL: WindowNetwork = WindowNetwork {
    hidden: 10,
    tempo: true,
};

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
    let genes = random_genes(&USUAL, 1);
    assert_eq!(genes.len(), 24);
    assert_eq!(USUAL.live_units(&genes), Some(10));
    assert_eq!(USUAL.live_units(&[]), Some(0));

    let stones = StoneNetwork {
        hidden: 10,
        tempo: true,
    };
    assert_eq!(stones.live_units(&genes), Some(8));
}

#[test]
fn silencing_any_unit_of_the_shipped_network_changes_some_moves() {
    let file = include_bytes!("../../../../../checkpoints/gomoku-window.genome");
    let genes = Genome::from_bytes(file).unwrap().genes;
    assert_eq!(USUAL.live_units(&genes), Some(10));

    let fast: WindowEvaluator = USUAL.compile(&genes);
    let whole = PlainEvaluator::from_stones(USUAL.matrices(&genes), &fast);
    for unit in 0..USUAL.hidden {
        let mut matrices = USUAL.matrices(&genes);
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
    #![proptest_config(ProptestConfig { cases: 32, ..config() })]

    #[test]
    fn incremental_equals_from_scratch(size in 5..=20u8, hidden in 8..14usize, seed: u64) {
        let model = WindowNetwork { hidden, tempo: true };
        check_incremental(&model.compile(&random_genes(&model, seed)), size, seed);
    }

    #[test]
    fn the_fast_path_equals_the_forward_pass(
        size in 5..=20u8,
        hidden in 8..24usize,
        tempo: bool,
        plies in 1..60usize,
        seed: u64,
    ) {
        let model = WindowNetwork { hidden, tempo };
        let genes = random_genes(&model, seed);
        let position = random_position(size, Rule::Freestyle, plies, seed);
        let fast = model.compile(&genes);
        let plain = PlainEvaluator::from_stones(model.matrices(&genes), &fast);
        let [fast, plain] = [
            from_scratch(&fast, &position, Side::First),
            from_scratch(&plain, &position, Side::First),
        ];
        // Each stone has four entries, and each is rounded for every group or pair in it.
        prop_assert!((fast - plain).abs() <= 1 + (plies * (hidden + 4)) as i32);
    }

    #[test]
    fn every_symmetry_scores_alike(plies in 1..40usize, seed: u64) {
        let position = random_position(15, Rule::Freestyle, plies, seed);
        let evaluator = USUAL.compile(&random_genes(&USUAL, seed));
        let turn = |cell: Cell| Cell::at(14 - cell.row(), cell.column());
        let mirror = |cell: Cell| Cell::at(cell.row(), cell.column());
        for map in [turn, mirror] {
            let stones: Vec<_> = position.stones().map(|(cell, side)| (map(cell), side)).collect();
            let image = Gomoku::default().with_stones(&stones, position.side_to_move()).unwrap();
            prop_assert_eq!(
                from_scratch(&evaluator, &position, Side::First),
                from_scratch(&evaluator, &image, Side::First)
            );
        }
    }

    #[test]
    fn extreme_genes_do_not_overflow(pattern in extreme_genes(), seed: u64) {
        let genes: Vec<f32> = pattern.into_iter().cycle().take(100).collect();
        let position = random_position(20, Rule::Freestyle, 300, seed);
        let model = WindowNetwork { hidden: 15, tempo: true };
        prop_assert!(from_scratch(&model.compile(&genes), &position, Side::First).abs() < SCORE_LIMIT);
    }
}
