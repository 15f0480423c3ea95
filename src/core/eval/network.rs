//! The sigmoid network as plain matrices: the definition that every fast path is tested against.

use super::{Tensors, layout::vector};
use ndarray::{Array1, Array2, ArrayView1};

/// One hidden layer of sigmoid units and a linear output.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network {
    /// A row for each hidden unit, a column for each input.
    pub hidden_weights: Array2<f32>,
    pub hidden_biases: Array1<f32>,
    pub output_weights: Array1<f32>,
    pub output_bias: f32,
}

impl Network {
    pub(crate) fn zeros(inputs: usize, hidden: usize) -> Self {
        Self {
            hidden_weights: Array2::zeros((hidden, inputs)),
            hidden_biases: Array1::zeros(hidden),
            output_weights: Array1::zeros(hidden),
            output_bias: 0.0,
        }
    }

    /// The number of weights when all are free.
    pub(crate) fn gene_count(inputs: usize, hidden: usize) -> usize {
        (inputs + 2) * hidden + 1
    }

    /// Reads each unit's input weights, bias and output weight in turn, then the output bias.
    pub(crate) fn from_genes(genes: &[f32], inputs: usize, hidden: usize) -> Self {
        let genes = super::model::sanitize_genes(genes, Self::gene_count(inputs, hidden));
        let gene = |unit: usize, index: usize| genes[unit * (inputs + 2) + index];
        let mut hidden_weights = Array2::zeros((hidden, inputs));
        for (mut row, genes) in hidden_weights
            .rows_mut()
            .into_iter()
            .zip(genes.chunks(inputs + 2))
        {
            row.assign(&ArrayView1::from(&genes[..inputs]));
        }
        Self {
            hidden_weights,
            hidden_biases: Array1::from_shape_fn(hidden, |unit| gene(unit, inputs)),
            output_weights: Array1::from_shape_fn(hidden, |unit| gene(unit, inputs + 1)),
            output_bias: gene(hidden, 0),
        }
    }

    pub(crate) fn tensors(self) -> Tensors {
        vec![
            ("hidden_weights", self.hidden_weights.into_dyn()),
            ("hidden_biases", self.hidden_biases.into_dyn()),
            ("output_weights", self.output_weights.into_dyn()),
            ("output_bias", vector(&[self.output_bias])),
        ]
    }

    pub(crate) fn forward(&self, inputs: &[f32]) -> f32 {
        let sums = self.hidden_weights.dot(&ArrayView1::from(inputs)) + &self.hidden_biases;
        sums.mapv_into(|sum| 1.0 / (1.0 + (-sum).exp()))
            .dot(&self.output_weights)
            + self.output_bias
    }
}
