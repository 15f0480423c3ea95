//! The `lines` network's weights as its shader reads them.

use super::{LineNetwork, evaluator::AnyAccumulator, pattern::PATTERNS, quantised::Quantised};
use crate::{
    core::eval::Model,
    games::gomoku::eval::gpu::{GpuWeights, Shader},
};

impl LineNetwork {
    /// Its weights, unless a GPU might round otherwise.
    pub(crate) fn gpu_weights(self, genes: &[f32]) -> Option<GpuWeights> {
        match self.compile(genes).accumulator {
            AnyAccumulator::Of16(accumulator) => lay_out(&accumulator.weights),
            AnyAccumulator::Of32(accumulator) => lay_out(&accumulator.weights),
            AnyAccumulator::Of48(accumulator) => lay_out(&accumulator.weights),
            AnyAccumulator::Of64(accumulator) => lay_out(&accumulator.weights),
            AnyAccumulator::Regions(_) => None,
        }
    }
}

fn lay_out<const C: usize, const H: usize>(weights: &Quantised<C, H>) -> Option<GpuWeights> {
    let [linear, hidden, hidden_biases, outputs, output_bias] = weights.head.tensors();

    // A GPU may flush a float to zero if it is too small to be normal. The head's inputs are whole
    // numbers, so each of its sums is a multiple of one of these, and none is that small.
    let finest_hidden = spacing(hidden).min(spacing(hidden_biases));
    let finest = (finest_hidden * spacing(outputs)).min(spacing(linear).min(spacing(output_bias)));
    if finest < f32::MIN_POSITIVE.into() {
        return None;
    }

    let mut laid_out = GpuWeights::new(Shader {
        sources: &[include_str!("gpu.wgsl")],
        constants: const { &[("CHANNELS", C as f64), ("UNITS", H as f64)] },
        lookups: || PATTERNS.gpu_lookups(),
        table_words: 0,
    });
    laid_out.words.push(weights.rank_factor as u32);
    push_channels(&mut laid_out.words, &weights.cell_biases);
    push_channels(&mut laid_out.words, &weights.rank_weights);
    for tensor in weights.head.tensors() {
        laid_out.push(tensor);
    }
    let vectors = &weights.pair_vectors.0[..PATTERNS.pairs.len()];
    push_channels(&mut laid_out.words, vectors.as_flattened());
    Some(laid_out)
}

/// At most 1, and at most the last binary place of any of the values that are not zero.
fn spacing(values: &[f32]) -> f64 {
    let sizes = values.iter().map(|value| f64::from(value.abs()));
    let places = sizes.map(|size| size / f64::from(1 << f32::MANTISSA_DIGITS));
    places.filter(|&place| place > 0.0).fold(1.0, f64::min)
}

/// Adds channels two to a word, the first in the lower half.
fn push_channels(words: &mut Vec<u32>, channels: &[i16]) {
    let word = |&[low, high]: &[i16; 2]| u32::from(low as u16) | u32::from(high as u16) << 16;
    words.extend(channels.as_chunks().0.iter().map(word));
}
