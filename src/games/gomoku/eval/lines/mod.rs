//! The `lines` network: a large network that learns a value and a ranking of the moves.
//!
//! 1. From an empty cell, each side has a *pattern* in each of the four directions: its stones
//!    within four cells each way, as far as an opposing stone or the wall.
//! 2. Each pattern has a vector of *channels* for the side to move and another for the waiting
//!    side. A cell adds its eight vectors to a bias and takes ReLU, which is where threats in two
//!    directions meet. The pattern with no stone is zero and the bias is never positive, so cells
//!    far from every stone are zero.
//! 3. The value pools the cells by adding them up, and applies one layer of ReLU units beside a
//!    linear term. It is the log-odds that the side to move wins.
//! 4. A cell's rank as a move is a dot product with its channels.
//!
//! `pattern` numbers the patterns. Play goes through `evaluator`, `accumulator` and `quantised`, and
//! learning through `features` and `gradient`. `regions` is a larger network on the same patterns.

mod accumulator;
pub(crate) mod benchmark;
mod evaluator;
mod features;
mod figure;
#[cfg(feature = "gpu")]
mod gpu;
mod gradient;
mod pattern;
mod placement;
mod quantised;
pub(crate) mod region_model;
mod regions;
mod sharing;
#[cfg(test)]
mod tests;

use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Parameters,
        eval::{
            Gradient, Model, NetworkLayout, Sharing, Tensors, figure::Drawing, sanitize_genes,
            tensor, vector,
        },
        game::Diagram,
        spec::GameNetwork,
    },
    games::gomoku::rules::Gomoku,
};
use accumulator::Accumulator;
use evaluator::{AnyAccumulator, LinesEvaluator};
use ndarray::ArrayD;
use pattern::{PAIR_SLOTS, STONE_PATTERNS};
use sharing::sharing;
use std::ops::Range;

/// The `lines` network at one of the widths that it is compiled for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineNetwork {
    channels: usize,
    /// The number of hidden units in the value head.
    units: usize,
}

/// The `lines` network that a config's keys describe.
pub(crate) fn network(_start: &Gomoku, parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    let channels = parameters.count("network.hidden")?;
    Ok(GameNetwork::with_layout(LineNetwork::new(channels)?))
}

impl LineNetwork {
    pub(crate) fn new(channels: usize) -> Result<Self> {
        let units = match channels {
            16 => 16,
            32 | 48 | 64 => 32,
            _ => {
                let problem = format!("the lines network cannot have {channels} channels");
                return Err(Error::new(ErrorKind::Config, problem)
                    .at("network.hidden")
                    .fix("write 16, 32, 48 or 64"));
            }
        };
        Ok(Self { channels, units })
    }

    fn layout(&self) -> GeneLayout {
        GeneLayout::new(self.channels, self.units)
    }
}

impl Model<Gomoku> for LineNetwork {
    type Evaluator = LinesEvaluator;

    fn gene_count(&self) -> usize {
        self.layout().output_bias + 1
    }

    fn evaluator_bytes(&self) -> usize {
        PAIR_SLOTS * self.channels * size_of::<i16>()
    }

    fn compile(&self, genes: &[f32]) -> LinesEvaluator {
        let genes = &sanitize_genes(genes, self.gene_count());
        LinesEvaluator::new(match self.channels {
            16 => AnyAccumulator::Of16(Accumulator::new(genes)),
            32 => AnyAccumulator::Of32(Accumulator::new(genes)),
            48 => AnyAccumulator::Of48(Accumulator::new(genes)),
            _ => AnyAccumulator::Of64(Accumulator::new(genes)),
        })
    }

    fn genes_per_neuron(&self) -> usize {
        self.channels
    }

    fn gradient(&self) -> Option<Box<dyn Gradient<Gomoku>>> {
        Some(Box::new(*self))
    }
}

