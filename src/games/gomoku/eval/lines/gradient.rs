//! The loss of the `lines` network and its gradient, by backpropagation in floats.
//!
//! The loss of a position is the cross-entropy of its value, plus a small share of the cross-entropy
//! between the search's choice and the softmax of the candidate cells' ranks.

use super::{
    GeneLayout, LineNetwork, POOL_SCALE, VECTORS, cell_bias,
    features::{self, Features, MAX_CELLS},
    quantised::ValueHead,
};
use crate::{
    core::{
        eval::{
            Example, Gradient, GradientSums, Model, cross_entropy,
            kernel::{Aligned, add, add_scaled, array, dot, relu, softmax_loss, whole},
        },
        inlined, simd,
    },
    games::gomoku::rules::{Cell, Gomoku},
};

/// The weight of the ranking's loss beside the value's. The two share the channels, and the search's
/// choice is a noisy label, so a larger weight costs the value more than the ranking gains.
pub(super) const RANK_LOSS_WEIGHT: f32 = 0.04;

/// The share of the learning rate for the weights that read the channels. A pattern is rare and
/// needs large steps. These weights all read positive sums, so Adam moves them in step, and at the
/// full rate most hidden units fall silent for good within a few batches.
const HEAD_RATE_FACTOR: f32 = 0.2;

/// What a learning run multiplies the random pattern vectors by.
const INITIAL_PATTERN_SCALE: f32 = 0.2;
/// The same for the weights from the channels to an output. They start small, so that the first
/// games are not played on strong and wrong opinions.
const INITIAL_DIRECT_SCALE: f32 = 0.1;
/// The same for the weights from the hidden units to the value.
const INITIAL_OUTPUT_SCALE: f32 = 0.5;

impl Gradient<Gomoku> for LineNetwork {
    fn encode(&self, position: &Gomoku, best: Cell, features: &mut Vec<u16>) {
        features::encode(position, best, features);
    }

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        let gene_count = self.gene_count();
        let sums = sums.all();
        if genes.len() < gene_count || sums.len() < gene_count {
            return 0.0;
        }

        match self.channels {
            16 => learn_batch::<16, 16>(genes, examples, sums),
            32 => learn_batch::<32, 32>(genes, examples, sums),
            48 => learn_batch::<48, 32>(genes, examples, sums),
            _ => learn_batch::<64, 32>(genes, examples, sums),
        }
    }

    fn initialise(&self, genes: &mut [f32]) {
        let layout = self.layout();
        let scales = [
            (layout.pattern_vectors, INITIAL_PATTERN_SCALE),
            (layout.cell_biases, 0.0),
            (layout.rank_weights, INITIAL_DIRECT_SCALE),
            (layout.linear_weights, INITIAL_DIRECT_SCALE),
            (layout.hidden_weights, 2.0 / (self.channels as f32).sqrt()),
            (layout.hidden_biases, 0.0),
            (layout.output_weights, INITIAL_OUTPUT_SCALE),
            (layout.output_bias..layout.output_bias + 1, 0.0),
        ];
        for (range, scale) in scales {
            for gene in genes.get_mut(range).unwrap_or_default() {
                *gene *= scale;
            }
        }
    }

    fn rate_factor(&self, gene: usize) -> f32 {
        if gene < self.layout().cell_biases.end {
            1.0
        } else {
            HEAD_RATE_FACTOR
        }
    }

    fn constrain(&self, genes: &mut [f32]) {
        let biases = self.layout().cell_biases;
        for gene in genes.get_mut(biases).unwrap_or_default() {
            *gene = cell_bias(*gene);
        }
    }
}

/// Accumulates for `C` channels and `H` hidden units.
#[inline(never)]
fn learn_batch<const C: usize, const H: usize>(
    genes: &[f32],
    examples: &[Example<'_>],
    sums: &mut [f32],
) -> f32 {
    simd::dispatch_wide!({
        let mut batch = LinesBatch::<C, H>::new(genes);
        let mut loss = 0.0;
        for example in examples {
            if let Some(features) = Features::read(example.features) {
                loss += batch.learn(&features, example.target, sums);
            }
        }
        batch.finish(genes, sums);
        loss
    })
}

/// A vector's index, held in range with no branch. Only features of another network need that.
#[inline(always)]
pub(super) fn checked(index: u16) -> usize {
    usize::from(index).min(VECTORS - 1)
}

/// The weights, the gradients of all but the pattern vectors, and working memory for one position.
struct LinesBatch<'a, const C: usize, const H: usize> {
    vectors: &'a [[f32; C]],
    cell_biases: [f32; C],
    rank_weights: [f32; C],
    head: ValueHead<C, H>,

    cell_bias_gradient: [f32; C],
    rank_weight_gradient: [f32; C],
    head_gradient: ValueHead<C, H>,

    /// Each cell's channels after ReLU.
    activations: Aligned<[[f32; C]; MAX_CELLS]>,
    /// Each candidate's rank, and later the loss's derivative with respect to it.
    ranks: Aligned<[f32; MAX_CELLS]>,
}

