use super::{
    FreeWindowNetwork,
    evaluator::FreeEvaluator,
    features,
    weights::{CALIBRATION_GENES, FreeWeights},
};
use crate::{
    core::{
        eval::{
            Evaluator, Example, Gradient, GradientSums, Model, NetworkLayout, SCORE_LIMIT,
            cross_entropy, gradient::check_against_finite_differences,
        },
        game::{Side, properties::config},
    },
    games::gomoku::{
        eval::{
            PlainEvaluator, WindowNetwork,
            tests::{check_incremental, extreme_genes, from_scratch, random_genes},
        },
        rules::{Cell, Gomoku, Rule, naive::random_position},
    },
};
use proptest::prelude::*;
use std::ops::Range;

fn network(hidden: usize) -> FreeWindowNetwork {
    let tempo = true;
    FreeWindowNetwork::new(WindowNetwork { hidden, tempo }).unwrap()
}

/// Random shared genes, with offsets of the size that learning gives.
fn freed_genes(model: FreeWindowNetwork, seed: u64) -> Vec<f32> {
    let mut genes = random_genes(&model, seed);
    for gene in &mut genes[model.shared_genes()..] {
        *gene *= 0.1;
    }
    genes
}

fn output(evaluator: &impl Evaluator<Gomoku>, position: &Gomoku) -> f64 {
    f64::from(from_scratch(evaluator, position, Side::First)) / evaluator.unit()
}

/// The definition: a forward pass for each stone.
fn plain_output(weights: &FreeWeights, position: &Gomoku) -> f64 {
    let plain = PlainEvaluator::from_stones(weights.matrices.clone(), &FreeEvaluator::new(weights));
    output(&plain, position)
}

fn features_of(position: &Gomoku) -> Vec<u16> {
    let mut encoded = Vec::new();
    features::encode(position, &mut encoded);
    encoded
}

/// The loss as a function of some of the genes, with the others held still.
struct Part {
    model: FreeWindowNetwork,
    genes: Vec<f32>,
    range: Range<usize>,
}

impl Gradient<Gomoku> for Part {
    fn encode(&self, position: &Gomoku, best: Cell, features: &mut Vec<u16>) {
        self.model.encode(position, best, features);
    }

    fn accumulate(&self, part: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        let mut genes = self.genes.clone();
        genes[self.range.clone()].copy_from_slice(part);
        let mut all_sums = GradientSums::new(genes.len());
        let loss = self.model.accumulate(&genes, examples, &mut all_sums);
        sums.all()
            .copy_from_slice(&all_sums.values()[self.range.clone()]);
        loss
    }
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
    let window = WindowNetwork {
        hidden: 17,
        tempo: true,
    };
    let error = FreeWindowNetwork::new(window).unwrap_err();
    assert_eq!(error.place(), Some("network.hidden"));
}

/// The parts are checked apart, since the large slopes of one would hide errors in another.
#[test]
fn the_gradient_agrees_with_finite_differences() {
    let model = network(10);
    let genes = freed_genes(model, 3);
    let positions = [(9, 5), (15, 6)]
        .map(|(size, plies)| features_of(&random_position(size, Rule::Freestyle, plies, 1)));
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
        let part = Part {
            model,
            genes: genes.clone(),
            range: range.clone(),
        };
        check_against_finite_differences(&part, &genes[range], &examples);
    }
}

#[test]
fn learning_sees_the_value_that_play_does() {
    let model = network(10);
    let genes = freed_genes(model, 5);
    let position = random_position(15, Rule::Freestyle, 9, 2);
    let features = features_of(&position);
    let examples = [Example::new(&features, 0.3)];
    let loss = model.accumulate(&genes, &examples, &mut GradientSums::new(genes.len()));

    let played = output(&model.compile(&genes), &position) as f32;
    assert!((loss - cross_entropy(played, 0.3).0).abs() < 0.01);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..config() })]

    #[test]
    fn incremental_equals_from_scratch(size in 5..=20u8, seed: u64) {
        let model = network(10);
        check_incremental(&model.compile(&freed_genes(model, seed)), size, seed);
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
        let fast = output(&model.compile(&genes), &position);
        let plain = plain_output(&model.weights(&genes), &position);
        prop_assert!((fast - plain).abs() < 0.02, "{fast} is not {plain}");
    }

    #[test]
    fn without_offsets_both_paths_agree(size in 5..=20u8, plies in 0..60usize, seed: u64) {
        let model = network(10);
        let mut genes = random_genes(&model, seed);
        genes[model.shared_genes()..].fill(0.0);
        let position = random_position(size, Rule::Freestyle, plies, seed);
        let shared = output(&model.compile(&genes), &position);
        let free = output(&FreeEvaluator::new(&model.weights(&genes)), &position);
        prop_assert!((shared - free).abs() < 0.005, "{shared} is not {free}");
    }

    #[test]
    fn extreme_genes_do_not_overflow(pattern in extreme_genes(), seed: u64) {
        let genes: Vec<f32> = pattern.into_iter().cycle().take(4000).collect();
        let position = random_position(20, Rule::Freestyle, 300, seed);
        let score = from_scratch(&network(16).compile(&genes), &position, Side::First);
        prop_assert!(score.abs() < SCORE_LIMIT);
    }
}