impl NetworkLayout for LineNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![2 * STONE_PATTERNS, self.channels, self.units, 1]
    }

    /// Counts the channels and the value head's units together.
    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        let genes = sanitize_genes(genes, self.gene_count());
        let layout = self.layout();
        let vectors = &genes[layout.pattern_vectors];
        let linear_weights = &genes[layout.linear_weights];
        let hidden_weights = &genes[layout.hidden_weights];
        let output_weights = &genes[layout.output_weights];

        // A channel's bias is never positive, so it takes a positive entry to pass its ReLU.
        let varies = |channel: usize| {
            let mut entries = vectors.iter().skip(channel).step_by(self.channels);
            entries.any(|&entry| entry > 0.0)
        };
        let mut is_unit_live = vec![false; self.units];
        let mut live_channels = 0;
        for channel in (0..self.channels).filter(|&channel| varies(channel)) {
            let mut reaches_score = linear_weights[channel] != 0.0;
            for (unit, is_live) in is_unit_live.iter_mut().enumerate() {
                let weight = hidden_weights[channel * self.units + unit];
                if weight != 0.0 && output_weights[unit] != 0.0 {
                    *is_live = true;
                    reaches_score = true;
                }
            }
            live_channels += usize::from(reaches_score);
        }
        Some(live_channels + is_unit_live.into_iter().filter(|&is_live| is_live).count())
    }

    /// The pattern with no stone is exported as zeros, and the pool's scale is folded into the
    /// weights that read it.
    fn tensors(&self, genes: &[f32]) -> Tensors {
        let genes = sanitize_genes(genes, self.gene_count());
        let layout = self.layout();
        let cell_biases = tensor([self.channels], &|[channel]| {
            cell_bias(genes[layout.cell_biases.start + channel])
        });
        let linear_weights = tensor([self.channels], &|[channel]| {
            genes[layout.linear_weights.start + channel] * POOL_SCALE
        });
        let hidden_weights = tensor([self.units, self.channels], &|[unit, channel]| {
            genes[layout.hidden_weights.start + channel * self.units + unit] * POOL_SCALE
        });
        vec![
            ("pattern_vectors", pattern_tensor(&genes, self.channels)),
            ("cell_biases", cell_biases),
            ("rank_weights", vector(&genes[layout.rank_weights])),
            ("linear_weights", linear_weights),
            ("hidden_weights", hidden_weights),
            ("hidden_biases", vector(&genes[layout.hidden_biases])),
            ("output_weights", vector(&genes[layout.output_weights])),
            ("output_bias", vector(&genes[layout.output_bias..])),
        ]
    }

    fn figures(&self, genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        Some(figure::draw_patterns(self.compile(genes)))
    }

    fn sharing(&self) -> Option<Sharing> {
        Some(sharing(*self))
    }
}

/// The cells' sum is multiplied by this, which keeps the value head's inputs near 1.
const POOL_SCALE: f32 = 1.0 / 16.0;

/// The number of pattern vectors: the mover's and then the waiting side's, for each pattern.
const VECTORS: usize = 2 * STONE_PATTERNS;

/// The index of a pattern's vector for the mover (role 0) or the waiting side (role 1). The pattern
/// with no stone has none.
#[inline(always)]
fn vector_index(pattern: u16, role: usize) -> Option<usize> {
    Some(2 * usize::from(pattern.checked_sub(1)?) + role)
}

/// The pattern vectors with which `genes` begin, and zeros for the pattern with no stone.
fn pattern_tensor(genes: &[f32], channels: usize) -> ArrayD<f32> {
    tensor([STONE_PATTERNS + 1, 2, channels], &|[
        pattern,
        role,
        channel,
    ]| {
        let index = vector_index(pattern as u16, role);
        index.map_or(0.0, |index| genes[index * channels + channel])
    })
}

/// The genes of each tensor, in order.
#[derive(Clone, Debug)]
struct GeneLayout {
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
    fn new(channels: usize, units: usize) -> Self {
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
}

/// A cell's bias for a gene. It is never positive, so that a cell with no pattern is zero.
#[inline(always)]
fn cell_bias(gene: f32) -> f32 {
    if gene > 0.0 { 0.0 } else { gene }
}
