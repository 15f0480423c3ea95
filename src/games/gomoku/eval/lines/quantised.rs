//! The weights as play uses them, and the value head, which learning uses too.
//!
//! The cells' channels are integers, so updating them move by move is exact in any order. Each
//! channel has a scale of its own, taken from its largest weight, so no genes can overflow it. The
//! small value head stays in floats: it starts afresh from exact integers for every score.

use super::{
    GeneLayout, POOL_SCALE, cell_bias,
    pattern::{PAIR_SLOTS, PATTERNS, Patterns},
    vector_index,
};
use crate::{
    core::{
        eval::{
            SCORE_LIMIT, Score,
            kernel::{Aligned, ROUNDER, add, add_scaled, array, dot, layer, rectified, whole},
        },
        inlined,
    },
    games::gomoku::rules::{Cell, Gomoku},
};

/// The score that stands for a log-odds of 1.
pub(super) const UNIT: f32 = 16_384.0;

/// The largest size of a pair's weight or a bias. A stone then changes a cell by at most twice
/// this, and the changes to eight cells add up within an `i16`.
const WEIGHT_LIMIT: i16 = 2047;

/// The largest size of a rank weight. An activation is below 2^13 and there are at most 2^6
/// channels, so a rank fits in an `i32`.
const RANK_WEIGHT_LIMIT: f32 = 4095.0;

/// Weights that are all smaller than this get the scale of this, which avoids dividing by zero.
const SMALLEST_RANGE: f32 = 1e-9;

/// The number of binary places in `rank_factor`.
const RANK_FACTOR_BITS: u32 = 32;

/// A quarter, which keeps every rank within the score limit. Only weights far beyond those that
/// learning gives would need more, and their ranks still come in the right order.
const RANK_FACTOR_LIMIT: i64 = 1 << (RANK_FACTOR_BITS - 2);

pub(super) struct Quantised<const C: usize, const H: usize> {
    pub patterns: &'static Patterns,
    /// For each pair of patterns, the mover's vector plus the waiting side's.
    pub pair_vectors: Box<Aligned<[[i16; C]; PAIR_SLOTS]>>,
    pub cell_biases: [i16; C],
    pub rank_weights: [i16; C],
    /// Turns a dot product with `rank_weights` into a score.
    pub rank_factor: i64,
    /// It takes the pooled integers as they are.
    pub head: ValueHead<C, H>,
}

impl<const C: usize, const H: usize> Quantised<C, H> {
    /// Rounds a whole genome of finite genes.
    #[inline(always)]
    pub(super) fn new(genes: &[f32]) -> Self {
        let patterns = &*PATTERNS;
        let layout = GeneLayout::new(C, H);
        let biases = array::<C>(&genes[layout.cell_biases]).map(cell_bias);
        let vectors = genes[layout.pattern_vectors].as_chunks().0;

        let mut ranges = [SMALLEST_RANGE; C];
        widen(&mut ranges, &biases);
        for &pair in &patterns.pairs {
            widen(&mut ranges, &pair_vector(vectors, pair));
        }
        let scales = ranges.map(|range| f32::from(WEIGHT_LIMIT) / range);
        let mut pair_vectors = Box::new(Aligned([[0; C]; PAIR_SLOTS]));
        for (rounded, &pair) in pair_vectors.0.iter_mut().zip(&patterns.pairs) {
            *rounded = round(&pair_vector(vectors, pair), &scales);
        }

        // The weights that read a channel undo its scale.
        let mut head = ValueHead::<C, H>::from_genes(genes);
        let mut rank_weights = array::<C>(&genes[layout.rank_weights]);
        let mut rank_range = SMALLEST_RANGE;
        for channel in 0..C {
            let factor = POOL_SCALE / scales[channel];
            head.linear_weights[channel] *= factor;
            for weight in &mut head.hidden_weights[channel] {
                *weight *= factor;
            }
            rank_weights[channel] /= scales[channel];
            rank_range = rank_range.max(rank_weights[channel].abs());
        }
        let rank_scale = RANK_WEIGHT_LIMIT / rank_range;
        let rank_factor = UNIT / rank_scale * (1u64 << RANK_FACTOR_BITS) as f32;

        Self {
            patterns,
            pair_vectors,
            cell_biases: round(&biases, &scales),
            rank_weights: round(&rank_weights, &[rank_scale; C]),
            rank_factor: (rank_factor as i64).min(RANK_FACTOR_LIMIT),
            head,
        }
    }

    /// An empty cell's sums before ReLU, with each side to move.
    #[inline(always)]
    pub(super) fn sums_at(&self, position: &Gomoku, cell: Cell) -> [[i16; C]; 2] {
        let mut sums = [self.cell_biases; 2];
        add_vectors(
            self.patterns,
            &self.pair_vectors.0,
            position,
            cell,
            &mut sums,
        );
        sums
    }

    /// The score for the sum of all cells' activations.
    #[inline(always)]
    pub(super) fn score(&self, pooled: &[i32; C]) -> Score {
        let mut inputs = [0.0; C];
        for channel in 0..C {
            inputs[channel] = pooled[channel] as f32;
        }
        let inputs = whole(inputs);
        to_score(self.head.output(&inputs, &self.head.hidden(&inputs)))
    }

    /// Ranks cells by their sums.
    #[inline(always)]
    pub(super) fn rank<'a>(&self, cells: impl Iterator<Item = &'a [i16; C]>, ranks: &mut [Score]) {
        // Copies stay in registers, as no write to a rank can change them.
        let weights = self.rank_weights;
        let factor = self.rank_factor;
        for (sums, rank) in inlined::zip(cells, ranks) {
            let mut product = 0;
            for (&sum, &weight) in inlined::zip(sums, &weights) {
                product += i32::from(sum.max(0)) * i32::from(weight);
            }
            *rank = ((i64::from(product) * factor) >> RANK_FACTOR_BITS) as Score;
        }
    }
}

