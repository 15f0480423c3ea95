//! The layers after the pooling, in floats. Play and learning both use them.
//!
//! The inputs go through two layers of ReLU units. The value is a weighted sum of the inputs and of
//! both layers, and the context of the ranking is a linear function of the first layer.

use super::{BIAS_SETS, CHANNELS, REGION_CHANNELS, add_to_biases, biases_with};
use crate::core::{
    eval::{
        Tensors,
        kernel::{add, add_scaled, array, dot, layer, rectified, whole},
        tensor, vector,
    },
    inlined,
};

/// The pooled cells, and then the pooled regions.
pub(super) const INPUTS: usize = CHANNELS + REGION_CHANNELS;
/// The width of each hidden layer.
pub(super) const UNITS: usize = 32;

// Where each tensor begins among the head's genes. A matrix has a row for each of its inputs.
const FIRST_WEIGHTS: usize = 0;
pub(super) const FIRST_BIASES: usize = FIRST_WEIGHTS + INPUTS * UNITS;
const SECOND_WEIGHTS: usize = FIRST_BIASES + BIAS_SETS * UNITS;
pub(super) const SECOND_BIASES: usize = SECOND_WEIGHTS + UNITS * UNITS;
const CONTEXT_WEIGHTS: usize = SECOND_BIASES + UNITS;
pub(super) const CONTEXT_BIASES: usize = CONTEXT_WEIGHTS + UNITS * CHANNELS;
const INPUTS_TO_OUTPUT: usize = CONTEXT_BIASES + CHANNELS;
const FIRST_TO_OUTPUT: usize = INPUTS_TO_OUTPUT + INPUTS;
const SECOND_TO_OUTPUT: usize = FIRST_TO_OUTPUT + UNITS;
const OUTPUT_BIAS: usize = SECOND_TO_OUTPUT + UNITS;
pub(super) const GENES: usize = OUTPUT_BIAS + 1;

/// The head's genes.
#[derive(Clone, Copy)]
pub(super) struct Head<'a>(pub &'a [f32; GENES]);

/// The head's numbers for one position.
pub(super) struct Pass {
    inputs: [f32; INPUTS],
    offsets: Option<usize>,
    pub first: [f32; UNITS],
    second: [f32; UNITS],
    /// The log-odds that the side to move wins.
    pub value: f32,
}

