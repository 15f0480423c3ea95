//! The stages in which evolution frees the weights of the `lines` network.
//!
//! | stage | the genes that it adds |
//! |---|---|
//! | 1 | a table of shape values, three variations of it for each role, and a few genes for each channel |
//! | 2 | a factor for each pattern of each role, and the hidden layer of the value head |
//! | 3 | an offset for each weight |
//!
//! At first, patterns with the same shape share a value. The shapes are those of the `patterns`
//! network, which are counted from the rule of five in a row. Values are powers of two, so that one
//! size of mutation suits the small and the large.
//!
//! A channel also begins by seeing one role only: the side to move, or the waiting side. A role's
//! first channel sums values for the score, and its second for the ranking of moves. The others
//! are *crossing* channels. Each caps the value of a direction, and takes about that cap away as its
//! bias, so it is active only on a cell where two directions meet.
//!
//! This is a layout and no knowledge of play. All genes start at random around zero, where every
//! shape has the same value and no channel has a weight.

use super::{
    LineNetwork, VECTORS,
    pattern::{PATTERNS, line_of},
};
use crate::{
    core::eval::{GeneReader, Model, Sharing, kernel::exp2},
    games::gomoku::eval::patterns::shape::{SHAPES, STONES_AND_FRAMES, shape_in_text},
};
use std::{array::from_fn, sync::Arc};

const ROLES: usize = 2;

// Each role has a table for the score, one for the ranking and one for its crossing channels.
const SCORE: usize = 0;
const RANK: usize = 1;
const CROSSING: usize = 2;
const TABLES: usize = 3;

// A table's genes start with one for each shape. These two follow.
const STONES_GENE: usize = SHAPES;
const OPENNESS_GENE: usize = SHAPES + 1;
const TABLE_GENES: usize = SHAPES + 2;

const SUMMING_CHANNEL_GENES: usize = 2;
const CROSSING_CHANNEL_GENES: usize = 4;

/// An offset is in proportion to the size of its weight plus this, so that a zero can move too.
const LEAST_SIZE: f32 = 0.03;

/// A channel, as the first stage describes it.
struct ChannelPlan {
    table: usize,
    /// The most that one direction can add.
    cap: f32,
    bias: f32,
    score_weight: f32,
    rank_weight: f32,
}

impl ChannelPlan {
    /// Reads a role's channel of this number.
    fn read(number: usize, genes: &mut GeneReader<'_>) -> Self {
        if number >= CROSSING {
            let cap = exp2(3.0 * genes.next() + 0.5);
            return Self {
                table: CROSSING,
                cap,
                bias: -cap * exp2(0.5 * genes.next()),
                score_weight: 2.0 * genes.next(),
                rank_weight: 2.0 * genes.next(),
            };
        }
        let bias = -exp2(genes.next() - 3.0);
        let weight = 2.0 * genes.next();
        Self {
            table: number,
            cap: f32::INFINITY,
            bias,
            score_weight: if number == SCORE { weight } else { 0.0 },
            rank_weight: if number == RANK { weight } else { 0.0 },
        }
    }
}

pub(super) fn sharing(network: LineNetwork) -> Sharing {
    let LineNetwork { channels, units } = network;
    let crossing_channels = channels / ROLES - CROSSING;
    let genes_of_a_role = TABLES * TABLE_GENES
        + CROSSING * SUMMING_CHANNEL_GENES
        + crossing_channels * CROSSING_CHANNEL_GENES;
    let first_genes = TABLE_GENES + ROLES * genes_of_a_role;
    let head_genes = (channels + 2) * units;

    let shapes: Vec<usize> = PATTERNS.rays.iter().map(|&rays| shape_of(rays)).collect();
    Sharing {
        added_genes: vec![first_genes, VECTORS + head_genes, network.gene_count()],
        expand: Arc::new(move |genotype| expand(genotype, network, &shapes)),
    }
}

