use super::{CALIBRATION_GENES, FreeWindowNetwork, StoneNetwork};
use crate::{
    core::{
        eval::{
            Example, Model, NetworkLayout, cross_entropy,
            properties::{
                check_against_finite_differences, features_of, from_scratch, loss_of, output_of,
            },
        },
        game::{moves_of, properties::config},
    },
    games::gomoku::{
        eval::tests::{
            check_incremental, check_sharing, image_of, random_genes, random_values,
            stones_by_definition,
        },
        rules::{Rule, naive::random_position},
    },
};
use proptest::prelude::*;

/// Symmetries, as `image_of` numbers them.
const TRANSPOSITION: u8 = 4;
const QUARTER_TURN: u8 = 6;

fn network(hidden: usize) -> FreeWindowNetwork {
    FreeWindowNetwork::new(StoneNetwork::window(hidden, true)).unwrap()
}

/// Random shared genes, with offsets of the size that learning gives.
fn freed_genes(model: FreeWindowNetwork, seed: u64) -> Vec<f32> {
    let mut genes = random_genes(&model, seed);
    for gene in &mut genes[model.shared_genes()..] {
        *gene *= 0.1;
    }
    genes
}

#[test]
fn every_weight_of_225_10_1_has_an_offset() {
    let model = network(10);
    let offsets = model.gene_count() - model.shared_genes() - CALIBRATION_GENES;
    assert_eq!(offsets, 2271);

    let weights = |genes: &[f32]| -> Vec<f32> {
        let tensors = model.tensors(genes).into_iter().take(4);
        tensors.flat_map(|(_, tensor)| tensor).collect()
    };
    let mut genes = vec![0.0; model.gene_count()];
    let before = weights(&genes);
    genes[model.shared_genes()..][..offsets].fill(1.0);
    let after = weights(&genes);
    assert_eq!(after.len(), offsets);
    assert!(before.iter().zip(&after).all(|(old, new)| old != new));
}

#[test]
fn too_many_units_are_refused() {
    let error = FreeWindowNetwork::new(StoneNetwork::window(17, true)).unwrap_err();
    assert_eq!(error.place(), Some("network.hidden"));
}

/// The parts are checked apart, since the large slopes of one would hide errors in another.
#[test]
fn the_gradient_agrees_with_finite_differences() {
    let model = network(10);
    let genes = freed_genes(model, 3);
    let positions = [(9, 5), (15, 6)]
        .map(|(size, plies)| random_position(size, Rule::Freestyle, plies, 1))
        .map(|position| features_of(&model, &position, moves_of(&position)[0]));
    let examples = [
        Example::new(&positions[0], 0.9),
        Example::new(&positions[1], 0.2),
    ];

    let calibration = model.gene_count() - CALIBRATION_GENES;
    let first = model.shared_genes();
    for range in [
        first..first + 227,
        calibration - 228..calibration,
        calibration..calibration + 1,
        calibration + 1..model.gene_count(),
    ] {
        check_against_finite_differences(&model, &genes, range, &examples);
    }
}

#[test]
fn learning_sees_the_value_that_play_does() {
    let model = network(10);
    let genes = freed_genes(model, 5);
    let position = random_position(15, Rule::Freestyle, 9, 2);
    let features = features_of(&model, &position, moves_of(&position)[0]);
    let loss = loss_of(&model, &genes, &features, 0.3);

    let played = output_of(&model.compile(&genes), &position) as f32;
    assert!((loss - cross_entropy(played, 0.3).0).abs() < 0.01);
}

#[test]
fn each_stage_keeps_the_last_and_the_final_one_frees_every_weight() {
    // The shared genes and the calibration have no offsets.
    check_sharing(network(10), 24 + 3);
}

#[test]
fn only_the_final_stage_tells_a_board_from_its_images() {
    let position = random_position(15, Rule::Freestyle, 20, 1);
    for (hidden, symmetry) in [(8, QUARTER_TURN), (10, TRANSPOSITION), (13, QUARTER_TURN)] {
        let image = image_of(&position, symmetry);
        let sharing = network(hidden).sharing().unwrap();
        let gap_after = |stages: usize| {
            let genotype = random_values(sharing.added_genes[..stages].iter().sum(), 1);
            let evaluator = network(hidden).compile(&(sharing.expand)(&genotype));
            let score = |position| from_scratch(&evaluator, position);
            score(&position).abs_diff(score(&image))
        };
        // The walls' weights are summed in another order, so the last digits may differ.
        assert!(gap_after(2) * 100 < gap_after(3), "{hidden}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..config() })]

    #[test]
    fn incremental_equals_from_scratch(size in 5..=20u8, seed: u64) {
        let model = network(10);
        let position = random_position(size, Rule::Freestyle, 6, seed);
        check_incremental(&model.compile(&freed_genes(model, seed)), position, seed);
    }

    #[test]
    fn the_tables_equal_the_forward_pass(
        size in 5..=20u8,
        hidden in 8..=16usize,
        plies in 0..60usize,
        seed: u64,
    ) {
        let model = network(hidden);
        let genes = freed_genes(model, seed);
        let position = random_position(size, Rule::Freestyle, plies, seed);
        let fast = output_of(&model.compile(&genes), &position);
        let plain = stones_by_definition(&model.weights(&genes).matrices, &position);
        prop_assert!((fast - plain).abs() < 0.02, "{fast} is not {plain}");
    }

    #[test]
    fn without_offsets_both_paths_agree(size in 5..=20u8, plies in 0..60usize, seed: u64) {
        let model = network(10);
        let mut genes = random_genes(&model, seed);
        genes[model.shared_genes()..].fill(0.0);
        let position = random_position(size, Rule::Freestyle, plies, seed);
        let shared = output_of(&model.window.compile(&genes), &position);
        let free = output_of(&model.compile(&genes), &position);
        prop_assert!((shared - free).abs() < 0.005, "{shared} is not {free}");
    }
}