impl Head<'_> {
    #[inline(always)]
    pub(super) fn forward(self, inputs: [f32; INPUTS], offsets: Option<usize>) -> Pass {
        let genes = self.0;
        let first_biases = biases_with(&genes[FIRST_BIASES..], offsets);
        let first_weights = genes[FIRST_WEIGHTS..].as_chunks().0;
        let first = rectified(layer(&inputs, first_weights, first_biases));
        let second_biases = array(&genes[SECOND_BIASES..]);
        let second_weights = genes[SECOND_WEIGHTS..].as_chunks().0;
        let second = rectified(layer(&first, second_weights, second_biases));
        let value = dot(&inputs, &array(&genes[INPUTS_TO_OUTPUT..]))
            + dot(&first, &array(&genes[FIRST_TO_OUTPUT..]))
            + dot(&second, &array(&genes[SECOND_TO_OUTPUT..]))
            + genes[OUTPUT_BIAS];
        Pass {
            inputs,
            offsets,
            first,
            second,
            value,
        }
    }

    /// What the ranking adds to every cell's sums, given the first layer.
    #[inline(always)]
    pub(super) fn context(self, first: &[f32; UNITS]) -> [f32; CHANNELS] {
        let mut context = array(&self.0[CONTEXT_BIASES..]);
        for (&input, weights) in inlined::zip(first, self.0[CONTEXT_WEIGHTS..].as_chunks().0) {
            add_scaled(&mut context, input, weights);
        }
        whole(context)
    }

    /// Backpropagates the loss's derivatives with respect to the value and the context. It adds to
    /// the `sums` of the head's genes, and returns the derivative with respect to the inputs.
    #[inline(always)]
    pub(super) fn backward(
        self,
        pass: &Pass,
        value_error: f32,
        context_errors: &[f32; CHANNELS],
        sums: &mut [f32],
    ) -> [f32; INPUTS] {
        sums[OUTPUT_BIAS] += value_error;
        let mut second_errors =
            self.back_from_output(SECOND_TO_OUTPUT, &pass.second, value_error, sums);
        let mut first_errors =
            self.back_from_output(FIRST_TO_OUTPUT, &pass.first, value_error, sums);
        let mut input_errors =
            self.back_from_output(INPUTS_TO_OUTPUT, &pass.inputs, value_error, sums);

        add_to_biases(&mut sums[CONTEXT_BIASES..], None, context_errors);
        let from_context = self.back(CONTEXT_WEIGHTS, &pass.first, context_errors, sums);
        add(&mut first_errors, &from_context);

        keep_active(&mut second_errors, &pass.second);
        add_to_biases(&mut sums[SECOND_BIASES..], None, &second_errors);
        let from_second = self.back(SECOND_WEIGHTS, &pass.first, &second_errors, sums);
        add(&mut first_errors, &from_second);

        keep_active(&mut first_errors, &pass.first);
        add_to_biases(&mut sums[FIRST_BIASES..], pass.offsets, &first_errors);
        let from_first = self.back(FIRST_WEIGHTS, &pass.inputs, &first_errors, sums);
        add(&mut input_errors, &from_first);
        whole(input_errors)
    }

    /// Carries `errors` back through the matrix that begins at `start`, to its `inputs`.
    #[inline(always)]
    fn back<const I: usize, const O: usize>(
        self,
        start: usize,
        inputs: &[f32; I],
        errors: &[f32; O],
        sums: &mut [f32],
    ) -> [f32; I] {
        let weights = &self.0[start..].as_chunks().0[..I];
        let sums = &mut sums[start..].as_chunks_mut().0[..I];
        let mut input_errors = [0.0; I];
        for input in 0..I {
            add_scaled(&mut sums[input], inputs[input], errors);
            input_errors[input] = dot(&weights[input], errors);
        }
        input_errors
    }

    /// The same through the output's weights.
    #[inline(always)]
    fn back_from_output<const I: usize>(
        self,
        start: usize,
        inputs: &[f32; I],
        error: f32,
        sums: &mut [f32],
    ) -> [f32; I] {
        add_scaled(&mut sums[start..].as_chunks_mut().0[0], error, inputs);
        let mut input_errors = [0.0; I];
        add_scaled(&mut input_errors, error, &array(&self.0[start..]));
        input_errors
    }
}

/// Carries errors back through ReLU, which passes them only where its output is positive.
#[inline(always)]
pub(super) fn keep_active<const N: usize>(errors: &mut [f32; N], outputs: &[f32; N]) {
    for index in 0..N {
        errors[index] = if outputs[index] > 0.0 {
            errors[index]
        } else {
            0.0
        };
    }
}

/// Scales the head's random genes for the start of a learning run. Only the hidden layers need
/// random weights, to tell their units apart.
pub(super) fn initialise(genes: &mut [f32]) {
    for (gene, value) in genes.iter_mut().enumerate() {
        *value *= match gene {
            FIRST_WEIGHTS..FIRST_BIASES => 0.2,
            SECOND_WEIGHTS..SECOND_BIASES => 0.3,
            FIRST_TO_OUTPUT..OUTPUT_BIAS => 0.4,
            _ => 0.0,
        };
    }
}

pub(super) fn tensors(genes: &[f32]) -> Tensors {
    let between = |start: usize, end: usize| vector(&genes[start..end]);
    let matrix = |start: usize, rows: usize, columns: usize| {
        tensor([rows, columns], &|[row, column]| {
            genes[start + row * columns + column]
        })
    };
    vec![
        ("first_weights", matrix(FIRST_WEIGHTS, INPUTS, UNITS)),
        ("first_biases", matrix(FIRST_BIASES, BIAS_SETS, UNITS)),
        ("second_weights", matrix(SECOND_WEIGHTS, UNITS, UNITS)),
        ("second_biases", between(SECOND_BIASES, CONTEXT_WEIGHTS)),
        ("context_weights", matrix(CONTEXT_WEIGHTS, UNITS, CHANNELS)),
        ("context_biases", between(CONTEXT_BIASES, INPUTS_TO_OUTPUT)),
        ("output_weights", between(INPUTS_TO_OUTPUT, OUTPUT_BIAS)),
        ("output_bias", vector(&genes[OUTPUT_BIAS..])),
    ]
}
