//! How the `board` network is built, exported and drawn.

use super::{evaluator::BoardEvaluator, inputs::INPUTS};
use crate::{
    core::{
        eval::{
            Model, Network, NetworkLayout, Tensors, figure::Drawing, layer::Layer, network_figures,
        },
        game::Diagram,
    },
    games::gomoku::rules::Gomoku,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardNetwork {
    /// The number of hidden units.
    pub hidden: usize,
}

impl BoardNetwork {
    pub(crate) fn weights(self, genes: &[f32]) -> Network {
        Network::from_genes(genes, INPUTS, self.hidden)
    }
}

impl Model<Gomoku> for BoardNetwork {
    type Evaluator = BoardEvaluator;

    fn gene_count(&self) -> usize {
        Network::gene_count(INPUTS, self.hidden)
    }

    fn evaluator_bytes(&self) -> usize {
        Layer::bytes(self.gene_count())
    }

    fn compile(&self, genes: &[f32]) -> BoardEvaluator {
        BoardEvaluator::new(&self.weights(genes))
    }

    fn genes_per_neuron(&self) -> usize {
        Network::genes_per_unit(INPUTS)
    }
}

impl NetworkLayout for BoardNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![INPUTS, self.hidden, 1]
    }

    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        Some(self.weights(genes).live_units())
    }

    fn are_tensors_the_genes(&self) -> bool {
        true
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        self.weights(genes).tensors()
    }

    fn figures(&self, genes: &[f32], board: &Diagram) -> Option<Drawing> {
        network_figures::draw(&self.weights(genes), board)
    }
}
