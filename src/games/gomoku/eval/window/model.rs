//! How the `window` network is built, exported and drawn.

use super::{
    figures,
    table::{WindowEvaluator, WindowTables},
    weights::{GENES_PER_GROUP, UNITS_PER_PAIR, WindowWeights},
};
use crate::{
    core::{
        eval::{Model, NetworkLayout, Tensors, figure::Drawing},
        game::Diagram,
    },
    games::gomoku::{
        eval::stones::{StoneMatrices, StoneTable, UNITS_PER_GROUP, WINDOW_INPUTS},
        rules::Gomoku,
    },
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct WindowNetwork {
    /// The number of hidden units. If it is odd, the last one is idle.
    pub hidden: usize,
    /// Whether the side to move and the waiting side are told apart.
    pub tempo: bool,
}

impl WindowNetwork {
    fn weights(self, genes: &[f32]) -> WindowWeights {
        WindowWeights::from_genes(genes, self.hidden, self.tempo)
    }

    pub(crate) fn matrices(self, genes: &[f32]) -> StoneMatrices {
        self.weights(genes).matrices(self.hidden)
    }
}

impl Model<Gomoku> for WindowNetwork {
    type Evaluator = WindowEvaluator;

    fn gene_count(&self) -> usize {
        WindowWeights::gene_count(self.hidden)
    }

    fn compile(&self, genes: &[f32]) -> WindowEvaluator {
        WindowEvaluator::new(WindowTables::new(&self.weights(genes)))
    }

    /// Without a pair of units, the two tables are one.
    fn evaluator_bytes(&self) -> usize {
        let has_pair = self.hidden % UNITS_PER_GROUP >= UNITS_PER_PAIR;
        (1 + usize::from(has_pair)) * StoneTable::BYTES
    }

    fn genes_per_neuron(&self) -> usize {
        GENES_PER_GROUP
    }
}

impl NetworkLayout for WindowNetwork {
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
