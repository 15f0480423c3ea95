//! The `planes` network: two dense layers over the pieces and the steps that they have.
//!
//! Draughts is mostly a fight for safe moves, which a sum of local patterns cannot count.
//!
//! 1. The inputs are *planes*, each a set of squares. `inputs` lists them.
//! 2. The first layer adds up a row of weights for each input that is set, and holds each sum
//!    between 0 and 1. The first half of the sums is then multiplied by the second, so that a
//!    *product* can say "this and that".
//! 3. The products feed a layer of ReLU units. The log-odds that the side to move wins is a weighted
//!    sum of the products and of those units, whose weights depend on the number of pieces.
//! 4. Each kind of step has a row of weights for the products, which gives its rank. So ranking all
//!    the moves costs less than scoring one of them.
//!
//! `large-planes` has all these weights once for each *bucket* of positions, which the material
//! chooses. A position reads only its own bucket, so it costs hardly more to score.

mod evaluator;
mod gradient;
mod inputs;
#[cfg(test)]
mod tests;

use super::DARK_SQUARES;
use crate::{
    core::{
        eval::{
            Gradient, Model, NetworkLayout, Tensors,
            figure::Drawing,
            kernel::{add, array, clamp_magnitude},
            sanitize_genes, tensor,
            tuples::{Pieces, TupleBoard, figures::draw_pieces},
            vector,
        },
        game::Diagram,
    },
    games::draughts::rules::Draughts,
};
use evaluator::{ONE, PlaneEvaluator};
use inputs::{BUCKETS, PLANES, STEP_KINDS};
use ndarray::{ArrayD, Axis};

pub(crate) const KIND: &str = "planes";

const INPUTS: usize = PLANES * DARK_SQUARES;
/// The width of the first layer.
const SUMS: usize = 512;
const PRODUCTS: usize = SUMS / 2;
/// The width of the second layer.
const UNITS: usize = 16;
/// A stage is the number of pieces captured.
const STAGES: usize = Draughts::STAGES;

// Where each tensor begins among the genes of a bucket. The inputs' weights come first.
const INPUT_BIASES: usize = INPUTS * SUMS;
const UNIT_WEIGHTS: usize = INPUT_BIASES + SUMS;
const LINEAR_WEIGHTS: usize = UNIT_WEIGHTS + UNITS * PRODUCTS;
const RANK_WEIGHTS: usize = LINEAR_WEIGHTS + PRODUCTS;
const UNIT_BIASES: usize = RANK_WEIGHTS + STEP_KINDS * PRODUCTS;
const OUTPUT_WEIGHTS: usize = UNIT_BIASES + UNITS;
const STAGE_WEIGHTS: usize = OUTPUT_WEIGHTS + UNITS;
const STAGE_BIASES: usize = STAGE_WEIGHTS + STAGES * UNITS;
const GENES: usize = STAGE_BIASES + STAGES;

/// No weight is larger, so that in play a dot product with the products fits in 32 bits.
const WEIGHT_LIMIT: f32 = 1.99;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlaneNetwork {
    buckets: usize,
}

impl PlaneNetwork {
    /// `planes`.
    pub(crate) const SMALL: Self = Self { buckets: 1 };
    /// `large-planes`.
    pub(crate) const LARGE: Self = Self { buckets: BUCKETS };

    /// The genes as play reads them: all there, and within their limit.
    fn playable(self, genes: &[f32]) -> Vec<f32> {
        let mut genes = sanitize_genes(genes, self.gene_count());
        constrain(&mut genes);
        genes
    }
}

fn constrain(genes: &mut [f32]) {
    for gene in genes {
        *gene = clamp_magnitude(*gene, WEIGHT_LIMIT);
    }
}

/// The rows of `N` genes from `start` on.
#[inline(always)]
fn rows<const N: usize>(genes: &[f32], start: usize) -> &[[f32; N]] {
    genes[start..].as_chunks().0
}

/// The units' weights in the output: those that all stages share, plus this stage's own.
#[inline(always)]
fn output_weights(genes: &[f32], stage: usize) -> [f32; UNITS] {
    let mut weights = array(&genes[OUTPUT_WEIGHTS..]);
    add(&mut weights, &rows(genes, STAGE_WEIGHTS)[stage]);
    weights
}

impl Model<Draughts> for PlaneNetwork {
    type Evaluator = PlaneEvaluator;

    fn gene_count(&self) -> usize {
        self.buckets * GENES
    }

    fn compile(&self, genes: &[f32]) -> PlaneEvaluator {
        PlaneEvaluator::new(&self.playable(genes))
    }

    fn evaluator_bytes(&self) -> usize {
        self.gene_count() * size_of::<i16>()
    }

    fn genes_per_neuron(&self) -> usize {
        PRODUCTS
    }

    fn gradient(&self) -> Option<Box<dyn Gradient<Draughts>>> {
        Some(Box::new(*self))
    }
}

impl NetworkLayout for PlaneNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![INPUTS, SUMS, UNITS, 1]
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        let genes = self.playable(genes);
        let buckets = Vec::from_iter(genes.chunks(GENES).map(tensors_of_bucket));
        let mut tensors = buckets[0].clone();
        if self.buckets > 1 {
            for (place, (_, tensor)) in tensors.iter_mut().enumerate() {
                let parts = Vec::from_iter(buckets.iter().map(|bucket| bucket[place].1.view()));
                // The parts have one shape, so this cannot fail.
                *tensor =
                    ndarray::stack(Axis(0), &parts).unwrap_or_else(|_| ArrayD::zeros(vec![0]));
            }
        }
        tensors
    }

    /// Every bucket begins as a copy of the small network.
    fn genes_from(&self, kind: &str, genes: &[f32]) -> Option<Vec<f32>> {
        (kind == KIND).then(|| genes.repeat(self.buckets))
    }

    fn figures(&self, genes: &[f32], board: &Diagram) -> Option<Drawing> {
        let evaluator = self.compile(genes);
        let worth = |pieces: Pieces, _stage| evaluator.clone().score_of(pieces, 0);
        Some(draw_pieces::<Draughts>(board, true, &worth, ONE.into()))
    }
}

fn tensors_of_bucket(genes: &[f32]) -> Tensors {
    let between = |start: usize, end: usize| vector(&genes[start..end]);
    let matrix = |start: usize, count: usize| {
        tensor([count, PRODUCTS], &|[row, product]| {
            genes[start + row * PRODUCTS + product]
        })
    };
    let inputs = tensor([PLANES, DARK_SQUARES, SUMS], &|[plane, square, sum]| {
        genes[(plane * DARK_SQUARES + square) * SUMS + sum]
    });
    let outputs = tensor([STAGES, UNITS], &|[stage, unit]| {
        output_weights(genes, stage)[unit]
    });
    vec![
        ("input_weights", inputs),
        ("input_biases", between(INPUT_BIASES, UNIT_WEIGHTS)),
        ("unit_weights", matrix(UNIT_WEIGHTS, UNITS)),
        ("linear_weights", between(LINEAR_WEIGHTS, RANK_WEIGHTS)),
        ("rank_weights", matrix(RANK_WEIGHTS, STEP_KINDS)),
        ("unit_biases", between(UNIT_BIASES, OUTPUT_WEIGHTS)),
        ("output_weights", outputs),
        ("output_biases", between(STAGE_BIASES, GENES)),
    ]
}
