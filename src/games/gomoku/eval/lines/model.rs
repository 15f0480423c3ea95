//! How the `lines` network is built, exported and drawn.

use super::{
    accumulator::Accumulator,
    evaluator::LinesEvaluator,
    figures,
    genes::{GeneLayout, POOL_SCALE, cell_bias, vector_index},
    gradient::LineGradient,
    pattern::{PAIR_SLOTS, STONE_PATTERNS},
    sharing::sharing,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        eval::{
            Gradient, Model, NetworkLayout, Sharing, Tensors, figure::Drawing,
            model::sanitize_genes,
        },
        game::Diagram,
    },
    games::gomoku::rules::Gomoku,
};
use ndarray::{Array1, Array2, Array3, arr1};

/// The `lines` network at one of the widths that it is compiled for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineNetwork {
    pub(super) channels: usize,
    /// The number of hidden units in the value head.
    pub(super) units: usize,
    evaluator: fn(&[f32]) -> LinesEvaluator,
    pub(super) gradient: fn() -> Box<dyn Gradient<Gomoku>>,
}

impl LineNetwork {
    pub(crate) fn new(channels: usize) -> Result<Self> {
        match channels {
            16 => Ok(Self::with_widths::<16, 16>()),
            32 => Ok(Self::with_widths::<32, 32>()),
            48 => Ok(Self::with_widths::<48, 32>()),
            64 => Ok(Self::with_widths::<64, 32>()),
            _ => {
                let problem = format!("the lines network cannot have {channels} channels");
                Err(Error::new(ErrorKind::Config, problem)
                    .at("network.hidden")
                    .fix("write 16, 32, 48 or 64"))
            }
        }
    }

    fn with_widths<const C: usize, const H: usize>() -> Self {
        Self {
            channels: C,
            units: H,
            evaluator: |genes| LinesEvaluator::new(Box::new(Accumulator::<C, H>::new(genes))),
            gradient: || Box::new(LineGradient::<C, H>),
        }
    }

    pub(super) fn layout(&self) -> GeneLayout {
        GeneLayout::new(self.channels, self.units)
    }
}

impl Model<Gomoku> for LineNetwork {
    type Evaluator = LinesEvaluator;

    fn gene_count(&self) -> usize {
        self.layout().gene_count()
    }

    fn evaluator_bytes(&self) -> usize {
        PAIR_SLOTS * self.channels * size_of::<i16>()
    }

    fn compile(&self, genes: &[f32]) -> LinesEvaluator {
        (self.evaluator)(&sanitize_genes(genes, self.gene_count()))
    }

    fn genes_per_neuron(&self) -> usize {
        self.channels
    }

    fn gradient(&self) -> Option<Box<dyn Gradient<Gomoku>>> {
        Some((self.gradient)())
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
        let vector = |range| -> Array1<f32> { arr1(&genes[range]) };

        let shape = (STONE_PATTERNS + 1, 2, self.channels);
        let pattern_vectors = Array3::from_shape_fn(shape, |(pattern, role, channel)| {
            let index = vector_index(pattern as u16, role);
            index.map_or(0.0, |index| genes[index * self.channels + channel])
        });
        let shape = (self.units, self.channels);
        let hidden_weights = Array2::from_shape_fn(shape, |(unit, channel)| {
            genes[layout.hidden_weights.start + channel * self.units + unit] * POOL_SCALE
        });
        let cell_biases = vector(layout.cell_biases).mapv(cell_bias);
        let linear_weights = vector(layout.linear_weights) * POOL_SCALE;

        vec![
            ("pattern_vectors", pattern_vectors.into_dyn()),
            ("cell_biases", cell_biases.into_dyn()),
            ("rank_weights", vector(layout.rank_weights).into_dyn()),
            ("linear_weights", linear_weights.into_dyn()),
            ("hidden_weights", hidden_weights.into_dyn()),
            ("hidden_biases", vector(layout.hidden_biases).into_dyn()),
            ("output_weights", vector(layout.output_weights).into_dyn()),
            ("output_bias", arr1(&[genes[layout.output_bias]]).into_dyn()),
        ]
    }

    fn figures(&self, genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        Some(figures::draw(self.compile(genes)))
    }

    fn sharing(&self) -> Option<Sharing> {
        Some(sharing(self.channels, self.units))
    }
}
