//! The sigmoid network as plain matrices: the definition that every fast path is tested against.

use super::{
    layout::{Tensors, vector},
    model::sanitize_genes,
};
use ndarray::{Array1, Array2, ArrayView1};

/// One hidden layer of sigmoid units and a linear output:
/// `output_weights · sigmoid(hidden_weights × inputs + hidden_biases) + output_bias`.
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

    /// A hidden unit has a weight for each input, a bias and an output weight.
    pub(crate) fn genes_per_unit(inputs: usize) -> usize {
        inputs + 2
    }

    /// The number of weights when none is shared. The last one is the output bias.
    pub(crate) fn gene_count(inputs: usize, hidden: usize) -> usize {
        Self::genes_per_unit(inputs) * hidden + 1
    }

    /// Reads each unit's input weights, bias and output weight in turn, then the output bias.
    pub(crate) fn from_genes(genes: &[f32], inputs: usize, hidden: usize) -> Self {
        let genes = sanitize_genes(genes, Self::gene_count(inputs, hidden));
        let mut network = Self::zeros(inputs, hidden);

        let units = genes.chunks_exact(Self::genes_per_unit(inputs));
        for (unit, unit_genes) in units.enumerate() {
            let weights = ArrayView1::from(&unit_genes[..inputs]);
            network.hidden_weights.row_mut(unit).assign(&weights);
            network.hidden_biases[unit] = unit_genes[inputs];
            network.output_weights[unit] = unit_genes[inputs + 1];
        }
        network.output_bias = genes[genes.len() - 1];
        network
    }

    /// How many hidden units have both a weight for some input and an output weight.
    pub(crate) fn live_units(&self) -> usize {
        let rows = self.hidden_weights.rows().into_iter();
        rows.zip(&self.output_weights)
            .filter(|&(row, &output)| output != 0.0 && row.iter().any(|&weight| weight != 0.0))
            .count()
    }

    /// The matrices under the names that an export gives them.
    pub(crate) fn tensors(self) -> Tensors {
        vec![
            ("hidden_weights", self.hidden_weights.into_dyn()),
            ("hidden_biases", self.hidden_biases.into_dyn()),
            ("output_weights", self.output_weights.into_dyn()),
            ("output_bias", vector(&[self.output_bias])),
        ]
    }

    /// The output for these inputs. It uses the platform's `exp`, so training never calls it.
    pub(crate) fn forward(&self, inputs: &[f32]) -> f32 {
        let sums = self.hidden_weights.dot(&ArrayView1::from(inputs)) + &self.hidden_biases;
        let activations = sums.mapv_into(|sum| 1.0 / (1.0 + (-sum).exp()));
        activations.dot(&self.output_weights) + self.output_bias
    }
}
