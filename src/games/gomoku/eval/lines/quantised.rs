//! The weights as play uses them.
//!
//! The cells' channels are integers, so updating them move by move is exact in any order. Each
//! channel has a scale of its own, taken from its largest weight, so no genes can overflow it. The
//! small value head stays in floats: it starts afresh from exact integers for every score.

#[cfg(feature = "gpu")]
mod gpu;

use super::{
    genes::{GeneLayout, POOL_SCALE, array, cell_bias, vector_index},
    pattern::{PAIR_SLOTS, PATTERNS, Patterns},
    value_head::ValueHead,
    vector::{Aligned, ROUNDER, add, whole},
};
use crate::core::eval::{SCORE_LIMIT, Score};

/// The score that stands for a log-odds of 1.
pub(super) const UNIT: f32 = 16_384.0;

/// The largest size of a pair's weight or a bias. A stone then changes a cell by at most twice
/// this, and the changes to eight cells add up within an `i16`.
pub(super) const WEIGHT_LIMIT: i16 = 2047;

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
    rank_weights: [i16; C],
    /// Turns a dot product with `rank_weights` into a score.
    rank_factor: i64,
    /// It takes the pooled integers as they are.
    head: ValueHead<C, H>,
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
        let mut head = ValueHead::from_genes(genes);
        let mut rank_weights = array::<C>(&genes[layout.rank_weights]);
        let mut rank_range = SMALLEST_RANGE;
        for channel in 0..C {
            head.scale_input(channel, POOL_SCALE / scales[channel]);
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

    /// The score for the sum of all cells' activations.
    #[inline(always)]
    pub(super) fn score(&self, pooled: &[i32; C]) -> Score {
        let mut inputs = [0.0; C];
        for channel in 0..C {
            inputs[channel] = pooled[channel] as f32;
        }
        let inputs = whole(inputs);
        let output = self.head.output(&inputs, &self.head.hidden(&inputs));
        ((output * UNIT) as Score).clamp(-SCORE_LIMIT, SCORE_LIMIT)
    }

    /// Ranks cells by their sums.
    #[inline(always)]
    pub(super) fn rank<'a>(&self, cells: impl Iterator<Item = &'a [i16; C]>, ranks: &mut [Score]) {
        // Copies stay in registers, as no write to a rank can change them.
        let weights = self.rank_weights;
        let factor = self.rank_factor;
        for (sums, rank) in cells.zip(ranks) {
            let mut product = 0;
            for (&sum, &weight) in sums.iter().zip(&weights) {
                product += i32::from(sum.max(0)) * i32::from(weight);
            }
            *rank = ((i64::from(product) * factor) >> RANK_FACTOR_BITS) as Score;
        }
    }
}

/// The sum of the two vectors of a pair of patterns.
#[inline(always)]
fn pair_vector<const C: usize>(vectors: &[[f32; C]], pair: [u16; 2]) -> [f32; C] {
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
    for (range, value) in ranges.iter_mut().zip(values) {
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
