//! A sigmoid network for any game that can show its board as inputs of -1, 0 and 1.

use super::{
    Evaluator, Gradient, Inputs, Model, Network, NetworkLayout, Score, Tensors,
    figure::Drawing,
    layer::Layer,
    network_figures,
    sigmoid_gradient::{MOST_INPUTS, SigmoidGradient},
};
use crate::core::game::{Diagram, Side};
use std::{marker::PhantomData, sync::Arc};

const MAX_HIDDEN_UNITS: usize = 256;

/// One layer of sigmoid units and a linear output, every weight free. It sees the board from the
/// side for which the search is run.
#[derive(Clone, Debug)]
pub struct SigmoidNetwork<G> {
    hidden: usize,
    game: PhantomData<G>,
}

/// A [`SigmoidNetwork`] with its weights.
#[derive(Clone, Debug)]
pub struct SigmoidEvaluator {
    layer: Arc<Layer>,
    /// Room for the hidden sums, which every score computes afresh.
    sums: Vec<i32>,
    /// The side for which the search is run.
    root: Side,
}

impl<G: Inputs> SigmoidNetwork<G> {
    /// A network with this many hidden units, clamped to between 1 and 256.
    pub fn new(hidden: usize) -> Self {
        Self {
            hidden: hidden.clamp(1, MAX_HIDDEN_UNITS),
            game: PhantomData,
        }
    }
}

impl<G: Inputs> Model<G> for SigmoidNetwork<G> {
    type Evaluator = SigmoidEvaluator;

    fn gene_count(&self) -> usize {
        Network::gene_count(G::INPUTS, self.hidden)
    }

    fn evaluator_bytes(&self) -> usize {
        Layer::bytes(self.gene_count())
    }

    fn compile(&self, genes: &[f32]) -> SigmoidEvaluator {
        let network = Network::from_genes(genes, G::INPUTS, self.hidden);
        SigmoidEvaluator {
            layer: Arc::new(Layer::new(&network)),
            sums: Vec::new(),
            root: Side::First,
        }
    }

    fn genes_per_neuron(&self) -> usize {
        Network::genes_per_unit(G::INPUTS)
    }

    fn gradient(&self) -> Option<Box<dyn Gradient<G>>> {
        let gradient = SigmoidGradient {
            inputs: G::INPUTS,
            hidden: self.hidden,
        };
        (G::INPUTS <= MOST_INPUTS).then(|| Box::new(gradient) as _)
    }
}

impl<G: Inputs> NetworkLayout for SigmoidNetwork<G> {
    fn layers(&self) -> Vec<usize> {
        vec![G::INPUTS, self.hidden, 1]
    }

    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        Some(Network::from_genes(genes, G::INPUTS, self.hidden).live_units())
    }

    fn are_tensors_the_genes(&self) -> bool {
        true
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        Network::from_genes(genes, G::INPUTS, self.hidden).tensors()
    }

    fn figures(&self, genes: &[f32], board: &Diagram) -> Option<Drawing> {
        let network = Network::from_genes(genes, G::INPUTS, self.hidden);
        network_figures::draw(&network, board)
    }
}

impl<G: Inputs> Evaluator<G> for SigmoidEvaluator {
    fn score(&mut self, position: &G) -> Score {
        self.layer.clear(&mut self.sums);
        position.inputs(self.root, |input, value| {
            if input < G::INPUTS {
                self.layer.add(&mut self.sums, input, value.into());
            }
        });

        let output = self.layer.output(&self.sums);
        if position.side_to_move() == self.root {
            output
        } else {
            -output
        }
    }

    fn reset(&mut self, _position: &G, root: Side) {
        self.root = root;
    }

    fn unit(&self) -> f64 {
        self.layer.unit.into()
    }
}
