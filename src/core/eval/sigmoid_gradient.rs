//! The gradient of a [`SigmoidNetwork`](super::SigmoidNetwork), by backpropagation.
//!
//! The network sees the board from the side for which a search is run, whoever is to move. So each
//! position is learned twice: as the side to move sees it, and as the waiting side does, with the
//! opposite target.
//!
//! A position's features are the length of the first view, and then both views. A view is a list of
//! pairs: an input that is not zero, and its value.

use super::{
    gradient::{Example, Gradient, GradientSums, cross_entropy},
    inputs::Inputs,
    network::Network,
};

/// A view of more inputs could not give its length as a feature.
pub(super) const MOST_INPUTS: usize = u16::MAX as usize / 2;

pub(super) struct SigmoidGradient {
    pub inputs: usize,
    pub hidden: usize,
}

impl<G: Inputs> Gradient<G> for SigmoidGradient {
    fn encode(&self, position: &G, _best: G::Move, features: &mut Vec<u16>) {
        let view = |side| {
            let mut pairs = Vec::new();
            position.inputs(side, |input, value| {
                if input < self.inputs && pairs.len() < 2 * MOST_INPUTS {
                    pairs.extend([input as u16, value as u16]);
                }
            });
            pairs
        };
        let own_view = view(position.side_to_move());
        features.push(own_view.len() as u16);
        features.extend(own_view);
        features.extend(view(!position.side_to_move()));
    }

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        let gene_count = Network::gene_count(self.inputs, self.hidden);
        let sums = sums.all();
        if genes.len() != gene_count || sums.len() != gene_count {
            return 0.0;
        }
        let mut activations = vec![0.0; self.hidden];
        let mut loss = 0.0;
        for example in examples {
            let views = example.features.split_first();
            let views = views.and_then(|(&length, rest)| rest.split_at_checked(length.into()));
            let Some((own, other)) = views else {
                continue;
            };
            for (view, target) in [(own, example.target), (other, 1.0 - example.target)] {
                let output = self.forward(genes, view, &mut activations);
                let (view_loss, error) = cross_entropy(output, target);
                self.backward(genes, view, &activations, error, sums);
                loss += view_loss;
            }
        }
        loss
    }

    /// Scales the input weights so that no unit starts saturated.
    fn initialise(&self, genes: &mut [f32]) {
        let scale = 1.0 / (self.inputs as f32).sqrt();
        for unit in genes.chunks_exact_mut(Network::genes_per_unit(self.inputs)) {
            for weight in &mut unit[..self.inputs] {
                *weight *= scale;
            }
        }
    }
}

impl SigmoidGradient {
    /// The inputs of a view, with their values.
    fn inputs_of(&self, view: &[u16]) -> impl Iterator<Item = (usize, f32)> {
        let pairs = view.as_chunks().0.iter();
        let inputs = pairs.map(|&[input, value]| (usize::from(input), f32::from(value as i8)));
        inputs.filter(|&(input, _)| input < self.inputs)
    }

    /// Returns the output, and leaves each hidden unit's in `activations`.
    fn forward(&self, genes: &[f32], view: &[u16], activations: &mut [f32]) -> f32 {
        let mut output = genes[genes.len() - 1];
        let units = genes.chunks_exact(Network::genes_per_unit(self.inputs));
        for (unit, activation) in units.zip(activations) {
            // A unit's genes are its input weights, its bias and its output weight.
            let mut sum = unit[self.inputs];
            for (input, value) in self.inputs_of(view) {
                sum += unit[input] * value;
            }
            *activation = 1.0 / (1.0 + libm::expf(-sum));
            output += unit[self.inputs + 1] * *activation;
        }
        output
    }

    /// Adds each gene's share of `error`, the loss's derivative with respect to the output.
    fn backward(
        &self,
        genes: &[f32],
        view: &[u16],
        activations: &[f32],
        error: f32,
        sums: &mut [f32],
    ) {
        sums[genes.len() - 1] += error;
        let length = Network::genes_per_unit(self.inputs);
        let units = genes
            .chunks_exact(length)
            .zip(sums.chunks_exact_mut(length));
        for ((unit, sums), &activation) in units.zip(activations) {
            sums[self.inputs + 1] += error * activation;
            let slope = activation * (1.0 - activation);
            let unit_error = error * unit[self.inputs + 1] * slope;
            sums[self.inputs] += unit_error;
            for (input, value) in self.inputs_of(view) {
                sums[input] += unit_error * value;
            }
        }
    }
}
