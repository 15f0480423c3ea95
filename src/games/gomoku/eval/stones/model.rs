//! How the `stones` network is built, exported and drawn.

use super::{
    figures,
    matrices::StoneMatrices,
    table::StoneTable,
    weights::{GENES_PER_GROUP, StoneWeights, UNITS_PER_GROUP, WINDOW_INPUTS},
};
#[cfg(feature = "gpu")]
use crate::games::gomoku::eval::gpu::GpuWeights;
use crate::{
    core::{
        eval::{Model, NetworkLayout, Tensors, figure::Drawing},
        game::Diagram,
    },
    games::gomoku::{eval::line_cache::LineEvaluator, rules::Gomoku},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct StoneNetwork {
    /// The number of hidden units. Those beyond a multiple of eight are idle.
    pub hidden: usize,
    /// Whether the side to move and the waiting side are told apart.
    pub tempo: bool,
}

impl StoneNetwork {
    fn groups(self) -> usize {
        self.hidden / UNITS_PER_GROUP
    }

    fn weights(self, genes: &[f32]) -> StoneWeights {
        StoneWeights::from_genes(genes, self.groups(), self.tempo)
    }

    pub(crate) fn matrices(self, genes: &[f32]) -> StoneMatrices {
        self.weights(genes).matrices(self.hidden)
    }
}

#[cfg(feature = "gpu")]
impl GpuWeights {
    /// What a GPU needs to build the table of a `stones` network itself.
    pub(crate) fn of_stones(hidden: usize, tempo: bool, genes: &[f32]) -> Self {
        let weights = StoneNetwork { hidden, tempo }.weights(genes);
        StoneTable::gpu_weights(&weights, 0.0, [0.0; 2], &[])
    }
}

impl Model<Gomoku> for StoneNetwork {
    type Evaluator = LineEvaluator<StoneTable>;

    fn gene_count(&self) -> usize {
        StoneWeights::gene_count(self.groups(), self.tempo)
    }

    fn evaluator_bytes(&self) -> usize {
        StoneTable::BYTES
    }

    fn compile(&self, genes: &[f32]) -> Self::Evaluator {
        LineEvaluator::new(StoneTable::new(&self.weights(genes)))
    }

    fn genes_per_neuron(&self) -> usize {
        GENES_PER_GROUP
    }
}

impl NetworkLayout for StoneNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![WINDOW_INPUTS, self.hidden, 1]
    }

    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        Some(self.matrices(genes).live_units())
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        self.matrices(genes).tensors()
    }

    fn figures(&self, genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        Some(figures::draw(&self.weights(genes)))
    }
}
