//! What must hold of the networks of every game, and the helpers of their tests.

use super::{Evaluator, Example, Gradient, GradientSums, Model, Score};
use crate::core::{
    game::{Game, properties::random_line},
    random::mix,
};
use std::ops::Range;

/// Genes between -1 and 1, the same on every call.
pub(crate) fn random_genes(count: usize) -> Vec<f32> {
    (0..count as u64)
        .map(|index| (mix(index) % 2001) as f32 / 1000.0 - 1.0)
        .collect()
}

/// Small multiples of 1/64. They and their means over 2 or 4 phases lose nothing in an evaluator's
/// rounding.
pub(crate) fn exact_genes(count: usize) -> Vec<f32> {
    let genes = random_genes(count).into_iter();
    genes.map(|gene| (gene * 2.0).round() / 64.0).collect()
}

pub(crate) fn with_random_genes<G: Game, M: Model<G>>(model: M) -> M::Evaluator {
    model.compile(&random_genes(model.gene_count()))
}

/// The score of a position, with nothing carried over from earlier moves.
pub(crate) fn from_scratch<G: Game>(evaluator: &impl Evaluator<G>, position: &G) -> Score {
    let mut evaluator = evaluator.clone();
    evaluator.reset(position, position.side_to_move());
    evaluator.score(position)
}

/// The same score as the network's output.
pub(crate) fn output_of<G: Game>(evaluator: &impl Evaluator<G>, position: &G) -> f64 {
    f64::from(from_scratch(evaluator, position)) / evaluator.unit()
}

/// The position after each move of a random game.
pub(crate) fn positions<G: Game + Default>(seed: u64) -> impl Iterator<Item = G> {
    let mut position = G::default();
    random_line::<G>(seed).0.into_iter().map(move |mv| {
        position.play_unchecked(mv);
        position.clone()
    })
}

/// Checks along some random games that each position scores as all of its `images` do.
pub(crate) fn check_images<G: Game + Default>(
    evaluator: impl Evaluator<G>,
    games: u64,
    images: fn(&G) -> Vec<G>,
) {
    for position in (1..=games).flat_map(positions) {
        let score = from_scratch(&evaluator, &position);
        for image in images(&position) {
            assert_eq!(from_scratch(&evaluator, &image), score);
        }
    }
}

pub(crate) fn features_of<G: Game>(
    gradient: &dyn Gradient<G>,
    position: &G,
    best: G::Move,
) -> Vec<u16> {
    let mut features = Vec::new();
    gradient.encode(position, best, &mut features);
    features
}

/// The loss of one example.
pub(crate) fn loss_of<G: Game>(
    gradient: &dyn Gradient<G>,
    genes: &[f32],
    features: &[u16],
    target: f32,
) -> f32 {
    let sums = &mut GradientSums::new(genes.len());
    gradient.accumulate(genes, &[Example::new(features, target)], sums)
}

/// [`check_gradient_at`] some [`exact_genes`].
pub(crate) fn check_gradient<G: Game + Default>(model: &impl Model<G>) {
    check_gradient_at(model, &exact_genes(model.gene_count()));
}

/// Checks along a random game that the gradient's loss is that of the evaluator's score, and that
/// its derivatives match finite differences.
pub(crate) fn check_gradient_at<G: Game + Default>(model: &impl Model<G>, genes: &[f32]) {
    let evaluator = model.compile(genes);
    let gradient = model.gradient().unwrap();

    let mut encoded = Vec::new();
    let mut position = G::default();
    for mv in random_line::<G>(7).0 {
        let features = features_of(&*gradient, &position, mv);

        // The losses for a certain loss and a certain win differ by exactly the output.
        let loss = |target| loss_of(&*gradient, genes, &features, target);
        let output = loss(0.0) - loss(1.0);
        let score = output_of(&evaluator, &position);
        let played = if position.is_quiet() { score } else { 0.0 };
        assert!(
            (f64::from(output) - played).abs() < 0.01,
            "{output} is not {played}"
        );

        encoded.push(features);
        position.play_unchecked(mv);
    }

    let examples: Vec<Example<'_>> = encoded
        .iter()
        .step_by(encoded.len().div_ceil(8))
        .map(|features| Example::new(features, 0.8))
        .collect();
    check_against_finite_differences(&*gradient, genes, 0..genes.len(), &examples);
}

/// Asserts that a gradient agrees with finite differences, within a range of the genes: on up to
/// 200 that it says matter, and on as many others.
pub(crate) fn check_against_finite_differences<G: Game>(
    gradient: &dyn Gradient<G>,
    genes: &[f32],
    range: Range<usize>,
    examples: &[Example<'_>],
) {
    const STEP: f32 = 0.004;
    const SAMPLE: usize = 200;
    let loss =
        |genes: &[f32]| gradient.accumulate(genes, examples, &mut GradientSums::new(genes.len()));
    let mut sums = GradientSums::new(genes.len());
    gradient.accumulate(genes, examples, &mut sums);

    let (used, unused): (Vec<usize>, Vec<usize>) =
        range.partition(|&gene| sums.values()[gene] != 0.0);
    assert!(!used.is_empty(), "the gradient is zero");
    let sample = |genes: Vec<usize>| {
        let stride = genes.len().div_ceil(SAMPLE).max(1);
        genes.into_iter().step_by(stride)
    };

    // A step across the kink of a ReLU spoils one difference, so the errors are judged together.
    let mut squared_error = 0.0;
    let mut squared_length = 0.0;
    let mut moved = genes.to_vec();
    for gene in sample(used).chain(sample(unused)) {
        moved[gene] = genes[gene] + STEP;
        let above = loss(&moved);
        moved[gene] = genes[gene] - STEP;
        let below = loss(&moved);
        moved[gene] = genes[gene];
        let difference = (above - below) / (2.0 * STEP);
        squared_error += (difference - sums.values()[gene]).powi(2);
        squared_length += difference.powi(2);
    }
    let relative_error = (squared_error / squared_length).sqrt();
    assert!(
        relative_error < 0.02,
        "the gradient is off by {relative_error}"
    );
}