#[inline(always)]
pub(super) fn to_score(log_odds: f32) -> Score {
    ((log_odds * UNIT) as Score).clamp(-SCORE_LIMIT, SCORE_LIMIT)
}

/// Adds an empty cell's pattern vectors to its sums, with each side to move.
#[inline(always)]
pub(super) fn add_vectors<const C: usize>(
    patterns: &Patterns,
    pair_vectors: &[[i16; C]; PAIR_SLOTS],
    position: &Gomoku,
    cell: Cell,
    sums: &mut [[i16; C]; 2],
) {
    for (line, place) in cell.crossings() {
        let pair = patterns.pair_at(position.line(line), place);
        for (view, sums) in sums.iter_mut().enumerate() {
            for (sum, weight) in inlined::zip(sums.iter_mut(), &pair_vectors[pair ^ view]) {
                *sum += weight;
            }
        }
    }
}

/// The sum of the two vectors of a pair of patterns.
#[inline(always)]
pub(super) fn pair_vector<const C: usize>(vectors: &[[f32; C]], pair: [u16; 2]) -> [f32; C] {
    let mut sum = [0.0; C];
    for (role, pattern) in pair.into_iter().enumerate() {
        if let Some(index) = vector_index(pattern, role) {
            add(&mut sum, &vectors[index]);
        }
    }
    sum
}

/// Raises each range to the size of its channel's value.
#[inline(always)]
fn widen<const C: usize>(ranges: &mut [f32; C], values: &[f32; C]) {
    for (range, value) in inlined::zip(ranges.iter_mut(), values) {
        let size = value.abs();
        *range = if size > *range { size } else { *range };
    }
}

/// Scales each value and rounds it to the nearest integer, which must fit.
#[inline(always)]
fn round<const C: usize>(values: &[f32; C], scales: &[f32; C]) -> [i16; C] {
    let mut rounded = [0; C];
    for channel in 0..C {
        rounded[channel] = (values[channel] * scales[channel] + ROUNDER).to_bits() as i16;
    }
    rounded
}

/// From the pooled cells to the log-odds of winning:
/// `linear_weights · x + output_weights · relu(x × hidden_weights + hidden_biases) + output_bias`,
/// for `C` channels and `H` hidden units. It also serves to hold a gradient of these weights.
#[repr(C, align(64))]
pub(super) struct ValueHead<const C: usize, const H: usize> {
    linear_weights: [f32; C],
    hidden_weights: [[f32; H]; C],
    hidden_biases: [f32; H],
    output_weights: [f32; H],
    output_bias: f32,
}

impl<const C: usize, const H: usize> ValueHead<C, H> {
    pub(super) const ZERO: Self = Self {
        linear_weights: [0.0; C],
        hidden_weights: [[0.0; H]; C],
        hidden_biases: [0.0; H],
        output_weights: [0.0; H],
        output_bias: 0.0,
    };

    /// Reads the head from a whole genome.
    #[inline(always)]
    pub(super) fn from_genes(genes: &[f32]) -> Self {
        let layout = GeneLayout::new(C, H);
        let mut hidden_weights = [[0.0; H]; C];
        hidden_weights
            .as_flattened_mut()
            .copy_from_slice(&genes[layout.hidden_weights]);
        Self {
            linear_weights: array(&genes[layout.linear_weights]),
            hidden_weights,
            hidden_biases: array(&genes[layout.hidden_biases]),
            output_weights: array(&genes[layout.output_weights]),
            output_bias: genes[layout.output_bias],
        }
    }

    /// Its weights, in the order of the genes.
    #[inline(always)]
    pub(super) fn tensors(&self) -> [&[f32]; 5] {
        [
            &self.linear_weights,
            self.hidden_weights.as_flattened(),
            &self.hidden_biases,
            &self.output_weights,
            std::slice::from_ref(&self.output_bias),
        ]
    }

    /// The activations of the hidden units.
    #[inline(always)]
    pub(super) fn hidden(&self, inputs: &[f32; C]) -> [f32; H] {
        rectified(layer(inputs, &self.hidden_weights, self.hidden_biases))
    }

    #[inline(always)]
    pub(super) fn output(&self, inputs: &[f32; C], hidden: &[f32; H]) -> f32 {
        dot(inputs, &self.linear_weights) + dot(hidden, &self.output_weights) + self.output_bias
    }

    /// Backpropagates `error`, the loss's derivative with respect to the output. It adds to the
    /// weights' `gradient` and returns the derivative with respect to the inputs.
    #[inline(always)]
    pub(super) fn backward(
        &self,
        inputs: &[f32; C],
        hidden: &[f32; H],
        error: f32,
        gradient: &mut Self,
    ) -> [f32; C] {
        gradient.output_bias += error;
        add_scaled(&mut gradient.output_weights, error, hidden);
        add_scaled(&mut gradient.linear_weights, error, inputs);

        let mut hidden_errors = [0.0; H];
        for unit in 0..H {
            let through = error * self.output_weights[unit];
            hidden_errors[unit] = if hidden[unit] > 0.0 { through } else { 0.0 };
        }
        let hidden_errors = whole(hidden_errors);
        add(&mut gradient.hidden_biases, &hidden_errors);

        let mut input_errors = [0.0; C];
        for channel in 0..C {
            let weight_gradient = &mut gradient.hidden_weights[channel];
            add_scaled(weight_gradient, inputs[channel], &hidden_errors);
            input_errors[channel] = dot(&self.hidden_weights[channel], &hidden_errors);
        }
        add_scaled(&mut input_errors, error, &self.linear_weights);
        whole(input_errors)
    }
}
