//! What the genes of the `window` network mean.
//!
//! | genes, in order | meaning |
//! |---|---|
//! | 11 for each group | the weights at -4 to -1 and at 1 to 4; then the centre, bias and output |
//! | 7 for each pair | the weights at ±1 to ±4; then the same three |
//! | 6 | the [`Feed`]s, as in `stones` |
//!
//! Biases and outputs have scales of their own, so that one size of mutation suits every gene.
//!
//! Output weights are positive. That loses nothing, as sigmoid(-x) = 1 - sigmoid(x), and it spares
//! crossover from mixing two forms of one unit that have opposite signs.

use crate::{
    core::eval::model::sanitize_genes,
    games::gomoku::eval::stones::{
        FEED_GENES, Feed, Group, StoneMatrices, StoneWeights, UNITS_PER_GROUP,
    },
};

pub(super) const UNITS_PER_PAIR: usize = 2;
pub(super) const GENES_PER_GROUP: usize = 11;
const GENES_PER_PAIR: usize = 7;

/// What a gene is multiplied by to give a bias.
const BIAS_SCALE: f32 = 2.0;
/// What a gene is multiplied by to give the logarithm of an output weight.
const LOG_OUTPUT_SCALE: f32 = 0.25;
/// A pair's output weight starts this much smaller than a group's. A pair sees only half of the
/// lines, so it should correct the groups and not outweigh them.
const PAIR_OUTPUT_SCALE: f32 = 0.25;
/// The logarithm of an output weight is clamped to ± this.
const MAX_LOG_OUTPUT: f32 = 4.0;

/// Two units that share their weights, and read two lines that cross at right angles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    /// The same behind the centre as ahead of it.
    pub weights: Group,
    /// Whether the lines are the diagonals, and not the row and the column.
    pub is_diagonal: bool,
}

impl Pair {
    /// The direction of each unit, as steps right and up.
    pub(super) fn directions(&self) -> [(isize, isize); UNITS_PER_PAIR] {
        if self.is_diagonal {
            [(1, 1), (1, -1)]
        } else {
            [(1, 0), (0, 1)]
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct WindowWeights {
    /// The groups and the feeds.
    pub stones: StoneWeights,
    pub pairs: Vec<Pair>,
}

impl WindowWeights {
    pub(super) fn gene_count(hidden: usize) -> usize {
        let groups = hidden / UNITS_PER_GROUP;
        let pairs = hidden % UNITS_PER_GROUP / UNITS_PER_PAIR;
        groups * GENES_PER_GROUP + pairs * GENES_PER_PAIR + FEED_GENES
    }

    /// Without tempo, the genes that tell the two sides apart count as zero.
    pub(super) fn from_genes(genes: &[f32], hidden: usize, has_tempo: bool) -> Self {
        let genes = sanitize_genes(genes, Self::gene_count(hidden));
        let (units, feeds) = genes.split_at(genes.len() - FEED_GENES);
        let (groups, pairs) = units.split_at(hidden / UNITS_PER_GROUP * GENES_PER_GROUP);
        let tempo = if has_tempo { 1.0 } else { 0.0 };

        let group = |genes: &[f32]| Group {
            behind: [genes[3], genes[2], genes[1], genes[0]],
            ahead: [genes[4], genes[5], genes[6], genes[7]],
            centre: tempo * genes[8],
            bias: BIAS_SCALE * genes[9],
            output: output_weight(genes[10]),
        };
        let pair = |(index, genes): (usize, &[f32])| {
            let weights = [genes[0], genes[1], genes[2], genes[3]];
            Pair {
                weights: Group {
                    behind: weights,
                    ahead: weights,
                    centre: tempo * genes[4],
                    bias: BIAS_SCALE * genes[5],
                    output: PAIR_OUTPUT_SCALE * output_weight(genes[6]),
                },
                is_diagonal: index % 2 == 0,
            }
        };

        let (inputs, differences) = feeds.split_at(2);
        let differences: Vec<f32> = differences.iter().map(|gene| tempo * gene).collect();
        Self {
            stones: StoneWeights {
                groups: groups.chunks(GENES_PER_GROUP).map(group).collect(),
                mover: Feed::from_genes(inputs, &differences, 1.0),
                waiting: Feed::from_genes(inputs, &differences, -1.0),
            },
            pairs: pairs.chunks(GENES_PER_PAIR).enumerate().map(pair).collect(),
        }
    }

    /// What a stone with nothing around it is worth to its owner, under one side's feed.
    ///
    /// This is taken away for every stone, which changes no choice among positions with equally
    /// many stones. It keeps the score near zero when neither side has anything, so that openings
    /// can be judged level and searches of different depths compared.
    pub(super) fn lone_stone(&self, feed: Feed) -> f32 {
        let output = |unit: &Group| {
            let sum = unit.bias + unit.centre * feed.centre;
            unit.output / (1.0 + libm::expf(-sum))
        };
        let groups: f32 = self.stones.groups.iter().map(output).sum();
        let pairs: f32 = self.pairs.iter().map(|pair| output(&pair.weights)).sum();
        feed.factor * (UNITS_PER_GROUP as f32 * groups + UNITS_PER_PAIR as f32 * pairs)
    }

    /// The full matrices, with `hidden` units, that the shared weights stand for.
    pub(super) fn matrices(&self, hidden: usize) -> StoneMatrices {
        let mut matrices = self.stones.matrices(hidden);
        let mut unit = self.stones.groups.len() * UNITS_PER_GROUP;
        for pair in &self.pairs {
            for direction in pair.directions() {
                pair.weights
                    .write_unit(&mut matrices.network, unit, direction);
                unit += 1;
            }
        }
        let [mover, waiting] = matrices.feeds;
        matrices.score_biases = Some([0.0, -self.lone_stone(mover), self.lone_stone(waiting)]);
        matrices
    }
}

fn output_weight(gene: f32) -> f32 {
    libm::expf((LOG_OUTPUT_SCALE * gene).clamp(-MAX_LOG_OUTPUT, MAX_LOG_OUTPUT))
}
