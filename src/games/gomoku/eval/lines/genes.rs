//! Where each weight lies among the genes.

use super::pattern::STONE_PATTERNS;
use std::ops::Range;

/// The cells' sum is multiplied by this, which keeps the value head's inputs near 1.
pub(super) const POOL_SCALE: f32 = 1.0 / 16.0;

/// The number of pattern vectors: the mover's and then the waiting side's, for each pattern.
pub(super) const VECTORS: usize = 2 * STONE_PATTERNS;

/// The index of a pattern's vector for the mover (role 0) or the waiting side (role 1). The pattern
/// with no stone has none.
#[inline(always)]
pub(super) fn vector_index(pattern: u16, role: usize) -> Option<usize> {
    Some(2 * usize::from(pattern.checked_sub(1)?) + role)
}

/// The genes of each tensor, in order.
#[derive(Clone, Debug)]
pub(super) struct GeneLayout {
    /// `[pattern][role][channel]`
    pub pattern_vectors: Range<usize>,
    pub cell_biases: Range<usize>,
    pub rank_weights: Range<usize>,
    pub linear_weights: Range<usize>,
    /// `[channel][unit]`
    pub hidden_weights: Range<usize>,
    pub hidden_biases: Range<usize>,
    pub output_weights: Range<usize>,
    pub output_bias: usize,
}

impl GeneLayout {
    #[inline(always)]
    pub(super) fn new(channels: usize, units: usize) -> Self {
        let mut end = 0;
        let mut next = |count: usize| {
            end += count;
            end - count..end
        };
        Self {
            pattern_vectors: next(VECTORS * channels),
            cell_biases: next(channels),
            rank_weights: next(channels),
            linear_weights: next(channels),
            hidden_weights: next(channels * units),
            hidden_biases: next(units),
            output_weights: next(units),
            output_bias: next(1).start,
        }
    }

    #[inline(always)]
    pub(super) fn gene_count(&self) -> usize {
        self.output_bias + 1
    }
}

/// The first `N` genes as an array.
#[inline(always)]
pub(super) fn array<const N: usize>(genes: &[f32]) -> [f32; N] {
    genes.first_chunk().copied().unwrap_or([0.0; N])
}

/// A cell's bias for a gene. It is never positive, so that a cell with no pattern is zero.
#[inline(always)]
pub(super) fn cell_bias(gene: f32) -> f32 {
    if gene > 0.0 { 0.0 } else { gene }
}
