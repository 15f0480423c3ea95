//! The `regions` network: the patterns of `lines`, pooled by region as well as over the whole board.
//!
//! An attack needs several threats close together. One sum over the board cannot tell those from
//! the same threats far apart, but a ReLU over each region's sum can.
//!
//! 1. A cell adds its pattern vectors to a bias, as in `lines`. Its *activation* is half the square
//!    of that sum, which is first held between 0 and [`CEILING`]. The square multiplies the lines
//!    that meet in the cell.
//! 2. The board is cut into *blocks* of up to 3×3 cells, and a *region* is any 2×2 blocks, so regions
//!    overlap. A region adds up the first half of its cells' channels, takes away the second half,
//!    adds a bias and takes ReLU.
//! 3. The `head` turns the sum of all cells and the sum of all regions into the log-odds of winning.
//! 4. The head also gives a *context*, a vector that says what the position calls for. A cell's rank
//!    is a dot product with the ReLU of its sum plus the context.
//!
//! Under renju the two colours need different play, so each has offsets for some of the biases.

mod accumulator;
mod blocks;
mod gradient;
mod head;
mod quantised;
#[cfg(test)]
mod tests;

pub(super) use accumulator::RegionAccumulator;

use super::{VECTORS, cell_bias, pattern::PAIR_SLOTS, pattern_tensor};
use crate::{
    core::{
        eval::{
            Tensors,
            kernel::{add, array},
            sanitize_genes, tensor, vector,
        },
        game::Side,
    },
    games::gomoku::rules::Rule,
};
use head::{INPUTS, UNITS};

pub(super) const CHANNELS: usize = 64;
/// The channels of a block or a region.
const REGION_CHANNELS: usize = CHANNELS / 2;

/// A cell's sum counts for no more than this in its activation.
const CEILING: f32 = 4.0;
/// No weight of a pattern and no bias of a cell is larger, so that play can use 16-bit sums.
const WEIGHT_LIMIT: f32 = 7.0;

/// What the cells' sum, a region's sum of cells, and the regions' sum are multiplied by. They keep
/// each layer's inputs near 1.
const CELL_POOL_SCALE: f32 = 1.0 / 16.0;
const REGION_SCALE: f32 = 0.5;
const REGION_POOL_SCALE: f32 = 0.125;

/// The biases, and then their offsets for Black and for White to move under renju.
const BIAS_SETS: usize = 3;

// Where each tensor begins among the genes. The pattern vectors come first.
const CELL_BIASES: usize = VECTORS * CHANNELS;
const REGION_BIASES: usize = CELL_BIASES + BIAS_SETS * CHANNELS;
const RANK_WEIGHTS: usize = REGION_BIASES + REGION_CHANNELS;
const HEAD: usize = RANK_WEIGHTS + CHANNELS;
pub(super) const GENES: usize = HEAD + head::GENES;

pub(super) const LAYERS: [usize; 6] = [VECTORS, CHANNELS, INPUTS, UNITS, UNITS, 1];
pub(super) const EVALUATOR_BYTES: usize =
    PAIR_SLOTS * CHANNELS * size_of::<i16>() + head::GENES * size_of::<f32>();

/// The set of offsets that a side to move adds to the biases, if any.
#[inline(always)]
fn offset_set(rule: Rule, mover: Side) -> Option<usize> {
    (rule == Rule::Renju).then_some(1 + mover.index())
}

/// The biases with which `genes` begin, plus a set of their offsets.
#[inline(always)]
fn biases_with<const N: usize>(genes: &[f32], offsets: Option<usize>) -> [f32; N] {
    let mut biases = array(genes);
    if let Some(set) = offsets {
        add(&mut biases, &array(&genes[set * N..]));
    }
    biases
}

/// Adds the errors of some biases to their `sums`, and to those of the offsets that were in use.
#[inline(always)]
fn add_to_biases<const N: usize>(sums: &mut [f32], offsets: Option<usize>, errors: &[f32; N]) {
    let sets = sums.as_chunks_mut().0;
    add(&mut sets[0], errors);
    if let Some(set) = offsets {
        add(&mut sets[set], errors);
    }
}

/// The `regions` network. It has one size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RegionNetwork;

/// The genes as play reads them: all there, and within their limits.
pub(super) fn playable(genes: &[f32]) -> Vec<f32> {
    let mut genes = sanitize_genes(genes, GENES);
    constrain(&mut genes);
    genes
}

/// Holds the genes to their limits. The biases of cells and regions are never positive, so a part of
/// the board that is far from the stones adds nothing, however large the board is.
fn constrain(genes: &mut [f32]) {
    for weight in &mut genes[..CELL_BIASES] {
        *weight = weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
    }
    let (biases, offsets) = genes[CELL_BIASES..REGION_BIASES].split_at_mut(CHANNELS);
    for (channel, bias) in biases.iter_mut().enumerate() {
        *bias = bias.clamp(-WEIGHT_LIMIT, 0.0);
        for offset in offsets.iter_mut().skip(channel).step_by(CHANNELS) {
            *offset = offset.max(-WEIGHT_LIMIT - *bias).min(-*bias);
        }
    }
    for bias in &mut genes[REGION_BIASES..RANK_WEIGHTS] {
        *bias = cell_bias(*bias);
    }
}

/// The weights that the genes stand for.
pub(super) fn tensors(genes: &[f32]) -> Tensors {
    let genes = playable(genes);
    let cell_biases = tensor([BIAS_SETS, CHANNELS], &|[set, channel]| {
        genes[CELL_BIASES + set * CHANNELS + channel]
    });
    let mut tensors = vec![
        ("pattern_vectors", pattern_tensor(&genes, CHANNELS)),
        ("cell_biases", cell_biases),
        ("region_biases", vector(&genes[REGION_BIASES..RANK_WEIGHTS])),
        ("rank_weights", vector(&genes[RANK_WEIGHTS..HEAD])),
    ];
    tensors.extend(head::tensors(&genes[HEAD..]));
    tensors
}