/// The network's genes. `shapes` has the shape of each pattern.
fn expand(genotype: &[f32], network: LineNetwork, shapes: &[usize]) -> Vec<f32> {
    let layout = network.layout();
    let mut weights = vec![0.0; network.gene_count()];
    let mut genes = GeneReader(genotype.iter());

    // The first stage. The roles take turns among the channels.
    let common = genes.take();
    let tables: [_; ROLES] = from_fn(|_| read_tables(common, &mut genes));
    let read_channel = |index: usize| ChannelPlan::read(index / ROLES, &mut genes);
    let channels: Vec<ChannelPlan> = (0..network.channels).map(read_channel).collect();
    for (index, channel) in channels.iter().enumerate() {
        weights[layout.cell_biases.start + index] = channel.bias;
        weights[layout.linear_weights.start + index] = channel.score_weight;
        weights[layout.rank_weights.start + index] = channel.rank_weight;
    }

    // The second stage.
    let vectors = weights[layout.pattern_vectors].chunks_mut(network.channels);
    for (index, vector) in vectors.enumerate() {
        let role = index % ROLES;
        let shape = shapes[index / ROLES];
        let factor = exp2(genes.next());
        let own_channels = vector.iter_mut().zip(&channels).skip(role).step_by(ROLES);
        for (weight, channel) in own_channels {
            *weight = (factor * tables[role][channel.table][shape]).min(channel.cap);
        }
    }
    for weight in &mut weights[layout.hidden_weights.start..layout.hidden_biases.end] {
        *weight = genes.next();
    }
    // With an output weight of zero as well, no single gene of a hidden unit would have an effect.
    for (unit, weight) in weights[layout.output_weights].iter_mut().enumerate() {
        let sign = if unit % 2 == 0 { 1.0 } else { -1.0 };
        *weight = sign * exp2(genes.next() - 2.0);
    }

    // The third stage.
    for (weight, offset) in weights.iter_mut().zip(genes.0) {
        *weight += offset * (weight.abs() + LEAST_SIZE);
    }
    weights
}

/// One role's tables. A shape's value is 2^(2g + p × (stones - 3) + q × min(frames, 1)), where g is
/// its own gene.
///
/// Each table's genes are added to those that all have in `common`, so what one finds out about a
/// shape helps the others. Without that, a run that first learns to attack may never learn that the
/// same shapes must be blocked.
fn read_tables(common: [f32; TABLE_GENES], genes: &mut GeneReader<'_>) -> [[f32; SHAPES]; TABLES] {
    from_fn(|_| {
        let own = common.map(|gene| gene + genes.next());
        from_fn(|shape| {
            let (stones, frames) = STONES_AND_FRAMES[shape];
            let length = own[STONES_GENE] * (f32::from(stones) - 3.0);
            let openness = own[OPENNESS_GENE] * f32::from(frames.min(1));
            exp2(2.0 * own[shape] + length + openness)
        })
    })
}

/// The shape that a stone would make between two rays.
fn shape_of(rays: [usize; 2]) -> usize {
    shape_in_text(&line_of(rays), false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::gomoku::eval::tests::check_sharing;

    #[test]
    fn each_stage_keeps_the_last_and_the_final_one_frees_every_weight() {
        for channels in [16, 48] {
            check_sharing(LineNetwork::new(channels).unwrap(), 0);
        }
    }

    #[test]
    fn a_genotype_of_zeros_knows_nothing() {
        let network = LineNetwork::new(16).unwrap();
        let layout = network.layout();
        let weights = (sharing(network).expand)(&[]);
        let (vectors, _) = weights[layout.pattern_vectors].as_chunks::<32>();
        assert!(vectors.iter().all(|vector| vector == &vectors[0]));
        let readers = &weights[layout.rank_weights.start..layout.hidden_biases.end];
        assert!(readers.iter().all(|&weight| weight == 0.0));
    }

    #[test]
    fn a_pattern_has_the_shape_of_its_cells() {
        // `....*xx..`, `....*xx|` and `|x*xx.|`, where `|` ends a ray.
        let rays = [[0b10011, 0b10000], [0b10000, 0b111], [0b1011, 0b11]];
        let counts = rays.map(|rays| STONES_AND_FRAMES[shape_of(rays)]);
        assert_eq!(counts, [(3, 2), (3, 0), (4, 0)]);
    }
}
