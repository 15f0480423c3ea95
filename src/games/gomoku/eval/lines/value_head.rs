//! The value head: from the pooled cells to the log-odds of winning.

use super::{
    genes::{GeneLayout, array},
    vector::{add, add_scaled, dot, relu, whole},
};

/// `linear_weights · x + output_weights · relu(x × hidden_weights + hidden_biases) + output_bias`,
/// for `C` channels and `H` hidden units. It also serves to hold a gradient of these weights.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct ValueHead<const C: usize, const H: usize> {
    linear_weights: [f32; C],
    hidden_weights: [[f32; H]; C],
    hidden_biases: [f32; H],
    output_weights: [f32; H],
    output_bias: f32,
}

impl<const C: usize, const H: usize> ValueHead<C, H> {
    pub(super) const ZERO: Self = Self {
        linear_weights: [0.0; C],
        hidden_weights: [[0.0; H]; C],
        hidden_biases: [0.0; H],
        output_weights: [0.0; H],
        output_bias: 0.0,
    };

    /// Reads the head from a whole genome.
    #[inline(always)]
    pub(super) fn from_genes(genes: &[f32]) -> Self {
        let layout = GeneLayout::new(C, H);
        let mut hidden_weights = [[0.0; H]; C];
        hidden_weights
            .as_flattened_mut()
            .copy_from_slice(&genes[layout.hidden_weights]);
        Self {
            linear_weights: array(&genes[layout.linear_weights]),
            hidden_weights,
            hidden_biases: array(&genes[layout.hidden_biases]),
            output_weights: array(&genes[layout.output_weights]),
            output_bias: genes[layout.output_bias],
        }
    }

    /// Adds each number to its gene's place in `sums`.
    #[inline(always)]
    pub(super) fn add_to(&self, sums: &mut [f32]) {
        let layout = GeneLayout::new(C, H);
        let tensors = [
            (layout.linear_weights, self.linear_weights.as_slice()),
            (layout.hidden_weights, self.hidden_weights.as_flattened()),
            (layout.hidden_biases, self.hidden_biases.as_slice()),
            (layout.output_weights, self.output_weights.as_slice()),
        ];
        for (range, values) in tensors {
            for (sum, value) in sums[range].iter_mut().zip(values) {
                *sum += value;
            }
        }
        sums[layout.output_bias] += self.output_bias;
    }

    /// Its weights, in the order of the genes.
    #[cfg(feature = "gpu")]
    pub(super) fn tensors(&self) -> [&[f32]; 5] {
        [
            &self.linear_weights,
            self.hidden_weights.as_flattened(),
            &self.hidden_biases,
            &self.output_weights,
            std::slice::from_ref(&self.output_bias),
        ]
    }

    /// Multiplies the weights that read one channel.
    pub(super) fn scale_input(&mut self, channel: usize, factor: f32) {
        self.linear_weights[channel] *= factor;
        for weight in &mut self.hidden_weights[channel] {
            *weight *= factor;
        }
    }

    /// The activations of the hidden units.
    #[inline(always)]
    pub(super) fn hidden(&self, inputs: &[f32; C]) -> [f32; H] {
        // Even and odd channels are summed apart, so that each addition need not wait for the last.
        let mut sums = self.hidden_biases;
        let mut odd_sums = [0.0; H];
        for even in (0..C).step_by(2) {
            let odd = even + 1;
            add_scaled(&mut sums, inputs[even], &self.hidden_weights[even]);
            add_scaled(&mut odd_sums, inputs[odd], &self.hidden_weights[odd]);
        }
        add(&mut sums, &odd_sums);
        for sum in &mut sums {
            *sum = relu(*sum);
        }
        whole(sums)
    }

    #[inline(always)]
    pub(super) fn output(&self, inputs: &[f32; C], hidden: &[f32; H]) -> f32 {
        dot(inputs, &self.linear_weights) + dot(hidden, &self.output_weights) + self.output_bias
    }

    /// Backpropagates `error`, the loss's derivative with respect to the output. It adds to the
    /// weights' `gradient` and returns the derivative with respect to the inputs.
    #[inline(always)]
    pub(super) fn backward(
        &self,
        inputs: &[f32; C],
        hidden: &[f32; H],
        error: f32,
        gradient: &mut Self,
    ) -> [f32; C] {
        gradient.output_bias += error;
        add_scaled(&mut gradient.output_weights, error, hidden);
        add_scaled(&mut gradient.linear_weights, error, inputs);

        let mut hidden_errors = [0.0; H];
        for unit in 0..H {
            let through = error * self.output_weights[unit];
            hidden_errors[unit] = if hidden[unit] > 0.0 { through } else { 0.0 };
        }
        let hidden_errors = whole(hidden_errors);
        add(&mut gradient.hidden_biases, &hidden_errors);

        let mut input_errors = [0.0; C];
        for channel in 0..C {
            let weight_gradient = &mut gradient.hidden_weights[channel];
            add_scaled(weight_gradient, inputs[channel], &hidden_errors);
            input_errors[channel] = dot(&self.hidden_weights[channel], &hidden_errors);
        }
        add_scaled(&mut input_errors, error, &self.linear_weights);
        whole(input_errors)
    }
}