impl<'a, const C: usize, const H: usize> LinesBatch<'a, C, H> {
    #[inline(always)]
    fn new(genes: &'a [f32]) -> Self {
        let layout = GeneLayout::new(C, H);
        Self {
            vectors: genes[layout.pattern_vectors].as_chunks().0,
            cell_biases: array(&genes[layout.cell_biases]).map(cell_bias),
            rank_weights: array(&genes[layout.rank_weights]),
            head: ValueHead::from_genes(genes),
            cell_bias_gradient: [0.0; C],
            rank_weight_gradient: [0.0; C],
            head_gradient: ValueHead::ZERO,
            activations: Aligned([[0.0; C]; MAX_CELLS]),
            ranks: Aligned([0.0; MAX_CELLS]),
        }
    }

    /// Adds one position's gradient and returns its loss.
    #[inline(always)]
    fn learn(&mut self, features: &Features<'_>, target: f32, sums: &mut [f32]) -> f32 {
        let mut pooled = self.forward_cells(features);
        for sum in &mut pooled {
            *sum *= POOL_SCALE;
        }
        let hidden = self.head.hidden(&pooled);
        let (value_loss, error) = cross_entropy(self.head.output(&pooled, &hidden), target);
        let rank_loss = self.rank_loss(features);

        let mut pool_errors = self
            .head
            .backward(&pooled, &hidden, error, &mut self.head_gradient);
        for error in &mut pool_errors {
            *error *= POOL_SCALE;
        }
        let vector_sums = &mut sums[GeneLayout::new(C, H).pattern_vectors];
        self.backward_cells(features, &pool_errors, vector_sums.as_chunks_mut().0);

        value_loss + RANK_LOSS_WEIGHT * rank_loss
    }

    /// Computes every cell's activations and returns their sum.
    #[inline(always)]
    fn forward_cells(&mut self, features: &Features<'_>) -> [f32; C] {
        let vectors = &self.vectors[..VECTORS];
        let biases = self.cell_biases;
        let mut pooled = [0.0; C];
        let mut first = 0;
        for group in &features.groups {
            let mut rest = group.indices;
            for activations in &mut self.activations.0[first..][..group.cell_count] {
                let indices;
                (indices, rest) = rest.split_at(group.vectors_per_cell);
                let mut sums = biases;
                for &index in indices {
                    add(&mut sums, &vectors[checked(index)]);
                }
                for sum in &mut sums {
                    *sum = relu(*sum);
                }
                add(&mut pooled, &sums);
                *activations = sums;
            }
            first += group.cell_count;
        }
        whole(pooled)
    }

    /// Returns the ranking's cross-entropy, and leaves its weighted derivative in `ranks`.
    #[inline(always)]
    fn rank_loss(&mut self, features: &Features<'_>) -> f32 {
        let count = features.candidate_count;
        let ranks = &mut self.ranks.0;
        for (rank, activations) in inlined::zip(ranks[..count].iter_mut(), &self.activations.0) {
            *rank = dot(activations, &self.rank_weights);
        }
        softmax_loss(ranks, count, features.chosen, RANK_LOSS_WEIGHT)
    }

    /// Carries the errors of the pool and of the ranks back through each cell to its vectors.
    #[inline(always)]
    fn backward_cells(
        &mut self,
        features: &Features<'_>,
        pool_errors: &[f32; C],
        vector_sums: &mut [[f32; C]],
    ) {
        let mut rank_weight_gradient = self.rank_weight_gradient;
        let rank_errors = &self.ranks.0[..features.candidate_count];
        for (&error, activations) in inlined::zip(rank_errors.iter(), &self.activations.0) {
            add_scaled(&mut rank_weight_gradient, error, activations);
        }
        self.rank_weight_gradient = rank_weight_gradient;

        let vector_sums = &mut vector_sums[..VECTORS];
        let rank_weights = self.rank_weights;
        let mut bias_gradient = self.cell_bias_gradient;
        let mut next = 0;
        for group in &features.groups {
            let mut rest = group.indices;
            for activations in &self.activations.0[next..][..group.cell_count] {
                let mut errors = *pool_errors;
                if let Some(&rank_error) = rank_errors.get(next) {
                    add_scaled(&mut errors, rank_error, &rank_weights);
                }
                for (error, &activation) in inlined::zip(errors.iter_mut(), activations) {
                    *error = if activation > 0.0 { *error } else { 0.0 };
                }
                next += 1;

                add(&mut bias_gradient, &errors);
                let indices;
                (indices, rest) = rest.split_at(group.vectors_per_cell);
                for &index in indices {
                    add(&mut vector_sums[checked(index)], &errors);
                }
            }
        }
        self.cell_bias_gradient = bias_gradient;
    }

    /// Adds the gradients that were kept here to `sums`.
    #[inline(always)]
    fn finish(&self, genes: &[f32], sums: &mut [f32]) {
        let layout = GeneLayout::new(C, H);
        for (gene, gradient) in layout.cell_biases.zip(self.cell_bias_gradient) {
            // A positive gene acts as zero, so a small change to it does nothing.
            if genes[gene] <= 0.0 {
                sums[gene] += gradient;
            }
        }
        for (gene, gradient) in layout.rank_weights.zip(self.rank_weight_gradient) {
            sums[gene] += gradient;
        }
        let mut head_sums = sums[layout.linear_weights.start..].iter_mut();
        for tensor in self.head_gradient.tensors() {
            for (gradient, sum) in tensor.iter().zip(&mut head_sums) {
                *sum += gradient;
            }
        }
    }
}
